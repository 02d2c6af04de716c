"""A text in short passages with the topic of each, and the part of a text that shows some words best."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.analysis.summaries.excerpts import SENTENCE_END
from polytopic.geometry.rows import proportions, with_width
from polytopic.lda.em import SMOOTHING
from polytopic.text.pipeline import Pipeline
from polytopic.text.split import UNSPACED
from polytopic.text.tokens import Tokens

# Characters after which a passage ends with its paragraph, with its sentence, and with its word.
_PARAGRAPH, _SENTENCE, _LONGEST = 80, 250, 800
_BREAK = regex.compile(rf"(?P<paragraph>\n\s*\n\s*|(?<=\P{{L}})\n\s*(?!\p{{Ll}}))|(?:{SENTENCE_END})\s*")
_SPACE = re.compile(r"\s+")
_STEPS, _WEIGHT = 5, 10  # In a passage, the shares of the whole document count for this many words.
_EXCERPT, _LEAD, _READ = 300, 120, 30_000  # Characters: shown, shown before the first word found, and searched.
_IS_UNSPACED = regex.compile(rf"[{UNSPACED}]")


def cut(text: str) -> list[str]:
    """A few sentences at a time. Joined, they give the text again."""
    ends = [0]
    for end, least in [
        *((m.end(), _PARAGRAPH if m["paragraph"] else _SENTENCE) for m in _BREAK.finditer(text)),
        (len(text), 1),
    ]:
        while end - ends[-1] > _LONGEST + _SENTENCE:
            space = _SPACE.search(text, start := ends[-1] + _LONGEST, start + _PARAGRAPH)
            ends.append(space.end() if space else start)
        if end - ends[-1] >= least:
            ends.append(end)
    return [text[start:stop] for start, stop in pairwise(ends)]


def counted(passages: list[str], pipeline: Pipeline, are_tokens: bool) -> sparse.csr_array:
    with Workers(1) as workers:
        given = Tokens.of_lists(map(str.split, passages)) if are_tokens else None
        tokens = given or pipeline.split(pipeline.clean(passages), workers)
        return pipeline.count(tokens, workers, learn=False, given=are_tokens)[1].counts


def passage_shares(counts: sparse.csr_array, word_counts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Each passage's shares, which lean towards the `shares` of its document. One without a counted word has zeros."""
    entries = with_width(counts, word_counts.shape[1]).tocoo()
    chances = ((word_counts[:, entries.col] + SMOOTHING) / (word_counts.sum(axis=1, keepdims=True) + 1)).T
    adding = sparse.csr_array((entries.data, (entries.row, np.arange(entries.nnz))), (counts.shape[0], entries.nnz))
    found = np.zeros((counts.shape[0], len(shares)))
    for _ in range(_STEPS):
        found = adding @ proportions((found + _WEIGHT * shares)[entries.row] * chances)
    return proportions(found)


def finder(words: Sequence[str]) -> re.Pattern[str]:
    """For `excerpt`, in a text in lower case. The parts of a phrase may be joined by underscores."""
    spelt = (r"\W+".join(map(re.escape, word.lower().replace("_", " ").split())) for word in words)
    patterns = [one if _IS_UNSPACED.search(one) else rf"{one}(?!\w)" for one in spelt if one]
    return re.compile("|".join(patterns) or "(?!)")


def excerpt(text: str, words: re.Pattern[str]) -> str:
    """A few lines, from the start of the sentence where the words are most dense."""
    lower = text[:_READ].replace("İ", "i").lower()  # That letter alone would change the length.
    found = np.array([m.start() for m in words.finditer(lower) if _starts_word(lower, m.start())], dtype=np.intp)
    best = (
        int(found[np.argmax(np.searchsorted(found, found + _EXCERPT - _LEAD) - np.arange(len(found)))])
        if len(found)
        else 0
    )
    start, is_whole = 0, best <= _LEAD or len(text) <= _EXCERPT
    if not is_whole:
        ends = [m.end() for m in _BREAK.finditer(text, best - _LEAD, best + 1) if m.end() <= best]
        space = _SPACE.search(text, best - _LEAD // 2, best)
        start, is_whole = (ends[-1], True) if ends else (space.end() if space else best, False)
    shown = " ".join(text[start : start + _EXCERPT].split())
    if is_cut := bool(text[start + _EXCERPT : start + 2 * _EXCERPT].strip()):
        shown = shown[:last] if (last := shown.rfind(" ")) > _EXCERPT // 2 else shown
    return "… " * (not is_whole) + shown + " …" * is_cut


def _starts_word(text: str, place: int) -> bool:
    return place == 0 or not text[place - 1].isalnum() or bool(_IS_UNSPACED.match(text[place]))
