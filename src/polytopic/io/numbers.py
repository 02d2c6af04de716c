"""Columns of numbers as people type them: with a decimal comma, separators between thousands, a currency or a gap."""

import warnings
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from polytopic._messages.options import option
from polytopic.io.table import Table

_GAPS = ["", "na", "n/a", "nan", "null", "none", "?", "-", ".", "#n/a", "#div/0!", "#value!", "#ref!", "#num!"]
_DECORATION = r"[\s'’%\p{Sc}]"
_MOSTLY = 0.9
_SHAPES = {
    ",": r"^[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{2,3})*\.\d{3})(?:,\d*)?|,\d+)(?:[eE][-+]?\d+)?$",
    ".": r"^[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$",
}


def read_numbers(table: Table, names: Sequence[str], decimal: str | None, needed: Collection[str] = ()) -> dict:
    """Those of the columns that hold numbers, with NaN for a gap. The `needed` ones must.

    `1,234` is read with the `decimal` mark; without one, with the mark that the column or the table shows elsewhere.
    """
    readings = {name: _readings(table.columns[name]) for name in names}
    numeric = {}
    for name, (present, by_mark) in readings.items():
        read = {mark: np.isfinite(values) for mark, values in by_mark.items() if decimal in (None, mark)}
        best = max(read.values(), key=np.sum)
        if name in needed or (present.any() and best.sum() >= _MOSTLY * present.sum()):
            if (stray := present & ~best).any():
                row = int(stray.argmax())
                advice = "" if name in needed else f" Correct it, or name the column in {option('categorical')}."
                cell = table.columns[name][row][:40]
                raise ValueError(f"{table.where(row)}: {cell!r} in the column {name!r} is not a number.{advice}")
            numeric[name] = [mark for mark, parsed in read.items() if parsed.sum() == best.sum()]
        elif best.sum() > present.sum() / 2:
            cell = table.columns[name][int((present & ~best).argmax())][:40]
            warnings.warn(
                f"The column {name!r} is taken as categories, since it holds text such as {cell!r}.", stacklevel=2
            )
    shown = {marks[0] for marks in numeric.values() if len(marks) == 1}
    columns = {}
    for name, marks in numeric.items():
        present, by_mark = readings[name]
        if len(marks) > 1 and (unsure := present & (by_mark["."] != by_mark[","])).any():
            marks, cell = sorted(shown) if len(shown) == 1 else ["."], table.columns[name][int(unsure.argmax())]
            if len(shown) != 1 and "," in cell:
                raise ValueError(
                    f"{table.where(int(unsure.argmax()))}: {cell!r} in the column {name!r} is ambiguous, as its comma "
                    f"may mark decimals or thousands. Give {option('decimal', ',')} or {option('decimal', '.')}"
                )
            if len(shown) != 1:
                warnings.warn(
                    f"{cell!r} in {name!r} is read as a decimal. For thousands, give {option('decimal', ',')}",
                    stacklevel=2,
                )
        columns[name] = by_mark[marks[0]]
    return columns


def _readings(cells: Sequence[str]) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Which cells are not gaps, and their values under each decimal mark."""
    texts = pl.Series(cells, dtype=pl.String).str.normalize("NFKC").str.strip_chars()
    bare = texts.str.replace_all(_DECORATION, "").str.replace("[−–]", "-").str.replace(r"^\((.*)\)$|^(.+)-$", "-$1$2")
    by_mark = {}
    for mark, other in (".,", ",."):
        plain = bare.str.replace_all(other, "", literal=True).str.replace(",", ".", literal=True)
        values = plain.cast(pl.Float64, strict=False).to_numpy()
        by_mark[mark] = np.where(bare.str.contains(_SHAPES[mark]).to_numpy(), values, np.nan)
    return ~texts.str.to_lowercase().is_in(_GAPS).to_numpy(), by_mark
