"""Everything that the report on topics shows, as plain values."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from polytopic.analysis.ledger import Ledger
from polytopic.analysis.portrait import Portrait
from polytopic.analysis.rules import Rules
from polytopic.analysis.trends import births, timeline
from polytopic.corpus.dates import UNDATED, Calendar
from polytopic.report.layout import topic_map

_WORDS, _MAX_POINTS, _MAX_GROUPS = 15, 240, 30
_HOMES, _MIN_HOME = 5, 0.1  # A word is found in at most so many topics, each with this share of its commonest's count.
_MIN_SPAN_SHARE = 0.1  # Of a topic's average. Below it, a span's top words are noise.


def page_content(source: str, rules: Rules, ledger: Ledger, portrait: Portrait) -> dict[str, Any]:
    words, average, calendar = rules.text.words, ledger.average, Calendar(rules.period)
    chances = portrait.word_counts / np.maximum(portrait.word_counts.sum(axis=1, keepdims=True), 1e-9)
    frequent, distinctive = portrait.frequent(_WORDS), portrait.distinctive(_WORDS)
    coherence, circles = portrait.coherence(), topic_map(chances, average)
    has_time = np.ptp(ledger.periods[ledger.periods != UNDATED]) > 0

    def labels(numbers: Any) -> list[str]:
        return calendar.labels(numbers) if rules.timed else [f"batch {number + 1}" for number in numbers]

    def example(found: dict[str, Any]) -> dict[str, Any]:
        row = found["document"]
        about = labels(ledger.periods[[row]]) if has_time and ledger.periods[row] != UNDATED else []
        about += [ledger.groups[row]] if rules.grouped else []
        return {"id": ledger.ids[row], "about": about, "share": round(found["share"], 3), "text": found["text"]}

    topics = [
        {
            "share": round(average[topic], 5),
            "coherence": round(coherence[topic], 3),
            "circle": circles[topic].round(1).tolist(),
            "frequent": [[words[word], round(float(chances[topic, word]), 5)] for word in frequent[topic]],
            "distinctive": [[words[word], round(float(chances[topic, word]), 5)] for word in distinctive[topic]],
            "examples": [example(found) for found in portrait.examples[topic]],
            "spans": _spans(portrait, topic, words, labels) if has_time else [],
        }
        for topic in range(len(average))
    ]
    return {
        "title": Path(source).name or source,
        "n_documents": len(ledger),
        "n_words": len(words),
        "passages": rules.text.passages,
        "data": {
            "topics": topics,
            "index": _index(portrait.word_counts, words),
            "time": _time(ledger, calendar.step, labels) if has_time else None,
            "groups": _groups(ledger) if rules.grouped else None,
        },
    }


def _rounded(shares: np.ndarray) -> list[list[float]]:
    return shares.T.astype(np.float64).round(4).tolist()


def _time(ledger: Ledger, step: int, labels: Any) -> dict[str, Any]:
    starts, sizes, shares = timeline(ledger, step, _MAX_POINTS, trim=True)
    return {
        "labels": labels(starts),
        "width": int(starts[1] - starts[0]) // step if len(starts) > 1 else 1,
        "sizes": sizes.tolist(),
        "shares": _rounded(shares),
        "births": births(sizes, shares) if sizes.any() else [None] * shares.shape[1],
        "left_out": int(ledger.has_words.sum() - sizes.sum()),
    }


def _spans(portrait: Portrait, topic: int, words: list[str], labels: Any) -> list[list[str]]:
    """The topic's top words in each run of periods that used it."""
    usual, rows = portrait.word_counts[topic].sum() / portrait.word_counts.sum(), []
    for span in portrait.spans:
        if topic < len(span["tokens"]) and span["tokens"][topic] >= _MIN_SPAN_SHARE * usual * span["tokens"].sum():
            name = " – ".join(dict.fromkeys(labels([span["first"], span["last"]])))
            if used := [words[word] for word in span["words"][topic] if word >= 0]:
                rows.append([name, *used])
    return rows


def _groups(ledger: Ledger) -> dict[str, Any]:
    codes, names = pd.factorize(ledger.groups, sort=True)
    sizes, shares = ledger.averages_by(codes, len(names))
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
