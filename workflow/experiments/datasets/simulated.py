"""Corpora drawn from LDA."""

from itertools import pairwise, product
from typing import Any

import numpy as np
from scipy import sparse

from experiments.corpora import Corpus
from polytopic.simulate import simulate_lda

_SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]


def lda(*, n_documents: int, n_test: int, seed: int, **settings: Any) -> Corpus:
    """`n_documents` to train on, and `n_test` more from the same topics."""
    drawn = simulate_lda(n_documents + n_test, random_state=seed, **settings)
    return Corpus(drawn.counts[:n_documents], drawn.counts[n_documents:], topics=drawn.topics)


def made_up_words(seed: int) -> list[str]:
    """All the words of three syllables, in random order."""
    words = np.array(["".join(parts) for parts in product(_SYLLABLES, repeat=3)], dtype=object)
    return np.random.default_rng(seed).permutation(words).tolist()


def as_texts(counts: sparse.csr_array, seed: int) -> list[str]:
    """The documents written out, in made-up words."""
    tokens = np.array(made_up_words(seed), dtype=object)[np.repeat(counts.indices, counts.data)].tolist()
    return [" ".join(tokens[start:stop]) for start, stop in pairwise([0, *counts.sum(axis=1).cumsum()])]
