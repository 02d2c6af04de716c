"""A text that is stored as a list of strings and of objects such as `{"type": "bold", "text": "…"}`."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from polytopic.io.header import TEXT_NAMES

_HOLDERS = (*TEXT_NAMES, "plain_text", "value", "elements", "children")


def text_of_pieces(pieces: Iterable[Any]) -> str:
    """Chat programs cut a text where its style changes, even within a word. Other lists hold whole paragraphs."""
    texts = list(map(_text_of, pieces))
    runs_on = any(before[-1:].isspace() or after[:1].isspace() for before, after in pairwise(texts))
    return ("" if runs_on else " ").join(text or " " * runs_on for text in texts).strip()


def _text_of(piece: Any) -> str:
    """Keys are never text. An object with a `type` but no text is an image or the like; any other gives its values."""
    if isinstance(piece, list):
        return text_of_pieces(piece)
    if not isinstance(piece, dict):
        return "" if piece is None else str(piece)
    if names := [name for name in _HOLDERS if piece.get(name) is not None]:
        return _text_of(piece[names[0]])
    return "" if "type" in piece else " ".join(map(_text_of, piece.values()))
