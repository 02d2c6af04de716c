"""The text of a web page."""

import html
import re

from polytopic.io.files import as_utf8

_UNSEEN = (
    "head, title, script, style, noscript, template, iframe, svg, rt, rp, [hidden], "
    '[style*="display:none" i], [style*="display: none" i]'
)
_HIDING = re.compile(r"<(?=(?:title|script|style|noscript|template|iframe|svg)\b)", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<([A-Za-z]\w*+)([^<>]*)/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
_DECLARED = re.compile(rb"""<(?:meta\b[^<>]*?charset|\?xml\b[^<>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)""", re.IGNORECASE)
_IN_LINE = "a abbr b bdi big cite code del em font i ins mark nobr rb ruby s small span strong sub tt u wbr"


def page_text(content: bytes, encoding: str | None) -> str:
    """The text of a whole page. One that was saved again as Unicode may still declare its old encoding."""
    is_unicode = content.startswith((b"\xff\xfe", b"\xfe\xff")) or _has_utf8_accents(content)
    if not (encoding or is_unicode) and (declared := _DECLARED.search(content, 0, 10_000)):
        encoding = codec_for(declared[1].decode())
    page = _CDATA.sub(lambda data: html.escape(data[1]), as_utf8(content, "it", encoding).decode())
    return as_parsed(visible_text(page))


def codec_for(label: str) -> str | None:
    """The encoding that browsers and mail clients use for this label: ISO-8859-1 means Windows-1252, for one.

    None if the label is unknown, or says no more than ASCII or Unicode, which are recognised without it.
    """
    import webencodings

    known = webencodings.lookup(label)
    if not known or "ascii" in label.lower() or known.name.startswith(("utf", "replacement", "x-user")):
        return None
    return {"gbk": "gb18030"}.get(known.name, known.codec_info.name)


def with_end_tags(page: str) -> str:
    """In XHTML any element may close itself, but an HTML parser takes the rest of the page for its content."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", page)


def as_parsed(text: str) -> str:
    """Every text is later cleared of markup. An invisible word joiner saves the tags that a page showed as text."""
    return re.sub(r"<(?=[A-Za-z/!])|&(?=#?\w+;)", "\\g<0>\u2060", text)


def _has_utf8_accents(content: bytes) -> bool:
    return not content.isascii() and content.decode(errors="ignore").encode() == content


def visible_text(page: str) -> str:
    """What a browser would show of a page or a piece of one, with a line for each paragraph or cell."""
    from selectolax.lexbor import LexborHTMLParser

    if "</" not in page:  # In a title that quotes `<script src="a.js">`, the tag would hide the rest.
        page = _HIDING.sub("&lt;", page)
    page = with_end_tags(page)
    # Outside a table the parser ignores the tags of cells, and would run their words together.
    tree = LexborHTMLParser(re.sub(r"(?i)<(?=/?t[dhr]\b)", " <", page))
    for node in reversed(tree.css(_UNSEEN)):
        node.decompose()
    tree.unwrap_tags(_IN_LINE.split())
    tree.merge_text_nodes()
    return "\n".join(filter(None, map(str.strip, tree.text(separator="\n").splitlines())))
