"""What an analysis of topics is, and what follows from that on demand."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from polytopic._limits import check_size
from polytopic._progress import stage
from polytopic.analysis import labels, words
from polytopic.analysis.blocks import Block, joined
from polytopic.analysis.examples import Candidates, Example
from polytopic.analysis.fit import Topics
from polytopic.analysis.format_1 import Format1
from polytopic.analysis.read import InputSettings
from polytopic.analysis.share import Shares, warn_of_empty
from polytopic.analysis.themes import Themes
from polytopic.analysis.trends import peaks_and_births
from polytopic.analysis.vectorise import Counted, TextRules
from polytopic.corpus.dates import UNDATED
from polytopic.matching import pooled
from polytopic.matching.dm import DM
from polytopic.matching.sddm import SDDM
from polytopic.matching.sdm import SDM
from polytopic.topics.topic_model import TopicModel

_NOISE = 0.01  # An expected count below this says nothing, and should not rank a word.


@dataclass(frozen=True)
class State:
    """An update makes a new one, so a failure changes nothing. `reached` is the last period that is final.

    `format_1` is what an analysis that began in that format has in place of its first documents' counts. `threads` and
    `measured`, the shares of the first blocks, are not saved.
    """

    settings: InputSettings
    rules: TextRules
    blocks: list[Block]
    topics: Topics
    examples: list[list[Example]]
    reached: int
    format_1: Format1 | None = None
    threads: int | None = None
    measured: list[Shares] = field(default_factory=list)

    def with_batch(self, blocks: Sequence[Block], counted: Counted) -> Self:
        """With more blocks, which the latest topics measure. `counted` has their texts, for the examples."""
        n_topics, n_earlier = self.topics.latest.n_components_, sum(len(block.ids) for block in self.blocks)
        check_size(len(counted.owners) * n_topics, "shares", f"A batch with {n_topics} topics")
        blocks = [replace(block, model=len(self.topics.models) - 1) for block in blocks]
        candidates, parts = Candidates(n_topics, joined([*self.blocks, *blocks], "periods")), []
        with stage("Finding each document's topics", len(counted.owners)) as advance:
            for block in blocks:
                shares, lengths = pooled.shares_of(self.topics.latest, block.counts, self.threads)
                parts.append(Shares.of_documents(block, shares, lengths))
                candidates.add(shares, lengths * ~block.is_copy, n_earlier + block.owners)
                n_earlier += len(block.ids)
                advance(len(block.owners))
        warn_of_empty(parts)
        examples = candidates.examples(self.examples, counted, self.rules, self.topics.word_counts)
        measured = self.measured + (parts if len(self.measured) == len(self.blocks) else [])
        return replace(self, blocks=[*self.blocks, *blocks], examples=examples, measured=measured)

    def rescored(self) -> Self:
        """With every document measured by the latest topics."""
        blocks = [replace(block, model=0) for block in self.blocks]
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
        values = np.concatenate([part.values for part in parts])
        if (empty := ~np.concatenate([part.has_words for part in parts])).any():
            values[empty] = self.shares.average
        return values

    @cached_property
    def shares(self) -> Shares:
        with stage("Finding the earlier documents' topics"):
            for block in self.blocks[len(self.measured) :]:
                if block.saved_shares is None or block.saved_has_words is None:
                    rows = pooled.shares_of(self.topics.models[block.model], block.counts, self.threads)
                    self.measured.append(Shares.of_documents(block, *rows))
                else:
                    self.measured.append(Shares(block.saved_shares, block.saved_has_words))
        return Shares.stacked(self.blocks, self.measured, self.topics.latest.n_components_)

    @cached_property
    def periods(self) -> np.ndarray:
        """Each document's period. Without times, that is the number of its batch."""
        return joined(self.blocks, "periods")

    @cached_property
    def word_counts(self) -> np.ndarray:
        """The expected count of each word in each topic (K × V)."""
        if self.format_1 and len(self.topics.models) == 1:
            return self.format_1.word_counts
        return np.where((counts := self.topics.word_counts) < _NOISE, 0, counts)

    @cached_property
    def common_columns(self) -> np.ndarray:
        """The words that belong to no topic in particular, and so stay out of the labels."""
        if self.format_1:
            return labels.common_columns(self.word_counts)
        counts = labels.counts_by_main_topic(self.blocks, self.shares.values, len(self.rules.words))
        return labels.common_columns(counts)

    @cached_property
    def labels(self) -> list[str]:
        return labels.labels(self.word_counts, self.rules.words, self.common_columns)

    @cached_property
    def coherence(self) -> np.ndarray:
        sample = [self.format_1.sample] if self.format_1 else []
        return words.coherence(self.word_counts, [*sample, *(block.counts for block in self.blocks)])

    @cached_property
    def spans(self) -> list[words.Span]:
        earlier = self.format_1.spans if self.format_1 else []
        return [*earlier, *words.spans(self.blocks, self.topics.models, self.threads)]

    @cached_property
    def peaks_and_births(self) -> tuple[list[int | None], list[int | None]]:
        return peaks_and_births(self.shares, self.periods)

    @cached_property
    def themes(self) -> Themes:
        return Themes.of_topics(self.word_counts, self.shares.values)

    def theme_labels(self, count: int | None = None) -> list[str]:
        """A few words for each theme of `themes.cut(count)`."""
        return labels.labels(self.themes.word_counts(self.word_counts, count), self.rules.words, self.common_columns)

    def estimator(self) -> Any:
        """`TopicModel`; or with times, groups or both `SDM`, `DM` or `SDDM`. An update counts as a later time."""
        earlier = self.format_1.estimator if self.format_1 else None
        if earlier is not None and len(self.blocks) == 1:
            return earlier
        latest = copy.copy(self.topics.latest)
        latest.mean_proportions_ = self.shares.average  # What a document without words gets.
        timed, grouped = self.settings.timed or self.blocks[-1].batch > 0, self.settings.grouped
        if not (timed or grouped):
            return latest
        fit = pooled.Pooled(
            models=[*self.topics.models[:-1], latest],
            word_tokens=self.topics.tokens,
            blocks=[_pooled_block(block, grouped) for block in self.blocks if block.saved_shares is None],
        )
        kind = DM if not timed else SDDM if grouped else SDM
        return kind.from_pooled(
            fit,
            None if isinstance(earlier, TopicModel) else earlier,
            local=TopicModel(resolution=latest.resolution),
            period=self.settings.calendar.unit,
            random_state=latest.random_state,
            n_jobs=self.threads,
        )


def _pooled_block(block: Block, grouped: bool) -> pooled.PooledBlock:
    rows = np.flatnonzero(block.periods[block.owners] != UNDATED)
    periods, groups = block.periods[block.owners[rows]], block.groups[block.owners[rows]] if grouped else None
    return pooled.PooledBlock(
        counts=block.counts, rows=rows, periods=periods, groups=groups, batch=block.batch, model=block.model
    )
