"""What a caller may give in Python, as blocks of a table or as a matrix of counts."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Real
from operator import index
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from polytopic._checks.limits import check_size
from polytopic._messages.options import option
from polytopic._runtime.lazy import pd
from polytopic.io.files import read_lines
from polytopic.io.frames import pandas_blocks, polars_blocks
from polytopic.io.table import Table, as_cells

# A file name's ending; one word; or a few words with a slash between two of them.
_LIKE_A_PATH = re.compile(r".*\S\.[A-Za-z]\w{0,7}|[!-~]+|(?=.*\S[/\\]\S)(\S+ ){0,3}\S+")


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def in_plain_form(source: Any) -> Any:
    """A path, a data frame, a matrix or a sequence of documents."""
    if isinstance(source, str) and not os.path.exists(source):
        if len(source) < 256 and _LIKE_A_PATH.fullmatch(source):
            raise ValueError(f"{source} does not exist. If it is a text and not a path, put it in a list.")
        return [source]
    if is_path(source):
        return source
    if isinstance(source, Mapping):
        if source and all(map(pd.api.types.is_scalar, source.values())):
            return pd.DataFrame({"id": as_cells(source), "text": as_cells(source.values())}, index=list(source))
        if len({len(values) for values in source.values() if isinstance(values, list | tuple)}) > 1:
            raise ValueError("The dictionary's columns differ in length. Give {name: column} or {id: text}.")
        return pd.DataFrame(source)
    if sparse.issparse(source) or isinstance(
        source, pd.DataFrame | pd.Series | pl.DataFrame | pl.LazyFrame | pl.Series
    ):
        return source
    if isinstance(source, np.ndarray) and (source.ndim == 2 or source.dtype.names):
        has_texts = source.dtype.kind in "OU" and any(isinstance(cell, str) for cell in source.flat)
        return pd.DataFrame(source) if source.dtype.names or has_texts else source
    if hasattr(source, "to_pandas"):  # The tables of Arrow and of Hugging Face.
        return source.to_pandas()
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise ValueError(f"Give texts, a data frame, a path or a matrix of counts, not {type(source).__name__}.")
    items = list(source)
    if items and isinstance(items[0], os.PathLike):
        raise ValueError("A list of paths cannot be read here. Give one file, or the data themselves.")
    return pd.DataFrame(items) if items and isinstance(items[0], Mapping) else items


def as_column(values: Any, role: str) -> Any:
    """The values that were given for a role. A dictionary's keys, like a series's, are its index."""
    if isinstance(values, pd.DataFrame | pl.DataFrame | np.ndarray) and values.shape[1:] == (1,):
        values = values.iloc[:, 0] if isinstance(values, pd.DataFrame) else values[:, 0]
    if not isinstance(values, Iterable) or len(getattr(values, "shape", [0])) != 1:
        raise ValueError(f"{option(role)} takes a column's name, or a value for each document.")
    return pd.Series(values) if isinstance(values, Mapping) else values


def blocks_in_memory(source: Any) -> Iterator[Table]:
    if isinstance(source, pd.DataFrame):
        return pandas_blocks(source, "The data frame")
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return polars_blocks(source.lazy(), "The data frame")
    texts = as_cells(source)
    return iter([Table("The list of texts", {"text": texts}, range(1, len(texts) + 1), "number")])


def matrix_in(source: Any) -> Any:
    """The counts, if the source is a matrix or gensim's bags of words: lists of `(word's number, count)`."""
    if sparse.issparse(source) or (isinstance(source, np.ndarray) and source.ndim == 2):
        return source
    bags = source if isinstance(source, list | pd.Series) else ()
    match next((bag for bag in bags if bag is not None and (not isinstance(bag, list | tuple) or bag)), None):
        case [[Integral() | str(), Real()], *_]:
            try:
                entries = [(row, index(word), count) for row, bag in enumerate(bags) for word, count in bag or ()]
                rows, words, counts = np.array(entries, float).T
                return sparse.csr_array(
                    (counts, (rows.astype(int), words.astype(int))), (len(bags), int(words.max()) + 1)
                )
            except (TypeError, ValueError) as error:
                raise ValueError(f"A bag of words must be a list of (word's number, count): {error}.") from error
    return None


def word_list(source: Any, encoding: str | None = None) -> list[str]:
    """From a file with a word on each line, from the words themselves, or from a mapping to or from their columns."""
    if isinstance(source, Mapping) and all(isinstance(key, Integral) for key in source):
        check_size(size := max(source, default=-1) + 1, "words", option("vocab"))
        source = [source.get(column, "") for column in range(size)]
    elif isinstance(source, Mapping):
        source = sorted(source, key=source.__getitem__)
    words = read_lines(Path(source), encoding) if is_path(source) else as_cells(source)
    check_size(len(words), "words", "The list of words")
    return words
