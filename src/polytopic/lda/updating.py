"""Learn from later documents alone. Each topic keeps its row, and new subjects get rows at the end."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.batches import Corpus
from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import padded, proportions
from polytopic.lda.closing import close_on_all
from polytopic.lda.discovery import Subject, new_subjects
from polytopic.lda.em import SMOOTHING, refine, smoothed
from polytopic.lda.sampling import draw_sample
from polytopic.lda.tokens import as_rows, shuffled_documents
from polytopic.lda.topics import Topics

_SAME_SUBJECT = 0.7  # A cosine about the centre.
_PASSES = 6


def update_topic_model(topics: Topics, word_counts: np.ndarray, later: Corpus) -> Topics:
    """The topics after the `later` documents. Their `word_counts` so far stand in for the earlier ones."""
    sample = draw_sample(later)
    n_tokens, past = float(sample.size.totals.sum() / topics.token), padded(word_counts, len(sample.size.totals))
    if not n_tokens:
        return topics.widened(past.shape[1])
    with Workers(later.threads) as workers:
        updated = relearnt(topics, past, unlike(new_subjects(topics, sample, workers), past), sample.counts, workers)
    if not sample.is_all:
        updated = close_on_all(sample, updated, np.pad(past, ((0, len(updated) - len(past)), (0, 0))))
    return replace(updated, n_tokens=topics.n_tokens + n_tokens)


def relearnt(
    topics: Topics, past: np.ndarray, added: list[Subject], counts: sparse.csr_array, workers: Workers
) -> Topics:
    """EM on `counts`, for topics with these `past` word counts and for those of the `added` subjects."""
    rows, start = as_rows(counts, topics.token), np.vstack([past, *(subject.word_counts for subject in added)])
    start[:, ~start.any(axis=0) & (np.bincount(counts.indices, minlength=counts.shape[1]) > 0)] = SMOOTHING
    memory = np.pad(past, ((0, len(added)), (0, 0)))
    documents = shuffled_documents(rows, np.random.default_rng(0))
    totals = memory + refine(rows, documents, smoothed(start), workers, max_passes=_PASSES, memory=memory).counts
    sizes = totals.sum(axis=1, dtype=np.float64) + 1
    return replace(topics, components=smoothed(totals), prior=topics.prior.sum() * sizes / sizes.sum())


def unlike(subjects: list[Subject], past: np.ndarray) -> list[Subject]:
    """Without those that are an old topic in some new words."""
    centre = past.sum(axis=0) / past.sum()
    old = unit(proportions(past) - centre)
    return [one for one in subjects if np.max(unit(proportions([one.word_counts]) - centre) @ old.T) < _SAME_SUBJECT]
