"""Does matching recover who is who, on documents from the talk's model?"""

from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from experiments.methods.matched import ESTIMATORS
from polytopic.matching.sphere import to_sphere
from polytopic.simulate.stream import simulate_stream
from polytopic.topics.cosac import CoSAC


def measure(
    *, shapes: dict[str, list[int]], gamma0: float, n_documents: int, length: int, seeds: list[int]
) -> dict[str, Any]:
    """The adjusted Rand index between the local topics' numbers and the true topics nearest to them.

    `shapes` gives each estimator its periods and groups, and `n_documents` is of one shard.
    """
    rows, local = [], CoSAC(cone_width=0.7)
    for (name, shape), seed in product(shapes.items(), seeds):
        rng = np.random.default_rng(seed)
        stream = simulate_stream(*shape, gamma0=gamma0, n_words=1000, random_state=rng)
        shards = list(np.ndindex(*shape))
        parts = [stream.documents(period, group, n_documents, length, rng) for period, group in shards]
        truth = []
        for (period, _), counts in zip(shards, parts, strict=True):
            topics = stream.topics(period)
            found, centre = local.fit(counts).components_, topics.mean(axis=0)
            truth += list(np.argmax(to_sphere(found, centre) @ to_sphere(topics, centre).T, axis=1))
        times, groups = np.repeat(shards, n_documents, axis=0).T
        for concentrations in ("published", None):
            model = ESTIMATORS[name](local, concentrations=concentrations)
            model.fit(sparse.vstack(parts), times=times, groups=groups)
            labels = {"estimator": name, "published": bool(concentrations), "seed": seed}
            sizes = {"n_topics": len(stream.popularity), "found": model.n_components_}
            rows.append(labels | sizes | {"rand_index": adjusted_rand_score(truth, model.matches_.topic)})
    return {"rows": rows}
