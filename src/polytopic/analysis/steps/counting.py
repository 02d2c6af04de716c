"""Count a corpus's words by the text rules, and put its other columns into the form that an analysis keeps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from polytopic._messages.progress import notes
from polytopic.batches import Batch, Corpus
from polytopic.io.corpus import with_words
from polytopic.io.titles import are_titles
from polytopic.text.boilerplate import counts_without
from polytopic.text.copies import later_copies, unsigned
from polytopic.text.mixed import with_languages
from polytopic.text.rare import with_common_words
from polytopic.text.rules import TextRules


def learnt_and_counted(
    corpus: Corpus, rules: TextRules, sample: Batch, kept: Sequence[str], earlier: Corpus | None = None
) -> tuple[TextRules, Corpus]:
    """The rules, once they have learnt their words; and the corpus, counted by those, with its near-copies marked.

    They learn from all of a corpus in memory, and from the `sample` of one on disk. It may follow an `earlier` one.
    """
    first = earlier.size if earlier else 0
    if corpus.is_on_disk:
        share = sample.size / corpus.size
        rules, _ = rules.learn(with_words(sample, corpus, rules.pipeline.kept), corpus.threads, share)
        batches = corpus.map(partial(_counted, rules, kept, 1, True), "Counting words", first + corpus.starts)
        corpus = corpus.of(batches)
    else:
        rules, whole = rules.learn(corpus.batches[0], corpus.threads)
        corpus = corpus.of(_as_kept(whole, kept, first).cut())
    if len(rules.pipeline.languages) > 1 and rules.given_as == "texts":
        corpus = corpus.of(
            corpus.map(partial(with_languages, rules, corpus.threads_for_a_batch), "Telling the languages apart")
        )
    corpus = _with_later_copies(earlier, corpus) if earlier else corpus
    if copies := int((is_copy := corpus.column("is_copy")).sum()):
        notes.info(
            f"{copies} of {len(is_copy)} {'passages' if rules.passages else 'documents'} are near-copies of "
            "others. They count once in the fit, and keep their own shares."
        )
    return rules, corpus


def with_later(
    earlier: Corpus, new: Corpus, rules: TextRules, sample: Batch, kept: Sequence[str]
) -> tuple[TextRules, Corpus]:
    """The rules, with the words that are now common enough; and all the documents, counted by those."""
    before, (rules, new) = rules.pipeline, learnt_and_counted(new, rules, sample, kept, earlier)
    if runs := rules.pipeline.boilerplate[len(before.boilerplate) :]:
        counts = before.counts_of(runs)
        earlier = earlier.of(earlier.map(partial(_without_runs, counts), "Taking out the new boilerplate"))
    corpus = new.of([*earlier.batches, *new.batches])
    pipeline, corpus = with_common_words(rules.pipeline, corpus, rules.given_as == "lists of tokens")
    return replace(rules, pipeline=pipeline), corpus


def counted(corpus: Corpus, rules: TextRules) -> Corpus:
    """By rules that learn nothing, and with the kept columns that the corpus has."""
    corpus = corpus if corpus.is_on_disk else corpus.of(corpus.batches[0].cut())
    count = partial(_counted, rules, list(corpus.batches[0].kept), corpus.threads_for_a_batch, False)
    return corpus.of(corpus.map(count, "Counting words", corpus.starts))


def _without_runs(runs: sparse.csr_array, batch: Batch) -> Batch:
    return batch.storing(counts=counts_without(batch.counts, runs)) if len(batch.owners) else batch


def _with_later_copies(earlier: Corpus, new: Corpus) -> Corpus:
    """With the rows marked that are near-copies of rows in other batches."""
    batches = [*earlier.batches, *new.batches]
    marks = [batch.is_copy for batch in batches]
    signatures = [own if len(own := batch.signatures) else unsigned(len(batch.is_copy)) for batch in batches]
    starts = np.cumsum([0, *map(len, marks)])[len(earlier.batches) : -1]
    found = np.split(later_copies(signatures, np.concatenate(marks), int(starts[0])), starts)[1:]
    return new.of(batch.changed(is_copy=own) for batch, own in zip(new.batches, found, strict=True))


def _counted(rules: TextRules, kept: Sequence[str], threads: int, copies: bool, batch: Batch, first: int) -> Batch:
    return _as_kept(rules.count(batch, threads, copies), kept, int(first))


def _as_kept(batch: Batch, kept: Sequence[str], first: int) -> Batch:
    """Without ids, documents are numbered from 1, and on through later inputs. A missing kept column is blank."""
    places, columns = range(first, first + batch.size), batch.kept
    return batch.changed(index=batch.index if len(batch.index) else places).storing(
        ids=np.array(batch.ids or [str(place + 1) for place in places], dtype=object),
        groups=np.array([cell.strip() for cell in batch.groups], dtype=object),
        titles=np.array(batch.titles if are_titles(batch.titles, batch.texts) else [], dtype=object),
        kept={name: np.array(columns.get(name, [""] * batch.size), dtype=object) for name in kept},
        units=batch.units,
        counts=batch.counts,
        signatures=batch.signatures,
        rare_words=batch.rare_words,
        rare_counts=batch.rare_counts,
    )
