"""Corpora of any size, drawn from a real corpus's template."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from experiments.corpora import Corpus
from experiments.talk_scale.template import Template
from experiments.talk_scale.theme import Theme
from polytopic.simulate.lda import draw_documents

REAL, DRAWN, TRUTH = "real", "semi-synthetic", "truth"  # The two kinds of text, and the method that knows the topics.


class Part(NamedTuple):
    """The documents of one group in one period. `read` gives the same ones each time, and keeps nothing."""

    time: int
    group: Any
    n_documents: int
    read: Callable[[], sparse.csr_array]


def strata(corpus: Corpus) -> dict[Any, np.ndarray]:
    """The training rows of each period and group."""
    labels = {"time": corpus.train_times, "group": corpus.train_groups}
    frame = pd.DataFrame({key: 0 if own is None else own for key, own in labels.items()}, range(corpus.train.shape[0]))
    return dict(sorted(frame.groupby(["time", "group"]).indices.items()))  # type: ignore[arg-type]


class SemiSynthetic:
    """Each document takes a real one's period, group and length, and a draw of its shares, and gets new words.

    Test documents are modelled on the validation documents, and training documents on the others, so none are twins.
    """

    def __init__(self, real: Corpus, template: Template, seed: int, theme: Theme | None = None) -> None:
        self._real, self._shares, self._seed, self._theme = real, template.shares, seed, theme
        self._topics, self.vocabulary = template.topics, np.asarray(real.vocabulary)
        self._lengths = real.train.sum(axis=1)
        if theme:
            self._topics, self.vocabulary = theme.among(self._topics, self.vocabulary, real.train.sum(axis=0))

    def topics_at(self, time: int) -> np.ndarray:
        topics = self._topics[np.searchsorted(self._real.periods, time)].astype(np.float64)
        return topics / topics.sum(axis=1, keepdims=True)

    def parts(self, n_documents: int, *, held_out: bool = False) -> list[Part]:
        """Exactly that many documents, over the periods and groups in the real proportions."""
        usable = np.asarray(self._real.validation) == held_out
        models = {key: rows[usable[rows]] for key, rows in strata(self._real).items()}
        ends = np.cumsum([0, *map(len, models.values())]) * n_documents // usable.sum()
        return [
            Part(time, group, size, partial(self._drawn, time, rows, size, [self._seed, held_out, number]))
            for number, (((time, group), rows), size) in enumerate(zip(models.items(), np.diff(ends), strict=True))
            if size
        ]

    def corpus(self, n_documents: int) -> Corpus:
        """In memory, with as many test documents as the real corpus has. They are the same at every size."""
        tested = self.parts(self._real.test.shape[0], held_out=True)
        fields: dict[str, Any] = {}
        for name, parts in (("train", self.parts(n_documents)), ("test", tested)):
            times, groups, sizes, readers = zip(*parts, strict=True)
            fields[name] = sparse.vstack([read() for read in readers], format="csr")
            if self._real.train_times is not None:
                fields |= {f"{name}_times": np.repeat(times, sizes), f"{name}_groups": np.repeat(groups, sizes)}
        return Corpus(vocabulary=self.vocabulary, **fields)

    def _drawn(self, time: int, rows: np.ndarray, size: int, seed: list[int]) -> sparse.csr_array:
        rng = np.random.default_rng(seed)
        models = np.resize(rng.permutation(rows), size)
        shares = rng.standard_gamma(self._shares[models])
        shares /= shares.sum(axis=1, keepdims=True)
        if self._theme:
            shares = self._theme.with_its_share(shares, rng)
        return draw_documents(self.topics_at(time), shares, self._lengths[models], rng)
