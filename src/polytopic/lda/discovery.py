"""Find subjects that the topics miss, and keep those that explain held-out documents better than the topics do."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry.balancing import ScaledRows
from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import padded, with_width
from polytopic.lda.keywords import AS_RICH
from polytopic.lda.sampling import Sample
from polytopic.lda.shares import infer_shares
from polytopic.lda.tokens import as_rows
from polytopic.lda.topics import Topics

_DIRECTIONS, _POWER_STEPS = 32, 2
_CONE = 0.6  # A cosine.
_MIN_AFTER_FIT, _MIN_IN_UPDATE, _MIN_SHARE, _MAX_ROWS = 5, 12, 0.001, 400  # A subject's documents.
_MIN_EXCLUSIVITY, _MIN_SCORE = 0.15, 0.07
_STANDING_OUT, _ORDINARY_RANK = 2.5, 8  # A subject that so many others outdo is an ordinary one.
_MIN_GAIN = 0.2  # In nats a token.
_MIN_TOTAL, _TOTAL_AFTER_FIT = 30, 100  # In nats. A few short texts that happen to share two words gain less.
_BACKGROUND = 0.1  # So that the old topics are not beaten merely for lacking a word.
_EM_STEPS, _FREE_TOPICS = 8, 2
_MEMBER = 0.2  # The share of a row that makes it one of a subject's own.
_NEARLY_BEST = 0.75  # Finer subjects always gain a little more, so broader ones win if they gain this part of that.


@dataclass(frozen=True)
class Subject:
    """The expected counts of its words in its `rows`, and its held-out `gain` in nats on `tokens` of their tokens."""

    word_counts: np.ndarray
    rows: np.ndarray
    gain: float
    tokens: float


def small_subjects(model: Topics, sample: Sample, workers: Workers) -> list[Subject]:
    """Subjects of the model's own rows that were too small for its fit.

    Real text has no end of finer subjects, so one must stand out from the others that are tried. Its score is its
    gain a token, times how far its rows keep their words to themselves.
    """
    counts, owners, totals = sample.counts, sample.owners, sample.totals

    def exclusivity(rows: np.ndarray) -> float:
        own = counts[rows].sum(axis=0)
        return own @ np.divide(own, totals, out=np.zeros(len(own)), where=own > 0) / own.sum()

    least = max(_MIN_AFTER_FIT, _MIN_SHARE * len(owners))
    cones = list(_cones(_residuals(counts, model.components, model.token, workers), least))
    cones = list(compress(cones, np.greater_equal(workers.map(exclusivity, cones), _MIN_EXCLUSIVITY)))
    tried = [one for one in _subjects(model, sample, cones, _MIN_AFTER_FIT, workers) if one.gain >= _TOTAL_AFTER_FIT]
    scores = [one.gain / one.tokens * exclusivity(one.rows) for one in tried]
    ordinary = max(sorted(scores, reverse=True)[_ORDINARY_RANK:], default=0)
    return _unnamed(compress(tried, np.greater_equal(scores, max(_MIN_SCORE, _STANDING_OUT * ordinary))), model)


def new_subjects(model: Topics, sample: Sample, workers: Workers) -> list[Subject]:
    """Subjects of later documents that the model lacks.

    One may fill them all. So they are looked for along a few directions, which shows broad ones, and along many.
    """
    counts, owners = sample.counts, sample.owners
    points = _residuals(counts, padded(model.components, counts.shape[1]), model.token, workers)
    least = max(_MIN_IN_UPDATE, _MIN_SHARE * len(owners))
    choices = [
        list(_subjects(model, sample, _cones(points[:, :scale], least), _MIN_IN_UPDATE, workers))
        for scale in (1, 2, 4, 8, _DIRECTIONS)
    ]
    gains = np.array([sum(subject.gain for subject in subjects) for subjects in choices])
    return _unnamed(choices[np.argmax(gains >= _NEARLY_BEST * gains.max())], model)


def _unnamed(subjects: Iterable[Subject], model: Topics) -> list[Subject]:
    """Without those that are as rich in a list's keywords as its topic is: the user has made them parts of that."""
    lists = [(columns, model.components[row, columns].sum()) for row, columns in enumerate(model.keywords.values())]
    return [
        one
        for one in subjects
        if all(one.word_counts[columns].sum() < AS_RICH * rate * one.word_counts.sum() for columns, rate in lists)
    ]


def _subjects(
    model: Topics,
    sample: Sample,
    candidates: Iterable[np.ndarray],
    min_documents: int,
    workers: Workers,
) -> Iterator[Subject]:
    """Those of the `candidates`, which are sets of rows, that gain enough from a topic of their own."""
    if not (cones := list(candidates)):
        return
    counts, owners = sample.counts, sample.owners
    tried, taken = np.unique(np.concatenate([cone[:_MAX_ROWS] for cone in cones])), np.zeros(len(owners), dtype=bool)
    tokens_tried = counts[tried] / model.token
    parts = _old_parts(model, tokens_tried, sample.totals, workers)
    for cone in cones:
        rows = cone[:_MAX_ROWS][~taken[cone[:_MAX_ROWS]]]
        if 2 * taken[cone].sum() > len(cone) or len(rows) < min_documents:
            continue
        own = tokens_tried[places := np.searchsorted(tried, rows)]
        word_counts, members, gain = _held_out_fit(own.tocoo(), [parts[at] for at in places], owners[rows])
        n_documents, tokens = len(np.unique(owners[rows[members]])), own[members].sum()
        enough = n_documents >= min_documents and members.mean() * len(cone) >= _MIN_SHARE * len(owners)
        if enough and gain >= max(_MIN_TOTAL, _MIN_GAIN * tokens):
            taken[own_rows := np.setdiff1d(cone, rows[~members])] = True
            yield Subject(word_counts, own_rows, gain, tokens)


def _old_parts(
    model: Topics, rows: sparse.csr_array, totals: np.ndarray, workers: Workers
) -> list[tuple[np.ndarray, np.ndarray]]:
    """How the topics explain each row: its largest shares and the rest, and its words' chances in each such part.

    A fit may have put a small subject into some other topic. A row's share of that must be free to fall on its own.
    """
    known = with_width(rows, model.n_words)
    shares = infer_shares(known, model.components, model.prior, workers).astype(np.float32)
    topics = (1 - _BACKGROUND) * padded(model.components, len(totals)) + _BACKGROUND * totals / totals.sum()
    by_word, parts = topics.T.astype(np.float32, order="C"), []
    ranks = np.minimum(np.argsort(np.argsort(-shares, axis=1), axis=1), _FREE_TOPICS)
    splits = shares[..., np.newaxis] * (ranks[..., np.newaxis] == np.unique(ranks))
    for words, split in zip(np.split(rows.indices, rows.indptr[1:-1]), splits, strict=True):
        parts.append((split.sum(axis=0), by_word[words] @ (split / split.sum(axis=0))))
    return parts


def _residuals(counts: sparse.csr_array, topics: np.ndarray, token: float, workers: Workers) -> np.ndarray:
    """Each row's coordinates along the directions outside the span of the topics, the strongest first.

    Counts are damped, and scaled by their rows' and words' totals, so that a few documents with words of their own
    stand out, and one document that repeats a name does not.
    """
    starts, _, roots = as_rows(counts, token)
    np.sqrt(roots, out=roots)
    damped = sparse.csr_array((roots, counts.indices, counts.indptr), counts.shape)
    totals = damped @ np.ones(counts.shape[1], np.float32), np.ones(counts.shape[0], np.float32) @ damped
    by_row, by_word = (1 / np.sqrt(total + 0.1 * total.mean()) for total in totals)
    roots *= np.repeat(by_row, np.diff(counts.indptr))
    columns = counts.indices.astype(np.uint16 if counts.shape[1] <= 1 << 16 else np.uint32)
    matrix = ScaledRows((starts, columns, roots), by_word, workers)
    span, _ = np.linalg.qr((by_word * topics.astype(np.float32)).T)

    def outside(directions: np.ndarray) -> np.ndarray:
        return directions - span @ (span.T @ directions)

    directions = np.random.default_rng(0).standard_normal((counts.shape[1], _DIRECTIONS), dtype=np.float32)
    for _ in range(_POWER_STEPS):
        directions, _ = np.linalg.qr(outside(matrix.gram_times(outside(directions).T).T))
    points = matrix.times(outside(directions).T, counts.shape[0])
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]


def _cones(points: np.ndarray, least: float) -> Iterator[np.ndarray]:
    """Rows that point the same way, the farthest first, as in the conic scan."""
    lengths, bearings = np.linalg.norm(points, axis=1), np.ascontiguousarray(unit(points).T)
    active = lengths > 0
    for _ in range(2 * points.shape[1]):
        if not active.any():
            return
        axis = points[tip := np.argmax(lengths * active)]
        for _ in range(3):
            axis = unit(points[axis @ bearings >= _CONE * np.linalg.norm(axis)].sum(axis=0, keepdims=True))[0]
        reach = np.where((cosines := axis @ bearings) >= _CONE, cosines * lengths, 0)
        cone = np.flatnonzero(reach > 0)
        active[cone], active[tip] = False, False
        if len(cone) >= least:
            cone = cone[np.argsort(-reach[cone], kind="stable")]
            yield cone[reach[cone] >= reach[cone[int(least) // 2]] / 3]


def _held_out_fit(
    entries: sparse.coo_array, old_parts: list[tuple[np.ndarray, np.ndarray]], owners: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """EM for one more topic, in which each document is scored by what the other documents make of that topic.

    Returns its word counts, which rows are its own, and their gain in nats. The word that gains most in each row is
    left out of that, since one shared word does not make a subject.
    """
    (rows, words), tokens, (n_rows, n_words) = entries.coords, entries.data, entries.shape
    shares, chances = (np.vstack(column) for column in zip(*old_parts, strict=True))
    by_row = sparse.csr_array((tokens, (rows, np.arange(len(rows)))), shape=(n_rows, len(rows)))
    documents = np.unique(owners, return_inverse=True)[1][rows]
    cells = np.unique(documents.astype(np.int64) * n_words + words, return_inverse=True)[1]
    before, drawn, prior = np.einsum("ep,ep->e", shares[rows], chances), tokens / 2, np.pad(shares, ((0, 0), (0, 1)))
    shares, chances = np.column_stack([shares, np.ones(n_rows)]) / 2, np.column_stack([chances, drawn])
    for _ in range(_EM_STEPS):
        others = np.maximum(np.bincount(words, drawn)[words] - np.bincount(cells, drawn)[cells], 0)
        chances[:, -1] = others / (drawn.sum() - np.bincount(documents, drawn)[documents] + 1)
        joint = shares[rows] * chances
        after = joint.sum(axis=1)
        drawn, shares = tokens * joint[:, -1] / after, by_row @ (joint / after[:, np.newaxis]) + prior
        shares /= shares.sum(axis=1, keepdims=True)
    gains, best = tokens * np.log(after / before), np.zeros(n_rows)
    np.maximum.at(best, rows, gains)
    gains = np.bincount(rows, gains, n_rows)
    members = (shares[:, -1] >= _MEMBER) & (gains > 0)
    return np.bincount(words, drawn * members[rows], n_words), members, (gains - best)[members].sum()
