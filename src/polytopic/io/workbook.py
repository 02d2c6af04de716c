"""A workbook's sheet as a table, as it looks on screen."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from xml.etree import ElementTree

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from polytopic._messages.options import option
from polytopic.io.files import File, read_bytes, whole_zip
from polytopic.io.header import filled, plain_name
from polytopic.io.sheets import SAMPLE_ROWS, Layout, Row
from polytopic.io.table import BLOCK_ROWS, Table, as_cells
from polytopic.io.xlsx_cells import with_cells_mended

_MOST_EMPTY_CELLS = 5_000_000  # Calamine takes 32 bytes for each.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_ODS_GAP = re.compile(rb'number-rows-repeated="\d{6}(?:(?!</table:table>).)*?office:value-type', re.DOTALL)


def workbook_blocks(path: File, sheet: str | None, wanted: Collection[str], names: Sequence[str]) -> Iterator[Table]:
    """The sheet asked for. Otherwise the visible one that has the wanted columns, or the only one with a table."""
    try:
        sheets = _sheets(read_bytes(path), path, sheet)
    except PasswordError as error:
        raise ValueError(f"{path} is locked by a password. Save a copy without one.") from error
    except (CalamineError, ElementTree.ParseError, KeyError) as error:
        raise ValueError(f"{path} is cut off, or is not a workbook ({error}).") from error
    if len(sheets) > 1:
        with warnings.catch_warnings(action="ignore"):  # Only the chosen sheet's warnings concern the user.
            firsts = {cells.name: next(_tables(cells, path, wanted, names), None) for cells in sheets}
        ranks = {name: (sum(map(bool, map(one.find, wanted))), len(one) > 3) for name, one in firsts.items() if one}
        sheets = [cells for cells in sheets if ranks and ranks.get(cells.name) == max(ranks.values())]
    if len(sheets) > 1:
        listed = ", ".join(repr(cells.name) for cells in sheets)
        raise ValueError(f"{path} has tables on the sheets {listed}. Choose one with {option('sheet')}.")
    return _tables(sheets[0], path, wanted, names) if sheets else iter(())


def _tables(sheet: CalamineSheet, path: File, wanted: Collection[str], names: Sequence[str]) -> Iterator[Table]:
    rows = _rows(sheet)
    if sample := list(islice((row for row in rows if row[1] or sheet.width == 1), SAMPLE_ROWS)):
        layout = Layout.of(sample, str(path), wanted, names)
        yield from layout.tables(_frames(chain(sample[layout.above :], rows), layout), "row")


def _sheets(content: bytes, path: File, sheet: str | None) -> list[CalamineSheet]:
    archive = whole_zip(content, path) if content.startswith(b"PK") else None
    parts = archive.namelist() if archive else []
    if archive and "content.xml" in parts:
        _check_ods(archive.read("content.xml"), path)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    listed = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    names = [about.name for about in listed if about.visible == SheetVisibleEnum.Visible]
    if sheet is not None and not (
        names := [name for name in book.sheet_names if plain_name(name) == plain_name(sheet)]
    ):
        raise ValueError(f"{path} has no sheet {sheet!r}. Its sheets are {', '.join(map(repr, book.sheet_names))}.")
    if archive and "xl/workbook.xml" in parts:
        for name, member in zip(names, members := _parts_of(archive, names), strict=True):
            _check_extent(archive, member, name, path)
        if mended := with_cells_mended(archive, members, path):
            book = CalamineWorkbook.from_filelike(mended)
    sheets = (book.get_sheet_by_name(name, load_merged_cells="content.xml" not in parts) for name in names)
    return [cells for cells in sheets if cells.start is not None]


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """From the first row that holds something. A blank row has no cells, and a cell that is merged over several rows
    stands in each of them."""
    left, merged = (sheet.start or (0, 0))[1], {}
    with suppress(MergedCellsNotSupported):
        merged = {top_left: end for top_left, (end, _) in sheet.merged_cell_ranges or ()}
    carried: dict[int, tuple[int, str]] = {}
    has_begun = False
    for number, values in enumerate(sheet.iter_rows()):
        cells = as_cells(values)
        has_own = bool(filled(cells))
        for place, (end, cell) in carried.items():
            cells[place] = cells[place] or (cell if number <= end else "")
        if merged:
            carried |= {p: (merged[number, left + p], c) for p, c in enumerate(cells) if (number, left + p) in merged}
        if has_begun := has_begun or has_own:
            yield number + 1, cells if has_own else []


def _frames(rows: Iterator[Row], layout: Layout) -> Iterator[pl.DataFrame]:
    kept = ([*cells, number] if cells else [None, number] for number, cells in rows if cells or len(layout.first) == 1)
    while block := list(islice(kept, BLOCK_ROWS)):
        yield pl.DataFrame(block, schema={**layout.schema, "line": pl.Int64}, orient="row")


def _parts_of(archive: zipfile.ZipFile, sheets: list[str]) -> list[str]:
    """The member of the archive that holds each sheet."""
    entries = ElementTree.parse(archive.open("xl/workbook.xml")).iterfind(".//{*}sheet")
    keys = {entry.get("name"): key for entry in entries for name, key in entry.items() if name.endswith("}id")}
    links = ElementTree.parse(archive.open("xl/_rels/workbook.xml.rels")).getroot()
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return [target[1:] if (target := targets[keys[sheet]]).startswith("/") else f"xl/{target}" for sheet in sheets]


def _check_extent(archive: zipfile.ZipFile, member: str, sheet: str, path: File) -> None:
    """Calamine builds the whole rectangle around a sheet's cells, so one stray cell can cost gigabytes."""
    count, lowest, rightmost = 0, (b"A", b"1"), (b"A", b"1")
    with archive.open(member) as part:
        while block := part.read(1 << 22):
            if cells := _FILLED_CELL.findall(block):
                count, lowest = count + len(cells), cells[-1]
                rightmost = max(rightmost, *cells, key=lambda cell: (len(cell[0]), cell[0]))
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(rightmost[0])))
    if width * int(lowest[1]) > _MOST_EMPTY_CELLS + 20 * count:
        strays = " and ".join(dict.fromkeys(b"".join(cell).decode() for cell in (lowest, rightmost)))
        raise ValueError(f"{path}: the sheet {sheet!r} reaches {strays}, but is nearly empty. Delete its stray cells.")


def _check_ods(content: bytes, path: File) -> None:
    if _ODS_GAP.search(content):
        raise ValueError(f"{path} has a stray cell over 100,000 rows below its table. Delete it.")
    if re.search(rb'number-rows-spanned="(?!1")', content):
        warnings.warn(f"{path} has merged cells, which count for their first row only. Save it as xlsx.", stacklevel=2)
