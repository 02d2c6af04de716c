"""Rows of the word co-occurrence matrix, computed on demand so that the V × V whole is never held."""

import numpy as np
from numba import njit
from scipy import sparse

from polytopic._runtime.threads import Workers


class Cooccurrence:
    """Q = Σ_m (w_m w_mᵀ − diag w_m) / (N_m (N_m − 1)): the chances of two distinct tokens of one document.

    A fractional weight below 1 pairs with itself zero times, so TF-IDF too gives a distribution.
    """

    def __init__(self, counts: sparse.csr_array) -> None:
        self._by_document = counts.astype(np.float64)
        self._by_word = self._by_document.tocsc()
        self.n_words = counts.shape[1]
        self.document_frequencies = np.diff(self._by_word.indptr)

        values, sizes = self._by_document.data, np.diff(counts.indptr)
        partners = self._by_document.copy()
        partners.data = values * (np.repeat(self._by_document.sum(axis=1), sizes) - np.minimum(values, 1))
        pairs = partners.sum(axis=1)
        self._weights = np.divide(1, pairs, out=np.zeros(len(pairs)), where=pairs > 0)
        self.word_masses = self._weights @ partners  # The row sums of Q.

    def rows(self, words: np.ndarray, workers: Workers | None = None) -> np.ndarray:
        """The rows of `words`, each scaled to sum to 1. The words must have some mass."""
        out = np.empty((len(words), self.n_words), dtype=np.float32)
        matrices = _parts(self._by_word), _parts(self._by_document)
        (workers or Workers()).split(_fill_rows, len(words), words, *matrices, self._weights, out)
        return out


def _parts(matrix: sparse.sparray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    indptr, indices = (part.view(f"u{part.itemsize}") for part in (matrix.indptr, matrix.indices))
    return indptr, indices, matrix.data


@njit(nogil=True, cache=True)
def _fill_rows(
    start: int,
    stop: int,
    words: np.ndarray,
    by_word: tuple,
    by_document: tuple,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    word_starts, documents, word_counts = by_word
    document_starts, columns, counts = by_document
    for i in range(start, stop):
        word, row, self_pairs = words[i], np.zeros(out.shape[1]), 0.0
        for occurrence in range(word_starts[word], word_starts[word + 1]):
            document, count = documents[occurrence], word_counts[occurrence]
            weight = weights[document] * count
            self_pairs += weight * max(count - 1.0, 0.0)
            for entry in range(document_starts[document], document_starts[document + 1]):
                row[columns[entry]] += weight * counts[entry]
        row[word] = self_pairs
        scale = 1.0 / row.sum()
        for column in range(len(row)):
            out[i, column] = row[column] * scale
