"""The topic of `story`, as this project's own default trends tell it."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.corpora import read_corpora
from experiments.streaming.story import follow
from polytopic.analysis import fit_topics


def measure(inputs: list[Path], threads: int, *, seed_words: list[str], seed: int) -> dict[str, Any]:
    """`fit_topics` is told nothing of the seed words. They only choose among the topics that it has found."""
    (corpus,) = read_corpora(inputs[0])
    found = fit_topics(corpus.train, vocab=corpus.vocabulary, time=corpus.train_times, seed=seed, threads=threads)
    topics = {period: found.topics_at(period) for period in corpus.periods}
    return {"story": follow(topics, np.array(found.words), seed_words)}
