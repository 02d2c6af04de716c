"""Long, dated speeches as passages."""

from typing import Any

import numpy as np
import pandas as pd

from polytopic.experiments.corpora import Corpus
from polytopic.experiments.datasets.preparation import count_words, prepare


def prepare_speeches(
    speeches: pd.DataFrame, *, passage_length: int, first_year: int, years_per_period: int = 1, **rules: Any
) -> Corpus:
    """Cut each `text` into passages of `passage_length` words; whole speeches are held out, in every period.

    A period is named by its first `year`.
    """
    speeches = speeches[speeches.year >= first_year]
    texts, sources = [], []
    for number, text in enumerate(speeches.text):
        words = text.split()
        for start in range(0, len(words), passage_length):
            texts.append(" ".join(words[start : start + passage_length]))
            sources.append(number)
    years, groups = speeches.year.to_numpy(np.int64)[sources], speeches.group.to_numpy(str)[sources]
    times = years - (years - first_year) % years_per_period
    return prepare(*count_words(texts), sources=np.array(sources), times=times, groups=groups, **rules)
