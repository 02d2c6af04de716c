"""Counts that a worker can read on its own: a matrix, an `.npz` file, or a function that returns a matrix."""

import os
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from scipy import sparse

from polytopic._checks.counts import as_counts

Source: TypeAlias = sparse.csr_array | Path | Callable[[], Any]


def as_sources(X: Any) -> list[Source] | None:
    """`X` as a list of files and functions, or None if it is a matrix."""
    if isinstance(X, str | os.PathLike):
        X = [X]
    listed = isinstance(X, list | tuple) or (getattr(X, "ndim", None) == 1 and not sparse.issparse(X))
    if not (listed and len(X) and all(isinstance(x, str | os.PathLike) or callable(x) for x in X)):
        return None
    if texts := [x for x in X if isinstance(x, str) and not x.lower().endswith(".npz")]:
        raise ValueError(f"X must be word counts or .npz files of them, but holds the text {texts[0][:40]!r}.")
    return [source if callable(source) else Path(source).absolute() for source in X]


def refuse_sources(X: Any) -> None:
    if as_sources(X):
        raise ValueError("Shares need a matrix of counts. Fit on the files, then load and transform one at a time.")


def read_source(source: Source) -> sparse.csr_array:
    if isinstance(source, sparse.csr_array):
        return source
    if callable(source):
        counts = source()
        if any(isinstance(name, str) for name in getattr(counts, "columns", ())):
            raise ValueError("Workers cannot match words by name: have each function return a matrix, in one order.")
        return _checked(counts)
    try:
        with source.open("rb") as file:
            counts = sparse.load_npz(file)
        if counts.format in ("csr", "csc"):
            counts.check_format()
        return _checked(counts)
    except (ValueError, EOFError, KeyError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{source} is not a whole matrix of counts from scipy.sparse.save_npz: {error}") from error


def _checked(counts: Any) -> sparse.csr_array:
    """One part among many may have no rows."""
    return sparse.csr_array(counts) if sparse.issparse(counts) and not counts.shape[0] else as_counts(counts)
