"""The Associated Press articles that come with Blei's lda-c."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from polytopic.experiments.archives import read_members
from polytopic.experiments.corpora import Corpus
from polytopic.experiments.datasets.preparation import prepare


def articles(archive: Path, **rules: Any) -> Corpus:
    """The archive is pinned, so its lines are known to be `entries word:count …`."""
    files = dict(read_members(archive, "ap/*"))
    vocabulary, lines = np.array(files["vocab.txt"].decode().split()), files["ap.dat"].decode().splitlines()
    entries = [(row, *map(int, pair.split(":"))) for row, line in enumerate(lines) for pair in line.split()[1:]]
    rows, words, values = np.array(entries, dtype=np.int32).T
    return prepare(sparse.csr_array((values, (rows, words)), shape=(len(lines), len(vocabulary))), vocabulary, **rules)
