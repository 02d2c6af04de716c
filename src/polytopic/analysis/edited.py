"""What the fitted topics' model, shares and examples become after a user's edits."""

from collections.abc import Iterator, Sequence

import numpy as np

from polytopic.analysis.blocks import Block
from polytopic.analysis.edits import Edit, Edits, summed
from polytopic.analysis.summaries.examples import N_EXAMPLES, Example, sureness
from polytopic.analysis.summaries.shares import Shares
from polytopic.lda.em import known_words
from polytopic.lda.fit import LDA
from polytopic.matching.pooled import shares_of, with_topics

_TRACE = 0.005  # A smaller share of a split topic is divided by the parts' sizes, without a look at the document.


def edited_model(edits: Edits, model: LDA, dropped: bool) -> tuple[LDA, list[int]]:
    """A model of the edited topics, perhaps with the `dropped` ones; and the number of each."""
    rows = edits.replay(model.components_ * model.doc_topic_prior_[:, np.newaxis], summed, Edit.divided)
    rows = rows if dropped else edits.kept(rows)
    weights, unseen = np.array([*rows.values()]), ~known_words(model.components_)
    topics = weights / (prior := weights.sum(axis=1))[:, np.newaxis]
    topics[:, unseen] = model.components_[0, unseen]
    edited = with_topics(model, topics, prior)
    edited.keywords = None
    return edited, list(rows)


def edited_shares(
    edits: Edits, fitted: np.ndarray, blocks: Sequence[Block], models: Sequence[LDA], threads: int | None
) -> np.ndarray:
    """Merged shares are added up and a split one is divided, so the others stay as they were. A drop renormalises."""
    if not edits.reshape:
        return fitted

    def split(edit: Edit, whole: np.ndarray) -> np.ndarray:
        parts = np.vstack([*_parts(edits.up_to(edit), whole, blocks, models, threads)])
        return (parts * whole[:, np.newaxis]).T

    columns = edits.replay(fitted.T, summed, split)
    shares = np.array([*edits.kept(columns).values()], dtype=np.float32).T.copy()
    if shares.shape[1] < len(columns):
        shares /= np.maximum(np.nansum(shares, axis=1, keepdims=True), 1e-30)
    return shares


def edited_examples(
    edits: Edits, fitted: list[list[Example]], shares: Shares, blocks: Sequence[Block], excerpts: dict[int, str]
) -> list[list[Example]]:
    """A split's parts get the documents with their largest shares, whose text is blank unless it is already known."""

    def merge(lists: list[list[Example] | None]) -> list[Example] | None:
        ranked = sorted((one for own in lists for one in own or []), key=lambda one: one.score)
        best = sorted({one.document: one for one in ranked}.values(), key=lambda one: -one.score)
        return None if None in lists else best[:N_EXAMPLES]

    def leading(place: int) -> list[Example]:
        lengths = np.concatenate([np.bincount(one.owners, one.counts.sum(axis=1), one.size) for one in blocks])
        scores = np.nan_to_num(own := shares.of_topic(place)) * sureness(lengths)
        rows = [row for row in np.argsort(-scores, kind="stable")[:N_EXAMPLES].tolist() if scores[row] > 0]
        return [Example(row, float(own[row]), float(scores[row]), texts.get(row, "")) for row in rows]

    lists: dict[int, list[Example] | None] = edits.replay(fitted, merge, lambda edit, _: [None] * len(edit.topics))
    parents = edits.of_fitted(len(fitted))
    split = [own for number, own in zip(parents, fitted, strict=True) if lists.get(number, []) is None]
    texts = {one.document: one.text for own in split for one in own} | excerpts
    return [leading(place) if own is None else own for place, own in enumerate(edits.kept(lists).values())]


def _parts(
    edits: Edits, whole: np.ndarray, blocks: Sequence[Block], models: Sequence[LDA], threads: int | None
) -> Iterator[np.ndarray]:
    """For each block, how its documents divide their `whole` share among the parts of the last edit, a split."""
    topics, first = edits.all[-1].topics, 0
    for block in blocks:
        own, first = whole[first : first + block.size], first + block.size
        model, numbers = edited_model(edits, models[block.model], dropped=True)
        if topics[0] not in numbers:  # It came with a later update.
            yield np.full((len(own), len(topics)), np.nan)
            continue
        places, rows = np.searchsorted(numbers, topics), np.flatnonzero(own[block.owners] >= _TRACE)
        shares, lengths = (
            shares_of(model, block.counts[rows], threads) if len(rows) else (np.zeros((0, len(numbers))), np.zeros(0))
        )
        found = Shares.of_documents(block.changed(owners=block.owners[rows], counts=None), shares[:, places], lengths)
        parts = np.where(found.has_words[:, np.newaxis], found.values, model.doc_topic_prior_[places])
        yield parts / parts.sum(axis=1, keepdims=True)
