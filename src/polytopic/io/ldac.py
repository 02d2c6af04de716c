"""The LDA-C format: a line for each document, `entries word:count …`, with ids from 0."""

import numpy as np
from scipy import sparse

from polytopic.io.entries import is_id, summed
from polytopic.io.files import fault, numbered_lines


def parse_ldac(text: bytes, name: object, n_words: int) -> sparse.csr_array:
    """The counts. An empty document is the line `0`."""
    documents = [_parse_line(name, number, line, n_words) for number, line in numbered_lines(text)]
    if not documents:
        raise ValueError(f"{name} is empty.")
    rows = np.repeat(np.arange(len(documents)), [len(pairs) for pairs in documents])
    return summed(np.column_stack([rows, np.concatenate(documents)]), (len(documents), n_words))


def _parse_line(name: object, number: int, line: str, n_words: int) -> np.ndarray:
    size, *fields = line.split()
    try:
        promised = int(size)
        pairs = np.array([field.split(":") for field in fields], dtype=np.float64).reshape(len(fields), 2)
    except ValueError as error:
        raise fault(name, number, "expected `entries word:count …`; the file may be cut off") from error
    if promised != len(pairs):
        raise fault(name, number, f"the line promises {promised} entries, but has {len(pairs)}")
    if not is_id(pairs[:, 0], 0, n_words - 1).all():
        raise fault(name, number, f"a word id is not one of the vocabulary's 0 to {n_words - 1}")
    if not (np.isfinite(pairs[:, 1]) & (pairs[:, 1] >= 0)).all():
        raise fault(name, number, "a count is negative or not finite")
    return pairs
