"""What the files of counts share: lines of `document word count`, checked and added up."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from scipy import sparse

from polytopic.io.files import Line, fault

MAX_INDEX = np.iinfo(np.int32).max
LINES_PER_CHUNK = 1 << 16


def read_entries(name: object, lines: Iterator[Line], sizes: Sequence[int], last: int) -> np.ndarray:
    """The entries, with ids from 0, after a header that ends on the line `last` and gives `sizes`: the numbers of
    documents, words and entries."""
    (*shape, n_entries), parts, total = sizes, [np.empty((0, 3))], 0
    while chunk := list(islice(lines, LINES_PER_CHUNK)):
        parts.append(_parse(name, chunk, *shape))
        if total + len(chunk) > n_entries:
            raise fault(name, chunk[n_entries - total][0], f"more entries than the header's {n_entries}")
        total, last = total + len(chunk), chunk[-1][0]
    if total < n_entries:
        raise fault(name, last, f"the file ends after {total} entries, but its header promises {n_entries}")
    return np.concatenate(parts) - (1, 1, 0)


def summed(entries: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """Repeated entries add up. Whole counts are 32-bit where they fit."""
    documents, words, values = entries.T
    counts = sparse.csr_array((values, (documents.astype(np.int32), words.astype(np.int32))), shape=shape)
    counts.eliminate_zeros()
    whole = np.array_equal(counts.data, np.rint(counts.data)) and counts.data.max(initial=0) <= MAX_INDEX
    return counts.astype(np.int32) if whole else counts


def is_id(ids: np.ndarray, first: int, last: int) -> np.ndarray:
    return (ids >= first) & (ids <= last) & (ids == np.rint(ids))


def _parse(name: object, chunk: list[Line], n_documents: int, n_words: int) -> np.ndarray:
    entries = _triples(chunk)
    if entries is None:
        number, line = next(line for line in chunk if _triples([line]) is None)
        raise fault(name, number, f"expected `document word count`, found {line.strip()[:40]!r}")
    documents, words, values = entries.T
    rules = {
        f"the document id is not one of the header's 1 to {n_documents}": is_id(documents, 1, n_documents),
        f"the word id is not one of the header's 1 to {n_words}": is_id(words, 1, n_words),
        "the count is negative or not finite": np.isfinite(values) & (values >= 0),
    }
    for cause, kept in rules.items():
        if not kept.all():
            raise fault(name, chunk[np.argmin(kept)][0], cause)
    return entries


def _triples(lines: list[Line]) -> np.ndarray | None:
    try:
        numbers = np.loadtxt([line for _, line in lines], ndmin=2, comments=None)
    except ValueError:
        return None
    return numbers if numbers.shape[1] == 3 else None
