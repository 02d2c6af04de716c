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
    """`csv` or `tsv`, if these text files all open with the same header, above rows that are as wide as it is."""
    if not files or not re.search(rb"[\t,;|]", first_bytes(files[0])):
        return None
    headers = set()
    for file in files:
        try:
            headers.add(heard(_header_of, uses_flags(), file, hints)[0])  # Remarks are left to the reading.
        except (ValueError, csv.Error):
            return None
        if None in headers or len(headers) > 1:
            return None
    return "tsv" if "\t" in str(headers.pop()) else "csv"


def _header_of(file: File, hints: Hints) -> str | None:
    """A letterhead such as `Smith, Jones & Co` is none, for the space after its comma."""
    opening = opening_of(file, hints.encoding)
    if not (marks := re.findall(r"\t|[,;|](?! )", opening.partition("\n")[0])):
        return None
    mark = "\t" if "\t" in marks else max(marks, key=marks.count)
    rows = list(islice(filter(None, csv.reader(io.StringIO(opening), delimiter=mark)), 4))
    is_regular = len(rows) > 1 and all(len(row) >= len(rows[0]) > 1 for row in rows[: 2 + (len(rows) > 3)])
    return mark.join(map(plain_name, rows[0])) if is_regular and find_header(rows, hints.wanted) == (0, True) else None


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
