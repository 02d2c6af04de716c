"""Each topic's most representative documents, with the only excerpts of text that an analysis keeps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter

import numpy as np

from polytopic.analysis.state import Example, State
from polytopic.analysis.summaries.shares import of_topic
from polytopic.batches import Batch, Corpus

_SHOWN = 5
_SPARE, _CANDIDATES = 2, 60
_MIN_SHARE = 0.1
_SURE_LENGTH = 20  # Tokens. A share counts for half in a text this short.
_SAME_PERIOD, _NEAR_PERIOD = 0.5, 0.8  # What is left of a score beside an example from the same, or the next, period.
_CANDIDATE = np.dtype([("document", "i8"), ("passage", "i8"), ("period", "i8"), ("share", "f8"), ("score", "f8")])


def _sureness(lengths: np.ndarray) -> np.ndarray:
    """How much of a share counts toward an example's score, in texts of these lengths."""
    return lengths / (lengths + _SURE_LENGTH)


def candidates(batch: Batch, first: int, shares: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
    """For each topic, the best of the rows that have a length, in a batch that has `first` documents before it."""
    sure, main, owners, found = _sureness(lengths), shares.argmax(axis=1), batch.owners, []
    passages, periods = np.arange(len(owners)) - np.searchsorted(owners, owners), batch.periods[owners]
    for topic in range(shares.shape[1]):
        rows = np.flatnonzero((main == topic) & (lengths > 0))
        rows = rows if len(rows) >= _CANDIDATES else np.flatnonzero(lengths > 0)
        rows = rows[_best(shares[rows, topic] * sure[rows], periods[rows])]
        fields = (
            first + owners[rows],
            passages[rows],
            periods[rows],
            shares[rows, topic],
            shares[rows, topic] * sure[rows],
        )
        found.append(np.rec.fromarrays(fields, _CANDIDATE).view(_CANDIDATE, np.ndarray))
    return found


def best_of_both(earlier: list[np.ndarray], later: list[np.ndarray]) -> list[np.ndarray]:
    """Two sets of `candidates` as one that is no larger."""
    return [
        both[_best(both["score"], both["period"])] for both in map(np.concatenate, zip(earlier, later, strict=True))
    ]


def _best(scores: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """The places of the best scores, and of each period's best."""
    order = np.argsort(-scores, kind="stable")[: _CANDIDATES**2]
    by_period = np.sort(np.unique(periods[order], return_index=True)[1])[:_CANDIDATES]
    return order[np.union1d(np.arange(min(len(order), _CANDIDATES)), by_period)]


def best_examples(
    earlier: list[list[Example]],
    found: list[np.ndarray],
    periods: np.ndarray,
    cut: Callable[[list[tuple[int, int, int]]], list[str]],
) -> list[list[Example]]:
    """Each topic's best among its `earlier` examples and the candidates `found`. `periods` are those of all documents.

    `cut` gives an excerpt for each topic, document and passage in a list.
    """
    passages = [
        {Example(document, share, score, ""): passage for document, passage, _, share, score in own.tolist()}
        for own in found
    ]
    chosen = [_varied([*own, *new], periods) for own, new in zip(earlier, passages, strict=True)]
    new = [(topic, one) for topic, own in enumerate(chosen) for one in own if one in passages[topic]]
    texts = dict(zip(new, cut([(topic, one.document, passages[topic][one]) for topic, one in new]), strict=True))
    return [
        _distinct(replace(one, text=texts.get((topic, one), one.text)) for one in own)[:_SHOWN]
        for topic, own in enumerate(chosen)
    ]


def rescored_examples(state: State) -> list[list[Example]]:
    """Under topics that have changed. Each goes to the largest in its excerpt, or with embeddings in its document."""
    earlier, topics = state.examples, state.topics
    pool, found = [one for own in earlier for one in own], [list[Example]() for _ in range(len(topics))]
    if not pool:
        return found
    if topics.simplex:
        shares, lengths = state.corpus.cells(attrgetter("shares"), [one.document for one in pool]), np.ones(len(pool))
    else:
        excerpts = Batch(len(pool), texts=[one.text for one in pool])
        shares, lengths = topics.shares(replace(state.rules, passages=0).count(excerpts, 1).counts, 1)
    homes = np.repeat(np.arange(len(earlier)), list(map(len, earlier)))
    for one, home, own, length in zip(pool, homes, shares, lengths, strict=True):
        topic = int(own.argmax()) if length else home
        share = float(own[topic]) if length else one.share
        found[topic].append(replace(one, share=share, score=one.score * share / max(one.share, _MIN_SHARE)))
    return found


def edited_examples(state: State, corpus: Corpus) -> list[list[Example]]:
    """A topic that an edit made gets the documents with its largest shares, whose text is blank unless it is known."""

    def merge(lists: list[list[Example] | None]) -> list[Example] | None:
        ranked = sorted((one for own in lists for one in own or []), key=lambda one: one.score)
        best = sorted({one.document: one for one in ranked}.values(), key=lambda one: -one.score)
        return None if None in lists else best[:_SHOWN]

    @cache
    def sureness() -> np.ndarray:
        return _sureness(np.concatenate(list(corpus.map(_lengths, "Choosing examples"))))

    def leading(place: int) -> list[Example]:
        scores = np.nan_to_num(own := of_topic(corpus, place)) * sureness()
        rows = [row for row in np.argsort(-scores, kind="stable")[:_SHOWN].tolist() if scores[row] > 0]
        return [Example(row, float(own[row]), float(scores[row]), texts.get(row, "")) for row in rows]

    edits, fitted = state.edits, state.examples
    lists: dict[int, list[Example] | None] = edits.replay(
        fitted, merge, lambda edit, _: [None] * len(edit.topics), lambda edit, own: dict.fromkeys(edit.topics) | own
    )
    split = [
        own for number, own in zip(edits.of_fitted(len(fitted)), fitted, strict=True) if lists.get(number, []) is None
    ]
    texts = {one.document: one.text for own in split for one in own} | state.excerpts
    return [leading(place) if own is None else own for place, own in enumerate(edits.kept(lists).values())]


def _lengths(batch: Batch) -> np.ndarray:
    return np.bincount(batch.owners, batch.counts.sum(axis=1), batch.size)


def _varied(examples: Sequence[Example], periods: np.ndarray) -> list[Example]:
    """The best few: one for each document, and spread over time where that costs little."""
    examples = sorted(examples, key=lambda one: -one.score)
    examples = [one for one in examples if one.share >= _MIN_SHARE] or examples[:1]
    documents, scores = np.array([one.document for one in examples], int), np.array([one.score for one in examples])
    ranks = np.unique(periods[documents], return_inverse=True)[1]
    weights, best = np.ones(len(examples)), list[Example]()
    while len(best) < _SHOWN + _SPARE and weights.any():
        place = int(np.argmax(scores * weights))
        best.append(examples[place])
        distances = np.abs(ranks - ranks[place]) * _SHOWN / (ranks.max() + 1)
        weights = np.minimum(
            weights, np.where(distances, np.interp(distances, [0, 1], [_NEAR_PERIOD, 1]), _SAME_PERIOD)
        )
        weights[documents == documents[place]] = 0
    return best


def _distinct(examples: Iterable[Example]) -> list[Example]:
    """Different documents may quote the same sentences."""
    first: dict[str, Example] = {}
    for example in examples:
        first.setdefault(example.text, example)
    return list(first.values())
