"""The body of a Word file as it looks on screen, with its changes accepted.

`Document.paragraphs` would miss tables, text boxes and tracked insertions, and `Run.text` drops page breaks.
"""

import io
from collections.abc import Iterator
from typing import Any

from polytopic.io.files import whole_zip

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "sym": " ", "noBreakHyphen": "-"}
# A fallback repeats a text box for older programs, and `rt` is a word's pronunciation.
_UNSEEN = ("del", "moveFrom", "Fallback", "rt", "pPr", "rPr")


def word_text(content: bytes) -> str:
    import docx

    whole_zip(content, "it")
    document = docx.Document(io.BytesIO(content))
    return "".join(_pieces(document.element.body, _hiding_styles(document.styles.element), [], False))


def _pieces(parent: Any, hiding: set[str], boxes: list[Any], is_hidden: bool) -> Iterator[str]:
    """A text box is anchored anywhere in a paragraph, even within a word, so it is put off until the end of that."""
    for node in parent.iterchildren("{*}*"):
        name = node.tag.rpartition("}")[2]
        if name == "p":
            own: list[Any] = []
            yield from _pieces(node, hiding, own, _value(node, "pPr", "pStyle") in hiding)
            yield "\n"
            for box in own:
                yield from _pieces(box, hiding, [], False)
        elif name == "txbxContent":
            boxes.append(node)
        elif name == "t" or name in _SIGNS:
            yield _SIGNS.get(name) or node.text or ""
        elif name == "r":
            if not _vanishes(node, is_hidden or _value(node, "rPr", "rStyle") in hiding):
                yield from _pieces(node, hiding, boxes, False)
        elif name not in _UNSEEN:
            yield from _pieces(node, hiding, boxes, is_hidden)


def _hiding_styles(styles: Any) -> set[str]:
    known = {style.get(f"{_W}styleId"): style for style in styles.iterchildren(f"{_W}style")}

    def hides(name: str | None, depth: int = 0) -> bool:
        if name not in known or depth > 20:  # Styles can be based on each other in a circle.
            return False
        return _vanishes(known[name], hides(_value(known[name], "basedOn"), depth + 1))

    return set(filter(hides, known))


def _vanishes(node: Any, inherited: bool) -> bool:
    value = _value(node, "rPr", "vanish")
    return inherited if value is None else value not in ("0", "false", "off")


def _value(node: Any, *path: str) -> str | None:
    found = node.find("/".join(_W + name for name in path))
    return None if found is None else found.get(f"{_W}val", "")
