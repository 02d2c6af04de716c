"""The fit to documents that have sentence embeddings: communities, the simplex of their centres, and its words."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.batches import Batch, Corpus
from polytopic.geometry.cloud import unit
from polytopic.geometry.communities import ALONE, communities, members_of, modularity, nearest, so_many_communities
from polytopic.geometry.rows import proportions, stacked, with_width
from polytopic.geometry.simplex import Simplex, directions
from polytopic.lda.em import smoothed, spread_prior
from polytopic.lda.emphasis import emphasis_for
from polytopic.lda.few import has_structure
from polytopic.lda.keywords import aboutness
from polytopic.lda.sampling import tickets_of
from polytopic.lda.topics import Topics

_DRAWN = 10_000  # Rows. The graph costs their square, and more of them hardly move a centre.
_NEIGHBOURS, _FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 20, 8, 30
_TRIALS = 4  # The best of several depends less on the seed.
_FEWEST = 6  # Distinct rows for a graph.
_STOCK = 8, 0.01  # Equal rows that may be a topic: so many, and such a part of all.
_ROWS_OF_A_LANGUAGE = 50  # Fewer would not average out their subjects.
_TESTED, _NOISES = 300, 3
_BEYOND_NOISE = (60, 100, 300), (1.2, 1.3, 1.55)  # For so many rows, more than texts of shuffled words reach.
_SEEDS, _ALIKE, _CLAIMED, _GROWTH = 3, 2, 0.3, 2
_NEW = 0.8  # A community with this part of new rows is a new subject.
_STRENGTH = 0.1  # The mean α of the topics' words, which only place the words of a text.


@dataclass(frozen=True)
class Drawn:
    """Rows that have an embedding and are no near-copies, with their `counts`, documents and `languages`."""

    counts: sparse.csr_array
    embeddings: np.ndarray
    owners: np.ndarray
    languages: np.ndarray

    def points(self) -> np.ndarray:
        """Directions from the centre of each row's own language, so that a language draws no rows together."""
        centres = np.tile(self.embeddings.mean(axis=0, dtype=np.float64), (self.languages.max() + 2, 1))
        for language in np.flatnonzero(np.bincount(self.languages + 1)[1:] >= _ROWS_OF_A_LANGUAGE):
            centres[language] = self.embeddings[self.languages == language].mean(axis=0, dtype=np.float64)
        return directions(self.embeddings, centres[self.languages])

    def as_corpus(self, rows: np.ndarray, threads: int | None) -> Corpus:
        columns = {"embeddings": self.embeddings[rows], "languages": self.languages[rows]}
        return Corpus([Batch.of_counts(self.counts[rows], **columns)], threads)


def draw_embedded(corpus: Corpus, weights: np.ndarray | None = None) -> Drawn:
    """As many rows as a graph can hold, in proportion to their documents' `weights`, which by default are equal."""
    weights = np.ones(corpus.size) if weights is None else weights
    chances = weights * _DRAWN / max(1, sum(weights[own][batch.owners].sum() for own, batch in corpus.slices()))
    own = (chances[documents] for documents, _ in corpus.slices())
    drawn = corpus.map(_drawn, "Drawing a sample", own, corpus.starts, tickets_of(corpus))
    counts, lots, *others = zip(*drawn, strict=True)
    order = np.argsort(np.concatenate(lots))
    return Drawn(stacked(counts)[order], *(np.concatenate(column)[order] for column in others))


def fit_embedded(
    corpus: Corpus, n_topics: int | None, resolution: float, keywords: dict[Any, list[int]], rng: np.random.Generator
) -> Topics:
    """Topics from keywords come first, and the others follow from the largest down."""
    if not len((drawn := draw_embedded(corpus)).owners):
        raise ValueError("The embeddings are all zeros.")
    with Workers(corpus.threads) as workers:
        labels = _communities(drawn, n_topics, resolution, rng, workers)
        labels = np.append(np.argsort(np.argsort(-members_of(labels).sum(axis=1), kind="stable")), ALONE)[labels]
        if keywords:
            labels, keywords = _guided(drawn, labels, keywords, n_topics, workers)
        return _with_words(corpus, Simplex.of_communities(drawn.embeddings, labels), keywords)


def update_embedded(
    topics: Topics, corpus: Corpus, first_new: int, resolution: float | None, rng: np.random.Generator
) -> Topics:
    """Each topic keeps its row and its documents, but for those of the communities that become new topics.

    Those are the subjects of the documents from number `first_new`. With a `resolution`, they are also the
    communities of a fresh fit that no topic accounts for.
    """
    assert topics.simplex is not None
    weights = np.ones(corpus.size)
    weights[first_new:] = max(1, first_new / (corpus.size - first_new) / 4)  # A small update must show too.
    drawn = draw_embedded(corpus, weights if corpus.size > _DRAWN else None)
    with Workers(corpus.threads) as workers:
        labels = topics.simplex.shares(drawn.embeddings, workers).argmax(axis=1)
        fresh = _communities(drawn, None, resolution or 1, rng, workers)
        members = members_of(fresh)
        overlaps = (members_of(labels, len(topics)) @ members.T).toarray()
        old, new = (members @ own.astype(np.float32) for own in (drawn.owners < first_new, drawn.owners >= first_new))
        matches = scipy.optimize.linear_sum_assignment(overlaps, maximize=True)
        is_matched = np.isin(range(len(new)), matches[1][overlaps[matches] > 0])
        is_subject = old / max(1, old.sum()) < (1 - _NEW) ** 2 * new / max(1, new.sum())
        added = np.flatnonzero((is_subject & (new >= _NEW * (old + new))) | (~is_matched & bool(resolution)))
        labels = np.where(np.isin(fresh, added), len(topics) + np.searchsorted(added, fresh), labels)
        if topics.keywords:
            seeds = _seeds(drawn.counts, topics.keywords)
            labels = np.where(seeds == ALONE, labels, seeds)
        # Each old vertex stands in for one document, so that a topic which has lost all of them keeps its place.
        radius = np.linalg.norm(drawn.embeddings - topics.simplex.centre, axis=1).mean()
        stand_ins = (topics.simplex.centre + radius * unit(topics.simplex.vertices)).astype(drawn.embeddings.dtype)
        lost = np.setdiff1d(range(len(topics)), labels)
        labels = _renumbered(np.append(labels, lost))
        simplex = Simplex.of_communities(np.vstack([drawn.embeddings, stand_ins[lost]]), labels)
        return _with_words(corpus, simplex, topics.keywords)


def _drawn(batch: Batch, chances: np.ndarray, first: int, tickets: np.ndarray) -> tuple[Any, ...]:
    embeddings, rows = batch.embeddings, np.flatnonzero(~batch.is_copy)
    rows = rows[is_drawn := (tickets < chances[batch.owners[rows]]) & embeddings[rows].any(axis=1)]
    languages = batch.languages[rows] if len(batch.languages) else np.full(len(rows), -1, np.int8)
    return batch.counts[rows], tickets[is_drawn], embeddings[rows], first + batch.owners[rows], languages


def _communities(
    drawn: Drawn, asked: int | None, resolution: float, rng: np.random.Generator, workers: Workers
) -> np.ndarray:
    """Each row's community. Equal rows are one point, which is a community only if it is far from all others."""
    keys = np.ascontiguousarray(drawn.embeddings).view(f"V{drawn.embeddings[0].nbytes}").ravel()
    _, firsts, places, repeats = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    points, seed = drawn.points()[firsts], int(rng.integers(1 << 31))
    labels = np.full(size := len(points), ALONE)
    if size < _FEWEST:
        count = asked or max(1, int(np.sum(repeats > 1)))
        return _of_rows(points, places, labels, count)
    neighbours = nearest(points, min(_MOST_NEIGHBOURS, size // 3), workers)
    if not asked:
        counts = drawn.counts[rng.permutation(np.flatnonzero(np.diff(drawn.counts.indptr)))]
        if not (_stand_out(points, rng, workers) or (counts.shape[0] > 1 and has_structure(counts, rng, workers))):
            return np.zeros(len(places), dtype=np.intp)
        labels = communities(neighbours.graph(min(_NEIGHBOURS, round(1.2 * size**0.5))), 1, seed, _TRIALS)
        closeness = neighbours.cosines[:, :_SEEDS].mean(axis=1)
        is_stock = (repeats >= max(_STOCK[0], _STOCK[1] * len(places))) & (closeness < np.quantile(closeness, 0.1))
        labels = _renumbered(np.where(is_stock, size + np.arange(size), labels))
    if (count := asked or max(1, min(size, round(resolution * (labels.max() + 1))))) != labels.max() + 1:
        labels = so_many_communities(neighbours.graph(max(_FEWEST_NEIGHBOURS, size // (3 * count))), count, seed)
    return _of_rows(points, places, labels, count)


def _of_rows(points: np.ndarray, places: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Exactly `count` communities of the rows. Equal rows are parted only if the distinct points are too few."""
    return _filled(points[places], _filled(points, labels, min(count, len(points)))[places], count)


def _stand_out(points: np.ndarray, rng: np.random.Generator, workers: Workers) -> bool:
    """Whether the points form far plainer communities than they do once each principal coordinate is shuffled.

    This is the second opinion on texts whose words show no structure.
    """
    tested = points[rng.permutation(len(points))[:_TESTED]]
    left, values, _ = np.linalg.svd(tested - tested.mean(axis=0), full_matrices=False)
    count = min(round(1.7 * len(tested) ** 0.5), len(tested) // 3)
    clouds = [left * values, *(rng.permuted(left, axis=0) * values for _ in range(_NOISES))]
    own, *noises = workers.map(lambda cloud: modularity(nearest(unit(cloud), count, Workers()).graph(count)), clouds)
    return bool(own > np.interp(len(tested), *_BEYOND_NOISE) * np.mean(noises))


def _filled(points: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """While there are under `count` communities, the point that is least like them all starts another."""
    labels = labels.copy()
    while (found := labels.max() + 1) < count:
        likeness = np.max(points @ unit(members_of(labels) @ points).T, axis=1, initial=-1)
        is_needed = np.append(np.bincount(labels[labels != ALONE], minlength=found) == 1, False)[labels]
        labels[np.argmin(likeness + 3 * is_needed)] = found
    return labels


def _seeds(counts: sparse.csr_array, keywords: dict[Any, list[int]]) -> np.ndarray:
    """The list of keywords that each row is most about, or `ALONE`."""
    about = aboutness(counts, np.array([np.isin(range(counts.shape[1]), own) for own in keywords.values()]))
    return np.where(about.sum(axis=1) >= 0.5, about.argmax(axis=1), ALONE)


def _guided(
    drawn: Drawn, labels: np.ndarray, keywords: dict[Any, list[int]], asked: int | None, workers: Workers
) -> tuple[np.ndarray, dict[Any, list[int]]]:
    """With a first community for each list whose rows are more alike than chance has them; and those lists.

    It takes over the community that its rows fill most, and then any row that lies nearest to it.
    """
    seeds = members_of(_seeds(drawn.counts, keywords), len(keywords))
    sums, sizes = seeds @ drawn.points(), seeds.sum(axis=1)
    is_subject = (sizes >= _SEEDS) & (
        np.sum(sums**2, axis=1) > np.minimum(_ALIKE, sizes**0.5) * sizes * (1 - sizes / len(labels))
    )
    if not (
        keywords := {name: own for (name, own), is_one in zip(keywords.items(), is_subject, strict=True) if is_one}
    ):
        return labels, {}
    seeds, members = _seeds(drawn.counts, keywords), members_of(labels)
    filled = (members_of(seeds, len(keywords)) @ members.T).toarray() / members.sum(axis=1)
    lists, taken = scipy.optimize.linear_sum_assignment(filled, maximize=True)
    numbers = np.append(len(keywords) + np.arange(members.shape[0]), ALONE)
    numbers[taken] = np.where(filled[lists, taken] >= _CLAIMED, lists, numbers[taken])
    others = np.flatnonzero(numbers >= len(keywords))
    numbers[others[len(others) if asked is None else asked - len(keywords) :]] = ALONE  # The smallest make room.
    labels = numbers[labels]
    for _ in range(_GROWTH):
        labels = _renumbered(np.where(seeds == ALONE, labels, seeds))
        labels = Simplex.of_communities(drawn.embeddings, labels).shares(drawn.embeddings, workers).argmax(axis=1)
    labels = _renumbered(np.where(seeds == ALONE, labels, seeds))
    return _filled(unit(drawn.embeddings.astype(np.float32)), labels, asked or 1), keywords


def _renumbered(labels: np.ndarray) -> np.ndarray:
    return np.where(labels == ALONE, ALONE, np.searchsorted(np.unique(labels[labels != ALONE]), labels))


def _with_words(corpus: Corpus, simplex: Simplex, keywords: dict[Any, list[int]]) -> Topics:
    """A row's words go to its topics by the squares of its shares, since its small shares are mostly noise."""
    width = max(batch.counts.shape[1] for batch in corpus.batches)
    counts = corpus.total(
        partial(_word_counts, simplex, width, corpus.threads_for_a_batch), "Finding the topics' words"
    )
    sizes, lengths = counts.sum(axis=1) + 1e-9, corpus.batches[0].counts.sum(axis=1)
    emphasis = emphasis_for(np.maximum(lengths, 1), 0)
    return Topics(
        smoothed(counts),
        spread_prior(_STRENGTH * len(sizes), sizes),
        float(sizes.sum()),
        1.0,
        emphasis,
        keywords,
        simplex,
    )


def _word_counts(simplex: Simplex, width: int, threads: int, batch: Batch) -> np.ndarray:
    with Workers(threads) as workers:
        weights = proportions(simplex.shares(batch.embeddings, workers) ** 2) * ~batch.is_copy[:, np.newaxis]
    return (with_width(batch.counts, width).T @ weights).T
