"""Cut from a text the sentences that show a topic best."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.batches import Corpus
from polytopic.io.table import encodable
from polytopic.text.boilerplate import windows_in
from polytopic.text.rules import TextRules

_LENGTH, _PIECE = 500, 120  # Characters: of an excerpt, and of the pieces of a sentence that is too long for one.
_READ = 50_000  # Characters of each text.
_TOP_WORDS = 30
_RAGGED = 0.2  # What is left of an excerpt's score for each end that falls within a sentence.
_STOP = r"""[.!?।؟]["'”’»)\]]*"""
# A short word with a capital is taken for an abbreviation such as "Sen.", since a missed end does no harm.
SENTENCE_END = rf"{_STOP} (?<!\b\p{{Lu}}\p{{L}}{{0,3}}\. |\b\p{{L}}\. )(?!\p{{Ll}})|[。！？](?![」』”])"
_END = regex.compile(SENTENCE_END)
_ENDED = regex.compile(rf"(?:{_STOP}|[。！？])\s*$")


class _Piece(NamedTuple):
    """A sentence, or a part of one that may be its start or its end."""

    text: str
    starts: bool
    ends: bool


def excerpts(
    corpus: Corpus, rules: TextRules, word_counts: np.ndarray, wanted: Sequence[tuple[int, int, int]]
) -> list[str]:
    """For each topic, document and passage, an excerpt of its text or, where the input held counts, its words."""
    if not wanted:
        return []
    of_topics, documents, passages = np.array(wanted).T
    documents, places = np.unique(documents, return_inverse=True)
    if not len((batch := corpus.take(documents)).texts):
        return [commonest_words(batch.counts[[place]], rules.words) for place in places]
    shown, _, owners = rules.rows(batch)
    texts = [_pieces(shown[row], owners, row) for row in (np.searchsorted(owners, places) + passages).tolist()]
    pipeline = replace(rules.pipeline, boilerplate=windows_in(rules.pipeline.boilerplate))
    with Workers(1) as workers:
        tokens = pipeline.split([piece.text for pieces in texts for piece in pieces], workers)
        present = pipeline.count(tokens, workers, learn=False)[1].counts.tocoo()
    least = np.sort(word_counts, axis=1)[:, -_TOP_WORDS:][:, :1]
    weights, sizes = np.sqrt(np.where(word_counts >= least, word_counts, 0)), list(map(len, texts))
    topics = np.repeat(of_topics, sizes)
    scores = np.bincount(present.row, weights[topics[present.row], present.col], len(topics))
    return list(map(_best_run, texts, np.split(scores, np.cumsum(sizes))))


def _pieces(text: str, owners: np.ndarray, row: int) -> list[_Piece]:
    """A passage was cut at a number of words, so its own ends may fall within sentences."""
    pieces, read = [], " ".join(encodable(text[:_READ]).split())
    ends = [0, *(end.end() for end in _END.finditer(read)), len(read)]
    for sentence in (read[start:stop] for start, stop in pairwise(ends) if start < stop):
        parts = [sentence] if len(sentence) <= _LENGTH else textwrap.wrap(sentence, _PIECE, drop_whitespace=False)
        worded = any(map(str.isalpha, sentence))  # A paragraph's number is no place to start or end.
        pieces += [_Piece(part, worded and n == 0, worded and n == len(parts) - 1) for n, part in enumerate(parts)]
    pieces = pieces or [_Piece("", True, True)]
    if row > 0 and owners[row - 1] == owners[row]:
        pieces[0] = pieces[0]._replace(starts=False)
    if len(text) > _READ or (row + 1 < len(owners) and owners[row + 1] == owners[row]):
        pieces[-1] = pieces[-1]._replace(ends=bool(_ENDED.search(pieces[-1].text)))
    return pieces


def _best_run(pieces: list[_Piece], scores: np.ndarray) -> str:
    """The neighbouring pieces that score highest within the length. A short whole text stays whole."""
    lengths, totals = np.cumsum([0, *(len(piece.text) for piece in pieces)]), np.cumsum([0, *scores + 1e-6]).tolist()
    stops = np.searchsorted(lengths, lengths[:-1] + _LENGTH, side="right") - 1

    def score(run: tuple[int, int]) -> float:
        start, stop = run
        ragged = (not pieces[start].starts) + (not pieces[stop - 1].ends)
        return (totals[stop] - totals[start]) * _RAGGED**ragged

    start, stop = max(
        ((start, stop) for start, last in enumerate(stops) for stop in range(start + 1, last + 1)), key=score
    )
    text = "".join(piece.text for piece in pieces[start:stop]).strip()
    return "… " * (not pieces[start].starts) + text + " …" * (not pieces[stop - 1].ends)


def commonest_words(entries: sparse.csr_array, words: list[str]) -> str:
    order = np.argsort(-entries.data, kind="stable")[:20]
    return ", ".join(f"{words[entries.indices[entry]]} ×{entries.data[entry]:g}" for entry in order)
