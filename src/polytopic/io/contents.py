"""The documents in one file of a folder. Most files are one, but an export holds many."""

from collections.abc import Iterable
from typing import NamedTuple

from polytopic.io.files import File, Member, as_utf8, read_bytes, suffix
from polytopic.io.html import page_text
from polytopic.io.kinds import DOCUMENT_ENDINGS, EXPORT_FORMATS, by_mark, by_opening
from polytopic.io.mail import MAIL_ORIGIN, is_mail, message_in
from polytopic.io.news import articles_in, is_news
from polytopic.io.pdf import pdf_text
from polytopic.io.readers import Hints, file_blocks
from polytopic.io.rtf import rtf_text
from polytopic.io.table import Table, encodable
from polytopic.io.word import word_text


class Contents(NamedTuple):
    """Each record has a `text`. If the file `is_whole`, it is one document."""

    records: list[dict[str, str]]
    origin: str
    is_whole: bool = False


def contents_of(file: File, hints: Hints) -> Contents | Exception:
    """Or else why a document cannot be read. A fault in an export is raised, since many documents would be lost."""
    content, ending = read_bytes(file), suffix(file)
    mark = "folder" if ending in DOCUMENT_ENDINGS else by_mark(content[:512])
    if mark == "mbox":
        return rows_of(file_blocks(Member(str(file), content), mark, hints))
    is_plain = mark != "folder"
    try:
        if ending == ".eml":
            return Contents([message_in(content, hints.encoding)], MAIL_ORIGIN, True)
        if is_plain:
            text = as_utf8(content, file, hints.encoding).decode()
        else:
            text = encodable(_formatted_text(content, ending, hints.encoding).strip())
    except ImportError:
        raise
    except Exception as error:  # These libraries have no common type of error for a damaged file.
        if is_plain and hints.encoding:
            raise
        return error
    opening = text[:20_000].replace("\r\n", "\n").replace("\r", "\n").lstrip()
    if is_plain and ending not in (".md", ".rst") and (kind := by_opening(opening)) in EXPORT_FORMATS:
        return rows_of(file_blocks(Member(str(file), content), kind, hints))
    if is_plain and is_mail(opening):
        return Contents([message_in(content, hints.encoding)], MAIL_ORIGIN, True)
    if is_news(text):
        articles = articles_in(text)
        return Contents(articles, "each article's headline and body", len(articles) == 1)
    return Contents([{"text": text}], "each file's text", True)


def rows_of(blocks: Iterable[Table]) -> Contents:
    records, origin = list[dict[str, str]](), ""
    for block in blocks:
        names, origin = list(block.columns), block.origin
        records += (dict(zip(names, row, strict=True)) for row in zip(*block.columns.values(), strict=True))
    return Contents(records, origin)


def _formatted_text(content: bytes, ending: str, encoding: str | None) -> str:
    if ending == ".rtf" or content.startswith(b"{\\rtf"):
        return rtf_text(content, encoding)
    if ending == ".pdf" or content.startswith(b"%PDF"):
        return pdf_text(content)
    return word_text(content) if ending == ".docx" else page_text(content, encoding)
