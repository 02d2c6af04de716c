"""Find the words that go together, such as "north korea", and count each such phrase as one word.

The score is normalised pointwise mutual information (NPMI; Bouma 2009). It is 0 for words that meet only by chance,
and 1 for words that never occur apart.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import regex

from polytopic._runtime.threads import Workers
from polytopic.text import _kernels
from polytopic.text._kernels import numbered
from polytopic.text.split import UNSPACED
from polytopic.text.tokens import Tokens

MIN_NPMI, MIN_NPMI_IF_SHORT = 0.6, 0.75  # A short text has few words to lose to a doubtful phrase.

_SAMPLE = 4_000_000  # Tokens.
_MAX_REVERSED = 0.25  # Words that merely share a subject come in either order.
_MIN_WINS = 0.5  # Of a pair's occurrences, those in which no stronger pair takes one of its words.
_MIN_CONTINUED = 0.9  # Of a pair's occurrences, those with the same third word, for the three to be a phrase.
_NO_SPACE = regex.compile(rf"(?<=[{UNSPACED}])_(?=[{UNSPACED}])")


def find_phrases(
    tokens: Tokens, key_of: np.ndarray, used: np.ndarray, least: int, most: int, min_npmi: float
) -> dict[str, list[str]]:
    """The `most` frequent phrases of two or three content words, each with its words in their commonest spelling.

    They are found in a sample of the `used` rows, and occur in at `least` so many of those. `key_of` is negative for
    punctuation and for words that may not be in a phrase.
    """
    ids, rows = tokens.sample(used, _SAMPLE)
    keys = key_of[ids]
    places, pairs, scores = _associated(keys, rows, least, min_npmi)
    won = _strongest(places, scores)
    won &= (np.bincount(pairs, won) >= _MIN_WINS * np.bincount(pairs))[pairs] if len(pairs) else False
    starts, sizes = _with_third_words(keys, rows, places[won], pairs[won])

    offsets = np.arange(3)[:, np.newaxis]
    at = np.minimum(starts + offsets, len(ids) - 1)
    own_keys, own_words = (np.where(offsets < sizes, values[at], -1) for values in (keys, ids))
    phrases, (spellings, firsts) = numbered(*own_keys)[0], numbered(*own_words)
    spreads = np.bincount(phrases[numbered(phrases, rows[starts])[1]])[phrases[firsts]]
    ranked = firsts[np.lexsort((-np.bincount(spellings), -spreads))[: np.count_nonzero(spreads >= least)]]
    found = own_words[:, ranked[numbered(phrases[ranked])[1][:most]]]
    spelt = ([tokens.words[word] for word in words if word >= 0] for words in found.T.tolist())
    return {_NO_SPACE.sub("", "_".join(words)): words for words in spelt}


def _associated(
    keys: np.ndarray, rows: np.ndarray, least: int, min_npmi: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The places at which an associated pair starts, a number for the pair, and its score."""
    left, right, width, is_word = keys[:-1], keys[1:], np.int64(keys.max(initial=0)) + 1, keys >= 0
    places = np.flatnonzero(is_word[:-1] & is_word[1:] & (rows[:-1] == rows[1:]))
    pairs, firsts = numbered(left[places] * width + right[places])
    first, second = left[places[firsts]], right[places[firsts]]
    together, alone = np.bincount(pairs), np.bincount(keys.compress(is_word))
    size = len(keys) + 1.0
    npmi = np.log(together * size / alone[first] / alone[second]) / np.log(size / together)
    strong = (npmi >= min_npmi) & (together >= least)
    # Numbered after the pairs themselves, a reversed pair has the number of one of those, or else a later one.
    reversals = numbered(np.append(first * width + second, second[strong] * width + first[strong]))[0][len(first) :]
    backwards = np.append(together, 0)[np.minimum(reversals, len(first))]
    strong[strong] = backwards <= _MAX_REVERSED * together[strong]
    chosen = strong[pairs]
    return places[chosen], pairs[chosen], npmi[pairs[chosen]]


def _strongest(places: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Of pairs that overlap, as in "president barack obama", the stronger wins; of equals, the first."""
    touches, won = np.diff(places) == 1, np.zeros(len(places), dtype=bool)
    for _ in range(3):  # A pair that lost to a loser has another chance.
        free = ~won
        free[1:] &= ~(touches & won[:-1])
        free[:-1] &= ~(touches & won[1:])
        rivals = touches & free[:-1] & free[1:]
        free[1:] &= ~(rivals & (scores[:-1] >= scores[1:]))
        free[:-1] &= ~(rivals & (scores[:-1] < scores[1:]))
        won |= free
    return won


def _with_third_words(
    keys: np.ndarray, rows: np.ndarray, places: np.ndarray, pairs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The starts and sizes of the phrases. A pair that is a fragment, as "world health" is, gains its third word."""
    starts, sizes = places.copy(), np.full(len(places), 2)
    for third, rival in ((2, 2), (-1, -2)):  # Each is an offset from the pair's place.
        at = np.clip(places + third, 0, len(keys) - 1)
        there = (at == places + third) & (keys[at] >= 0) & (rows[at] == rows[places])
        able = np.flatnonzero((sizes == 2) & there & ~np.isin(places + rival, places, kind="table"))
        triples, _ = numbered(pairs[able], keys[places[able] + third])
        longer = able[np.bincount(triples)[triples] >= _MIN_CONTINUED * np.bincount(pairs)[pairs[able]]]
        starts[longer] += min(third, 0)
        sizes[longer] = 3
    return starts, sizes


def join_phrases(tokens: Tokens, key_of: np.ndarray, phrases: Mapping[str, Sequence[int]], workers: Workers) -> Tokens:
    """The tokens with each of the `phrases`, which are given by their words' keys, as one new word."""
    if not phrases:
        return tokens
    ids = {tuple(keys): len(tokens.words) + number for number, keys in enumerate(phrases.values())}
    # Sorting the paths by length, and then by their keys, puts each node's edges side by side and in its order.
    paths = sorted(
        {keys[:size] for keys in ids for size in range(2, len(keys) + 1)}, key=lambda path: (len(path), path)
    )
    nodes = {path: len(key_of) + edge for edge, path in enumerate(paths)}
    parents = [nodes.get(path[:-1], path[0]) for path in paths]
    firsts = np.searchsorted(parents, np.arange(len(key_of) + len(paths) + 1))
    leads, follows = np.zeros((2, len(key_of)), np.uint32)
    left, right = np.array([keys[:2] for keys in ids]).T
    follows[right] = 1 << right % 32
    np.bitwise_or.at(leads, left, follows[right])
    keys, ends = np.array([path[-1] for path in paths]), np.array([ids.get(path, -1) for path in paths])
    tree = _kernels.PhraseTree(key_of, leads[key_of], follows[key_of], firsts, keys, ends)
    return Tokens([*tokens.words, *phrases], tokens.each(_kernels.join_phrases, workers, tree))
