"""Topics that start from a user's keywords, beside those that were found without them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from polytopic._messages.warnings import warn
from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import proportions
from polytopic.lda.em import Estimate
from polytopic.lda.topics import Topics

_ABOUT = 1 / 30  # A document counts as wholly about a list once this fraction of its tokens are keywords.
# Half of the corpus's word frequencies are subtracted from a seed at the first mean length, and all at the second.
_SHORT = 20, 60
_MEMORY = 0.5  # This fraction of a seed stays as a prior in EM, so that its topic does not drift to a larger subject.
_BACKGROUND = 0.02
_REST = 0.02  # Of the documents. A topic for everything else must be the largest of so many.
_ELSEWHERE = 1e-4  # The part of its uses that a keyword keeps in other topics.
# A topic has a seed's subject if their cosine exceeds the first, or it has the second times the seed's keyword rate.
_SAME, AS_RICH = 0.6, 0.5
_BROAD = 1 / 3  # Of the tokens. So large a topic holds the keywords of many subjects, and only the cosine counts.
_LEADING, _PROMINENT = 10, 50  # A word leads a topic, or is prominent in it, if it is among this many top words.
# A word is at home in a topic that has this fraction of its tokens, beyond what the topic's size would give.
_HOME = 0.3
_COMPANIONS = 2
_PASSES = 4  # Of EM, for a topic that is added to fitted ones.
_WIDELY = 0.02  # Keywords in this fraction of the documents are likelier to mark a subject, and need less evidence.
_BY_CHANCE = 0.05, 1.0  # How many words may pass as companions by chance: for rare keywords, and for widespread ones.


def keyword_columns(keywords: Mapping[Any, Any], names: Any, totals: np.ndarray) -> dict[Any, list[int]]:
    """Each list's columns, among the words that have `totals`. `names` are the columns' own, or None."""
    places, n_words = {name: column for column, name in enumerate(() if names is None else names)}, len(totals)
    found, occurs = {}, np.append(totals > 0, False)
    for name, words in keywords.items():
        if isinstance(words, str | Integral) or not len(words := list(words)):
            raise ValueError(f"keywords[{name!r}] must be a list of at least one word or column number, not {words!r}.")
        for word in words:
            if isinstance(word, str) and names is None:
                raise ValueError(f"The keyword {word!r} is a name, but X's columns have none. Give column numbers.")
            if not isinstance(word, str) and not (isinstance(word, Integral) and 0 <= int(word) < n_words):
                raise ValueError(f"The keyword {word!r} is none of X's column numbers, from 0 to {n_words - 1}.")
        columns = np.array([places.get(word, -1) if isinstance(word, str) else word for word in words])
        found[name] = np.unique(columns[occurs[columns]]).tolist()
        if absent := [str(word) for word, there in zip(words, occurs[columns], strict=True) if not there]:
            warn(f"These keywords of {name!r} never occur in X: {', '.join(absent)}.")
    return found


def no_subject(name: Any) -> str:
    return f"The documents have no subject that the keywords of {name!r} mark out, so no topic has that name."


def guide(
    counts: sparse.csr_array, lists: np.ndarray, unguided: Estimate, is_fixed: bool, refine: Callable[..., Estimate]
) -> tuple[Estimate, np.ndarray]:
    """Refit with a topic for each of the `lists` (lists × V, boolean). Return the estimate, and the lists that got one.

    A list gets no topic if its documents have nothing else in common, or if its topic turns out to be about something
    else. The lists' topics come first, and replace similar `unguided` topics. If the number of topics `is_fixed`, each
    replaces exactly one. Otherwise, if none would be left, the documents without keywords start one for all the rest.
    """
    weights, totals, homes = aboutness(counts, lists), counts.sum(axis=0), _homes(unguided.counts)
    chosen, seeds = _seeded(counts, weights, lists, homes)

    def guided(chosen: np.ndarray, others: np.ndarray) -> Estimate:
        start = np.vstack([seeds[chosen], others * ~lists[chosen].any(axis=0)])
        memory = np.pad(_MEMORY * (seeds + lists * totals)[chosen], ((0, len(others)), (0, 0)))
        topics = (1 - _BACKGROUND) * proportions(start) + _BACKGROUND * totals / totals.sum()
        return refine(topics, start.sum(axis=1) + 1, memory=memory)

    while len(chosen):
        likeness = _likeness(seeds[chosen], unguided.counts)
        if is_fixed:
            replaced = scipy.optimize.linear_sum_assignment(likeness, maximize=True)[1]
        else:
            rates = lists[chosen] @ proportions(unguided.counts).T
            as_rich = rates > AS_RICH * np.sum(proportions(seeds) * lists, axis=1, keepdims=True)[chosen]
            is_narrow = proportions(unguided.counts.sum(axis=1)) < _BROAD
            replaced = np.any((likeness > _SAME) | (is_narrow & (as_rich | (lists[chosen] @ homes.T))), axis=0)
        others = np.delete(unguided.counts, replaced, axis=0)
        rest = (weights[:, chosen].sum(axis=1) == 0).astype(np.float32)[np.newaxis] @ counts
        estimate = guided(chosen, rest) if rest.any() and not (is_fixed or len(others)) else None
        if estimate is None or estimate.documents[-1] < _REST * estimate.documents.sum():
            estimate = guided(chosen, others)
        if (held := _are_prominent(estimate.counts[: len(chosen)], lists[chosen])).all():
            return estimate, chosen
        chosen = chosen[held]
    return unguided, chosen


def taken_by_keywords(topics: Topics, counts: sparse.csr_array, columns: list[int]) -> np.ndarray | None:
    """The part of each word's uses that one more topic takes from fitted ones, which are held still.

    It grows from the keywords' `columns`, and is None if they mark out no subject.
    """
    lists, totals = np.isin(range(topics.n_words), columns)[np.newaxis], counts.sum(axis=0) / topics.token
    chosen, seeds = _seeded(counts, weights := aboutness(counts, lists), lists, _homes(topics.word_counts))
    if not len(chosen):
        return None
    others = proportions(np.where(lists, _ELSEWHERE, 1) * topics.components)
    own = seed = seeds[0] / topics.token
    rows, prior = counts[weights[:, 0] > 0], np.append(topics.prior, topics.prior.mean())
    for _ in range(_PASSES):
        topic = (1 - _BACKGROUND) * proportions(own + _MEMORY * seed) + _BACKGROUND * proportions(totals)
        own = replace(topics, components=np.vstack([others, topic]), prior=prior).word_counter()(rows)[-1]
    taken = np.where(lists[0], 1, own / np.maximum(totals, 1e-9)).clip(max=1 - _ELSEWHERE)
    return taken if _are_prominent((taken * totals)[np.newaxis], lists)[0] else None


def only_keywords(n_words: int, columns: list[int]) -> np.ndarray:
    """The same for a topic that is there already, and takes nothing but the keywords."""
    return np.isin(range(n_words), columns) * (1 - _ELSEWHERE)


def with_keywords_at_home(topics: Topics) -> Topics:
    """Each use of a keyword counts for its list's topic. EM leaves many with the topics of the words nearby."""
    if not topics.keywords:
        return topics
    is_home = np.zeros(topics.components.shape, dtype=bool)
    for row, columns in enumerate(topics.keywords.values()):
        is_home[row, columns] = True
    uses = topics.components * topics.proportions[:, np.newaxis]
    own, at_home = uses[:, (listed := is_home.any(axis=0))], is_home[:, listed]
    uses[:, listed] = own.sum(axis=0) * proportions(np.where(at_home, own, _ELSEWHERE * own).T).T
    return replace(topics, components=proportions(uses))


def _seeded(
    counts: sparse.csr_array, weights: np.ndarray, lists: np.ndarray, homes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The lists that seem to have a subject, and the word counts from which each list's topic starts."""
    chosen = np.flatnonzero((lists & homes.any(axis=0)).any(axis=1) | _have_companions(counts, weights, lists))
    seeds, totals = (counts.T @ weights).T, counts.sum(axis=0)
    common = np.interp(totals.sum() / counts.shape[0], _SHORT, [0.5, 1])  # A longer text holds other subjects too.
    return chosen, np.maximum(seeds - common * np.outer(seeds.sum(axis=1), totals / totals.sum()), seeds * lists)


def aboutness(counts: sparse.csr_array, lists: np.ndarray) -> np.ndarray:
    """How much each document is about each list, from 0 to 1. Lists whose keywords share a document divide it."""
    hits, lengths = counts @ lists.T.astype(np.float32), np.maximum(counts.sum(axis=1), 1e-9)[:, np.newaxis]
    return proportions(hits) * np.minimum(1, hits / lengths / _ABOUT)


def _homes(topics: np.ndarray) -> np.ndarray:
    """For each topic and word (K × V), whether it is one of the topic's top words, and occurs mainly in that topic."""
    sizes = topics.sum(axis=1, keepdims=True) / topics.sum()
    leading = topics >= np.sort(topics, axis=1)[:, -_LEADING:][:, :1]
    return leading & (topics > 0) & (topics >= 0.999 * (sizes + _HOME * (1 - sizes)) * topics.sum(axis=0))


def _have_companions(counts: sparse.csr_array, weights: np.ndarray, lists: np.ndarray) -> np.ndarray:
    """For each list, whether other words gather in its documents more than they would by chance."""
    members = weights > np.quantile(weights, 2 / 3, axis=0, method="lower")
    present = counts.sign()
    inside, overall = (present.T @ members.astype(np.float32)).T.astype(int), present.sum(axis=0).astype(int)
    chances = scipy.special.bdtrc(inside - 1, overall, inside.sum(axis=1, keepdims=True) / overall.sum())
    allowed = np.where(members.mean(axis=0) < _WIDELY, *_BY_CHANCE)[:, np.newaxis] / np.count_nonzero(overall)
    return np.sum((chances < allowed) & ~lists, axis=1) >= _COMPANIONS


def _likeness(seeds: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """The cosines between the square roots of their word frequencies, after subtracting those of the corpus."""
    centre = np.sqrt(topics.sum(axis=0) / topics.sum())
    ours, theirs = (unit(np.sqrt(proportions(rows)) - centre) for rows in (seeds, topics))
    return ours @ theirs.T


def _are_prominent(topics: np.ndarray, lists: np.ndarray) -> np.ndarray:
    """Whether each topic's keywords, counted as one word, are among its commonest."""
    own = np.sum(topics * lists, axis=1)
    return (own >= 1) & (np.sum(topics > own[:, np.newaxis], axis=1) < _PROMINENT)
