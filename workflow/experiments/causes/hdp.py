"""Whether any library's HDP converges: from few topics and from many, it must end with about as many."""

from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import tomotopy
import topica
from gensim.matutils import Sparse2Corpus
from gensim.models import HdpModel
from scipy import sparse
from threadpoolctl import threadpool_limits

from experiments.corpora import read_corpora
from experiments.datasets.simulated import lda
from experiments.methods.gibbs import _add_documents, _topics, as_tokens, on_our_columns
from polytopic.metrics import perplexity

_MOST_TOKENS = 0.99  # A Dirichlet process always has a few more topics, of a handful of tokens each.
_DOCUMENT_TOPICS = 15  # gensim's default.


class Chain(NamedTuple):
    """The number of topics at the start, and the topics at the end with their numbers of tokens."""

    start: int
    topics: np.ndarray
    tokens: np.ndarray


def measure(
    inputs: list[Path],
    *,
    simulation: dict[str, Any],
    every: int,
    test_every: int,
    chains: dict[str, list[dict[str, Any]]],
    eta: float,
    seed: int,
) -> dict[str, Any]:
    """Each library's `chains`, on a simulation and on one real document in `every`, scored on validation documents.

    `found` is the fewest topics that hold 99% of the tokens.
    """
    (whole,) = read_corpora(inputs[0])
    real = whole.for_tuning().thinned("train", every).thinned("test", test_every)
    rows = []
    for data, corpus in {"simulated": lda(**simulation, seed=seed), "news": real}.items():
        known = {"data": data, "n_documents": corpus.train.shape[0]}
        known |= {} if corpus.topics is None else {"n_topics": len(corpus.topics)}
        for library, variants in chains.items():
            for settings in variants:
                with threadpool_limits(1):
                    start, chain = process_time(), _LIBRARIES[library](corpus.train, eta=eta, seed=seed, **settings)
                seconds, held = process_time() - start, np.cumsum(np.sort(chain.tokens)[::-1]) / chain.tokens.sum()
                scores = {
                    "start": chain.start,
                    "found": np.searchsorted(held, _MOST_TOKENS) + 1,
                    "perplexity": perplexity(chain.topics, corpus.test, corpus.train, n_jobs=1),
                }
                rows.append(known | {"library": library, "sweeps": settings["sweeps"], "seconds": seconds} | scores)
    return {"n_documents": whole.train.shape[0], "rows": rows}


def _tomotopy(counts: sparse.csr_array, *, sweeps: int, **settings: Any) -> Chain:
    """It learns its two concentrations every ten sweeps."""
    model = tomotopy.HDPModel(**settings)
    _add_documents(model, counts)
    model.train(sweeps, workers=1)
    live = list(filter(model.is_live_topic, range(model.k)))
    topics = _topics(model, live, counts.shape[1])
    return Chain(settings["initial_k"], topics, np.asarray(model.get_count_by_topics())[live])


def _topica(counts: sparse.csr_array, *, sweeps: int, eta: float, **settings: Any) -> Chain:
    """It takes no number of topics. Its first concentrations decide how many it starts with, and are then learnt."""
    model = topica.HDP(beta=eta, **settings)
    model.fit(list(as_tokens(counts)), iters=sweeps, progress_interval=1, keep_theta_draws=False)
    topics = on_our_columns(model.topic_word, model.vocabulary, counts.shape[1])
    return Chain(model.topic_count_history[0][1], topics, counts.sum(axis=1) @ np.asarray(model.doc_topic))


def _gensim(counts: sparse.csr_array, *, sweeps: int, eta: float, seed: int, truncation: int) -> Chain:
    """Online variational inference, which starts with all the topics that it can ever have."""
    documents = list(Sparse2Corpus(sparse.csr_matrix(counts), documents_columns=False))
    words, sizes = {word: str(word) for word in range(counts.shape[1])}, {"T": truncation}
    sizes |= {"K": min(truncation, _DOCUMENT_TOPICS), "chunksize": len(documents), "max_chunks": sweeps}
    model = HdpModel(documents, words, eta=eta, random_state=seed, **sizes)
    model.update_expectations()
    return Chain(truncation, model.get_topics(), model.m_lambda.sum(axis=1))


_LIBRARIES: dict[str, Callable[..., Chain]] = {"tomotopy": _tomotopy, "topica": _topica, "gensim": _gensim}
