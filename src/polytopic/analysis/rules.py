"""How a model's documents are turned into counts, fixed at its first fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from polytopic._progress import notes
from polytopic.corpus.documents import Documents
from polytopic.corpus.languages import guess_languages, stop_words, usable_words, words_in
from polytopic.corpus.vocabulary import Vocabulary
from polytopic.corpus.words import count_words, cut_into_passages

_LONG_TEXT, _PASSAGE = 2000, 300  # In words.
_SAMPLE = 500


@dataclass(frozen=True)
class Counted:
    """The model's counts of the passages, or of whole documents, and the document that each row is of."""

    counts: sparse.csr_array
    owners: np.ndarray
    texts: Sequence[str] | None


@dataclass(frozen=True)
class Rules:
    """`names` are the first input's columns. Until that has `settled` them, `languages` and `passages` may be None."""

    names: dict[str, str]
    vocabulary: Vocabulary
    languages: list[str] | None
    passages: int | None
    period: str | None
    date_order: str | None
    skip_bad_dates: bool
    resolution: float
    seed: int
    timed: bool
    grouped: bool
    settled: bool = False

    def count(self, documents: Documents, grow: bool, threads: int | None) -> tuple[Self, Counted]:
        """The counts; and the rules with what was open decided and, if the vocabulary may `grow`, its new words."""
        texts, owners, vocabulary = documents.cells.get("text"), np.arange(documents.size), self.vocabulary
        languages, passages = self.languages, self.passages
        if texts is None:
            counts, words = documents.counts, np.asarray(documents.words)
        else:
            if passages := _passage_length(texts) if passages is None else passages:
                texts, owners = cut_into_passages(texts, passages)
            counts, words = count_words(texts, n_jobs=threads)
            usable = usable_words(words, totals := counts.sum(axis=0))
            if languages is None and not vocabulary.closed:
                languages = guess_languages(words, totals)
                if languages != ["en"]:
                    notes.info(f"The stop words are those of {','.join(languages)}; --language changes that.")
        if not self.settled:  # After that the list stays as stored, whatever a later release of its source says.
            listed = {word for language in languages or [] for word in stop_words(language)}
            vocabulary = replace(vocabulary, excluded=sorted({*vocabulary.excluded, *listed}))
        if grow:
            vocabulary = vocabulary.extended(words) if texts is None else vocabulary.grown(counts, words, usable)
        rules = replace(self, vocabulary=vocabulary, languages=languages or [], passages=passages or 0, settled=True)
        return rules, Counted(vocabulary.align(counts, words), owners, texts)


def own_stop_words(entries: Sequence[str]) -> list[str]:
    """From a user's list: words apart by lines, commas or spaces, and comments after `#`."""
    return sorted(words_in(entry.partition("#")[0] for entry in entries))


def _passage_length(texts: Sequence[str]) -> int:
    """Long texts each hold most of the topics, and so show little of which words go together."""
    sample = texts[:: max(1, len(texts) // _SAMPLE)]
    if np.median([len(text[: 20 * _LONG_TEXT].split()) for text in sample]) <= _LONG_TEXT:
        return 0
    notes.info(f"The texts are long, so they are cut into passages of {_PASSAGE} words; --passages 0 keeps them whole.")
    return _PASSAGE
