"""tomotopy's collapsed Gibbs samplers."""

import warnings
from collections.abc import Iterable, Iterator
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


def assignments(
    counts: sparse.csr_array, *, seed: int, threads: int, n_topics: int, sweeps: int, eta: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's word and topic after the last sweep of LDA, document by document; and the α that it has learnt."""
    model = tomotopy.LDAModel(k=n_topics, eta=eta, seed=seed)
    _add_documents(model, counts)
    _train(model, sweeps, threads)
    columns = np.array([int(name) for name in model.used_vocabs], dtype=np.int32)
    words, topics = (np.concatenate([getattr(one, key) for one in model.docs]) for key in ("words", "topics"))
    return columns[words], topics, np.asarray(model.alpha, dtype=np.float64)


def hdp(counts: sparse.csr_array, *, seed: int, threads: int, sweeps: int, **priors: Any) -> Fit:
    """The hierarchical Dirichlet process; its topics are those still alive at the last sweep."""
    model = tomotopy.HDPModel(seed=seed, **priors)
    _add_documents(model, counts)

    def fit() -> np.ndarray:
        _train(model, sweeps, threads)
        return _topics(model, filter(model.is_live_topic, range(model.k)), counts.shape[1])

    return fit


def as_tokens(counts: sparse.csr_array) -> Iterator[list[str]]:
    """Each document as a list of words, which are named by their columns."""
    names = np.arange(counts.shape[1]).astype(str).astype(object)
    for start, stop in zip(counts.indptr[:-1], counts.indptr[1:], strict=True):
        yield np.repeat(names[counts.indices[start:stop]], counts.data[start:stop]).tolist()


def on_our_columns(topics: Any, names: Iterable[str], n_words: int) -> np.ndarray:
    """A sampler orders the words of `as_tokens` in its own way, and omits those that it has not seen."""
    ours = np.zeros((len(topics), n_words))
    ours[:, [int(name) for name in names]] = topics
    return ours


def _add_documents(model: Any, counts: sparse.csr_array) -> None:
    for tokens in as_tokens(counts):
        model.add_doc(tokens)


def _train(model: Any, sweeps: int, threads: int) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The training result may differ")
        model.train(sweeps, workers=threads)


def _topics(model: Any, numbers: Iterable[int], n_words: int) -> np.ndarray:
    return on_our_columns([model.get_topic_word_dist(number) for number in numbers], model.used_vocabs, n_words)
