"""Choose and fit the estimator for a batch of documents, and find each document's shares."""

import copy
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from polytopic._limits import check_size
from polytopic._periods import period_index
from polytopic._progress import stage
from polytopic._threads import Workers
from polytopic.analysis.pooling import pooled_groups, runs_of_periods
from polytopic.analysis.rules import Rules
from polytopic.corpus.dates import UNDATED, Calendar
from polytopic.geometry.projection import project
from polytopic.likelihood.attribution import Attribution
from polytopic.likelihood.em import known_words, refine
from polytopic.likelihood.tokens import as_rows, shuffled_documents, token_size
from polytopic.matching.dm import DM
from polytopic.matching.history import topics_after
from polytopic.matching.sddm import SDDM
from polytopic.matching.sdm import SDM
from polytopic.matching.vocabulary import padded
from polytopic.topics.topic_model import TopicModel

MIN_SHARD = 500  # Documents or passages. The topics of fewer are too coarse to be worth matching.
MIN_TO_LEARN = 20

_SMALL_BATCH, _SURPRISE = 100, 4
_ROWS_AT_ONCE = 1000
_PRIOR_SAMPLE = 2000


@dataclass(frozen=True)
class Lesson:
    """Rows to learn from: none is empty or undated. `groups` is None if there are none."""

    counts: sparse.csr_array
    periods: np.ndarray
    groups: np.ndarray | None


def first_model(lesson: Lesson, rules: Rules, n_topics: int | None, threads: int | None) -> Any:
    """`TopicModel`, or over time and groups SDM, DM or SDDM. A given number of topics is found in all rows at once."""
    local = TopicModel(n_topics, resolution=rules.resolution)
    if not (rules.timed or rules.grouped):
        with stage("Finding topics"), _own_warnings():
            return local.set_params(random_state=rules.seed, n_jobs=threads).fit(lesson.counts)
    settings: dict[str, Any] = stream_settings(rules, threads) | {"local": local, "min_documents": 1}
    least = np.inf if n_topics else MIN_SHARD
    if rules.timed:
        model = advanced((SDDM if rules.grouped else SDM)(**settings), lesson, rules, least)
    else:
        assert lesson.groups is not None
        with stage("Finding topics"), _own_warnings():
            model = DM(**settings).fit(lesson.counts, groups=pooled_groups(lesson.groups, least))
    return model.set_params(**stream_settings(rules, threads))


def stream_settings(rules: Rules, threads: int | None) -> dict[str, Any]:
    """Those under which later batches are added."""
    local = TopicModel(resolution=rules.resolution)
    return {"local": local, "min_documents": MIN_TO_LEARN, "random_state": rules.seed, "n_jobs": threads}


def advanced(stream: Any, lesson: Lesson, rules: Rules, least: float = MIN_SHARD) -> Any:
    """A copy of the model that has taken in these later periods."""
    stream, runs = copy.copy(stream), runs_of_periods(lesson.periods, least)
    with stage("Finding topics", len(runs)) as advance, _own_warnings():
        for first in np.unique(runs):
            rows = np.flatnonzero(runs == first)
            groups = None if lesson.groups is None else pooled_groups(lesson.groups[rows], least)
            (time,) = period_index([first], Calendar(rules.period).unit)
            counts, local = lesson.counts[rows], stream.local
            if hasattr(stream, "history_") and _is_one_new_subject(stream, counts):
                stream.local = TopicModel(1)
            stream.partial_fit(counts, time=time, groups=groups).set_params(local=local)
            advance(len(rows))
    return stream


def _is_one_new_subject(stream: Any, counts: sparse.csr_array) -> bool:
    """Matching sets aside a small batch that shows a single topic, as too small to show more. But its mean may lie
    much farther from the model's polytope than chance would put it, and then that topic is real."""
    if counts.shape[0] >= _SMALL_BATCH or TopicModel(random_state=0, n_jobs=1).fit(counts).n_components_ > 1:
        return False
    documents = normalize(counts.astype(np.float64), "l1").toarray()
    mean, topics = documents.mean(axis=0), padded(stream.components_, counts.shape[1])
    shares, _ = project(sparse.csr_array(mean[np.newaxis]), topics, Workers())
    return np.sum((mean - shares @ topics) ** 2) > _SURPRISE * documents.var(axis=0, ddof=1).sum() / len(documents)


def reached_by(periods: np.ndarray) -> int:
    """The last period that the topics have learnt from. A few later rows, such as a mistyped year, do not count."""
    return int(np.sort(periods)[-MIN_TO_LEARN:][0])


def eras(model: Any, periods: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows for which one set of topics stood, and those topics. Undated rows get the latest."""
    if isinstance(model, TopicModel):
        yield np.arange(len(periods)), model.components_
        return
    starts = [record["period"] for record in model.history_]
    ends = np.where(periods == UNDATED, len(starts), np.maximum(1, np.searchsorted(starts, periods, side="right")))
    for end in np.unique(ends):
        yield np.flatnonzero(ends == end), topics_after(model.history_[:end], model.n_features_in_)


def concentration_of(model: Any, lesson: Lesson, threads: int | None) -> float:
    """The mean of the Dirichlet prior on a document's shares."""
    if isinstance(model, TopicModel):
        return float(model.doc_topic_prior_.mean())
    *_, (latest, topics) = eras(model, lesson.periods)
    counts = lesson.counts[latest[:: max(1, len(latest) // _PRIOR_SAMPLE)]]
    rows = as_rows(counts, token_size(counts))
    with Workers(threads) as workers:
        documents = shuffled_documents(rows, np.random.default_rng(0))
        return float(refine(rows, documents, topics, workers, max_passes=3).prior.mean())


def row_shares(
    model: Any, counts: sparse.csr_array, periods: np.ndarray, concentration: float, token: float, threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's expected shares of its period's topics, and its number of tokens that those topics know."""
    check_size(counts.shape[0] * model.n_components_, "shares", f"A batch with {model.n_components_} topics")
    shares = np.zeros((counts.shape[0], model.n_components_), dtype=np.float32)
    lengths = np.zeros(counts.shape[0])

    def fill(attribution: Attribution, known: np.ndarray, rows: np.ndarray) -> None:
        seen = counts[rows] if len(known) == counts.shape[1] else counts[rows][:, known]
        found = attribution.shares(as_rows(seen, token))
        shares[rows, : found.shape[1]], lengths[rows] = found, seen.sum(axis=1)
        advance(len(rows))

    with stage("Finding each document's topics", counts.shape[0]) as advance, Workers(threads) as workers:
        for rows, topics in eras(model, periods):
            known = np.flatnonzero(known_words(topics))
            prior = getattr(model, "doc_topic_prior_", np.full(len(topics), concentration))
            parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
            workers.map(partial(fill, Attribution(topics[:, known], prior), known), parts)
    return shares, lengths


@contextmanager
def _own_warnings() -> Iterator[None]:
    """The estimators' warnings about sizes speak of their parameters, and of each shard. Our caller gives its own."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Only one topic|With one topic|Only \d+ of the|.* too few documents")
        yield
