"""Long, dated speeches as passages."""

from typing import Any

import numpy as np
import pandas as pd

from experiments.corpora import Corpus
from experiments.datasets.preparation import count_words, prepare
from polytopic.text.counting import cut_into_passages


def prepare_speeches(
    speeches: pd.DataFrame, *, passage_length: int, first_year: int, years_per_period: int = 1, **rules: Any
) -> Corpus:
    """Cut each `text` into passages of `passage_length` words; whole speeches are held out, in every period.

    A period is named by its first `year`.
    """
    speeches = speeches[speeches.year >= first_year]
    texts, sources = cut_into_passages(speeches.text, passage_length)
    years, groups = speeches.year.to_numpy(np.int64)[sources], speeches.group.to_numpy(str)[sources]
    times = years - (years - first_year) % years_per_period
    return prepare(*count_words(texts), sources=sources, times=times, groups=groups, **rules)


def name_and_affiliation(group: str) -> tuple[str, str]:
    """Where speeches are grouped by speaker, a group is named "Speaker (affiliation)"."""
    name, _, affiliation = group.removesuffix(")").rpartition(" (")
    return name, affiliation
