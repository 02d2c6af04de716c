"""The topics of a corpus that has grown, as one fit to all of it gives them. Each earlier topic keeps its row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from polytopic._runtime.threads import Workers
from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import padded, proportions
from polytopic.lda.closing import close_on_all
from polytopic.lda.discovery import Subject, small_subjects
from polytopic.lda.em import SMOOTHING, known_words, smoothed
from polytopic.lda.fit import Settings, fit_topic_model
from polytopic.lda.keywords import with_keywords_at_home
from polytopic.lda.sampling import Sample
from polytopic.lda.topics import Topics
from polytopic.lda.updating import unlike

_SAME, _SAME_IF_EDITED = 0.5, 0.85  # Likenesses. An old topic with a match this good becomes that match.
_RELATED = 0.25  # A fresh topic that is less like every other is a subject of its own, and always gets a row.
_PRIORITY = 3  # Of an edited topic, in choosing its row.
_SPARE = 0.05  # The old topics without a match may add this part to a fresh fit's number.


def continued(topics: Topics, sample: Sample, first_new: int) -> Topics:
    """After a few more documents, from number `first_new`: a topic for any new subject, and one pass over them all."""
    topics = _in_all_words(topics, sample)
    subjects = _subjects(topics, sample, first_new)
    counts = np.vstack(
        [topics.word_counts + SMOOTHING * known_words(topics.components), *(s.word_counts for s in subjects)]
    )
    sizes = counts.sum(axis=1, dtype=np.float64)
    start = replace(topics, components=smoothed(counts), prior=topics.prior.sum() * sizes / sizes.sum())
    n_tokens = float(sample.size.totals.sum() / topics.token)
    return with_keywords_at_home(replace(close_on_all(sample, start, passes=1), n_tokens=n_tokens))


def refitted(
    topics: Topics, sample: Sample, settings: Settings, first_new: int, edited: dict[int, list[int]]
) -> Topics:
    """After many more: a fresh fit, whose topics take the rows of the old ones that they match, and then new rows.

    An old topic without a match stays, in place of the fresh one that adds least. EM then starts again from them all,
    or that topic would go on favouring the documents that it came from. If the number of topics was given, it grows
    only by new subjects. The `edited` topics are given as by `Edits.labels`.
    """
    topics = _in_all_words(topics, sample)
    n_topics = settings.n_topics and min(len(topics) + len(_subjects(topics, sample, first_new)), sample.size.rows)
    fresh = fit_topic_model(sample, replace(settings, n_topics=n_topics, keywords=topics.keywords))
    both = _directions(np.vstack([topics.components, fresh.components]), sample.size.totals)
    likeness = both[: len(topics)] @ both[len(topics) :].T
    is_edited = np.isin(range(len(topics)), list(edited))
    likeness *= likeness >= np.where(is_edited, _SAME_IF_EDITED, _SAME)[:, np.newaxis]
    old, new = _matches(likeness, [list(topics.keywords).index(name) for name in fresh.keywords])
    matched = likeness[old, new] > 0
    rows = np.arange(len(topics))
    rows[old[matched]] = len(topics) + new[matched]
    added = np.setdiff1d(len(topics) + np.arange(len(fresh)), rows).tolist()
    while added and len(rows) + len(added) > (n_topics or (1 + _SPARE) * len(fresh)):
        others = both[added] @ both[[*added, *rows]].T - np.eye(len(added), len(added) + len(rows))
        if others.max() < _RELATED and not n_topics:
            break
        del added[int(others.max(axis=1).argmax())]
    rows = np.append(rows, added).astype(np.intp)
    joined, is_fresh = fresh, matched.sum() == len(topics) and len(rows) == len(fresh)
    if not is_fresh:
        start = np.vstack([topics.components, fresh.components])[rows]
        joined = fit_topic_model(sample, Settings(init=start, seed=settings.seed))
    # EM may have handed an old topic's subject to a newcomer, which then takes its row. A name goes by the words that
    # it was given to, or it would wander over many updates.
    for row, label in edited.items():
        if label:
            both[row] = unit(np.bincount(label, 1 / np.arange(1, len(label) + 1) ** 0.5, both.shape[1])[np.newaxis])
    likeness = both[: len(topics)] @ _directions(joined.components, sample.size.totals).T
    order = _matches(likeness * (1 + _PRIORITY * is_edited[:, np.newaxis]), range(len(topics.keywords)))[1]
    order = np.append(order, np.setdiff1d(np.arange(len(joined)), order))
    components, prior = joined.components[order], joined.prior[order]
    joined = replace(joined, components=components, prior=prior, keywords=topics.keywords)
    return joined if is_fresh and fresh.keywords == topics.keywords else with_keywords_at_home(joined)


def _matches(likeness: np.ndarray, first: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The best pairs of rows and columns. The `first` rows get the first columns, as keywords keep their topics."""
    certain = likeness.size * likeness.max() + 1  # More than all the other pairs can gain.
    likeness[list(first), list(range(len(first)))] = certain
    return scipy.optimize.linear_sum_assignment(likeness, maximize=True)


def _in_all_words(topics: Topics, sample: Sample) -> Topics:
    """A word that they have not learnt gets its frequency in the corpus, in every topic."""
    frequencies = proportions(sample.size.totals)
    components = padded(topics.components, len(frequencies))
    components = np.where(known_words(components), components, np.maximum(frequencies, 1e-12))
    return replace(topics, components=proportions(components))


def _subjects(topics: Topics, sample: Sample, first_new: int) -> list[Subject]:
    """The subjects of all the documents that the topics miss, and that a new document has."""
    with Workers(sample.corpus.threads) as workers:
        found = unlike(small_subjects(topics, sample, workers), topics.word_counts)
    return [one for one in found if sample.owners[one.rows].max() >= first_new]


def _directions(components: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Unit vectors whose products are the topics' likeness. Words are weighted as they are for a label."""
    lifts = np.maximum(components, 1e-30) / (proportions(totals) + 1e-9)
    return unit(np.maximum(components * np.log(lifts), 0))
