"""Real topics at work: two periods' polytopes, their drift on the sphere, and the two kinds of matching."""

from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from experiments.corpora import Corpus, read_corpora
from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import padded
from polytopic.matching.dm import DM
from polytopic.matching.sdm import SDM
from polytopic.matching.sphere import to_sphere
from polytopic.metrics import top_words
from polytopic.topics.cosac import CoSAC

_LOCAL = CoSAC(cone_width=0.7)
_CANDIDATES = 8
_SHOWN_SHARE = 0.5  # A document is drawn if it is mostly about the three topics drawn.


def measure(inputs: list[Path], *, period: int) -> dict[str, Any]:
    """The pictures are of `period` and the one before it; the groups are matched on all periods."""
    (corpus,) = read_corpora(inputs[0])
    times, vocabulary = np.asarray(corpus.train_times), np.asarray(corpus.vocabulary)
    model = SDM(_LOCAL).fit(corpus.train, times=times)
    before = int(times[times < period].max())
    matches = model.matches_
    labels = {time: matches.topic[matches.period == time].to_numpy() for time in (before, period)}
    local = {time: CoSAC(**_LOCAL.get_params()).fit(corpus.train[times == time]) for time in labels}
    centre = model.word_sums_ / model.word_sums_.sum()

    # Of the topics that both periods hold, and that are held the most often, the three least alike.
    popular = matches[matches.topic.isin(np.intersect1d(labels[before], labels[period]))].topic.value_counts(sort=False)
    if len(popular) < 3:
        raise ValueError(f"A triangle needs three topics, but {before} and {period} share {len(popular)}.")
    directions = to_sphere(model.topics_at(period), centre)
    triples = map(list, combinations(popular.nlargest(_CANDIDATES).index, 3))
    three = max(triples, key=lambda some: np.linalg.det(directions[some] @ directions[some].T))

    def named(topics: np.ndarray) -> list[str]:
        return [" ".join(words) for words in vocabulary[top_words(np.maximum(topics - centre, 0), 3)]]

    earlier = model.topics_at(before)
    old = labels[period] < len(earlier)
    cosines = np.full(len(old), np.nan)
    cosines[old] = np.sum(
        to_sphere(local[period].components_, centre)[old] * to_sphere(earlier, centre)[labels[period][old]], axis=1
    )
    by_group = DM(_LOCAL).fit(corpus.train, groups=corpus.train_groups)
    return {
        "names": named(model.topics_at(period)[three]),
        "polytopes": _polytopes(corpus, local, {time: [list(labels[time]).index(k) for k in three] for time in labels}),
        "drift": [_drift(model, topic, centre) for topic in three],
        "over_time": {
            "periods": [before, period],
            "global": named(earlier),
            "held_before": labels[before],
            "local": named(local[period].components_),
            "labels": labels[period],
            "cosines": np.nan_to_num(cosines).round(3),
        },
        "across_groups": {
            "global": named(by_group.components_),
            "matches": by_group.matches_[["group", "topic", "share"]].round(4).to_numpy().tolist(),
        },
    }


def _polytopes(corpus: Corpus, local: dict[int, CoSAC], rows: dict[int, list[int]]) -> list[dict[str, Any]]:
    """Both triangles, and their documents, in the plane that fits the six vertices best."""
    vertices = np.vstack([local[time].components_[rows[time]] for time in local])
    origin = vertices.mean(axis=0)
    plane = np.linalg.svd(vertices - origin, full_matrices=False)[2][:2].T
    pictures = []
    for time, model in local.items():
        counts = corpus.train[corpus.train_times == time]
        counts = counts[model.transform(counts)[:, rows[time]].sum(axis=1) > _SHOWN_SHARE]
        documents = counts @ plane / counts.sum(axis=1)[:, np.newaxis] - origin @ plane
        triangle = (model.components_[rows[time]] - origin) @ plane
        pictures.append({"period": time, "topics": triangle.round(5), "documents": documents.round(5)})
    return pictures


def _drift(model: SDM, topic: int, centre: np.ndarray) -> dict[str, Any]:
    """A topic's path about the final centre, in the three dimensions that hold the most of it."""
    periods = model.matches_.period[model.matches_.topic == topic].to_numpy()
    path = to_sphere(np.array([model.topics_at(time)[topic] for time in periods]), centre)
    seen = padded(path @ np.linalg.svd(path, full_matrices=False)[2][:3].T, 3)
    return {"periods": periods, "path": unit(seen).round(4), "cosines": (path @ path[0]).round(4)}
