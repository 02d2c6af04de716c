"""Each kernel against the same work in plain Python."""

import re
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import polars as pl
import pytest

from polytopic.io import garbled
from polytopic.text import _kernels, clean
from polytopic.text._pieces import Encoded, Pieces
from polytopic.text.clean import CleanTexts, clean_text
from polytopic.text.passages import cut_texts, passages_of
from polytopic.text.split import BREAK, Splitter


def as_block(rows):
    return np.array([one for row in rows for one in row], np.int32), np.cumsum([0, *map(len, rows)])


def as_lists(ids, starts):
    return [ids[start:stop].tolist() for start, stop in pairwise(starts)]


@pytest.fixture
def rows(rng):
    return [rng.integers(12, size=size).tolist() for size in (0, 30, 1, 0, 200, 7, 0)]


@pytest.fixture
def texts(rng):
    """Short and messy, so that each text has few of the things that the kernels look for."""
    parts = [
        *"abZrRtTs1-  \n\r\t\f\0\x1b\x02\x1c\x85\xa0\xad\u2003\u3000\ufffe¬\u2010<>&#;[]()/\"'’‘“”.,!—éÃÐ°©€√‚├⌐书😀",
        *["word" * 4, "'s", "’s", " n't", "&lt;", "&#8;", "</b>", "[/b]", "[a](b.c)", "a-\nb", "é- \r\nb", "a¬\nb"],
    ]
    return ["".join(parts[at] for at in rng.integers(len(parts), size=size)) for size in rng.integers(9, size=20_000)]


def as_texts(encoded):
    return [encoded.data[start : stop - 1].tobytes().decode() for start, stop in pairwise(encoded.edges)]


@pytest.mark.parametrize("kind", [list, pl.Series])
@pytest.mark.parametrize(("only_at_spaces", "pattern"), [(False, "[^ \t\n\r\v\f\0]+"), (True, "[^ ]+")])
def test_pieces_are_numbered_as_they_first_appear(texts, kind, only_at_spaces, pattern):
    pieces, numbers = Pieces(), {}
    for some in texts[:0], texts[:10], texts[10:]:
        expected = [[numbers.setdefault(one, len(numbers)) for one in re.findall(pattern, text)] for text in some]
        assert as_lists(*pieces.of_texts(Encoded.of(kind(some)), only_at_spaces)) == expected
    assert pieces.distinct.decode() == " ".join([*numbers, ""])


def test_pieces_that_differ_in_any_two_bytes_have_different_hashes():
    places = combinations(range(34), 2)
    pieces = {"a" * i + x + "a" * (j - i - 1) + y + "a" * (33 - j) for i, j in places for x in "bA!" for y in "bA!"}
    encoded = Encoded.of([*pieces, *("a" * size for size in range(1, 40))])
    assert len(set(encoded.hashes(encoded.pieces()[0]))) == len(pieces) + 39


@pytest.mark.parametrize("kind", [list, pl.Series])
def test_the_scan_for_dirt_misses_nothing_that_cleaning_changes(texts, kind):
    assert as_texts(CleanTexts(kind(texts)).encoded(slice(None))) == list(map(clean_text, texts))


def test_the_scan_for_dirt_knows_every_sign_of_garbled_text(monkeypatch):
    later = "\x80\xbf€™»©°⌐Ä "
    texts = [first + "".join(rest) for first in garbled._PATTERNS for rest in product(later, later + "ÐР", "°à", "°")]
    signs = [text for text in texts if garbled._PATTERNS[text[0]].match(text)]
    assert {text[0] for text in signs} == set(garbled._PATTERNS)
    monkeypatch.setattr(clean, "clean_text", lambda _: "seen")
    assert set(as_texts(CleanTexts(signs).encoded(slice(None)))) == {"seen"}


@pytest.mark.parametrize("language", ["en", "de", "tr"])
def test_pieces_have_the_words_of_their_cores(texts, language):
    splitter, pieces, expected = Splitter([language]), " ".join(texts).replace("\0", "").split(), []
    for piece in pieces:
        core = (opened := piece.lstrip("\"'“‘([")).rstrip("\"'”’)].,;:!?")
        expected.append([BREAK] * (opened != piece) + splitter.words(core) + [BREAK] * (core != opened))
    tokens = splitter(" ".join([*pieces, ""]).encode())
    assert [[tokens.words[one] for one in row] for row in as_lists(*tokens.blocks[0])] == expected


def test_passages_from_bytes_are_those_from_strings(texts):
    passages, owners = cut_texts(CleanTexts(texts), 2)
    expected = [(row, passage) for row, text in enumerate(texts) for passage in passages_of(clean_text(text), 2)]
    assert list(zip(owners, passages, strict=True)) == expected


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
    expanded = as_lists(*_kernels.Lists(*as_block(lists)).expand(*as_block(rows)))
    assert expanded == [[item for one in row for item in lists[one]] for row in rows]


def test_a_tally_counts_each_rows_ids_in_order(rows):
    rows = [[one**4 for one in row] for row in rows]
    counts, columns, starts = _kernels.tally(*as_block(rows), 11**4 + 1)
    found = zip(as_lists(columns, starts), as_lists(counts, starts), strict=True)
    assert [list(zip(*row, strict=True)) for row in found] == [sorted(Counter(row).items()) for row in rows]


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


def test_the_windows_of_consecutive_rows_join_to_those_of_all(rows):
    (ids, starts), rest = as_block(rows), (np.arange(12, dtype=np.int32) % 3, np.ones(2, np.uint8), 1)
    joined = _kernels.Windows.joined([_kernels.find_windows(ids, own, *rest) for own in (starts[:4], starts[3:])])
    assert list(map(list, joined)) == list(map(list, _kernels.find_windows(ids, starts, *rest)))
