"""Stop words, and what a corpus's words say of its language and script."""

import unicodedata
import warnings
from collections.abc import Iterable

import numpy as np
import polars as pl
import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from polytopic.corpus.words import find_words

# Stopwords ISO's English list holds subjects such as "research" and "world", and scikit-learn's holds these.
_SUBJECTS = "amount bill cry detail empty fire front interest mill mine system thick thin un"
_LACKING = (
    "aren couldn did didn does doesn doing don got hadn hasn haven having isn just let like ll mr mrs ms said say says "
    "shall shouldn theirs ve wasn weren wouldn"
)
_COMMONEST, _MIN_HELD, _MIN_COVERS = 100, 4, (0.15, 0.04)
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_CLAUSE = r"\p{Han}{5}|[\p{Han}\p{Hiragana}]{7}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{16}"
_MAX_CLAUSES, _MAX_UNSPACED = 0.2, 0.05


def folded(word: str) -> str:
    """What the spellings of a word share, as `Straße` and `STRASSE` do."""
    return unicodedata.normalize("NFKC", word).casefold()


def language_codes(languages: str) -> list[str]:
    """`de` and `en` for `DE,en-GB`, and no code for `none`."""
    codes = [name.strip().lower().replace("_", "-").partition("-")[0] for name in languages.split(",")]
    if unknown := [code for code in codes if code != "none" and not stopwordsiso.has_lang(code)]:
        known = ", ".join(sorted(stopwordsiso.langs()))
        raise ValueError(f"There are no stop words for {unknown[0]!r}. Give --language as none, or as {known}.")
    return [code for code in codes if code != "none"]


def stop_words(language: str) -> set[str]:
    if language == "en":
        return {*ENGLISH_STOP_WORDS, *_LACKING.split()} - set(_SUBJECTS.split())
    # An entry such as "aujourd'hui" is met in pieces. One of several words would take ordinary words with it.
    return words_in(entry for entry in stopwordsiso.stopwords(language) if " " not in entry.strip())


def words_in(entries: Iterable[str]) -> set[str]:
    """The words of a list's entries, folded."""
    return set(map(folded, find_words(pl.Series(list(entries), dtype=pl.String)).explode().drop_nulls()))


def guess_languages(words: np.ndarray, totals: np.ndarray) -> list[str]:
    """The language whose stop words make up the most of the text, then any whose own make up much of the rest.

    English, if none does.
    """
    commonest = np.argsort(-totals, kind="stable")[:_COMMONEST]
    left = {words[place]: totals[place] / totals.sum() for place in commonest}
    lists = {code: stopwordsiso.stopwords(code) for code in sorted(stopwordsiso.langs())} | {"en": ENGLISH_STOP_WORDS}
    found: list[str] = []
    while True:
        held = {code: left.keys() & listed for code, listed in lists.items()}
        covers = {code: sum(left[word] for word in sorted(own)) * (len(own) >= _MIN_HELD) for code, own in held.items()}
        if covers[best := max(covers, key=covers.__getitem__)] < _MIN_COVERS[bool(found)]:
            return found or ["en"]
        found.append(best)
        left = {word: share for word, share in left.items() if word not in held[best]}


def usable_words(words: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Which are words: not numbers, lone letters, or whole clauses of a script that is written without spaces."""
    series = pl.Series(words, dtype=pl.String)
    lengths = series.str.len_chars().to_numpy()
    letters = totals * lengths.astype(np.float64)
    unspaced, clause = (series.str.contains(pattern).to_numpy() for pattern in (_UNSPACED, _CLAUSE))
    usable = series.str.contains(r"\p{L}").to_numpy() & ((lengths > 1) | unspaced)
    if letters[clause].sum() <= _MAX_CLAUSES * letters[unspaced].sum():
        return usable
    cause = f"is in a script without spaces between its words, such as {words[clause][0][:20]!r}"
    advice = "Segment it first (with jieba, fugashi or PyThaiNLP, say), and put spaces between the words."
    if letters[unspaced].sum() > _MAX_UNSPACED * letters.sum():
        raise ValueError(f"Much of the text {cause}. {advice}")
    warnings.warn(f"Some of the text {cause}, and is left out. {advice}", stacklevel=2)
    return usable & ~clause
