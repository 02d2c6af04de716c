"""What follows from a `State`, computed when it is first needed. All of it shows the topics as they are edited."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np

from polytopic.analysis.state import Example, Span, State
from polytopic.analysis.summaries import labels, shares, wording, words
from polytopic.analysis.summaries.examples import edited_examples
from polytopic.analysis.summaries.languages import Languages, in_each_language
from polytopic.analysis.summaries.themes import Themes
from polytopic.batches import Batch, Corpus
from polytopic.geometry.rows import padded
from polytopic.io.spellings import note_spellings, spelling_key, usual_spellings
from polytopic.io.titles import title_column
from polytopic.lda.edits import JOINT
from polytopic.lda.measuring import average_shares

_SHARES_FOR_THEMES = 4_000_000


@dataclass
class Unedited:
    """What is slow to find for the topics as they were fitted, and from which any edit of them can start."""

    themes: Themes | None = None
    span_counts: dict[int, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True)
class Findings:
    """Whatever is listed by topic has an entry for each of `numbers`."""

    state: State
    unedited: Unedited = field(default_factory=Unedited, compare=False)

    _SLOW: ClassVar[tuple[str, ...]] = "themes", "labels", "coherence", "spans"  # No name or description changes these.

    def after(self, state: State) -> Self:
        """For a later state. Whatever its edits leave as it was is not computed again."""
        if state.topics is not self.state.topics:
            return type(self)(state)
        later = type(self)(state, self.unedited)
        ours, theirs = ([edit for edit in own.edits.all if edit.reshapes] for own in (self.state, state))
        vars(later).update({name: vars(self)[name] for name in self._SLOW if ours == theirs and name in vars(self)})
        return later

    def preparations(self, earlier: Self) -> list[Callable[[], object]]:
        """Jobs that compute whatever was slow, and was needed of the `earlier` findings. The slowest come first."""
        return [partial(getattr, self, name) for name in reversed(self._SLOW) if name in vars(earlier)]

    @cached_property
    def origins(self) -> dict[int, str]:
        return self.state.edits.origins(len(self.state.topics))

    @cached_property
    def numbers(self) -> list[int]:
        """The number of each of today's topics, in rising order."""
        return list(self.origins)

    @cached_property
    def corpus(self) -> Corpus:
        """The documents, with a share of each of today's topics. That is NaN if it was never measured."""
        return shares.edited(self.state.corpus, self.state)

    @cached_property
    def average(self) -> np.ndarray:
        return average_shares(self.corpus.batches, len(self.numbers))

    @cached_property
    def has_words(self) -> np.ndarray:
        return self.state.corpus.column("has_words")

    @cached_property
    def periods(self) -> np.ndarray:
        """Each document's period. Without times, that is the number of its update."""
        return self.state.corpus.column("periods")

    @cached_property
    def groups(self) -> tuple[np.ndarray, np.ndarray]:
        """Each document's group as a number, and the groups' names in alphabetical order. A missing one's is empty."""
        names, ranks = np.unique(np.array(list(self.group_names.values()), object), return_inverse=True)
        numbers = dict(zip(self.group_names, ranks.tolist(), strict=True))
        codes = [np.fromiter(map(numbers.__getitem__, batch.groups), np.intp) for batch in self.state.corpus.batches]
        return np.concatenate(codes), names

    @cached_property
    def group_names(self) -> dict[str, str]:
        """The name of each spelling of a group, which is the commonest in all the documents."""
        return usual_spellings(_group_sizes(self.state.corpus))

    def group_names_in(self, others: Corpus) -> dict[str, str]:
        """The same for other documents, in which a known group keeps its name."""
        own = {spelling_key(name): name for name in self.group_names.values()}
        found = usual_spellings(dict.fromkeys(self.group_names, 0) | (sizes := _group_sizes(others)))
        return {label: own.get(spelling_key(found[label]), found[label]) for label in sizes}

    def note_group_spellings(self, others: Corpus | None = None) -> None:
        names = self.group_names if others is None else self.group_names_in(others)
        note_spellings(names, self.state.settings.columns.get("group", "group"))

    def in_group(self, group: str) -> np.ndarray:
        """Which documents are of a group, given in any spelling."""
        if (key := spelling_key(self.group_names.get(group, group))) not in self.group_keys:
            raise ValueError(f"No document is of the group {group!r}.")
        return self.groups[0] == self.group_keys.index(key)

    @cached_property
    def group_keys(self) -> list[str]:
        return list(map(spelling_key, self.groups[1]))

    @cached_property
    def title_column(self) -> str | None:
        """The kept column that holds the documents' titles, if one does, and the input had none better."""
        return None if len(self.state.corpus.batches[0].titles) else title_column(self.state.settings.kept)

    def titles(self, documents: Sequence[int] | np.ndarray) -> list[str]:
        """From that column, or else as they were found in the input. They are empty where there is none."""

        def titles(batch: Batch) -> np.ndarray:
            own = batch.kept[self.title_column] if self.title_column else batch.titles
            return np.asarray(own) if len(own) else np.broadcast_to(np.array("", dtype=object), batch.size)

        return self.state.corpus.cells(titles, documents).tolist() if len(documents) else []

    @cached_property
    def word_counts(self) -> np.ndarray:
        """The expected count of each word in each topic (K × V)."""
        return self.state.edits.word_counts(self.state.word_counts)

    @cached_property
    def names(self) -> list[str | None]:
        """Those that the user gave, with keywords or by an edit."""
        return list(map(self.state.edits.names(list(self.state.topics.keywords)).get, self.numbers))

    @cached_property
    def descriptions(self) -> list[str | None]:
        return list(map(self.state.edits.descriptions().get, self.numbers))

    @cached_property
    def successors(self) -> dict[int, int]:
        """For each number that a merge has taken away, the topic that holds it today."""
        return self.state.edits.successors()

    @cached_property
    def labels(self) -> list[str]:
        return self._labels(self.word_counts)

    @cached_property
    def shown_names(self) -> list[str]:
        return [name or label for name, label in zip(self.names, self.labels, strict=True)]

    @cached_property
    def examples(self) -> list[list[Example]]:
        return edited_examples(self.state, self.corpus)

    @cached_property
    def stability(self) -> np.ndarray | None:
        """None if it was never measured, and NaN for a topic that has come about since."""
        measured = self.state.stabilities
        return np.array([measured.get(origin, np.nan) for origin in self.origins.values()]) if measured else None

    @cached_property
    def coherence(self) -> np.ndarray:
        return words.coherence(self.word_counts, self.state.rows)

    @cached_property
    def spans(self) -> list[Span]:
        return wording.spans(self.state, self.unedited.span_counts)

    @cached_property
    def themes(self) -> Themes:
        """They are found among the topics as fitted, so that an edit leaves the other topics' themes as they are."""
        state, size, rows = self.state, self.state.corpus.size, list(range(len(self.state.topics)))
        if self.unedited.themes is None:
            documents = np.arange(0, size, 1 + size * len(rows) // _SHARES_FOR_THEMES)
            sample = state.corpus.cells(lambda batch: padded(batch.shares, len(rows)), documents)
            self.unedited.themes = Themes.of_topics(state.word_counts, sample)
        if not state.edits.reshape:
            return self.unedited.themes
        sources = state.edits.replay(
            [[row] for row in rows],
            lambda lists: sorted(set(chain(*lists))),
            lambda edit, own: [own] * len(edit.topics),
            lambda edit, own: {edit.topics[0]: rows} | own,
        )
        return self.unedited.themes.of_heirs(state.word_counts, self.word_counts, [*state.edits.kept(sources).values()])

    def theme_labels(self, count: int | None = None) -> list[str]:
        """A few words for each theme of `themes.cut(count)`."""
        return self._labels(self.themes.word_counts(self.word_counts, count))

    def label_columns(self, count: int) -> list[list[int]]:
        """In a corpus of several languages, they are shared out among those of each topic."""
        ranked = partial(labels.label_columns, words=self.state.rules.words, count=count, common=self.state.common)
        return [
            list(dict.fromkeys(chain.from_iterable(columns[: -(-count // len(own))] for columns in own)))[:count]
            for own in in_each_language(self.languages, self.word_counts, ranked)
        ]

    @cached_property
    def languages(self) -> Languages | None:
        return Languages.of(self.state)

    def _labels(self, word_counts: np.ndarray) -> list[str]:
        label = partial(labels.labels, words=self.state.rules.words, common=self.state.common)
        return [" / ".join(dict.fromkeys(own)) for own in in_each_language(self.languages, word_counts, label)]

    def number_of(self, topic: Any) -> int:
        """The number of one of today's topics, which is given by that number, as text too, or by its name."""
        if isinstance(topic, str) and not (topic.strip().isdecimal() and int(topic) in self.numbers):
            if len(named := self.named(topic)) == 1:
                return named[0]
            if named or not topic.strip().isdecimal():
                raise ValueError(f"{'Several topics are' if named else 'No topic is'} named {topic!r}. Give a number.")
        if isinstance(topic, bool) or not isinstance(topic, Integral | str):
            raise ValueError(f"A topic is given by its number or its name, not by {topic!r}.")
        if (number := int(topic)) in self.numbers:
            return number
        for edit in reversed(self.state.edits.all):
            if edit.kind in ("merge", "drop") and number in edit.topics:
                fate = "dropped" if edit.kind == "drop" else f"merged into topic {edit.topics[0]}"
                raise ValueError(f"There is no topic {number} any more: it was {fate}.")
        raise ValueError(f"There is no topic {number}. The numbers run from {self.numbers[0]} to {self.numbers[-1]}.")

    def successor_of(self, topic: Any) -> int:
        """As `number_of`, but a number that a merge has taken away stands for the merged topic."""
        is_number = isinstance(topic, Integral) or (isinstance(topic, str) and topic.strip().isdecimal())
        is_gone = is_number and not isinstance(topic, bool) and int(topic) in self.successors
        return self.successors[int(topic)] if is_gone else self.number_of(topic)

    def numbers_of(self, topics: Any, successors: bool = False) -> list[int]:
        """Of one topic or several, in their order and once each."""
        number_of = self.successor_of if successors else self.number_of
        return list(dict.fromkeys(map(number_of, topics if is_several(topics) else [topics])))

    def named(self, name: str) -> list[int]:
        """The topics with this name or label; or else those whose names a merge has joined it to."""
        shown, name = dict(zip(self.numbers, self.shown_names, strict=True)), name.strip()
        exact = [number for number, own in shown.items() if own == name]
        return exact or [
            n for n in sorted(set(self.successors.values())) if JOINT + name + JOINT in JOINT + shown[n] + JOINT
        ]


def _group_sizes(corpus: Corpus) -> Counter[str]:
    return Counter(chain.from_iterable(batch.groups for batch in corpus.batches))


def is_several(topics: Any) -> bool:
    return isinstance(topics, Iterable) and not isinstance(topics, str)
