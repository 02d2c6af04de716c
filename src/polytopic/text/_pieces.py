"""The loops over every byte: from UTF-8 to the numbers of its *pieces*, which are whatever stands between spaces."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from polytopic._runtime.jit import kernel, trailing_zeros
from polytopic.text._kernels import Block, Numbering, numbered

_GOLDEN, _ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)  # Multiplying mixes a number's bits.
_ZERO, _ONE, _EIGHT, _SIXTEEN, _HALF, _BITS = map(np.uint64, (0, 1, 8, 16, 32, 64))
_FIRST_BYTES = np.array([(1 << 8 * min(max(size, 0), 8)) - 1 for size in range(-8, 17)], np.uint64)  # Masks.
_SPACE = 32
_LETTERS_AT_ONCE, _PIECES_AT_ONCE, _SAMPLE = 4_000_000, 100_000, 100
_PADDING = b" " * 128  # Kernels read a little past a text's end.


class Encoded(NamedTuple):
    """Texts in one buffer of UTF-8, which is padded. Each is followed by a space, and starts at one of the `edges`."""

    data: np.ndarray
    edges: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Half an emoji becomes a question mark. Texts that Polars holds never become Python's strings."""
        if isinstance(texts, pl.Series) and len(texts):
            return cls._of_parts([texts.str.join(" ").cast(pl.Binary).item()], texts.str.len_bytes().to_numpy())
        return cls.of_bytes([text.encode(errors="replace") for text in texts])

    @classmethod
    def of_bytes(cls, rows: Sequence[bytes]) -> Self:
        return cls._of_parts(rows, np.fromiter(map(len, rows), np.int64, len(rows)))

    def replaced(self, texts: dict[int, str]) -> Self:
        """With other texts in some rising rows."""
        sizes, view, first = np.diff(self.edges) - 1, self.data.data, 0
        parts: list[bytes | memoryview] = []
        for row, text in texts.items():
            parts += [view[self.edges[first] : self.edges[row] - 1]] * (first < row) + [text.encode(errors="replace")]
            sizes[row], first = len(parts[-1]), row + 1
        return self._of_parts([*parts, view[self.edges[first] : self.edges[-1]]], sizes) if texts else self

    def with_paragraphs_marked(self) -> Self:
        """Put a comma in place of the line break before each blank line, since a heading ends without punctuation."""
        data = self.data
        feeds = np.flatnonzero(data == ord("\n"))
        breaks = feeds - (data[feeds - 1] == ord("\r"))
        ends = breaks[:-1][breaks[1:] == feeds[:-1] + 1]
        data[ends[~np.isin(data[ends - 1], list(b'.?!"\n'), kind="table")]] = ord(",")
        return self

    def pieces(self, only_at_spaces: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Where each piece starts and stops, as two columns; and each text's first piece, and then their number.

        Pieces end at ASCII's white space and at zero bytes.
        """
        size = (self.edges[-1] // 64 + 1) * 64
        changes = np.empty(size, np.bool_)
        _mark_changes(self.data, only_at_spaces, changes)
        places = np.empty(np.count_nonzero(changes), np.uint32 if size < 2**32 else np.uint64)
        _list_bits(np.packbits(changes, bitorder="little").view(np.uint64), places)
        return places.reshape(-1, 2), np.searchsorted(places, self.edges.astype(places.dtype)) // 2

    def holding(self, is_wanted: Callable[[str], bool]) -> set[int]:
        """The rows with a wanted character below U+10000. It is not asked about visible ASCII and its white space."""
        data = self.data
        places = np.flatnonzero((data >= 0xC2) | ((data < _SPACE) & (data - np.uint8(9) > 4)))
        kinds, firsts = numbered(np.ndarray(len(data) - 3, "<u4", data, strides=(1,))[places] & 0xFFFFFF)
        characters = (
            data[place : place + 3].tobytes().decode(errors="replace")[0] for place in places[firsts].tolist()
        )
        found = places[np.fromiter(map(is_wanted, characters), bool)[kinds]]
        return set(np.flatnonzero(np.diff(np.searchsorted(found, self.edges))).tolist())

    def hashes(self, spans: np.ndarray) -> np.ndarray:
        """64 bits for the bytes of each span."""
        hashes = np.empty(len(spans), np.uint64)
        _hash_spans(np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,)), spans, _FIRST_BYTES, hashes)
        return hashes

    def copied(self, spans: np.ndarray) -> bytes:
        """The bytes of each span, followed by a space."""
        copies = np.empty(len(spans) + int((spans[:, 1] - spans[:, 0]).sum()), np.uint8)
        _copy_spans(self.data, spans, copies)
        return copies.tobytes()

    @classmethod
    def _of_parts(cls, parts: Iterable[bytes | memoryview], sizes: np.ndarray) -> Self:
        data = np.frombuffer(bytearray(b" ").join([*parts, _PADDING]), np.uint8)
        return cls(data, np.append(0, np.cumsum(sizes + 1, dtype=np.int64)))


class Pieces:
    """Numbers the distinct pieces of many texts in order of first appearance. 64-bit hashes tell them apart."""

    def __init__(self) -> None:
        self._numbering, self._distinct = Numbering(), list[bytes]()

    @property
    def distinct(self) -> bytes:
        """Each is followed by a space."""
        return b"".join(self._distinct)

    def of_texts(self, texts: Encoded, only_at_spaces: bool = False) -> Block:
        spans, starts = texts.pieces(only_at_spaces)
        parts = np.split(spans, range(_PIECES_AT_ONCE, len(spans), _PIECES_AT_ONCE))  # So the table stays small.
        return np.concatenate([self.of_spans(texts, part)[0] for part in parts]), starts

    def of_spans(self, texts: Encoded, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The number of each span's piece, and the spans in which a piece first appears."""
        ids, firsts = self._numbering.add(texts.hashes(spans))
        self._distinct.append(texts.copied(spans[firsts]))
        return ids, firsts


def batches_of(texts: Sequence[str]) -> list[slice]:
    """The rows that are encoded together."""
    sample = texts[:: 1 + len(texts) // _SAMPLE]
    size = 1 + _LETTERS_AT_ONCE * len(sample) // (1 + len(sample) + sum(map(len, sample)))
    return [slice(start, start + size) for start in range(0, max(len(texts), 1), size)]


@kernel()
def _mark_changes(data: np.ndarray, only_at_spaces: bool, changes: np.ndarray) -> None:
    """Without branches, the compiler takes many bytes at a time."""
    changes[0] = _separates(data[0], only_at_spaces) ^ True
    for place in range(len(changes) - 1):
        changes[place + 1] = _separates(data[place], only_at_spaces) ^ _separates(data[place + 1], only_at_spaces)


@kernel(inline="always")
def _separates(byte: int, only_at_spaces: bool) -> bool:
    return (byte == _SPACE) | ((only_at_spaces ^ True) & ((byte == 0) | ((byte >= 9) & (byte <= 13))))


@kernel()
def _list_bits(words: np.ndarray, places: np.ndarray) -> None:
    size = first = _ZERO
    for word in words:
        while word:
            places[size] = first + trailing_zeros(word)
            size, word = size + _ONE, word & (word - _ONE)
        first += _BITS


@kernel()
def _hash_spans(eights: np.ndarray, spans: np.ndarray, masks: np.ndarray, hashes: np.ndarray) -> None:
    """Sixteen bytes at a time, which is nearly always a whole piece: the processor cannot foresee where one ends."""
    for span in range(len(spans)):
        place, stop = np.uint64(spans[span, 0]), np.uint64(spans[span, 1])
        code = (stop - place) * _ODD
        while True:
            size = stop - place if stop - place < _SIXTEEN else _SIXTEEN
            code = (code ^ (eights[place] & masks[size + _EIGHT])) * _GOLDEN
            code = (code ^ (code >> _HALF)) * _ODD
            code = (code ^ (code >> _HALF) ^ (eights[place + _EIGHT] & masks[size])) * _GOLDEN
            code ^= code >> _HALF
            place += _SIXTEEN
            if place >= stop:
                break
        hashes[span] = code


@kernel()
def _copy_spans(data: np.ndarray, spans: np.ndarray, copies: np.ndarray) -> None:
    size = _ZERO
    for span in range(len(spans)):
        for place in range(spans[span, 0], spans[span, 1]):
            copies[size], size = data[place], size + _ONE
        copies[size], size = _SPACE, size + _ONE
