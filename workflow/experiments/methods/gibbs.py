"""tomotopy's collapsed Gibbs samplers."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import tomotopy
from scipy import sparse

from experiments.methods import Fit


def lda(
    counts: sparse.csr_array,
    *,
    seed: int,
    threads: int,
    n_topics: int,
    sweeps: int,
    alpha: float,
    eta: float,
    learn_alpha: bool,
) -> Fit:
    """LDA; with `learn_alpha`, tomotopy re-estimates α every few sweeps, as it does by default."""
    if n_topics < 2:
        raise ValueError("tomotopy aborts on fewer than two topics.")
    model = tomotopy.LDAModel(k=n_topics, alpha=alpha, eta=eta, seed=seed)
    if not learn_alpha:
        model.optim_interval = 0
    _add_documents(model, counts)

    def fit() -> np.ndarray:
        _train(model, sweeps, threads)
        return _topics(model, range(n_topics), counts.shape[1])

    return fit


def hdp(counts: sparse.csr_array, *, seed: int, threads: int, sweeps: int, **priors: Any) -> Fit:
    """The hierarchical Dirichlet process; its topics are those still alive at the last sweep."""
    model = tomotopy.HDPModel(seed=seed, **priors)
    _add_documents(model, counts)

    def fit() -> np.ndarray:
        _train(model, sweeps, threads)
        return _topics(model, filter(model.is_live_topic, range(model.k)), counts.shape[1])

    return fit


def _add_documents(model: Any, counts: sparse.csr_array) -> None:
    names = np.arange(counts.shape[1]).astype(str).astype(object)
    for start, stop in zip(counts.indptr[:-1], counts.indptr[1:], strict=True):
        model.add_doc(np.repeat(names[counts.indices[start:stop]], counts.data[start:stop]).tolist())


def _train(model: Any, sweeps: int, threads: int) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The training result may differ")
        model.train(sweeps, workers=threads)


def _topics(model: Any, numbers: Iterable[int], n_words: int) -> np.ndarray:
    """The topics over our columns: tomotopy sorts its vocabulary by frequency and omits unseen words."""
    used = np.array([model.get_topic_word_dist(number) for number in numbers], dtype=np.float64)
    topics = np.zeros((len(used), n_words))
    topics[:, [int(name) for name in model.used_vocabs]] = used
    return topics
