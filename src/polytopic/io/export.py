"""Write a frame as a file that a spreadsheet or a statistics package can open safely."""

import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from polytopic._messages.options import option
from polytopic._runtime.forks import refuse_after_fork
from polytopic._runtime.spill import Spill
from polytopic.io import labelled

ENDINGS = (".csv", ".tsv", ".parquet", *labelled.ENDINGS)

_FORMULA = r"^[\s\p{C}]*[=+\-@]"  # A spreadsheet may skip spaces and control characters before the sign.
_NUMBER = r"^ *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_DECIMALS = 6


def ending_of(path: Path) -> str:
    if path.is_dir() or (ending := path.suffix.lower() or ".csv") not in ENDINGS:
        raise ValueError(f"{option('out')} must be a file that ends in {', '.join(ENDINGS)}, not {path}.")
    return ending


def write_frame(columns: dict[str, Any], path: Path, ending: str = ".csv") -> None:
    """Lists are text, and arrays numbers. NaN is left blank. Text that could run as a formula gets an apostrophe."""
    if ending in labelled.ENDINGS:
        labelled.write_labelled(_as_frame(columns), path, ending, {})
    else:
        path.write_bytes(encoded_rows(columns, ending))  # Polars would hide a full disk in an error of its own.


def write_rows(parts: Iterable[bytes], path: Path, ending: str, labels: Mapping[str, str]) -> None:
    """A table from sets of `encoded_rows`. Only for Stata and SPSS, which take `labels`, are they all in memory."""
    if ending in labelled.ENDINGS:
        labelled.write_labelled(pl.concat(map(pl.read_parquet, parts)), path, ending, labels)
        return
    with path.open("wb") as file:
        if ending != ".parquet":
            file.writelines(parts)
            return
        spill = Spill()
        pl.scan_parquet([spill.put(part) for part in parts], glob=False).sink_parquet(file)


def encoded_rows(columns: dict[str, Any], ending: str, header: bool = True) -> bytes:
    """Rows for `write_rows`; without a `header`, the later ones of a table."""
    if ending not in (".csv", ".tsv"):
        _as_frame(columns).write_parquet(packed := io.BytesIO())
        return packed.getvalue()
    separator = "\t" if ending == ".tsv" else ","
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
