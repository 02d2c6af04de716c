"""The words that are too rare for the vocabulary, or too widespread. A batch keeps their counts, for updates.

A rare compound also counts for its parts, as in any counts. So when words get columns, a batch's counts change by the
difference between what its rare words count for now and what they counted for before.
"""

from collections import Counter
from functools import partial

import numpy as np
from scipy import sparse

from polytopic.batches import Batch, Corpus
from polytopic.geometry.rows import padded, with_width
from polytopic.text.pipeline import Pipeline


def with_common_words(pipeline: Pipeline, corpus: Corpus, given: bool) -> tuple[Pipeline, Corpus]:
    """The pipeline with those rare words that a fit to the whole corpus would count; and the corpus, counted by it."""
    totals, spreads, counted, n_rows = Counter[str](), Counter[str](), np.zeros(len(pipeline.vocabulary.words)), 0
    for words, own_totals, own_spreads, own_counted, own_rows in corpus.map(_uses, "Choosing the words"):
        totals.update(dict(zip(words, own_totals.tolist(), strict=True)))
        spreads.update(dict(zip(words, own_spreads.tolist(), strict=True)))
        counted, n_rows = counted + padded(own_counted, len(counted)), n_rows + own_rows
    grown = pipeline.with_rare_words(totals, spreads, n_rows, counted, given)
    if len(grown.vocabulary.words) == len(pipeline.vocabulary.words):
        return pipeline, corpus
    return grown, corpus.of(corpus.map(partial(_recounted, pipeline, grown, given), "Counting the new words"))


def _uses(batch: Batch) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int]:
    """Without near-copies: the rare words with their totals and rows, each column's total, and the rows with words."""
    rare, counts, used = batch.rare_counts, batch.counts, (~batch.is_copy).astype(np.int32)
    totals, spreads = (used @ part for part in (rare, rare.sign())) if rare.nnz else (np.zeros(rare.shape[1]),) * 2
    return batch.rare_words, totals, spreads, used @ counts, int(used @ (np.diff(counts.indptr) > 0))


def _recounted(before: Pipeline, after: Pipeline, given: bool, batch: Batch) -> Batch:
    counts, words = with_width(batch.counts, len(after.vocabulary.words)), batch.rare_words
    if not len(words):
        return batch.storing(counts=counts)
    rare, (now, is_rare), (then, _) = batch.rare_counts, *(one.table(words.tolist(), given) for one in (after, before))
    change = sparse.csr_array(now - with_width(then, now.shape[1]))
    # A compound's parts may have gone already, with boilerplate that was found later.
    counts = (counts + (rare @ change).sorted_indices()).maximum(0)
    counts.eliminate_zeros()
    return batch.storing(counts=counts, rare_words=words[is_rare], rare_counts=rare[:, np.flatnonzero(is_rare)])
