"""From the shares of a batch's rows to those of its documents."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from polytopic.batches import Batch


def by_document(
    owners: np.ndarray, size: int, shares: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows' `shares`, averaged by their `lengths` within each of `size` documents; and which documents have any."""
    totals = np.bincount(owners, lengths, minlength=size)
    weights = np.divide(lengths, totals[owners], out=np.zeros_like(lengths), where=lengths > 0)
    averaging = sparse.csr_array((weights, (owners, np.arange(len(owners)))), shape=(size, len(owners)))
    return (averaging @ shares).astype(np.float32), totals > 0


def with_shares(batch: Batch, shares: np.ndarray, lengths: np.ndarray) -> Batch:
    """The batch, measured by the `shares` and `lengths` of its rows."""
    of_documents, has_words = by_document(batch.owners, batch.size, shares, lengths)
    of_documents[~has_words] = np.nan
    return batch.storing(shares=of_documents).changed(has_words=has_words, divisions={})


def average_shares(batches: Sequence[Batch], n_topics: int) -> np.ndarray:
    """Each topic's part of all the documents that have words. A share that was not measured counts as 0."""
    total = np.zeros(n_topics)
    for batch in batches:
        shares = batch.shares[batch.has_words]
        total[: shares.shape[1]] += np.nansum(shares, axis=0, dtype=np.float64)
    return total / sum(batch.has_words.sum() for batch in batches)
