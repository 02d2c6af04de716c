"""What an analysis keeps of its documents, in blocks of consecutive ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from polytopic._checks.sources import with_width
from polytopic._runtime.lazy import pd
from polytopic._runtime.spill import Spill
from polytopic.io.documents import Documents
from polytopic.lda.passes import Corpus
from polytopic.storage.archive import Stored, fetched, stored_in
from polytopic.text.rules import Counted

_BLOCK = 20_000  # Documents.

Mapper = Callable[[Callable[[Any], Any], Iterable[Any], str], Iterable[Any]]  # As `State.map`.


@dataclass(frozen=True)
class Block:
    """Documents, with an entry of each array from `ids` to `kept` for each. `groups` is empty if there are none.

    `counts` has a row for each passage or whole document, and `owners` gives that row's document within the block.
    A row that `is_copy` gets shares, but no fit learns from it. `batch` is 0 for the first input, 1 for the first
    update, and so on. `model` is the place, among the analysis's models, of the topics that give these documents their
    shares. Format 1 kept no counts, so its block has no rows, and has `saved_shares` and `saved_has_words` instead.

    The bulky fields of a large input's blocks are `Stored`, and are read from disk each time that they are used.
    """

    ids: np.ndarray
    index: pd.Index | range
    periods: np.ndarray
    groups: np.ndarray
    fingerprints: np.ndarray
    kept: dict[str, np.ndarray]
    counts: sparse.csr_array
    owners: np.ndarray
    is_copy: np.ndarray
    batch: int
    model: int
    saved_shares: np.ndarray | None = None
    saved_has_words: np.ndarray | None = None

    def __getattribute__(self, name: str) -> Any:
        return fetched(super().__getattribute__(name))

    @property
    def size(self) -> int:
        return len(self.periods)

    @property
    def spill(self) -> Spill | None:
        """Where its bulky fields are, if not in memory."""
        return counts.spill if isinstance(counts := vars(self)["counts"], Stored) else None

    def unread_counts(self) -> sparse.csr_array | Stored:
        """The counts, left on disk if they are there."""
        return vars(self)["counts"]

    def changed(self, **fields: Any) -> Block:
        """Unlike `dataclasses.replace`, this leaves on disk what is there."""
        return Block(**vars(self) | fields)


def into_blocks(
    documents: Documents,
    counted: Counted,
    periods: np.ndarray,
    fingerprints: np.ndarray,
    kept: Sequence[str],
    first: int = 0,
    spill: Spill | None = None,
) -> Iterator[Block]:
    """The blocks of documents that have `first` others before them. A part that goes to a `spill` is one block.

    Without ids, documents are numbered from 1, and on through later batches. A kept column that is missing is blank.
    """
    step, store = documents.size if spill else _BLOCK, partial(stored_in, spill)
    positions = range(first, first + documents.size)
    ids = np.array(documents.cells.get("id") or [str(position + 1) for position in positions], dtype=object)
    index = positions if documents.index is None else documents.index
    groups = np.array([cell.strip() for cell in documents.cells.get("group", ())], dtype=object)
    columns = {name: np.array(documents.kept.get(name, [""] * documents.size), dtype=object) for name in kept}
    for start in range(0, documents.size, step):
        own, rows = slice(start, start + step), slice(*np.searchsorted(counted.owners, [start, start + step]))
        yield Block(
            ids=store(ids[own]),
            index=index[own],
            periods=periods[own],
            groups=store(groups[own]),
            fingerprints=store(fingerprints[own]),
            kept=store({name: column[own] for name, column in columns.items()}),
            counts=store(counted.counts if documents.size <= step else counted.counts[rows]),
            owners=counted.owners[rows] - start,
            is_copy=counted.is_copy[rows],
            batch=0,
            model=0,
        )


def joined(blocks: Sequence[Block], field: str) -> np.ndarray:
    """One of the arrays, for all the documents."""
    return np.concatenate([getattr(block, field) for block in blocks])


def joined_index(blocks: Sequence[Block]) -> pd.Index:
    """The index of the frames that were given; or for other input, the documents' places."""
    first, *later = (pd.Index(one.index) if isinstance(one.index, range) else one.index for one in blocks)
    return first.append(later)


def usable_rows(rows: Block | Counted) -> tuple[sparse.csr_array, np.ndarray]:
    """The rows that have words and are no copies, and the document of each."""
    used = (np.diff(rows.counts.indptr) > 0) & ~rows.is_copy
    return rows.counts if used.all() else rows.counts[used], rows.owners[used]


def rows_to_fit(blocks: Sequence[Block]) -> tuple[sparse.csr_array, np.ndarray]:
    """The usable rows of all the blocks, as wide as the last one; and a number for each one's document."""
    parts, owners, first = [], [], 0
    for block in blocks:
        counts, own = usable_rows(block)
        parts.append(with_width(counts, blocks[-1].counts.shape[1]))
        owners.append(first + own)
        first += block.size
    return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr"), np.concatenate(owners)


def as_corpus(blocks: Sequence[Block], threads: int | None, client: Any = None) -> Corpus:
    """The rows that are no copies."""
    return Corpus([partial(_originals, block.unread_counts(), block.is_copy) for block in blocks], threads, client)


def sampled_rows(blocks: Sequence[Block], corpus: Corpus) -> tuple[sparse.csr_array, np.ndarray]:
    """As `rows_to_fit`, but only as many rows of the blocks' `corpus` as a fit can hold."""
    counts, rows = corpus.sample()
    firsts = np.cumsum([0, *(block.size for block in blocks)])
    owners = np.concatenate([first + one.owners[~one.is_copy] for first, one in zip(firsts, blocks, strict=False)])
    used = np.diff(counts.indptr) > 0
    return counts if used.all() else counts[used], owners[rows[used]]


def _originals(counts: sparse.csr_array | Stored, is_copy: np.ndarray) -> sparse.csr_array:
    return fetched(counts)[~is_copy] if is_copy.any() else fetched(counts)


def cells_of(
    blocks: Sequence[Block], rows: Sequence[int] | np.ndarray, column: Callable[[Block], np.ndarray]
) -> list[str]:
    """Some documents' cells in a column of text. Only the blocks that hold them are read."""
    firsts = np.cumsum([0, *(block.size for block in blocks)])
    places, cells = np.searchsorted(firsts, rows, side="right") - 1, np.empty(len(rows), dtype=object)
    for place in np.unique(places):
        cells[places == place] = column(blocks[place])[np.asarray(rows)[places == place] - firsts[place]]
    return cells.tolist()


def group_codes(blocks: Sequence[Block]) -> tuple[np.ndarray, np.ndarray]:
    """Each document's group as a number, and the groups' names in alphabetical order."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    codes = np.concatenate([np.fromiter(map(numbers.__getitem__, block.groups), np.int32) for block in blocks])
    names, ranks = np.unique(np.array(list(numbers), dtype=object), return_inverse=True)
    return ranks[codes], names


def kept_columns(blocks: Sequence[Block]) -> dict[str, list[str]]:
    """Each kept column, through all the blocks."""
    kept = [block.kept for block in blocks]
    return {name: [cell for own in kept for cell in own[name]] for name in kept[0]}
