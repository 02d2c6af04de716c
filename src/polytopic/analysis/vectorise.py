"""Turn documents into word counts, by text rules that are fixed at a model's first fit and saved with it.

The rest of the analysis uses only `TextRules.from_options`, `count`, `words`, `passages`, the three methods that save
and read the rules, and `Counted`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from polytopic._progress import notes
from polytopic.corpus.documents import Documents, word_list
from polytopic.corpus.languages import guess_languages, language_codes, stop_words, usable_words, words_in
from polytopic.corpus.vocabulary import Vocabulary
from polytopic.corpus.words import count_words, cut_into_passages

MAX_WORDS = 10_000

_LONG_TEXT, _PASSAGE = 2000, 300  # In words.
_SAMPLE = 500


@dataclass(frozen=True)
class Counted:
    """Word counts with a row for each passage, or for each whole document.

    `owners` gives the document that each row belongs to, in rising order. `texts` gives each row's text as a reader
    should see it, and is None if the input held counts.
    """

    counts: sparse.csr_array
    owners: np.ndarray
    texts: Sequence[str] | None


@dataclass(frozen=True)
class TextRules:
    """How texts become counts. `languages` and `passages` may be None until the first documents have `settled` them."""

    vocabulary: Vocabulary
    languages: list[str] | None
    passages: int | None
    settled: bool = False

    @classmethod
    def from_options(
        cls,
        documents: Documents,
        *,
        vocab: Any,
        language: str | None,
        stop_words: Any,
        passages: int | None,
        max_words: int,
        min_documents: int | None,
    ) -> Self:
        """The rules that the keywords of `fit_topics` ask for, before they have counted the first `documents`."""
        if documents.counts is not None and (passages or min_documents or max_words != MAX_WORDS):
            raise ValueError(
                f"{documents.source} holds counts: --passages, --max-words and --min-documents are for texts."
            )
        excluded = _own_stop_words(word_list(() if stop_words is None else stop_words))
        closed = vocab is not None and documents.counts is None
        vocabulary = Vocabulary(word_list(vocab) if closed else [], excluded, max_words, min_documents, closed)
        return cls(vocabulary, None if language is None else language_codes(language), passages)

    @property
    def words(self) -> list[str]:
        """The word of each column. New words only ever go last."""
        return self.vocabulary.words

    def count(self, documents: Documents, grow: bool, threads: int | None) -> tuple[Self, Counted]:
        """The rules, with what was open decided and, if the vocabulary may `grow`, its new words; and the counts."""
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

    def to_saved(self) -> dict[str, Any]:
        """The rules as format 2 stores them. The keys belong to the format, and stay when a field is renamed."""
        return {
            "words": np.array(self.vocabulary.words, dtype=object),
            "excluded": np.array(self.vocabulary.excluded, dtype=object),
            "max_words": self.vocabulary.max_words,
            "min_documents": self.vocabulary.min_documents,
            "closed": self.vocabulary.closed,
            "languages": self.languages,
            "passages": self.passages,
        }

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        vocabulary = Vocabulary(
            list(saved["words"]), list(saved["excluded"]), saved["max_words"], saved["min_documents"], saved["closed"]
        )
        return cls(vocabulary, saved["languages"], saved["passages"], settled=True)

    @classmethod
    def from_format_1(cls, rules: dict[str, Any]) -> Self:
        """From the entry `rules` of a model in format 1, which goes on counting as it did when it was fitted."""
        return cls.from_saved(rules["vocabulary"] | {"languages": rules["languages"], "passages": rules["passages"]})


def _own_stop_words(entries: Sequence[str]) -> list[str]:
    """From a user's list: words separated by lines, commas or spaces, and comments after `#`."""
    return sorted(words_in(entry.partition("#")[0] for entry in entries))


def _passage_length(texts: Sequence[str]) -> int:
    """Long texts each hold most of the topics, and so show little of which words go together."""
    sample = texts[:: max(1, len(texts) // _SAMPLE)]
    if np.median([len(text[: 20 * _LONG_TEXT].split()) for text in sample]) <= _LONG_TEXT:
        return 0
    notes.info(f"The texts are long, so they are cut into passages of {_PASSAGE} words; --passages 0 keeps them whole.")
    return _PASSAGE
