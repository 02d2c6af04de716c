"""One name for a group that people have typed in several ways, such as `North`, `NORTH` and `North.`."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from polytopic._messages.progress import notes
from polytopic.io.garbled import mended

_MARKS = str.maketrans(
    dict.fromkeys("’‘ʼ´`", "'") | dict.fromkeys("‐‑–—−", "-") | dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff")
)
# Each pattern starts with its mark, which is faster to find. A stop is idle after a word, or among initials.
_IDLE = re.compile(r"[.,;:。](?<=\w.)(?:[.,;:。]*(?= |$)|(?<=\b[^\W\d_]\.)(?=[^\W\d_]\b))")
_JOINT = re.compile(r"[-_](?:(?<=[^\W\d_]{2}.)|(?<=[^\W\d_]{2} .))(?= ?[^\W\d_])")
_CODE = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.+[A-Z])[A-Za-z\d_-]{6,}")
_LISTED = 5  # Groups in a note, and spellings of each.


def spelling_key(label: str) -> str:
    """What the spellings of a label share. Accents, signs and digits count: `C`, `C++` and `C#` are three."""
    if not label.isascii():
        label = unicodedata.normalize("NFKC", mended(label).translate(_MARKS)).replace("İ", "I")
    key = label.casefold()
    if key != label and " " not in label and _CODE.fullmatch(label):
        return label  # Generated ids, such as x7Kq2b, may differ in their capitals alone.
    if key.isalnum():
        return key
    if key.endswith(".0") and key[:-2].removeprefix("-").isdecimal():
        return key[:-2]
    return " ".join(_JOINT.sub(" ", _IDLE.sub("", key)).split())


def gaps_among(labels: Collection[str]) -> set[str]:
    """The labels that mean none. R writes a gap as NA, but among codes of two capitals that is a place."""
    known = [label for label in labels if label not in ("", "NA")]
    codes = {label.lower() for label in known if re.fullmatch("[A-Z]{2}", label)}
    return {""} if codes and all(spelling_key(label) in codes for label in known) else {"", "NA"}


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Each label's name: its commonest spelling by the `counts`, or of equals the plainest. A gap's is empty."""
    gaps, totals = gaps_among(counts), defaultdict[str, Counter[str]](Counter)
    keys = {label: spelling_key(label) for label in counts if label not in gaps}
    for label, key in keys.items():
        totals[key][unicodedata.normalize("NFC", mended(label))] += counts[label]
    names = {key: max(own.items(), key=_rank)[0] if key else "" for key, own in totals.items()}
    return {label: names[keys[label]] if label in keys else "" for label in counts}


def note_spellings(names: Mapping[str, str], column: str) -> None:
    """Say which labels stand under another name."""
    others = defaultdict(list)
    for label, name in names.items():
        if name and label != name:
            others[name].append(label)
    if others:
        listed = [f"{name[:60]!r} includes {_quoted(own, name)}" for name, own in list(others.items())[:_LISTED]]
        more = f"; and {len(others) - _LISTED:,} more" * (len(others) > _LISTED)
        notes.info(f"Spellings in {column!r} that differ only in form count as one: {'; '.join(listed)}{more}.")


def _rank(counted: tuple[str, int]) -> tuple[int | str, ...]:
    label, count = counted
    return count, unicodedata.is_normalized("NFKC", label), not label.islower(), not label.isupper(), -len(label), label


def _quoted(labels: list[str], name: str) -> str:
    """A spelling that looks like the name is shown with the codes of its characters."""
    shown = [(ascii if unicodedata.normalize("NFC", label) == name else repr)(label[:60]) for label in labels[:_LISTED]]
    return ", ".join(shown) + ", …" * (len(labels) > _LISTED)
