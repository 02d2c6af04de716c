"""A user's edits, kept as a log over the fitted topics. Those never change, which makes undo simple.

Whatever there is for each fitted topic, such as its words or its shares, is edited by replaying the log on it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import chain, count, islice
from operator import attrgetter, itemgetter
from typing import Any, Literal, Self, TypeVar

import numpy as np
from scipy import sparse

from polytopic.batches import Batch
from polytopic.geometry.rows import padded, proportions, with_width
from polytopic.geometry.simplex import Simplex
from polytopic.lda.em import known_words
from polytopic.lda.measuring import by_document
from polytopic.lda.topics import Topics

T = TypeVar("T")

JOINT = " + "  # Between the names of topics that were merged.

_KEYS = "kind", "topics", "name", "fractions", "label", "words"

_TRACE = 0.005  # A smaller share of a split topic is divided by the parts' sizes, without a look at the document.
_MOVED = 0.001  # A document keeps its shares if keywords move a smaller part of its words.
_LEAST = 1e-6  # Of each word's uses. A topic from keywords gets this much, since no word may be impossible in a topic.
_ENTRIES_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class Edit:
    """One change to some `topics`, which are given by their numbers in increasing order.

    "rename" and "describe" set its topic's name or description to `name`, or remove it if that is None. A merge keeps
    the first topic's number. A split divides the first topic among all the listed ones, and `fractions` (parts × words)
    gives each part's share of each word. "keywords" gives the columns `words` to its topic, which may be new, and
    `fractions` (1 × words) is the part of each word's uses that it takes from the other topics.
    """

    kind: Literal["rename", "describe", "merge", "split", "keywords", "drop"]
    topics: list[int]
    name: str | None = None
    fractions: np.ndarray | None = None
    label: list[int] = field(default_factory=list)  # The columns of a topic's telling words when it got its name.
    words: list[int] = field(default_factory=list)
    simplex: Simplex | None = None  # Of a split's parts, if the documents have embeddings.

    def to_saved(self) -> dict[str, Any]:
        simplex = self.simplex and self.simplex.to_saved()
        return dict(zip(_KEYS, attrgetter(*_KEYS)(self), strict=True), simplex=simplex)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        edit = cls(*itemgetter(*_KEYS)({"words": []} | saved))
        return replace(edit, simplex=Simplex.from_saved(saved.get("simplex")))

    @property
    def reshapes(self) -> bool:
        """Whether it changes the topics themselves, and not only what is said of them."""
        return self.kind not in ("rename", "describe")

    @property
    def reassigns(self) -> bool:
        """Whether it gives words to other topics, so that the documents must be looked at again."""
        return self.fractions is not None

    def taken(self, n_words: int) -> np.ndarray:
        """The part of each word's uses that keywords move. Words added since then stay where they are."""
        assert self.fractions is not None
        return padded(self.fractions[0, :n_words], n_words)

    def gathered(self, word_counts: dict[int, np.ndarray], least: float = 0.0) -> dict[int, np.ndarray]:
        """Every topic's word counts, once the keywords' topic has taken at `least` this part of each word."""
        taken = np.maximum(self.taken(len(next(iter(word_counts.values())))), least)
        return _moved(self, word_counts, [taken] * len(word_counts))

    def divided(self, word_counts: np.ndarray) -> np.ndarray:
        """The word counts of each part of a split topic. Words added since then are divided by the parts' sizes."""
        assert self.fractions is not None
        known = self.fractions[:, : len(word_counts)] * word_counts[: self.fractions.shape[1]]
        sizes = known.sum(axis=1) + 1e-30
        return np.hstack([known, np.outer(sizes / sizes.sum(), word_counts[known.shape[1] :])])


@dataclass(frozen=True)
class Edits:
    """All the edits so far. Each of the `steps` is a list of edits that were made together, and are undone together.

    Updates and edits both add topics, and take their numbers from one sequence. `numbers` lists the numbers of the
    fitted topics that existed when an edit last did so, and `unused` is the first number that was still free after it.
    """

    steps: list[list[Edit]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    unused: int = 0

    # The log.

    @property
    def all(self) -> list[Edit]:
        return list(chain.from_iterable(self.steps))

    @property
    def reshape(self) -> bool:
        return any(edit.reshapes for edit in self.all)

    @property
    def reassign(self) -> bool:
        return any(edit.reassigns for edit in self.all)

    def with_step(self) -> Self:
        return replace(self, steps=[*self.steps, []])

    def extended(self, *edits: Edit) -> Self:
        """With more edits in the last step."""
        return replace(self, steps=[*self.steps[:-1], [*self.steps[-1], *edits]])

    def undone(self) -> Self:
        if not self.steps:
            raise ValueError("There is no edit to undo.")
        return replace(self, steps=self.steps[:-1])

    def with_numbers(self, n_fitted: int, wanted: int) -> tuple[Self, list[int]]:
        """Set aside some numbers that no topic has ever had."""
        first = self.unused + n_fitted - len(self.numbers)
        return replace(self, numbers=self.of_fitted(n_fitted), unused=first + wanted), [*range(first, first + wanted)]

    def of_fitted(self, n_fitted: int) -> list[int]:
        """The numbers of the first fitted topics."""
        return list(islice(chain(self.numbers, count(self.unused)), n_fitted))

    def labels(self, n_fitted: int) -> dict[int, list[int]]:
        """By its row, each edited topic's `label` when it was last named. That is empty if it was also reshaped."""
        labels: dict[int, list[int]] = {}
        for edit in sorted(self.all, key=attrgetter("reshapes")):
            labels |= dict.fromkeys(edit.topics, edit.label)
        return {row: labels[number] for row, number in enumerate(self.of_fitted(n_fitted)) if number in labels}

    def to_saved(self) -> dict[str, Any]:
        """The keys belong to the format of model files, and stay when a field is renamed."""
        steps = [list(map(Edit.to_saved, step)) for step in self.steps]
        return {"steps": steps, "numbers": self.numbers, "unused": self.unused}

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        return cls([list(map(Edit.from_saved, step)) for step in saved["steps"]], saved["numbers"], saved["unused"])

    # Replaying it.

    def replay(
        self,
        fitted: Sequence[T] | np.ndarray,
        merge: Callable[[list[T]], T],
        split: Callable[[Edit, T], Iterable[T]],
        gather: Callable[[Edit, dict[int, T]], dict[int, T]],
    ) -> dict[int, T]:
        """Apply the edits to one value for each fitted topic. The result is keyed by number, and has dropped topics.

        The values may be those of the first topics alone, from before an update added others. `gather` gets them all,
        and returns those that keywords change.
        """
        values = dict(zip(self.of_fitted(len(fitted)), fitted, strict=True))
        for edit in self.all:
            present = [topic for topic in edit.topics if topic in values]
            if edit.kind == "merge" and present:
                values[edit.topics[0]] = merge([values.pop(topic) for topic in present])
            elif edit.kind == "split" and present:
                values.update(zip(edit.topics, split(edit, values[edit.topics[0]]), strict=True))
            elif edit.kind == "keywords":
                values |= gather(edit, values)
        return dict(sorted(values.items()))

    def kept(self, values: dict[int, T]) -> dict[int, T]:
        """Remove the dropped topics from `values`."""
        dropped = {topic for edit in self.all if edit.kind == "drop" for topic in edit.topics}
        return {topic: value for topic, value in values.items() if topic not in dropped}

    def origins(self, n_fitted: int) -> dict[int, str]:
        """By the number of each topic that is kept, a key such as `4+7` that changes whenever its content does."""

        def split(edit: Edit, _: str) -> list[str]:
            return [f"{edit.topics[1]}/{number}" for number in edit.topics]

        def gather(edit: Edit, keys: dict[int, str]) -> dict[int, str]:
            return {topic: "~".join(map(str, [keys.get(topic, topic), *edit.words])) for topic in edit.topics}

        return self.kept(self.replay(list(map(str, self.of_fitted(n_fitted))), "+".join, split, gather))

    def successors(self) -> dict[int, int]:
        """For each number that a merge has taken away, the topic that holds it now, unless that was dropped."""
        found: dict[int, int] = {}
        for first, *others in (edit.topics for edit in self.all if edit.kind == "merge"):
            found = {old: first if new in others else new for old, new in found.items()} | dict.fromkeys(others, first)
        kept = self.kept({new: new for new in found.values()})
        return {old: new for old, new in found.items() if new in kept}

    def names(self, first: Sequence[Any]) -> dict[int, Any]:
        """Each named topic's name, starting from the names of the `first` fitted topics, which come from keywords."""
        return self._said("rename", dict(enumerate(first)), JOINT)

    def descriptions(self) -> dict[int, str]:
        return self._said("describe", {}, "\n\n")

    def _said(self, kind: str, texts: dict[int, Any], joint: str) -> dict[int, Any]:
        """A merge keeps what was said of each of its topics."""
        for edit in self.all:
            if edit.kind == kind:
                texts[edit.topics[0]] = edit.name
            elif edit.kind == "merge":
                texts[edit.topics[0]] = joint.join(dict.fromkeys(filter(None, [texts.pop(n, "") for n in edit.topics])))
        return {topic: text for topic, text in texts.items() if text}

    def word_counts(self, fitted: np.ndarray) -> np.ndarray:
        """Turn the word counts of the fitted topics (K × V) into those of the edited topics."""
        if not self.reshape:
            return fitted
        rows = self.kept(self.replay(fitted, _summed, Edit.divided, Edit.gathered))
        return np.array([*rows.values()], dtype=fitted.dtype)

    def topics(self, fitted: Topics, dropped: bool = False) -> tuple[Topics, list[int]]:
        """The edited topics, perhaps with the `dropped` ones; and the number of each."""
        if not self.reshape:
            return fitted, self.of_fitted(len(fitted))
        gather = partial(Edit.gathered, least=_LEAST)
        rows = self.replay(fitted.components * fitted.prior[:, np.newaxis], _summed, Edit.divided, gather)
        rows = rows if dropped else self.kept(rows)
        weights, unseen = np.array([*rows.values()]).reshape(-1, fitted.n_words), ~known_words(fitted.components)
        components = weights / (prior := weights.sum(axis=1))[:, np.newaxis]
        components[:, unseen] = fitted.components[0, unseen]
        return replace(fitted, components=components, prior=prior, keywords={}, simplex=None), list(rows)

    # Replaying it on documents' shares. Merged shares are added up and a split one is divided, so the others stay.

    def divisions(self, fitted: Topics, batch: Batch, threads: int | None) -> dict[int, np.ndarray]:
        """How a measured batch's documents divide their shares in each split, by the number of its second part.

        For keywords, it is the part of each topic's share that moves, by the edit's `_key`.

        This is the only slow part of an edit, so a batch keeps it, and one that it has already is not found again.
        """
        known, found = batch.divisions, {}

        def split(edit: Edit, whole: np.ndarray) -> np.ndarray:
            key, so_far = edit.topics[1], self._first(self.all.index(edit) + 1)
            found[key] = known[key] if key in known else so_far._last_division(fitted, batch, whole, threads)
            return found[key].T * whole

        def gather(edit: Edit, columns: dict[int, np.ndarray]) -> dict[int, np.ndarray]:
            key, so_far = self._key(edit), self._first(self.all.index(edit) + 1)
            found[key] = known[key] if key in known else so_far._last_moves(fitted, batch, sorted(columns), threads)
            return _moved(edit, columns, found[key].T)

        if self.reassign:
            self.replay(batch.shares.T, _summed, split, gather)
        return found

    def shares(self, fitted: np.ndarray, divisions: dict[int, np.ndarray], n_fitted: int) -> np.ndarray:
        """From the `fitted` shares of the first topics. A later topic has NaN, and a drop rescales the others."""
        if not self.reshape and fitted.shape[1] == n_fitted:
            return fitted
        columns = self.replay(
            fitted.T,
            _summed,
            lambda edit, whole: divisions[edit.topics[1]].T * whole,
            lambda edit, columns: _moved(edit, columns, divisions[self._key(edit)].T),
        )
        unmeasured = np.full(len(fitted), np.nan, dtype=fitted.dtype)
        shares = np.column_stack([columns.get(number, unmeasured) for number in self.origins(n_fitted)])
        if len(self.kept(columns)) < len(columns):
            shares /= np.maximum(np.nansum(shares, axis=1, keepdims=True), 1e-30)
        return shares

    def shares_of_rows(self, fitted: Topics, batch: Batch, shares: np.ndarray, threads: int | None) -> np.ndarray:
        """Both steps, for documents that have one row each, and these `shares` of the fitted topics."""
        return self.shares(shares, self.divisions(fitted, batch.changed(shares=shares), threads), len(fitted))

    def _last_division(self, fitted: Topics, batch: Batch, whole: np.ndarray, threads: int | None) -> np.ndarray:
        topics, numbers = self.topics(fitted, dropped=True)
        places, rows = np.searchsorted(numbers, self.all[-1].topics), np.flatnonzero(whole[batch.owners] >= _TRACE)
        if simplex := self.all[-1].simplex:
            own = Batch.of_counts(batch.counts[rows], embeddings=batch.embeddings[rows])
            shares, lengths = replace(topics, simplex=simplex).measure(own, threads)
        else:
            shares, lengths = topics.shares(batch.counts[rows], threads)
            shares = shares[:, places]
        parts, has_words = by_document(batch.owners[rows], batch.size, shares, lengths)
        parts = np.where(has_words[:, np.newaxis], parts, topics.prior[places])
        return (parts / parts.sum(axis=1, keepdims=True)).astype(np.float32)

    def _last_moves(self, fitted: Topics, batch: Batch, numbers: list[int], threads: int | None) -> np.ndarray:
        """What the keywords' topic gains in a document comes from those of the `numbers` that lose by the edit."""
        edit, counts = self.all[-1], batch.counts
        lengths, moved = (
            np.bincount(batch.owners, counts @ weights, batch.size)
            for weights in (np.ones(counts.shape[1]), edit.taken(counts.shape[1]))
        )
        is_touched = moved >= _MOVED * lengths
        rows = np.flatnonzero(is_touched[batch.owners])

        def measured(edits: Self) -> np.ndarray:
            """With the keywords' topic last."""
            topics, own = edits.topics(fitted, dropped=True)
            shares, has_words = by_document(batch.owners[rows], batch.size, *topics.shares(counts[rows], threads))
            shares[is_touched & ~has_words] = topics.proportions
            places = [own.index(number) if number in own else -1 for number in [*numbers, *edit.topics]]
            return padded(shares, len(own) + 1)[:, places]

        before = measured(self._first(-1))
        change = measured(self) - before
        if fitted.simplex:  # Its shares are not those of the words, so every topic gives the same part.
            part = np.clip(change[:, -1:] / np.maximum(1 - before[:, -1:], 1e-30), 0, 1)
            return np.repeat(part, len(numbers), axis=1).astype(np.float32)
        lost = proportions(np.maximum(-change[:, :-1], 0)) * np.maximum(change[:, -1:], 0)
        return np.minimum(lost / np.maximum(before[:, :-1], 1e-30), 1).astype(np.float32)

    def _first(self, count: int) -> Self:
        return replace(self, steps=[self.all[:count]])

    def _key(self, edit: Edit) -> int:
        """Its place in the log, counted down from −1 so that it is no topic's number."""
        return -1 - self.all.index(edit)


def own_tokens(
    topics: Topics, place: int, counts: sparse.csr_array, rng: np.random.Generator, threads: int | None
) -> sparse.csr_array:
    """What a split is fitted to: rows with a fair share of the topic, each token kept by the chance that it is its."""
    shares, _ = topics.shares(counts := with_width(counts, topics.n_words), threads)
    fair = shares[:, place] >= min(shares[:, place].mean() / 2, 0.25)
    entries, shares, by_word = counts[fair].tocoo(), shares[fair], np.ascontiguousarray(topics.components.T)
    chances = np.empty(entries.nnz)
    for first in range(0, entries.nnz, _ENTRIES_AT_ONCE):
        part = slice(first, first + _ENTRIES_AT_ONCE)
        weights = shares[entries.row[part]] * by_word[entries.col[part]]
        chances[part] = weights[:, place] / np.maximum(weights.sum(axis=1), 1e-300)
    drawn = np.floor(chances * entries.data / topics.token + rng.random(entries.nnz))
    tokens = sparse.csr_array((drawn, entries.coords), entries.shape)
    tokens.eliminate_zeros()
    return tokens[np.diff(tokens.indptr) > 0]


def _summed(rows: list[np.ndarray]) -> np.ndarray:
    return reduce(np.add, rows)


def _moved(edit: Edit, values: dict[int, np.ndarray], parts: Iterable[np.ndarray]) -> dict[int, np.ndarray]:
    """Each topic, in rising order, gives one of the `parts` of its values to the keywords' topic."""
    given = {topic: values[topic] * part for topic, part in zip(sorted(values), parts, strict=True)}
    left = {topic: values[topic] - own for topic, own in given.items()}
    return left | {topic: left.get(topic, 0) + _summed([*given.values()]) for topic in edit.topics}
