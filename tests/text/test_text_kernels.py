"""Each kernel against the same work in plain Python."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from polytopic.text import _kernels


def as_block(rows):
    return np.array([one for row in rows for one in row], np.int32), np.cumsum([0, *map(len, rows)])


def as_lists(ids, starts):
    return [ids[start:stop].tolist() for start, stop in pairwise(starts)]


@pytest.fixture
def rows(rng):
    return [rng.integers(12, size=size).tolist() for size in (0, 30, 1, 0, 200, 7, 0)]


def test_pieces_are_numbered_as_they_first_appear():
    ids, starts, distinct = _kernels.number_pieces([b"to be", b"", b" or\tnot  to\x01 be ", "né".encode()], b" \t")
    assert as_lists(ids, starts) == [[0, 1], [], [2, 3, 4, 1], [5]]
    assert distinct.decode() == "to be or not to\x01 né "


@pytest.mark.parametrize("n_columns", [1, 3])
@pytest.mark.parametrize("n_rows", [0, 1, 500])
def test_rows_of_integers_are_numbered_as_they_first_appear(rng, n_columns, n_rows):
    columns, numbers = rng.integers(-1, 6, (n_columns, n_rows)), {}
    expected = [numbers.setdefault(row, len(numbers)) for row in zip(*columns.tolist(), strict=True)]
    ids, firsts = _kernels.numbered(*columns)
    assert ids.tolist() == expected
    assert firsts.tolist() == [expected.index(number) for number in numbers.values()]


@pytest.mark.parametrize("longest", [0, 2, 9])
def test_ids_expand_to_their_lists_however_long(rng, rows, longest):
    lists = [rng.integers(99, size=rng.integers(longest + 1)).tolist() for _ in range(11)] + [[]]
    expanded = as_lists(*_kernels.expand(*as_block(rows), *as_block(lists)))
    assert expanded == [[item for one in row for item in lists[one]] for row in rows]


def test_a_tally_counts_each_rows_ids(rows):
    counts, columns, starts = _kernels.tally(*as_block(rows), 12)
    found = zip(as_lists(columns, starts), as_lists(counts, starts), strict=True)
    assert [dict(zip(*row, strict=True)) for row in found] == list(map(Counter, rows))


def test_frequencies_count_the_used_rows_of_each_block(rows):
    used, key_of = np.arange(len(rows)) != 1, np.arange(12, dtype=np.int32) // 2
    totals, spreads = _kernels.frequencies([(as_block(rows), used)] * 2, key_of)
    del rows[1]
    assert totals.tolist() == [2 * sum(row.count(one) for row in rows) for one in range(12)]
    assert spreads.tolist() == [2 * sum(key in key_of[row] for row in rows) for key in range(12)]


def test_windows_are_counted_and_then_found_by_their_words_codes(rows):
    code_of, table, size = np.arange(12, dtype=np.int32) % 3, np.zeros(2**20, np.uint8), _kernels.WINDOW
    words, expected, before = [[code for code in code_of[row].tolist() if code] for row in rows], {}, 0
    for own in words:
        expected |= {before + at: tuple(own[at : at + size]) for at in range(len(own) - size + 1)}
        before += len(own)
    assert not len(_kernels.find_windows(*as_block(rows), code_of, table, 0).firsts)
    found, counts = _kernels.find_windows(*as_block(rows), code_of, table, 5), Counter(expected.values())
    assert as_lists(code_of[as_block(rows)[0][found.places]], found.starts) == words
    assert found.firsts.tolist() == [first for first, window in expected.items() if counts[window] >= 5]
    pairs = set(zip(found.hashes.tolist(), map(expected.get, found.firsts.tolist()), strict=True))
    assert len(pairs) == len(set(found.hashes)) == len({window for _, window in pairs})
