"""Know a document again, so that an update counts it once."""

from __future__ import annotations

import hashlib
import warnings
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import polars as pl

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic._runtime.lazy import pd
from polytopic._runtime.threads import Workers
from polytopic.analysis.blocks import Block, cells_of, joined
from polytopic.io.documents import Documents
from polytopic.io.table import as_series

_LARGE_BATCH, _AT_ONCE = 20, 2000


def without_repeats(
    documents: Documents, periods: np.ndarray | None, blocks: Sequence[Block]
) -> tuple[Documents, np.ndarray | None, np.ndarray]:
    """The documents that the blocks lack, with their periods and fingerprints."""
    fingerprints = fingerprints_of(documents)
    ids = np.array(documents.cells["id"], dtype=object) if "id" in documents.cells else None
    if (known := _known(blocks, fingerprints, periods, ids)).all():
        notes.info(f"All {len(known)} documents are already in the model, so none is added.")
    elif known.any():
        notes.info(f"{known.sum()} of {len(known)} documents are already in the model, and are not counted again.")
    if ids is not None and (reused := _reused(ids[~known], blocks)).any():
        warnings.warn(f"{reused.sum()} documents are added under ids that others already have.", stacklevel=4)
    new = documents.take(np.flatnonzero(~known)) if known.any() else documents
    return new, None if periods is None else periods[~known], fingerprints[~known]


def _reused(ids: np.ndarray, blocks: Sequence[Block]) -> np.ndarray:
    new = set(ids)
    taken = set().union(*(new.intersection(block.ids) for block in blocks))
    return np.fromiter(map(taken.__contains__, ids), bool, len(ids))


def _known(
    blocks: Sequence[Block], fingerprints: np.ndarray, periods: np.ndarray | None, ids: np.ndarray | None
) -> np.ndarray:
    """Which documents the blocks hold: those with the same content and, as far as they have them, period and id.

    Two documents can have the same text. So without ids, each old one accounts for one; and without periods either,
    only if the batch lies within the blocks, or holds all of them. New ids do not make a large, old batch new.
    """
    if not np.isin(fingerprints, earlier := joined(blocks, "fingerprints")).any():
        return np.zeros(len(fingerprints), dtype=bool)
    alike = np.flatnonzero(np.isin(earlier, fingerprints))  # No other document can pair with a new one.
    keys = [(fingerprints, earlier[alike])] + ([] if periods is None else [(periods, joined(blocks, "periods")[alike])])
    same = _paired(keys)
    if ids is not None and not (same.all() and len(same) >= _LARGE_BATCH):
        same = _paired([*keys, (ids, cells_of(blocks, alike, attrgetter("ids")))])
    elif periods is None and not same.all() and same.sum() < len(earlier):
        if same.mean() > 0.5:
            warnings.warn(
                f"{same.sum()} of {len(same)} texts are already in the model, and are added again. "
                f"With {option('id')}, repeats would be known.",
                stacklevel=5,
            )
        return np.zeros_like(same)
    return same


def fingerprints_of(documents: Documents, threads: int | None = 1) -> np.ndarray:
    """A hash of each document that depends neither on how its file was saved nor on the order of a vocabulary."""
    if (counts := documents.counts) is None:
        texts = documents.cells["text"]
        parts = (texts[at : at + _AT_ONCE] for at in range(0, max(1, len(texts)), _AT_ONCE))
        with Workers(threads) as workers:
            return np.concatenate(workers.map(_text_hashes, parts))
    values = counts.data.astype(np.float64).view(np.int64)
    terms = _hashes(word.encode() for word in np.asarray(documents.words))[counts.indices] * (
        values ^ (values >> 47)
    )  # These wrap around.
    return np.diff(np.append(0, terms.cumsum())[counts.indptr])


def _text_hashes(texts: Sequence[str]) -> np.ndarray:
    plain = as_series(texts).str.strip_chars()
    if plain.str.contains("\r", literal=True).any():
        plain = plain.str.replace_all("\r\n", "\n", literal=True)
    return _hashes(plain.cast(pl.Binary).to_list())


def _hashes(contents: Iterable[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(hashlib.sha256(content).digest()[:8] for content in contents), dtype="<i8")


def _paired(keys: list[tuple[np.ndarray, Any]]) -> np.ndarray:
    """Which new rows find an old row of their own that agrees in every key. A key is its new and its old values."""

    def numbered(columns: tuple[np.ndarray, ...]) -> pd.MultiIndex:
        turns = pd.Series(columns[0]).groupby(list(columns)).cumcount()
        return pd.MultiIndex.from_arrays([*columns, turns])

    new, old = map(numbered, zip(*keys, strict=True))
    return new.isin(old)
