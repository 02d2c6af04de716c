"""The parts of `labels` on a corpus in two languages, and on many documents with their embeddings."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score as ami

from experiments.benchmarks.commands import run_command
from experiments.benchmarks.small_corpora import Labelled, main_topics
from experiments.datasets.labelled import drawn
from experiments.methods.labelling import embedded
from experiments.methods.peer import in_peer
from polytopic.text.embeddings.embedder import MULTILINGUAL

_NOISE = 0.01  # In each dimension of a unit vector, so that a text that is drawn twice is two points.


def two_languages(
    texts: list[str],
    labels: list[str],
    seeds: list[int],
    threads: int,
    *,
    size: list[int],
    language: str,
    translator: str,
) -> dict[str, float]:
    """Every second text of a sample is model-translated. The English one is fitted by both default models."""
    samples = [drawn(labels, size[0], size[1], seed) for seed in seeds]
    jobs = [{"texts": [texts[n] for n in own[1::2]], "language": language, "model": translator} for own in samples]
    rows = []
    for seed, places, translations in zip(seeds, samples, in_peer("translated", jobs, threads), strict=True):
        english, classes, languages = (
            [texts[n] for n in places],
            [labels[n] for n in places],
            np.arange(len(places)) % 2,
        )
        mixed = list(english)
        mixed[1::2] = translations
        alone = main_topics(english, threads, seed, embeddings=MULTILINGUAL)
        by_default, together = (main_topics(own, threads, seed, embeddings=True) for own in (english, mixed))
        rows.append(
            {
                "ami_english_model": ami(classes, by_default),
                "ami_one_language": ami(classes, alone),
                "ami_two_languages": ami(classes, together),
                "ami_with_language": ami(languages, together),
                "words_with_language": ami(languages, main_topics(mixed, threads, seed)),
            }
        )
    means = {str(key): value for key, value in pd.DataFrame(rows).mean().items()}
    return means | {"two_to_one_language": means["ami_two_languages"] / means["ami_one_language"]}


def many_embedded(
    corpora: Labelled, seed: int, threads: int, *, names: list[str], n_documents: int, model: str
) -> dict[str, float]:
    """The whole command, on texts drawn with replacement from the corpora of these `names`, and on a tenth as many."""
    texts = pd.DataFrame({"text": [text for name in names for text in corpora[name][0]]})
    vectors = np.vstack([embedded(tuple(corpora[name][0]), threads, model)[0] for name in names])
    rng, runs = np.random.default_rng(seed), []
    with tempfile.TemporaryDirectory() as folder:
        table, array = Path(folder, "texts.csv"), Path(folder, "vectors.npy")
        for size in (n_documents // 10, n_documents):
            places = rng.integers(len(texts), size=size)
            texts.iloc[places].to_csv(table, index=False)
            np.save(array, vectors[places] + _NOISE * rng.standard_normal((size, vectors.shape[1]), np.float32))
            runs.append(
                run_command("fit", table, "--embeddings", array, "--out", Path(folder, str(size)), "--threads", threads)
            )
    few, many = runs
    return {"seconds": many["seconds"], "gigabytes": many["gigabytes"], "time_ratio": many["seconds"] / few["seconds"]}
