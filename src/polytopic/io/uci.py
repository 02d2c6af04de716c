"""The UCI bag-of-words format: three header lines (documents, words, entries), then `document word count`."""

import os
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse

from polytopic._checks.limits import check_size
from polytopic.io.entries import MAX_INDEX, read_entries, summed
from polytopic.io.files import fault, numbered_lines, read_lines, read_utf8


def read_uci(
    docword: str | os.PathLike[str], vocab: str | os.PathLike[str], *, encoding: str | None = None
) -> tuple[sparse.csr_array, np.ndarray]:
    """Read a corpus in the UCI bag-of-words format.

    Parameters
    ----------
    docword : str or path-like
        The file of counts, which may be gzipped. Its first three lines give the numbers of documents, words and
        entries. Each later line is `document word count`, with ids from 1. Repeated entries are added up.
    vocab : str or path-like
        The file of words, one on each line, which may be gzipped.
    encoding : str, optional
        The encoding of `vocab`. By default it is detected, which can fail if only a few words have accents.

    Returns
    -------
    counts : scipy.sparse.csr_array of shape (n_documents, n_words)
        The word counts. A document without entries is an empty row.
    words : ndarray of shape (n_words,)
        The word of each column.

    Raises
    ------
    ValueError
        If a file is truncated or disagrees with its header. The message names the file and the line.
    """
    vocabulary = np.array(read_lines(Path(vocab), encoding), dtype=str)
    return parse_uci(read_utf8(Path(docword)), docword, len(vocabulary), limited=False), vocabulary


def parse_uci(text: bytes, name: object, n_words: int, limited: bool = True) -> sparse.csr_array:
    lines = numbered_lines(text)
    header = list(islice(lines, 3))
    if len(header) < 3:
        raise fault(name, header[-1][0] if header else 1, "the file ends within its three header lines")
    for (number, line), unit in zip(header, ("documents", "words", "entries"), strict=True):
        if not line.strip().isdecimal() or int(line) > MAX_INDEX:
            raise fault(name, number, f"expected the number of {unit} (under 2³¹), found {line.strip()[:40]!r}")
    sizes = [int(line) for _, line in header]
    if limited:
        check_size(sizes[0], "documents", name)
    if sizes[1] > n_words:
        raise fault(name, header[1][0], f"the header has {sizes[1]} words, but the vocabulary has {n_words}")
    return summed(read_entries(name, lines, sizes, header[2][0]), (sizes[0], n_words))
