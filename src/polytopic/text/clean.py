"""A text as its reader should see it: not garbled, without markup, and with divided words put together again."""

import html
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from polytopic._runtime.jit import kernel
from polytopic.io.garbled import mended
from polytopic.io.html import visible_text
from polytopic.text._pieces import Encoded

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

    def encoded(self, rows: slice) -> Encoded:
        """Most texts are clean as they are, so only those with a sign of dirt are read as strings."""
        encoded = Encoded.of(texts := self._texts[rows])
        _find_dirt(encoded.data, encoded.edges.view(np.uint64), is_suspect := np.empty(len(texts), np.bool_))
        suspects = ((row, texts[row]) for row in np.flatnonzero(is_suspect).tolist())
        return encoded.replaced({row: clean for row, text in suspects if (clean := clean_text(text)) != text})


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


@kernel()
def _find_dirt(data: np.ndarray, edges: np.ndarray, is_suspect: np.ndarray) -> None:
    """Whether each text has four bytes of UTF-8 that may be the start of something that `clean_text` changes.

    Without branches, the compiler takes many bytes at a time.
    """
    for row in range(len(is_suspect)):
        text, found = data[edges[row] :], False
        for place in range(np.int64(edges[row + 1] - edges[row])):
            a, b, c, d = text[place], text[place + 1], text[place + 2], text[place + 3]
            found |= (
                (a == 0x3C)  # <
                | (a == 0x1B)
                | (a == 0x02)
                | ((a == 0x26) & (b >= 0x23) & (c >= 0x30))  # &#1 or &a;
                | ((a == 0x5B) & (b == 0x2F))  # [/
                | ((a == 0x5D) & (b == 0x28))  # ](
                | ((a == 0x20) & (b == 0x6E) & (c == 0x27) & (d == 0x74))  # A space and n't
                | ((a >= 0x41) & (b == 0x2D) & ((c < 0x20) | ((c == 0x20) & (d <= 0x20))))  # A hyphen that ends a line
                | ((a == 0xC2) & (b >= 0xAC) & (b <= 0xAD))  # ¬ or a soft hyphen
                | ((a == 0xBF) & (b == 0xBE))  # U+FFFE
                | ((a == 0x80) & (b == 0x90))  # U+2010
                | ((a >= 0xC3) & (a <= 0xD0) & ((c >= 0x80) | (b == 0x83)))  # Garbled: Ã, or a letter as in Ð°
                | ((a == 0xE2) & ((c == 0x9A) | (c == 0x9C)) & (d >= 0x80))  # Garbled as in √©, ‚Ä or ├⌐
            )
        is_suspect[row] = found
