"""The same columns for the papers of every literature database, whatever it calls them."""

import re
from collections.abc import Mapping
from dataclasses import replace

from polytopic.io.header import plain_name
from polytopic.io.table import Columns, Table

PAPER_ORIGIN = "each record's title and abstract"

Sources = Mapping[str, str]  # From one of our columns to the fields that may hold it, separated by commas.

WEB_OF_SCIENCE = {
    "id": "UT",
    "title": "TI",
    "abstract": "AB",
    "author": "AU",
    "year": "PY,EY,EA",
    "date": "PD",
    "journal": "SO",
    "keywords": "DE",
    "type": "DT,PT",
    "language": "LA",
    "doi": "DI",
}
# The columns by which a database's table is known, and the sources of ours.
_TABLES = (
    (("PT", "AU", "TI", "AB"), WEB_OF_SCIENCE),
    (
        ("Article Title", "Abstract", "Source Title"),
        {"title": "Article Title", "abstract": "Abstract", "year": "Publication Year", "date": "Publication Date"}
        | {"author": "Authors", "journal": "Source Title", "keywords": "Author Keywords", "type": "Document Type"},
    ),
    (
        ("Title", "Abstract", "Source title", "EID"),
        {"title": "Title", "abstract": "Abstract", "year": "Year", "author": "Authors", "journal": "Source title"}
        | {"keywords": "Author Keywords", "type": "Document Type"},
    ),
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY = r"0?[1-9]|[12]\d|3[01]"
_NO_ABSTRACT = re.compile(r"(?i)\[?no abstract( is)?( available)?\.?\]?")


def as_paper(fields: Mapping[str, str], sources: Sources) -> dict[str, str]:
    """Our columns, with the `text` and an ISO `date` as full as the record's own."""
    paper = {
        name: next(filter(None, map(fields.get, places.split(","))), "").strip() for name, places in sources.items()
    }
    if _NO_ABSTRACT.fullmatch(paper["abstract"]):
        paper["abstract"] = ""
    date = paper.get("date", "")
    year = "".join(re.findall(r"(?<!\d)\d{4}", f"{paper['year']} {date}")[:1])
    text = f"{paper['title']}\n\n{paper['abstract']}".strip()
    rest = _month_and_day(date.lower(), year)
    if rest or not re.fullmatch(rf"\d\d?\W+\w+\W+{year}", date):  # Only all the dates can tell what 03/04/2021 is.
        date = year and year + rest
    return {"text": text, **paper, "year": year, "date": date}


def with_papers(table: Table) -> Table:
    """A table from Scopus or Web of Science gets those of our columns that it lacks. Any other stays as it is."""
    own = {plain_name(name): name for name in table.columns}
    sources = next((found for signs, found in _TABLES if all(plain_name(sign) in own for sign in signs)), None)
    if sources is None or "text" in own:
        return table
    places = [place for places in sources.values() for place in places.split(",") if plain_name(place) in own]
    rows = zip(*(table.columns[own[plain_name(place)]] for place in places), strict=True)
    papers = [as_paper(dict(zip(places, row, strict=True)), sources) for row in rows]
    # Web of Science's column ID holds keywords.
    added = {name: [paper[name] for paper in papers] for name in ("text", *sources) if name not in own or name == "id"}
    added = {name: cells for name, cells in added.items() if name != "id" or "UT" in places}
    columns = Columns(
        {name: name for name in [*added, *table.columns]},
        lambda name: added[name] if name in added else table.columns[name],
    )
    return replace(table, columns=columns, origin=PAPER_ORIGIN)


def _month_and_day(date: str, year: str) -> str:
    """From `2021/03/04/`, `2021 Mar 4` or `MAR-APR`. A date in another year is that of something else."""
    if any(other != year for other in re.findall(r"\d{4}", date)[:1]):
        return ""
    if found := re.match(r"\d{4}[-/ ](0?[1-9]|1[0-2])\b(?:[-/](0?[1-9]|[12]\d|3[01])\b)?", date):
        month, day = int(found[1]), found[2]
    elif found := re.search(rf"(?:\b({_DAY})\.? )?\b({'|'.join(_MONTHS)})[a-z]*\.?(?: ({_DAY})\b)?", date):
        month, day = _MONTHS.index(found[2]) + 1, found[1] or found[3]
    else:
        return ""
    return f"-{month:02}-{int(day):02}" if day else f"-{month:02}"
