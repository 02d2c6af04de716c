"""Texts to counts of their words, in any script that puts spaces between them."""

import html
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from polytopic._progress import stage
from polytopic._threads import Workers

_WORD = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:_[\p{L}\p{M}\p{N}]+)*"
_MARKUP = (
    r"""\b(?:href|src|class|style|target|rel)=["'][^>]*|(?:https?://|\bwww\.)\S+|\x1b\[[\d;]*m"""
    r"|</?(?:br|p|b|i|u|a|div|span|em|strong|li|ul|img)(?:/?>|$)"
)
_INVISIBLE = "[\u00ad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff]"  # Soft hyphens, joiners and the like split no word.
_LETTERS_AT_ONCE = 12_000_000


def count_words(
    texts: Sequence[str], *, pattern: str | None = None, n_jobs: int | None = None
) -> tuple[sparse.csr_array, np.ndarray]:
    """The counts (texts × words) and the words, lower-cased and sorted.

    A word is a run of letters, their marks and digits, in Unicode's compatible form. Web addresses and stray
    markup are left out. Or a word is whatever matches `pattern`, which cannot span a space, in the text as it stands.
    """
    series = pl.Series(texts, dtype=pl.String)
    ends = np.append(0, series.str.len_bytes().to_numpy().cumsum(dtype=np.int64))
    edges = np.unique([0, *np.searchsorted(ends, range(0, ends[-1], _LETTERS_AT_ONCE)), len(texts)])
    known = pl.Categorical(pl.Categories.random())

    with stage("Counting words", ends[-1]) as advance, Workers(n_jobs) as workers:

        def count(batch: int) -> tuple[sparse.csr_array, pl.Series]:
            start, stop = edges[batch : batch + 2]
            counted = _count_batch(series[start:stop], pattern, known)
            advance(ends[stop] - ends[start])
            return counted

        batches = workers.map(count, range(len(edges) - 1))
        if not batches:
            return sparse.csr_array((0, 0), dtype=np.int32), np.array([], dtype=object)
        # The threads number the words as they meet them, so sorting makes the result the same every time.
        words = pl.concat([words for _, words in batches]).unique().sort()
        places = np.zeros(len(words), dtype=np.int32)
        places[words.to_physical().to_numpy()] = np.arange(len(words))

        def renumbered(part: sparse.csr_array) -> sparse.csr_array:
            arrays = part.data, places[part.indices], part.indptr
            return sparse.csr_array(arrays, shape=(part.shape[0], len(words))).sorted_indices()

        parts = workers.map(renumbered, [part for part, _ in batches])
    return sparse.vstack(parts, format="csr"), words.cast(pl.String).to_numpy()


def _count_batch(texts: pl.Series, pattern: str | None, known: pl.Categorical) -> tuple[sparse.csr_array, pl.Series]:
    """Splitting at spaces is fast and leaves few distinct pieces, so only those get the slower Unicode treatment."""
    split = texts.str.split(" ")
    pieces = split.explode()
    numbers, hashes = pd.factorize(pieces.hash().to_numpy())  # Several times faster than comparing the pieces.
    examples = np.empty(len(hashes), dtype=np.intp)
    examples[numbers] = np.arange(len(numbers))
    distinct = pieces.gather(examples)
    found = distinct.str.to_lowercase().str.extract_all(pattern) if pattern else find_words(distinct)
    words = found.explode().drop_nulls().cast(known)
    return _incidence(split, numbers) @ _incidence(found, words.to_physical().to_numpy()), words.unique()


def find_words(texts: pl.Series) -> pl.Series:
    """Each text's list of words."""
    coded = texts.str.contains(r"&#?\w+;").arg_true()
    texts = texts.clone().scatter(coded, pl.Series(map(html.unescape, texts.gather(coded)), dtype=pl.String))
    rare = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    plain = texts.gather(rare).str.replace_all(_INVISIBLE, "").str.replace_all("™", " ").str.normalize("NFKC")
    plain = plain.str.replace_all("İ", "i")  # Its lower case has a second dot.
    return texts.scatter(rare, plain).str.to_lowercase().str.replace_all(_MARKUP, " ").str.extract_all(_WORD)


def _incidence(lists: pl.Series, columns: np.ndarray) -> sparse.csr_array:
    """A row for each list, with a 1 in the column of each of its items."""
    starts = np.append(0, lists.list.len().cum_sum().to_numpy()).astype(np.int32)
    shape = len(lists), int(columns.max(initial=0)) + 1 if len(columns) else 0
    return sparse.csr_array((np.ones(len(columns), dtype=np.int32), columns.astype(np.int32), starts), shape=shape)


def cut_into_passages(texts: Iterable[str], length: int) -> tuple[list[str], np.ndarray]:
    """Passages of `length` words, and the number of the text that each comes from. An empty text has none."""
    passages, sources = [], []
    for number, text in enumerate(texts):
        words = text.split()
        for start in range(0, len(words), length):
            passages.append(" ".join(words[start : start + length]))
            sources.append(number)
    return passages, np.array(sources, dtype=np.intp)
