"""Speakers as groups of their passages' topic shares."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from experiments.corpora import read_corpora
from experiments.datasets.speeches import name_and_affiliation
from experiments.multilevel.methods import timed_clustering
from polytopic.lda.estimator import TopicModel
from polytopic.metrics import top_words
from polytopic.transport.multilevel import MultilevelWassersteinMeans


def measure(
    inputs: list[Path], threads: int, *, n_topics: int, model: dict[str, Any], methods: list[str], seeds: list[int]
) -> dict[str, Any]:
    """The first seed's clusters with free atoms, and how far each method's follow the speakers' affiliations."""
    (corpus,) = read_corpora(inputs[0])
    groups, later = corpus.train_groups, corpus.test_groups
    assert groups is not None
    assert later is not None
    assert corpus.vocabulary is not None
    topics = TopicModel(n_topics, random_state=seeds[0], n_jobs=threads).fit(corpus.train)
    shares = topics.transform(corpus.train)

    fitted = MultilevelWassersteinMeans(**model, random_state=seeds[0], n_jobs=threads).set_params(n_shared_atoms=None)
    labels = pd.Series(fitted.fit_predict(shares, groups=groups), fitted.groups_)
    held_out = pd.Series(fitted.predict(topics.transform(corpus.test), groups=later), np.unique(later))
    names, affiliations = zip(*map(name_and_affiliation, labels.index), strict=True)
    rows = []
    for method in methods:
        for seed in seeds:
            found, _ = timed_clustering(method, shares, groups, model, seed, threads)
            rows.append({"method": method, "seed": seed, "ari": adjusted_rand_score(affiliations, found.labels)})
    return {
        "rows": rows,
        "speakers": [
            {"speaker": name, "affiliation": affiliation, "cluster": label, "held_out_cluster": held_out.get(group)}
            for name, affiliation, (group, label) in zip(names, affiliations, labels.items(), strict=True)
        ],
        "n_passages": len(shares),
        "words": corpus.vocabulary[top_words(topics.components_, 4)],
        "cluster_shares": np.round([weights @ atoms for atoms, weights in fitted.global_measures_], 5),
    }
