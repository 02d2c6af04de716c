"""A folder of text files as a table."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from polytopic._limits import check_size
from polytopic._progress import stage
from polytopic.corpus.files import read_text, suffix
from polytopic.corpus.table import Table

_TEXT_ENDINGS = (".txt", ".text", ".md", ".rst")
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_DATE = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?(0[1-9]|[12]\d|3[01]))?)?(?!\d)")


def read_folder(folder: Path, encoding: str | None = None) -> Table:
    """A row for each file, in the order of their paths: `id` (the path), `text`, `folder`, and `date` and `year` as
    far as the path holds them."""
    paths = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    shown = sorted(name for name in paths if not any(part[0] in ".~" or part in _LITTER for part in name.parts))
    names = [name for name in shown if re.fullmatch(r"(\.\d+)?", suffix(name)) or suffix(name) in _TEXT_ENDINGS]
    if not names:
        raise ValueError(f"{folder} holds no text files ({', '.join(_TEXT_ENDINGS)}, or without an ending).")
    if others := sorted(set(shown) - set(names)):
        warnings.warn(f"{len(others)} file(s) in {folder} are not text and are left out: {others[0]}, …", stacklevel=2)
    check_size(sum(paths[name].stat().st_size for name in names), "bytes", folder)
    texts = []
    with stage("Reading files", len(names)) as advance:
        for name in names:
            texts.append(read_text(paths[name], encoding))
            advance(1)
    ids = [name.as_posix().encode(errors="replace").decode() for name in names]
    dates = [_date_in(name) for name in ids]
    columns: dict[str, Sequence[str]] = {"id": ids, "text": texts, "folder": [name.rpartition("/")[0] for name in ids]}
    if any(dates):
        columns |= {"date": dates, "year": [date[:4] for date in dates]}
    return Table(str(folder), columns, range(1, len(ids) + 1), "file")


def _date_in(path: str) -> str:
    """The fullest. A number from before printing is more likely a serial number; of equals, the deeper and earlier."""
    found = ["-".join(filter(None, parts)) for name in reversed(path.split("/")) for parts in _DATE.findall(name)]
    return max(found, key=lambda date: (len(date), date >= "1450"), default="")
