"""Texts as sequences of word numbers, in blocks of rows that threads work on side by side."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.text import _kernels
from polytopic.text._kernels import Block, numbered_words

WHITESPACE = b" \t\n\r\v\f\0"

_LETTERS_AT_ONCE = 4_000_000
_SAMPLE = 100


@dataclass(frozen=True)
class Tokens:
    """`words` are the distinct words as they are written, and the `blocks` refer to them by number."""

    words: list[str]
    blocks: list[Block]

    @classmethod
    def of_texts(
        cls,
        texts: Sequence[str],
        split: Callable[[list[str]], Self],
        workers: Workers,
        separators: bytes = WHITESPACE,
        marks_paragraphs: bool = False,
    ) -> Self:
        """Cutting at spaces is fast and leaves few distinct pieces, so only those are `split`, each into a row."""

        def pieces_of(rows: slice) -> tuple[np.ndarray, np.ndarray, bytes]:
            encoded = [text.encode(errors="replace") for text in texts[rows]]
            return _kernels.number_pieces(encoded, separators, marks_paragraphs)

        blocks = workers.map(pieces_of, _batches(texts))
        numbers, firsts, distinct = _kernels.number_pieces([own for _, _, own in blocks], separators)
        pieces = split(distinct.decode().split(" ")[:-1])

        def words_of(block: int) -> Block:
            ids, starts, _ = blocks[block]
            own = numbers[firsts[block] : firsts[block + 1]]
            return _kernels.expand(ids, starts, *pieces.joined(own, np.arange(len(own) + 1)).blocks[0])

        return cls(pieces.words, workers.map(words_of, range(len(blocks))))

    @classmethod
    def of_lists(cls, rows: Iterable[Sequence[str]]) -> Self:
        tokens: list[str] = []
        starts = [0]
        for row in rows:
            tokens += row
            starts.append(len(tokens))
        ids, words = numbered_words(tokens)
        return cls(words, [(ids, np.array(starts, dtype=np.int64))])

    def joined(self, rows: np.ndarray, starts: np.ndarray) -> Self:
        """New rows, each made of the only block's `rows` from one of the `starts` to the next."""
        return type(self)(
            self.words, [_kernels.expand(rows.astype(np.int32), starts.astype(np.int64), *self.blocks[0])]
        )

    @property
    def edges(self) -> np.ndarray:
        """The first row of each block, and then the number of rows."""
        return np.cumsum([0, *(len(starts) - 1 for _, starts in self.blocks)])

    @property
    def lengths(self) -> np.ndarray:
        return np.concatenate([np.diff(starts) for _, starts in self.blocks])

    def each(self, kernel: Callable[..., Any], workers: Workers, *arguments: Any) -> list[Any]:
        return workers.map(lambda block: kernel(*block, *arguments), self.blocks)

    def frequencies(self, key_of: np.ndarray, used: np.ndarray, workers: Workers) -> tuple[np.ndarray, np.ndarray]:
        """In the `used` rows: how often each word occurs, and how many rows hold a word with the same key."""
        blocks = list(self._with(used))
        parts = [blocks[first :: workers.count] for first in range(min(workers.count, len(blocks)))]
        total = np.sum(workers.map(lambda part: _kernels.frequencies(part, key_of), parts), axis=0)
        return total[0], total[1][key_of]

    def sample(self, used: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
        """About `size` tokens, in whole rows that are evenly spread over the `used` ones; and each token's row."""
        step = 1 + sum(len(ids) for ids, _ in self.blocks) // size
        return self.of_rows(used & (np.cumsum(used) % step == 1 % step))

    def of_rows(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of the `chosen` rows, and each token's row among those."""
        ids, starts = self.block(chosen)
        return ids, np.repeat(np.arange(len(starts) - 1), np.diff(starts))

    def block(self, chosen: np.ndarray) -> Block:
        """The `chosen` rows as one block."""
        parts = [ids[np.repeat(own, np.diff(starts))] for (ids, starts), own in self._with(chosen)]
        return np.concatenate(parts), np.append(0, self.lengths[chosen].cumsum())

    def without(self, places: Iterable[np.ndarray]) -> Self:
        """Without the tokens at some rising places in each block."""
        blocks = [
            (np.delete(ids, own), starts - np.searchsorted(own, starts)) if len(own) else (ids, starts)
            for (ids, starts), own in zip(self.blocks, places, strict=True)
        ]
        return type(self)(self.words, blocks)

    def emptied(self, rows: np.ndarray) -> Self:
        """Without the tokens of the marked `rows`."""
        return self.without(spans(starts[:-1][own], starts[1:][own]) for (_, starts), own in self._with(rows))

    def counts(self, columns: sparse.csr_array, workers: Workers) -> sparse.csr_array:
        """The counts of each row, where `columns` has a row for each word that lists the columns it counts for."""
        table, width = (columns.indices.astype(np.int32), columns.indptr.astype(np.int64)), columns.shape[1]

        def count(ids: np.ndarray, starts: np.ndarray) -> sparse.csr_array:
            entries = _kernels.tally(*_kernels.expand(ids, starts, *table), width)
            part = sparse.csr_array(entries, shape=(len(starts) - 1, width))
            return part.tocsc().tocsr()  # This sorts the rows, and is faster than sorting each.

        return sparse.vstack(self.each(count, workers), format="csr")

    def _with(self, values: np.ndarray) -> Iterable[tuple[Block, np.ndarray]]:
        return zip(self.blocks, np.split(values, self.edges[1:-1]), strict=True)


def spans(firsts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The numbers from each of some rising `firsts` up to its stop. Where two spans overlap, they are given once."""
    stops = stops.astype(np.int64)
    sizes = stops - np.maximum(firsts, np.append(0, stops)[:-1])
    return np.repeat(stops - sizes.cumsum(), sizes) + np.arange(sizes.sum())


def _batches(texts: Sequence[str]) -> list[slice]:
    sample = texts[:: 1 + len(texts) // _SAMPLE]
    size = 1 + _LETTERS_AT_ONCE * len(sample) // (1 + len(sample) + sum(map(len, sample)))
    return [slice(start, start + size) for start in range(0, max(len(texts), 1), size)]
