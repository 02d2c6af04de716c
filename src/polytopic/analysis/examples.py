"""Each topic's most representative documents, with the only excerpts of text that an analysis keeps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from polytopic.analysis.excerpts import excerpts
from polytopic.analysis.vectorise import Counted, TextRules

N_EXAMPLES = 5
_SPARE, _CANDIDATES = 2, 60
_MIN_SHARE = 0.1
_SURE_LENGTH = 20  # Tokens. A share counts for half in a text this short.
_SAME_PERIOD, _NEAR_PERIOD = 0.5, 0.8  # What is left of a score beside an example from the same, or the next, period.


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


class Candidates:
    """The best rows of a batch for each topic, gathered block by block. `periods` are those of all the documents."""

    def __init__(self, n_topics: int, periods: np.ndarray) -> None:
        self._periods, self._n_rows = periods, 0
        self._rows: list[dict[Example, int]] = [{} for _ in range(n_topics)]

    def add(self, shares: np.ndarray, lengths: np.ndarray, documents: np.ndarray) -> None:
        """The next rows, of these `documents`. Among those with a length, the best and each period's best are kept."""
        sure, main = sureness(lengths), shares.argmax(axis=1)
        for topic, found in enumerate(self._rows):
            rows = np.flatnonzero((main == topic) & (lengths > 0))
            rows = rows if len(rows) >= _CANDIDATES else np.flatnonzero(lengths > 0)
            scores = shares[rows, topic] * sure[rows]
            order = np.argsort(-scores, kind="stable")[: _CANDIDATES**2]
            by_period = np.sort(np.unique(self._periods[documents[rows[order]]], return_index=True)[1])
            for place in [*order[:_CANDIDATES], *order[by_period[:_CANDIDATES]]]:
                row = int(rows[place])
                example = Example(int(documents[row]), float(shares[row, topic]), float(scores[place]), "")
                found.setdefault(example, self._n_rows + row)
        self._n_rows += len(shares)

    def examples(
        self, earlier: list[list[Example]], counted: Counted, rules: TextRules, word_counts: np.ndarray
    ) -> list[list[Example]]:
        """Each topic's best among these and its `earlier` examples, with excerpts of the `counted` texts."""
        known = earlier + [[]] * (len(self._rows) - len(earlier))
        chosen = [_varied([*own, *rows], self._periods) for own, rows in zip(known, self._rows, strict=True)]
        new = [(topic, one) for topic, own in enumerate(chosen) for one in own if one in self._rows[topic]]
        places = [(topic, self._rows[topic][one]) for topic, one in new]
        texts = dict(zip(new, excerpts(counted, rules, word_counts, places), strict=True))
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
