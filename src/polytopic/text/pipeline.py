"""The text rules of one model: clean, split into words, leave out what says nothing, lemmas, phrases, vocabulary."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, repeat
from operator import eq
from typing import NamedTuple, Self

import numpy as np
import regex
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.text._kernels import WINDOW, hashes_of, numbered, numbered_words
from polytopic.text.boilerplate import find_boilerplate, with_new_runs, without_boilerplate
from polytopic.text.clean import CleanTexts
from polytopic.text.copies import near_copies, unsigned
from polytopic.text.endings import find_endings, without_endings
from polytopic.text.lemmas import folded, keys_of, without_particles
from polytopic.text.non_answers import find_non_answers, says_nothing
from polytopic.text.phrases import MIN_NPMI, MIN_NPMI_IF_SHORT, find_phrases, join_phrases
from polytopic.text.split import Splitter
from polytopic.text.tokens import Tokens
from polytopic.text.vocabulary import Candidate, Vocabulary, incidence, marked, parts_of

_PHRASE_SHARE = 0.2  # Of the vocabulary, at most.
_MIN_PHRASE_DOCUMENTS = 3  # And twice as many as a word needs: a rare phrase only cuts its words off from their uses.
_SHORT, _FEW_COUNTED = 50, 25  # Tokens in the average text; and those of them that count.
# Two letters make a word, or one in scripts whose letters are syllables. Short runs of hiragana are endings.
_WORD = regex.compile(r"(?!\p{Hiragana}{1,2}$)(?=.*\p{L})(?:..|[\p{Han}\p{Hangul}])")


@dataclass(frozen=True)
class Lexicon:
    """A batch's written `words`, their `keys` (equal for forms of one word), and which are `content` words."""

    words: list[str]
    keys: list[str]
    content: np.ndarray

    def __add__(self, other: Self) -> Self:
        return type(self)(self.words + other.words, self.keys + other.keys, np.append(self.content, other.content))

    @cached_property
    def codes(self) -> np.ndarray:
        return _codes(self.keys)

    @cached_property
    def numbers(self) -> np.ndarray:
        """A number for each word that those with the same key share."""
        return numbered(self._hashes)[0]

    def among(self, keys: Iterable[str]) -> np.ndarray:
        if not (wanted := set(keys)):
            return np.zeros(len(self.keys), dtype=bool)
        return numbered(np.append(hashes_of(wanted), self._hashes))[0][len(wanted) :] < len(wanted)

    @cached_property
    def _hashes(self) -> np.ndarray:
        return hashes_of(self.keys)


class LeftOut(NamedTuple):
    """Words that do not count, commonest first."""

    widespread: list[str]
    stop_words: list[str]


@dataclass(frozen=True)
class Tally:
    """What counting a batch gave. If the rules learned from it: which rows are near-copies of earlier ones, the rows'
    signatures for finding later ones, and which words were left out."""

    counts: sparse.csr_array
    is_copy: np.ndarray
    signatures: np.ndarray
    left_out: LeftOut
    rare_words: np.ndarray
    rare_counts: sparse.csr_array


@dataclass(frozen=True)
class Pipeline:
    """How texts become counts. It is saved with a model, and learns only by gaining entries in its lists.

    `lemmas` are the languages whose lemmas are used. `stop_words` are folded. `kept` are the user's own words, which
    count as they are. `phrases` has the words of each phrase that was found, and `finds_phrases` says whether to look
    for more. `boilerplate` and `non_answers` are words with spaces between them. Rules without any non-answer look
    for none.
    """

    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    languages: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    stop_words: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    phrases: dict[str, list[str]] = field(default_factory=dict)
    finds_phrases: bool = True
    boilerplate: list[str] = field(default_factory=list)
    finds_boilerplate: bool = False
    non_answers: list[str] = field(default_factory=list)

    def clean(self, texts: Sequence[str]) -> Sequence[str]:
        """The texts as they are counted, and as they should be shown."""
        return CleanTexts(texts)

    def split(self, texts: Sequence[str], workers: Workers) -> Tokens:
        """The words of texts that have been cleaned."""
        return Tokens.of_texts(texts, Splitter(self.languages, self._own), workers, marks_paragraphs=True)

    def count(
        self,
        tokens: Tokens,
        workers: Workers,
        learn: bool,
        given: bool = False,
        copies: bool = False,
        whole: np.ndarray | None = None,
    ) -> tuple[Self, Tally]:
        """The counts of the model's words; and the rules, which may first `learn` the tokens' phrases and words.

        Only the first documents give words here. Later ones do so together with all the others, in `rare.py`.

        Tokens that the user has `given` are taken as they are: each is a word, and none is joined or taken apart.
        With `copies`, near-copies are marked and the rare words are counted too, as an analysis needs. Only rows
        that are `whole` documents can be non-answers.
        """
        lexicon, rules = self._lexicon(tokens.words, given), self
        is_copy, left_out = np.zeros(tokens.edges[-1], dtype=bool), LeftOut([], [])
        numbers = lexicon.numbers
        content = np.where(lexicon.content, numbers, np.int32(-1))
        if not given:
            rules, tokens = rules._without_boilerplate(tokens, lexicon, learn, workers)
        if not given and self.non_answers and whole is not None:
            rules, tokens = rules._without_non_answers(tokens, lexicon, numbers, whole, learn, workers)
        signatures = unsigned(0)
        if learn or copies:
            is_copy, signatures = near_copies(tokens, np.where(lexicon.content, lexicon.codes, np.int32(-1)), workers)
        if learn and self.finds_phrases and not given:
            apart = lexicon.among([*self.keys(self.kept), *self.vocabulary.excluded])  # The user's choice stands.
            rules = rules._with_phrases(tokens, np.where(apart, -1, content), ~is_copy)
        if not given and (phrases := rules._phrases_in(lexicon, numbers)):
            tokens = join_phrases(tokens, numbers, phrases, workers)
            lexicon += Lexicon(list(phrases), self.keys(list(phrases)), np.ones(len(phrases), dtype=bool))
        if learn and not self.vocabulary.closed and not self.vocabulary.words:
            rules, left_out = rules._with_words(tokens, lexicon, ~is_copy, given, workers)

        table, columns, is_rare = rules._table(lexicon, given)
        learned = replace(rules, vocabulary=rules.vocabulary.with_forms(lexicon.words, columns)) if learn else rules
        places = np.flatnonzero(is_rare & (copies and not self.vocabulary.closed))
        rare = incidence(places, np.arange(len(places)), (len(lexicon.words), len(places)))
        rare_counts = tokens.counts(rare, workers) if len(places) else sparse.csr_array((0, 0))
        rare_words = np.array(lexicon.words, dtype=object)[places]
        return learned, Tally(tokens.counts(table, workers), is_copy, signatures, left_out, rare_words, rare_counts)

    def table(self, words: list[str], given: bool) -> tuple[sparse.csr_array, np.ndarray]:
        """The columns that each of some words that may count counts for; and which have no column of their own."""
        table, _, is_rare = self._table(Lexicon(words, self.keys(words), np.ones(len(words), dtype=bool)), given)
        return table.sign(), is_rare  # As in counting, "win-win" gives "win" once.

    def with_rare_words(
        self, totals: Mapping[str, int], spreads: Mapping[str, int], n_rows: int, counted: np.ndarray, given: bool
    ) -> Self:
        """With columns for the words that enough of the rows hold, if they rank among the `counted` ones' totals."""
        words = list(totals)
        keys, own = words if given else self.keys(words), set(self.keys(self.kept))
        numbers = numbered_words(keys)[0]
        by_key = np.bincount(numbers, list(map(spreads.__getitem__, words)))[numbers].tolist()
        vocabulary = self.vocabulary.with_spreads(dict(zip(keys, by_key, strict=True)), n_rows)
        least = vocabulary.least(n_rows, short=counted.sum() < _FEW_COUNTED * n_rows)
        candidates = [
            Candidate(word, key, totals[word], spread, bool(self.lemmas) and folded(word) == key, key in own, True)
            for word, key, spread in zip(words, keys, by_key, strict=True)
            if (spread >= least or key in own) and key not in vocabulary.widespread
        ]
        grown = replace(self, vocabulary=vocabulary.grown(self._as_shown(candidates), 0, counted))
        forms = [one.word for one in candidates]
        return replace(grown, vocabulary=grown.vocabulary.with_forms(forms, grown.look_up(forms)))

    def align(self, counts: sparse.csr_array, words: Sequence[str]) -> sparse.csr_array:
        """Counts of other `words`, as counts of the model's."""
        columns, _ = self._columns(self._lexicon(list(words), True))
        shape = len(words), len(self.vocabulary.words)
        return (counts @ incidence(np.arange(len(words)), columns, shape).astype(counts.dtype)).sorted_indices()

    def counts_of(self, texts: Sequence[str]) -> sparse.csr_array:
        """What some short texts count for, even if they are boilerplate."""
        tokens = self.split(self.clean(texts), Workers())
        return replace(self, boilerplate=[]).count(tokens, Workers(), learn=False)[1].counts

    def look_up(self, words: Sequence[str]) -> np.ndarray:
        """Each word's column, by its spelling or else by its key; or -1."""
        return self._find_columns(words, self.keys(words))

    def absent(self, counts: sparse.csr_array) -> list[str]:
        """The user's own words that some counts of the model's words lack."""
        if not self._own:
            return []
        found = np.isin(self.look_up(self._own), counts.indices)
        return [word for word, there in zip(self._own, found, strict=True) if not there]

    def describe(self, given_as: str, has_copies: bool) -> str:
        """The rules as sentences, for documents that were given as "texts", "lists of tokens" or "word counts"."""
        vocabulary, languages = self.vocabulary, ", ".join(self.languages)
        least = f"{MIN_NPMI} ({MIN_NPMI_IF_SHORT} in short texts)"
        looked_up = [language for language in self.lemmas if language != "ko"]
        steps = {
            f"the documents were given as {given_as}": given_as != "texts",
            "markup, addresses and handles were removed": given_as == "texts",
            "words were put in lower case": given_as == "texts",
            "placeholders and non-answers were not counted": self.non_answers,
            f"stop words ({languages}) were left out": self.languages and self.stop_words,
            f"words were reduced to their lemmas ({', '.join(looked_up)}) by simplemma": looked_up,
            "Korean nouns were counted without their particles": "ko" in self.lemmas,
            f"{len(self.phrases):,} phrases with an NPMI of at least {least} were joined": self.phrases,
            "near-copies of a text counted once in the fit": has_copies,
        }
        done = "; ".join(step for step, applies in steps.items() if applies)
        left_out = "numbers, and " * (given_as == "texts") + "the rarest and most widespread words"
        chosen = "was given" if vocabulary.closed or given_as == "word counts" else f"leaves out {left_out}"
        return f"{done[0].upper()}{done[1:]}. The vocabulary of {len(vocabulary.words):,} words {chosen}."

    def keys(self, words: Sequence[str]) -> list[str]:
        """What the forms of one word share. The user's own words are their own lemmas."""
        keys = keys_of(words, self.lemmas, set(self.stop_words))
        if self.lemmas and (own := set(map(folded, self._own))):
            return [plain if plain in own else key for plain, key in zip(map(folded, words), keys, strict=True)]
        return keys

    @property
    def _own(self) -> list[str]:
        return [*self.kept, *(self.vocabulary.words if self.vocabulary.closed else ())]

    @cached_property
    def _find_columns(self) -> Callable[[Sequence[str], Sequence[str]], np.ndarray]:
        return self.vocabulary.finder(self.keys(self.vocabulary.words))

    def _as_shown(self, candidates: Iterable[Candidate]) -> Iterable[Candidate]:
        """A Korean noun is shown by itself, even if no document has it without a particle."""
        if "ko" not in self.lemmas:
            return candidates
        return (one if one.kept else one._replace(word=without_particles(one.word)) for one in candidates)

    def _lexicon(self, words: list[str], given: bool) -> Lexicon:
        keys = self.keys(words)
        stop_words = set(self.stop_words)
        content = [
            len(word) > (not given) if given or (word.isascii() and word.isalpha()) else _is_word(word, stop_words)
            for word in words
        ]
        lexicon = Lexicon(words, keys, np.array(content, dtype=bool))
        lexicon.content[lexicon.among(stop_words)] = False
        lexicon.content[lexicon.among(self.keys(self._own))] = True
        return lexicon

    def _table(self, lexicon: Lexicon, given: bool) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
        """The columns that each word counts for; its own column or -1; and whether it may yet get one."""
        columns, counted = self._columns(lexicon)
        # A compound or a phrase that is too rare for a column of its own counts for its parts.
        wholes, parts = parts_of(lexicon.words, (is_rare := counted & (columns < 0)) & (not given))
        places, distinct = numbered_words(parts)
        waits = is_rare | (lexicon.content & lexicon.among(self.vocabulary.widespread))
        rows = np.append(np.arange(len(columns)), wholes)
        targets = np.append(columns, self._columns(self._lexicon(distinct, False))[0][places])
        return incidence(rows, targets, (len(columns), len(self.vocabulary.words))), columns, waits

    def _columns(self, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
        """Each word's column or -1, and whether the word may count at all."""
        counted = lexicon.content & ~lexicon.among(self.vocabulary.excluded)
        return np.where(counted, self._find_columns(lexicon.words, lexicon.keys), -1), counted

    def _without_boilerplate(
        self, tokens: Tokens, lexicon: Lexicon, learn: bool, workers: Workers
    ) -> tuple[Self, Tokens]:
        """Long runs go first, so that the end of one is not taken for a short one."""
        runs, codes = self.boilerplate, lexicon.codes
        kinds = (True, find_boilerplate, without_boilerplate), (False, find_endings, without_endings)
        for is_long, find, without in kinds:
            if learn and self.finds_boilerplate:
                found = find(tokens, codes, lexicon.content, workers)
                runs = with_new_runs(runs, [" ".join(map(tokens.words.__getitem__, run)) for run in found])
            if own := [words for words in map(str.split, runs) if (len(words) >= WINDOW) == is_long]:
                places, words = numbered_words([word for run in own for word in run])
                coded = np.split(_codes(self.keys(words))[places], np.cumsum(list(map(len, own)))[:-1])
                tokens = without(tokens, codes, coded, workers)
        return self if runs is self.boilerplate else replace(self, boilerplate=runs), tokens

    def _without_non_answers(
        self, tokens: Tokens, lexicon: Lexicon, numbers: np.ndarray, whole: np.ndarray, learn: bool, workers: Workers
    ) -> tuple[Self, Tokens]:
        found = find_non_answers(tokens, whole, numbers, lexicon.content, self.languages, workers) if learn else []
        entries, kept = list(dict.fromkeys(self.non_answers + found)), [word.replace("_", " ") for word in self.kept]
        rows = says_nothing(tokens, whole, lexicon.keys, lexicon.content, entries, kept, self.keys)
        return replace(self, non_answers=entries) if found else self, tokens.emptied(rows)

    def _with_phrases(self, tokens: Tokens, content: np.ndarray, used: np.ndarray) -> Self:
        """A later batch's phrase needs a new word, since the columns of known words must keep their meaning."""
        vocabulary = self.vocabulary
        least = max(_MIN_PHRASE_DOCUMENTS, vocabulary.least(used.sum()), 2 * Vocabulary().least(used.sum()))
        min_npmi = MIN_NPMI_IF_SHORT if _is_short(tokens, used) else MIN_NPMI
        found = find_phrases(tokens, content, used, least, int(_PHRASE_SHARE * vocabulary.max_words), min_npmi)
        known = set(self.keys([*vocabulary.words, *(word for words in self.phrases.values() for word in words)]))
        known.update(vocabulary.excluded)
        new = {phrase: words for phrase, words in found.items() if not known.issuperset(self.keys(words))}
        return replace(self, phrases=new | self.phrases)

    def _phrases_in(self, lexicon: Lexicon, numbers: np.ndarray) -> dict[str, list[int]]:
        """The found phrases and the user's, as the `numbers` of their words' keys, if the batch has all of those."""
        splitter = Splitter(self.languages, self._own)
        own = {word: splitter.words_of(word.replace("_", " ")) for word in self._own}
        phrases = self.phrases | {phrase: words for phrase, words in own.items() if len(words) > 1}
        parts = sorted({word for words in phrases.values() for word in words})
        key = dict(zip(parts, self.keys(parts), strict=True))
        number = {lexicon.keys[place]: int(numbers[place]) for place in np.flatnonzero(lexicon.among(key.values()))}
        paths = {phrase: [number.get(key[word], -1) for word in words] for phrase, words in phrases.items()}
        return {phrase: found for phrase, found in paths.items() if min(found) >= 0}

    def _with_words(
        self, tokens: Tokens, lexicon: Lexicon, used: np.ndarray, given: bool, workers: Workers
    ) -> tuple[Self, LeftOut]:
        """With the batch's frequent words in the vocabulary; and the words that are left out."""
        old, keys = self.vocabulary, lexicon.words if given else lexicon.keys
        numbers = numbered_words(keys)[0] if given else lexicon.numbers
        totals, spreads = tokens.frequencies(numbers, used, workers)
        n_documents = int((used & (tokens.lengths > 0)).sum())
        least = old.least(n_documents, short=_is_short(tokens, used))

        kept = lexicon.among(self.keys(self.kept))
        is_frequent = (totals > 0) & ((spreads >= least) | kept)
        # Most words are too rare to be worth a closer look. Those that cannot count are looked at only to be named.
        competes = is_frequent & lexicon.content & ~lexicon.among(old.excluded) & ~kept
        by_key = np.bincount(numbers, totals * competes, len(numbers))
        is_outranked = ~old.may_take(by_key, numbers, spreads, n_documents) & (not given)
        frequent = np.flatnonzero(is_frequent & ~(is_outranked & competes))
        words, keys = ([strings[place] for place in frequent.tolist()] for strings in (lexicon.words, keys))
        lemma = map(eq, map(folded, words), keys) if self.lemmas else repeat(False)
        spared = (given or word in self.phrases for word in words)
        figures = (values[frequent].tolist() for values in (totals, spreads))
        seen = list(map(Candidate, words, keys, *figures, lemma, kept[frequent].tolist(), spared))
        known = set(old.excluded)
        new = (one for one in compress(seen, lexicon.content[frequent]) if one.key not in known)
        vocabulary = old.grown(self._as_shown(new), n_documents, np.empty(0))

        def commonest(keys: list[str]) -> list[str]:
            wanted, found = set(keys), dict[str, str]()
            for one in sorted((one for one in seen if one.key in wanted and not one.kept), key=lambda one: -one.total):
                found.setdefault(one.key, one.word)
            return list(found.values())

        left_out = commonest(vocabulary.excluded[len(old.excluded) :]), commonest(self.stop_words + old.excluded)
        return replace(self, vocabulary=vocabulary), LeftOut(*left_out)


def _codes(keys: list[str]) -> np.ndarray:
    """A positive hash of each key, which is the same in every batch and process; or 0 for punctuation and digits."""
    encoded = map(str.encode, keys, repeat("utf-8"), repeat("replace"))
    codes = np.fromiter(map(zlib.crc32, encoded), np.uint32, len(keys))
    return np.where(marked(str.isdigit, keys), 0, codes >> 1).astype(np.int32)


def _is_short(tokens: Tokens, used: np.ndarray) -> bool:
    lengths = tokens.lengths[used]
    return lengths.sum() < _SHORT * np.count_nonzero(lengths)


def _is_word(word: str, stop_words: set[str]) -> bool:
    """Not a number, a lone letter, or stop words joined by hyphens."""
    has_letters = len(word) > 1 if word.isascii() and word.islower() else not word.isdigit() and bool(_WORD.match(word))
    return has_letters and not ("-" in word and stop_words.issuperset(word.split("-")))
