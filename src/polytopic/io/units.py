"""Columns that may tell which documents belong together, such as a speaker's. Only hashes of their cells are kept."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice, repeat
from zlib import crc32

import numpy as np

from polytopic.io.header import plain_name
from polytopic.io.spellings import gaps_among, spelling_key
from polytopic.io.table import BLOCK_ROWS, Table

_MOST_SEEN, MOST_READ = 100, 25  # Columns.
_LONGEST = 100  # Characters of an average cell.


def unit_columns(table: Table, others: Collection[str], group: str | None = None, most: int = _MOST_SEEN) -> list[str]:
    """The columns of short cells, apart from the `others`.

    If they are over the `most`, the first rows choose: those that best keep to the `group`, and whose cells recur.
    """
    skipped, ranks = set(map(plain_name, others)), {}
    groups = list(table.columns[found][:BLOCK_ROWS]) if group and (found := table.find(group)) else repeat("")
    for name in islice((name for name in table.columns if plain_name(name) not in skipped), _MOST_SEEN):
        with suppress(ValueError):  # A column that nobody asked for need not be readable.
            cells = list(table.columns[name][:BLOCK_ROWS])
            if sum(map(len, cells)) <= _LONGEST * len(cells):
                n_values, n_pairs = len(set(cells)), len(set(zip(cells, groups, strict=False)))
                recurring = min(n_values - 1, len(cells) - n_values)
                ranks[name] = n_values == len(cells), round(n_pairs / max(n_values, 1)), -recurring
    best = sorted(ranks, key=ranks.__getitem__)[:most]
    return [name for name in ranks if name in best]


def hashed(cells: Sequence[str]) -> np.ndarray:
    """The same number for any spelling of a cell in any run, and 0 for a missing one."""
    cells = list(cells)
    plain = {cell: cell.strip() for cell in set(cells)}
    gaps = gaps_among(plain.values())
    keys = {cell: "" if own in gaps else spelling_key(own) for cell, own in plain.items()}
    hashes = {cell: crc32(key.encode(errors="replace")) for cell, key in keys.items()}
    return np.fromiter(map(hashes.__getitem__, cells), np.uint32, len(cells))
