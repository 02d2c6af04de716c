"""What people's codes of a random sample say about all the documents, and about the model.

The estimate is prediction-powered (Angelopoulos et al. 2023): the model's mean prediction over all the documents, plus
its mean error in the sample. The interval is Gaffke's bound on that mean error. It adds one document with the worst
error that there could be, as Clopper and Pearson's does, so it holds even if the sample has no document on the topic.
"""

from typing import NamedTuple, Self

import numpy as np
import scipy

_TAIL = 0.025
_SHARPNESS = 2
_DOUBT = 0.5  # The weight starts at 0, as if the model had been wrong about this many documents.


class Estimate(NamedTuple):
    """A value for each topic, with the ends of its 95% interval."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def predictions(shares: np.ndarray) -> np.ndarray:
    """A guess at the chance that a person would give each document each topic: high where its share leads clearly."""
    powers = np.nan_to_num(shares.astype(np.float64)) ** _SHARPNESS
    return powers / np.maximum(powers.sum(axis=1, keepdims=True), 1e-30)


class Evidence(NamedTuple):
    """What the coded part of a sample says of a set of documents. Each array has a value for each topic."""

    n_documents: int
    n_coded: int
    n_skipped: int
    given: np.ndarray  # The coded documents that have the topic.
    guess: np.ndarray  # The mean weighted prediction over all the documents.
    worst: np.ndarray  # The highest weighted prediction that a document could have.
    errors: np.ndarray  # A row for each coded document.
    skipped: np.ndarray  # The weighted predictions, with a row for each skipped document.

    def prevalence(self) -> Estimate:
        """A skipped document may be so because of its subject. It counts against each end of the interval."""
        least, most = self.given / self.n_documents, 1 - (self.n_coded - self.given) / self.n_documents
        if not self.n_coded:
            return Estimate(np.full_like(least, np.nan), least, most)
        size = self.n_coded + self.n_skipped
        lowest, highest = (_moments(np.vstack([self.errors, code - self.skipped])) for code in (0, 1))
        ends = self._end(lowest, size, -1), self._end(highest, size, 1)
        value, low, high = np.clip([self.guess + self.errors.mean(axis=0), *ends], least, most)
        return Estimate(value, np.minimum(low, value), np.maximum(high, value))

    def codes_to_halve(self) -> np.ndarray:
        """How many more codes would halve the interval, if the skipped ones come first and the errors stay alike."""
        if not self.n_coded:
            return np.full(len(self.given), np.nan)
        now, moments = self.prevalence(), _moments(self.errors)
        few, enough = np.full(len(self.given), self.n_coded), np.full(len(self.given), self.n_documents)
        while np.any(enough - few > 1):
            size = (few + enough + 1) // 2
            low, high = (self._end(moments, size, side).clip(0, 1) for side in (-1, 1))
            is_enough = high - low <= (now.high - now.low) / 2
            few, enough = np.where(is_enough, few, size), np.where(is_enough, size, enough)
        return (enough - self.n_coded).astype(float)

    def _end(self, moments: np.ndarray, size: int | np.ndarray, side: int) -> np.ndarray:
        """A quantile of the errors' mean under Dirichlet weights, from the gamma law with its first three moments."""
        extreme = np.ones_like(self.worst) if side > 0 else -self.worst
        mean, square, cube = (size * moments + _moments(extreme[np.newaxis])) / (size + 1)
        variance = np.maximum(square - mean**2, 1e-18) / (size + 2)
        third = 2 * (cube - 3 * mean * square + 2 * mean**3) / (size + 2) / (size + 3)
        skew = third / variance**1.5
        shape, sign = 4 / np.abs(skew).clip(1e-3, 2) ** 2, np.where(skew < 0, -1, 1)
        quantile = scipy.special.gammaincinv(shape, np.where(sign == side, 1 - _TAIL, _TAIL))
        end = mean + sign * np.sqrt(variance / shape) * (quantile - shape)
        # The coded documents are known, so the interval closes as they become all the documents. Its margin for
        # counting in whole documents stays.
        unknown = np.sqrt(1 - size / self.n_documents)
        return self.guess + moments[0] + (end - moments[0]) * unknown + side * (1 - unknown) / (2 * size)


class Corrected(NamedTuple):
    """A sample's `codes` (documents × topics), with NaN in the rows of skipped ones, beside the model's predictions."""

    codes: np.ndarray
    weighted: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, codes: np.ndarray, predicted: np.ndarray) -> Self:
        """No document's own code decides the weight of its prediction, which would make the errors look small."""
        is_coded = ~np.isnan(codes).all(axis=1)
        weight, others = _weights(np.nan_to_num(codes[is_coded]), predicted[is_coded])
        weighted = weight * predicted
        weighted[is_coded] = others * predicted[is_coded]
        return cls(codes, weighted, weight)

    def evidence(self, rows: np.ndarray, n_documents: int, mean_prediction: np.ndarray) -> Evidence:
        """For a set of documents, of which the sample holds some `rows`."""
        codes, weighted = self.codes[rows], self.weighted[rows]
        is_coded = ~np.isnan(codes).all(axis=1)
        sizes = n_documents, int(is_coded.sum()), int((~is_coded).sum())
        errors, guess = (codes - weighted)[is_coded], self.weight * mean_prediction
        return Evidence(*sizes, codes[is_coded].sum(axis=0), guess, self.weight, errors, weighted[~is_coded])


def proportion(count: np.ndarray, size: np.ndarray) -> Estimate:
    """With Clopper and Pearson's interval. It is NaN where the size is 0."""
    with np.errstate(invalid="ignore", divide="ignore"):
        low = np.where(count > 0, scipy.special.betaincinv(count, size - count + 1, _TAIL), 0)
        high = np.where(count < size, scipy.special.betaincinv(count + 1, size - count, 1 - _TAIL), 1)
        return Estimate(*np.where(size > 0, [count / size, low, high], np.nan))


def agreement(given: np.ndarray, coders: np.ndarray) -> tuple[np.ndarray, float]:
    """Krippendorff's alpha for each topic, and pooled over them. It is NaN without two coders, or without variation.

    Of the `coders` who judged each document and topic, some number have `given` it that topic.
    """
    given, coders = given * (coders > 1), coders * (coders > 1)
    observed = np.sum(given * (coders - given) / np.maximum(coders - 1, 1), axis=0)
    expected = given.sum(axis=0) * (coders - given).sum(axis=0) / np.maximum(coders.sum(axis=0) - 1, 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        return 1 - observed / expected, float(1 - observed.sum() / expected.sum())


def _weights(codes: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far to trust each topic's predictions, from 0 to 1; and the same without each document in turn."""
    size = len(codes)
    x, y = predicted - predicted.mean(axis=0), codes - codes.mean(axis=0)
    products, squares, own = np.sum(x * y, axis=0), np.sum(x * x, axis=0) + _DOUBT, size / max(size - 1, 1)
    return np.clip(products / squares, 0, 1), np.clip((products - own * x * y) / (squares - own * x * x), 0, 1)


def _moments(values: np.ndarray) -> np.ndarray:
    return np.array([np.mean(values**power, axis=0) for power in (1, 2, 3)])
