"""Take the punctuation off the ends of pieces, cut them at their marks, and find the plain words among the parts."""

import string

import numpy as np

from polytopic._runtime.jit import kernel
from polytopic.text._pieces import Encoded

MARKS = '—–…“”",;:$%*()[]'  # No word has one, so they part any piece but an address, a path or an export's escape.

_OPENS, _CLOSES, _PLAIN, _APOSTROPHE, _MARK, _BINDS = 1, 2, 4, 8, 16, 32
_CHARACTERS = {
    _OPENS: "\"'“‘([",
    _CLOSES: "\"'”’)].,;:!?",
    _PLAIN: string.ascii_letters + string.digits,
    _APOSTROPHE: "'’",
    _MARK: MARKS,
    _BINDS: "/@\\_",
}
_HYPHEN, _H, _R, _S, _T, _LOWER = *b"-hrst", 0x20


def trimmed(pieces: Encoded, finds_words: bool, cuts: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The spans of the pieces' parts and punctuation; which need no more splitting; and each piece's first span.

    Punctuation has an empty span, and so has the very first, which belongs to no piece. If it `finds_words`, a part of
    ASCII letters, digits and inner hyphens is put in lower case where it stands, and an `'s` after it is punctuation.
    Unless it `cuts` at `MARKS`, a piece has one part.
    """
    whole, data = pieces.pieces()[0], pieces.data
    table = np.zeros(256, np.uint8)
    for kind, characters in _CHARACTERS.items():
        table[[character.encode()[-1] for character in characters]] |= kind
    kinds = np.frombuffer(bytearray(data).translate(table[:128].tobytes() + bytes(128)), np.uint8)
    # The three bytes of a curly quotation mark or a dash all get its kind. They are E2, 80, and one that tells which.
    wide = np.flatnonzero(data == 0xE2)
    wide = wide[data[wide + 1] == 0x80]
    kinds[wide] = kinds[wide + 1] = kinds[wide + 2] = table[data[wide + 2]]
    most = 1 + 4 * len(whole) + 3 * np.count_nonzero(kinds & _MARK)
    spans, is_word, starts = (
        np.zeros((most, 2), whole.dtype),
        np.ones(most, np.bool_),
        np.ones(len(whole) + 1, np.int64),
    )
    _trim(data, kinds, whole, finds_words, _MARK * cuts, spans, is_word, starts)
    return spans[: starts[-1]], is_word[: starts[-1]], starts


@kernel()
def _trim(
    data: np.ndarray,
    kinds: np.ndarray,
    whole: np.ndarray,
    finds_words: bool,
    cutting: int,
    spans: np.ndarray,
    is_word: np.ndarray,
    starts: np.ndarray,
) -> None:
    size = 1
    for piece in range(len(whole)):
        first, last = np.int64(whole[piece, 0]), np.int64(whole[piece, 1])
        while kinds[first] & _OPENS:
            first += 1
        while last > first and kinds[last - 1] & _CLOSES:
            last -= 1
        size += first > whole[piece, 0]
        mark = 0 if data[first] == _H and data[first + 1] == _T else cutting  # It may be a link that was cut short.
        for place in range(first, last):
            mark = 0 if kinds[place] & _BINDS else mark
        while first < last:
            stop = first
            while stop < last and not kinds[stop] & mark:
                stop += 1
            if first < stop:
                end = _end_of_word(data, kinds, first, stop) if finds_words else first
                spans[size, 0], spans[size, 1], is_word[size] = first, end if end > first else stop, end > first
                for place in range(first, end):
                    data[place] |= _LOWER  # Digits and the hyphen have this bit already.
                size += 1 + (first < end < stop)
            first = stop
            while first < last and kinds[first] & mark:
                first += 1
            size += first > stop
        size += last < whole[piece, 1]
        starts[piece + 1] = size


@kernel(inline="always")
def _end_of_word(data: np.ndarray, kinds: np.ndarray, first: int, stop: int) -> int:
    """Where a part's plain word ends, before any `'s`; or `first`, if the part is no such word."""
    end = first
    while kinds[end] & _PLAIN or (end > first and data[end] == _HYPHEN and kinds[end + 1] & _PLAIN):
        end += 1
    owns = (kinds[end] & _APOSTROPHE > 0) & (stop - end == 2 + 2 * (data[end] >> 7)) & (data[stop - 1] == _S)
    is_retweet = (data[first] | _LOWER == _R) & (data[first + 1] | _LOWER == _T) & (kinds[first + 2] & _PLAIN == 0)
    return end if ((end == stop) | owns) and not is_retweet else first
