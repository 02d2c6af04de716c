"""Agreement with people's labels, and the time that it takes from raw text."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score
from threadpoolctl import threadpool_limits

from experiments.benchmarks.embeddings import many_embedded, two_languages
from experiments.benchmarks.small_corpora import main_topics, measure_samples, sample_figures
from experiments.datasets.labelled import NAMES, read_labelled
from experiments.datasets.simulated import as_texts
from experiments.meters import timed
from experiments.methods.labelling import embedded
from experiments.recipes import resolve, without
from polytopic.analysis import fit_topics
from polytopic.simulate import simulate_lda

Row = dict[str, Any]

_WARM_UP = 300  # Texts.


def measure(
    inputs: list[Path],
    threads: int,
    *,
    methods: dict[str, Any],
    seeds: list[int],
    multiples: list[float],
    samples: dict[str, Any],
    release: list[list[float]] | None = None,
    languages: dict[str, Any] | None = None,
    many: dict[str, Any] | None = None,
    simulation: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """`multiples` are further numbers of topics that ours is asked for, in units of the number of classes.

    `samples`, `languages` and `many` are the settings of the other parts. `release` pairs each size of sample with the
    AMI that the last release reached on the same ones.
    """
    corpora = {NAMES[path.name]: read_labelled(path) for path in inputs} | _simulated(simulation, seeds[0])
    rows = []
    with threadpool_limits(threads), warnings.catch_warnings(action="ignore"):
        for corpus, (texts, labels) in corpora.items():
            n_classes = len(set(labels))
            runs = [_ours(texts, n_classes, seeds, multiples, threads)]
            runs += [_embedded(texts, n_classes, seeds, threads, samples["model"])] if "model" in samples else []
            runs += [_rival(key, method, texts, n_classes, seeds, threads) for key, method in methods.items()]
            sizes = {"corpus": corpus, "documents": len(texts), "classes": n_classes}
            rows += [sizes | row | _scores(labels, classes) for run in runs for row, classes in run]
        sampled = measure_samples(corpora, seeds, threads, **samples)
        figures = {"topic_model": _figures(pd.DataFrame(rows))}
        figures |= sample_figures(sampled, {int(size): ami for size, ami in release or []})
        for corpus in languages["names"] if languages else ():
            name, settings = f"{corpus}, half model-translated", without(languages or {}, "names")
            figures[name] = two_languages(*corpora[corpus], seeds, threads, **settings)
        if many:
            name = f"{many['n_documents']:,} documents with embeddings"
            figures[name] = many_embedded(corpora, seeds[0], threads, model=samples["model"], **many)
    data = f"People's labels: {', '.join(corpora)}" if inputs else "Each label is a document's largest true topic"
    return {"rows": rows, "samples": sampled, "figures": figures, "data": data}


def _simulated(simulation: dict[str, Any] | None, seed: int) -> dict[str, tuple[list[str], list[str]]]:
    if simulation is None:
        return {}
    truth = simulate_lda(**{key: value for key, value in simulation.items() if key != "n_test"}, random_state=seed)
    return {"Simulated": (as_texts(truth.counts, seed), truth.proportions.argmax(axis=1).astype(str).tolist())}


def _ours(
    texts: list[str], n_classes: int, seeds: list[int], multiples: list[float], threads: int
) -> Iterator[tuple[Row, np.ndarray]]:
    """With K given, with K found, and with the topics of that fit grouped into as many themes as there are classes."""

    def fit(topics: int | None, seed: int) -> tuple[Any, np.ndarray]:
        found = fit_topics(texts, topics=topics, seed=seed, threads=threads)
        return found, found.shares.to_numpy()

    fit(None, seeds[0])  # Compiles.
    for seed in seeds:
        (_, shares), seconds = timed(fit, n_classes, seed)
        yield {"method": "given", "seed": seed, "seconds": seconds}, shares.argmax(axis=1)
        (found, shares), seconds = timed(fit, None, seed)
        yield {"method": "found", "seed": seed, "seconds": seconds}, shares.argmax(axis=1)
        themes, more = timed(found.themes, min(n_classes, shares.shape[1]))
        by_theme = shares @ np.eye(themes.max() + 1)[themes]
        yield {"method": "themes", "seed": seed, "seconds": seconds + more}, by_theme.argmax(axis=1)
    for multiple in multiples:
        (_, shares), seconds = timed(fit, round(multiple * n_classes), seeds[0])
        yield {"method": "asked", "multiple": multiple, "seed": seeds[0], "seconds": seconds}, shares.argmax(axis=1)


def _embedded(
    texts: list[str], n_classes: int, seeds: list[int], threads: int, model: str
) -> Iterator[tuple[Row, np.ndarray]]:
    """Ours from embeddings, with K given. The time to embed the texts is part of every seed's."""
    vectors, embedding = embedded(tuple(texts), threads, model)
    for seed in seeds:
        classes, seconds = timed(partial(main_topics, topics=n_classes, embeddings=vectors), texts, threads, seed)
        yield {"method": "embedded", "seed": seed, "seconds": embedding + seconds}, classes


def _rival(
    key: str, method: dict[str, Any], texts: list[str], n_classes: int, seeds: list[int], threads: int
) -> Iterator[tuple[Row, np.ndarray]]:
    """The texts are counted or embedded once, and that time is part of every seed's."""
    prepare = partial(resolve(method["adapter"]), threads=threads, **method["variants"][0])
    prepare(texts[:: max(1, len(texts) // _WARM_UP)][:_WARM_UP])(2, 0)  # Imports, and downloads a model.
    sort, preparing = timed(prepare, texts)
    if model := method["variants"][0].get("model"):  # The vectors were kept from an earlier method.
        preparing = embedded(tuple(texts), threads, model)[1]
    for seed in seeds:
        classes, seconds = timed(sort, n_classes, seed)
        yield {"method": key, "seed": seed, "seconds": preparing + seconds}, classes


def _scores(labels: list[str], classes: np.ndarray) -> Row:
    sizes = np.unique(classes, return_counts=True)[1]
    nmi = normalized_mutual_info_score(labels, classes)
    return {"nmi": nmi, "groups": len(sizes), "largest": sizes.max() / len(classes)}


def totals(rows: pd.DataFrame) -> pd.DataFrame:
    """For each method: the mean `nmi` and the total `seconds` over the corpora, each a mean over the seeds."""
    by_corpus = rows[rows.method != "asked"].groupby(["method", "corpus"], sort=False)[["nmi", "seconds"]].mean()
    return by_corpus.groupby("method", sort=False).agg({"nmi": "mean", "seconds": "sum"})


def _figures(rows: pd.DataFrame) -> dict[str, float]:
    nmi, seconds = (column.to_dict() for _, column in totals(rows).items())
    figures = {f"nmi_{way}": nmi[way] for way in ("given", "found", "themes")}
    if "minilm" in nmi:
        figures |= {"nmi_over_embeddings": nmi["given"] - nmi["minilm"], "nmi_embedded": nmi["embedded"]}
        figures |= {f"speed_up_{way}": seconds["minilm"] / seconds[way] for way in ("given", "found")}
    return figures
