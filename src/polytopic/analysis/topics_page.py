"""Everything that the report on topics shows, as plain values."""

from typing import Any

import numpy as np
import pandas as pd

from polytopic.analysis.blocks import joined
from polytopic.analysis.examples import Example
from polytopic.analysis.state import State
from polytopic.analysis.trends import timeline
from polytopic.analysis.words import distinctive, frequent
from polytopic.corpus.dates import UNDATED
from polytopic.report.layout import topic_map

_WORDS, _MAX_POINTS, _MAX_GROUPS = 15, 240, 30
_HOMES, _MIN_HOME = 5, 0.1  # A word is found in at most so many topics, each with this share of its commonest's count.
_MIN_SPAN_SHARE = 0.1  # Of a topic's average. Below it, a span's top words are noise.


def page_content(state: State) -> dict[str, Any]:
    words, word_counts, average = state.rules.words, state.word_counts, state.shares.average
    chances = word_counts / np.maximum(word_counts.sum(axis=1, keepdims=True), 1e-9)
    lists = {"frequent": frequent(word_counts, _WORDS), "distinctive": distinctive(word_counts, _WORDS)}
    periods, ids, groups = state.periods, joined(state.blocks, "ids"), joined(state.blocks, "groups")
    has_time, circles = np.ptp(periods[periods != UNDATED]) > 0, topic_map(chances, average)

    def example(found: Example) -> dict[str, Any]:
        row = found.document
        about = _labels(state, periods[[row]]) if has_time and periods[row] != UNDATED else []
        about += [groups[row]] if state.settings.grouped else []
        return {"id": ids[row], "about": about, "share": round(found.share, 3), "text": found.text}

    topics = [
        {
            "share": round(average[topic], 5),
            "coherence": round(state.coherence[topic], 3),
            "circle": circles[topic].round(1).tolist(),
            "examples": [example(found) for found in state.examples[topic]],
            "spans": _spans(state, topic) if has_time else [],
        }
        | {
            name: [[words[word], round(float(chances[topic, word]), 5)] for word in columns[topic]]
            for name, columns in lists.items()
        }
        for topic in range(len(average))
    ]
    return {
        "title": state.settings.source,
        "n_documents": len(ids),
        "n_words": len(words),
        "passages": state.rules.passages,
        "data": {
            "topics": topics,
            "index": _index(word_counts, words),
            "time": _time(state) if has_time else None,
            "groups": _groups(state, groups) if state.settings.grouped else None,
        },
    }


def _labels(state: State, periods: Any) -> list[str]:
    return state.settings.calendar.labels(periods) if state.settings.timed else [f"batch {n + 1}" for n in periods]


def _rounded(shares: np.ndarray) -> list[list[float | None]]:
    """For each topic. A share that was not measured is None."""
    return np.where(np.isnan(shares), None, shares.astype(np.float64).round(4)).T.tolist()  # type: ignore[call-overload]


def _time(state: State) -> dict[str, Any]:
    step = state.settings.calendar.step
    starts, codes = timeline(state.periods, step, _MAX_POINTS, trim=True)
    sizes, shares = state.shares.averages_by(codes, len(starts))
    peaks, births = state.peaks_and_births
    return {
        "labels": _labels(state, starts),
        "width": int(starts[1] - starts[0]) // step if len(starts) > 1 else 1,
        "sizes": sizes.tolist(),
        "shares": _rounded(shares),
        "peaks": [None if peak is None else _labels(state, [peak])[0] for peak in peaks],
        "births": [None if born is None else max(0, int(np.sum(starts <= born)) - 1) for born in births],
        "left_out": int(state.shares.has_words.sum() - sizes.sum()),
    }


def _spans(state: State, topic: int) -> list[list[str]]:
    """The topic's top words in each run of periods that used it."""
    usual, rows = state.shares.average[topic], []
    for span in state.spans:
        if topic < len(span.tokens) and span.tokens[topic] >= _MIN_SPAN_SHARE * usual * span.tokens.sum():
            name = " – ".join(dict.fromkeys(_labels(state, [span.first, span.last])))
            if used := [state.rules.words[word] for word in span.words[topic] if word >= 0]:
                rows.append([name, *used])
    return rows


def _groups(state: State, groups: np.ndarray) -> dict[str, Any]:
    codes, names = pd.factorize(groups, sort=True)
    sizes, shares = state.shares.averages_by(codes, len(names))
    shown = np.argsort(-sizes, kind="stable")[: min(_MAX_GROUPS, np.count_nonzero(sizes))]
    return {
        "labels": [name or "(blank)" for name in names[shown]],
        "sizes": sizes[shown].tolist(),
        "shares": _rounded(shares[shown]),
        "left_out": int(np.count_nonzero(sizes) - len(shown)),
    }


def _index(word_counts: np.ndarray, words: list[str]) -> list[list[Any]]:
    """For the search: each word, commonest first, then each of its topics with that topic's percentage of its uses."""
    totals, homes = word_counts.sum(axis=0), np.argsort(-word_counts, axis=0, kind="stable")[:_HOMES].T
    counts = np.take_along_axis(word_counts.T, homes, axis=1)
    percents, kept = (
        (100 * counts / np.maximum(totals, 1e-9)[:, np.newaxis]).round(),
        counts >= _MIN_HOME * counts[:, :1],
    )
    pairs = np.stack([homes, percents.astype(int)], axis=2)
    order = np.argsort(-totals, kind="stable")
    return [[words[word], pairs[word, kept[word]].tolist()] for word in order if totals[word] > 0]
