"""Which column of a table holds the texts, if nobody has said."""

import re
from collections.abc import Sequence
from itertools import islice

from polytopic._checks.limits import LIMITS
from polytopic._messages.options import option
from polytopic.io.header import TEXT_NAMES, plain_name
from polytopic.io.table import BLOCK_ROWS, Table

_ABSTRACTS = ("abstract", "ab")
_REFERENCES = ("references", "citedreferences", "cr", "bibliography", "citations")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}")  # About a word.
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_SAMPLE = 20_000  # Characters of a column.
_SENTENCE = 6  # Words in the average cell of a column that may be prose.
_LISTED = 0.25  # In a list, this share of the words have digits or end an item. In prose about a tenth do.
_CITATION = 50  # Words, at most, for each year and each separator in a list of references.


def text_column(table: Table, usual: str | None) -> str:
    """The model's, or the one named `text`; else the one with by far the most words; else one with a usual name.

    Prose goes before a longer list, as of authors or keywords. References are never taken without being named.
    """
    if found := (usual and table.find(usual)) or table.find("text"):
        return found
    if len(table.columns) == 1:
        return next(iter(table.columns))
    lengths, samples, prose = {}, {}, []
    for name in islice(table.columns, LIMITS["columns"]):
        cells = [_spaced(cell) for cell in table.columns[name][:BLOCK_ROWS] if cell]
        lengths[name], samples[name] = sum(len(cell.split()) for cell in cells), _sample(cells)
        if lengths[name] >= _SENTENCE * max(len(cells), len(table.lines[:BLOCK_ROWS]) / 2):
            prose.append(name)
    references = [name for name in lengths if _are_references(name, samples[name])]
    prose = [name for name in prose if name not in references and not _is_list(samples[name])]
    if references and (abstract := next((name for name in prose if plain_name(name) in _ABSTRACTS), None)):
        return abstract
    longest = max(lengths, key=lengths.__getitem__, default="")
    is_outdone = prose and (longest in references or _is_list(samples[longest]))
    *others, best = sorted(prose if is_outdone else lengths, key=lengths.__getitem__) or [""]
    if others and lengths[best] < 2 * lengths[others[-1]]:
        best = next(filter(None, map(table.find, (*TEXT_NAMES, *_ABSTRACTS))), "")
    if not best or best in references:
        advice = f"Name the column of {table.source} that holds the texts with {option('text')}"
        raise ValueError(f"{advice}: {table.listing()}.")
    return best


def _spaced(cell: str) -> str:
    return cell if cell.isascii() else _UNSPACED.sub(r" \g<0> ", cell)


def _sample(cells: Sequence[str]) -> list[str]:
    """The starts of some cells."""
    return [cell[: _SAMPLE // 20] for cell in cells[:: 1 + len(cells) // 20]]


def _is_list(cells: list[str]) -> bool:
    words = " ".join(cells).split()
    return sum(word[-1] in ",;|" or any(map(str.isdigit, word)) for word in words) > _LISTED * len(words)


def _are_references(name: str, cells: list[str]) -> bool:
    text = " ".join(cells)
    n_citations = min(len(_YEAR.findall(text)), text.count(";") + text.count("\n"))
    are_cited = n_citations > len(cells) and n_citations * _CITATION > len(text.split()) and _is_list(cells)
    return are_cited or plain_name(name) in _REFERENCES
