"""The text of one PDF, Word, HTML or e-mail file. Each library is imported only when a file needs it."""

import email
import email.policy
import io
from collections.abc import Callable
from typing import NamedTuple

from polytopic.io.files import as_utf8
from polytopic.io.html import visible_text


class Content(NamedTuple):
    """A file's text, and the date that the file itself states, if any."""

    text: str
    date: str = ""


def _pdf(content: bytes, encoding: str | None) -> Content:
    import pypdfium2

    with pypdfium2.PdfDocument(content) as document:
        text = "\n\n".join(page.get_textpage().get_text_bounded() for page in document)
    # PDFium puts a mark of its own in place of a hyphen at the end of a line.
    return Content(text.replace("\r\n", "\n").replace("\x02", "-\n").replace("\ufffe", "-\n"))


def _word(content: bytes, encoding: str | None) -> Content:
    """`Document.paragraphs` would miss tables, text boxes and tracked insertions. Word stores some runs twice."""
    import docx

    parts = docx.Document(io.BytesIO(content)).element.body.xpath(
        "(.//w:p | .//w:r)[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])]"
    )
    return Content("".join("\n" if part.tag.endswith("}p") else part.text for part in parts))


def _web_page(content: bytes, encoding: str | None) -> Content:
    return Content(visible_text(as_utf8(content, "it", encoding).decode()))


def _mail(content: bytes, encoding: str | None) -> Content:
    """The subject and the body, without attachments."""
    message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)
    text = ""
    if body := message.get_body(("plain", "html")):
        payload = body.get_payload(decode=True)
        assert isinstance(payload, bytes)
        try:
            text = payload.decode(body.get_content_charset("utf-8"))
        except (UnicodeDecodeError, LookupError):  # Mail programs often name no encoding, or a wrong one.
            text = as_utf8(payload, "it", encoding).decode()
        text = visible_text(text) if body.get_content_subtype() == "html" else "\n".join(text.splitlines())
    sent = getattr(message["date"], "datetime", None)
    return Content(f"{message['subject'] or ''}\n\n{text}", sent.isoformat() if sent else "")


READERS: dict[str, Callable[[bytes, str | None], Content]] = {
    ".pdf": _pdf,
    ".docx": _word,
    ".html": _web_page,
    ".htm": _web_page,
    ".xhtml": _web_page,
    ".eml": _mail,
}
