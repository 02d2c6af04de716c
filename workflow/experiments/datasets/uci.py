"""The UCI bag-of-words corpora: the New York Times, and Daily Kos."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.corpora import Corpus
from experiments.datasets.preparation import prepare
from polytopic.corpus import read_uci

_NAME_PREFIX = "zzz_"


def bag_of_words(docword: Path, vocab: Path, **rules: Any) -> Corpus:
    """The corpus, with the New York Times's `zzz_al_gore` shown as `Al Gore`."""
    counts, vocabulary = read_uci(docword, vocab)
    return prepare(counts, np.array([_readable(word) for word in vocabulary]), **rules)


def _readable(word: str) -> str:
    return word.removeprefix(_NAME_PREFIX).replace("_", " ").title() if word.startswith(_NAME_PREFIX) else word
