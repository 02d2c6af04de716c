"""The rules that every real corpus goes through, so that their results compare."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from experiments.corpora import Corpus
from polytopic.io.documents import Reading, read_documents
from polytopic.text.counting import count_words as count_matches
from polytopic.text.rules import TextRules


def count_words(texts: Sequence[str]) -> tuple[sparse.csr_array, np.ndarray]:
    """Counts of the lower-cased runs of three or more letters, and their vocabulary.

    The text is taken as it stands, without the command line's mending, so that any other tool can count the same.
    """
    counts, words = count_matches(texts, pattern=r"[\p{L}\p{N}_]+")
    kept = np.flatnonzero([re.fullmatch(r"[^\W\d_]{3,}", word) is not None for word in words])
    return counts[:, kept], words[kept].astype(str)


def prepare(
    counts: sparse.csr_array,
    vocabulary: np.ndarray,
    *,
    n_words: int,
    max_documents: int,
    min_length: int,
    max_document_share: float,
    test_share: float,
    seed: int,
    sources: np.ndarray | None = None,
    **labels: np.ndarray,
) -> Corpus:
    """Keep the longest documents, hold some out, and choose the vocabulary on the rest.

    The vocabulary is the `n_words` most frequent words that are not stop words and that occur in at most
    `max_document_share` of the training documents. Documents left with fewer than `min_length` tokens are
    dropped. Passages with the same label in `sources` are held out together. `labels` are the documents'
    `times` and `groups`; with times, some are held out in every period. The same share of the training documents,
    chosen in the same way, is marked for validation.
    """
    longest = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:max_documents])
    units = longest if sources is None else sources[longest]
    periods = labels["times"][longest] if "times" in labels else np.zeros(len(longest))
    rng = np.random.default_rng(seed)
    held_out = _hold_out(units, periods, test_share, rng)
    train = counts[longest[~held_out]]

    share = np.bincount(train.indices, minlength=len(vocabulary)) / train.shape[0]
    allowed = (share > 0) & (share <= max_document_share) & ~np.isin(vocabulary, list(ENGLISH_STOP_WORDS))
    by_frequency = np.argsort(-train.sum(axis=0), kind="stable")
    words = np.sort(by_frequency[allowed[by_frequency]][:n_words])
    counts = counts[:, words]
    long_enough = counts.sum(axis=1) >= min_length

    parts: dict[str, Any] = {}
    for part, rows in (("train", longest[~held_out]), ("test", longest[held_out])):
        rows = rows[long_enough[rows]]
        if len(rows) == 0:
            raise ValueError(f"The {part} set has no document of {min_length} tokens or more.")
        parts[part] = counts[rows].sorted_indices()
        parts |= {f"{part}_{name}": values[rows] for name, values in labels.items()}
    kept = ~held_out & long_enough[longest]
    return Corpus(
        vocabulary=vocabulary[words], validation=_hold_out(units[kept], periods[kept], test_share, rng), **parts
    )


def prepare_as_the_command(texts: Sequence[str], *, min_length: int, test_share: float, seed: int, **_: Any) -> Corpus:
    """The rows that `polytopic fit` would learn from: its own passages, phrases and words, without near-copies.

    Whole texts are held out, and the text rules learn from the others. Test rows need `min_length` tokens.
    """
    rng, every = np.random.default_rng(seed), np.array(texts, dtype=object)
    held_out = _hold_out(np.arange(len(texts)), np.zeros(len(texts)), test_share, rng)
    given, later = (read_documents(every[part].tolist(), Reading()) for part in (~held_out, held_out))
    rules, train = TextRules.from_options(given).learn(given, None)
    test, used = rules.count(later, None).counts, ~train.is_copy & (np.diff(train.counts.indptr) > 0)
    return Corpus(
        train.counts[used],
        test[test.sum(axis=1) >= min_length],
        np.array(rules.words),
        validation=_hold_out(train.owners[used], np.zeros(used.sum()), test_share, rng),
    )


def _hold_out(units: np.ndarray, periods: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """A share of each period's units, rounded up, but never its only one."""
    held_out = np.zeros(len(units), dtype=bool)
    for period in np.unique(periods):
        distinct, unit_of = np.unique(units[periods == period], return_inverse=True)
        held_out[periods == period] = rng.permutation(len(distinct))[unit_of] < min(
            share * len(distinct), len(distinct) - 1
        )
    return held_out
