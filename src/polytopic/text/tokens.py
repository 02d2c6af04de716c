"""Texts as sequences of word numbers, in blocks of rows that threads work on side by side."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.text import _kernels
from polytopic.text._kernels import Block, Lists, numbered_words
from polytopic.text._pieces import Encoded, Pieces, batches_of
from polytopic.text.clean import CleanTexts


@dataclass(frozen=True)
class Tokens:
    """`words` are the distinct words as they are written, and the `blocks` refer to them by number."""

    words: list[str]
    blocks: list[Block]

    @classmethod
    def of_texts(
        cls,
        texts: Sequence[str],
        split: Callable[[bytes], Self],
        workers: Workers,
        only_at_spaces: bool = False,
        marks_paragraphs: bool = False,
    ) -> Self:
        """Cutting at spaces is fast and leaves few distinct pieces, so only those are `split`, each into a row."""

        def pieces_of(batches: list[slice]) -> tuple[list[Block], bytes]:
            pieces, blocks = Pieces(), []
            for rows in batches:
                own = texts.encoded(rows) if isinstance(texts, CleanTexts) else Encoded.of(texts[rows])
                blocks.append(
                    pieces.of_texts(own.with_paragraphs_marked() if marks_paragraphs else own, only_at_spaces)
                )
            return blocks, pieces.distinct

        n_parts = min(workers.count, len(batches := batches_of(texts)))  # Each thread numbers a run of blocks.
        runs = [batches[len(batches) * n // n_parts : len(batches) * (n + 1) // n_parts] for n in range(n_parts)]
        parts, distinct = zip(*workers.map(pieces_of, runs), strict=True)
        numbers, firsts = (pieces := Pieces()).of_texts(Encoded.of_bytes(distinct), only_at_spaces)
        words = split(pieces.distinct)

        def words_of(part: int) -> list[Block]:
            blocks, own = parts[part], numbers[firsts[part] : firsts[part + 1]]
            lists = Lists(*words.joined(own, np.arange(len(own) + 1)).blocks[0])
            for place, block in enumerate(blocks):  # Each frees its memory for the next.
                blocks[place] = lists.expand(*block)
            return blocks

        return cls(words.words, list(chain.from_iterable(workers.map(words_of, range(len(parts))))))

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
        return type(self)(self.words, [Lists(*self.blocks[0]).expand(rows, starts)])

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
        return ids, np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))

    def block(self, chosen: np.ndarray) -> Block:
        """The `chosen` rows as one block."""
        parts = [ids[np.repeat(own, np.diff(starts))] for (ids, starts), own in self._with(chosen)]
        return np.concatenate(parts), np.append(0, self.lengths[chosen].cumsum())

    def without(self, find: Callable[[np.ndarray, np.ndarray], np.ndarray], workers: Workers) -> Self:
        """Without the tokens at the rising places that a function will `find` in each block."""
        return type(self)(self.words, self.each(lambda ids, starts: _without(ids, starts, find(ids, starts)), workers))

    def emptied(self, rows: np.ndarray) -> Self:
        """Without the tokens of the marked `rows`."""
        blocks = [_without(ids, at, spans(at[:-1][own], at[1:][own])) for (ids, at), own in self._with(rows)]
        return type(self)(self.words, blocks)

    def counts(self, columns: sparse.csr_array, workers: Workers) -> sparse.csr_array:
        """The counts of each row, where `columns` has a row for each word that lists the columns it counts for."""
        lists, width = Lists(columns.indices, columns.indptr), columns.shape[1]

        def count(ids: np.ndarray, starts: np.ndarray) -> sparse.csr_array:
            return sparse.csr_array(_kernels.tally(*lists.expand(ids, starts), width), shape=(len(starts) - 1, width))

        return sparse.vstack(self.each(count, workers), format="csr")

    def _with(self, values: np.ndarray) -> Iterable[tuple[Block, np.ndarray]]:
        return zip(self.blocks, np.split(values, self.edges[1:-1]), strict=True)


def spans(firsts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The numbers from each of some rising `firsts` up to its stop. Where two spans overlap, they are given once."""
    stops = stops.astype(np.int64)
    sizes = stops - np.maximum(firsts, np.append(0, stops)[:-1])
    return np.repeat(stops - sizes.cumsum(), sizes) + np.arange(sizes.sum())


def _without(ids: np.ndarray, starts: np.ndarray, places: np.ndarray) -> Block:
    return (np.delete(ids, places), starts - np.searchsorted(places, starts)) if len(places) else (ids, starts)
