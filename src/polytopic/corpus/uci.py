"""The UCI bag-of-words format: three header lines (documents, words, entries), then `document word count`."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
from charset_normalizer import from_bytes
from scipy import sparse

_LINES_PER_CHUNK = 1 << 16
_MAX_INDEX = np.iinfo(np.int32).max

Line = tuple[int, str]


def read_uci(
    docword: str | os.PathLike[str], vocab: str | os.PathLike[str], *, encoding: str | None = None
) -> tuple[sparse.csr_array, np.ndarray]:
    """The counts (documents × words) and the vocabulary. Either file may be gzipped, if named `.gz`.

    Ids count from 1. Repeated entries add up, and a document without entries is an empty row. A file that
    is cut off or disagrees with its header raises `ValueError` with its name and line. The vocabulary's
    `encoding` is guessed unless given; a few accented words are too little to tell the old ones apart.
    """
    path, vocabulary = Path(docword), _read_vocabulary(Path(vocab), encoding)
    lines = _numbered_lines(path)
    header = list(islice(lines, 3))
    n_documents, n_words, n_entries = _parse_header(path, header)
    if n_words > len(vocabulary):
        raise _fault(path, header[1][0], f"the header has {n_words} words, but {vocab} has {len(vocabulary)}")

    parts, total, last = [np.empty((0, 3))], 0, header[2][0]
    while chunk := list(islice(lines, _LINES_PER_CHUNK)):
        parts.append(_parse_entries(path, chunk, n_documents, n_words))
        if total + len(chunk) > n_entries:
            raise _fault(path, chunk[n_entries - total][0], f"more entries than the header's {n_entries}")
        total, last = total + len(chunk), chunk[-1][0]
    if total < n_entries:
        raise _fault(path, last, f"the file ends after {total} entries, but its header promises {n_entries}")

    documents, words, values = np.concatenate(parts).T
    positions = documents.astype(np.int32) - 1, words.astype(np.int32) - 1
    counts = sparse.csr_array((values, positions), shape=(n_documents, len(vocabulary)))
    counts.eliminate_zeros()
    whole = np.array_equal(counts.data, np.rint(counts.data)) and counts.data.max(initial=0) <= _MAX_INDEX
    return counts.astype(np.int32) if whole else counts, vocabulary


def _open(path: Path, mode: str, **options: Any) -> IO:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, mode, **options)


def _fault(path: Path, line: int, cause: str) -> ValueError:
    return ValueError(f"{path}, line {line}: {cause}.")


def _read_vocabulary(path: Path, encoding: str | None) -> np.ndarray:
    try:
        with _open(path, "rb") as file:
            text = file.read().decode(encoding) if encoding else from_bytes(file.read()).best()
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path} is cut off or damaged ({error}).") from error
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not in the encoding {encoding} ({error}).") from error
    if text is None:
        raise ValueError(f"{path} is not a text file.")
    # A word's id is its line, so blank lines count, and only real line ends may split.
    return np.array([line.strip() for line in io.StringIO(str(text).rstrip(), newline=None)], dtype=str)


def _numbered_lines(path: Path) -> Iterator[Line]:
    """The lines that are not blank."""
    number = 0
    try:
        with _open(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                if not line.isspace():
                    yield number, line
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise _fault(path, number + 1, f"the file is cut off or damaged ({error})") from error
    except UnicodeDecodeError as error:
        raise _fault(path, number + 1, "the format is plain ASCII text, and this is not") from error


def _parse_header(path: Path, header: list[Line]) -> list[int]:
    if len(header) < 3:
        raise _fault(path, header[-1][0] if header else 1, "the file ends within its three header lines")
    for (number, line), name in zip(header, ("documents", "words", "entries"), strict=True):
        if not line.strip().isdecimal() or int(line) > _MAX_INDEX:
            raise _fault(path, number, f"expected the number of {name} (under 2³¹), found {line.strip()[:40]!r}")
    return [int(line) for _, line in header]


def _parse_entries(path: Path, chunk: list[Line], n_documents: int, n_words: int) -> np.ndarray:
    entries = _triples(chunk)
    if entries is None:
        number, line = next(line for line in chunk if _triples([line]) is None)
        raise _fault(path, number, f"expected `document word count`, found {line.strip()[:40]!r}")
    documents, words, values = entries.T
    rules = {
        f"the document id is not one of the header's 1 to {n_documents}": _is_id(documents, n_documents),
        f"the word id is not one of the header's 1 to {n_words}": _is_id(words, n_words),
        "the count is negative or not finite": np.isfinite(values) & (values >= 0),
    }
    for cause, kept in rules.items():
        if not kept.all():
            raise _fault(path, chunk[np.argmin(kept)][0], cause)
    return entries


def _triples(lines: list[Line]) -> np.ndarray | None:
    try:
        numbers = np.loadtxt([line for _, line in lines], ndmin=2, comments=None)
    except ValueError:
        return None
    return numbers if numbers.shape[1] == 3 else None


def _is_id(ids: np.ndarray, limit: int) -> np.ndarray:
    return (ids >= 1) & (ids <= limit) & (ids == np.rint(ids))
