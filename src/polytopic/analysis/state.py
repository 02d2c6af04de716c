"""What an analysis of topics is, and what follows from that on demand."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np

from polytopic._checks.limits import check_size
from polytopic._messages.progress import stage
from polytopic._runtime.tasks import in_order
from polytopic._runtime.threads import Workers
from polytopic.analysis.blocks import Block, group_codes, joined
from polytopic.analysis.edited import edited_examples, edited_model, edited_shares
from polytopic.analysis.edits import Edits
from polytopic.analysis.fit import Topics
from polytopic.analysis.format_1 import Format1
from polytopic.analysis.steps.read import InputSettings
from polytopic.analysis.summaries import labels, words
from polytopic.analysis.summaries.examples import Example, best_examples, best_of_both, candidates
from polytopic.analysis.summaries.shares import Shares, warn_of_empty
from polytopic.analysis.summaries.themes import Themes
from polytopic.analysis.summaries.trends import peaks_and_births
from polytopic.io.dates import UNDATED
from polytopic.io.parts import Parts
from polytopic.lda.fit import LDA
from polytopic.matching import pooled
from polytopic.storage.archive import stored_in
from polytopic.text.rules import Counted, TextRules

R = TypeVar("R")

_SHARES_FOR_THEMES = 4_000_000
_NOISE = 0.01  # An expected count below this says nothing, and should not rank a word.


@dataclass(frozen=True)
class State:
    """An update makes a new one, so a failure changes nothing. `reached` is the last period that is final.

    `format_1` is what an analysis that began in that format has in place of its first documents' counts. `threads`, a
    Dask `client` and `measured`, the shares of the first blocks, are not saved.

    `topics`, `examples` and `measured` are as fitted. All that is derived shows the `edits`, and has an entry for each
    of `numbers`. `stabilities` are keyed by `Edits.origins`, and `excerpts` are those of splits' examples, by document.
    """

    settings: InputSettings
    rules: TextRules
    blocks: list[Block]
    topics: Topics
    examples: list[list[Example]]
    reached: int
    format_1: Format1 | None = None
    edits: Edits = field(default_factory=Edits)
    stabilities: dict[str, float] = field(default_factory=dict)
    excerpts: dict[int, str] = field(default_factory=dict)
    threads: int | None = None
    client: Any = None
    measured: list[Shares] = field(default_factory=list)

    def map(self, function: Callable[[Any], R], items: Iterable[Any], label: str) -> Iterator[R]:
        """`function` of an item for each block. If those are on disk, the `client` does the work while it is open."""
        is_far = self.client and self.client.status == "running" and self.blocks[0].spill
        with stage(label, len(self.blocks)) as advance, Workers(self.threads) as workers:
            for result in in_order(function, items, workers, self.client if is_far else None):
                advance(1)
                yield result

    def with_batch(self, blocks: Sequence[Block], parts: Parts) -> Self:
        """With the blocks of another input, which the latest topics measure. Its `parts` have the examples' texts."""
        model, batch = self.topics.latest, self.blocks[-1].batch + 1 if self.blocks else 0
        if not parts.spill:
            n_shares = sum(len(block.owners) for block in blocks) * model.n_components_
            check_size(n_shares, "shares", f"A batch with {model.n_components_} topics")
        blocks = [block.changed(batch=batch, model=len(self.topics.models) - 1) for block in blocks]
        firsts = np.cumsum([sum(block.size for block in self.blocks), *(block.size for block in blocks)])
        # Blocks on disk have a thread each, and the few that are in memory have all the threads in turn.
        outer, inner = (self.threads, 1) if parts.spill else (1, self.threads)
        measure, measured, found = partial(_measured, model, inner), [], list[np.ndarray]()
        with stage("Finding each document's topics", len(blocks)) as advance, Workers(outer) as workers:
            for shares, best in in_order(measure, zip(blocks, firsts, strict=False), workers, parts.client):
                measured.append(shares)
                found = best_of_both(found, best) if found else best
                advance(1)
        warn_of_empty(measured)

        def read(documents: np.ndarray) -> Counted:
            return self.rules.shown(parts.take(documents - firsts[0]))

        periods = joined(blocks := [*self.blocks, *blocks], "periods")
        examples = best_examples(self.examples, found, periods, read, self.rules, self.topics.word_counts)
        measured = self.measured + (measured if len(self.measured) == len(self.blocks) else [])
        return replace(self, blocks=blocks, examples=examples, measured=measured)

    def in_memory(self) -> Self:
        """With nothing on disk, and no cluster."""
        if not any(block.spill for block in self.blocks):
            return self
        blocks = [Block(**{name: getattr(block, name) for name in vars(block)}) for block in self.blocks]
        return replace(self, blocks=blocks, client=None, measured=[])

    def rescored(self) -> Self:
        """With every document measured by the latest topics."""
        blocks = [block.changed(model=0) for block in self.blocks]
        return replace(self, blocks=blocks, topics=replace(self.topics, models=[self.topics.latest]), measured=[])

    def shares_of_new(self, blocks: Sequence[Block]) -> np.ndarray:
        """The shares that the latest topics give to documents that are not in the analysis."""
        parts = []
        with stage("Finding each document's topics"):
            for block in blocks:
                rows = pooled.shares_of(self.topics.latest, block.counts, self.threads)
                if self.format_1:
                    rows = self.format_1.shares(block, *rows, len(self.topics.models) == 1, self.threads)
                parts.append(Shares.of_documents(block, *rows))
        warn_of_empty(parts)
        values, blocks = np.concatenate([part.values for part in parts]), [one.changed(model=-1) for one in blocks]
        if (empty := ~np.concatenate([part.has_words for part in parts])).any():
            values[empty] = self._fitted_shares().average
        return edited_shares(self.edits, values, blocks, self.topics.models, self.threads)

    def require_counts(self, what: str) -> None:
        if self.format_1:
            raise ValueError(
                f"{what} needs the earlier documents' word counts, which a model from format 1 does not hold. Fit all "
                "the documents anew."
            )

    @cached_property
    def origins(self) -> dict[int, str]:
        return self.edits.kept(self.edits.origins(self.topics.latest.n_components_))

    @cached_property
    def numbers(self) -> list[int]:
        """The number of each of today's topics, in rising order."""
        return list(self.origins)

    @cached_property
    def names(self) -> list[str | None]:
        """Those that the user gave, with keywords or by an edit."""
        return list(map(self.edits.names(list(self.topics.latest.keywords or ())).get, self.numbers))

    @cached_property
    def shown_names(self) -> list[str]:
        return [name or label for name, label in zip(self.names, self.labels, strict=True)]

    @cached_property
    def shown_examples(self) -> list[list[Example]]:
        return edited_examples(self.edits, self.examples, self.shares, self.blocks, self.excerpts)

    @cached_property
    def stability(self) -> np.ndarray | None:
        """None if it was never measured, and NaN for a topic that has come about since."""
        found = [self.stabilities.get(origin, np.nan) for origin in self.origins.values()]
        return np.array(found) if self.stabilities else None

    @cached_property
    def shares(self) -> Shares:
        fitted = self._fitted_shares()
        if not self.edits.reshape:
            return fitted
        parts = [
            stored_in(block.spill, edited_shares(self.edits, values, [block], self.topics.models, self.threads))
            for block, (_, values) in zip(self.blocks, fitted, strict=True)
        ]
        return Shares(parts, fitted.has_words)

    def _fitted_shares(self) -> Shares:
        with stage("Finding the earlier documents' topics", len(self.blocks) - len(self.measured)) as advance:
            for block in self.blocks[len(self.measured) :]:
                if block.saved_shares is None or block.saved_has_words is None:
                    rows = pooled.shares_of(self.topics.models[block.model], block.counts, self.threads)
                    self.measured.append(Shares.of_documents(block, *rows))
                else:
                    self.measured.append(Shares([block.saved_shares], block.saved_has_words))
                advance(1)
        return Shares.stacked(self.blocks, self.measured, self.topics.latest.n_components_)

    @cached_property
    def periods(self) -> np.ndarray:
        """Each document's period. Without times, that is the number of its batch."""
        return joined(self.blocks, "periods")

    @cached_property
    def groups(self) -> tuple[np.ndarray, np.ndarray]:
        """Each document's group as a number, and the groups' names."""
        return group_codes(self.blocks)

    @cached_property
    def word_counts(self) -> np.ndarray:
        """The expected count of each word in each topic (K × V)."""
        if self.format_1 and len(self.topics.models) == 1:
            return self.edits.word_counts(self.format_1.word_counts)
        return np.where((counts := self.edits.word_counts(self.topics.word_counts)) < _NOISE, 0, counts)

    @cached_property
    def common_columns(self) -> np.ndarray:
        """The words that belong to no topic in particular, and so stay out of the labels."""
        if self.format_1:
            return labels.common_columns(self.word_counts)
        return labels.common_columns(
            labels.counts_by_main_topic(self.blocks, self.topics.latest, self.threads, self.map)
        )

    @cached_property
    def labels(self) -> list[str]:
        return labels.labels(self.word_counts, self.rules.words, self.common_columns)

    @cached_property
    def coherence(self) -> np.ndarray:
        sample = [self.format_1.sample] if self.format_1 else []
        return words.coherence(self.word_counts, sample + [block.unread_counts() for block in self.blocks], self.map)

    @cached_property
    def spans(self) -> list[words.Span]:
        earlier, shape = self.format_1.spans if self.format_1 else [], self.topics.latest.components_.shape
        later = words.spans(self.blocks, self.topics.models, self.edits, self.threads)
        return [*(words.edited_span(span, self.edits, shape) for span in earlier), *later]

    @cached_property
    def peaks_and_births(self) -> tuple[list[int | None], list[int | None]]:
        return peaks_and_births(self.shares, self.periods)

    @cached_property
    def themes(self) -> Themes:
        size = len(self.periods)
        rows = np.arange(0, size, 1 + size * len(self.numbers) // _SHARES_FOR_THEMES)
        return Themes.of_topics(self.word_counts, self.shares.of_rows(rows))

    def theme_labels(self, count: int | None = None) -> list[str]:
        """A few words for each theme of `themes.cut(count)`."""
        return labels.labels(self.themes.word_counts(self.word_counts, count), self.rules.words, self.common_columns)

    def estimator(self) -> Any:
        """`LDA`; or with times, groups or both `SDM`, `DM` or `SDDM`. An update counts as a later time."""
        earlier = self.format_1.estimator if self.format_1 else None
        models, blocks = self.topics.models, self.blocks
        if self.edits.reshape:  # Earlier versions of the topics do not line up with the edited ones.
            models, blocks = [edited_model(self.edits, models[-1], dropped=False)[0]], self.rescored().blocks
        elif earlier is not None and len(blocks) == 1:
            return earlier
        latest = copy.copy(models[-1])
        latest.mean_proportions_ = self.shares.average  # What a document without words gets.
        timed, grouped = self.settings.timed or self.blocks[-1].batch > 0, self.settings.grouped
        if not (timed or grouped) or (self.edits.reshape and self.format_1):
            return latest
        from polytopic import DM, SDDM, SDM
        from polytopic.lda.estimator import TopicModel, as_estimator

        fit = pooled.Pooled(
            models=list(map(as_estimator, [*models[:-1], latest])),
            word_tokens=self.topics.tokens,
            blocks=[_pooled_block(block, grouped) for block in blocks if block.saved_shares is None],
        )
        kind = DM if not timed else SDDM if grouped else SDM
        return kind.from_pooled(
            fit,
            None if isinstance(earlier, LDA) else earlier,
            local=TopicModel(resolution=latest.resolution),
            period=self.settings.calendar.unit,
            random_state=latest.random_state,
            n_jobs=self.threads,
        )


def _measured(model: LDA, threads: int | None, item: tuple[Block, int]) -> tuple[Shares, list[np.ndarray]]:
    """A block's shares, and its candidates for examples. It comes with the number of its first document."""
    block, first = item
    shares, lengths = pooled.shares_of(model, block.counts, threads)
    return Shares.of_documents(block, shares, lengths), candidates(block, first, shares, lengths * ~block.is_copy)


def _pooled_block(block: Block, grouped: bool) -> pooled.PooledBlock:
    rows = np.flatnonzero(block.periods[block.owners] != UNDATED)
    periods, groups = (
        block.periods[block.owners[rows]],
        stored_in(block.spill, block.groups[block.owners[rows]]) if grouped else None,
    )
    return pooled.PooledBlock(
        counts=block.unread_counts(), rows=rows, periods=periods, groups=groups, batch=block.batch, model=block.model
    )
