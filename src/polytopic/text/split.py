"""The words of a piece of text, which is whatever stands between two spaces."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress

import numpy as np
import regex

from polytopic.text._kernels import hashes_of, numbered
from polytopic.text._pieces import Encoded, Pieces
from polytopic.text._trimming import MARKS, trimmed
from polytopic.text.tokens import Tokens

BREAK = ""  # Stands among the words for punctuation or an address, which no phrase may span.

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_RUN = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]][[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]*+"
_HOST = r"(?:[a-z\d-]{1,63}\.){1,6}"
_TOKEN = rf"""
    (?= [\w+-]{{0,64}}+ [./@:] ) (?P<address>
        (?: [a-z]{{2,8}}:// | www\. | mailto: | (?!\w*\.(?:js|net)/[a-z.]+[\#+]*$) {_HOST} [a-z]{{2,}} (?::\d+)? / )
        [^\s{UNSPACED}。、]*
      | (?: [[\w.+-]--[{UNSPACED}]]{{1,64}} (?=@[\w-]+\.\w) )? @ \w+ (?: [.@-] [a-z\d]+ )*
      | {_HOST} (?:com|org|gov|edu|info|co|au|br|ch|cn|de|es|eu|fr|jp|ly|nl|ru|tv|uk) (?:\.[a-z]{{2}})? \b
      | (?<!\w) /?[ur]/\w{{3,}}
    )
  | (?P<initials> (?:(?:ph|\p{{L}})\.)+ [\p{{L}}--[{UNSPACED}]] (?!\w) \.? )
  | (?P<word>
        (?<!\w) \.net\b
      | [a-z]{{1,3}} & [a-z]{{1,2}} \d* \b
      | {_RUN} (?: (?: _+ | ['·׳״] | -(?!\p{{L}}\.\p{{L}}) | (?<=\w\w)\.(?=\p{{L}}\w) | (?<=\d)\.(?=\d) ) {_RUN} )*
        (?: \+\+ \d* (?!\w) | (?<=\b[a-z]) \# (?!\p{{L}}) )?
    )
  | (?P<unspaced> [[{UNSPACED}]&&[\p{{L}}\p{{M}}]]+ )
  | \S
"""
_RESPELT = str.maketrans(
    dict.fromkeys("’‘ʼ´`", "'")
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys([0xAD, *range(0x200C, 0x2010), 0x2060, *range(0xFE00, 0xFE10), 0xFEFF])  # These split no word.
    | dict.fromkeys("℠…", " , ")
    | {"İ": "i"}  # Its lower case has a second dot.
)
# Emoji and numbered bullets, some of which Unicode counts as letters or digits, or would turn into them.
_PICTURE = regex.compile(r"[\d#*]?\ufe0f?\u20e3|[\p{Extended_Pictographic}①-⒛⓪-⓿❶-➓]")
_CUT_LINK = re.compile(r"ht(?:t(?:ps?)?)?…|https?:/*[….]*")  # At the end of a retweet.
_ESCAPE = re.compile(r"(?:\\r)?\\n|\\u[\da-f]{4}|\\x[\da-f]{2}|_x000[ad]_", re.IGNORECASE)  # Left in by an export.
_GENDERED = re.compile(r"(?<=\w\w)[*:_/]-?(?=[iI]n(?:nen)?\b)")  # As in the German `Bürger*innen`.
_RUN_ON = regex.compile(r"(?<=\w\w)\.(?!Net\b|Js\b)(?=\p{Lu}\p{Ll})")  # A full stop that lacks its space.
_ELIDED = regex.compile(r"^(?:[cdjlmnst]|\w*qu|(?:d[ae]|ne|su|co|a|que)ll|un|quest|tutt|anch|senz|com|dov|cos)'(?=\w)")
_CLITIC = regex.compile(r"(?:'(?:s|re|ve|ll|d|m))+$")
_KANA, _HAN = regex.compile(r"[\p{Hiragana}\p{Katakana}]"), regex.compile(r"\p{Han}+")
# Short cuts, which `_TOKEN` would agree with: a plain word, a decimal, a link or a handle, and marks between words.
_PLAIN = re.compile(r"(?!(?i:rt)\b)([A-Za-z0-9]++(?:-[A-Za-z0-9]++)*+)(['’]s)?")
_DECIMAL_OR_ADDRESS = re.compile(r"(\d++(?:\.\d++)++)|@\w++|https?://[\w./?=&%#-]++", re.ASCII)
_MARKS = re.compile(f"[{re.escape(MARKS)}]+")
_NAME = 3  # In another language's text, so few Chinese characters are a name or one word, and need no dictionary.


class Splitter:
    """Splits by the rules of the `languages`. The user's `own` words are found as they are, whatever the rules say."""

    def __init__(self, languages: Sequence[str] = (), own: Iterable[str] = ()) -> None:
        self._turkish, self._japanese, self._german = "tr" in languages[:1], "ja" in languages, "de" in languages
        self._quotes_chinese = bool(languages) and "zh" not in languages
        self._own: regex.Pattern[str] | None = None
        pieces = {self._lower(piece) for word in own for piece in word.split()}
        if odd := [piece for piece in pieces if self.words(piece) != [piece]]:
            ends = rf"[\w--[{UNSPACED}]]"
            self._own = regex.compile(rf"(?V1)((?<!{ends})\L<odd>(?!{ends}))", odd=odd)

    def __call__(self, pieces: bytes) -> Tokens:
        """A row of words for each piece, which a space follows. Most are a plain word with punctuation around it."""
        if self._own:
            return Tokens.of_lists(map(self.words, pieces.decode().split(" ")[:-1]))
        encoded, cores = Encoded.of_bytes([pieces]), Pieces()
        spans, is_word, starts = trimmed(encoded, finds_words=not self._turkish, cuts=not self._german)
        ids, firsts = cores.of_spans(encoded, spans)
        distinct, is_other = cores.distinct.decode().split(" ")[:-1], ~is_word[firsts]
        others = Tokens.of_lists(map(self.words, compress(distinct, is_other.tolist())))
        (own, edges), sizes = others.blocks[0], np.ones(len(distinct), np.int64)
        sizes[is_other] = np.diff(edges)
        # Each part's words, by their places in one list. Those are then numbered in order of first appearance.
        written, places = distinct + others.words, np.repeat(np.arange(len(distinct)), sizes)
        places[np.repeat(is_other, sizes)] = len(distinct) + own
        numbers, firsts = numbered(hashes_of(written)[places])
        words = list(map(written.__getitem__, places[firsts].tolist()))
        return Tokens(words, [(numbers, np.append(0, sizes.cumsum()))]).joined(ids, starts)

    def words_of(self, text: str) -> list[str]:
        return [word for piece in text.split() for word in self.words(piece)]

    def words(self, piece: str) -> list[str]:
        """In lower case and in order, with `BREAK` for whatever else stands in the piece."""
        if self._own and len(parts := self._own.split(self._lower(piece))) > 1:
            return [word for place, part in enumerate(parts) for word in ([part] if place % 2 else self._split(part))]
        if not self._turkish and piece.isascii() and piece.isalnum() and len(piece) > 2:  # Most are, and "rt" is not.
            return [piece.lower()]
        if not self._turkish and (plain := _PLAIN.fullmatch(piece)):
            return [plain[1].lower(), BREAK] if plain[2] else [piece.lower()]
        if _CUT_LINK.fullmatch(piece):
            return [BREAK]
        piece = _GENDERED.sub("", piece) if self._german else piece
        if ("\\" in piece or "_x" in piece) and ":\\" not in piece and "$" not in piece:  # Paths and formulas aside.
            piece = _ESCAPE.sub(" , ", piece)
        if found := _DECIMAL_OR_ADDRESS.fullmatch(piece):
            return [found[1] or BREAK]
        if "/" not in piece and "@" not in piece and "\\" not in piece and len(parts := _MARKS.split(piece)) > 1:
            return [word for part in parts for word in (*self.words(part), BREAK)][:-1]
        return self._split(piece) if piece else []

    def _lower(self, text: str) -> str:
        if self._turkish:
            text = unicodedata.normalize("NFC", text).replace("I", "ı")
        if text.isascii():
            return text.lower()
        text = unicodedata.normalize("NFC", _PICTURE.sub(" , ", text))
        text = unicodedata.normalize("NFKC", text.translate(_RESPELT))
        # Unicode's compatible form takes one Thai and one Lao vowel apart, which no dictionary or writer does.
        return text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3").lower()

    def _split(self, piece: str) -> list[str]:
        if "." in piece and "/" not in piece and "@" not in piece and not piece.lower().startswith("www."):
            piece = _RUN_ON.sub(". ", piece)
        words = []
        for token in _tokens().finditer(self._lower(piece).replace("`", "'")):
            match token.lastgroup:
                case "word" if "'" in token[0]:
                    words += self._without_clitics(token[0])
                case "word" if token[0] != "rt":  # The mark of a retweet.
                    words.append(token[0])
                case "initials":
                    words.append(token[0].rstrip(".") + ".")
                case "unspaced":
                    words += self._segmented(token[0], piece)
                case _:
                    words.append(BREAK)
        return words

    def _without_clitics(self, word: str) -> list[str]:
        """`l'état` is `état` and `Korea's` is `korea`, but `won't` and `O'Brien` are whole."""
        if self._turkish:  # The apostrophe sets a name's endings apart.
            return [word.partition("'")[0], BREAK]
        start = _CLITIC.sub("", word)
        stem = _ELIDED.sub("", start)
        return [BREAK] * (stem != start) + [stem] + [BREAK] * (start != word)

    def _segmented(self, run: str, piece: str) -> list[str]:
        """ICU has dictionaries for every script without spaces, but cuts Chinese words that jieba leaves whole."""
        if not self._japanese and _HAN.fullmatch(run) and not _KANA.search(piece):
            if self._quotes_chinese and len(run) <= _NAME:
                return [run]
            import rjieba

            return rjieba.cut(run)
        from icu4py.breakers import WordBreaker

        return list(WordBreaker(run, "und"))


@cache
def _tokens() -> regex.Pattern[str]:
    return regex.compile(_TOKEN, regex.VERBOSE | regex.VERSION1)
