"""The steps from documents to an analysis of their topics: read, vectorise, fit and share."""

import warnings
from dataclasses import replace
from functools import partial
from numbers import Integral, Real

import numpy as np

from polytopic._checks.limits import check_size
from polytopic._checks.sources import with_width
from polytopic._messages.options import option, uses_flags
from polytopic._messages.progress import notes
from polytopic._messages.remarks import Remark, heard, repeat
from polytopic._runtime.spill import Spill
from polytopic.analysis.blocks import Block, as_corpus, into_blocks, joined, rows_to_fit, sampled_rows, usable_rows
from polytopic.analysis.fit import MIN_TO_LEARN, first_topics, updated_topics
from polytopic.analysis.state import State
from polytopic.analysis.steps.keywords import Keywords, keyword_columns
from polytopic.analysis.steps.read import InputSettings, check_dated, periods_of
from polytopic.analysis.steps.repeats import fingerprints_of, without_repeats
from polytopic.analysis.summaries import labels
from polytopic.io.dates import UNDATED
from polytopic.io.documents import Documents
from polytopic.io.parts import Parts
from polytopic.text.rules import Counted, TextRules


def first_blocks(
    parts: Parts, sample: Documents, settings: InputSettings, rules: TextRules, threads: int | None
) -> tuple[TextRules, list[Block]]:
    """The rules, once they have learnt their words from the `sample`; and all the `parts`, counted by those rules."""
    share = sample.size / parts.starts[-1]
    rules, counted = rules.of_sample(parts.with_words(sample, rules.pipeline.kept), share, threads)
    _check_has_words(sample, counted)
    count = partial(_blocks_of_part, settings, rules, parts.spill, uses_flags())
    found = parts.map(count, "Counting words") if parts.spill else [count(sample, 0, counted, threads)]
    blocks = [block for own, _ in found for block in own]
    repeat(remark for _, said in found for remark in said)
    check_dated(joined(blocks, "periods"), parts)
    rules.tell_of_copies(joined(blocks, "is_copy"))
    return rules, blocks


def analyse(
    parts: Parts,
    blocks: list[Block],
    settings: InputSettings,
    rules: TextRules,
    n_topics: int | None,
    resolution: float,
    keywords: Keywords,
    seed: int,
    threads: int | None,
) -> State:
    """The first fit."""
    corpus = as_corpus(blocks, threads, parts.client)
    _check_enough(parts, corpus.size.documents, n_topics)
    columns = keyword_columns(keywords, rules, corpus.size.totals)
    topics = first_topics(corpus, *sampled_rows(blocks, corpus), n_topics, resolution, columns, seed, threads)
    state = State(settings, rules, [], topics, [], 0, threads=threads, client=parts.client).with_batch(blocks, parts)
    periods = [
        block.periods[block.owners[shares.has_words[block.owners] & ~block.is_copy]]
        for block, shares in zip(blocks, state.measured, strict=True)
    ]
    state = replace(state, reached=_last_period(np.concatenate([*periods, [joined(blocks, "periods").max()]])))
    if common := labels.named_common(state.word_counts, rules.words, state.common_columns):
        notes.info(f"These words belong to no topic in particular, and stay out of the labels: {', '.join(common)}.")
    return state


def add_batch(state: State, documents: Documents, periods: np.ndarray | None) -> State:
    """An update. Documents without times form the next period."""
    settings, threads = state.settings, state.threads
    if settings.grouped and "group" not in documents.cells:
        raise ValueError(f"The model has groups, so name their column in {documents.source} with {option('group')}.")
    documents, periods, fingerprints = without_repeats(documents, periods, state.blocks)
    if not documents.size:
        return state
    if periods is None:
        periods = np.full(documents.size, state.periods.max() + settings.calendar.step)
        if settings.timed:
            notes.info(
                f"The documents have no times, so they form the period {settings.calendar.labels(periods[:1])[0]}."
            )
    _check_later(documents, periods, state)
    rules, counted = state.rules.count(documents, True, threads)
    rules.tell_of_copies(counted.is_copy)
    blocks = list(into_blocks(documents, counted, periods, fingerprints, settings.kept, len(state.periods)))
    _, owners = usable_rows(counted)
    if np.sum(later := periods[owners] > state.reached) >= MIN_TO_LEARN:
        unlearnt = [block for block in state.blocks if block.batch > state.topics.batch]
        topics = updated_topics(
            state.topics, *rows_to_fit([*unlearnt, *blocks]), len(owners), state.blocks[-1].batch + 1, threads
        )
        state = replace(state, rules=rules, topics=topics, reached=_last_period(periods[owners[later]]))
        return state.with_batch(blocks, Parts.of(documents))
    if (periods > state.reached).any():
        warnings.warn(
            f"The batch is too small to change the topics (under {MIN_TO_LEARN} later documents with words). "
            "Its documents get shares of the present ones.",
            stacklevel=3,
        )
    if late := int(np.sum(periods == state.reached)):
        warnings.warn(
            f"{late} documents are from {settings.calendar.labels([state.reached])[0]}, whose topics are final: they "
            "get shares, but change no topic.",
            stacklevel=3,
        )
    blocks = [block.changed(counts=with_width(block.counts, len(state.rules.words))) for block in blocks]
    return state.with_batch(blocks, Parts.of(documents))


def new_blocks(state: State, documents: Documents, periods: np.ndarray | None) -> list[Block]:
    """Documents that are only to be measured, in the model's own words."""
    _, counted = state.rules.count(documents, False, state.threads)
    periods = np.full(documents.size, UNDATED) if periods is None else periods
    return list(into_blocks(documents, counted, periods, np.zeros(documents.size), list(documents.kept)))


def check_sizes(**sizes: int | None) -> None:
    for name, value in sizes.items():
        least = int(name != "passages")
        if value is not None and not (isinstance(value, Integral) and value >= least):
            raise ValueError(f"{option(name)} must be a whole number of at least {least}, not {value!r}.")
    check_size(sizes["topics"] or 0, "topics", "The model asked for")


def check_fit(resolution: object, seed: object) -> None:
    if not (isinstance(resolution, Real) and 0 < float(resolution) <= 100):
        raise ValueError(f"{option('resolution')} must be a number above 0 and at most 100, not {resolution!r}.")
    if not (isinstance(seed, np.random.RandomState | None) or (isinstance(seed, Integral) and 0 <= int(seed) < 2**32)):
        raise ValueError(f"{option('seed')} must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")


def _last_period(periods: np.ndarray) -> int:
    """The last period that has documents. A few later ones, such as a mistyped year, do not count."""
    return int(np.sort(periods[periods != UNDATED])[-MIN_TO_LEARN:][0])


def _blocks_of_part(
    settings: InputSettings,
    rules: TextRules,
    spill: Spill | None,
    flags: bool,
    documents: Documents,
    first: int,
    counted: Counted | None = None,
    threads: int | None = 1,
) -> tuple[list[Block], list[Remark]]:
    """Its blocks, and the remarks on its dates. A part that was the whole sample has been `counted` already."""
    periods, said = heard(periods_of, flags, documents, settings)
    counted = counted or rules.count(documents, False, 1, copies=True)[1]
    fingerprints = fingerprints_of(documents, threads)
    return list(into_blocks(documents, counted, periods, fingerprints, settings.kept, first, spill)), said


def _check_has_words(documents: Documents, counted: Counted) -> None:
    if not counted.counts.nnz:
        column = f" in the column {documents.names['text']!r}" if "text" in documents.names else ""
        raise ValueError(
            f"No document of {documents.source} has a word{column} that is left after stop words, numbers and rare "
            f"words. Check {option('text')}, {option('language')} and {option('min_documents')}."
        )


def _check_enough(parts: Parts, n_rows: int, n_topics: int | None) -> None:
    if n_topics and n_topics > n_rows:
        raise ValueError(
            f"{option('topics', n_topics)} asks for more topics than the {n_rows} documents that have words."
        )
    if not parts.spill:
        check_size(parts.starts[-1] * (n_topics or 1), "shares", f"{parts.source}, with {n_topics} topics,")


def _check_later(documents: Documents, periods: np.ndarray, state: State) -> None:
    if (early := (periods < state.reached) & (periods != UNDATED)).any():
        reached, asked = state.settings.calendar.labels([state.reached, periods[early][0]])
        raise ValueError(
            f"{documents.where(int(early.argmax()))}: the model has reached {reached}, so it cannot add the earlier "
            f"{asked}. Use `apply` for these documents, or fit all of them anew."
        )
