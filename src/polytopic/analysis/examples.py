"""Each topic's most representative documents, with the only excerpts of text that an analysis keeps."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from heapq import merge

import numpy as np

from polytopic.analysis.vectorise import Counted

_EXAMPLES, _CANDIDATES, _EXCERPT = 5, 200, 600
_MIN_SHARE = 0.1
_SURE_LENGTH = 20  # Tokens. A share counts for half in a text this short.


@dataclass(frozen=True)
class Example:
    """A `document` by its place, the topic's `share` of the passage that `text` opens, and a `score`."""

    document: int
    share: float
    score: float
    text: str


def with_examples(
    earlier: list[list[Example]],
    shares: np.ndarray,
    lengths: np.ndarray,
    documents: np.ndarray,
    excerpt: Callable[[int], str],
) -> list[list[Example]]:
    """Each topic's best among its `earlier` examples and some more rows, which belong to these `documents`."""
    sureness, main = lengths / (lengths + _SURE_LENGTH), shares.argmax(axis=1)

    def candidates(topic: int) -> Iterator[Example]:
        rows = np.flatnonzero((main == topic) & (lengths > 0))
        rows = rows if len(rows) >= _CANDIDATES else np.flatnonzero(lengths > 0)
        scores = shares[rows, topic] * sureness[rows]
        for rank, place in enumerate(np.argsort(-scores, kind="stable")[:_CANDIDATES]):
            row = int(rows[place])
            if shares[row, topic] >= _MIN_SHARE or (rank == 0 and not known[topic]):
                yield Example(int(documents[row]), float(shares[row, topic]), float(scores[place]), excerpt(row))

    known = earlier + [[]] * (shares.shape[1] - len(earlier))
    return [_varied(merge(own, candidates(topic), key=lambda one: -one.score)) for topic, own in enumerate(known)]


def excerpt_of(counted: Counted, words: list[str], first_row: int, row: int) -> str:
    """The opening of a row's text or, where the input held counts, its commonest words."""
    if counted.texts is None:
        entries = counted.counts[[first_row + row]]
        order = np.argsort(-entries.data, kind="stable")[:20]
        return ", ".join(f"{words[entries.indices[entry]]} ×{entries.data[entry]:g}" for entry in order)
    text = " ".join(counted.texts[first_row + row][: 4 * _EXCERPT].split())
    return text if len(text) <= _EXCERPT else text[:_EXCERPT].rpartition(" ")[0] + " …"


def _varied(ranked: Iterable[Example]) -> list[Example]:
    """The first few: one for each document, and no two that open alike."""
    best: list[Example] = []
    for example in ranked:
        if not any(one.document == example.document or one.text[:80] == example.text[:80] for one in best):
            best.append(example)
        if len(best) == _EXAMPLES:
            break
    return best
