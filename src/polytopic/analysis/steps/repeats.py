"""Leave out of an update the documents that the analysis has already."""

from __future__ import annotations

import warnings

import numpy as np

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic._runtime.lazy import pd
from polytopic.batches import Corpus
from polytopic.io.corpus import id_hashes, only

_LARGE_INPUT = 20  # Documents.


def without_repeats(given: Corpus, earlier: Corpus) -> Corpus:
    ids = (_ids(given), _ids(earlier)) if len(given.batches[0].ids) else None
    if (known := _known(given, earlier, ids)).all():
        notes.info(f"All {len(known)} documents are already in the model, so none is added.")
    elif known.any():
        notes.info(f"{known.sum()} of {len(known)} documents are already in the model, and are not counted again.")
    if ids is not None and (reused := np.isin(ids[0][~known], ids[1])).any():
        warnings.warn(f"{reused.sum()} documents are added under ids that others already have.", stacklevel=4)
    return only(given, ~known)


def _ids(corpus: Corpus) -> np.ndarray:
    return np.concatenate(list(corpus.map(id_hashes, "Checking the ids")))


def _known(given: Corpus, earlier: Corpus, ids: tuple[np.ndarray, np.ndarray] | None) -> np.ndarray:
    """Which given documents are earlier ones: those with the same content and, as far as they have them, period and id.

    Two documents can have the same text. So without ids, each old one accounts for one; and without periods either,
    only if the input lies within the earlier ones, or holds all of them. New ids do not make a large, old input new.
    """
    ours, theirs = given.column("fingerprints"), earlier.column("fingerprints")
    known, alike = np.isin(ours, theirs), np.isin(theirs, ours)  # No other documents can pair.
    if not known.any():
        return known
    is_timed = len(given.batches[0].times) > 0
    keys = [(ours, theirs)] + [(given.column("periods"), earlier.column("periods"))] * is_timed
    same = _paired(keys, known, alike)
    if ids is not None and not (same.all() and len(same) >= _LARGE_INPUT):
        return _paired([*keys, ids], known, alike)
    if not is_timed and not same.all() and same.sum() < len(theirs):
        if same.mean() > 0.5:
            warnings.warn(
                f"{same.sum()} of {len(same)} texts are already in the model, and are added again. "
                f"With {option('id')}, repeats would be known.",
                stacklevel=5,
            )
        return np.zeros_like(same)
    return same


def _paired(keys: list[tuple[np.ndarray, np.ndarray]], new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """Which of the `new` documents find an `old` one of their own that agrees in every key.

    A key is its values in all the given documents, and in all the earlier ones.
    """

    def numbered(columns: list[np.ndarray]) -> pd.MultiIndex:
        turns = pd.Series(columns[0]).groupby(columns).cumcount()
        return pd.MultiIndex.from_arrays([*columns, turns])

    paired = np.zeros_like(new)
    paired[new] = numbered([ours[new] for ours, _ in keys]).isin(numbered([theirs[old] for _, theirs in keys]))
    return paired
