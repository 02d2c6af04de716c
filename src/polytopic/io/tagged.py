"""RIS, PubMed's format and Web of Science's plain text: records with a short tag before each field."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from polytopic.io.files import File, fault, lines_of, text_blocks
from polytopic.io.kinds import by_opening, opening_of
from polytopic.io.literature import PAPER_ORIGIN, WEB_OF_SCIENCE, Sources, as_paper
from polytopic.io.table import Table, table_of


class Dialect(NamedTuple):
    """The tag that starts a record, the pattern of a tagged line, and the tags whose lines are the items of a list."""

    name: str
    start: str
    line: re.Pattern[str]
    lists: str
    sources: Sources


_DIALECTS = {
    "ris": Dialect(
        "RIS",
        "TY",
        re.compile(r"([A-Z][A-Z\d](?= )|[A-Za-z][A-Za-z\d](?=  )|ER(?=\s*$))(?: {1,2}-(?= |$)|  -|\s*$)(.*)"),
        "AU A1 A2 A3 A4 ED KW UR AD N1 SN",
        {
            "id": "ID",
            "title": "TI,T1,CT,BT",
            "abstract": "AB,N2",
            "author": "AU,A1",
            "year": "PY,Y1",
            "date": "DA,Y1,PY",
        }
        | {"journal": "JF,JO,T2,JA,J2", "keywords": "KW", "type": "TY", "language": "LA", "doi": "DO"},
    ),
    "pubmed": Dialect(
        "PubMed",
        "PMID",
        re.compile(r"(?=.{4}-)([A-Za-z][A-Za-z\d]{1,3}) *-(.*)"),
        "AU FAU AD AUID MH OT PT LA IS AID LID PHST GR RN SB",
        {"id": "PMID", "title": "TI,BTI,TT", "abstract": "AB,OAB", "author": "FAU,AU", "year": "DP", "date": "DP"}
        | {"journal": "JT,TA", "keywords": "OT,MH", "type": "PT", "language": "LA"},
    ),
    "wos": Dialect(
        "Web of Science",
        "PT",
        re.compile(r"([A-Za-z][A-Za-z\d])(?: |$)(.*)"),
        "AU AF BA BF BE CA GP CR C1",
        WEB_OF_SCIENCE,
    ),
}


def tagged_table(path: File, kind: str, encoding: str | None) -> Table:
    """Our columns for papers, and each field under its tag."""
    opens_as = by_opening(opening_of(path, encoding)) if path.is_file() else None  # Any of them may be named `.ris`.
    kind = opens_as if opens_as in _DIALECTS else kind
    dialect, papers, lines = _DIALECTS[kind], [], []
    parser, lists = _parser(dialect), dialect.lists.split()
    for line, record in _records(path, dialect, encoding):
        if kind == "pubmed":  # Its records have no end mark, and its lists have wrapped items.
            record = [*re.sub(r"\n[ \t]+", " ", "\n".join(record)).split("\n"), "ER  -"]
        if not (parsed := parser.parse_lines(iter(record))):
            raise fault(path, line, "the record has no closing ER: the file may be cut off")
        tags = {dialect.start: [parsed[0]["start"]], **parsed[0].get("others", {})}
        fields = {tag: ("; " if tag in lists else " ").join(filter(None, parts)) for tag, parts in tags.items() if tag}
        papers.append(as_paper(fields, dialect.sources) | fields)
        lines.append(line)
    if not papers:
        raise ValueError(f"{path} has no {dialect.name} records, which start with the tag {dialect.start}.")
    if not all(paper["id"] for paper in papers):  # Then the records are numbered.
        papers = [{name: cell for name, cell in paper.items() if name not in ("id", "ID")} for paper in papers]
    return table_of(path, papers, lines, PAPER_ORIGIN)


def _records(path: File, dialect: Dialect, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    """The lines from each start tag to the next, as rispy would drop or merge a record without an end in silence."""
    lines = (line.lstrip("\ufeff").rstrip() for block in text_blocks(path, encoding) for line in lines_of(block))
    first, record, is_open = 0, list[str](), False
    for number, line in enumerate(lines, 1):
        if not line[:6].isascii():  # A word processor has changed the spaces or the dash after the tag.
            line = line[:6].replace("\xa0", " ").replace(" –", " -") + line[6:]
        tag = found[1].upper() if (found := dialect.line.match(line)) else None
        if tag == dialect.start:
            yield from [(first, record)] if record else ()
            first, record, is_open = number, [tag + line[len(tag) :]], True
        elif is_open:
            record.append(line)
            is_open = tag != "ER"
        elif tag in ("AB", "ER") and line[:2].isupper():
            raise fault(path, number, f"this record does not start with the tag {dialect.start}")
    yield from [(first, record)] if record else ()


def _parser(dialect: Dialect) -> Any:
    """rispy keeps only the first of a repeated tag that it knows, so it is told of none."""
    from rispy import RisParser

    class Parser(RisParser):
        START_TAG = dialect.start

        def parse_line(self, line: str) -> Any:
            found = dialect.line.match(line)
            return (found[1].upper(), found[2].strip()) if found else (None, line.strip())

    return Parser(mapping={dialect.start: "start", Parser.UNKNOWN_TAG: "others"})
