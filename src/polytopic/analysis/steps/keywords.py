"""A user's lists of keywords: from a file or a dictionary to the columns of a model's words."""

import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._messages.options import option
from polytopic.io.files import fault, read_lines
from polytopic.io.sources import is_path
from polytopic.text.rules import TextRules

Keywords = dict[str, list[str]]

_BETWEEN = re.compile(r"[,;\t，、；]")
_LINE = re.compile(r"(?P<name>.+)[:：](?P<words>.*)")
_AROUND = " \u00a0\"'“”‘’"


def read_keywords(source: Any, n_topics: int | None) -> Keywords:
    """From a mapping, or from a file with `Name: word, word` on each line. A phrase's words are joined by `_`."""
    if source is None:
        return {}
    if not (is_path(source) or isinstance(source, Mapping)):
        raise ValueError(f"{option('keywords')} takes a file, or a dictionary such as {{'Name': ['word', 'word']}}.")
    keywords: Keywords = {}
    for name, words in _lines(Path(source)) if is_path(source) else source.items():
        if checked_name(name) in keywords:
            raise ValueError(f"There are two lists of keywords named {name!r}. Join them, or rename one.")
        keywords[checked_name(name)] = checked_words(name, words)
    if n_topics and n_topics < len(keywords):
        raise ValueError(f"{option('topics', n_topics)} is too few for {len(keywords)} lists of keywords.")
    return keywords


def keyword_columns(keywords: Keywords, rules: TextRules, totals: np.ndarray) -> dict[str, list[int]]:
    """The columns of each list that has any, by the words' `totals`. With lemmas, a keyword has all its forms."""
    if not keywords:
        return {}
    readings = rules.pipeline, replace(rules.pipeline, kept=[])
    occurs, found = np.append(totals > 0, False), {}
    for name, words in keywords.items():
        columns = np.array([one.look_up(words) for one in readings])
        if absent := [word for word, there in zip(words, occurs[columns].any(axis=0), strict=True) if not there]:
            listed = ", ".join(repr(word.replace("_", " ")) for word in absent)
            outcome = " No topic has that name." * (len(absent) == len(words))
            warnings.warn(f"These keywords of {name!r} never occur in the documents: {listed}.{outcome}", stacklevel=4)
        if len(absent) < len(words):
            found[name] = np.unique(columns[occurs[columns]]).tolist()
    return found


def checked_words(name: Any, words: Any) -> list[str]:
    if not (entries := _entries(words)):
        raise ValueError(f"The keywords of {name!r} must be a list of at least one word, not {words!r}.")
    return entries


def checked_name(name: Any, what: str = "name") -> str:
    if not isinstance(name, str) or not name.strip() or "\0" in name or name.encode(errors="replace").decode() != name:
        raise ValueError(f"A topic's {what} must be some text, not {name!r}.")
    return str(name).strip()


def _lines(path: Path) -> Iterable[tuple[str, str]]:
    lines = [(number, line.strip(_AROUND)) for number, line in enumerate(read_lines(path), 1)]
    if not (lines := [(n, line) for n, line in lines if _entries(line) and not re.match(r"#(\s|[^:]*$)", line)]):
        raise ValueError(f"{path} has no keywords. Write `Name: word, word` on each line.")
    for number, line in lines:
        if not (match := _LINE.fullmatch(line)) or not _entries(match["words"]):
            raise fault(path, number, f"{line[:60]!r} is not of the form `Name: word, word`")
        yield match["name"], match["words"]


def _entries(words: Any) -> list[str]:
    words = _BETWEEN.split(words) if isinstance(words, str) else list(words) if isinstance(words, Iterable) else []
    if not all(isinstance(word, str) for word in words):
        return []
    return list(dict.fromkeys(filter(None, ("_".join(word.strip().strip(_AROUND).lower().split()) for word in words))))
