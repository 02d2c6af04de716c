"""A mailbox as a table, with a row for each message.

`mailbox.mbox` needs an uncompressed file on disk, and starts a message at any line that starts with "From ".
"""

import codecs
import re
import warnings
from collections.abc import Iterator
from itertools import chain, islice

from polytopic.io.files import File, byte_blocks, fault, first_bytes, text_blocks
from polytopic.io.kinds import FROM_LINE
from polytopic.io.mail import MAIL_ORIGIN, message_in
from polytopic.io.table import BLOCK_ROWS, Table, some, table_of

_START = re.compile(rf"(?m)^(?={FROM_LINE}|From \S+ *\n[\w-]+:)".encode())


def mbox_blocks(path: File, encoding: str | None) -> Iterator[Table]:
    messages = ((line, message_in(content, encoding)) for line, content in _messages(path, encoding))
    blank = []
    while block := dict(islice(messages, BLOCK_ROWS)):
        blank += [f"line {line}" for line, record in block.items() if not record["body"]]
        yield table_of(path, list(block.values()), list(block), MAIL_ORIGIN)
    if blank:
        warnings.warn(
            f"{path}: {len(blank)} message(s) have no readable text of their own: {some(blank)}.", stacklevel=2
        )


def _messages(path: File, encoding: str | None) -> Iterator[tuple[int, bytes]]:
    """Each with its line. They stay bytes, since each part of each has an encoding of its own."""
    line, held = 1, list[bytes]()
    for block in chain(_blocks(path, encoding), [None]):
        *ended, rest = (b"", b"") if block is None else _START.split(block)
        for ending in ended:
            if (message := b"".join([*held, ending])).strip():
                if not message.startswith(b"From "):
                    raise fault(path, line, "a mailbox starts with a line such as `From ann@example.org` and a date")
                yield line, re.sub(rb"(?m)^>(>*From )", rb"\1", message.partition(b"\n")[2])
            line, held = line + message.count(b"\n"), []
        held.append(rest)


def _blocks(path: File, encoding: str | None) -> Iterator[bytes]:
    """With plain newlines. None ends between a message's first two lines."""
    is_utf16 = path.is_file() and first_bytes(path).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    last = b""
    for block in text_blocks(path, encoding) if is_utf16 else (block for _, block in byte_blocks(path)):
        block = last + block.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        start = block.rfind(b"\n", 0, -1) + 1
        block, last = (block[:start], block[start:]) if block.startswith(b"From ", start) else (block, b"")
        yield block
    yield last
