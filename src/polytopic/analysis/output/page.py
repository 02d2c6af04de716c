"""Everything that the report on topics shows, as plain values. `report/scripts/types.d.ts` describes them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.output.listed import listed_content
from polytopic.analysis.output.method import counted, method_content
from polytopic.analysis.output.sets import end_labels, groups_content, period_labels, span_labels, time_content
from polytopic.analysis.output.tables import peak_labels
from polytopic.analysis.state import Span
from polytopic.analysis.summaries.words import frequent
from polytopic.io.dates import UNDATED
from polytopic.report.layout import hellinger_distances, topic_map

_WORDS = 200
_HOMES, _MIN_HOME = 6, 0.05  # A word is also listed in the topics where it is likeliest, down to this part of the best.
_MIN_SPAN_SHARE = 0.1  # Of a topic's average. Below it, a span's top words are noise.
_SIMILAR = 5


def page_content(findings: Conclusions) -> dict[str, Any]:
    periods, time = findings.drawn_periods, time_content(findings)
    groups = groups_content(findings) if findings.state.settings.grouped else None
    topics = _topics(findings, periods[periods != UNDATED] if time else None)
    data = {
        "title": f"Topics of {findings.state.settings.source.replace('The ', 'the ', 1)}",
        "key": findings.state.key,
        "applied": findings.state.applied,
        "successors": findings.successors,
        "topics": topics,
        "hasNoTopics": findings.state.has_no_topics,
        "themes": findings.theme_labels(),
        "vocabulary": _vocabulary(findings),
        **listed_content(findings, has_trends=time is not None),
        "time": time,
        "groups": groups,
        "unit": findings.unit.describe(findings.has_words),
        **method_content(findings),
    }
    found = "No topics were found" if findings.state.has_no_topics else counted(len(topics), "topic")
    summary = f"{found} in {counted(len(periods), 'document')}"
    if time:
        dated = periods[periods != UNDATED]
        summary += f", from {period_labels(findings, [dated.min()])[0]} to {end_labels(findings, [dated.max()])[0]}"
    if groups:
        summary += f", in {counted(len(groups['labels']) + groups['leftOut'], 'group')}"
    return {"data": data, "summary": f"{summary}."}


def _topics(findings: Conclusions, dated: np.ndarray | None) -> list[dict[str, Any]]:
    """`dated` are the trends' periods."""
    counts, average = findings.word_counts, findings.average
    numbers, names, stability = findings.numbers, findings.names, findings.stability
    chances = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    distances, themes, columns = hellinger_distances(chances), findings.themes.cut(), _listed_words(counts, chances)
    circles = topic_map(distances, average)
    peaks, births = ([None] * len(counts),) * 2 if dated is None else (findings.peaks, findings.births)
    peak_names = [] if dated is None else peak_labels(findings)
    spans = [] if dated is None else _labelled_spans(findings, dated)

    def period(number: int | None) -> dict[str, Any] | None:
        return None if number is None else {"number": int(number), "label": period_labels(findings, [number])[0]}

    return [
        {
            "number": numbers[topic],
            "name": names[topic],
            "label": findings.labels[topic],
            "description": findings.descriptions[topic],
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


def _rounded(value: Any, digits: int) -> float | None:
    return None if np.isnan(value) else round(float(value), digits)


def _brief(counts: np.ndarray) -> Sequence[float]:
    """Expected counts, with the digits that matter."""
    values = counts.astype(np.float64)
    rounded = np.select([values >= 100, values >= 10], [values.round(), values.round(1)], values.round(2))
    return [int(count) if count >= 100 else count for count in rounded.tolist()]
