"""The loops over every byte and every token. A block's rows are its `ids`, cut at its `starts`.

Each plain function makes the arrays, and its kernel fills them: a kernel that allocates takes far longer to compile.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from polytopic._runtime.jit import kernel

Block = tuple[np.ndarray, np.ndarray]

_BASIS, _PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)  # Of the FNV-1a hash.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it mixes a number's bits.
_ZERO, _ONE, _HALF = np.uint64(0), np.uint64(1), np.uint64(32)
_SPACE = 32

WINDOW = 5  # Words.
_WINDOW, _OLDEST = np.uint64(WINDOW), np.uint64(pow(int(_GOLDEN), WINDOW - 1, 2**64))


class Windows(NamedTuple):
    """The `places` of a block's words among its tokens, and the `starts` of its rows among those words. For some
    windows of words in a row, the numbers of their `firsts` words and their `hashes`."""

    places: np.ndarray
    starts: np.ndarray
    firsts: np.ndarray
    hashes: np.ndarray


def number_pieces(
    rows: list[bytes], separators: bytes, marks_paragraphs: bool = False
) -> tuple[np.ndarray, np.ndarray, bytes]:
    """Split rows at the `separators`, which are the space and control characters, and number the distinct pieces.

    Returns the ids, the rows' starts, and the pieces in order of first appearance, each followed by a space. Pieces are
    told apart by their 64-bit FNV-1a hashes.
    """
    data = np.frombuffer(bytearray(b" ").join([*rows, b""]), np.uint8)
    if marks_paragraphs:
        _mark_paragraphs(data)
    edges = np.cumsum([0, *(len(row) + 1 for row in rows)], dtype=np.uint64)
    masks = np.full(256, ~_ZERO)  # All ones for a byte of a piece, and otherwise zeros.
    masks[list(separators)] = 0
    most = np.count_nonzero(data <= _SPACE) + 1
    hashes, stops, starts = np.empty(most, np.uint64), np.empty(most, np.int64), np.zeros(len(edges), np.int64)
    _hash_pieces(data, edges, masks, hashes, stops, starts)
    ids, firsts = numbered(hashes[: starts[-1]])
    distinct = np.empty(len(data), np.uint8)
    size = _copy_pieces(data, stops[firsts], masks, distinct)
    return ids, starts, distinct[:size].tobytes()


def _mark_paragraphs(data: np.ndarray) -> None:
    """Put a comma in place of the line break before each blank line, since a heading ends without punctuation."""
    feeds = np.flatnonzero(data == ord("\n"))
    breaks = feeds - (data[feeds - 1] == ord("\r"))
    ends = breaks[:-1][breaks[1:] == feeds[:-1] + 1]
    data[ends[~np.isin(data[ends - 1], list(b'.?!"\n'))]] = ord(",")


@kernel()
def _hash_pieces(
    data: np.ndarray, edges: np.ndarray, masks: np.ndarray, hashes: np.ndarray, stops: np.ndarray, starts: np.ndarray
) -> None:
    n_pieces, code, before = _ZERO, _BASIS, _ZERO
    for row in range(1, len(edges)):
        # This loop has no branch, since the processor cannot foresee where a word ends.
        for place in range(edges[row - 1], edges[row]):
            byte = data[place]
            inside, hashes[n_pieces], stops[n_pieces] = masks[byte], code, place
            n_pieces += before & ~inside & _ONE
            code, before = ((code ^ byte) * _PRIME & inside) | (_BASIS & ~inside), inside
        starts[row] = n_pieces


@kernel()
def _copy_pieces(data: np.ndarray, stops: np.ndarray, masks: np.ndarray, copies: np.ndarray) -> int:
    size = 0
    for stop in stops:
        place = stop
        while masks[data[place - 1]]:  # Before the first byte comes the last, which is a separator.
            place -= 1
        while place < stop:
            copies[size], size, place = data[place], size + 1, place + 1
        copies[size], size = _SPACE, size + 1
    return size


def numbered(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each distinct row of some columns of integers, in order of first appearance; and those first rows.

    Every column but the first must fit in 32 bits.
    """
    codes = columns[0].astype(np.uint64, copy=False)
    if len(columns) > 1:
        codes = numbered(*columns[:-1])[0].astype(np.uint64) << _HALF | columns[-1].astype(np.uint32)
    bits = max(2, int(1.5 * len(codes)).bit_length())  # The table is at most 2/3 full.
    ids, known, firsts = np.empty(len(codes), np.int32), np.empty_like(codes), np.empty(len(codes), np.int64)
    slots = np.zeros(1 << bits, np.uint32)
    return ids, firsts[: _number(np.ascontiguousarray(codes), np.uint64(64 - bits), slots, known, firsts, ids)]


@kernel()
def _number(
    codes: np.ndarray, shift: np.uint64, slots: np.ndarray, known: np.ndarray, firsts: np.ndarray, ids: np.ndarray
) -> np.uint64:
    """A slot holds 0, or 1 more than the number of a `known` code."""
    n_known = _ZERO
    for place in range(len(codes)):
        code = codes[place]
        slot = code * _GOLDEN >> shift
        while slots[slot] and known[slots[slot] - _ONE] != code:
            slot = (slot + _ONE) & (~_ZERO >> shift)
        if not slots[slot]:
            known[n_known], firsts[n_known] = code, place
            slots[slot] = n_known = n_known + _ONE
        ids[place] = slots[slot] - _ONE
    return n_known


def numbered_words(words: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """A number for each distinct word, in order of first appearance; and those words. Hashes tell them apart."""
    ids, firsts = numbered(np.fromiter(map(hash, words), np.int64, len(words)))
    return ids, list(map(words.__getitem__, firsts.tolist()))


def expand(ids: np.ndarray, starts: np.ndarray, items: np.ndarray, firsts: np.ndarray) -> Block:
    """Replace each id by its list of items, which is `items[firsts[id] : firsts[id + 1]]`."""
    new_starts, room = np.zeros_like(starts), 2 * len(ids)
    while True:
        new_ids = np.empty(room + 2, np.int32)
        if len(items):
            _expand(ids.view(np.uint32), starts.view(np.uint64), items, firsts.view(np.uint64), new_ids, new_starts)
        if new_starts[-1] <= room:
            return new_ids[: new_starts[-1]], new_starts
        room = new_starts[-1]


@kernel()
def _expand(
    ids: np.ndarray,
    starts: np.ndarray,
    items: np.ndarray,
    firsts: np.ndarray,
    new_ids: np.ndarray,
    new_starts: np.ndarray,
) -> None:
    """Once `new_ids` is full, this only measures the rows."""
    size, end, room = _ZERO, np.uint64(len(items)), np.uint64(len(new_ids) - 2)
    for row in range(1, len(starts)):
        for place in range(starts[row - 1], starts[row]):
            first, stop = firsts[ids[place]], firsts[ids[place] + _ONE]
            if size + stop - first <= room:
                # Few lists have more than two items, and it is quicker to write two than to ask.
                new_ids[size] = items[first if first < end else _ZERO]
                new_ids[size + _ONE] = items[first + _ONE if first + _ONE < end else _ZERO]
                for item in range(first + _ONE + _ONE, stop):
                    new_ids[size + item - first] = items[item]
            size += stop - first
        new_starts[row] = size


def tally(ids: np.ndarray, starts: np.ndarray, n_columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often each row holds each id, as the three arrays of a CSR matrix whose rows are not yet sorted."""
    counts, columns, new_starts = np.zeros_like(ids), np.empty_like(ids), np.zeros(len(starts), np.int32)
    _tally(ids.view(np.uint32), starts.view(np.uint64), np.full(n_columns, -1), counts, columns, new_starts)
    return counts[: new_starts[-1]], columns[: new_starts[-1]], new_starts


@kernel()
def _tally(
    ids: np.ndarray,
    starts: np.ndarray,
    entry_of: np.ndarray,
    counts: np.ndarray,
    columns: np.ndarray,
    new_starts: np.ndarray,
) -> None:
    size = 0
    for row in range(1, len(starts)):
        first = size
        for place in range(starts[row - 1], starts[row]):
            columns[size] = one = ids[place]
            new = entry_of[one] < first
            entry_of[one] = entry = entry_of[one] + new * (size - entry_of[one])
            counts[entry] += 1
            size += new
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


def join_phrases(
    ids: np.ndarray, starts: np.ndarray, key_of: np.ndarray, firsts: np.ndarray, keys: np.ndarray, ends: np.ndarray
) -> Block:
    """From left to right, replace the longest phrase that starts at a token by the phrase's id.

    The phrases form a tree of keys, whose first nodes are the keys themselves. The edges from `firsts[node]` to
    `firsts[node + 1]` leave a node, each under one of the `keys`, and edge e leads to the node `len(key_of) + e`.
    `ends[e]` is the id of the phrase that ends with that edge, or -1.
    """
    new_ids, new_starts = np.empty_like(ids), np.zeros_like(starts)
    _join_phrases(ids.view(np.uint32), starts, key_of, firsts, keys, ends, new_ids, new_starts)
    return new_ids[: new_starts[-1]], new_starts


@kernel()
def _join_phrases(
    ids: np.ndarray,
    starts: np.ndarray,
    key_of: np.ndarray,
    firsts: np.ndarray,
    keys: np.ndarray,
    ends: np.ndarray,
    new_ids: np.ndarray,
    new_starts: np.ndarray,
) -> None:
    size = 0
    for row in range(1, len(starts)):
        place, stop = starts[row - 1], starts[row]
        while place < stop:
            new_ids[size], node = ids[place], key_of[ids[place]]
            place = ahead = place + 1
            while ahead < stop:
                edge, key = firsts[node], key_of[ids[ahead]]
                while edge < firsts[node + 1] and keys[edge] != key:
                    edge += 1
                if edge == firsts[node + 1]:
                    break
                node, ahead = len(key_of) + edge, ahead + 1
                if ends[edge] >= 0:
                    new_ids[size], place = ends[edge], ahead
            size += 1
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
    places, new_starts = np.empty(len(ids) + 1, np.uint32), np.zeros_like(starts)
    firsts, hashes = np.empty(len(ids), np.int64), np.empty(len(ids), np.uint64)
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
