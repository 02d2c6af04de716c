"""Counts, documents × words, in any of their formats."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from polytopic._checks.counts import as_counts
from polytopic._checks.limits import check_size
from polytopic.io.entries import read_entries, summed
from polytopic.io.files import fault, numbered_lines, read_bytes, read_utf8, whole_zip
from polytopic.io.ldac import parse_ldac
from polytopic.io.uci import parse_uci


def read_counts(path: Path, kind: str, n_words: int) -> sparse.csr_array:
    """A matrix as wide as the vocabulary. `kind` is one of `formats.COUNT_FORMATS`."""
    if kind == "npz":
        return checked_counts(_read_npz(path), path, n_words)
    parse = {"uci": parse_uci, "ldac": parse_ldac, "mtx": _parse_matrix_market}[kind]
    return parse(read_utf8(path), path, n_words)


def checked_counts(matrix: Any, name: object, n_words: int) -> sparse.csr_array:
    _check_shape(matrix.shape, name, n_words)
    try:
        counts = as_counts(matrix)
    except ValueError as error:
        raise ValueError(str(error).replace("X holds", f"{name} holds")) from error
    return sparse.csr_array((counts.data, counts.indices, counts.indptr), shape=(counts.shape[0], n_words))


def _check_shape(shape: tuple[int, ...], name: object, n_words: int) -> None:
    if len(shape) != 2 or 0 in shape:
        raise ValueError(f"{name} has the shape {shape}, but documents × words are needed.")
    check_size(shape[0], "documents", name)
    if shape[1] > n_words or shape[0] == n_words > 2 * shape[1]:
        advice = " It seems to be words × documents: transpose it." if shape[0] == n_words else ""
        raise ValueError(f"{name} has {shape[1]} columns, but the vocabulary has {n_words} words.{advice}")


def _parse_matrix_market(text: bytes, name: object, n_words: int) -> sparse.csr_array:
    """NumPy reads the usual layout, as it does UCI's, and SciPy the rarer ones. `mmread` needs guarding: it reads `2,5`
    as 2, and `1.5e+03` as 1 where the header says `integer`, and can crash on a stray byte or an unended line."""
    lines = (line for line in numbered_lines(text) if not line[1].startswith("%"))
    last, sizes = next(lines, (1, ""))
    content = io.BytesIO("".join(line for _, line in numbered_lines(text[:100_000])).encode())
    try:
        *shape, n_entries, layout, field, symmetry = scipy.io.mminfo(content)
    except (ValueError, OverflowError) as error:
        raise fault(name, last, f"the Matrix Market header is not whole ({sizes.strip()[:40]!r}: {error})") from error
    _check_shape(tuple(shape), f"{name}, line {last}: the matrix", n_words)
    if (layout, symmetry) == ("coordinate", "general") and field != "pattern":
        return summed(read_entries(name, lines, [*shape, n_entries], last), (shape[0], n_words))
    check_size(8 * n_entries, "bytes", name)
    if stray := next((line for line in lines if re.search(r"[^-+.\deE \t\n]", line[1], re.ASCII)), None):
        raise fault(name, stray[0], f"expected numbers, found {stray[1].strip()[:40]!r}")
    try:
        matrix = scipy.io.mmread(io.BytesIO(re.sub(rb"\binteger\b", b"real", text, count=1) + b"\n"))
    except (ValueError, OverflowError) as error:
        raise fault(name, text.count(b"\n"), f"the file is cut off or damaged ({error})") from error
    return checked_counts(matrix, name, n_words)


def _read_npz(path: Path) -> Any:
    """From `scipy.sparse.save_npz`, or from `numpy.savez` of one array."""
    whole_zip(content := read_bytes(path), path)
    try:
        if len(arrays := np.load(io.BytesIO(content), allow_pickle=False)) == 1:
            return arrays[arrays.files[0]]
        matrix = sparse.load_npz(io.BytesIO(content))
        if matrix.format in ("csr", "csc"):
            matrix.check_format()
        return matrix
    except (ValueError, EOFError, KeyError) as error:
        raise ValueError(f"{path} is not a whole matrix of counts from scipy.sparse.save_npz ({error}).") from error
