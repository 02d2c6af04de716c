"""Counts with their rows and columns scaled to equal noise (Landa, Zhang and Kluger 2022)."""

from functools import reduce

import numpy as np

from polytopic._runtime.jit import kernel
from polytopic._runtime.threads import Workers
from polytopic.geometry import _kernels

_MIN_DOCUMENTS, _MAX_WORDS = 3, 8000  # Rarer words add more noise than signal.
_DOCUMENTS_FOR_A_STEP = 50  # In a tiny corpus every word is rare.
_ENTRIES_FOR_A_PAIR = 1_000_000  # Of parts, each with a table of its own.


class ScaledRows:
    """A = X D for some sparse `rows` and a diagonal of `scales`, with fast products."""

    def __init__(self, rows: _kernels.Rows, scales: np.ndarray, workers: Workers) -> None:
        self._rows, self.scales, self._workers = rows, scales, workers
        self.shape = len(rows[0]) - 1, len(scales)

    def times(self, vectors: np.ndarray, n_rows: int) -> np.ndarray:
        """The first rows of A · vectorsᵀ."""
        panels, n_rows = _kernels.as_panels(vectors * self.scales), min(n_rows, self.shape[0])
        out = np.empty((n_rows, len(panels) * _kernels.PANEL_WIDTH), dtype=np.float32)
        self._workers.split(_kernels.multiply, n_rows, self._rows, panels, out)
        return out[:, : len(vectors)]

    def gram_times(self, vectors: np.ndarray) -> np.ndarray:
        """vectors · AᵀA, summed over parts that the data set, so that threads change no bit."""
        panels = _kernels.as_panels(vectors * self.scales)
        n_parts = 2 * int(np.clip(len(self._rows[1]) // _ENTRIES_FOR_A_PAIR, 1, 8))
        edges = np.linspace(0, self.shape[0], n_parts + 1).astype(int)

        def product(part: int) -> np.ndarray:
            out = _kernels.as_panels(np.broadcast_to(np.float32(0), vectors.shape))
            _add_gram_product(edges[part], edges[part + 1], self._rows, panels, out, np.empty_like(panels[0, 0]))
            return out

        total = reduce(np.add, self._workers.map(product, range(n_parts)))
        return total.transpose(0, 2, 1).reshape(-1, self.shape[1])[: len(vectors)] * self.scales


class ScaledCounts(ScaledRows):
    """A = D₁ X D₂ for some documents and their most widespread `words`. A subclass chooses the scaling.

    However few the documents are, a word must be in `at_least` of them, if any word is.
    """

    def __init__(
        self, rows: _kernels.Rows, documents: np.ndarray, n_words: int, workers: Workers, at_least: int = 1
    ) -> None:
        halves, sums = np.array_split(documents, 2), np.zeros((2, n_words, 2))
        workers.map(lambda half: _add_word_sums(rows, halves[half], sums[half]), range(2))
        spread, totals = sums.sum(axis=0).T
        least = min(_MIN_DOCUMENTS, max(at_least, 1 + len(documents) // _DOCUMENTS_FOR_A_STEP), spread.max())
        widespread = np.argsort(-spread, kind="stable")[:_MAX_WORDS]
        self.frequencies, self.words = totals / totals.sum(), np.sort(widespread[spread[widespread] >= least])
        places, size = np.full(n_words, -1, dtype=np.int32), int(spread[self.words].sum())
        places[self.words] = np.arange(len(self.words))

        room = np.zeros(len(documents) + 1, np.uint64), np.empty(size, np.uint16), np.empty(size, np.float32)
        n_rows = _restrict(rows, documents, places, room)
        super().__init__((room[0][: n_rows + 1], room[1], room[2]), np.ones(len(self.words), np.float32), workers)


class BalancedCounts(ScaledCounts):
    """Scaled so that the columns have norm 1.

    Scaling keeps the rank. It goes by the counts' squares, so a word that comes in bursts weighs less, and the
    singular values of pure noise end at `edge` = 1 + √(V/M), bursts or none.
    """

    def __init__(self, rows: _kernels.Rows, documents: np.ndarray, n_words: int, workers: Workers) -> None:
        super().__init__(rows, documents, n_words, workers)
        squares = np.zeros(self.shape[1])
        for by_squares in (False, True):
            weights, squares = 1 / np.maximum(squares, 1e-300), np.zeros_like(squares)
            _balance(self._rows, weights, by_squares, squares)
        self.scales = (1 / np.sqrt(squares)).astype(np.float32)
        self.edge = 1 + np.sqrt(self.shape[1] / self.shape[0])


@kernel()
def _add_gram_product(
    start: int, stop: int, rows: _kernels.Rows, panels: np.ndarray, out: np.ndarray, products: np.ndarray
) -> None:
    """Add AᵀA · panel to each panel of `out`, where A is the rows from `start` to `stop`. `products` is scratch.

    Numba's cache does not see edits to the callees in `_kernels`: touch this file after one.
    """
    indptr, columns, values = rows
    for number in range(len(panels)):
        panel, sums = panels[number], out[number]
        for row in range(start, stop):
            _kernels._dot_panel(rows, row, panel, products, 0)
            for entry in range(indptr[row], indptr[row + 1]):
                before = _kernels._add_scaled(_kernels._zero_lanes(), np.float32(1), sums, columns[entry])
                _kernels._store_sum(sums, columns[entry], (_kernels._add_scaled(before, values[entry], products, 0),))


@kernel()
def _add_word_sums(rows: _kernels.Rows, chosen: np.ndarray, sums: np.ndarray) -> None:
    """For each word: how many of the chosen rows hold it, and its count in them."""
    indptr, columns, values = rows
    for row in chosen:
        for entry in range(indptr[row], indptr[row + 1]):
            sums[columns[entry], 0] += 1
            sums[columns[entry], 1] += values[entry]


@kernel()
def _restrict(rows: _kernels.Rows, chosen: np.ndarray, places: np.ndarray, out: _kernels.Rows) -> int:
    """Copy the chosen rows, with each word moved to its place, and count them.

    A negative place drops the word, and empty rows go too.
    """
    indptr, columns, values = rows
    starts, words, counts = out
    end, n_rows = np.uint64(0), 0
    for row in chosen:
        for entry in range(indptr[row], indptr[row + 1]):
            place = places[columns[entry]]
            if place >= 0:
                words[end], counts[end] = place, values[entry]
                end += np.uint64(1)
        if end > starts[n_rows]:
            n_rows += 1
            starts[n_rows] = end
    return n_rows


@kernel(fastmath=True)
def _balance(rows: _kernels.Rows, weights: np.ndarray, by_squares: bool, squares: np.ndarray) -> None:
    """Divide each row by the root of its sum or, `by_squares`, of Σ value² · weight. Add to the `squares`."""
    indptr, columns, values = rows
    for row in range(len(indptr) - 1):
        noise = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            noise += values[entry] * (values[entry] * weights[columns[entry]] if by_squares else 1.0)
        scale = 1 / np.sqrt(noise)
        for entry in range(indptr[row], indptr[row + 1]):
            values[entry] = value = values[entry] * scale
            squares[columns[entry]] += value * value
