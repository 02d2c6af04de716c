"""The loops over every token. A block's rows are its `ids`, cut at its `starts`.

Each plain function makes the arrays, and its kernel fills them: a kernel that allocates takes far longer to compile.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from polytopic._runtime.jit import kernel, trailing_zeros

Block = tuple[np.ndarray, np.ndarray]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it mixes a number's bits.
_ZERO, _ONE, _TWO, _SIX, _HALF, _LAST_BIT = map(np.uint64, (0, 1, 2, 6, 32, 63))
_AT_ONCE = 512

WINDOW = 5  # Words.
_WINDOW, _OLDEST = np.uint64(WINDOW), np.uint64(pow(int(_GOLDEN), WINDOW - 1, 2**64))


class Windows(NamedTuple):
    """The `places` of a block's words among its tokens, and the `starts` of its rows among those words. For some
    windows of words in a row, the numbers of their `firsts` words and their `hashes`."""

    places: np.ndarray
    starts: np.ndarray
    firsts: np.ndarray
    hashes: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """From those of consecutive rows of one block."""
        shifted = list(zip(parts, np.cumsum([0, *(len(part.places) for part in parts)]), strict=False))
        return cls(
            np.concatenate([part.places for part in parts]),
            np.concatenate([[0], *(part.starts[1:] + before for part, before in shifted)]),
            np.concatenate([part.firsts + before for part, before in shifted]),
            np.concatenate([part.hashes for part in parts]),
        )


class Numbering:
    """Numbers 64-bit codes in order of first appearance, over any number of calls."""

    def __init__(self) -> None:
        self._slots, self._known, self._size = np.zeros(4, np.uint32), np.empty(2, np.uint64), 0

    def add(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each code's number, and the places at which new codes first appear."""
        if (most := self._size + len(codes)) > len(self._known):
            known, room = self._known[: self._size], 1 << int(1.5 * most).bit_length()  # It is at most 2/3 full.
            self._slots, self._known, self._size = np.zeros(room, np.uint32), np.empty(2 * room // 3 + 1, np.uint64), 0
            self.add(known)
        ids, firsts = np.empty(len(codes), np.int32), np.empty(len(codes), np.int64)
        shift, before = np.uint64(65 - len(self._slots).bit_length()), self._size
        self._size = _number(codes, shift, self._slots, self._known, np.uint64(before), firsts, ids)
        return ids, firsts[: self._size - before]


def numbered(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each distinct row of some columns of integers, in order of first appearance; and those first rows.

    Every column but the first must fit in 32 bits.
    """
    codes = columns[0].astype(np.uint64, copy=False)
    if len(columns) > 1:
        codes = numbered(*columns[:-1])[0].astype(np.uint64) << _HALF | columns[-1].astype(np.uint32)
    return Numbering().add(np.ascontiguousarray(codes))


@kernel()
def _number(
    codes: np.ndarray,
    shift: np.uint64,
    slots: np.ndarray,
    known: np.ndarray,
    before: np.uint64,
    firsts: np.ndarray,
    ids: np.ndarray,
) -> np.uint64:
    """A slot holds 0, or 1 more than the number of a `known` code. So many were known `before`."""
    n_known = before
    for first in range(0, len(codes), _AT_ONCE):
        places = range(np.uint64(first), np.uint64(first + _AT_ONCE if first + _AT_ONCE < len(codes) else len(codes)))
        for place in places:  # Without a branch between them, the processor fetches many slots at once.
            ids[place] = slots[codes[place] * _GOLDEN >> shift]
        for place in places:
            code, found = codes[place], np.uint64(ids[place])
            if not found or known[found - _ONE] != code:
                slot = code * _GOLDEN >> shift
                while slots[slot] and known[slots[slot] - _ONE] != code:
                    slot = (slot + _ONE) & (~_ZERO >> shift)
                if not slots[slot]:
                    known[n_known], firsts[n_known - before] = code, place
                    slots[slot] = n_known = n_known + _ONE
                found = slots[slot]
            ids[place] = found - _ONE
    return n_known


def numbered_words(words: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """A number for each distinct word, in order of first appearance; and those words."""
    ids, firsts = numbered(hashes_of(words))
    return ids, list(map(words.__getitem__, firsts.tolist()))


def hashes_of(words: Iterable[str]) -> np.ndarray:
    """They tell words apart within one process."""
    return np.fromiter(map(hash, words), np.int64)


class Lists:
    """A list of numbers for each id, which is `items[firsts[id] : firsts[id + 1]]`."""

    def __init__(self, items: np.ndarray, firsts: np.ndarray) -> None:
        self._items = np.append(items, np.zeros(2, np.int32)).astype(np.int32, copy=False)
        # Few lists have more than two items. So each has a row with those two, its size, and its place among the rest.
        self._heads = np.empty((len(firsts) - 1, 4), np.int32)
        for column, values in enumerate([self._items[firsts[:-1]], self._items[firsts[:-1] + 1], np.diff(firsts)]):
            self._heads[:, column] = values
        self._heads[:, 3] = firsts[:-1]

    def expand(self, ids: np.ndarray, starts: np.ndarray) -> Block:
        """Replace each id by its list."""
        new_starts, room = np.zeros_like(starts), 3 * len(ids) // 2
        while True:
            new_ids, heads = np.empty(room + 2, np.int32), self._heads.view(np.uint32).ravel()
            _expand(ids.view(np.uint32), starts.view(np.uint64), heads, self._items, new_ids, new_starts)
            if new_starts[-1] <= room:
                return new_ids[: new_starts[-1]], new_starts
            room = new_starts[-1]


@kernel()
def _expand(
    ids: np.ndarray,
    starts: np.ndarray,
    heads: np.ndarray,
    items: np.ndarray,
    new_ids: np.ndarray,
    new_starts: np.ndarray,
) -> None:
    """Once `new_ids` is full, this only measures the rows."""
    size, room = _ZERO, np.uint64(len(new_ids) - 2)
    for row in range(1, len(starts)):
        for place in range(starts[row - 1], starts[row]):
            head = np.uint64(ids[place]) << _TWO
            length = heads[head + _TWO]
            if size + length <= room:
                new_ids[size], new_ids[size + _ONE] = heads[head], heads[head + _ONE]  # It is quicker not to ask.
                if length > _TWO:
                    for item in range(_TWO, length):
                        new_ids[size + item] = items[heads[head + _TWO + _ONE] + item]
            size += length
        new_starts[row] = size


def tally(ids: np.ndarray, starts: np.ndarray, n_columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often each row holds each id, as the three arrays of a CSR matrix with sorted rows."""
    counts, columns, new_starts = np.empty_like(ids), np.empty_like(ids), np.zeros(len(starts), np.int32)
    marks = np.zeros((n_columns >> 6) + 1, np.uint64), np.zeros((n_columns >> 12) + 1, np.uint64)
    _tally(
        ids.view(np.uint32), starts.view(np.uint64), np.zeros(n_columns, np.int32), *marks, counts, columns, new_starts
    )
    return counts[: new_starts[-1]], columns[: new_starts[-1]], new_starts


@kernel()
def _tally(
    ids: np.ndarray,
    starts: np.ndarray,
    sums: np.ndarray,
    fine: np.ndarray,
    coarse: np.ndarray,
    counts: np.ndarray,
    columns: np.ndarray,
    new_starts: np.ndarray,
) -> None:
    """A bit of `fine` marks each of the row's ids, and a bit of `coarse` each word of `fine` that has any."""
    size = _ZERO
    for row in range(1, len(starts)):
        for place in range(starts[row - 1], starts[row]):
            column = np.uint64(ids[place])
            word = column >> _SIX
            sums[column] += 1
            fine[word] |= _ONE << (column & _LAST_BIT)
            coarse[word >> _SIX] |= _ONE << (word & _LAST_BIT)
        for group in range(np.uint64(len(coarse))):
            words, coarse[group] = coarse[group], 0
            while words:
                word, words = group << _SIX | trailing_zeros(words), words & (words - _ONE)
                bits, fine[word] = fine[word], 0
                while bits:
                    column, bits = word << _SIX | trailing_zeros(bits), bits & (bits - _ONE)
                    columns[size], counts[size], sums[column] = column, sums[column], 0
                    size += _ONE
        new_starts[row] = size


def frequencies(blocks: Iterable[tuple[Block, np.ndarray]], key_of: np.ndarray) -> np.ndarray:
    """In the rows that each block's mask marks: the number of tokens with each id, and of rows with each key."""
    found, last_row = np.zeros((2, len(key_of)), np.int64), np.empty(len(key_of), np.int32)
    for (ids, starts), used in blocks:
        last_row[:] = -1
        unsigned = ids.view(np.uint32), starts.view(np.uint64), key_of.view(np.uint32)
        _add_frequencies(*unsigned, np.flatnonzero(used), last_row, *found)
    return found


@kernel()
def _add_frequencies(
    ids: np.ndarray,
    starts: np.ndarray,
    key_of: np.ndarray,
    rows: np.ndarray,
    last_row: np.ndarray,
    totals: np.ndarray,
    spreads: np.ndarray,
) -> None:
    for row in rows:
        for place in range(starts[row], starts[row + 1]):
            key = key_of[ids[place]]
            totals[ids[place]] += 1
            spreads[key] += last_row[key] != row
            last_row[key] = row


class PhraseTree(NamedTuple):
    """Phrases as a tree of keys, whose first nodes are the keys themselves.

    The edges from `firsts[node]` to `firsts[node + 1]` leave a node, each under one of the `keys`, and edge e leads to
    the node `len(key_of) + e`. `ends[e]` is the id of the phrase that ends with that edge, or -1. A phrase can start
    with two ids only if the first's `leads` and the second's `follows` share a bit.
    """

    key_of: np.ndarray
    leads: np.ndarray
    follows: np.ndarray
    firsts: np.ndarray
    keys: np.ndarray
    ends: np.ndarray


def join_phrases(ids: np.ndarray, starts: np.ndarray, tree: PhraseTree) -> Block:
    """From left to right, replace the longest phrase that starts at a token by the phrase's id."""
    new_ids, new_starts = np.empty_like(ids), np.zeros_like(starts)
    _join_phrases(ids.view(np.uint32), starts.view(np.uint64), *tree, new_ids, new_starts)
    return new_ids[: new_starts[-1]], new_starts


@kernel()
def _join_phrases(
    ids: np.ndarray,
    starts: np.ndarray,
    key_of: np.ndarray,
    leads: np.ndarray,
    follows: np.ndarray,
    firsts: np.ndarray,
    keys: np.ndarray,
    ends: np.ndarray,
    new_ids: np.ndarray,
    new_starts: np.ndarray,
) -> None:
    size = _ZERO
    for row in range(1, len(starts)):
        place, stop = starts[row - 1], starts[row]
        while place < stop:
            new_ids[size] = first = ids[place]
            place = ahead = place + _ONE
            if ahead < stop and leads[first] & follows[ids[ahead]]:
                node = key_of[first]
                while ahead < stop:
                    edge, key = firsts[node], key_of[ids[ahead]]
                    while edge < firsts[node + 1] and keys[edge] != key:
                        edge += 1
                    if edge == firsts[node + 1]:
                        break
                    node, ahead = len(key_of) + edge, ahead + _ONE
                    if ends[edge] >= 0:
                        new_ids[size], place = ends[edge], ahead
            size += _ONE
        new_starts[row] = size


def min_hashes(ids: np.ndarray, starts: np.ndarray, key_of: np.ndarray, factors: np.ndarray) -> Block:
    """Each row's MinHash signature over its runs of three keys, and its number of keys. Negative keys are skipped."""
    least, lengths = np.full((len(starts) - 1, len(factors)), 0xFFFFFFFF, np.uint32), np.diff(starts)
    keys = np.empty(lengths.max(initial=0) + 1, np.uint64)
    _min_hashes(ids.view(np.uint32), starts.view(np.uint64), key_of, factors, keys, least, lengths)
    return least.astype(np.uint16), lengths


@kernel()
def _min_hashes(
    ids: np.ndarray,
    starts: np.ndarray,
    key_of: np.ndarray,
    factors: np.ndarray,
    keys: np.ndarray,
    least: np.ndarray,
    lengths: np.ndarray,
) -> None:
    for row in range(len(least)):
        length = 0
        for place in range(starts[row], starts[row + 1]):
            keys[length] = key = key_of[ids[place]]
            length += key >= 0
        lengths[row] = length
        for first in range(length - 2):
            code = _ONE
            for step in range(3):
                code = (code + keys[first + step]) * _GOLDEN
                code ^= code >> _HALF
            for column in range(len(factors)):
                value = np.uint32(np.uint32(code) * factors[column])
                least[row, column] = value if value < least[row, column] else least[row, column]


def find_windows(ids: np.ndarray, starts: np.ndarray, code_of: np.ndarray, table: np.ndarray, least: int) -> Windows:
    """The windows whose hash has a slot in the `table` with at `least` this value. A token whose code is 0 is no word.

    If `least` is 0, none is found, and each window adds 1 to its slot instead. The table's size is a power of two.
    """
    most = starts[-1] - starts[0]
    places, new_starts = np.empty(most + 1, np.uint32), np.zeros_like(starts)
    firsts, hashes = np.empty(most, np.int64), np.empty(most, np.uint64)
    codes, shift = np.empty(np.diff(starts).max(initial=0) + 1, np.uint64), np.uint64(65 - len(table).bit_length())
    block = ids.view(np.uint32), starts.view(np.uint64)
    size = _find_windows(*block, code_of, table, shift, least, codes, places, new_starts, firsts, hashes)
    return Windows(places[: new_starts[-1]], new_starts, firsts[:size], hashes[:size])


@kernel()
def _find_windows(
    ids: np.ndarray,
    starts: np.ndarray,
    code_of: np.ndarray,
    table: np.ndarray,
    shift: np.uint64,
    least: int,
    codes: np.ndarray,
    places: np.ndarray,
    new_starts: np.ndarray,
    firsts: np.ndarray,
    hashes: np.ndarray,
) -> int:
    size, before = 0, _ZERO
    for row in range(1, len(starts)):
        length = _ZERO
        for place in range(starts[row - 1], starts[row]):
            codes[length] = own = code_of[ids[place]]
            places[before + length] = place
            length += np.uint64(own != 0)
        code = _ZERO
        for last in range(length):
            code = code * _GOLDEN + codes[last]
            if last + _ONE >= _WINDOW:
                first, mixed = last + _ONE - _WINDOW, code * _GOLDEN
                code -= codes[first] * _OLDEST
                if not least:
                    table[mixed >> shift] += table[mixed >> shift] < 255
                elif table[mixed >> shift] >= least:
                    firsts[size], hashes[size], size = before + first, mixed, size + 1
        new_starts[row] = before = before + length
    return size
