"""Turn a model that knows nothing of time into the first period of one that does."""

from typing import Any

import numpy as np

from polytopic.matching.dm import DM
from polytopic.matching.history import advanced
from polytopic.matching.sddm import SDDM
from polytopic.matching.sdm import SDM
from polytopic.topics.topic_model import TopicModel


def stream_from_topics(
    model: TopicModel, evidence: np.ndarray, word_sums: np.ndarray, n_documents: int, **settings: Any
) -> SDM:
    """An SDM whose period 0 has these topics, under the same numbers.

    `evidence` is their word counts (K × V), and `word_sums` the sum of the documents, each scaled to sum to 1.
    """
    stream, (n_topics, n_words) = SDM(**settings), model.components_.shape
    stream._start()
    numbers = np.arange(n_topics)
    shard = {"group": None, "n_documents": n_documents, "labels": numbers, "shares": model.mean_proportions_}
    sizes, topics = {"n_words": n_words, "n_topics": n_topics}, model.components_.astype(np.float32)
    stream.history_ = [{"period": 0, **sizes, "numbers": numbers, "topics": topics, "shards": [shard]}]
    stream.components_ = advanced(stream.components_, stream.history_[0])
    stream.n_components_, stream.n_features_in_ = n_topics, n_words
    stream.word_sums_, stream.evidence_ = word_sums, evidence
    stream.popularity_ = {None: (1, np.ones(n_topics, dtype=np.intp))}
    return stream


def stream_from_groups(model: DM) -> SDDM:
    """An SDDM whose period 0 is this model."""
    stream = SDDM()
    stream.__dict__.update({name: value for name, value in vars(model).items() if name != "objective_"})
    return stream
