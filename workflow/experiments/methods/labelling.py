"""The rivals that sort raw texts into classes.

An adapter takes the texts, `threads` and its settings. It does the work that no seed changes, and returns the function
from a number of classes and a seed to each text's class. Those that count words use our own text rules, so that the
comparison is of the models.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import tomotopy
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer

from experiments.meters import timed
from experiments.methods.gibbs import _train
from polytopic import TextVectorizer
from polytopic._runtime.threads import Workers
from polytopic.text.embeddings.embedder import Embedder

Sorter = Callable[[int, int], np.ndarray]


def gibbs(texts: list[str], *, threads: int, sweeps: int, **priors: Any) -> Sorter:
    """The largest topic under tomotopy's LDA, which learns α."""
    documents, places = _token_lists(_counts(texts, threads))

    def sort(n_classes: int, seed: int) -> np.ndarray:
        model = tomotopy.LDAModel(k=n_classes, seed=seed, **priors)
        for tokens in documents:
            model.add_doc(tokens)
        _train(model, sweeps, threads)
        return np.append([document.get_topic_dist().argmax() for document in model.docs], -1)[places]

    return sort


def gsdmm(texts: list[str], *, threads: int, sweeps: int, **priors: Any) -> Sorter:
    """The cluster under topica's sampler for one topic a document (Yin and Wang 2014). It has one thread."""
    import topica

    documents, places = _token_lists(_counts(texts, threads))

    def sort(n_classes: int, seed: int) -> np.ndarray:
        model = topica.GSDMM(n_classes, seed=seed, **priors)
        model.fit(documents, iters=sweeps, progress_interval=sweeps)
        return np.append(model.doc_cluster, -1)[places]

    return sort


def nmf(texts: list[str], *, threads: int, **settings: Any) -> Sorter:
    """The largest part under scikit-learn's NMF of TF-IDF rows, with the parts scaled to one length."""
    rows = TfidfTransformer(sublinear_tf=True).fit_transform(_counts(texts, threads))

    def sort(n_classes: int, seed: int) -> np.ndarray:
        model = NMF(n_classes, random_state=seed, **settings)
        return np.argmax(model.fit_transform(rows) * np.linalg.norm(model.components_, axis=1), axis=1)

    return sort


def embeddings(texts: list[str], *, threads: int, n_init: int, model: str) -> Sorter:
    """k-means on sentence embeddings."""
    points, _ = embedded(tuple(texts), threads, model)
    return lambda n_classes, seed: KMeans(n_classes, n_init=n_init, random_state=seed).fit_predict(points)


@cache
def embedded(texts: tuple[str, ...], threads: int, model: str) -> tuple[np.ndarray, float]:
    """The vectors that `embeddings=` gives, and the seconds that they took. Every method gets these same ones."""
    embedder = Embedder.of(model)
    with Workers(threads) as workers:
        vectors, seconds = timed(embedder, texts, workers)
    return vectors.astype(np.float32), seconds


def _counts(texts: list[str], threads: int) -> sparse.csr_array:
    return TextVectorizer(n_jobs=threads).fit_transform(texts)


def _token_lists(counts: sparse.csr_array) -> tuple[list[list[str]], np.ndarray]:
    """The rows that have words, as the samplers read them; and each row's place among those, or −1."""
    tokens, lengths = np.repeat(counts.indices, counts.data).astype(str), counts.sum(axis=1)
    documents = [row.tolist() for row in np.split(tokens, np.cumsum(lengths)[:-1]) if len(row)]
    return documents, np.where(lengths > 0, np.cumsum(lengths > 0) - 1, -1)
