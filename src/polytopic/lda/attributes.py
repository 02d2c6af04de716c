"""Topics and their edits as the fitted attributes of a `TopicModel`, and back.

The command writes them to its model file, and so they are apart from the estimator, which imports scikit-learn.
"""

from typing import Any

import numpy as np
from scipy import sparse

from polytopic.batches import Batch
from polytopic.geometry.simplex import Simplex
from polytopic.lda.edits import Edits
from polytopic.lda.topics import Topics


def as_attributes(fitted: Topics, edits: Edits, average: np.ndarray | None = None) -> dict[str, Any]:
    """`average` has the shares of the fitted topics that a document without words gets."""
    topics, numbers = edits.topics(fitted)
    average = fitted.proportions if average is None else average
    width = len(fitted.simplex.centre) if fitted.simplex else 0
    nothing = Batch.of_counts(sparse.csr_array((1, fitted.n_words)), embeddings=np.zeros((1, width), np.float32))
    return {
        "components_": topics.components,
        "n_components_": len(topics),
        "n_features_in_": topics.n_words + width,
        "keyword_topics_": {name: numbers.index(n) for n, name in enumerate(fitted.keywords) if n in numbers},
        "keyword_columns_": fitted.keywords,
        "doc_topic_prior_": topics.prior,
        "mean_proportions_": edits.shares_of_rows(fitted, nothing, average[np.newaxis], 1)[0],
        "n_tokens_": fitted.n_tokens,
        "token_size_": fitted.token,
        "emphasis_": fitted.emphasis,
        "simplex_": fitted.simplex and fitted.simplex.to_saved(),
        "edits_": {"fitted": fitted.to_saved(), "log": edits.to_saved()} if edits.reshape else None,
    }


def from_attributes(model: Any) -> tuple[Topics, Edits]:
    if model.edits_:
        return Topics.from_saved(model.edits_["fitted"]), Edits.from_saved(model.edits_["log"])
    simplex = Simplex.from_saved(model.simplex_)
    scales = model.n_tokens_, model.token_size_, model.emphasis_
    return Topics(model.components_, model.doc_topic_prior_, *scales, model.keyword_columns_, simplex), Edits()
