"""A user's file as bytes or as text, whether or not it is gzipped."""

import codecs
import gzip
import io
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import chardet
import polars as pl

from polytopic._limits import LIMITS, check_size
from polytopic._options import option
from polytopic._progress import notes

Line = tuple[int, str]
Where = Callable[[int], str]  # From a row to the words that help a user find it.

BLOCK_BYTES = 1 << 22
_GZIP_MARK = b"\x1f\x8b"
# Those that people save in. Rarer ones would win by chance where a file has few accents.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("euc-jp", "gb18030", "big5", "koi8-r", "iso-8859-2", "mac-roman"),
)


def fault(path: object, line: int, cause: str) -> ValueError:
    return ValueError(f"{path}, line {line}: {cause}.")


def suffix(path: Path) -> str:
    """The file name's ending, beneath any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    return b"".join(block for _, block in _blocks(path))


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


def text_blocks(path: Path, encoding: str | None = None) -> Iterator[bytes]:
    """The text as UTF-8 with plain newlines, a few megabytes of whole lines at a time.

    It stays bytes, because one emoji makes a string take four bytes for every letter.
    """
    blocks = _blocks(path)
    for line, block in blocks:
        if not _is_plain_utf8(block, encoding):  # Other encodings are told apart by all of the evidence.
            block = as_utf8(b"".join([block, *(rest for _, rest in blocks)]), path, encoding, line)
        block = block.removeprefix(codecs.BOM_UTF8)
        lines = io.BytesIO(block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block)
        while part := lines.read(2 * BLOCK_BYTES) + lines.readline():
            yield part


def read_utf8(path: Path, encoding: str | None = None) -> bytes:
    return b"".join(text_blocks(path, encoding))


def as_utf8(content: bytes, name: object, encoding: str | None = None, first_line: int = 1) -> bytes:
    """The text in UTF-8, without a byte-order mark. Its encoding is guessed unless given."""
    if _is_plain_utf8(content, encoding):
        return content.removeprefix(codecs.BOM_UTF8)
    used = encoding or _guess_encoding(content, name)
    try:
        return content.decode(used).removeprefix("\ufeff").encode()
    except UnicodeDecodeError as error:
        line = first_line + content.count(b"\n", 0, error.start)
        if error.encoding != "utf-8" or not _is_nearly_utf8(content, allowed=1):
            raise ValueError(f"{name} is not in the encoding {used} (line {line}: {error.reason}).") from error
        warnings.warn(f"{name}, line {line}: a byte is not UTF-8. It and any like it are replaced by �.", stacklevel=2)
        return content.decode("utf-8-sig", "replace").encode()


def lines_of(text: bytes) -> Iterator[str]:
    """The lines, each ending in a plain newline. Unlike `splitlines`, it does not split at form feeds and the like."""
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace")


def numbered_lines(text: bytes) -> Iterator[Line]:
    """The lines that are not blank."""
    return ((number, line) for number, line in enumerate(lines_of(text), 1) if not line.isspace())


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """A word's id and a document's number are its line, so blank lines count."""
    return [line.strip() for line in lines_of(read_utf8(path, encoding).rstrip())]


def _blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    """The unpacked content in blocks of whole lines, each with the number of its first line."""
    check_size(path.stat().st_size, "bytes", path)
    line, size, block = 1, 0, bytearray()
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MARK) else file
        try:
            while part := stream.read1(BLOCK_BYTES):
                check_size(size := size + len(part), "bytes", f"{path}, unpacked,")
                block += part
                if len(block) >= BLOCK_BYTES and b"\n" in part:
                    whole, _, block = block.rpartition(b"\n")
                    yield line, b"".join([whole, b"\n"])
                    line += whole.count(b"\n") + 1
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise fault(path, line + block.count(b"\n"), f"the file is cut off or damaged ({error})") from error
    yield line, bytes(block)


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


def _is_nearly_utf8(content: bytes, allowed: int = 0) -> bool:
    """Whether the stray bytes are no more than the letters beyond ASCII, which other encodings seldom form by luck."""
    text = content.decode(errors="ignore")
    return len(content) - len(text.encode()) <= max(allowed, len(text) - len(text.encode("ascii", "ignore")))


def _guess_encoding(content: bytes, name: object) -> str:
    """chardet rules out UTF-8 for a single stray byte, and takes a log's colour codes for binary data."""
    if content.count(0) <= len(content) / 100 and _is_nearly_utf8(content):
        return "utf-8"
    visible = content.replace(b"\x1b", b" ")
    used = chardet.detect(visible, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    if used is None:
        raise ValueError(f"{name} is not a text file. If it is one, name its encoding with {option('encoding')}.")
    if not used.lower().startswith("utf"):
        notes.info(f"Text is read as {used}. If its accents look wrong, give {option('encoding')}.")
    return "utf-8" if used == "ascii" else used
