"""Cut long texts into passages, also in scripts that put no spaces between their words."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, groupby, pairwise
from typing import TypeVar

import numpy as np
import regex

from polytopic.text._pieces import batches_of
from polytopic.text.clean import CleanTexts
from polytopic.text.split import UNSPACED

Passage = TypeVar("Passage")

# The blocks of Unicode that hold those scripts. A search for ranges is many times faster than one for scripts.
_BLOCKS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")
_CLAUSE = regex.compile(r"[^\s。！？；，、]+[\s。！？；，、]*")
# About a word's worth of letters: two in Chinese and Japanese, and five in the other scripts.
_WORD = regex.compile(rf"[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}]{{1,2}}|[{UNSPACED}]{{1,5}}")


def n_words(text: str) -> int:
    """The number of words, which is an estimate where spaces do not show it."""
    return len((_WORD.sub(" x", text) if _has_unspaced(text) else text).split())


def cut_texts(texts: CleanTexts, length: int) -> tuple[list[str], np.ndarray]:
    """The `passages_of` all the texts, and the number of each one's text."""
    return flattened(own for rows in batches_of(texts) for own in _cut(texts, rows, length))


def _cut(texts: CleanTexts, rows: slice, length: int) -> Iterator[list[str]]:
    """Where ASCII's spaces are all that parts the words, no word has to become a string."""
    spans, starts = (encoded := texts.encoded(rows)).pieces()
    spaced, places = encoded.copied(spans), np.append(0, np.cumsum(spans[:, 1] - spans[:, 0] + 1, dtype=np.int64))
    others = encoded.holding(lambda character: character == "\0" or character.isspace() or _has_unspaced(character))
    for row, (first, stop) in enumerate(pairwise(starts.tolist())):
        if row in others:
            yield passages_of(texts[rows.start + row], length)
        else:
            cuts = [*places[first:stop:length].tolist(), places[stop]]
            yield [spaced[start : end - 1].decode() for start, end in pairwise(cuts)]


def passages_of(text: str, length: int) -> list[str]:
    """Runs of `length` words. Without spaces, a passage ends with the clause that reaches that length."""
    if not _has_unspaced(text):
        return spaced_passages(text, length)
    clauses = _CLAUSE.findall(text)
    numbered = zip(accumulate(map(n_words, clauses), initial=0), clauses, strict=False)
    runs = groupby(numbered, lambda pair: pair[0] // length)
    return ["".join(clause for _, clause in run).strip() for _, run in runs]


def spaced_passages(text: str, length: int) -> list[str]:
    return [" ".join(run) for run in runs_of(text.split(), length)]


def runs_of(words: list[str], length: int) -> list[list[str]]:
    return [words[start : start + length] for start in range(0, len(words), length)]


def flattened(texts: Iterable[list[Passage]]) -> tuple[list[Passage], np.ndarray]:
    """From each text's passages: all the passages, and the number of each one's text."""
    cut = list(texts)
    sizes = np.array([len(own) for own in cut], dtype=np.intp)
    return list(chain.from_iterable(cut)), np.repeat(np.arange(len(cut)), sizes)


def _has_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_BLOCKS.search(text))
