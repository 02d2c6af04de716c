"""The Associated Press articles that come with Blei's lda-c."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.archives import read_members
from experiments.corpora import Corpus
from experiments.datasets.preparation import prepare
from polytopic.io.ldac import parse_ldac


def articles(archive: Path, **rules: Any) -> Corpus:
    files = dict(read_members(archive, "ap/*"))
    vocabulary = np.array(files["vocab.txt"].decode().split())
    return prepare(parse_ldac(files["ap.dat"], archive, len(vocabulary)), vocabulary, **rules)
