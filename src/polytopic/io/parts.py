"""Tables with the same columns as the parts of one."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from polytopic._messages.options import uses_flags
from polytopic._messages.remarks import heard
from polytopic.io.files import File, first_bytes
from polytopic.io.header import find_header, plain_name
from polytopic.io.kinds import opening_of
from polytopic.io.readers import Hints, file_blocks
from polytopic.io.table import Columns, NoRows, Table


def shared_format(files: Sequence[File], hints: Hints) -> str | None:
    """`csv` or `tsv`, if these text files are all tables, with most of their columns in common."""
    if not files or not re.search(rb"[\t,;|]", first_bytes(files[0])):
        return None
    mark, first = "", list[str]()
    for file in files:
        try:
            opening = heard(opening_of, uses_flags(), file, hints.encoding)[0]  # Remarks are left to the reading.
            marks = re.findall(r"\t|[,;|](?! )", opening.partition("\n")[0])  # Not those of `Smith, Jones & Co`.
            mark = mark or ("\t" if "\t" in marks else max(marks, key=marks.count))
            header, *rows = islice(filter(None, csv.reader(io.StringIO(opening), delimiter=mark)), 4)
        except (ValueError, csv.Error):
            return None
        if not first and not (rows and find_header([header, *rows], hints.wanted) == (0, True)):
            return None
        first = first or list(map(plain_name, header))
        is_alike = 2 * sum(plain_name(name) in first for name in header) > len(first) > 1
        if not is_alike or any(len(row) < len(header) for row in rows[:2]):
            return None
    return "tsv" if mark == "\t" else "csv"


def part_blocks(source: str, parts: Sequence[tuple[File, str]], hints: Hints) -> Iterator[Table]:
    """From files and their formats. The columns are spelt as in the first, and the rows are numbered throughout."""
    names: dict[str, str] = {}
    size = 0
    for file, kind in parts:
        try:
            for place, block in enumerate(file_blocks(file, kind, hints)):
                own = {plain_name(name): name for name in block.columns if not name.isdecimal()}
                names = names or own
                if place == 0 and kind != "jsonl" and (odd := sorted(own.keys() ^ names.keys())):
                    raise ValueError(
                        f"{source} holds tables with different columns: only one of {parts[0][0]} and {file} has "
                        f"{(own | names)[odd[0]]!r}. Give the files that belong together."
                    )
                respelt = {own[key]: name for key, name in names.items() if key in own}
                columns = Columns({respelt.get(name, name): name for name in block.columns}, block.columns.__getitem__)
                rows = range(size + 1, (size := size + len(block)) + 1)
                yield replace(block, source=source, columns=columns, lines=rows, unit="row")
        except NoRows:
            warnings.warn(f"{file} has no rows of data.", stacklevel=2)
