"""From counts to topics. Times and groups play no part in it."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from polytopic._messages.options import option
from polytopic._messages.progress import notes, stage
from polytopic._messages.warnings import FRACTIONS
from polytopic._runtime.threads import Workers
from polytopic.geometry.rows import proportions
from polytopic.lda.discovery import Subject, new_subjects, small_subjects
from polytopic.lda.em import SMOOTHING, known_words, refine, smoothed
from polytopic.lda.fit import LDA
from polytopic.lda.keywords import AS_RICH, no_subject
from polytopic.lda.passes import Corpus
from polytopic.lda.pruning import merging
from polytopic.lda.tokens import as_rows, shuffled_documents
from polytopic.matching.assignment import NEW, assign
from polytopic.matching.pooled import with_topics, word_counter
from polytopic.matching.prior import Prior, calibrated
from polytopic.matching.sphere import to_sphere
from polytopic.matching.vocabulary import padded

MIN_TO_LEARN = 20  # Documents or passages in an update.

_SAME_SUBJECT = 0.7  # A cosine about the centre.
_PASSES = 6
_SHORT = 10  # Distinct words in a document.


@dataclass(frozen=True)
class Topics:
    """The first fit's model, then one for each update that changed the topics. Topic k is the same in all of them.

    The latest has a column for every word, and has learnt from the `tokens` of the batches up to `batch`.
    """

    models: list[LDA]
    tokens: float
    batch: int

    @property
    def latest(self) -> LDA:
        return self.models[-1]

    @property
    def word_counts(self) -> np.ndarray:
        """How often each word is expected to have come from each topic (K × V)."""
        known = known_words(self.latest.components_)
        sizes = self.tokens * self.latest.mean_proportions_ + SMOOTHING * known.sum()
        return np.maximum(sizes[:, np.newaxis] * self.latest.components_ - SMOOTHING, 0).astype(np.float32) * known


def first_topics(
    corpus: Corpus,
    counts: sparse.csr_array,
    owners: np.ndarray,
    n_topics: int | None,
    resolution: float,
    keywords: dict[str, list[int]],
    seed: int,
    threads: int | None,
) -> Topics:
    """`TopicModel`'s topics; and unless their number is given or reduced, those of subjects too small for it.

    They are found in `counts`, the `corpus` or a sample of it. `owners` gives each row's document.
    """
    model = LDA(n_topics, resolution=resolution, keywords=keywords or None, random_state=seed, n_jobs=threads)
    with stage("Finding topics"), Workers(threads) as workers:
        model._fit_sample(counts, corpus)
        for name in [name for name in keywords if name not in model.keyword_topics_]:
            warnings.warn(no_subject(name), stacklevel=4)
        model.keywords = {name: keywords[name] for name in model.keyword_topics_} or None  # The first topics' names.
        topics = Topics([model], _tokens(counts, model), 0)
        is_open = n_topics is None and resolution >= 1
        if is_open and (subjects := _unnamed(small_subjects(model, counts, owners, workers), model)):
            # The old topics give back what they took from these rows, and learn from them again beside the new ones.
            rows = counts[np.unique(np.concatenate([subject.rows for subject in subjects]))]
            others = np.maximum(topics.word_counts - word_counter(model)(rows), 0)
            model = _relearnt(model, others, subjects, rows, workers)
    model._fit_rest(corpus)
    if not corpus.size.whole:
        warnings.warn(FRACTIONS, stacklevel=3)
    _warn_of_few_topics(model.components_, n_topics, counts.nnz / counts.shape[0])
    return Topics([_storable(model)], float(corpus.size.totals.sum() / model.token_size_), 0)


def updated_topics(
    topics: Topics, counts: sparse.csr_array, owners: np.ndarray, n_new: int, batch: int, threads: int | None
) -> Topics:
    """After a batch. `counts` are the rows that the topics have not learnt from, of which it brought the last `n_new`.

    The topics change only if the batch holds a new subject, or the tokens have doubled. So a model keeps few versions
    of them, and a trend does not jump because its yardstick has moved.
    """
    model, tokens = topics.latest, _tokens(counts, topics.latest)
    with stage("Finding topics"), Workers(threads) as workers:
        subjects = _unnamed(new_subjects(model, counts[-n_new:], owners[-n_new:], workers), model)
        if not subjects and tokens < topics.tokens:
            widened = with_topics(model, padded(model.components_, counts.shape[1]), model.doc_topic_prior_)
            return replace(topics, models=[*topics.models[:-1], widened])
        past = padded(topics.word_counts, counts.shape[1])
        model = _relearnt(model, past, _unmatched(subjects, past), counts, workers)
    return Topics([*topics.models, _storable(model)], topics.tokens + tokens, batch)


def _tokens(counts: sparse.csr_array, model: LDA) -> float:
    return float(counts.data.sum(dtype=np.float64) / model.token_size_)


def _unnamed(subjects: list[Subject], model: LDA) -> list[Subject]:
    """Without those that are as rich in a list's keywords as its topic is: the user has made them parts of that."""
    lists = [
        (columns, model.components_[row, columns].sum()) for row, columns in enumerate((model.keywords or {}).values())
    ]
    return [
        one
        for one in subjects
        if all(one.word_counts[columns].sum() < AS_RICH * rate * one.word_counts.sum() for columns, rate in lists)
    ]


def _unmatched(subjects: list[Subject], past: np.ndarray) -> list[Subject]:
    """The subjects that SDM's matching takes for births. Each of the others is an old topic in some new words."""
    if not subjects:
        return []
    centre, prior = past.sum(axis=0) / past.sum(), Prior(*calibrated(_SAME_SUBJECT, over_time=True))
    old, new = (to_sphere(proportions(rows), centre) for rows in (past, [one.word_counts for one in subjects]))
    labels = assign(new, prior.tau0 * old, np.zeros(len(old)), prior.log_birth_rate(1), prior)
    return [subject for subject, label in zip(subjects, labels, strict=True) if label == NEW]


def _relearnt(model: LDA, past: np.ndarray, added: list[Subject], counts: sparse.csr_array, workers: Workers) -> LDA:
    """EM on `counts`, for topics with these `past` word counts and for those of the `added` subjects."""
    rows, start = as_rows(counts, model.token_size_), np.vstack([past, *(subject.word_counts for subject in added)])
    start[:, ~start.any(axis=0) & (np.bincount(counts.indices, minlength=counts.shape[1]) > 0)] = SMOOTHING
    memory = np.pad(past, ((0, len(added)), (0, 0)))
    documents = shuffled_documents(rows, np.random.default_rng(0))
    totals = memory + refine(rows, documents, smoothed(start), workers, max_passes=_PASSES, memory=memory).counts
    sizes = totals.sum(axis=1, dtype=np.float64) + 1
    return with_topics(model, smoothed(totals), model.doc_topic_prior_.sum() * sizes / sizes.sum())


def _storable(model: LDA) -> LDA:
    """With its topics rounded to single precision, which is all that the kernels read, and which halves the file."""
    return with_topics(model, model.components_.astype(np.float32).astype(np.float64), model.doc_topic_prior_)


def _warn_of_few_topics(topics: np.ndarray, asked: int | None, distinct_words: float) -> None:
    if asked == 1:
        warnings.warn("With one topic, every document has the same shares.", stacklevel=4)
    elif len(topics) == 1:
        warnings.warn(
            "Only one topic was found: the documents are too few, too alike or too short to show more. "
            f"{option('topics')} asks for a number of them, and {option('passages')} cuts long texts into more "
            "documents.",
            stacklevel=4,
        )
    elif not asked and distinct_words < _SHORT:
        notes.info(
            f"The documents are short, so only their plainest topics stand out. {option('topics')} asks for more."
        )
    elif asked and (distinct := len(merging(topics))) < len(topics):
        warnings.warn(
            f"Only {distinct} of the {len(topics)} topics are distinct. Ask for fewer with {option('topics')}.",
            stacklevel=4,
        )
