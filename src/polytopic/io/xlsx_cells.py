"""The cells of an xlsx file that Calamine would lose, rewritten as text before it reads them.

pandas writes any text that starts with `=` as a formula without a result. A date before 1900 is a negative number,
which Calamine takes for a time of day.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from xml.etree import ElementTree

from polytopic.io.files import BLOCK_BYTES

_FORMULA = re.compile(rb'<c (r="\w+")(?: s="\d+")?><f>([^<]+)</f>(?:<v ?/>|<v>(0?)</v>)?</c>')
_NEGATIVE = re.compile(rb'<c (r="\w+") s="(\d+)"(?: t="n")?><v>(-[1-9]\d{0,5}(?:\.\d+)?)</v></c>')
_TEXT = b'<c %b t="inlineStr"><is><t>%b</t></is></c>'
_BUILT_IN_DATES = {"14", "15", "16", "17", "22"}


def with_cells_mended(archive: zipfile.ZipFile, sheets: Sequence[str], name: object) -> io.BytesIO | None:
    """A copy of the workbook, if any of these parts of it has such cells."""
    book, dates = archive.read("xl/workbook.xml"), _date_styles(archive)
    is_uncalculated, formulas = b'fullCalcOnLoad="1"' in book, []
    day_zero = datetime(1899, 12, 30)
    if re.search(rb'date1904="(1|true)"', book):
        day_zero = datetime(1904, 1, 1)
    elif is_uncalculated and b"<fileVersion" in book:  # XlsxWriter counts these dates from a day later.
        day_zero += timedelta(1)

    def formula(cell: re.Match[bytes]) -> bytes:
        if cell[3] and not is_uncalculated:  # XlsxWriter gives every formula the result 0.
            return cell[0]
        formulas.append(cell[1][3:-1].decode())
        return _TEXT % (cell[1], b"=" + cell[2])

    def early_date(cell: re.Match[bytes]) -> bytes:
        if int(cell[2]) not in dates or -float(cell[3]) >= day_zero.toordinal() - 1:
            return cell[0]
        moment = day_zero + timedelta(seconds=round(float(cell[3]) * 86_400))
        return _TEXT % (cell[1], moment.isoformat().removesuffix("T00:00:00").encode())

    def mended(cells: bytes) -> bytes:
        cells = _FORMULA.sub(formula, cells) if b"<f>" in cells else cells
        return _NEGATIVE.sub(early_date, cells) if dates and b"<v>-" in cells else cells

    if all(mended(cells) == cells for part in sheets for cells in _blocks(archive, part)):
        return None
    formulas.clear()
    with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as changed:
        for part in archive.namelist():
            with changed.open(part, "w", force_zip64=True) as file:
                file.writelines(map(mended if part in sheets else bytes, _blocks(archive, part)))
    if formulas:
        warnings.warn(
            f"{name} has {len(formulas)} formula(s) without a result, first in {formulas[0]}. They are read as text.",
            stacklevel=2,
        )
    return io.BytesIO(copy.getvalue())


def _blocks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """None ends within a cell."""
    rest = b""
    with archive.open(part) as file:
        while block := file.read(BLOCK_BYTES):
            cells, end, rest = (rest + block).rpartition(b"</c>")
            yield cells + end
    yield rest


def _date_styles(archive: zipfile.ZipFile) -> set[int]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.parse(archive.open("xl/styles.xml"))
    dates = _BUILT_IN_DATES | {
        form.get("numFmtId")
        for form in styles.iterfind("{*}numFmts/*")
        if re.search("[dy]", re.sub(r'"[^"]*"|\[[^]]*\]|\\.|general', "", form.get("formatCode", "").lower()))
    }
    return {number for number, style in enumerate(styles.iterfind("{*}cellXfs/*")) if style.get("numFmtId") in dates}
