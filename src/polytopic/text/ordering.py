"""The text rules learn from the documents in alphabetical order, so that the input's own order cannot matter.

Otherwise it would decide which of two near-copies counts, which texts are sampled, and how ties fall.
"""

import numpy as np
import polars as pl

from polytopic.batches import Batch


def sorted_by_text(batch: Batch) -> tuple[Batch, np.ndarray]:
    """A batch of only the texts and tokens, in order; and the place from which each came. Counts stay as they are."""
    if batch.words:
        return batch, np.arange(batch.size)
    texts, tokens = batch.texts, batch.tokens
    if isinstance(texts, pl.Series) and not tokens:
        order = texts.arg_sort().to_numpy().astype(np.intp)
        return Batch(batch.size, texts=texts.rechunk().gather(order)), order  # From one chunk, no text is copied.
    places = sorted(range(batch.size), key=(tokens or texts).__getitem__)
    texts, tokens = [texts[place] for place in places], tokens and [tokens[place] for place in places]
    return Batch(batch.size, texts=texts, tokens=tokens), np.array(places, dtype=np.intp)


def with_rows_of(batch: Batch, counted: Batch, places: np.ndarray) -> Batch:
    """The batch with the rows that were `counted` from its sorted documents, back in their `places`."""
    rows = np.argsort(owners := places[counted.owners], kind="stable")
    return batch.changed(
        counts=counted.counts[rows],
        owners=owners[rows],
        is_copy=counted.is_copy[rows],
        signatures=counted.signatures[rows],
        rare_words=counted.rare_words,
        rare_counts=counted.rare_counts[rows] if len(counted.rare_words) else counted.rare_counts,
    )
