"""The corpus step: training and test counts, stored for every method to read."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from experiments.recipes import resolve
from polytopic._runtime.files import replacing

_SPARSE_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Corpus:
    """A split corpus. Real text has a vocabulary, and may have each document's period and group; a simulation
    has its true topics. `validation` marks the training documents on which settings may be tuned."""

    train: sparse.csr_array
    test: sparse.csr_array
    vocabulary: np.ndarray | None = None
    topics: np.ndarray | None = None
    train_times: np.ndarray | None = None
    test_times: np.ndarray | None = None
    train_groups: np.ndarray | None = None
    test_groups: np.ndarray | None = None
    validation: np.ndarray | None = None

    @property
    def periods(self) -> np.ndarray:
        """In order. A corpus without times has one."""
        return np.zeros(1, dtype=np.int64) if self.train_times is None else np.unique(self.train_times)

    def for_tuning(self) -> "Corpus":
        """The training documents alone, with their validation part held out in place of the test documents."""
        assert self.validation is not None
        return self._with(train=("train", ~self.validation), test=("train", self.validation))

    def thinned(self, part: str, every: int) -> "Corpus":
        """With one in `every` of the "train" or "test" documents."""
        return self._with(**{part: (part, slice(None, None, every))})

    def _with(self, **chosen: tuple[str, Any]) -> "Corpus":
        """Each part that is named becomes some rows of a part, with their labels."""
        parts: dict[str, Any] = {"validation": None}
        for (part, (source, rows)), kind in product(chosen.items(), ("", "_times", "_groups")):
            if (whole := getattr(self, source + kind)) is not None:
                parts[part + kind] = whole[rows]
        return replace(self, **parts)


def build(inputs: list[Path], output: Path, *, reader: str, points: list[dict[str, Any]], tuning: bool = False) -> None:
    """Store one corpus for each point of a sweep."""
    arrays: dict[str, Any] = {"count": len(points)}
    for index, settings in enumerate(points):
        corpus = resolve(reader)(*inputs, **settings)
        corpus = corpus.for_tuning() if tuning else corpus
        for field in fields(corpus):
            key, value = f"{index}.{field.name}", getattr(corpus, field.name)
            if sparse.issparse(value):
                arrays |= {f"{key}.{part}": getattr(value, part) for part in (*_SPARSE_PARTS, "shape")}
            elif value is not None:
                arrays[key] = value
    with replacing(output) as scratch, scratch.open("wb") as file:
        np.savez(file, **arrays)


def read_corpora(path: Path) -> Iterator[Corpus]:
    """The corpora that `build` stored, one in memory at a time."""
    with np.load(path) as arrays:

        def read(key: str) -> Any:
            if f"{key}.shape" not in arrays:
                return arrays.get(key)
            parts = tuple(arrays[f"{key}.{part}"] for part in _SPARSE_PARTS)
            return sparse.csr_array(parts, shape=tuple(arrays[f"{key}.shape"]))

        for index in range(arrays["count"]):
            yield Corpus(*(read(f"{index}.{field.name}") for field in fields(Corpus)))
