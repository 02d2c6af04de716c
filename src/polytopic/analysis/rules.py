"""How a model's documents are turned into counts, fixed at its first fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from polytopic._progress import notes
from polytopic.corpus.documents import Documents
from polytopic.corpus.languages import NO_LANGUAGE, guess_language, stop_words, usable_words, words_in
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
    """`names` are the columns of the first input. `language` and `passages` are None until they have been chosen."""

    names: dict[str, str]
    vocabulary: Vocabulary
    language: str | None
    passages: int | None
    period: str | None
    date_order: str | None
    skip_bad_dates: bool
    resolution: float
    seed: int
    timed: bool
    grouped: bool

    def count(self, documents: Documents, grow: bool, threads: int | None) -> tuple[Self, Counted]:
        """The counts; and the rules with what was open decided and, if the vocabulary may `grow`, its new words."""
        rules, texts, owners = self, documents.cells.get("text"), np.arange(documents.size)
        if texts is None:
            counts, words = documents.counts, np.asarray(documents.words)
            if self.language is None:
                rules = replace(rules, language=NO_LANGUAGE)
            rules = replace(rules._with_stop_words(), passages=self.passages or 0)
            vocabulary = rules.vocabulary.extended(words) if grow else rules.vocabulary
        else:
            if self.passages is None:
                rules = replace(rules, passages=_passage_length(texts))
            if rules.passages:
                texts, owners = cut_into_passages(texts, rules.passages)
            counts, words = count_words(texts, n_jobs=threads)
            totals = counts.sum(axis=0)
            usable = usable_words(words, totals)
            if self.language is None:
                rules = replace(rules, language=guess_language(words, totals))
                if rules.language != "en":
                    notes.info(f"The stop words are those of {rules.language!r}; --language changes that.")
            rules = rules._with_stop_words()
            vocabulary = rules.vocabulary.grown(counts, words, usable) if grow else rules.vocabulary
        return replace(rules, vocabulary=vocabulary), Counted(vocabulary.align(counts, words), owners, texts)

    def _with_stop_words(self) -> Self:
        """Once there are words, the list stays as it was stored, whatever a later release of its source says."""
        if self.vocabulary.words or self.language in (None, NO_LANGUAGE):
            return self
        excluded = sorted({*self.vocabulary.excluded, *stop_words(str(self.language))})
        return replace(self, vocabulary=replace(self.vocabulary, excluded=excluded))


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
