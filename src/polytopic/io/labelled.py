"""Write a table for Stata or SPSS, whose variables have short, plain names and longer labels."""

import errno
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl

from polytopic._messages.progress import notes

ENDINGS = (".dta", ".sav")

_NAME_BYTES, _LABEL_LENGTH, _LABEL_BYTES = 32, 80, 250  # Within the limits of both programs.
_MOST_BYTES = 32_767  # Of a text in SPSS.
_RESERVED = re.compile(
    r"byte|double|float|if|in|int|long|str\d+|strl|using|with|all|and|by|eq|ge|gt|le|lt|ne|not|or|to", re.IGNORECASE
)
_NUMBER = r"^(?:0|-?[1-9][0-9]{0,8}|-?(?:0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9])?$"  # No 007, 1e3 or 1.10.


def write_labelled(frame: pl.DataFrame, path: Path, ending: str, labels: Mapping[str, str]) -> None:
    """A column that must be renamed has its old name as its label. One that holds only numbers is numeric."""
    import pyreadstat

    names = _variable_names(frame.columns)
    if renamed := {old: new for old, new in names.items() if old != new}:
        listed = ", ".join(f"{old[:60]!r} is {new}" for old, new in renamed.items())
        notes.info(f"Stata and SPSS allow only plain names, so {listed}.")
    described = {names[name]: _label(label) for name, label in ({old: old for old in renamed} | dict(labels)).items()}
    frame = pl.DataFrame([_as_variable(column, ending).alias(names[column.name]) for column in frame])
    if ending == ".dta":
        pyreadstat.write_dta(frame, path, column_labels=dict(described), version=14)  # The first with Unicode.
    else:
        fractions = [column.name for column in frame if column.dtype.is_float()]  # Or SPSS shows two decimals.
        pyreadstat.write_sav(
            frame, path, column_labels=dict(described), variable_format=dict.fromkeys(fractions, "F10.6")
        )
    _check_whole(path, ending, frame.height)


def _variable_names(names: Iterable[str]) -> dict[str, str]:
    """Those that are fit already come first, so that no other takes their place. SPSS ignores case."""
    plain = {name: _plain(name) for name in names}
    taken: set[str] = set()
    for name in sorted(plain, key=lambda name: (plain[name] != name, not name.islower())):
        stem, number = _cut(plain[name], _NAME_BYTES - 6), 1
        while plain[name].casefold() in taken:
            plain[name] = f"{stem}_{(number := number + 1)}"
        taken.add(plain[name].casefold())
    return plain


def _plain(name: str) -> str:
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", name)).strip("_")
    return _cut(name if name[:1].isalpha() and not _RESERVED.fullmatch(name) else f"v_{name}", _NAME_BYTES)


def _label(text: str) -> str:
    text = " ".join(text.split())
    return text if (short := _cut(text[:_LABEL_LENGTH], _LABEL_BYTES)) == text else f"{short[:-1]}…"


def _cut(text: str, n_bytes: int) -> str:
    return text.encode(errors="replace")[:n_bytes].decode(errors="ignore")


def _as_variable(column: pl.Series, ending: str) -> pl.Series:
    if column.dtype != pl.String:
        return column
    column = column.fill_null("").str.replace_all("\0", " ", literal=True)  # Both formats end a text there.
    if column.name != "id" and (column != "").any() and column.str.contains(_NUMBER).all():
        return column.cast(pl.Float64 if column.str.contains(".", literal=True).any() else pl.Int32, strict=False)
    if ending == ".sav" and (is_long := column.str.len_bytes() > _MOST_BYTES).any():
        raise ValueError(
            f"Row {is_long.arg_true()[0] + 1} of {column.name!r} has more than the {_MOST_BYTES:,} bytes that SPSS "
            "allows. Write another format."
        )
    return column


def _check_whole(path: Path, ending: str, n_rows: int) -> None:
    """pyreadstat does not report a write that failed, so the last row is read back."""
    import pyreadstat

    read = pyreadstat.read_dta if ending == ".dta" else pyreadstat.read_sav
    try:
        is_whole = read(path, row_offset=max(n_rows - 1, 0), output_format="dict")[1].number_rows == min(n_rows, 1)
    except pyreadstat.ReadstatError:
        is_whole = False
    if not is_whole:
        raise OSError(errno.EIO, "the table was cut off as it was written. The disk may be full")
