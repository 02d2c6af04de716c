"""The words that belong to no topic in particular, such as "year". They stay in the model, but out of its labels."""

import numpy as np
from scipy import sparse

from polytopic.geometry.rows import with_width
from polytopic.lda.sampling import Sample
from polytopic.lda.topics import Topics

_ROWS_A_TOPIC, _FEW_TOPICS = 30, 60  # The sample is as large for fewer topics as for so many.
_USUAL_RATE, _MOST_TOPICS = 0.5, 0.75


def common_in(sample: Sample, topics: Topics) -> np.ndarray:
    """`common_columns` of the sample's first rows, each counted for its largest topic.

    The topics' own counts would not do, since a fit may put a corpus's greetings into a topic of their own.
    """
    rows = with_width(sample.counts[: _ROWS_A_TOPIC * max(len(topics), _FEW_TOPICS)], topics.n_words)
    main = topics.shares(rows, sample.corpus.threads)[0].argmax(axis=1)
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
