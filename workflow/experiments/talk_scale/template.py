"""The template step: what a Gibbs sampler makes of a real corpus. No fit of ours has a part in it."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from experiments.corpora import Corpus, read_corpora
from experiments.methods.gibbs import assignments
from polytopic._runtime.files import replacing

_BANDWIDTHS = (0.5, 1, 2, 4, 8)  # Periods.
_POOLED_TOKENS = (300, 1000, 3000, 10000, 30000)


@dataclass(frozen=True)
class Template:
    """`topics` is periods × topics × words. Row d of `shares` is the Dirichlet posterior of training document d."""

    topics: np.ndarray
    shares: np.ndarray
    smoothing: dict[str, float]


def store(inputs: list[Path], output: Path, *, threads: int, eta: float, **settings: Any) -> None:
    """Keep the sampler's last state: each training token's word and topic, and the priors."""
    (corpus,) = read_corpora(inputs[0])
    words, topics, alpha = assignments(corpus.train, threads=threads, eta=eta, **settings)
    with replacing(output) as scratch, scratch.open("wb") as file:
        np.savez(file, words=words, topics=topics, alpha=alpha, eta=eta)


def read_template(path: Path, corpus: Corpus) -> Template:
    """A topic in a period is its tokens in and near that period, together with some from all the periods.

    How near, and how many, is chosen by the likelihood of the validation documents' tokens. So the topics drift as
    much as the text bears out, and one period's noise does not pass for drift.
    """
    with np.load(path) as state:
        words, topics, alpha, eta = (state[key] for key in ("words", "topics", "alpha", "eta"))
    n_documents, n_words = corpus.train.shape
    documents = np.repeat(np.arange(n_documents), corpus.train.sum(axis=1))
    times = np.zeros(n_documents) if corpus.train_times is None else corpus.train_times
    shape = len(corpus.periods), len(alpha), n_words
    cells = np.ravel_multi_index((np.searchsorted(corpus.periods, times)[documents], topics, words), shape)

    def counted(tokens: np.ndarray) -> np.ndarray:
        return np.bincount(tokens, minlength=np.prod(shape)).astype(np.float32).reshape(shape)

    held_out = np.asarray(corpus.validation)[documents]
    seen, unseen = counted(cells[~held_out]), cells[held_out]
    bandwidth, pooled_tokens = max(
        product(_BANDWIDTHS, _POOLED_TOKENS),
        key=lambda setting: np.log(_drifting(seen, eta, *setting).ravel()[unseen]).sum(dtype=np.float64),
    )
    by_document = np.bincount(documents * len(alpha) + topics, minlength=n_documents * len(alpha))
    return Template(
        _drifting(counted(cells), eta, bandwidth, pooled_tokens),
        by_document.reshape(n_documents, -1) + alpha,
        {"bandwidth": bandwidth, "pooled_tokens": pooled_tokens},
    )


def _drifting(counts: np.ndarray, eta: float, bandwidth: float, pooled_tokens: float) -> np.ndarray:
    pooled, periods = counts.sum(axis=0) + np.float32(eta), np.arange(len(counts), dtype=np.float32)
    nearness = np.exp(-0.5 * np.square((periods[:, np.newaxis] - periods) / bandwidth))
    nearness[nearness < 1e-6] = 0  # Denormal numbers would slow the product.
    topics = np.tensordot(nearness, counts, axes=1)
    topics += pooled_tokens * pooled / pooled.sum(axis=1, keepdims=True)
    topics /= topics.sum(axis=2, keepdims=True)
    return topics
