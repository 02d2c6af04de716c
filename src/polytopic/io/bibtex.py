"""A BibTeX file as a table of papers."""

import logging
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from polytopic.io.files import File, fault, read_text
from polytopic.io.literature import PAPER_ORIGIN, as_paper
from polytopic.io.table import Table, table_of

_SOURCES = {"title": "title", "abstract": "abstract", "author": "author,editor", "year": "year,date", "date": "date"}
_SOURCES |= {"journal": "journal,journaltitle,booktitle", "keywords": "keywords,author_keywords", "doi": "doi"}
_VERBATIM = ("url", "doi", "file", "eprint")

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # What it logs is raised here.


def bibtex_table(path: File, encoding: str | None) -> Table:
    """Our columns for papers, and each field under its name. An entry's key is its id."""
    import bibtexparser
    from bibtexparser.model import Entry, ParsingFailedBlock

    library, plain = bibtexparser.parse_string(read_text(path, encoding)), _decoder()
    papers, lines = [], []
    for block in library.blocks:
        line = (block.start_line or 0) + 1
        if isinstance(block, ParsingFailedBlock):  # An entry that only repeats a key or a field is still there.
            if block.ignore_error_block is None:
                raise fault(path, line, "the entry's braces or commas are wrong, or the file is cut off")
            block = _alone(block.ignore_error_block)
        if isinstance(block, Entry):
            typed = {field.key.lower(): str(field.value) for field in block.fields}
            fields = {name: value if name in _VERBATIM else plain(value) for name, value in typed.items()}
            fields["author"] = fields.get("author", "").replace(" and ", "; ")
            day = " ".join(filter(None, map(fields.get, ("year", "month")))) if "date" not in fields else fields["date"]
            paper = {"id": block.key, "type": block.entry_type.lower(), **as_paper(fields | {"date": day}, _SOURCES)}
            papers.append(paper | {name: value for name, value in fields.items() if name not in paper})
            lines.append(line)
    if not papers:
        raise ValueError(f"{path} has no BibTeX entries, which start like @article{{.")
    return table_of(path, papers, lines, PAPER_ORIGIN)


def _alone(block: Any) -> Any:
    """With its fields' enclosing braces and quotation marks removed, as those of a sound entry are."""
    from bibtexparser import Library
    from bibtexparser.middlewares import RemoveEnclosingMiddleware

    return RemoveEnclosingMiddleware().transform(Library([block])).blocks[0]


def _decoder() -> Callable[[str], str]:
    """From LaTeX to plain text. pylatexenc is slow, so it sees only the commands, and each of them once."""
    import regex
    from pylatexenc.latex2text import LatexNodes2Text

    latex = LatexNodes2Text(math_mode="text")
    markup = regex.compile(r"\\(?:[A-Za-z]+\s*|.)(?:(\{(?:[^{}]++|(?1))*\})+|\\[ij]\b ?|[A-Za-z])?|[{}~]")

    @cache
    def decoded(command: str) -> str:
        """Databases leave `%`, `&` and `#` bare, where LaTeX would drop them or the rest of the line."""
        if len(command) == 1:
            return " " * (command == "~")
        try:
            return latex.latex_to_text(re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", command))
        except (LookupError, TypeError, AttributeError):  # As for `\href`, or for a command that lacks an argument.
            return command.rpartition("{")[2].strip("}\\")

    return lambda value: " ".join(markup.sub(lambda found: decoded(found[0]), value).split())
