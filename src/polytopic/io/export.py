"""Write a frame as a file that a spreadsheet can open safely."""

import io
from pathlib import Path
from typing import Any

import polars as pl

from polytopic._runtime.forks import refuse_after_fork

ENDINGS = (".csv", ".tsv", ".parquet")

_FORMULA = r"^[\s\p{C}]*[=+\-@]"  # A spreadsheet may skip spaces and control characters before the sign.
_NUMBER = r"^ *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_DECIMALS = 6


def write_frame(columns: dict[str, Any], path: Path, ending: str = ".csv") -> None:
    """Lists are text, and arrays numbers. NaN is left blank. Text that could run as a formula gets an apostrophe."""
    if ending != ".parquet":
        path.write_bytes(as_csv(columns, "\t" if ending == ".tsv" else ","))
        return
    _as_frame(columns).write_parquet(packed := io.BytesIO())  # Polars would hide a full disk in an error of its own.
    path.write_bytes(packed.getbuffer())


def as_csv(columns: dict[str, Any], separator: str = ",", header: bool = True) -> bytes:
    """What `write_frame` writes for a table of text, or without a `header` for its later rows."""
    frame = _as_frame(columns)
    safe = pl.DataFrame([_as_text(column) if column.dtype == pl.String else column for column in frame])
    safe.columns = _as_text(pl.Series(frame.columns)).to_list()
    decimals = _DECIMALS if pl.Float32 in frame.dtypes else None
    safe.write_csv(text := io.BytesIO(), include_header=header, separator=separator, float_precision=decimals)
    return text.getvalue()


def _as_frame(columns: dict[str, Any]) -> pl.DataFrame:
    refuse_after_fork()
    return pl.DataFrame(
        {
            name: pl.Series(v, dtype=pl.String if isinstance(v, list) else None, nan_to_null=True)
            for name, v in columns.items()
        }
    )


def _as_text(cells: pl.Series) -> pl.Series:
    is_formula = cells.str.contains(_FORMULA) & ~cells.str.contains(_NUMBER)
    return ("'" + cells).zip_with(is_formula, cells).alias(cells.name)
