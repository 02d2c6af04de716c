"""From counts and topics to each document's shares, and to each topic's examples while the texts are at hand."""

import warnings
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from polytopic._checks.limits import check_size
from polytopic.analysis.state import State
from polytopic.analysis.summaries.examples import best_examples, best_of_both, candidates, rescored_examples
from polytopic.analysis.summaries.excerpts import excerpts
from polytopic.batches import Batch, Corpus
from polytopic.lda.edits import Edits
from polytopic.lda.measuring import with_shares
from polytopic.lda.topics import Topics

_LABEL = "Finding each document's topics"
_LISTED, _QUOTED = 6, 40  # Texts of empty documents in a warning, and the characters of each.


def with_shares_and_examples(state: State, first_new: int) -> State:
    """With every document measured by the topics. The new ones' texts give examples, and are then let go."""
    corpus, new = state.corpus, state.corpus.since(first_new)
    if not new.is_on_disk:
        check_size(len(new.column("owners")) * len(state.topics), "shares", f"A batch with {len(state.topics)} topics")
    measure = partial(_measured, state.topics, state.edits, corpus.threads_for_a_batch)
    batches, found, empty = [], list[np.ndarray](), Counter[str]()
    for batch, best, texts in corpus.map(measure, _LABEL, [n if n >= first_new else None for n in corpus.starts]):
        batches.append(batch)
        found, empty = best_of_both(found, best) if found and best else found or best, empty + texts
    _warn_of_empty(empty, new.size)

    def cut(wanted: list[tuple[int, int, int]]) -> list[str]:
        return excerpts(new, state.rules, state.word_counts, [(k, number - first_new, n) for k, number, n in wanted])

    state = replace(state, corpus=corpus.of(batches))
    return replace(state, examples=best_examples(rescored_examples(state), found, corpus.column("periods"), cut))


def measured(corpus: Corpus, state: State) -> Corpus:
    """Other documents, with their shares of the state's topics."""
    measure = partial(_measured, state.topics, state.edits, corpus.threads_for_a_batch)
    batches, _, empty = zip(*corpus.map(measure, _LABEL), strict=True)
    _warn_of_empty(sum(empty, Counter()), corpus.size)
    return corpus.of(batches)


def divided(corpus: Corpus, state: State) -> Corpus:
    """With the documents' divisions for each of the state's splits and keywords, and for no others."""
    divide = partial(_divided, state.topics, state.edits, corpus.threads_for_a_batch)
    return corpus.of(corpus.map(divide, "Dividing the shares of edited topics"))


def _measured(
    topics: Topics, edits: Edits, threads: int, batch: Batch, first: int | None = None
) -> tuple[Batch, list[np.ndarray], Counter[str]]:
    """The batch; its candidates for examples, if the number of its `first` document is given; and its empty texts."""
    if len(batch.has_words) and not len(batch.owners):  # Without counts, it keeps the shares that it has.
        return batch, [], Counter()
    shares, lengths = topics.measure(batch, threads)
    best = [] if first is None else candidates(batch, first, shares, lengths * ~batch.is_copy)
    is_new, batch = not len(batch.has_words), _divided(topics, edits, threads, with_shares(batch, shares, lengths))
    places = np.flatnonzero(~batch.has_words & is_new)
    texts = batch.take(places).texts if len(places) else ()
    empty = Counter(" ".join(text[:_QUOTED].split()) for text in texts) or Counter({"": len(places)})
    return batch.without_texts(), best, +empty


def _divided(topics: Topics, edits: Edits, threads: int, batch: Batch) -> Batch:
    found = edits.divisions(topics, batch, threads)
    return batch.storing(divisions=found) if found else batch.changed(divisions={})


def _warn_of_empty(texts: Counter[str], n_documents: int) -> None:
    if texts:
        listed = [f"{count} × {text!r}" if text else f"{count} blank" for text, count in texts.most_common(_LISTED)]
        warnings.warn(
            f"{texts.total()} of {n_documents} documents are empty, say nothing, or have only stop words and rare "
            f"words ({', '.join(listed)}{', …' * (len(texts) > _LISTED)}). Their shares are blank, and enter no "
            "average.",
            stacklevel=5,
        )
