"""US news articles collected from AllSides (Baly et al. 2020)."""

import json
from pathlib import Path
from typing import Any

from polytopic.experiments.archives import read_members
from polytopic.experiments.corpora import Corpus
from polytopic.experiments.datasets.preparation import count_words, prepare


def articles(archive: Path, **rules: Any) -> Corpus:
    """The articles in the order of their file names, whatever the archive's own order."""
    members = read_members(archive, "data/jsons/*.json")
    texts = {name: json.loads(content)["content_original"] for name, content in members}
    return prepare(*count_words(texts[name] for name in sorted(texts)), **rules)
