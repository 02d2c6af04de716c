"""Topics that add nothing to the others."""

import numpy as np

_NEAR = 0.8  # A cosine.
_SAME = 0.02  # Of the centre's norm: for topics that are all at the centre.
_MIN_SHARE = 0.01  # Of an even share.
_MIN_DOCUMENTS = 3


def pruning(counts: np.ndarray, documents: np.ndarray, exact: bool) -> np.ndarray:
    """`merging`, less the topics that are the largest of next to no `documents` (K).

    Where the documents follow LDA (`exact`), chance alone leaves a true topic the largest of only one or two of them.
    """
    sums = merging(counts)
    held = sums @ documents
    if exact and held.mean() >= 2 * _MIN_DOCUMENTS:
        return sums[held > 0]
    return sums[held >= min(max(_MIN_DOCUMENTS, _MIN_SHARE * held.mean()), held.mean() / 2)]


def merging(counts: np.ndarray) -> np.ndarray:
    """The 0–1 matrix that adds up near-duplicates among expected `counts` (K × V), and drops nearly unused topics.

    Near-duplicates have a cosine above 0.8, both as they are and about the centre. The first alone would merge
    topics that only share stop words; the second, topics that only lack the same words.
    """
    sizes = counts.sum(axis=1, dtype=np.float64)
    used = np.flatnonzero(sizes >= _MIN_SHARE * sizes.mean())
    used = used[np.argsort(-sizes[used], kind="stable")]
    topics, weights = counts[used] / sizes[used, np.newaxis], sizes[used] / sizes[used].sum()
    gram = topics @ topics.T
    along = gram @ weights
    centred = gram - np.add.outer(along, along) + weights @ along
    gaps = np.add.outer(np.diag(gram), np.diag(gram)) - 2 * gram
    alike = (_aligned(gram) & _aligned(centred)) | (gaps <= _SAME**2 * weights @ along)
    owners = places = np.arange(len(used))
    for topic in places:  # The largest topic that is like it and has kept its own place.
        owners = np.where(places == topic, np.argmax(alike[topic] & (owners == places)), owners)
    matrix = np.zeros((len(used), len(counts)), dtype=np.float32)
    matrix[owners, used] = 1
    return matrix[np.unique(owners)]


def _aligned(gram: np.ndarray) -> np.ndarray:
    norms = np.sqrt(np.abs(np.diag(gram)))
    return gram > _NEAR * np.outer(norms, norms)
