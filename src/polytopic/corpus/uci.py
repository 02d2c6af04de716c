"""The UCI bag-of-words format: three header lines (documents, words, entries), then `document word count`."""

import os
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse

from polytopic._limits import check_size
from polytopic.corpus.entries import MAX_INDEX, read_entries, summed
from polytopic.corpus.files import fault, numbered_lines, read_lines, read_utf8


def read_uci(
    docword: str | os.PathLike[str], vocab: str | os.PathLike[str], *, encoding: str | None = None
) -> tuple[sparse.csr_array, np.ndarray]:
    """The counts (documents × words) and the vocabulary. Either file may be gzipped.

    Ids count from 1. Repeated entries add up, and a document without entries is an empty row. A file that
    is cut off or disagrees with its header raises `ValueError` with its name and line. The vocabulary's
    `encoding` is guessed unless given; a few accented words are too little to tell the old ones apart.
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
