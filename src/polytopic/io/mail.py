"""An e-mail as a record: what its writer wrote, as a mail client shows it, and its headers as fields."""

import codecs
import email
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from typing import Any

from polytopic.io.files import as_utf8, guess_encoding
from polytopic.io.html import as_parsed, codec_for, visible_text, with_end_tags
from polytopic.io.replies import FORWARDED, own_words

MAIL_ORIGIN = "each message's own words, with its subject unless it is a reply"

_LIST_TAG = r"(?:\[[^\]]*\]\s*|ext(?:ernal)?:\s*)*"
_REPLY = re.compile(
    rf"(?i){_LIST_TAG}(?:re|aw|sv|vs|antw|odp|res|r|ynt|vá|απ|ответ|отв|回复|回覆|答复|답장|회신)(?:\[\d+\])?\s?[:：]"
)
_FORWARD = re.compile(rf"(?i){_LIST_TAG}(?:fwd?|wg|tr|rv|enc|vb|doorst|pd|转发)\s?[:：]\s*")
_QUOTES = "blockquote[type=cite], blockquote.gmail_quote, .yahoo_quoted, .protonmail_quote"
_SIGNATURES = ".gmail_signature, .gmail_signature_prefix, .moz-signature, #Signature, #AppleMailSignature"


def is_mail(opening: str) -> bool:
    """Whether a text opens with the headers that only a mail program writes."""
    headers = re.match(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*+", opening)
    names = set(re.findall(r"(?m)^[\w-]+", headers[0].lower())) if headers else set()
    return "from" in names and bool(names & {"received", "mime-version"})


def message_in(content: bytes, encoding: str | None) -> dict[str, str]:
    """A reply's subject was written by someone else, so it is only a field."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = as_utf8(content, "it", encoding)
    content = content.removeprefix(codecs.BOM_UTF8).lstrip().replace(b"\r\n", b"\n")
    message = email.message_from_bytes(content if b"\n" in content else content.replace(b"\r", b"\n"))
    if not encoding and "�" in content.partition(b"\n\n")[0].decode(errors="replace"):
        with suppress(ValueError):  # A header is too short to show its own encoding.
            encoding = codec_for(message.get_content_charset("")) or guess_encoding(content, "A message")
    subject = _header(message["subject"], encoding)
    is_reply, is_forward = bool(_REPLY.match(subject)), bool(_FORWARD.match(subject))
    parts = (own_words(text, is_forward) for text in _shown(message, encoding, is_reply))
    body = "\n\n".join(filter(None, parts))
    heading = "" if is_reply else subject[prefix.end() if (prefix := _FORWARD.match(subject)) else 0 :]
    name, address = (getaddresses([_raw(message, "from", encoding)]) or [("", "")])[0]
    sender = _header(name, encoding) or address or _header(message["from"], encoding)
    sent = ""
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(str(message["date"])).isoformat()
    return {
        "text": f"{heading}\n\n{body}".strip(),
        "subject": subject,
        "body": body,
        "sender": sender,
        "address": address.lower(),
        "to": _header(message["to"], encoding),
        "date": sent,
        "year": sent[:4],
        "message_id": _header(message["message-id"], encoding),
    }


def _shown(part: Any, encoding: str | None, is_reply: bool) -> Iterator[str]:
    """Every text part that is no attachment, and one of each set of alternatives. A forwarded message counts."""
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment" and kind != "message/rfc822":
        return
    if part.is_multipart():
        inner = [list(_shown(one, encoding, is_reply)) for one in part.get_payload()]
        if kind == "multipart/alternative":  # The plainest, unless it is blank or only says where the text is.
            sizes = [sum(len(text.split()) for text in texts) for texts in inner]
            inner = [texts for texts, size in zip(inner, sizes, strict=True) if 5 * size > max(sizes)][:1]
        yield from (text for texts in inner for text in texts if kind != "message/delivery-status")
    elif kind in ("text/plain", "text/html") or kind.startswith("multipart/"):  # The last has lost its boundary.
        text = "\n".join(_decoded(part.get_payload(decode=True), part.get_content_charset(), encoding).splitlines())
        if kind == "text/html":
            yield _page(text, is_reply)
        elif str(part.get_param("format")).lower() == "flowed":
            yield _unwrapped(text, str(part.get_param("delsp")).lower() == "yes")
        else:
            yield text


def _page(page: str, is_reply: bool) -> str:
    """Quotations become `>`, as in plain text."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(with_end_tags(page))
    if not re.search(FORWARDED, page, re.IGNORECASE):
        for node in reversed(tree.css(_QUOTES + ", blockquote" * is_reply)):
            node.inner_html = "&gt;"
    for node in reversed(tree.css(_SIGNATURES)):
        node.decompose()
    return as_parsed(visible_text(tree.html or ""))


def _unwrapped(text: str, drops_space: bool) -> str:
    """A line that ends in a space goes on in the next, if that is quoted as deeply (RFC 3676)."""
    pieces, depth, is_open = [], "", False
    for line in text.split("\n"):
        marks = line[: len(line) - len(line.lstrip(">"))]
        words = line[len(marks) :].removeprefix(" ")
        if not is_open or marks != depth or words == "-- ":
            pieces.append("\n" + (marks or " " * words.startswith(">")))
        depth, is_open = marks, words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if is_open and drops_space else words)
    return "".join(pieces)


def _decoded(content: bytes, label: str | None, encoding: str | None) -> str:
    """Mail programs often name no encoding, or a wrong one."""
    with suppress(UnicodeError, LookupError):
        return content.decode(codec_for(label or "") or label or "utf-8")
    try:
        return as_utf8(content, "A message", encoding).decode()
    except ValueError:
        return ""


def _raw(message: Message, name: str, encoding: str | None) -> str:
    """A header whose encoded words are left as they are, since they may hide commas."""
    value = message[name]
    return value if isinstance(value, str) else _header(value, encoding)


def _header(value: Any, encoding: str | None) -> str:
    try:
        pieces = decode_header(" ".join(value.split()) if isinstance(value, str) else value or "")
    except HeaderParseError:
        return str(value)
    words = (word if isinstance(word, str) else _decoded(word, label, encoding) for word, label in pieces)
    return " ".join("".join(words).split())
