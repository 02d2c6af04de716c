"""Themes: the topics, grouped into a tree that can be cut at any number of branches."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import proportions

_FEWEST, _MOST = 5, 10  # Themes in the default cut.


@dataclass(frozen=True)
class Themes:
    """The order in which K topics of these `sizes` join. Join n makes branch K + n from the two in `joins[n]`.

    Edited topics have the default cut that they `inherited` from the fitted ones.
    """

    joins: np.ndarray
    sizes: np.ndarray
    inherited: np.ndarray | None = None

    @classmethod
    def of_topics(cls, word_counts: np.ndarray, shares: np.ndarray) -> Self:
        """Ward's tree, in which topics are near if they use the same words and occur in the same documents.

        Parameters
        ----------
        word_counts : ndarray of shape (n_topics, n_words)
            How often each topic has each word.
        shares : ndarray of shape (n_documents, n_topics)
            The shares of the documents, or of a sample. A missing one counts as 0.
        """
        sizes = word_counts.sum(axis=1, dtype=np.float64)
        if len(sizes) == 1:
            return cls(np.empty((0, 2), dtype=np.intp), sizes)
        # Roots keep a few frequent words, or a few pure documents, from deciding.
        words = np.sqrt(proportions(word_counts.astype(np.float64)))
        documents = np.sqrt(np.nan_to_num(shares), dtype=np.float64).T
        views = words - np.average(words, axis=0, weights=sizes + 1), documents - documents.mean(axis=1, keepdims=True)
        by_words, by_documents = (points @ points.T for points in map(unit, views))
        products = by_words + by_documents  # Distances come many times faster from these than from `pdist`.
        squares = np.add.outer(lengths := products.diagonal(), lengths) - 2 * products
        distances = squareform(np.sqrt(np.maximum(squares, 0)), checks=False)
        return cls(linkage(distances, "ward")[:, :2].astype(np.intp), sizes)

    def of_heirs(self, fitted: np.ndarray, edited: np.ndarray, sources: Sequence[list[int]]) -> Self:
        """The tree of edited topics, from the word counts of both kinds. An edit thus moves no other topic.

        Each takes the place of the fitted topic that has the most of its words, among those that are its `sources`.
        """
        leaves = [
            rows[int(np.minimum(fitted[rows], own).sum(axis=1).argmax())]
            for own, rows in zip(edited, sources, strict=True)
        ]
        joins: list[tuple[int, int]] = []

        def joined(first: int | None, second: int | None) -> int | None:
            if first is None or second is None:
                return second if first is None else first
            joins.append((first, second))
            return len(leaves) + len(joins) - 1

        branches: list[int | None] = [None] * len(fitted)  # For each of ours, the one that stands for it, if any.
        for topic, leaf in enumerate(leaves):
            branches[leaf] = joined(branches[leaf], topic)
        for first, second in self.joins:
            branches.append(joined(branches[first], branches[second]))
        inherited = np.unique(self.cut()[leaves], return_inverse=True)[1]
        return type(self)(
            np.array(joins, dtype=np.intp).reshape(-1, 2), edited.sum(axis=1, dtype=np.float64), inherited
        )

    @property
    def default(self) -> int:
        """As many themes as a reader takes in at a glance: √(2K), within 5 to 10."""
        if self.inherited is not None:
            return int(self.inherited.max()) + 1
        return min(len(self.sizes), int(np.clip(round(np.sqrt(2 * len(self.sizes))), _FEWEST, _MOST)))

    def cut(self, count: int | None = None) -> np.ndarray:
        """Each topic's theme, when there are `count`. Themes are numbered from 0, the one with the most words first."""
        n_topics, count = len(self.sizes), self.default if count is None else count
        if not (isinstance(count, Integral) and 1 <= count <= n_topics):
            raise ValueError(f"The number of themes must be a whole number from 1 to {n_topics}, not {count!r}.")
        if self.inherited is not None and count == self.default:
            return self.inherited
        branches = np.arange(n_topics)
        for branch, pair in enumerate(self.joins[: n_topics - count], start=n_topics):
            branches[np.isin(branches, pair)] = branch
        themes = np.unique(branches, return_inverse=True)[1]
        return np.argsort(np.argsort(-np.bincount(themes, self.sizes), kind="stable"))[themes]

    def word_counts(self, of_topics: np.ndarray, count: int | None = None) -> np.ndarray:
        """The word counts of each theme of a cut, from those of the topics."""
        themes = self.cut(count)
        return np.array([of_topics[themes == theme].sum(axis=0) for theme in range(themes.max() + 1)])
