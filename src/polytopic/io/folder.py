"""The files of a folder or an archive as one table: of documents, or of the rows of tables with the same columns."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath

from polytopic._checks.limits import check_size
from polytopic._messages.progress import stage
from polytopic.io.contents import Contents, contents_of, rows_of
from polytopic.io.files import File, size_of, suffix
from polytopic.io.kinds import DOCUMENT_ENDINGS, EXPORT_FORMATS, GRID_FORMATS, TEXT_ENDINGS, by_ending
from polytopic.io.mail import MAIL_ORIGIN
from polytopic.io.parts import part_blocks, shared_format
from polytopic.io.readers import Hints, file_blocks
from polytopic.io.table import Table, encodable, some, table_of
from polytopic.io.unknown import likeness

_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_BESIDE_DATA = re.compile(r"(?i)read[ _-]?me.*|licen[cs]e|code[ _-]?book|changelog|_success|_(common_)?metadata")
_DATE = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?(0[1-9]|[12]\d|3[01]))?)?(?!\d)")
_MOST_CHECKED = 20  # Text files that are checked for a format that is not read.


def files_in(folder: Path) -> dict[str, Path]:
    """By their paths within it, in order."""
    found = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file() or path.is_symlink())
    return {encodable(name.as_posix()): folder / name for name in found if is_shown(name)}


def is_shown(path: PurePath) -> bool:
    return bool(path.parts) and not any((part[0] in ".~" and part != "..") or part in _LITTER for part in path.parts)


def in_counting_order(name: str) -> str:
    """A key by which `part-2` comes before `part-10`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)


def folder_blocks(source: str, files: Mapping[str, File], kind: str | None, hints: Hints) -> Iterator[Table]:
    """`kind` is the files' format, if the user gave it."""
    chosen = _chosen(files, kind, hints)
    if not chosen:
        endings = ", ".join(TEXT_ENDINGS + DOCUMENT_ENDINGS)
        raise ValueError(f"{source} holds no tables, exports or text files ({endings}, or without an ending).")
    plain = [files[name] for name in chosen if suffix(files[name]) not in DOCUMENT_ENDINGS]
    check_size(sum(map(size_of, plain)), "bytes", source)
    others = [name for name in files if name not in chosen]
    if all(own not in (None, *EXPORT_FORMATS) for own in chosen.values()):
        _warn_of_others(source, others, "tables")
        parts = [(files[name], str(chosen[name])) for name in sorted(chosen, key=in_counting_order)]
        return part_blocks(source, parts, hints)
    contents = _read(source, files, chosen, hints)
    if not all(one.is_whole for one in contents.values()):
        others += [name for name, one in contents.items() if one.is_whole and _is_beside_data(name)]
    _warn_of_others(source, others, "text")
    left_out = set(others)
    return iter([_as_table(source, {name: one for name, one in contents.items() if name not in left_out}, files)])


def lone_document(file: File, source: str, hints: Hints) -> Table:
    """As a folder that holds nothing else."""
    files = {encodable(Path(file.name).name): file}
    return _as_table(source, _read(source, files, dict.fromkeys(files), hints), files)


def rows_naming(files: Sequence[str], table: Table, source: str) -> list[int]:
    """The row of the table that names each file, by its path or its name, with or without the ending.

    Row numbers can pass for the names of `1.txt` and `2.txt`, so a fuller spelling wins, and then a column with a name.
    """
    paths = (PurePosixPath(re.sub(r"(\.\w+)#\d+$", r"\1", name)) for name in files)  # `talk.vtt#3` is in `talk.vtt`.
    spellings = [
        (name, str(path), path.name, str(path.with_suffix("")), path.stem)
        for name, path in zip(files, paths, strict=True)
    ]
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
        warnings.warn(f"{table.source} has several rows for {some(repeated)}. The last of each counts.", stacklevel=2)
    return best


def _chosen(files: Mapping[str, File], kind: str | None, hints: Hints) -> dict[str, str | None]:
    """The files to read, each with its format if it is a table or an export. A table among documents describes them."""
    found = {name: by_ending(file) for name, file in files.items() if file.is_file()}  # No links to folders.
    texts = {name: None for name, own in found.items() if own == "folder" or _is_text(files[name])}
    data = {name: own for name, own in found.items() if not _is_beside_data(name)}
    tables: dict[str, str | None] = {name: own for name, own in data.items() if own in GRID_FORMATS}
    exports = {name: own for name, own in found.items() if own in EXPORT_FORMATS}
    plain = [name for name in data if _is_text(files[name])]
    if kind:
        return dict.fromkeys(
            (name for name in data if name in tables or name in exports or _is_text(files[name])), kind
        )
    documents = texts.keys() & data.keys()
    if len(plain) > len(documents) / 2 and (shared := shared_format([files[name] for name in plain], hints)):
        return tables | dict.fromkeys(plain, shared)
    if len(tables) > 2 * len(documents) and not exports:
        return tables
    return {name: exports.get(name) for name in found if name in texts or name in exports}


def _is_beside_data(name: str) -> bool:
    return bool(_BESIDE_DATA.fullmatch(name.rpartition("/")[2].partition(".")[0]))


def _warn_of_others(source: str, names: Sequence[str], what: str) -> None:
    if names:
        warnings.warn(f"{len(names)} file(s) in {source} are not {what} and are left out: {some(names)}.", stacklevel=2)


def _is_text(file: File) -> bool:
    return suffix(file) in TEXT_ENDINGS or bool(re.fullmatch(r"(\.\d+)?", suffix(file)))


def _read(source: str, files: Mapping[str, File], kinds: Mapping[str, str | None], hints: Hints) -> dict[str, Contents]:
    contents, damaged = {}, []
    with stage("Reading files", len(kinds)) as advance:
        for name, kind in kinds.items():
            if kind:
                contents[name] = rows_of(file_blocks(files[name], kind, hints))
            elif isinstance(found := contents_of(files[name], hints), Contents):
                contents[name] = found
            else:
                damaged.append(f"{name} ({found})")
            advance(1)
    if not contents:
        raise ValueError(f"{source} cannot be read, as its documents are damaged or locked: {some(damaged)}.")
    if damaged:
        warnings.warn(f"{len(damaged)} file(s) are damaged or locked, and are left out: {some(damaged)}.", stacklevel=2)
    return contents


def _warn_of_gaps(contents: Mapping[str, Contents], files: Mapping[str, File]) -> None:
    whole = {name: one.records[0] for name, one in contents.items() if one.is_whole}
    plain = [name for name in whole if _is_text(files[name]) and "body" not in whole[name]]
    if mails := [name for name in whole if contents[name].origin == MAIL_ORIGIN and not whole[name]["body"]]:
        warnings.warn(f"{len(mails)} message(s) have no readable text of their own: {some(mails)}.", stacklevel=2)
    if scans := [n for n, record in whole.items() if not (record["text"] or "body" in record or _is_text(files[n]))]:
        warnings.warn(f"{len(scans)} file(s) hold no text. Scans need OCR first: {some(scans)}.", stacklevel=2)
    if empty := [name for name, one in contents.items() if not one.records]:
        warnings.warn(f"{len(empty)} file(s) hold no records: {some(empty)}.", stacklevel=2)
    for name in plain[:_MOST_CHECKED]:
        if found := likeness(whole[name]["text"][:100_000].lstrip()):
            warnings.warn(f"{name} looks like {found[0]}, but is read as one plain text. {found[1]}.", stacklevel=2)
            break


def _as_table(source: str, contents: Mapping[str, Contents], files: Mapping[str, File]) -> Table:
    """A row for each document, with its `id`, `text` and `folder`, and its `date` and `year` as far as the document or
    its path holds them. Documents that share a `file` are numbered, unless they have ids of their own."""
    _warn_of_gaps(contents, files)
    rows, numbers = [], []
    for number, (name, one) in enumerate(contents.items(), 1):
        shared = {"folder": name.rpartition("/")[0]} | ({} if one.is_whole else {"file": name})
        day = _date_in(name)
        for place, record in enumerate(one.records, 1):
            row = {"id": "", "text": "", **shared, **record}
            row["id"] = row["id"] or (name if one.is_whole else f"{name}#{place}")
            if day and not (row.get("date") or row.get("year")):
                row |= {"date": day, "year": day[:4]}
            rows.append(row)
            numbers.append(number)
    origins = dict.fromkeys(one.origin for one in contents.values())
    table = table_of(source, rows, numbers, " and ".join(filter(None, origins)), "file")
    has_own_ids = any(record.get("id") for one in contents.values() for record in one.records)
    is_by_file = not has_own_ids and (len(contents) > 1 or len(rows) == 1)
    return table if is_by_file else replace(table, lines=range(1, len(rows) + 1), unit="record")


def _date_in(path: str) -> str:
    """The fullest. A number from before printing is more likely a serial number; of equals, the deeper and earlier."""
    found = ["-".join(filter(None, parts)) for name in reversed(path.split("/")) for parts in _DATE.findall(name)]
    return max(found, key=lambda date: (len(date), date >= "1450"), default="")
