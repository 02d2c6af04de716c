"""Whether `validate`'s intervals cover the share of documents that people gave each label, and how narrow they are."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from experiments.datasets.labelled import NAMES, read_labelled
from experiments.datasets.simulated import as_texts
from polytopic.analysis import TopicAnalysis, fit_topics
from polytopic.simulate import simulate_lda

Figures = dict[str, float]

_GOOD, _COMMON = 0.8, 0.03  # A good topic's precision and recall over all the documents, and a common one's prevalence.
_Z = 1.959964


def measure(
    inputs: list[Path], threads: int, *, n_samples: int, size: int, seed: int, simulation: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Each corpus is fitted once, with a topic for each class. The samples then have a seed each."""
    corpora = {NAMES[path.name]: read_labelled(path) for path in inputs}
    if simulation:
        truth = simulate_lda(**{key: value for key, value in simulation.items() if key != "n_test"}, random_state=seed)
        corpora["Simulated"] = as_texts(truth.counts, seed), truth.proportions.argmax(axis=1).astype(str).tolist()
    with warnings.catch_warnings(action="ignore"):
        figures = {name: _figures(*corpus, n_samples, size, seed, threads) for name, corpus in corpora.items()}
    data = (
        f"{n_samples} samples of {size} documents, coded with {'people’s' if inputs else 'the true'} labels. Each "
        "label stands for the topic that matches it best. For the useless model, the labels are shuffled among the "
        f"documents. A good topic has a precision and a recall of {_GOOD} or more, and a common one {_COMMON:.0%} of "
        "the documents. The sample's own interval is Wilson's, corrected for the corpus's size. The groups are the "
        "short and the long texts"
    )
    return {"rows": [{"corpus": name} | own for name, own in figures.items()], "figures": figures, "data": data}


def _figures(texts: list[str], labels: list[str], n_samples: int, size: int, seed: int, threads: int) -> Figures:
    lengths = pd.Series(texts).str.len()
    groups = np.where(lengths > lengths.median(), "long", "short").tolist()
    found = fit_topics(texts, group=groups, topics=len(set(labels)), seed=seed, threads=threads)
    documents = found.documents.assign(label=labels).set_index("id").dropna(subset="topic_0")
    leading = documents.filter(like="topic_").to_numpy().argmax(axis=1)
    codes = _as_topics(documents.label, leading)
    shuffled = pd.Series(np.random.default_rng(seed).permutation(codes), codes.index)
    samples = [found.sample(size, seed=number).id for number in range(n_samples)]
    own, useless = (_intervals(found, given, samples) for given in (codes, shuffled))
    by_group = _intervals(found, codes, samples, documents.group)

    topics = own.groupby("topic").mean(numeric_only=True)
    hits = np.bincount(leading[(codes == leading).to_numpy()], minlength=len(topics))
    is_good = hits >= _GOOD * np.maximum(np.bincount(leading, minlength=len(topics)), topics.truth * len(codes))
    ratios, is_common = topics.width / topics.own_width, topics.truth >= _COMMON
    figures = {
        "validated_coverage": own.covers.mean(),
        "useless_coverage": useless.covers.mean(),
        "group_coverage": by_group.covers.mean(),
        "worst_coverage": topics.covers.min(),
        "worst_useless_coverage": useless.groupby("topic").covers.mean().min(),
        "useless_width": useless.width.sum() / useless.own_width.sum(),
        "good_topics": (is_good & is_common).sum(),
        "good_width": ratios[is_good & is_common].mean(),
        "worst_good_width": ratios[is_good & is_common].max(),
        "rare_good_width": ratios[is_good & ~is_common & (topics.truth > 0)].mean(),
    }
    return {name: float(value) for name, value in figures.items() if not np.isnan(value)}


def _as_topics(labels: pd.Series, leading: np.ndarray) -> pd.Series:
    table = pd.crosstab(labels.to_numpy(), leading)
    rows, columns = linear_sum_assignment(table, maximize=True)
    topics = dict(zip(table.index[rows], table.columns[columns], strict=True))
    return labels.map(lambda label: topics.get(label, "other")).astype(object)


def _intervals(
    found: TopicAnalysis, codes: pd.Series, samples: list[pd.Series], groups: pd.Series | None = None
) -> pd.DataFrame:
    """A row for each sample, topic and group."""
    rows = pd.concat([found.validate(codes[ids], None if groups is None else "group") for ids in samples])
    counts = pd.DataFrame({"topic": codes, "group": "" if groups is None else groups}).value_counts().to_dict()
    keys = zip(rows.topic, [""] * len(rows) if groups is None else rows.group, strict=True)
    truth = np.array([counts.get(key, 0) for key in keys]) / rows.documents
    share, size = rows.coded / rows.sampled, rows.sampled / (1 - rows.sampled / rows.documents)
    return rows.assign(
        truth=truth,
        covers=(rows.low <= truth + 1e-12) & (truth <= rows.high + 1e-12),
        width=rows.high - rows.low,
        own_width=2 * _Z * np.sqrt(share * (1 - share) / size + (_Z / size / 2) ** 2) / (1 + _Z**2 / size),
    )
