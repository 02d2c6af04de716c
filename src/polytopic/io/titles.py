"""The documents' titles, by which a reader knows them better than by their ids."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from polytopic.io.header import plain_name
from polytopic.io.table import Table, encodable

TITLES = "title", "headline", "subject"

_LONGEST, _SAMPLE = 200, 200  # Characters of a title, and documents that show whether a column holds titles.
_SPACED_WORDS, _UNSPACED_BYTES = 2, 15


def title_column(names: Iterable[str]) -> str | None:
    plain = {plain_name(name): name for name in names}
    return next((plain[title] for title in TITLES if title in plain), None)


def titles_in(tables: Sequence[Table], taken: Collection[str], size: int) -> list[str]:
    """From the first table with such a column. They are empty if none has, or if it is `taken` for another use."""
    for table in tables:
        if (name := title_column(table.columns)) and name not in taken:
            return [encodable(cell[:_LONGEST]) + " …" * (len(cell) > _LONGEST) for cell in table.columns[name]]
    return [""] * size


def are_titles(cells: Sequence[str] | np.ndarray, texts: Sequence[str]) -> bool:
    """Nobody asked for them, so they are not saved if they may be people or categories, or are most of the texts."""
    step = 1 + len(cells) // _SAMPLE
    if not (sample := [cell for cell in cells[::step] if cell.strip()]):
        return False
    is_wordy = sum(len(cell.split()) > _SPACED_WORDS or _is_unspaced(cell) for cell in sample) > len(sample) / 2
    is_short = not len(texts) or 2 * sum(map(len, sample)) < sum(map(len, texts[::step]))
    return is_wordy and is_short and len(set(sample)) > len(sample) / 4


def _is_unspaced(cell: str) -> bool:
    """Scripts without spaces take three bytes for a letter."""
    return len(cell.encode()) > max(2 * len(cell), _UNSPACED_BYTES)
