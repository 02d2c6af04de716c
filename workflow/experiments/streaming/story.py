"""One topic, chosen by seed words, through the periods."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from experiments.corpora import read_corpora
from polytopic.matching.sdm import SDM
from polytopic.metrics import top_words
from polytopic.topics.cosac import CoSAC

TOP_WORDS = 15


def measure(inputs: list[Path], *, seed_words: list[str], local: dict[str, Any], similarity: float) -> dict[str, Any]:
    """With the published settings, our defaults, and `local` settings that are fine enough for a minor theme.

    `local_periods` counts the periods in which the usual local fit has any topic with a seed word among its top words.
    `most_periods` is the most in which any one of SDM's topics is held with such a word.
    """
    (corpus,) = read_corpora(inputs[0])
    stories, finer = {}, SDM(CoSAC(**local), similarity=similarity)
    seeds = np.isin(np.asarray(corpus.vocabulary), seed_words)

    def on_theme(topics: np.ndarray) -> np.ndarray:
        return np.flatnonzero(seeds[top_words(topics, TOP_WORDS)].any(axis=1))

    for name, model in {"published": SDM(concentrations="published"), "defaults": SDM(), "finer": finer}.items():
        model.fit(corpus.train, times=corpus.train_times)
        topics = {period: model.topics_at(period) for period in model.matches_.period.unique()}
        held = [
            np.intersect1d(own.topic, on_theme(model.topics_at(at))) for at, own in model.matches_.groupby("period")
        ]
        most = np.bincount(np.concatenate(held), minlength=1).max()
        stories[name] = follow(topics, np.asarray(corpus.vocabulary), seed_words) | {"most_periods": most}
    usual = CoSAC(cone_width=0.7)
    own_topics = (usual.fit(corpus.train[corpus.train_times == period]).components_ for period in corpus.periods)
    return stories | {
        "n_periods": len(corpus.periods),
        "local_periods": sum(len(on_theme(own)) > 0 for own in own_topics),
        "seed_share": corpus.train.sum(axis=0)[seeds].sum() / corpus.train.sum(),
    }


def follow(topics: dict[int, np.ndarray], vocabulary: np.ndarray, seed_words: list[str]) -> dict[str, Any]:
    """The topic that, at its peak, gives the seed words the most probability, in the periods in which it moved.

    `probabilities` (words × periods) covers every word that is ever among its top words.
    """
    seeds = np.isin(vocabulary, seed_words)
    if not seeds.any():
        raise ValueError(f"None of the words to follow, {seed_words}, is in the vocabulary.")
    chosen = int(max((matrix[:, seeds].sum(axis=1) for matrix in topics.values()), key=np.max).argmax())
    periods = np.array([period for period, matrix in topics.items() if len(matrix) > chosen])
    rows = np.array([topics[period][chosen] for period in periods], dtype=np.float64)
    moved = np.append(True, np.diff(rows, axis=0).any(axis=1))
    words = np.unique(top_words(rows, TOP_WORDS))
    return {
        "topic": chosen,
        "seed_words": seed_words,
        "periods": periods[moved],
        "words": vocabulary[words],
        "probabilities": rows[moved].T[words].round(6),
    }


def periods_on_theme(story: dict[str, Any]) -> list[set[str]]:
    """The top words of a topic that `follow` chose, in each period in which a seed word is among them."""
    table = pd.DataFrame(story["probabilities"], index=story["words"])
    lists = (set(table[period].nlargest(TOP_WORDS).index) for period in table)
    return [words for words in lists if not words.isdisjoint(story["seed_words"])]
