"""Everything that the report on topics shows, as plain values. `report/scripts/types.d.ts` describes them."""

import hashlib
import json
from collections.abc import Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.output.method import counted, method_content
from polytopic.analysis.output.sets import end_labels, groups_content, period_labels, span_labels, time_content
from polytopic.analysis.output.tables import peak_labels
from polytopic.analysis.state import Span
from polytopic.analysis.summaries import shares
from polytopic.analysis.summaries.words import frequent
from polytopic.batches import Batch
from polytopic.io.dates import UNDATED
from polytopic.report.layout import hellinger_distances, topic_map

_WORDS = 200
_HOMES, _MIN_HOME = 6, 0.05  # A word is also listed in the topics where it is likeliest, down to this part of the best.
_MIN_SPAN_SHARE = 0.1  # Of a topic's average. Below it, a span's top words are noise.
_SIMILAR, _LEADING = 5, 10
_CELL, _LINK = 200, 2000  # Characters of a kept column. A link is of no use unless it is whole.


def page_content(findings: Conclusions) -> dict[str, Any]:
    periods, time = findings.drawn_periods, time_content(findings)
    groups = groups_content(findings) if findings.state.settings.grouped else None
    places: dict[int, int] = {}
    topics = _topics(findings, places, periods[periods != UNDATED] if time else None)
    identity = [len(periods), [(topic["number"], topic["name"], topic["label"], topic["share"]) for topic in topics]]
    data = {
        "title": f"Topics of {findings.state.settings.source.replace('The ', 'the ', 1)}",
        "key": hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16],
        "topics": topics,
        "themes": findings.theme_labels(),
        "vocabulary": _vocabulary(findings),
        **_documents(findings, list(places)),
        "time": time,
        "groups": groups,
        "unit": findings.unit.describe(findings.has_words),
        **method_content(findings),
    }
    summary = f"{counted(len(topics), 'topic')} in {counted(len(periods), 'document')}"
    if time:
        dated = periods[periods != UNDATED]
        summary += f", from {period_labels(findings, [dated.min()])[0]} to {end_labels(findings, [dated.max()])[0]}"
    if groups:
        summary += f", in {counted(len(groups['labels']) + groups['leftOut'], 'group')}"
    return {"data": data, "summary": f"{summary}."}


def _topics(findings: Conclusions, places: dict[int, int], dated: np.ndarray | None) -> list[dict[str, Any]]:
    """Each document that a topic lists gets one of the `places` in the page's list. `dated` are the trends' periods."""
    counts, average = findings.word_counts, findings.average
    numbers, names, stability = findings.numbers, findings.names, findings.stability
    chances = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    distances, themes, columns = hellinger_distances(chances), findings.themes.cut(), _listed_words(counts, chances)
    circles = topic_map(distances, average)
    peaks, births = ([None] * len(counts),) * 2 if dated is None else (findings.peaks, findings.births)
    peak_names = [] if dated is None else peak_labels(findings)
    spans = [] if dated is None else _labelled_spans(findings, dated)
    leading = shares.leading(findings.corpus, average, _LEADING)
    examples = [one.document for own in findings.examples for one in own]
    rows = np.unique(np.concatenate([*leading, np.array(examples, dtype=np.intp)]))
    values = findings.corpus.cells(attrgetter("shares"), rows)

    def period(number: int | None) -> dict[str, Any] | None:
        return None if number is None else {"number": int(number), "label": period_labels(findings, [number])[0]}

    def listed(document: int, topic: int) -> dict[str, Any]:
        share = _rounded(values[np.searchsorted(rows, document), topic], 3)
        return {"document": places.setdefault(int(document), len(places)), "share": share}

    return [
        {
            "number": numbers[topic],
            "name": names[topic],
            "label": findings.labels[topic],
            "theme": int(themes[topic]),
            "share": _rounded(average[topic], 5),
            "coherence": _rounded(findings.coherence[topic], 3),
            "stability": None if stability is None else _rounded(stability[topic], 3),
            "circle": circles[topic].round(1).tolist(),
            "similar": [numbers[one] for one in np.argsort(distances[topic], kind="stable") if one != topic][:_SIMILAR],
            "words": columns[topic].tolist(),
            "counts": _brief(counts[topic, columns[topic]]),
            "tokens": max(round(float(counts[topic].sum()), 2), 0.01),
            "peak": (peak := peaks[topic]) and {"number": peak.period, "label": peak_names[topic]},
            "born": period(births[topic]),
            "spans": _span_words(spans, topic, average[topic]),
            "examples": [listed(one.document, topic) | {"text": one.text} for one in findings.examples[topic]],
            "leading": [listed(document, topic) for document in leading[topic]],
        }
        for topic in range(len(counts))
    ]


def _listed_words(counts: np.ndarray, chances: np.ndarray) -> list[np.ndarray]:
    """Each topic's frequent words and then, for the search, any other word that is likelier in few topics."""
    least = np.maximum(np.sort(chances, axis=0)[-_HOMES:][0], _MIN_HOME * chances.max(axis=0))
    return [
        np.append(top[own[top] > 0], np.setdiff1d(np.flatnonzero((own >= least) & (own > 0)), top, assume_unique=True))
        for own, top in zip(chances, frequent(counts, _WORDS), strict=True)
    ]


def _vocabulary(findings: Conclusions) -> dict[str, Any]:
    pipeline = findings.state.rules.pipeline
    return {
        "words": [word.replace("_", " ").strip() or word for word in findings.state.rules.words],
        "totals": _brief(findings.word_counts.sum(axis=0)),
        "forms": list(pipeline.vocabulary.forms.items()),
        "leftOut": sorted({*pipeline.stop_words, *pipeline.vocabulary.excluded} - set(findings.state.rules.words)),
    }


def _labelled_spans(findings: Conclusions, dated: np.ndarray) -> list[tuple[str, Span]]:
    """A stray date does not show in a label, as it does not in a chart."""
    ends = np.clip([(span.first, span.last) for span in findings.spans], dated.min(), dated.max()).reshape(-1, 2)
    return list(zip(span_labels(findings, *ends.T), findings.spans, strict=True))


def _span_words(spans: list[tuple[str, Span]], topic: int, share: float) -> list[dict[str, Any]]:
    """The topic's top words in each run of periods that used it."""
    return [
        {"label": label, "words": words}
        for label, span in spans
        if topic < len(span.tokens) and span.tokens[topic] >= _MIN_SPAN_SHARE * share * span.tokens.sum()
        if (words := [int(word) for word in span.words[topic] if word >= 0])
    ]


def _documents(findings: Conclusions, rows: list[int]) -> dict[str, Any]:
    """What says which document each row is: its id, time, group and kept columns, under the input's own names."""
    settings, periods = findings.state.settings, findings.periods[rows]
    columns: dict[str, Any] = {settings.columns.get("id", "document"): findings.corpus.cells(attrgetter("ids"), rows)}
    if settings.timed:
        dates = np.full(len(rows), "", dtype=object)
        dates[periods != UNDATED] = period_labels(findings, periods[periods != UNDATED])
        columns[settings.period or settings.columns.get("time", "time")] = dates
    if settings.grouped:
        columns[settings.columns.get("group", "group")] = findings.groups[1][findings.groups[0][rows]]
    columns |= {name: findings.corpus.cells(partial(_kept, name), rows) for name in settings.kept}
    cells = [list(map(_shortened, row)) for row in zip(*columns.values(), strict=True)]
    return {"fields": list(columns), "documents": cells}


def _kept(name: str, batch: Batch) -> np.ndarray:
    return batch.kept[name]


def _shortened(cell: str) -> str:
    is_link = cell.lower().startswith(("http://", "https://")) and len(cell) <= _LINK and " " not in cell
    return cell if len(cell) <= _CELL or is_link else f"{cell[:_CELL]} …"


def _rounded(value: Any, digits: int) -> float | None:
    return None if np.isnan(value) else round(float(value), digits)


def _brief(counts: np.ndarray) -> Sequence[float]:
    """Expected counts, with the digits that matter."""
    values = counts.astype(np.float64)
    rounded = np.select([values >= 100, values >= 10], [values.round(), values.round(1)], values.round(2))
    return [int(count) if count >= 100 else count for count in rounded.tolist()]
