"""`sample`, `validate` and `codebook`: check the topics against people's codes."""

import codecs
import math
from pathlib import Path
from typing import Annotated, Any

import typer

from polytopic.cli import options as o
from polytopic.cli.console import running, show
from polytopic.cli.options import keywords_of, option
from polytopic.cli.results import check_table, opened_topics, write_table

_LONGEST_CELL = 32_000  # Excel spills a longer text into the next rows.

Overwrite = Annotated[bool, typer.Option("--force", help="Overwrite --out, with any codes or notes that it holds.")]
_OUT = "The table to write: .csv, .tsv, .parquet, .dta or .sav."


def sample(
    folder: o.Folder,
    size: Annotated[int, option("N", "The number of documents.", "--size", "-n", min=1, show_default=True)] = 300,
    out: Annotated[Path, option("FILE", _OUT, show_default=True)] = Path("sample.csv"),
    input: o.Sources = None,
    seed: o.Seed = 0,
    force: Overwrite = False,
) -> None:
    """Draw a random sample of the documents in DIR, for people to code in a spreadsheet.

    It shows no topic. A larger sample with the same seed starts with the same documents.
    """
    with running(None):
        _check_sheet(out, folder, force, *(input or ()))
        drawn = opened_topics(folder, "sampled", input).sample(size, seed)
        if n_long := (is_long := drawn.text.str.len() > _LONGEST_CELL).sum() * (out.suffix.lower() != ".parquet"):
            drawn.loc[is_long, "text"] = drawn.text[is_long].str[:_LONGEST_CELL] + " […]"
        _write_sheet(drawn, out)
    show(f"Wrote {len(drawn):,} documents to {out}")
    if n_long:
        show(f"{n_long:,} texts are cut to fit a spreadsheet's cell. The workbench shows them whole.")
    show("From the top, fill in `code` with topics' numbers or names, separated by semicolons, or with other.")


def validate(
    folder: o.Folder,
    codes: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[CODES…]",
            help="Tables with the columns id and code, one for each coder or with a column coder. "
            "By default the workbench's codes.",
        ),
    ] = None,
    by: Annotated[str | None, option("COL", "Give the figures by group, period, era or a kept column.")] = None,
    assume_random: Annotated[
        bool, typer.Option("--assume-random", help="You drew the documents yourself, as a simple random sample.")
    ] = False,
    out: Annotated[Path | None, option("FILE", _OUT)] = None,
    format: o.Format = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    columns: o.Columns = "",
) -> None:
    """Compare the topics in DIR with people's codes, and estimate each topic's prevalence.

    The prevalence is the share of all the documents that the coders would give the topic. It needs a random sample.
    """
    reading = keywords_of(locals(), "folder", "codes", "out")
    with running(None):
        if out:
            check_table(out, folder, *(codes or ()))
        found = opened_topics(folder, "validated").validate(codes or None, **reading)
        if out:
            write_table(found, out)
    about = found.attrs
    show(f"{about['coded']:,} documents are coded, and {about['sampled']:,} of them form a random sample.")
    if about["compared"]:
        alpha = _shown(about["agreement"], ".2f")
        show(f"{len(about['coders'])} coders share {about['compared']:,} documents. Krippendorff's alpha is {alpha}.")
    for label, rows in found.groupby(found.columns[2], sort=False) if by else [("", found)]:
        heading = f"{label}: {rows.sampled.iloc[0]:,} of {rows.documents.iloc[0]:,} documents are in the sample"
        show("", *[heading] * bool(by))
        show(f"topic  precision  recall  agreement  prevalence  {'95% interval':^16}  to halve  name")
        show(*map(_line, rows.itertuples()))
    if about["sampled"]:
        show("", "To halve: about so many more codes would halve the interval.")
    if out:
        show(f"Wrote {len(found):,} rows to {out}")


def codebook(
    folder: o.Folder,
    out: Annotated[Path, option("FILE", _OUT, show_default=True)] = Path("codebook.csv"),
    force: Overwrite = False,
) -> None:
    """Write each topic in DIR with its name, description, words, examples and size."""
    with running(None):
        _check_sheet(out, folder, force)
        _write_sheet(book := opened_topics(folder, "described").codebook(), out)
    show(f"Wrote {len(book):,} topics to {out}")


def _check_sheet(out: Path, folder: Path, force: bool, *inputs: Path) -> None:
    """People write in these tables."""
    check_table(out, folder, *inputs)
    if out.exists() and not force:
        raise ValueError(f"{out} exists, and may hold someone's work. Choose another --out, or give --force.")


def _write_sheet(table: Any, out: Path) -> None:
    """Without a byte-order mark, Excel would garble the accents of the texts that coders read."""
    from polytopic._runtime.files import replacing

    write_table(table, out)
    if out.suffix.lower() in ("", ".csv", ".tsv"):
        with replacing(out) as scratch:
            scratch.write_bytes(codecs.BOM_UTF8 + out.read_bytes())


def _line(row: Any) -> str:
    precision, recall, agreement = (_shown(value, ".2f") for value in (row.precision, row.recall, row.agreement))
    prevalence, low, high = (_shown(value, ".1%") for value in (row.prevalence, row.low, row.high))
    interval, more = "-" if math.isnan(row.low) else f"{low:>6} to {high:6}", _shown(row.to_halve, ",.0f")
    figures = f"{precision:>9}  {recall:>6}  {agreement:>9}  {prevalence:>10}  {interval:^16}  {more:>8}"
    return f"{row.topic:5}  {figures}  {row.name}"


def _shown(value: float, form: str) -> str:
    return "-" if math.isnan(value) else format(value, form)
