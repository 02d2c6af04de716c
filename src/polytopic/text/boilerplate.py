"""Find the runs of words that recur in many otherwise different texts, such as footers, and take them out.

A run is seen through its *windows*: each five words in a row, whatever punctuation and numbers stand between them.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry.rows import with_width
from polytopic.text._kernels import WINDOW, Block, Windows, find_windows, numbered
from polytopic.text.tokens import Tokens, spans

_SAMPLE = 8_000_000  # Tokens.
_MIN_ROWS, _MIN_SHARE, _WIDE_SHARE = 8, 0.0015, 0.02  # Of the rows that hold a run.
_MIN_CONTENT, _TELLING, _LONG = 3, 8, 12  # Words. So many as `_TELLING` are a part of a run, and no coincidence.
_MIN_OWN, _MIN_OWN_SHARE = 3, 0.1  # Of a row's words, those that do not recur. With fewer it is a near-copy.
_USUALLY, _OFTEN = 0.8, 2  # A share of a run's uses; and its uses in each row that holds it.
_COMPARED, _READ = 30, 200  # Rows that hold a run, and the words of each.
_MAX_LIKENESS = 2.0  # Of those rows to each other, as a multiple of any rows' likeness.


class _Stretches(NamedTuple):
    """Windows in a row: the number of each stretch's `first` word, and of the word after its last."""

    first: np.ndarray
    stop: np.ndarray


def find_boilerplate(tokens: Tokens, code_of: np.ndarray, content: np.ndarray, workers: Workers) -> list[list[int]]:
    """The runs as numbers of words, with the most repeated text first. `code_of` is 0 for a token that is no word.

    A run stands apart from its sentence, in rows that have words of their own. These rows share no subject, unless the
    run is long and widespread too. So names, quotations and formulas stay.
    """
    lengths = tokens.lengths
    chosen = (np.random.default_rng(0).random(len(lengths)) * lengths.sum() < _SAMPLE) & (lengths > 0)
    ids, starts = tokens.block(chosen)
    least = max(_MIN_ROWS, int(_MIN_SHARE * chosen.sum()))
    windows, kinds = _recurring((ids, starts), code_of, least, workers)
    if not len(kinds):
        return []

    # A stretch of recurring windows falls into pieces where it forks. Equal pieces are the uses of one run.
    touches = np.diff(windows.firsts) == 1
    counts, pairs = np.bincount(kinds)[kinds], numbered(kinds[:-1], np.where(touches, kinds[1:], -1))[0]
    holds = touches & (2 * np.bincount(pairs)[pairs] > np.maximum(counts[:-1], counts[1:]))
    (heads, pieces), (outer_heads, stretches) = _stretches(windows.firsts, holds), _stretches(windows.firsts, touches)
    runs, examples = numbered(kinds[heads], kinds[heads + pieces.stop - pieces.first - WINDOW])
    within = np.searchsorted(outer_heads, heads, side="right") - 1
    around = _Stretches(stretches.first[within], stretches.stop[within])
    rows = np.searchsorted(windows.starts, pieces.first, side="right") - 1
    holdings = numbered(runs, rows)[1]
    spreads, sizes = np.bincount(runs[holdings]), (pieces.stop - pieces.first)[examples]

    def share(uses: np.ndarray) -> np.ndarray:
        return np.bincount(runs, uses) / np.bincount(runs)

    def is_gap(words: np.ndarray) -> np.ndarray:
        before, after = (windows.places[np.clip(at, 0, len(windows.places) - 1)] for at in (words - 1, words))
        return (after - before > 1) | (words == windows.starts[rows]) | (words == windows.starts[rows + 1])

    recurs = np.zeros(len(windows.places), dtype=bool)
    recurs[covered := spans(*stretches)] = True
    n_words = np.diff(windows.starts)[rows]
    own = n_words - np.diff(np.searchsorted(covered, windows.starts))[rows]
    opens, closes = (share(is_gap(one) | is_gap(other)) >= _USUALLY for one, other in zip(pieces, around, strict=True))
    leads = share(around.first == windows.starts[rows]) >= _USUALLY
    ends = share(around.stop == windows.starts[rows + 1]) >= _USUALLY
    is_core = share(2 * counts[heads] > np.maximum.reduceat(counts, outer_heads)[within]) > 0.5
    is_wide, firsts = spreads >= _WIDE_SHARE * chosen.sum(), ids[windows.places[pieces.first[examples]]]
    is_apart = (opens & closes) | ((opens | ends) & ((share(around.stop - around.first >= _TELLING) > 0.5) | is_wide))
    # A web page puts some runs into sentences. A long name, which also stands there, starts with an article.
    is_inserted = content[firsts] & ((sizes >= _LONG) | (is_wide & (np.bincount(runs) >= _OFTEN * spreads)))
    able = (spreads >= least) & (is_apart | is_inserted) & (is_core | (sizes >= _TELLING))
    able &= share(own >= np.maximum(_MIN_OWN, _MIN_OWN_SHARE * n_words)) > 0.5
    able &= closes | (share(2 * own >= n_words) > 0.5)  # Otherwise it is the larger part of a sentence.
    is_sure = is_wide & (closes | leads) & (share(around.stop - around.first >= _LONG) > 0.5)

    words = {run: ids[windows.places[slice(*(at[examples[run]] for at in pieces))]] for run in np.flatnonzero(able)}
    found = [run for run, own_words in words.items() if len(set(own_words[content[own_words]])) >= _MIN_CONTENT]
    holders = [rows[holdings[runs[holdings] == run]] for run in found]
    likeness = _likeness(holders, ids, windows, recurs, np.where(content, code_of, 0))
    found = [run for run, alike in zip(found, likeness, strict=True) if is_sure[run] or alike < _MAX_LIKENESS]
    return [words[run].tolist() for run in sorted(found, key=lambda run: -spreads[run] * sizes[run])]


def without_boilerplate(tokens: Tokens, code_of: np.ndarray, runs: Sequence[np.ndarray], workers: Workers) -> Tokens:
    """Without the `runs`, which are given by their words' codes, and without any telling part of one."""
    known = _windows_of(runs)
    n_windows = np.diff(known.starts) - WINDOW + 1
    order = np.lexsort((np.repeat(n_windows, n_windows), known.hashes))  # Of equal windows, the shortest run's counts.
    hashes, needed = known.hashes[order], np.repeat(np.diff(known.starts).clip(max=_TELLING), n_windows)[order]
    table = np.zeros(1 << (128 * len(hashes)).bit_length(), np.uint8)
    table[hashes >> np.uint64(65 - len(table).bit_length())] = 1

    def found_in(ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
        windows = find_windows(ids, starts, code_of, table, 1)
        places = np.searchsorted(hashes, windows.hashes).clip(max=len(hashes) - 1)
        is_known = hashes[places] == windows.hashes
        if not len(firsts := windows.firsts[is_known]):
            return firsts
        heads, (first, stop) = _stretches(firsts, np.diff(firsts) == 1)
        enough = stop - first >= np.minimum.reduceat(needed[places[is_known]], heads)
        return spans(windows.places[first[enough]], windows.places[stop[enough] - 1] + 1)

    return tokens.without(found_in, workers)


def counts_without(counts: sparse.csr_array, runs: sparse.csr_array) -> sparse.csr_array:
    """For rows whose texts are gone: less the counts of each of the `runs`, where a row holds nearly all its words."""
    counts = with_width(counts, runs.shape[1])
    for run in (runs[[row]] for row in np.flatnonzero(np.diff(runs.indptr) >= _MIN_CONTENT - 1)):
        holds = counts[:, run.indices].sign().sum(axis=1) >= _USUALLY * run.nnz
        counts = counts - counts.minimum(sparse.csr_array(holds[:, np.newaxis].astype(counts.dtype)) @ run)
    return counts


def with_new_runs(known: list[str], found: list[str]) -> list[str]:
    """The `known` runs, and those `found` that are no part of another. Spaces separate a run's words."""
    runs = list(known)
    for run in dict.fromkeys(found):
        if run not in known and not any(f" {run} " in f" {other} " for other in [*known, *found] if _tells(run, other)):
            runs.append(run)
    return runs


def windows_in(runs: Sequence[str]) -> list[str]:
    """Each window of some runs as a run of its own, to find them even in a short piece of a text."""
    return [
        " ".join(words[at : at + WINDOW]) for words in map(str.split, runs) for at in range(len(words) - WINDOW + 1)
    ]


def _tells(run: str, other: str) -> bool:
    return run != other and run.count(" ") + 1 >= _TELLING


def _windows_of(runs: Sequence[np.ndarray]) -> Windows:
    codes = np.concatenate(runs)
    block = np.arange(len(codes), dtype=np.int32), np.cumsum([0, *map(len, runs)])
    return find_windows(*block, codes, np.ones(2, np.uint8), 1)


def _recurring(block: Block, code_of: np.ndarray, least: int, workers: Workers) -> tuple[Windows, np.ndarray]:
    """The windows that at `least` so many rows hold, and a number that equal ones share. A rough count comes first."""
    ids, starts = block
    edges = np.linspace(0, len(starts) - 1, workers.parts(len(starts)) + 1).astype(int)
    parts = [(ids, starts[first : stop + 1]) for first, stop in pairwise(edges)]
    tables = np.zeros((len(parts), 2 << (len(ids) // 4).bit_length()), np.uint8)
    workers.map(lambda part: find_windows(*parts[part], code_of, tables[part], 0), range(len(parts)))
    table = (tables.sum(axis=0, dtype=np.uint16) >= min(least, 255)).view(np.uint8)
    windows = Windows.joined(workers.map(lambda part: find_windows(*part, code_of, table, 1), parts))
    kinds, rows = numbered(windows.hashes)[0], np.searchsorted(windows.starts, windows.firsts, side="right")
    recurs = np.bincount(kinds[numbered(kinds, rows)[1]])[kinds] >= least
    return windows._replace(firsts=windows.firsts[recurs], hashes=windows.hashes[recurs]), kinds[recurs]


def _stretches(firsts: np.ndarray, joins: np.ndarray) -> tuple[np.ndarray, _Stretches]:
    """Where each window but the last `joins` the next or not: the first window of each stretch, and the stretches."""
    heads, tails = np.flatnonzero(np.append(True, ~joins)), np.flatnonzero(np.append(~joins, True))
    return heads, _Stretches(firsts[heads], firsts[tails] + WINDOW)


def _likeness(
    holders: list[np.ndarray], ids: np.ndarray, windows: Windows, recurs: np.ndarray, key_of: np.ndarray
) -> np.ndarray:
    """For each set of rows, the mean cosine of their content words that do not recur, as a multiple of any rows'.

    The middle of each row is read, and a rare word weighs more. `key_of` is 0 for other words.
    """
    if not holders:
        return np.empty(0)
    rng, starts = np.random.default_rng(0), windows.starts
    sets = [rng.permutation(len(starts) - 1)[: 10 * _COMPARED], *(rng.permutation(one)[:_COMPARED] for one in holders)]
    rows, members = np.unique(np.concatenate(sets), return_inverse=True)
    sizes = (lengths := np.diff(starts)[rows]).clip(max=_READ)
    words = spans(first := starts[rows] + (lengths - sizes) // 2, first + sizes)
    keys = key_of[ids[windows.places[words]]] * ~recurs[words]
    owners, columns = np.repeat(np.arange(len(rows)), sizes)[keys > 0], numbered(keys[keys > 0])[0]
    distinct = numbered(owners, columns)[1]
    owners, columns = owners[distinct], columns[distinct]
    weights = np.log((len(rows) + 1) / np.bincount(columns))[columns]
    weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
    vectors = sparse.csr_array((weights, (owners, columns)), (len(rows), columns.max(initial=0) + 1))
    chosen = sparse.csr_array((np.ones(len(members)), members, np.cumsum([0, *map(len, sets)])))
    n_rows = chosen @ (np.diff(vectors.indptr) > 0)
    cosines = ((chosen @ vectors).power(2).sum(axis=1) - n_rows) / np.maximum(n_rows * (n_rows - 1), 1)
    return cosines[1:] / max(cosines[0], 1e-6)
