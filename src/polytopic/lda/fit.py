"""The whole fit of the topic model. `TopicModel` and `fit_topics` both call `fit_topic_model`.

It is apart from the estimator so that the command need not import scikit-learn, which takes a second.
docs/topic-model.md explains the steps, and tests/lda/reference.py has the main ones in plain NumPy.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from polytopic._checks.counts import only_words
from polytopic._runtime.threads import Workers
from polytopic.lda.closing import close_on_all
from polytopic.lda.discovery import Subject, small_subjects
from polytopic.lda.em import TOLERANCE, Estimate, smoothed, spread_prior
from polytopic.lda.embedded import fit_embedded
from polytopic.lda.emphasis import refine_with_emphasis
from polytopic.lda.keywords import guide, with_keywords_at_home
from polytopic.lda.pruning import pruning
from polytopic.lda.sampling import Sample
from polytopic.lda.start import Start, find_start, given_start
from polytopic.lda.tokens import as_matrix, as_rows, shrink_giants, shuffled_documents, token_size
from polytopic.lda.topics import Topics
from polytopic.lda.updating import relearnt, unlike

_FEW_PASSES = 4
_REWEIGHTINGS = 2
_HIDING = 500  # Rows. Among fewer, a small subject is a community of its own.


@dataclass(frozen=True)
class Settings:
    """What a user can ask of a fit. `keywords` are given by their columns, and `init` has topics to start from."""

    n_topics: int | None = None
    resolution: float = 1.0
    keywords: dict[Any, list[int]] = field(default_factory=dict)
    seed: Any = None
    init: np.ndarray | None = None
    max_passes: int | None = None
    tolerance: float = TOLERANCE
    by_neighbours: bool = True

    @property
    def finds_k(self) -> bool:
        return self.n_topics is None and self.init is None

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(_random_state(self.seed).randint(1 << 31))


def fit_topic_model(sample: Sample, settings: Settings) -> Topics:
    """Find the topics in the sample, add the subjects that were too small for that, and learn from all the corpus."""
    if len(sample.corpus.batches[0].embeddings):
        return fit_embedded(sample.corpus, settings.n_topics, settings.resolution, settings.keywords, settings.rng())
    with Workers(sample.corpus.threads) as workers:
        topics, start = _main_topics(sample, settings, workers)
        may_miss = settings.finds_k and settings.resolution >= 1 and not start.exact
        if may_miss and (subjects := _missed(topics, start, sample, settings, workers)):
            # The old topics give back what they took from these rows, and learn from them again beside the new ones.
            rows = sample.counts[np.unique(np.concatenate([subject.rows for subject in subjects]))]
            others = np.maximum(topics.word_counts - topics.word_counter()(rows), 0)
            topics = relearnt(topics, others, subjects, rows, workers)
    if not sample.is_all:
        topics = close_on_all(sample, topics)
        topics = _in_order(topics, topics.prior, settings)
    return with_keywords_at_home(replace(topics, n_tokens=float(sample.size.totals.sum() / topics.token)))


def _main_topics(sample: Sample, settings: Settings, workers: Workers) -> tuple[Topics, Start]:
    """A start from the documents' geometry, then EM, then EM again with the keywords' topics."""
    rng, n_words = settings.rng(), sample.counts.shape[1]
    used = sample.totals > 0
    counts = only_words(sample.counts, used)
    rows, is_giant = shrink_giants(as_rows(counts, token := token_size(counts)))
    documents = shuffled_documents(rows, rng)
    if settings.init is None:
        asked = settings.n_topics, settings.resolution, settings.by_neighbours
        start = find_start(rows, documents, is_giant, counts.shape[1], *asked, rng, workers)
    else:
        start = given_start(rows, settings.init[:, used])

    run = partial(refine_with_emphasis, rows, documents, workers=workers, emphasis=start.emphasis, priors=start.priors)
    full_run = partial(run, max_passes=settings.max_passes or start.passes or _FEW_PASSES, tolerance=settings.tolerance)
    # A sample is followed by passes over the rest, which do more than patience would.
    patient = start.exact and sample.is_all and not settings.max_passes
    if start.passes or settings.max_passes:
        estimate = full_run(*_reweighted(start, run), patient=patient)
        estimate = _pruned(estimate, start, run) if settings.finds_k else estimate
    else:
        estimate = _as_started(start, run)

    keywords = settings.keywords
    if keywords:
        lists = np.array([np.isin(np.flatnonzero(used), columns) for columns in keywords.values()])
        estimate, chosen = guide(as_matrix(rows, counts.shape[1]), lists, estimate, not settings.finds_k, full_run)
        keywords = {name: columns for place, (name, columns) in enumerate(keywords.items()) if place in chosen}

    expected = np.zeros((len(estimate.counts), n_words), dtype=np.float32)
    expected[:, used] = estimate.counts
    n_tokens = float(sample.totals.sum() / token)
    topics = Topics(
        smoothed(expected, start.priors.smoothing), estimate.prior, n_tokens, token, start.emphasis, keywords
    )
    return _in_order(topics, estimate.counts.sum(axis=1), settings), start


def _missed(topics: Topics, start: Start, sample: Sample, settings: Settings, workers: Workers) -> list[Subject]:
    """A community that is itself a topic hides any small subject within it, so the usual fit is searched instead."""
    if start.passes or sample.size.rows < _HIDING:
        return small_subjects(topics, sample, workers)
    usual, _ = _main_topics(sample, replace(settings, by_neighbours=False), workers)
    return unlike(small_subjects(usual, sample, workers), topics.word_counts)


def _as_started(start: Start, run: Callable[..., Estimate]) -> Estimate:
    """One pass learns the prior, and places the words of the documents that are in no community."""
    counts = start.topics * start.sizes[:, np.newaxis]
    estimate = run(smoothed(counts, start.priors.smoothing), start.sizes, max_passes=1)
    counts = np.where(counts.any(axis=0), counts, estimate.counts).astype(np.float32)
    return replace(estimate, counts=counts, prior=spread_prior(estimate.prior.sum(), counts.sum(axis=1, dtype=float)))


def _reweighted(start: Start, run: Callable[..., Estimate]) -> tuple[np.ndarray, np.ndarray]:
    """The first topics and their sizes. Where words are weighted, better topics give better weights."""
    topics, sizes = start.topics, start.sizes
    for _ in range(round(_REWEIGHTINGS * start.emphasis)):
        counts = run(topics, sizes, max_passes=_FEW_PASSES).counts
        topics, sizes = smoothed(counts, start.priors.smoothing), counts.sum(axis=1)
    return topics, sizes


def _pruned(estimate: Estimate, start: Start, run: Callable[..., Estimate]) -> Estimate:
    """Without duplicate and unused topics. A little more EM follows each time that some go."""
    while len(sums := pruning(estimate.counts, estimate.documents, start.exact)) < len(estimate.counts):
        counts = sums @ estimate.counts
        estimate = run(smoothed(counts, start.priors.smoothing), counts.sum(axis=1), max_passes=_FEW_PASSES)
    return estimate


def _in_order(topics: Topics, sizes: np.ndarray, settings: Settings) -> Topics:
    """Topics that the user gave, whole or by keywords, keep their places. The others follow from the largest down."""
    n_given = len(topics.keywords) if settings.init is None else len(topics)
    order = np.append(np.arange(n_given), n_given + np.argsort(-sizes[n_given:], kind="stable"))
    return replace(topics, components=topics.components[order], prior=topics.prior[order])


def _random_state(seed: Any) -> Any:
    """As scikit-learn reads a `random_state`."""
    return (
        np.random if seed is None else seed if isinstance(seed, np.random.RandomState) else np.random.RandomState(seed)
    )
