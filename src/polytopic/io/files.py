"""A user's file as bytes or as text, whether or not it is compressed."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from polytopic._checks.limits import LIMITS, check_size
from polytopic._messages.options import option
from polytopic._messages.progress import notes

Line = tuple[int, str]
Where = Callable[[int], str]  # From a row to the words that help a user find it.

BLOCK_BYTES = 1 << 22
PACKED_ENDINGS = (".gz", ".bz2", ".xz", ".zst", ".zstd")
PACKED = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d(1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\0)|(?P<zstd>\(\xb5/\xfd|[P-_]\*M\x18)"
)
_USUAL_RATIO = 16  # Text seldom shrinks more than this.
# Those that people save in. Rarer ones would win by chance where a file has few accents.
_CODE_PAGES = (
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("euc-jp", "gb18030", "big5", "koi8-r", "iso-8859-2", "mac-roman"),
)
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *_CODE_PAGES)


class Damaged(ValueError):
    """A compressed file cannot be unpacked."""


@dataclass(frozen=True)
class Member:
    """A file in memory, such as one of an archive. It has what the readers use of a `Path`."""

    name: str
    content: bytes

    def __str__(self) -> str:
        return self.name

    def is_file(self) -> bool:
        return True

    def open(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(io.BytesIO(self.content))


File = Path | Member


def fault(path: object, line: int, cause: str) -> ValueError:
    return ValueError(f"{path}, line {line}: {cause}.")


def suffix(path: File) -> str:
    """The file name's ending, beneath one such as `.gz`."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in PACKED_ENDINGS else name.suffix


def size_of(path: File) -> int:
    return len(path.content) if isinstance(path, Member) else path.stat().st_size


@contextmanager
def unpacked(file: Any, name: object) -> Iterator[Any]:
    """A stream of an open file's bytes, decompressed if need be. Reading a damaged one raises `Damaged`."""
    if not (packing := PACKED.match(file.peek(10))):
        yield file
        return
    faults: tuple[type[Exception], ...] = (EOFError, OSError, zlib.error, lzma.LZMAError)
    library: Any = {"gzip": gzip, "bz2": bz2, "xz": lzma}.get(packing.lastgroup or "")
    if library is None:
        library = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
        faults += (library.ZstdError,)
    try:
        yield library.open(file)
    except faults as error:
        raise Damaged(f"{name} is cut off or damaged ({error}).") from error


def first_bytes(path: File) -> bytes:
    with path.open("rb") as file, unpacked(file, path) as stream:
        return stream.read(512)


def read_bytes(path: File) -> bytes:
    content = io.BytesIO()
    for _, block in byte_blocks(path):
        check_size(content.tell() + content.write(block), "bytes", f"{path}, unpacked,")
    return content.getvalue()


def whole_zip(content: bytes, name: object) -> zipfile.ZipFile:
    """The archive, if it is undamaged and not too large when unpacked."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        size = sum(part.file_size for part in archive.infolist())
        if size <= LIMITS["bytes"] and (part := archive.testzip()):
            raise zipfile.BadZipFile(f"in {part}")
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise ValueError(f"{name} is cut off or damaged ({error}).") from error
    check_size(size, "bytes", f"{name}, unpacked,")
    return archive


def text_blocks(path: File, encoding: str | None = None, ends: bytes = b"\n") -> Iterator[bytes]:
    """The text as UTF-8 with plain newlines, a few megabytes at a time. A block stops after one of the `ends`.

    It stays bytes, because one emoji makes a string take four bytes for every letter.
    """
    blocks = byte_blocks(path, ends)
    for line, block in blocks:
        if _is_plain_utf8(block, encoding):
            parts: Iterable[bytes] = [block.removeprefix(codecs.BOM_UTF8)]
        elif encoding is None and line == 1 and re.match(rb"\xff\xfe(?!\0\0)|\xfe\xff", block):
            parts = _from_utf16(chain([block], (rest for _, rest in blocks)))
        elif path.is_file() and b"\0" not in block:
            encoding = encoding or guess_encoding(_lines_beyond_ascii(part for _, part in byte_blocks(path)), path)
            parts = [as_utf8(block, path, encoding, line)]
        else:  # A pipe can be read only once, and in an encoding with zero bytes a block can end within a letter.
            parts = [as_utf8(b"".join([block, *(rest for _, rest in blocks)]), path, encoding, line)]
        for part in parts:
            yield part.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in part else part


def read_utf8(path: File, encoding: str | None = None) -> bytes:
    return b"".join(text_blocks(path, encoding))


def read_text(path: File, encoding: str | None = None) -> str:
    return read_utf8(path, encoding).decode()


def as_utf8(content: bytes, name: object, encoding: str | None = None, first_line: int = 1) -> bytes:
    """The text in UTF-8, without a byte-order mark. Its encoding is guessed unless given."""
    if _is_plain_utf8(content, encoding):
        return content.removeprefix(codecs.BOM_UTF8)
    used = encoding or guess_encoding(content, name)
    try:
        text = content.decode(used)
    except UnicodeDecodeError as error:
        line = first_line + content[: error.start].decode(used, "replace").count("\n")
        if not _nearly_fits(content, used, allowed=1 + len(content) // 10_000):
            raise ValueError(f"{name} is not in the encoding {used} (line {line}: {error.reason}).") from error
        cause = f"a byte is not {used.upper()}"
        warnings.warn(f"{name}, line {line}: {cause}. It and any like it are replaced by �.", stacklevel=2)
        text = content.decode(used, "replace")
    return text.removeprefix("\ufeff").encode()


def lines_of(text: bytes) -> Iterator[str]:
    """The lines, each ending in a plain newline. Unlike `splitlines`, it does not split at form feeds and the like."""
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace")


def numbered_lines(text: bytes) -> Iterator[Line]:
    """The lines that are not blank."""
    return ((number, line) for number, line in enumerate(lines_of(text), 1) if not line.isspace())


def read_lines(path: File, encoding: str | None = None) -> list[str]:
    """A word's id and a document's number are its line, so blank lines count."""
    return [line.strip() for line in lines_of(read_utf8(path, encoding).rstrip())]


def byte_blocks(path: File, ends: bytes = b"\n") -> Iterator[tuple[int, bytes]]:
    """The unpacked content in blocks, each with the number of its first line."""
    check_size(size_of(path), "bytes", path, streamed=True)
    line, size, step = 1, 0, BLOCK_BYTES if ends == b"\n" else 1
    is_measured, parts = not path.is_file(), list[bytes]()
    try:
        with path.open("rb") as file, unpacked(file, path) as stream:
            while True:
                parts, end = [], size + BLOCK_BYTES
                while part := stream.read1(end - size) if size < end else stream.readline(step):
                    parts.append(part)
                    check_size(size := size + len(part), "bytes", f"{path}, unpacked,", streamed=True)
                    check_size(size - end, "bytes", f"A line of {path}")
                    if not is_measured and size > BLOCK_BYTES + _USUAL_RATIO * file.tell():
                        is_measured = True
                        _check_unpacked_size(path)
                    if size > end and part[-1] in ends:
                        break
                if not parts:
                    return
                yield line, (block := b"".join(parts))
                line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))  # Faster than `bytes.count`.
    except Damaged as error:
        line += b"".join(parts).count(b"\n")
        raise fault(path, line, f"the file is cut off or damaged ({error.__cause__})") from error


def _check_unpacked_size(path: File) -> None:
    """Nothing is kept, so a small file that unpacks past the limit is refused before it fills the memory."""
    with path.open("rb") as file, unpacked(file, path) as stream:
        while stream.read(BLOCK_BYTES):
            check_size(stream.tell(), "bytes", f"{path}, unpacked,", streamed=True)


def _from_utf16(blocks: Iterable[bytes]) -> Iterator[bytes]:
    rest = ""
    for text in codecs.iterdecode(blocks, "utf-16", "replace"):
        lines, end, rest = (rest + text).rpartition("\n")
        yield from [(lines + end).encode()] if end else ()
    yield rest.encode()


def _lines_beyond_ascii(blocks: Iterable[bytes]) -> bytes:
    """The first of those lines, which are all that tells most encodings apart."""
    return b"".join(islice((line for block in blocks for line in io.BytesIO(block) if not line.isascii()), 2000))


def _is_plain_utf8(content: bytes, encoding: str | None) -> bool:
    """UTF-16 without accents is valid UTF-8 too, but for its zero bytes."""
    try:
        if codecs.lookup(encoding or "utf-8").name not in ("utf-8", "utf-8-sig"):
            return False
        pl.Series([content]).cast(pl.String)  # Several times faster than decoding.
    except LookupError as error:
        raise ValueError(f"No encoding is named {encoding!r}. Examples: utf-8, utf-16, cp1252, cp1251.") from error
    except pl.exceptions.PolarsError:
        return False
    return b"\0" not in content


def _nearly_fits(content: bytes, encoding: str, allowed: int = 0) -> bool:
    """Whether the stray bytes are few beside the letters beyond ASCII. Luck seldom forms such a letter in UTF-8."""
    text = content.decode(encoding, "ignore")
    strays = len(content.decode(encoding, "replace")) - len(text)
    letters = len(text) - len(text.encode("ascii", "ignore"))
    return strays <= max(allowed, letters if encoding.lower().startswith("utf") else letters / 100)


def guess_encoding(content: bytes, name: object) -> str:
    if content.count(0) <= len(content) / 100 and _nearly_fits(content, "utf-8"):
        return "utf-8"
    import chardet

    lines = _lines_beyond_ascii([content]).splitlines(keepends=True)
    sample = content if b"\0" in content else b"".join(_without_strays(lines))
    sample = sample.translate(bytes.maketrans(b"\a\b\x1b", b"   "))  # A log's control codes would pass for binary data.
    if (used := chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)["encoding"]) is None:
        raise ValueError(f"{name} is not a text file. Export it from the program that made it, as CSV or as text.")
    if not used.lower().startswith(("utf", "ascii")):
        if sum("�" not in line.decode(errors="replace") for line in lines) > len(lines) / 5:
            warnings.warn(f"{name} mixes UTF-8 with {used}, so some accents are wrong. Save it in one.", stacklevel=2)
        notes.info(f"Text is read as {used}. If its accents look wrong, give {option('encoding')}.")
    return used


def _without_strays(lines: list[bytes]) -> list[bytes]:
    """chardet rules an encoding out for one stray byte, so it is not shown the odd line that alone would do that."""
    misfits = ([line for line in lines if "�" in line.decode(page, "replace")] for page in _CODE_PAGES)
    strays = {line for own in misfits if len(own) <= min(len(lines) / 4, 1 + len(lines) / 100) for line in own}
    return [line for line in lines if line not in strays] or lines
