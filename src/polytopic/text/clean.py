"""A text as its reader should see it: not garbled, without markup, and with divided words put together again."""

import html
import re
from collections.abc import Sequence
from typing import Any

from polytopic.io.garbled import mended
from polytopic.io.html import visible_text

# A lone tag such as the one in "List<String>" or "how to centre a <div>" is what the text is about, and not markup.
# Nor is "x<y and z=3 or w>2", so attributes must be quoted, or else be all that the tag holds.
_HTML = re.compile(
    r"""<(?:/[a-z][\w:-]*\s*>|(?:br|hr|p|li|html|body)\s*/?>|!--|!doctype\s"""
    r"""|[a-z][\w:-]*+(?:>\s*<[a-z]+[ >]|\s+[\w:-]+\s*=\s*["']|(?:\s+[\w:-]+=[^\s<>]++)++\s*/?>))""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
_CODES = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|\[/(?:b|i|u|url|img|quote|color|size|font|code|list)\]"
    r"|\[(?:b|i|u|url|img|quote|list|(?:url|quote|color|size|font)=[^\]\n]*)\]",
    re.IGNORECASE,
)
_MARKDOWN_LINK = re.compile(r"(?<!\w)!?\[([^\[\]\n]*)\]\((?=[^\s()]*[./#])[^\s()]*\)")
_LINE_END = r"[ \t]*(?:\r\n?|[\n\f])\s*"
# The hyphen comes first in the pattern, since a search for one fixed character is many times faster.
_DIVIDED = re.compile(rf"-(?<=[^\W\d_]-){_LINE_END}(?!(?:and|or|und|oder|bzw|och|og|eller)\s)(\w)")
# Besides the soft hyphen, these are what PDF readers and OCR programs write for a hyphen at the end of a line.
_SOFT_HYPHENS = "\xad\x02\ufffe¬"
_SOFTLY_DIVIDED = re.compile(rf"\xad\s*|(?<=\w)(?:[\x02\ufffe]\s*|¬{_LINE_END})")


class CleanTexts(Sequence[str]):
    """Texts that are cleaned as they are read, so that a corpus is not held twice."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, place: Any) -> Any:
        return list(map(clean_text, self._texts[place])) if isinstance(place, slice) else clean_text(self._texts[place])


def clean_text(text: str) -> str:
    """The text without HTML, the targets of links, forum codes, colour codes and hyphens at the ends of lines."""
    text = mended(text)
    if "<" in text and _HTML.search(text):
        text = visible_text(text)
    elif "&" in text:  # Feeds and exports escape their text, sometimes twice, and sometimes with its markup.
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
        text = visible_text(text) if "<" in text and _HTML.search(text) else text
    if "\x1b" in text or ("[" in text and "[/" in text):
        text = _CODES.sub(lambda code: "" if code[0][0] == "\x1b" else " ", text)
    if "]" in text and "](" in text:
        text = _MARKDOWN_LINK.sub(r"\1", text)
    if "'" in text:  # Some corpora come split into tokens, with "wo n't" for "won't".
        text = text.replace(" n't", "n't")
    if any(hyphen in text for hyphen in _SOFT_HYPHENS):
        text = _SOFTLY_DIVIDED.sub("", text)
    return _DIVIDED.sub(_joined, text.replace("\u2010", "-")) if "\n" in text or "\r" in text else text


def _joined(divided: re.Match[str]) -> str:
    """`Wi-Fi` and `COVID-19` have hyphens of their own, which `navi-gation` and `NAVI-GATION` have not."""
    before, after = divided.string[divided.start() - 1], divided[1]
    return f"-{after}" if after.isdigit() or before.isupper() != after.isupper() else after
