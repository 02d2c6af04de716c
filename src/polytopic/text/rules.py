"""Turn documents into word counts, by text rules that are fixed at a model's first fit and saved with it.

The steps are in `pipeline.py`. Here the options of `fit_topics` become rules, and the user hears what they did.
"""

import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from polytopic._messages.options import option
from polytopic._messages.progress import notes, stage
from polytopic._runtime.threads import Workers
from polytopic.batches import Batch
from polytopic.io.sources import is_path, word_list
from polytopic.text import languages as lists
from polytopic.text import non_answers
from polytopic.text.clean import CleanTexts
from polytopic.text.lemmas import lemma_languages
from polytopic.text.ordering import sorted_by_text, with_rows_of
from polytopic.text.passages import cut_texts, flattened, n_words, runs_of
from polytopic.text.pipeline import Pipeline, Tally
from polytopic.text.split import Splitter
from polytopic.text.tokens import Tokens
from polytopic.text.vocabulary import MAX_WORDS, Vocabulary

_LONG_TEXT, _PASSAGE = 2000, 300  # In words.
_SAMPLE = 100
_NAMED = 10  # Words in one message.
_NOTED, _DESCRIBED, _QUOTED = 5, 50, 20  # Runs of boilerplate in a note and in the methods, and the words of each.
_COMMENT = re.compile(r"(?<!\b\w)#.*")  # But for the sign in `c#`.


@dataclass(frozen=True)
class TextRules:
    """How documents become counts: cut into `passages` of so many words, unless that is 0, and then the `pipeline`.

    The rules are `new` until they have counted their first documents. `keywords` are kept as the user's other
    words are, but the fit says which of them never occur. `given_as` is how the first documents came: as "texts",
    "lists of tokens" or "word counts".
    """

    pipeline: Pipeline
    passages: int
    new: bool = False
    keywords: Sequence[str] = ()
    given_as: str = "texts"

    @classmethod
    def from_options(
        cls,
        sample: Batch,
        *,
        vocab: Any = None,
        language: str | None = None,
        stop_words: Any = None,
        passages: int | None = None,
        max_words: int = MAX_WORDS,
        min_documents: int | None = None,
        phrases: bool = True,
        lemmas: bool | None = None,
        keep_words: Any = None,
        keep_boilerplate: bool = False,
        keywords: Sequence[str] = (),
    ) -> Self:
        """The rules that the keywords of `fit_topics` ask for. A `sample` of the documents decides what is left open.

        Counts, lists of tokens and the words of a `vocab` are the user's own choice, so they get a language's stop
        words and lemmas only on request.
        """
        if sample.words and (passages or min_documents or max_words != MAX_WORDS or lemmas):
            *others, last = map(option, ["passages", "max_words", "min_documents", "lemmas"])
            raise ValueError(f"{sample.source} holds counts: {', '.join(others)} and {last} are for texts.")
        closed = vocab is not None and not sample.words
        chosen = bool(closed or sample.words or sample.tokens)
        kept = ["_".join(entry.lower().split()) for entry in _entries(keep_words, spaces=False)]
        pipeline = Pipeline(
            Vocabulary(word_list(vocab) if closed else [], [], max_words, min_documents, closed),
            kept=list(dict.fromkeys([*kept, *keywords])),
            finds_phrases=phrases and not chosen,
            finds_boilerplate=not (keep_boilerplate or sample.words or sample.tokens),
        )
        texts = pipeline.clean(sorted_by_text(sample)[0].texts)
        spoken = [] if language is None else lists.language_codes(language)
        if len(texts) and not spoken and (language is None or lemmas):
            spoken = lists.guess_languages(texts, trusting=bool(lemmas))
        listed = spoken if (not chosen if language is None else lists.language_codes(language)) else []
        if language is None and listed not in ([], ["en"]):
            notes.info(f"The stop words are those of {','.join(listed)}; {option('language')} changes that.")
        pipeline = replace(
            pipeline,
            languages=spoken,
            lemmas=lemma_languages(spoken, False if chosen and lemmas is None else lemmas),
            stop_words=sorted(frozenset().union(*map(lists.stop_words, listed))),
            non_answers=[] if sample.words or sample.tokens else non_answers.listed(spoken),
        )
        excluded = _entries(stop_words, spaces=True)
        excluded += [word for entry in excluded for word in _one_word(entry, spoken)]
        keys = sorted(set(pipeline.keys(excluded)) - set(pipeline.keys(pipeline.kept)))
        pipeline = replace(pipeline, vocabulary=replace(pipeline.vocabulary, excluded=keys))
        given_as = "word counts" if sample.words else "lists of tokens" if sample.tokens else "texts"
        return cls(pipeline, _passage_length(texts) if passages is None else passages, True, keywords, given_as)

    @property
    def words(self) -> list[str]:
        """The word of each column. New words only ever go last."""
        return self.pipeline.vocabulary.words

    def learn(self, batch: Batch, threads: int | None, share: float = 1.0) -> tuple[Self, Batch]:
        """The rules with the batch's new words and phrases, and the batch counted by those.

        The batch may be a sample that is this `share` of the documents.
        """
        asked = self.pipeline.vocabulary.min_documents
        scaled = self._with_min_documents(asked and max(min(asked, 2), round(asked * share)))
        ordered, places = sorted_by_text(batch)
        pipeline, counted = scaled._count(ordered, threads, learn=True, copies=True)
        counted = counted if batch.words else with_rows_of(batch, counted, places)
        if not counted.counts.nnz and self.new:
            column = f" in the column {batch.names['text']!r}" if "text" in batch.names else ""
            raise ValueError(
                f"No document of {batch.source} has a word{column} that is left after stop words, numbers and rare "
                f"words. Check {option('text')}, {option('language')} and {option('min_documents')}."
            )
        if runs := pipeline.boilerplate[len(self.pipeline.boilerplate) :]:
            remedy = f" {option('keep_boilerplate', True)} counts it." * self.new
            notes.info(f"Boilerplate is left out of the counts: {_quoted(runs, _NOTED)}.{remedy}")
        return replace(self, pipeline=pipeline, new=False)._with_min_documents(asked), counted

    def count(self, batch: Batch, threads: int | None, copies: bool = False) -> Batch:
        """The batch with its counts of the rules' words; and with its near-`copies` marked, if those are asked for."""
        return self._count(batch, threads, learn=False, copies=copies)[1]

    def rows(self, batch: Batch) -> tuple[Sequence[str], Sequence[list[str]], np.ndarray]:
        """Each passage's or whole document's text as a reader should see it, its given tokens, and its document."""
        given, owners = batch.tokens, np.arange(batch.size)
        texts = batch.texts if given else self.pipeline.clean(batch.texts)
        if self.passages and given:
            given, owners = flattened(runs_of(tokens, self.passages) for tokens in given)
            texts = list(map(" ".join, given))
        elif self.passages:
            texts, owners = cut_texts(CleanTexts(batch.texts), self.passages)
        return texts, given, owners

    def describe(self, has_copies: bool) -> str:
        """The rules in words that can go into a paper's methods."""
        cut = f" Texts were cut into passages of {self.passages} words." * bool(self.passages)
        runs = self.pipeline.boilerplate
        left_out = f" Boilerplate was left out of the counts: {_quoted(runs, _DESCRIBED)}." * bool(runs)
        return self.pipeline.describe(self.given_as, has_copies) + cut + left_out

    def to_saved(self) -> dict[str, Any]:
        """The rules as a model file holds them. The keys belong to the format, and stay when a field is renamed."""
        pipeline, vocabulary = self.pipeline, self.pipeline.vocabulary
        return {
            "given_as": self.given_as,
            "passages": self.passages,
            "languages": pipeline.languages,
            "lemmas": pipeline.lemmas,
            "stop_words": pipeline.stop_words,
            "kept": pipeline.kept,
            "finds_phrases": pipeline.finds_phrases,
            "phrases": [[phrase, *words] for phrase, words in pipeline.phrases.items()],
            "finds_boilerplate": pipeline.finds_boilerplate,
            "boilerplate": pipeline.boilerplate,
            "non_answers": pipeline.non_answers,
            "words": vocabulary.words,
            "forms": list(vocabulary.forms),
            "form_columns": np.array(list(vocabulary.forms.values()), dtype=np.int32),
            "excluded": vocabulary.excluded,
            "widespread": vocabulary.widespread,
            "max_words": vocabulary.max_words,
            "min_documents": vocabulary.min_documents,
            "closed": vocabulary.closed,
        }

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        forms = dict(zip(saved["forms"], saved["form_columns"].tolist(), strict=True))
        limits = saved["max_words"], saved["min_documents"], saved["closed"]
        pipeline = Pipeline(
            vocabulary=Vocabulary(saved["words"], saved["excluded"], *limits, forms, saved["widespread"]),
            languages=saved["languages"],
            lemmas=saved["lemmas"],
            stop_words=saved["stop_words"],
            kept=saved["kept"],
            phrases={phrase: words for phrase, *words in saved["phrases"]},
            finds_phrases=saved["finds_phrases"],
            boilerplate=saved["boilerplate"],
            finds_boilerplate=saved["finds_boilerplate"],
            non_answers=saved["non_answers"],
        )
        return cls(pipeline, saved["passages"], given_as=saved["given_as"])

    def _count(self, batch: Batch, threads: int | None, learn: bool, copies: bool) -> tuple[Pipeline, Batch]:
        pipeline = self.pipeline
        if batch.words:
            pipeline = replace(pipeline, vocabulary=pipeline.vocabulary.extended(batch.words)) if learn else pipeline
            return pipeline, batch.changed(counts=pipeline.align(batch.counts, batch.words))
        with stage("Counting words"), Workers(threads) as workers:
            texts, given, owners = self.rows(batch)
            split = partial(Tokens.of_lists, given) if given else partial(pipeline.split, texts, workers)
            whole = np.bincount(owners)[owners] == 1
            # The tokens get no name here, so that their memory is free once a step has replaced them.
            pipeline, tally = pipeline.count(split(), workers, learn, bool(given), copies, whole)
        if self.new:
            self._tell(pipeline, tally)
        return pipeline, batch.changed(
            counts=tally.counts,
            owners=owners,
            is_copy=tally.is_copy,
            signatures=tally.signatures,
            rare_words=tally.rare_words,
            rare_counts=tally.rare_counts,
        )

    def _with_min_documents(self, least: int | None) -> Self:
        vocabulary = replace(self.pipeline.vocabulary, min_documents=least)
        return replace(self, pipeline=replace(self.pipeline, vocabulary=vocabulary))

    def _tell(self, learned: Pipeline, tally: Tally) -> None:
        """What became of the user's words in the first batch."""
        if any(tally.left_out):
            kinds = zip(("as too widespread", "as stop words"), tally.left_out, strict=True)
            named = "; ".join(f"{', '.join(words[:_NAMED])} ({why})" for why, words in kinds if words)
            notes.info(f"The most frequent words that were left out: {named}. {option('keep_words')} keeps a word.")
        if absent := [word for word in learned.absent(tally.counts) if word not in self.keywords]:
            named = ", ".join(map(repr, absent[:_NAMED])) + ", …" * (len(absent) > _NAMED)
            warnings.warn(f"{len(absent)} of your words never occur in the documents: {named}.", stacklevel=5)


def _quoted(runs: list[str], most: int) -> str:
    starts = (" ".join(words[:_QUOTED]) + " …" * (len(words) > _QUOTED) for words in map(str.split, runs[:most]))
    return "; ".join(f"“{start}”" for start in starts) + f"; and {len(runs) - most} more" * (len(runs) > most)


def _entries(source: Any, spaces: bool) -> list[str]:
    """From a user's list or file: entries separated by lines, commas or perhaps `spaces`, and comments after `#`."""
    if isinstance(source, str) and source.isalpha() and not os.path.exists(source):
        raise ValueError(
            f"{source!r} is no file. Give a file or a list of words; {option('language')} takes a language."
        )
    listed = word_list(() if source is None else source)
    if not is_path(source):  # In a list, `#metoo` is a hashtag and no comment.
        listed = [re.sub(r"^#(?=\w+$)", "", entry) for entry in listed]
    lines = (_COMMENT.sub("", line) for line in listed)
    entries = (entry.strip() for line in lines for entry in re.split(r"[,;\s]" if spaces else "[,;]", line))
    return list(dict.fromkeys(filter(None, entries)))


def _one_word(entry: str, languages: list[str]) -> list[str]:
    """The word that a stop word such as `"Alzheimer's"` is counted as."""
    words = [word for word in Splitter(languages).words(entry) if word]
    return words if len(words) == 1 else []


def _passage_length(texts: Sequence[str]) -> int:
    """Long texts each hold most of the topics, and so show little of which words go together."""
    sample = texts[:: max(1, len(texts) // _SAMPLE)]
    if not len(sample) or np.median([n_words(text[: 20 * _LONG_TEXT]) for text in sample]) <= _LONG_TEXT:
        return 0
    whole = option("passages", 0)
    notes.info(f"The texts are long, so they are cut into passages of {_PASSAGE} words; {whole} keeps them whole.")
    return _PASSAGE
