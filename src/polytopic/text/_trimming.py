"""Take the punctuation off the ends of pieces, and find those that are then plain words."""

import numpy as np

from polytopic._runtime.jit import kernel
from polytopic.text._pieces import Encoded

_OPENS, _CLOSES, _PLAIN, _APOSTROPHE = 1, 2, 4, 8
_ALPHANUMERIC = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_CHARACTERS = {_OPENS: "\"'“‘([", _CLOSES: "\"'”’)].,;:!?", _PLAIN: _ALPHANUMERIC, _APOSTROPHE: "'’"}
_HYPHEN, _R, _S, _T, _LOWER = *b"-rst", 0x20


def trimmed(pieces: Encoded, finds_words: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The spans of the pieces' cores and punctuation; which need no more splitting; and each piece's first span.

    Punctuation has an empty span, and so has the very first, which belongs to no piece. If it `finds_words`, a core of
    ASCII letters, digits and inner hyphens is put in lower case where it stands, and an `'s` after it is punctuation.
    """
    whole, data = pieces.pieces()[0], pieces.data
    table = np.zeros(256, np.uint8)
    for kind, characters in _CHARACTERS.items():
        table[[character.encode()[-1] for character in characters]] |= kind
    kinds = table.take(data) * (data < 0x80)
    # The bytes of a curly quotation mark all get its kind. They are E2, 80, and one that tells the marks apart.
    marks = np.flatnonzero(data == 0xE2)
    marks = marks[data[marks + 1] == 0x80]
    kinds[marks] = kinds[marks + 1] = kinds[marks + 2] = table[data[marks + 2]]
    spans, is_word = np.zeros((4 * len(whole) + 1, 2), whole.dtype), np.ones(4 * len(whole) + 1, np.bool_)
    _trim(data, kinds, whole, finds_words, spans, is_word, starts := np.ones(len(whole) + 1, np.int64))
    return spans[: starts[-1]], is_word[: starts[-1]], starts


@kernel()
def _trim(
    data: np.ndarray,
    kinds: np.ndarray,
    whole: np.ndarray,
    finds_words: bool,
    spans: np.ndarray,
    is_word: np.ndarray,
    starts: np.ndarray,
) -> None:
    size = 1
    for piece in range(len(whole)):
        first, stop = np.int64(whole[piece, 0]), np.int64(whole[piece, 1])
        while kinds[first] & _OPENS:
            first += 1
        while stop > first and kinds[stop - 1] & _CLOSES:
            stop -= 1
        size += first > whole[piece, 0]
        if first < stop:
            end = first
            while kinds[end] & _PLAIN or (end > first and data[end] == _HYPHEN and kinds[end + 1] & _PLAIN):
                end += 1
            owns = (
                kinds[end] & _APOSTROPHE > 0 and stop - end == (2 if data[end] < 0x80 else 4) and data[stop - 1] == _S
            )
            is_retweet = data[first] | _LOWER == _R and data[first + 1] | _LOWER == _T and not kinds[first + 2] & _PLAIN
            is_word[size] = is_plain = finds_words and end > first and (end == stop or owns) and not is_retweet
            spans[size, 0], spans[size, 1] = first, end if is_plain else stop
            for place in range(first, end if is_plain else first):
                data[place] |= _LOWER  # Digits and the hyphen have this bit already.
            size += 1 + (is_plain and owns)
        size += stop < whole[piece, 1]
        starts[piece + 1] = size
