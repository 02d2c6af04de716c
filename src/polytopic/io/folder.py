"""A folder of documents as a table."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from polytopic._checks.limits import check_size
from polytopic._messages.progress import stage
from polytopic.io.files import as_utf8, read_bytes, suffix
from polytopic.io.rich_text import READERS, Content
from polytopic.io.table import Table, encodable

_ENDINGS = (".txt", ".text", ".md", ".rst", *READERS)
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_DATE = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?(0[1-9]|[12]\d|3[01]))?)?(?!\d)")


def read_folder(folder: Path, encoding: str | None = None) -> Table:
    """A row for each file, in the order of their paths: `id` (the path), `text`, `folder`, and `date` and `year` as
    far as an e-mail or the path holds them."""
    paths = _documents_in(folder) if folder.is_dir() else {folder.name: folder}
    check_size(sum(path.stat().st_size for path in paths.values() if suffix(path) not in READERS), "bytes", folder)
    contents, damaged = {}, []
    with stage("Reading files", len(paths)) as advance:
        for name, path in paths.items():
            if (reader := READERS.get(suffix(path))) is None:
                contents[name] = Content(as_utf8(read_bytes(path), path, encoding).decode())
            else:
                try:
                    text, date = reader(read_bytes(path), encoding)
                    contents[name] = Content(encodable(text.strip()), date)
                except ImportError:
                    raise
                except Exception as error:  # These libraries have no common type of error for a damaged file.
                    damaged.append(f"{name} ({error})")
            advance(1)
    if not contents:
        raise ValueError(f"{folder} cannot be read, as its documents are damaged or locked: {_some(damaged)}.")
    if damaged:
        warnings.warn(
            f"{len(damaged)} file(s) are damaged or locked, and are left out: {_some(damaged)}.", stacklevel=2
        )
    if scans := [name for name, content in contents.items() if not content.text and suffix(paths[name]) in READERS]:
        warnings.warn(f"{len(scans)} file(s) hold no text. Scans need OCR first: {_some(scans)}.", stacklevel=2)
    ids, texts = list(contents), [content.text for content in contents.values()]
    columns = {"id": ids, "text": texts, "folder": [name.rpartition("/")[0] for name in ids]}
    if any(dates := [content.date or _date_in(name) for name, content in contents.items()]):
        columns |= {"date": dates, "year": [date[:4] for date in dates]}
    return Table(str(folder), columns, range(1, len(ids) + 1), "file")


def rows_naming(files: Sequence[str], table: Table, source: str) -> list[int]:
    """The row of the table that names each file, by its path or its name, with or without the ending.

    Row numbers can pass for the names of `1.txt` and `2.txt`, so a fuller spelling wins, and then a column with a name.
    """
    spellings = [(str(path), path.name, str(path.with_suffix("")), path.stem) for path in map(PurePosixPath, files)]
    candidates = []
    for column, cells in table.columns.items():
        names = [cell.strip().replace("\\", "/") for cell in cells]
        rows = {name: row for row, name in enumerate(names)}
        found = [
            next(((rank, rows[name]) for rank, name in enumerate(own) if name in rows), (0, -1)) for own in spellings
        ]
        ranks, chosen = zip(*found, strict=True)
        candidates.append(((chosen.count(-1), sum(ranks), column.isdecimal()), column, list(chosen), names))
    score, column, best, names = min(candidates, key=lambda candidate: candidate[0])
    if -1 in best:
        raise ValueError(
            f"{source} has {len(files)} files, but {table.source} names {len(files) - best.count(-1)} of them: "
            f"it lacks {files[best.index(-1)]}."
        )
    if rivals := [other for own, other, rows, _ in candidates if own == score and rows != best]:
        raise ValueError(f"The columns {column!r} and {rivals[0]!r} of {table.source} both name the files. Delete one.")
    uses = Counter(names)
    if repeated := [names[row] for row in best if uses[names[row]] > 1]:
        warnings.warn(f"{table.source} has several rows for {_some(repeated)}. The last of each counts.", stacklevel=2)
    return best


def _documents_in(folder: Path) -> dict[str, Path]:
    found = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file() or path.is_symlink())
    shown = [name for name in found if not any(part[0] in ".~" or part in _LITTER for part in name.parts)]
    names = [name for name in shown if re.fullmatch(r"(\.\d+)?", suffix(name)) or suffix(name) in _ENDINGS]
    names = [name for name in names if (folder / name).is_file()]  # Links to folders are not followed.
    if not names:
        raise ValueError(f"{folder} holds no text files ({', '.join(_ENDINGS)}, or without an ending).")
    if others := sorted(map(str, set(shown) - set(names))):
        warnings.warn(
            f"{len(others)} file(s) in {folder} are not text and are left out: {_some(others)}.", stacklevel=2
        )
    return {encodable(name.as_posix()): folder / name for name in names}


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + (", …" if len(names) > 10 else "")


def _date_in(path: str) -> str:
    """The fullest. A number from before printing is more likely a serial number; of equals, the deeper and earlier."""
    found = ["-".join(filter(None, parts)) for name in reversed(path.split("/")) for parts in _DATE.findall(name)]
    return max(found, key=lambda date: (len(date), date >= "1450"), default="")
