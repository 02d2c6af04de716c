"""US news articles collected from AllSides (Baly et al. 2020)."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.archives import read_members
from experiments.corpora import Corpus
from experiments.datasets.preparation import count_words, prepare, prepare_as_the_command

_YEARS = 2012, 2020


def articles(archive: Path, **rules: Any) -> Corpus:
    return prepare(*count_words(article_texts(archive)), **rules)


def as_the_command(archive: Path, **rules: Any) -> Corpus:
    return prepare_as_the_command(article_texts(archive), **rules)


def article_texts(archive: Path) -> list[str]:
    return read_articles(archive).text.tolist()


def read_articles(archive: Path) -> pd.DataFrame:
    """In the order of their file names, whatever the archive's own order. A year outside the collection's is a gap."""
    records = (json.loads(content) for _, content in sorted(read_members(archive, "data/jsons/*.json")))
    rows = [(record["content_original"], record["source"], record["date"]) for record in records]
    frame = pd.DataFrame(rows, columns=["text", "source", "year"])
    years = pd.to_numeric(frame.year.str[:4], errors="coerce")
    return frame.assign(year=years.where(years.between(*_YEARS)))
