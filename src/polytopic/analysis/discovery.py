"""Find subjects that the topics miss, and keep those that explain held-out documents better than the topics do."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polytopic._threads import Workers
from polytopic.geometry.cloud import unit
from polytopic.likelihood.shares import infer_shares
from polytopic.matching.shards import with_width
from polytopic.matching.vocabulary import padded
from polytopic.topics.topic_model import TopicModel

_DIRECTIONS, _POWER_STEPS = 32, 3
_CONE = 0.6  # A cosine.
_MIN_DOCUMENTS, _MIN_SHARE, _MAX_ROWS = 8, 0.001, 400
_BACKGROUND = 0.1  # So that the old topics are not beaten merely for lacking a word.
_EM_STEPS = 8
_MEMBER = 0.25  # The share of a row that makes it one of a subject's own.


@dataclass(frozen=True)
class Subject:
    """The expected counts of its words, in some of its `rows`; and its held-out `gain` there, in nats a token."""

    word_counts: np.ndarray
    rows: np.ndarray
    gain: float


def missed_subjects(
    model: TopicModel, counts: sparse.csr_array, owners: np.ndarray, min_gain: float, threads: int | None
) -> list[Subject]:
    """Those of the rows' subjects that gain enough, in enough documents. `owners` gives each row's document."""
    topics, taken, subjects = padded(model.components_, counts.shape[1]), np.zeros(len(owners), dtype=bool), []
    frequencies = np.bincount(counts.indices, counts.data, counts.shape[1]) / counts.data.sum(dtype=np.float64)
    least = max(_MIN_DOCUMENTS, _MIN_SHARE * len(owners))
    with Workers(threads) as workers:
        by_word = ((1 - _BACKGROUND) * topics + _BACKGROUND * frequencies).T.astype(np.float32, order="C")
        for cone in _cones(_residuals(counts, topics, workers), least):
            rows = cone[~taken[cone]][:_MAX_ROWS]
            if 2 * taken[cone].sum() > len(cone):
                continue
            own = counts[rows] / model.token_size_
            shares = infer_shares(
                with_width(own, model.n_features_in_), model.components_, model.doc_topic_prior_, workers
            )
            word_counts, members, gain = _held_out_fit(own.tocoo(), owners[rows], shares.astype(np.float32), by_word)
            enough = len(np.unique(owners[rows[members]])) >= _MIN_DOCUMENTS and members.mean() * len(cone) >= least
            if enough and gain >= min_gain:
                subjects.append(Subject(word_counts, np.setdiff1d(cone, rows[~members]), gain))
                taken[subjects[-1].rows] = True
    return subjects


def _residuals(counts: sparse.csr_array, topics: np.ndarray, workers: Workers) -> np.ndarray:
    """Each row's coordinates along the strongest directions that lie outside the span of the topics.

    Counts are damped, and scaled by their rows' and words' totals, so that a few documents with words of their own
    stand out, and one document that repeats a name does not.
    """
    values = np.sqrt(counts.data / counts.data.mean(), dtype=np.float32)
    damped = sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
    by_row, by_word = (
        1 / np.sqrt(total + 0.1 * total.mean())[:, np.newaxis] for total in (damped.sum(1), damped.sum(0))
    )
    span, _ = np.linalg.qr(by_word * topics.T.astype(np.float32))

    def outside(directions: np.ndarray) -> np.ndarray:
        return directions - span @ (span.T @ directions)

    directions = np.random.default_rng(0).standard_normal((counts.shape[1], _DIRECTIONS), dtype=np.float32)
    for _ in range(_POWER_STEPS):
        image = by_row**2 * (damped @ (by_word * outside(directions)))
        directions, _ = np.linalg.qr(outside(by_word * (damped.T @ image)))
    return by_row * (damped @ (by_word * outside(directions)))


def _cones(points: np.ndarray, least: float) -> Iterator[np.ndarray]:
    """Rows that point the same way, the farthest first, as in the conic scan."""
    lengths, bearings = np.linalg.norm(points, axis=1), unit(points)
    active = lengths > 0
    for _ in range(2 * _DIRECTIONS):
        if not active.any():
            return
        axis = points[tip := np.argmax(lengths * active)]
        for _ in range(3):
            axis = unit(points[bearings @ axis >= _CONE * np.linalg.norm(axis)].sum(axis=0, keepdims=True))[0]
        reach = np.where(bearings @ axis >= _CONE, points @ axis, 0)
        cone = np.flatnonzero(reach > 0)
        active[cone], active[tip] = False, False
        if len(cone) >= least:
            cone = cone[np.argsort(-reach[cone], kind="stable")]
            yield cone[reach[cone] >= reach[cone[int(least) // 2]] / 3]


def _held_out_fit(
    entries: sparse.coo_array, owners: np.ndarray, shares: np.ndarray, by_word: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """EM for one more topic, in which each document is scored by what the other documents make of that topic.

    Returns its word counts, which rows are its own, and their gain a token. The word that gains most in each row is
    left out of that, since one shared word does not make a subject.
    """
    (rows, words), tokens, (n_rows, n_words) = entries.coords, entries.data, entries.shape
    old = np.einsum("ek,ek->e", shares[rows], by_word[words])
    documents = np.unique(owners, return_inverse=True)[1][rows]
    cells = np.unique(documents.astype(np.int64) * n_words + words, return_inverse=True)[1]
    lengths, part, drawn = np.bincount(rows, tokens, n_rows), np.full(n_rows, 0.5), tokens / 2
    for _ in range(_EM_STEPS):
        word_counts = np.bincount(words, drawn, n_words)
        others = np.maximum(word_counts[words] - np.bincount(cells, drawn)[cells], 0)
        new = part[rows] * others / (drawn.sum() - np.bincount(documents, drawn)[documents] + 1)
        chances = new + (1 - part[rows]) * old
        drawn = tokens * new / chances
        part = np.bincount(rows, drawn, n_rows) / (lengths + 1)
    gains, best = tokens * np.log(chances / old), np.zeros(n_rows)
    np.maximum.at(best, rows, gains)
    by_row = np.bincount(rows, gains, n_rows) - best
    members = (part >= _MEMBER) & (by_row > 0)
    return np.bincount(words, drawn, n_words), members, by_row[members].sum() / max(1, lengths[members].sum())
