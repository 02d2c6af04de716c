"""What makes two written words one: a common spelling, or a common lemma."""

import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Sequence
from functools import cache

from polytopic.text.korean import noun_of

# Languages whose nouns change with their case, or whose adjectives with their noun. docs/words.md gives the reason.
_USUAL = "bg ca cs da de el es et fi fr gl hr hu hy it ko la lt lv nl no pl pt ro ru sk sl sv tr uk"

_DICTIONARIES = {"no": "nb", "hr": "hbs"}
_FEW_WORDS = 20_000  # Up to here, it is quicker to search a packed dictionary than to unpack it.
_JOINT = re.compile(r"[-_\s]+")
_VARIANTS = str.maketrans(
    dict(zip("άέήίόύώϊϋёşţ’\u0643\u064a", "αεηιουωιυеșț'\u06a9\u06cc", strict=True))
    | {"œ": "oe"}
    | dict.fromkeys([0x307, *range(0x591, 0x5BE), 0x640, *range(0x64B, 0x653)])  # Marks that writers may leave out.
)


def folded(word: str) -> str:
    """What the spellings of a word share, as `Straße` and `STRASSE` do, or `e-mail` and `email`."""
    word = word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).casefold().translate(_VARIANTS)
    return word if word.isalnum() else word.replace("-", "").replace("_", "").replace(" ", "") or word


def lemma_languages(languages: Sequence[str], wanted: bool | None) -> list[str]:
    """Those of the `languages` whose lemmas are to be used: all that have any, none, or by default the usual ones."""
    if not wanted:
        return [language for language in languages if wanted is None and language in _USUAL.split()]
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if lacking := [code for code in languages if _DICTIONARIES.get(code, code) not in {*SUPPORTED_LANGUAGES, "ko"}]:
        warnings.warn(f"There are no lemmas for {', '.join(lacking)}, so its words stay as they are.", stacklevel=4)
    return [language for language in languages if language not in lacking]


def keys_of(words: Sequence[str], languages: Sequence[str], stop_words: Collection[str]) -> list[str]:
    """Each word's lemma in the first of the `languages` that knows it, folded. Compounds go part by part.

    No word becomes a stop word, or stops being one: the Spanish noun `estado` is also a form of `estar`. But a Korean
    stop word with a particle is still one.
    """
    if "ko" in languages:
        words = [word if word in stop_words else without_particles(word) for word in words]
        languages = [language for language in languages if language != "ko"]
    if not languages:
        return [word if word.isascii() and word.isalnum() and word.islower() else folded(word) for word in words]
    look_up = _dictionary(languages, len(words) <= _FEW_WORDS)

    @cache
    def lemma(word: str) -> str:
        found = folded(word) not in stop_words and look_up(word)
        return found.lower() if found and folded(found) not in stop_words else word

    # A lemma may be a form of another, and all three must then meet.
    return [folded("".join(lemma(lemma(part)) for part in _JOINT.split(word.lower())) or word) for word in words]


def without_particles(word: str) -> str:
    """A phrase loses those of each of its words."""
    return word if word.isascii() else "_".join(map(noun_of, word.split("_")))


def _dictionary(languages: Sequence[str], packed: bool) -> Callable[[str], str | None]:
    from simplemma.strategies import DictionaryLookupStrategy, dictionaries

    factory = dictionaries.LOW_MEMORY_DICTIONARY_FACTORY if packed else dictionaries.DEFAULT_DICTIONARY_FACTORY
    strategy = DictionaryLookupStrategy(factory)

    def look_up(word: str) -> str | None:
        for language in languages if len(word) > 2 else ():
            # Nouns matter most, and the German ones are listed with their capitals: `Schulen` before `schulen`.
            written = word.capitalize() if language == "de" else word
            if found := strategy.get_lemma(written, _DICTIONARIES.get(language, language)):
                return found
        return None

    return look_up
