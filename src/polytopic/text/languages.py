"""Stop words, and the guess at which languages some texts are in."""

import random
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import gcld3
import regex
import stopwordsiso

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic.text.lemmas import folded
from polytopic.text.split import Splitter

_SAMPLE, _EXCERPT = 200, 400  # So many texts are looked at, and so many letters of each.
_SENTENCE = re.compile(r"[^.!?。\n]+")
_SURE, _LEAST = 2 / 3, 0.03  # Shares of the sample.
_PROOF = 10_000  # Letters, in which a language must have so many stop words, making up such a share of the words:
_STOP_WORDS, _STOP_WORDS_IF_SURE = (3, 0.1), (2, 0.02)
_UNRULED = 0.2  # The share from which a language without rules is named, and which its relatives then need.
_OWN_SCRIPT = ("ko", "el", "hy", "th", "gu")  # No other language is written in theirs, so they need no proof.
_NOT_LATIN = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
_ONLY_ENGLISH = {"the", "and", "of", "to", "that", "with"}  # No other language has two of them.
_CODES = {"iw": "he", "fil": "tl", "bs": "hr", "nb": "no", "nn": "no"}


def language_codes(languages: str) -> list[str]:
    """`de` and `en` for `DE,en-GB`, and no code for `none`."""
    names = (name.strip().lower().replace("_", "-").partition("-")[0] for name in languages.split(","))
    codes = [_CODES.get(name, name) for name in names if name != "none"]
    if unknown := [code for code in codes if not stopwordsiso.has_lang(code)]:
        known = ", ".join(sorted(stopwordsiso.langs()))
        raise ValueError(
            f"There are no stop words for {unknown[0]!r}. Give {option('language')} as none, or as {known}."
        )
    return codes


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's function words, folded: the list of Stopwords ISO, as `stop_words.toml` corrects it."""
    changes = tomllib.loads(files(__package__).joinpath("stop_words.toml").read_text("utf-8")).get(language, {})
    listed = [] if changes.get("replace") else stopwordsiso.stopwords(language)
    mended = str.maketrans(*changes.get("mend", ["", ""]))
    # An entry of several words would take ordinary words with it.
    entries = [entry.strip().translate(mended) for entry in listed if " " not in entry.strip()]
    words = {*map(folded, [*entries, *changes.get("add", "").split()])}
    return frozenset(words - {*map(folded, changes.get("remove", "").split())})


def guess_languages(texts: Sequence[str], trusting: bool = False) -> list[str]:
    """The languages of the texts, commonest first, by the votes of CLD3 on a sample's sentences.

    CLD3 confuses related languages, and names some language for any list of terms. So a language must also bring stop
    words of its own, unless it has most of the votes and the caller is `trusting`. A language without stop words
    gets a note. Texts that show no language are taken for English, if they are in its alphabet.
    """
    identifier, sentences = gcld3.NNetLanguageIdentifier(0, _EXCERPT), defaultdict(list)
    for sentence in dict.fromkeys(_sampled_sentences(texts)):  # A menu or a greeting that recurs has one vote.
        if len(_ONLY_ENGLISH.intersection(sentence.split())) > 1:  # This spares CLD3 most of an English sample.
            sentences["en"].append(sentence)
            continue
        vote = identifier.FindLanguage(sentence.encode(errors="replace").decode())
        sentences[_CODES.get(vote.language, vote.language) if vote.is_reliable else ""].append(sentence)
    samples = {language: " ".join(own) for language, own in sentences.items()}
    size = sum(map(len, samples.values()))

    found: list[str] = []
    unruled = [code for code, sample in samples.items() if len(sample) >= _UNRULED * size and _is_unruled(code, sample)]
    for language, sample in sorted(samples.items(), key=lambda item: -len(item[1])):
        least = _UNRULED if unruled and language != "en" else _LEAST
        if len(sample) < least * size or not stopwordsiso.has_lang(language):
            continue
        own = stop_words(language).difference(*map(stop_words, found))
        words = [folded(word) for word in Splitter([language]).words_of(sample[:_PROOF]) if word]
        held, sure = [word for word in words if word in own], len(sample) >= _SURE * size
        kinds, share = _STOP_WORDS_IF_SURE if sure else _STOP_WORDS
        is_plain = (sure and trusting) or (language in _OWN_SCRIPT and _is_in_another_script(sample))
        if is_plain or (len(set(held)) >= kinds and len(held) >= share * len(words)):
            found.append(language)
    if not unruled and (found or not _is_in_another_script(" ".join(samples.values()))):
        return found or ["en"]
    seen = (
        f"seem to be in a language without rules here ({', '.join(unruled)})" if unruled else "show no known language"
    )
    notes.info(
        f"{'Some of the' if found else 'The'} texts {seen}, so their stop words are counted. "
        f"Give a list of those with {option('stop_words')}, or a language with {option('language')}."
    )
    return found


def _is_unruled(language: str, sample: str) -> bool:
    """Whether a vote for a language without stop words is more than CLD3's guess at a list of terms.

    Running text in the Latin alphabet has short words that recur, and which are not English.
    """
    if not language or "-" in language or stopwordsiso.has_lang(language):  # ru-Latn and the like are mostly wrong.
        return False
    words = re.findall(r"[^\W\d_]+", sample[:_PROOF].lower())
    short = Counter(word for word in words if len(word) <= 3 and word not in stop_words("en"))
    recurring = [count for _, count in short.most_common(5) if count > 1]
    return _is_in_another_script(sample) or (len(recurring) >= 3 and sum(recurring) >= 0.04 * len(words))


def _is_in_another_script(sample: str) -> bool:
    return 2 * len(_NOT_LATIN.findall(sample[:_PROOF])) > sum(map(str.isalpha, sample[:_PROOF]))


def _sampled_sentences(texts: Sequence[str]) -> Iterator[str]:
    """From the start of some texts, and from ever later parts of the others, since openings may be a form's."""
    places = random.Random(0).sample(range(len(texts)), min(len(texts), _SAMPLE))  # Languages may take turns by row.
    for number, text in enumerate(map(texts.__getitem__, sorted(places))):
        start = max(0, len(text) - _EXCERPT) * (number % 4) // 3
        yield from _SENTENCE.findall(re.sub(r"(?<!\S)\S*[/@]\w[!-~]*", " ", text[start : start + _EXCERPT]))
