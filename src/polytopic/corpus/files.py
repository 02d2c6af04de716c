"""A user's file as bytes or as text, whether or not it is gzipped."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

import chardet

from polytopic._limits import check_size
from polytopic._progress import notes

Line = tuple[int, str]

_GZIP_MARK = b"\x1f\x8b"
_BLOCK = 1 << 16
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
    check_size(path.stat().st_size, "bytes", path)
    content = path.read_bytes()
    if not content.startswith(_GZIP_MARK):
        return content
    packed, unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)), io.BytesIO()
    try:
        while block := packed.read1(_BLOCK):
            unpacked.write(block)
            check_size(unpacked.tell(), "bytes", f"{path}, unpacked,")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise fault(path, unpacked.getvalue().count(b"\n") + 1, f"the file is cut off or damaged ({error})") from error
    return unpacked.getvalue()


def as_utf8(content: bytes, name: object, encoding: str | None = None) -> bytes:
    """The text in UTF-8, without a byte-order mark. Its encoding is guessed unless given.

    Large files stay bytes: one emoji makes a string take four bytes for every letter.
    """
    used = encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    if used is None:
        raise ValueError(f"{name} is not a text file. If it is one, name its encoding with --encoding.")
    if not encoding and used in ("ascii", "utf-8"):
        return content
    if not encoding and not used.lower().startswith("utf"):
        notes.info(f"Text is read as {used}. If its accents look wrong, give --encoding.")
    try:
        return content.decode(used).removeprefix("\ufeff").encode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{name} is not in the encoding {used} (line {line}: {error.reason}).") from error
    except LookupError as error:
        raise ValueError(f"No encoding is named {encoding!r}. Examples: utf-8, utf-16, cp1252, cp1251.") from error


def read_utf8(path: Path, encoding: str | None = None) -> bytes:
    return as_utf8(read_bytes(path), path, encoding)


def read_text(path: Path, encoding: str | None = None) -> str:
    return read_utf8(path, encoding).decode(errors="replace")


def lines_of(text: bytes) -> Iterator[str]:
    """The lines, each ending in a plain newline. Unlike `splitlines`, it does not split at form feeds and the like."""
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace")  # A text may end in mid-letter.


def numbered_lines(text: bytes) -> Iterator[Line]:
    """The lines that are not blank."""
    return ((number, line) for number, line in enumerate(lines_of(text), 1) if not line.isspace())


def read_word_list(path: Path, encoding: str | None = None) -> list[str]:
    """One word a line. A word's id is its line, so blank lines count."""
    return [line.strip() for line in lines_of(read_utf8(path, encoding).rstrip())]
