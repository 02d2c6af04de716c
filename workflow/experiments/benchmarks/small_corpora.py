"""The part of `labels` on samples of 100 to 3,000 documents: from words, from embeddings, and against BERTopic."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score

from experiments.datasets.labelled import drawn
from experiments.meters import timed
from experiments.methods.labelling import embedded
from experiments.methods.peer import in_peer
from polytopic import fit_topics

Row = dict[str, Any]
Labelled = dict[str, tuple[list[str], list[str]]]

_SHUFFLED, _EMBEDDED_FROM, _RESTARTS = 300, 300, 10  # The first two are numbers of documents.


@dataclass(frozen=True)
class Sample:
    """`embedding` is the sample's part, by its letters, of the seconds that embedding the whole corpus took."""

    name: Row
    texts: list[str]
    labels: list[str]
    vectors: np.ndarray | None
    embedding: float

    def row(self, method: str, classes: Any, seconds: float, is_embedded: bool = True) -> Row:
        scores = {"ami": adjusted_mutual_info_score(self.labels, classes), "groups": len(set(classes) - {-1})}
        return self.name | {"method": method, "seconds": seconds, "embedding": self.embedding * is_embedded} | scores


def main_topics(texts: list[str], threads: int, seed: int, **options: Any) -> np.ndarray:
    """Each document's largest topic, or −1 if it has no shares."""
    shares = fit_topics(texts, seed=seed, threads=threads, **options).shares.to_numpy()
    return np.where(np.isnan(shares[:, 0]), -1, np.nan_to_num(shares).argmax(axis=1))


def measure_samples(
    corpora: Labelled, seeds: list[int], threads: int, *, sizes: list[list[int]], model: str | None = None
) -> list[Row]:
    """Each of the `sizes` is a number of documents, and of the largest classes that they are drawn from."""
    samples = list(_samples(corpora, seeds, threads, sizes, model))
    rows = [row for sample in samples for row in _ours(sample, threads, model)]
    if with_vectors := [sample for sample in samples if sample.vectors is not None]:
        jobs = [{"texts": one.texts, "vectors": one.vectors, "seed": one.name["seed"]} for one in with_vectors]
        for sample, found in zip(with_vectors, in_peer("bertopic", [jobs[0], *jobs], threads)[1:], strict=True):
            rows.append(sample.row("bertopic", found["topics"], found["seconds"]))  # The first job only compiled.
            rows.append(sample.row("bertopic_reassigned", found["reassigned"], found["seconds"]))
    return rows


def sample_figures(rows: list[Row], release: dict[int, float]) -> dict[str, dict[str, float]]:
    """By the size of the samples. `release` has the AMI that the last release reached on the same ones."""
    figures: dict[str, dict[str, float]] = {}
    for size, own in pd.DataFrame(rows).groupby("documents"):
        means = own.groupby("method")[["ami", "seconds", "embedding"]].mean()
        ami, earlier = means.ami.to_dict(), release.get(int(str(size)))
        found = {"ami_words": ami["words"]} | ({"words_over_release": ami["words"] - earlier} if earlier else {})
        if "embeddings" in ami:
            whole = means.seconds + means.embedding
            found |= {"ami_embeddings": ami["embeddings"]}
            found |= {"embeddings_over_release": ami["embeddings"] - earlier} if earlier else {}
            found |= {
                "over_bertopic": ami["embeddings"] - max(ami["bertopic"], ami["bertopic_reassigned"]),
                "over_k_means": ami["embeddings_given"] - ami["k_means"],
                "between_seeds": own.between_seeds.mean(),
                "time_to_bertopic": means.seconds["embeddings"] / means.seconds["bertopic"],
                "whole_time_to_bertopic": whole["embeddings"] / whole["bertopic"],
            }
        if len(shuffled := own[own.method.str.startswith("shuffled")]):
            found["false_topics"] = float((shuffled.groups > 1).mean())
        figures[f"{size:,} documents"] = found
    if len(gains := pd.DataFrame(figures).T.filter(["embeddings_over_release", "over_k_means"]).dropna().mean()):
        figures["All samples with embeddings"] = {str(key): value for key, value in gains.items()}
    return figures


def _samples(
    corpora: Labelled, seeds: list[int], threads: int, sizes: list[list[int]], model: str | None
) -> Iterator[Sample]:
    for (corpus, (texts, labels)), (size, n_classes), seed in product(corpora.items(), sizes, seeds):
        places, vectors, seconds = drawn(labels, size, n_classes, seed), None, 0.0
        own = [texts[place] for place in places]
        if model and size >= _EMBEDDED_FROM:
            vectors, seconds = embedded(tuple(texts), threads, model)
            vectors, seconds = vectors[places], seconds * sum(map(len, own)) / sum(map(len, texts))
        name = {"corpus": corpus, "documents": size, "seed": seed}
        yield Sample(name, own, [labels[place] for place in places], vectors, seconds)


def _ours(sample: Sample, threads: int, model: str | None) -> Iterator[Row]:
    seed, n_classes = sample.name["seed"], len(set(sample.labels))
    fit = partial(main_topics, sample.texts, threads)
    yield sample.row("words", *timed(fit, seed), is_embedded=False)
    yield sample.row("words_given", *timed(partial(fit, topics=n_classes), seed), is_embedded=False)
    if sample.name["documents"] == _SHUFFLED:
        shuffled = partial(main_topics, _shuffled(sample.texts, seed), threads, seed)
        for method, embeddings in {"shuffled": None, **({"shuffled_embeddings": model} if model else {})}.items():
            yield sample.row(method, *timed(partial(shuffled, embeddings=embeddings)), is_embedded=False)
    if sample.vectors is not None:
        fit = partial(fit, embeddings=sample.vectors)
        other, (classes, seconds) = fit(seed + 100), timed(fit, seed)
        yield sample.row("embeddings", classes, seconds) | {"between_seeds": adjusted_mutual_info_score(other, classes)}
        yield sample.row("embeddings_given", *timed(partial(fit, topics=n_classes), seed))
        k_means = KMeans(n_classes, n_init=_RESTARTS, random_state=seed)
        yield sample.row("k_means", *timed(k_means.fit_predict, sample.vectors))


def _shuffled(texts: list[str], seed: int) -> list[str]:
    """The same words, dealt out at random to texts of the same lengths."""
    words = [text.split() for text in texts]
    dealt = np.random.default_rng(seed).permutation([word for own in words for word in own])
    return list(map(" ".join, np.split(dealt, np.cumsum(list(map(len, words)))[:-1])))
