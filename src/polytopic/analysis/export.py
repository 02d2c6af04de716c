"""Write a frame as a file that a spreadsheet can open safely."""

import io
from pathlib import Path

import numpy as np
import polars as pl

ENDINGS = (".csv", ".tsv", ".parquet")

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_DECIMALS = 6


def write_frame(columns: dict[str, list[str] | np.ndarray], path: Path, ending: str = ".csv") -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    frame = pl.DataFrame(
        [pl.Series(name, v, pl.String if isinstance(v, list) else None) for name, v in columns.items()]
    )
    with path.open("wb") as file:
        if ending == ".parquet":
            frame.write_parquet(packed := io.BytesIO())  # Polars would hide a full disk in an error of its own.
            file.write(packed.getbuffer())
            return
        for name in frame.select(pl.col(pl.String)).columns:
            cell = pl.col(name)
            is_formula = cell.str.contains(r"^[=+\-@]") & ~cell.str.contains(_NUMBER)
            frame = frame.with_columns(pl.when(is_formula).then("'" + cell).otherwise(cell).alias(name))
        decimals = _DECIMALS if pl.Float32 in frame.dtypes else None
        frame.write_csv(file, separator="\t" if ending == ".tsv" else ",", float_precision=decimals)
