"""Which reader takes a file of each format. A reader imports its library only when it is called."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from polytopic.io.bibtex import bibtex_table
from polytopic.io.delimited import delimited_blocks
from polytopic.io.files import File, lines_of, text_blocks
from polytopic.io.frames import parquet_blocks
from polytopic.io.literature import with_papers
from polytopic.io.mbox import mbox_blocks
from polytopic.io.r_data import r_table
from polytopic.io.records import json_blocks
from polytopic.io.stata_spss import labelled_table
from polytopic.io.subtitles import subtitle_table
from polytopic.io.table import Table
from polytopic.io.tagged import tagged_table
from polytopic.io.whatsapp import chat_table
from polytopic.io.workbook import workbook_blocks


class Hints(NamedTuple):
    """`wanted` are the column names that the user gave; `columns` name those of a file without a header."""

    wanted: Collection[str] = ()
    encoding: str | None = None
    sheet: str | None = None
    columns: Sequence[str] = ()


def file_blocks(path: File, kind: str, hints: Hints) -> Iterator[Table]:
    wanted, encoding, sheet, columns = hints
    match kind:
        case "csv" | "tsv":
            separator = "," if kind == "csv" else "\t"
            yield from map(with_papers, delimited_blocks(path, encoding, separator, wanted, columns))
        case "xlsx":
            yield from map(with_papers, workbook_blocks(path, sheet, wanted, columns))
        case "jsonl":
            yield from json_blocks(path, encoding)
        case "parquet":
            yield from parquet_blocks(path)
        case "stata" | "spss":
            yield labelled_table(path, kind, encoding)
        case "rdata":
            yield r_table(path, sheet, wanted, encoding)
        case "ris" | "pubmed" | "wos":
            yield tagged_table(path, kind, encoding)
        case "bibtex":
            yield bibtex_table(path, encoding)
        case "mbox":
            yield from mbox_blocks(path, encoding)
        case "vtt" | "srt":
            yield subtitle_table(path, encoding)
        case "whatsapp":
            yield chat_table(path, encoding)
        case "lines":
            yield from _line_blocks(path, encoding)
        case _:
            raise ValueError(f"{path} holds word counts, but a table is needed.")


def _line_blocks(path: File, encoding: str | None) -> Iterator[Table]:
    """A document's number is its line, so blank lines count, unless they end the file."""
    line, blanks = 1, 0
    for block in text_blocks(path, encoding):
        written = block.rstrip()
        if texts := [text.strip() for text in lines_of(written)]:
            texts, blanks = [""] * blanks + texts, -1
            yield Table(str(path), {"text": texts}, range(line, line := line + len(texts)))
        blanks += block.count(b"\n", len(written))
