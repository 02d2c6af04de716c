"""The text of an RTF file."""

import re

from polytopic.io.files import as_utf8

_PICTURE = re.compile(rb"\\bin(\d+) ?")

# Hidden text, up to where it is shown again or its group ends. An escaped backslash starts nothing.
_HIDDEN = re.compile(r"(\\\\)|\\v1?(?![a-z\d])(?:[^\\{}]|\\(?!v0|plain).)*", re.DOTALL)


def rtf_text(content: bytes, encoding: str | None) -> str:
    from striprtf.striprtf import rtf_to_text

    source = as_utf8(_without_binary(content), "it", encoding).decode().lstrip()
    if not source.startswith("{\\rtf"):
        raise ValueError("it is not in RTF")
    braces = re.sub(r"\\[\\{}]", "", source)
    if braces.count("{") > braces.count("}"):
        raise ValueError("it is cut off")
    # striprtf would add each link's address to the text, and join the words around a column break.
    source = re.sub(r"\\column\b", r"\\line", source.replace("\\fldinst{", "\\fldinst {"))
    text = rtf_to_text(_HIDDEN.sub(lambda found: found[1] or "", source), errors="replace")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # An emoji comes in two halves.


def _without_binary(content: bytes) -> bytes:
    parts, start = [], 0
    while picture := _PICTURE.search(content, start):
        parts.append(content[start : picture.start()])
        start = picture.end() + int(picture[1])
    return b"".join([*parts, content[start:]])
