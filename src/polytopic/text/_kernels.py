"""The loops over every byte and every token. A block's rows are its `ids`, cut at its `starts`."""

import numpy as np
from numba import njit

_BASIS, _PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)  # Of the FNV-1a hash.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it mixes a number's bits.


@njit(cache=True, nogil=True)
def number_pieces(data: np.ndarray, ends: np.ndarray, separates: np.ndarray) -> tuple[np.ndarray, ...]:
    """Split rows of bytes at their separators, and number the pieces in the order in which they first appear.

    Each row ends with a separator. Returns the ids, the rows' starts, and the distinct pieces, each followed by a
    space. Pieces are told apart by their 64-bit FNV-1a hashes.
    """
    most = len(data) // 2 + 1
    hashes, stops, starts = np.empty(most, np.uint64), np.empty(most, np.int64), np.zeros(len(ends) + 1, np.int64)
    masks = (separates.astype(np.int64) - 1).view(np.uint64)  # All ones for a byte of a piece, and otherwise zeros.
    n_pieces, code, before = np.uint64(0), _BASIS, np.uint64(0)
    for row in range(len(ends)):
        # This loop has no branch, since the processor cannot foresee where a word ends.
        for place in range(np.uint64(ends[row - 1] if row else 0), np.uint64(ends[row])):
            inside = masks[data[place]]
            hashes[n_pieces], stops[n_pieces] = code, place
            n_pieces += before & ~inside & np.uint64(1)
            code, before = ((code ^ np.uint64(data[place])) * _PRIME & inside) | (_BASIS & ~inside), inside
        starts[row + 1] = n_pieces
    ids, new = _numbered(hashes[:n_pieces])

    distinct, size = np.empty(len(data), np.uint8), 0
    for stop in stops[new]:
        start = stop - 1
        while start > 0 and not separates[data[start - 1]]:
            start -= 1
        for place in range(start, stop):
            distinct[size + place - start] = data[place]
        size += stop - start + 1
        distinct[size - 1] = 32
    return ids, starts, distinct[:size].copy()


@njit(cache=True, nogil=True)
def _numbered(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each distinct hash, and the place where each is first seen. The table is at most 2/3 full."""
    bits = 2
    while (1 << bits) < 1.5 * len(hashes):
        bits += 1
    slots, known, new = np.full(1 << bits, -1, np.int32), np.empty(len(hashes), np.uint64), np.empty_like(hashes)
    ids, n_known = np.empty(len(hashes), np.int32), 0
    for place, code in enumerate(hashes):
        slot = np.int64((code * _GOLDEN) >> np.uint64(64 - bits))
        while slots[slot] >= 0 and known[slots[slot]] != code:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], known[n_known], new[n_known] = n_known, code, place
            n_known += 1
        ids[place] = slots[slot]
    return ids, new[:n_known]


@njit(cache=True, nogil=True)
def expand(ids: np.ndarray, starts: np.ndarray, items: np.ndarray, firsts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Replace each id by its list of items, which is `items[firsts[id] : firsts[id + 1]]`."""
    size, items = 0, np.append(items, np.zeros(2, np.int32))
    for one in ids:
        size += firsts[one + 1] - firsts[one]
    new_ids, new_starts, size = np.empty(size + 2, np.int32), np.zeros_like(starts), 0
    for row in range(len(starts) - 1):
        for one in ids[starts[row] : starts[row + 1]]:
            # Few lists have more than two items, and it is quicker to write two than to ask.
            first, length = firsts[one], firsts[one + 1] - firsts[one]
            new_ids[size], new_ids[size + 1] = items[first], items[first + 1]
            for place in range(2, length):
                new_ids[size + place] = items[first + place]
            size += length
        new_starts[row + 1] = size
    return new_ids[:size], new_starts


@njit(cache=True, nogil=True)
def tally(ids: np.ndarray, starts: np.ndarray, n_columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often each row holds each id, as the three arrays of a CSR matrix whose rows are not yet sorted."""
    counts, columns, new_starts = np.zeros(len(ids), np.int32), np.empty(len(ids), np.int32), np.zeros_like(starts)
    entry_of, size = np.full(n_columns, -1, np.int32), 0
    for row in range(len(starts) - 1):
        first = size
        for one in ids[starts[row] : starts[row + 1]]:
            new = entry_of[one] < first
            entry_of[one], columns[size] = size if new else entry_of[one], one
            counts[entry_of[one]] += 1
            size += int(new)
        new_starts[row + 1] = size
    return counts[:size].copy(), columns[:size].copy(), new_starts


@njit(cache=True, nogil=True)
def frequencies(ids: np.ndarray, starts: np.ndarray, rows: np.ndarray, key_of: np.ndarray) -> np.ndarray:
    """In the `rows`: the number of tokens with each id, and the number of rows with each key."""
    found, last_row = np.zeros((2, len(key_of)), np.int32), np.full(len(key_of), -1, np.int32)
    for row in rows:
        for one in ids[starts[row] : starts[row + 1]]:
            key = key_of[one]
            found[0, one] += 1
            found[1, key] += last_row[key] != row
            last_row[key] = row
    return found


@njit(cache=True, nogil=True)
def join_phrases(
    ids: np.ndarray, starts: np.ndarray, key_of: np.ndarray, firsts: np.ndarray, keys: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """From left to right, replace the longest phrase that starts at a token by the phrase's id.

    The phrases form a tree of keys, whose first nodes are the keys themselves. The edges from `firsts[node]` to
    `firsts[node + 1]` leave a node, each under one of the `keys`, and edge e leads to the node `len(key_of) + e`.
    `ends[e]` is the id of the phrase that ends with that edge, or -1.
    """
    new_ids, new_starts, size = np.empty_like(ids), np.zeros_like(starts), 0
    for row in range(len(starts) - 1):
        place, stop = starts[row], starts[row + 1]
        while place < stop:
            new_ids[size], node, ahead = ids[place], np.int64(key_of[ids[place]]), place + 1
            place += 1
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
        new_starts[row + 1] = size
    return new_ids[:size], new_starts


@njit(cache=True, nogil=True)
def min_hashes(
    ids: np.ndarray, starts: np.ndarray, key_of: np.ndarray, factors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's MinHash signature over its runs of three keys, and its number of keys. Negative keys are skipped."""
    signatures, lengths = np.empty((len(starts) - 1, len(factors)), np.uint16), np.zeros(len(starts) - 1, np.int64)
    least, keys = np.empty(len(factors), np.uint32), np.empty(len(ids) + 1, np.int64)
    for row in range(len(starts) - 1):
        length = 0
        for one in ids[starts[row] : starts[row + 1]]:
            keys[length] = key_of[one]
            length += key_of[one] >= 0
        least[:], lengths[row] = 0xFFFFFFFF, length
        for first in range(length - 2):
            code = np.uint64(1)
            for place in range(first, first + 3):
                code = (code + np.uint64(keys[place])) * _GOLDEN
                code ^= code >> np.uint64(32)
            for column in range(len(factors)):
                least[column] = min(least[column], np.uint32(np.uint32(code) * factors[column]))
        for column in range(len(factors)):
            signatures[row, column] = least[column] & 0xFFFF
    return signatures, lengths
