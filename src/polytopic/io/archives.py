"""The files of a zip or tar archive, read into memory. Their sizes are checked before any of them is."""

import lzma
import stat
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from polytopic.io.files import BLOCK_BYTES, PACKED, Member, unpacked
from polytopic.io.folder import is_shown
from polytopic.io.kinds import ARCHIVE_FORMATS, by_ending, by_mark
from polytopic.io.table import encodable, some

MOST_BYTES, MOST_FILES = 1_000_000_000, 200_000

_UNPACK = "Unpack it, and give the folder."
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # Flags of a zip archive's entry.


def members_of(path: Path, kind: str) -> dict[str, Member]:
    """By their paths, without a folder that holds them all."""
    members, links = {}, []
    try:
        for name, content in _zipped(path) if kind == "zip" else _tarred(path):
            if not is_shown(inner := PurePosixPath(encodable(name).replace("\\", "/").lstrip("/"))):
                continue
            if content is None:
                links.append(str(inner))
            elif _is_archive(member := Member(f"{path}/{inner}", content)):
                raise ValueError(f"{path} holds another archive or a compressed file, {inner}. {_UNPACK}")
            else:
                members[inner] = member
    except NotImplementedError as error:
        raise ValueError(f"{path} is compressed by a method that is not read. {_UNPACK}") from error
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError) as error:
        raise ValueError(f"{path} is cut off or damaged ({error}).") from error
    if links:
        warnings.warn(f"{len(links)} link(s) in {path} are left out: {some(links)}.", stacklevel=2)
    has_top = len({name.parts[0] for name in members}) == 1 and all(len(name.parts) > 1 for name in members)
    return {"/".join(name.parts[has_top:]): members[name] for name in sorted(members)}


def _zipped(path: Path) -> Iterator[tuple[str, bytes | None]]:
    with zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        _check_size(path, sum(entry.file_size for entry in entries), len(entries))
        if {"mimetype", "[Content_Types].xml"}.intersection(archive.namelist()):
            raise ValueError(f"{path} is an office document or an e-book. Save it as .docx, .xlsx, PDF or text.")
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise ValueError(f"{path} is locked by a password. {_UNPACK}")
        for entry in entries:
            name = entry.filename
            with suppress(UnicodeError):  # macOS writes names in UTF-8 without saying so.
                name = name if entry.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
            with archive.open(entry) as file:  # With a size, so that a false one cannot fill the memory.
                yield name, None if stat.S_ISLNK(entry.external_attr >> 16) else file.read(entry.file_size + 1)


def _tarred(path: Path) -> Iterator[tuple[str, bytes | None]]:
    with (
        path.open("rb") as packed,
        unpacked(packed, path) as stream,
        tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive,
    ):
        size = count = 0
        for entry in archive:
            _check_size(path, size := size + entry.size, count := count + 1)
        for entry in archive:
            if not entry.isdir():
                file = archive.extractfile(entry) if entry.isfile() else None
                yield entry.name, file.read() if file else None
        stream.seek(archive.offset)  # tarfile takes a damaged or missing header for the end.
        if len(ending := stream.read(BLOCK_BYTES)) < tarfile.BLOCKSIZE or any(ending):
            raise tarfile.ReadError("it does not end as an archive does")


def _check_size(path: Path, size: int, count: int) -> None:
    for found, most, unit in ((size, MOST_BYTES, "bytes"), (count, MOST_FILES, "files")):
        if found > most:
            raise ValueError(f"{path} unpacks to more than {most:,} {unit}, the limit for an archive. {_UNPACK}")


def _is_archive(member: Member) -> bool:
    """R's files are compressed by nature, and workbooks and Word files are zip archives."""
    kind = by_ending(member)
    is_packed = bool(PACKED.match(member.content)) and kind != "rdata"
    return is_packed or (kind or (by_mark(member.content) if not Path(member.name).suffix else None)) in ARCHIVE_FORMATS
