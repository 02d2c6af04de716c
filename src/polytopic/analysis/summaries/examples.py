"""Each topic's most representative documents, with the only excerpts of text that an analysis keeps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from polytopic.analysis.blocks import Block
from polytopic.analysis.summaries.excerpts import excerpts
from polytopic.text.rules import Counted, TextRules

N_EXAMPLES = 5
_SPARE, _CANDIDATES = 2, 60
_MIN_SHARE = 0.1
_SURE_LENGTH = 20  # Tokens. A share counts for half in a text this short.
_SAME_PERIOD, _NEAR_PERIOD = 0.5, 0.8  # What is left of a score beside an example from the same, or the next, period.
_CANDIDATE = np.dtype([("document", "i8"), ("passage", "i8"), ("period", "i8"), ("share", "f8"), ("score", "f8")])


@dataclass(frozen=True)
class Example:
    """A `document` by its place, the topic's `share` of the passage that `text` is cut from, and a `score`."""

    document: int
    share: float
    score: float
    text: str


def sureness(lengths: np.ndarray) -> np.ndarray:
    """How much of a share counts toward an example's score, in texts of these lengths."""
    return lengths / (lengths + _SURE_LENGTH)


def candidates(block: Block, first: int, shares: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
    """For each topic, the best of the rows that have a length, in a block that has `first` documents before it."""
    sure, main, owners, found = sureness(lengths), shares.argmax(axis=1), block.owners, []
    passages, periods = np.arange(len(owners)) - np.searchsorted(owners, owners), block.periods[owners]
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
    read: Callable[[np.ndarray], Counted],
    rules: TextRules,
    word_counts: np.ndarray,
) -> list[list[Example]]:
    """Each topic's best among its `earlier` examples and the candidates `found`. `periods` are those of all documents.

    The excerpts are cut from what `read` gives for the rising numbers of the chosen documents.
    """
    passages = [
        {Example(document, share, score, ""): passage for document, passage, _, share, score in own.tolist()}
        for own in found
    ]
    known = earlier + [[]] * (len(found) - len(earlier))
    chosen = [_varied([*own, *new], periods) for own, new in zip(known, passages, strict=True)]
    new = [(topic, one) for topic, own in enumerate(chosen) for one in own if one in passages[topic]]
    texts = {}
    if new:
        documents, places = np.unique([one.document for _, one in new], return_inverse=True)
        starts = np.searchsorted((counted := read(documents)).owners, places).tolist()
        rows = [(topic, start + passages[topic][one]) for (topic, one), start in zip(new, starts, strict=True)]
        texts = dict(zip(new, excerpts(counted, rules, word_counts, rows), strict=True))
    return [
        _distinct(replace(one, text=texts.get((topic, one), one.text)) for one in own)[:N_EXAMPLES]
        for topic, own in enumerate(chosen)
    ]


def _varied(examples: Sequence[Example], periods: np.ndarray) -> list[Example]:
    """The best few: one for each document, and spread over time where that costs little."""
    examples = sorted(examples, key=lambda one: -one.score)
    examples = [one for one in examples if one.share >= _MIN_SHARE] or examples[:1]
    documents, scores = np.array([one.document for one in examples], int), np.array([one.score for one in examples])
    ranks = np.unique(periods[documents], return_inverse=True)[1]
    weights, best = np.ones(len(examples)), list[Example]()
    while len(best) < N_EXAMPLES + _SPARE and weights.any():
        place = int(np.argmax(scores * weights))
        best.append(examples[place])
        distances = np.abs(ranks - ranks[place]) * N_EXAMPLES / (ranks.max() + 1)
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
