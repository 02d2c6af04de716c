"""Find the documents that say nothing, such as "n/a" or "[No abstract available]", from a list and by their behaviour.

An entry is a non-answer's words with spaces between them. Only short rows are looked at, and each distinct one once.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.text._kernels import numbered
from polytopic.text.languages import stop_words
from polytopic.text.lemmas import folded
from polytopic.text.split import BREAK, Splitter
from polytopic.text.tokens import Tokens

_SHORT, _LONG = 16, 100  # Tokens, with punctuation: at most of a non-answer, and at least of a text that dwarfs one.
_MIN_REPEATS, _MIN_SHARE = 5, 0.005  # Of the rows.
_MAX_USES = 0.2  # Other rows with a non-answer's word, for each of its repeats.
_MOST_WORDS, _MOST_USES = 3, 3


def listed(languages: Sequence[str]) -> list[str]:
    """The entries of `non_answers.toml`. Scripts without spaces need a dictionary, so they wait for their language."""
    lists, splitter = _lists(), Splitter(languages)
    lines = [*lists["spaced"].values(), *(lists["unspaced"].get(language, "") for language in languages)]
    entries = (" ".join(filter(None, splitter.words_of(entry))) for line in lines for entry in line.split(","))
    return list(dict.fromkeys(filter(None, entries)))


def find_non_answers(
    tokens: Tokens, whole: np.ndarray, key_of: np.ndarray, content: np.ndarray, languages: list[str], workers: Workers
) -> list[str]:
    """The entries for short texts that many `whole` documents repeat word for word, and that show two of three signs.

    It is negated or bracketed; other texts hardly use its words; it has several words, among long texts. Among short
    texts, which real ones resemble more, it may have only a few content words, and all of those must be unused.
    Nor is a negation a sign there if the list covers its language: "No parking" is a complaint.
    """
    lengths = tokens.lengths
    short = np.flatnonzero(whole & (lengths > 0) & (lengths <= _SHORT))
    if len(short) < (least := max(_MIN_REPEATS, _MIN_SHARE * len(lengths))):
        return []
    ids, starts = tokens.block(np.isin(np.arange(len(lengths)), short, kind="table"))
    is_word = np.fromiter(map(bool, tokens.words), bool, len(tokens.words))
    kinds, firsts = _distinct(ids, starts, np.where(is_word, key_of + 1, 0))
    repeats = np.bincount(kinds)
    texts = {kind: ids[starts[firsts[kind]] : starts[firsts[kind] + 1]] for kind in np.flatnonzero(repeats >= least)}
    if not (texts := {kind: own for kind, own in texts.items() if content[own].any()}):
        return []

    others, unrepeated = lengths > 0, lengths > 0
    unrepeated[short[np.isin(kinds, list(texts))]] = False
    are_long = unrepeated.any() and np.median(lengths[unrepeated]) >= _LONG
    covered = [] if are_long else [language for language in languages if language in _lists()["spaced"]]
    usual = frozenset().union(*map(stop_words, covered))
    marked = [kind for kind, own in texts.items() if _is_marked([tokens.words[word] for word in own], usual)]
    others[short[np.isin(kinds, marked)]] = False
    if not (marked or are_long):
        return []
    spreads, found = tokens.frequencies(key_of, others, workers)[1], []
    for kind, own in texts.items():
        meant = [word for word in own[content[own]] if not _negates(tokens.words[word])]
        if len(meant) > _MOST_WORDS and not are_long:
            continue
        uses = (min if are_long else max)(spreads[meant], default=0) - repeats[kind] * (kind not in marked)
        is_unused = uses < _MAX_USES * repeats[kind] and (are_long or uses < _MOST_USES)
        if sum([kind in marked, is_unused, are_long and is_word[own].sum() > 1]) >= 2:
            found.append(" ".join(tokens.words[word] for word in own[is_word[own]]))
    return found


def says_nothing(
    tokens: Tokens,
    whole: np.ndarray,
    keys: list[str],
    content: np.ndarray,
    entries: Sequence[str],
    kept: Iterable[str],
    keys_of: Callable[[Sequence[str]], list[str]],
) -> np.ndarray:
    """Which `whole` documents are short and have no content word outside the `entries`, and no word that is `kept`."""
    lengths = tokens.lengths
    if not (found := whole & (lengths > 0) & (lengths <= _SHORT)).any():
        return found
    entries, kept = _keyed(entries, keys_of), _keyed(kept, keys_of)
    known = set(" ".join(entries).split())
    ids, starts = tokens.block(found)
    is_other = content & ~np.fromiter(map(known.__contains__, keys), bool, len(keys))
    found[found] = ~np.logical_or.reduceat(is_other[ids], starts[:-1])
    if not found.any():
        return found

    ids, starts = tokens.block(found)
    kinds, firsts = _distinct(ids, starts, np.arange(1, len(keys) + 1))
    verdicts = []
    for first in firsts.tolist():
        own = [word for word in ids[starts[first] : starts[first + 1]].tolist() if keys[word]]
        text, meant = f" {' '.join(keys[word] for word in own)} ", {keys[word] for word in own if content[word]}
        covered = " ".join(entry for entry in entries if entry in text).split()
        verdicts.append(meant.issubset(covered) and not any(entry in text for entry in kept))
    found[found] = np.array(verdicts)[kinds]
    return found


def _keyed(entries: Iterable[str], keys_of: Callable[[Sequence[str]], list[str]]) -> list[str]:
    """As their words' keys, each of which has a space on either side."""
    split = [entry.split() for entry in entries]
    words = sorted({word for own in split for word in own})
    key = dict(zip(words, keys_of(words), strict=True))
    return [f" {' '.join(map(key.__getitem__, own))} " for own in split]


def _distinct(ids: np.ndarray, starts: np.ndarray, code_of: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number that rows with the same codes share, in any order and apart from zeros; and the first row with each."""
    mixed = np.random.default_rng(0).integers(2**63, size=code_of.max() + 1, dtype=np.uint64)
    mixed[0] = 0
    return numbered(np.add.reduceat(mixed[code_of][ids], starts[:-1]))


def _is_marked(words: list[str], usual: frozenset[str]) -> bool:
    return words[0] == words[-1] == BREAK or any(_negates(word) and folded(word) not in usual for word in words)


def _negates(word: str) -> bool:
    return folded(word) in _negations() or bool(re.fullmatch(r".+n't|[不没沒无無未].*", word))


@cache
def _negations() -> set[str]:
    return set(map(folded, _lists()["negations"].split()))


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("non_answers.toml").read_text("utf-8"))
