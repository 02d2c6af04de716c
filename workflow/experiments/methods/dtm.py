"""gensim's Dynamic Topic Model (Blei and Lafferty 2006). It runs on one core.

tomotopy's is far faster, but scores worse than word frequencies alone on the UN speeches: no fair rival.
"""

from typing import Any

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaSeqModel
from scipy import sparse
from scipy.special import softmax

from experiments.methods import DatedFit, TopicsAt


def lda_seq(
    counts: sparse.csr_array, *, times: np.ndarray, groups: Any, seed: int, threads: int, n_topics: int, **settings: Any
) -> DatedFit:
    periods, sizes = np.unique(times, return_counts=True)
    in_order = sparse.csr_matrix(counts[np.argsort(times, kind="stable")])
    documents = list(Sparse2Corpus(in_order, documents_columns=False))
    words = {word: str(word) for word in range(counts.shape[1])}

    def fit() -> TopicsAt:
        model = LdaSeqModel(documents, sizes.tolist(), words, num_topics=n_topics, random_state=seed, **settings)
        topics = softmax([chain.e_log_prob for chain in model.topic_chains], axis=1)
        return lambda time: topics[:, :, np.searchsorted(periods, time, side="right") - 1]

    return fit
