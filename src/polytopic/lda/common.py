"""The words that belong to no topic in particular, such as "year". They stay in the model, but out of its labels."""

import numpy as np
from scipy import sparse

from polytopic.batches import Batch, Corpus
from polytopic.geometry.rows import stacked, with_width
from polytopic.lda.topics import Topics

_ROWS_A_TOPIC, _FEW_TOPICS = 30, 60  # The sample is as large for fewer topics as for so many.
_USUAL_RATE, _MOST_TOPICS = 0.5, 0.75


def common_in(corpus: Corpus, topics: Topics) -> np.ndarray:
    """`common_columns` of a sample of the rows, each counted for its largest topic.

    The topics' own counts would not do, since a fit may put a corpus's greetings into a topic of their own.
    """
    n_rows, rng = sum(len(batch.owners) for batch in corpus.batches), np.random.default_rng(0)
    chance = _ROWS_A_TOPIC * max(len(topics), _FEW_TOPICS) / max(1, n_rows)
    chosen = ((rng.random(len(batch.owners)) < chance) & ~batch.is_copy for batch in corpus.batches)
    rows = with_width(stacked(corpus.map(_rows, "Finding the common words", chosen)), topics.n_words)
    main = topics.shares(rows, corpus.threads)[0].argmax(axis=1)
    members = sparse.csr_array((np.ones(len(main)), (main, np.arange(len(main)))), (len(topics), len(main)))
    return common_columns((members @ rows).toarray())


def common_columns(counts: np.ndarray) -> np.ndarray:
    """From each topic's word `counts`: the words that have half their overall rate in three quarters of the topics.

    The commonest comes first.
    """
    counts = counts[counts.any(axis=1)]
    if len(counts) < 2:
        return np.zeros(0, dtype=np.intp)
    totals = counts.sum(axis=0)
    usual = counts > _USUAL_RATE * np.outer(counts.sum(axis=1), totals / totals.sum())
    common = np.flatnonzero(usual.mean(axis=0) >= _MOST_TOPICS)
    return common[np.argsort(-totals[common], kind="stable")]


def _rows(batch: Batch, chosen: np.ndarray) -> sparse.csr_array:
    return batch.counts[chosen]
