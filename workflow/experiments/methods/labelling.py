"""The rivals that sort raw texts into classes.

An adapter takes the texts, `threads` and its settings. It does the work that no seed changes, and returns the function
from a number of classes and a seed to each text's class. Those that count words use our own text rules, so that the
comparison is of the models.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import tomotopy
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from experiments.methods.gibbs import _train
from polytopic import TextVectorizer

Sorter = Callable[[int, int], np.ndarray]

_BATCH = 32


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


def embeddings(texts: list[str], *, threads: int, n_init: int, **encoder: Any) -> Sorter:
    """k-means on sentence embeddings."""
    points = embed(texts, threads, **encoder)
    return lambda n_classes, seed: KMeans(n_classes, n_init=n_init, random_state=seed).fit_predict(points)


def embed(texts: list[str], threads: int, *, model: str, commit: str, max_tokens: int) -> np.ndarray:
    """The mean of a Hugging Face model's token vectors, at length 1. A batch holds like lengths, to save padding."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_pretrained(model, commit).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(hf_hub_download(model, "onnx/model.onnx", revision=commit), options)
    tokens = [
        encoding.ids for encoding in tokenizer.encode_batch(texts, padding=None, truncation=Truncation(max_tokens))
    ]
    order, sums = np.argsort(list(map(len, tokens)), kind="stable"), []
    for batch in np.split(order, range(_BATCH, len(order), _BATCH)):
        lengths = np.array([len(tokens[text]) for text in batch])
        mask = (np.arange(lengths.max()) < lengths[:, np.newaxis]).astype(np.int64)
        ids = np.zeros_like(mask)
        ids[mask == 1] = np.concatenate([tokens[text] for text in batch])
        vectors = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        sums.append(np.einsum("dt,dtv->dv", mask.astype(np.float32), vectors))
    return normalize(np.concatenate(sums))[np.argsort(order)]


def _counts(texts: list[str], threads: int) -> sparse.csr_array:
    return TextVectorizer(n_jobs=threads).fit_transform(texts)


def _token_lists(counts: sparse.csr_array) -> tuple[list[list[str]], np.ndarray]:
    """The rows that have words, as the samplers read them; and each row's place among those, or −1."""
    tokens, lengths = np.repeat(counts.indices, counts.data).astype(str), counts.sum(axis=1)
    documents = [row.tolist() for row in np.split(tokens, np.cumsum(lengths)[:-1]) if len(row)]
    return documents, np.where(lengths > 0, np.cumsum(lengths > 0) - 1, -1)
