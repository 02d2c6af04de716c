"""Boilerplate that is too short for `boilerplate.py`, but ends many texts, as "Sent from my iPhone" does."""

from collections.abc import Sequence

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.text._kernels import WINDOW, numbered
from polytopic.text.tokens import Tokens, spans

_SIZES = WINDOW - 1, WINDOW - 2  # Words.
_SEEN = 12  # The last tokens of a row, which must have so many, or the ending would be much of what it says.
_MIN_ROWS, _MIN_SHARE, _MIN_CONTENT = 8, 0.02, 2
_AFTER_A_MARK = 0.5  # Of its uses. Otherwise it is how a sentence ends.


def find_endings(tokens: Tokens, code_of: np.ndarray, content: np.ndarray, workers: Workers) -> list[list[int]]:
    """As numbers of words. `code_of` is 0 for a token that is no word."""
    ends = tokens.each(lambda ids, starts: (ids, _last_places(ids, starts, code_of)), workers)
    words = np.concatenate([ids[places] for ids, places in ends])
    follows_mark = np.concatenate([np.diff(places) > 1 for _, places in ends])
    least, found = max(_MIN_ROWS, _MIN_SHARE * tokens.edges[-1]), []
    for size in _SIZES if len(words) else ():
        kinds, firsts = numbered(*code_of[words[:, -size:]].T)
        counts = np.bincount(kinds)
        common = (counts >= least) & (np.bincount(kinds, follows_mark[:, -size]) > _AFTER_A_MARK * counts)
        found += [run.tolist() for run in words[firsts[common], -size:] if content[run].sum() >= _MIN_CONTENT]
    return found


def without_endings(tokens: Tokens, code_of: np.ndarray, runs: Sequence[np.ndarray], workers: Workers) -> Tokens:
    """Without the `runs`, which are given by their words' codes, where they end a row."""

    def found_in(ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
        places = _last_places(ids, starts, code_of, least=WINDOW)
        codes, firsts = code_of[ids[places]], places[:, -1] + 1
        for run in sorted(runs, key=len):
            firsts = np.where((codes[:, -len(run) :] == run).all(axis=1), places[:, -len(run)], firsts)
        return spans(firsts, places[:, -1] + 1)

    return tokens.without(found_in, workers)


def _last_places(ids: np.ndarray, starts: np.ndarray, code_of: np.ndarray, least: int = _SEEN) -> np.ndarray:
    """The places of the last `WINDOW` words of each row that has them among its last tokens, and at `least` so many."""
    rows = np.flatnonzero(np.diff(starts) >= least)
    places = starts[rows + 1, np.newaxis] - np.arange(_SEEN, 0, -1)
    is_word = (places >= starts[rows, np.newaxis]) & (code_of[ids[places.clip(0)]] != 0)
    last = np.argsort(is_word, axis=1, kind="stable")[:, -WINDOW:]
    return np.take_along_axis(places, last, axis=1)[is_word.sum(axis=1) >= WINDOW]
