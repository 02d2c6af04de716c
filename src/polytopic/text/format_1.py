"""The word rules of models that were saved in format 1. Such a model goes on counting as it did when it was fitted."""

import html
import unicodedata
from collections.abc import Sequence

import numpy as np
import polars as pl

from polytopic._runtime.forks import refuse_after_fork
from polytopic.text.tokens import Tokens

SEPARATORS = b" "

_WORD = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:_[\p{L}\p{M}\p{N}]+)*"
_MARKUP = (
    r"""\b(?:href|src|class|style|target|rel)=["'][^>]*|(?:https?://|\bwww\.)\S+|\x1b\[[\d;]*m"""
    r"|</?(?:br|p|b|i|u|a|div|span|em|strong|li|ul|img)(?:/?>|$)"
)
_INVISIBLE = "[\u00ad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"


def split(pieces: list[str]) -> Tokens:
    """Each piece's runs of letters, marks and digits, without web addresses and stray markup."""
    refuse_after_fork()
    texts = pl.Series(pieces, dtype=pl.String)
    coded = texts.str.contains(r"&#?\w+;").arg_true()
    texts = texts.scatter(coded, pl.Series(map(html.unescape, texts.gather(coded)), dtype=pl.String))
    plain = texts.str.replace_all(_INVISIBLE, "").str.replace_all("™", " ").str.normalize("NFKC")
    lower = plain.str.replace_all("İ", "i").str.to_lowercase()
    return Tokens.of_lists(lower.str.replace_all(_MARKUP, " ").str.extract_all(_WORD).to_list())


def folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def usable(words: Sequence[str]) -> np.ndarray:
    """Which are neither numbers nor lone letters."""
    series = pl.Series(words, dtype=pl.String)
    return (series.str.contains(r"\p{L}") & ((series.str.len_chars() > 1) | series.str.contains(_UNSPACED))).to_numpy()
