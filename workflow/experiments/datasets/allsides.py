"""US news articles collected from AllSides (Baly et al. 2020)."""

import json
from pathlib import Path
from typing import Any

from experiments.archives import read_members
from experiments.corpora import Corpus
from experiments.datasets.preparation import count_words, prepare


def articles(archive: Path, **rules: Any) -> Corpus:
    return prepare(*count_words(article_texts(archive)), **rules)


def article_texts(archive: Path) -> list[str]:
    """In the order of their file names, whatever the archive's own order."""
    return [
        json.loads(content)["content_original"] for _, content in sorted(read_members(archive, "data/jsons/*.json"))
    ]
