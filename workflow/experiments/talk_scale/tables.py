"""The methods of the news table, or of the table over time, on real and on semi-synthetic text of several sizes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from experiments.causes.scoring import talks_perplexity
from experiments.corpora import Corpus, read_corpora
from experiments.fit import timed_stream, warm_up
from experiments.methods import TopicsAt
from experiments.recipes import without
from experiments.score import score, score_over_time
from experiments.streaming.story import follow
from experiments.talk_scale.semi_synthetic import DRAWN, REAL, TRUTH, SemiSynthetic
from experiments.talk_scale.template import read_template
from experiments.talk_scale.theme import Theme


def measure(
    inputs: list[Path],
    threads: int,
    *,
    every: list[int],
    sizes: list[int],
    methods: dict[str, Any],
    seed: int,
    theme: dict[str, Any] | None = None,
    seed_words: list[str] | None = None,
) -> dict[str, Any]:
    """Both texts at the sizes that one real document in `every` gives, and then semi-synthetic text at `sizes`.

    With a `theme` the topics are scored over time, and the theme is followed: in the real text, by `seed_words`.
    """
    (real,), planted = read_corpora(inputs[0]), Theme(**theme) if theme else None
    template = read_template(inputs[1], real)
    source, thinned = SemiSynthetic(real, template, seed, planted), [real.thinned("train", one) for one in every]
    rows = []
    for corpus in thinned:
        rows += [
            {"text": REAL} | row for row in _rows(corpus, _fits(corpus, methods, threads, seed), threads, seed_words)
        ]
    for size in [*(corpus.train.shape[0] for corpus in thinned), *sizes]:
        corpus = source.corpus(size)
        fits = [*_fits(corpus, methods, threads, seed), (source.topics_at, {"method": TRUTH, "published": False})]
        rows += [{"text": DRAWN} | row for row in _rows(corpus, fits, threads, planted.lasting if planted else None)]
    return {"smoothing": template.smoothing, "rows": rows}


def _fits(corpus: Corpus, methods: dict[str, Any], threads: int, seed: int) -> list[tuple[TopicsAt, dict[str, Any]]]:
    fits = []
    for key, method in methods.items():
        for variant in method["variants"]:
            if not method["dated"]:
                warm_up(method["adapter"], threads, **variant, seed=seed)
            topics_at, timing = timed_stream(method, corpus, threads, **variant, seed=seed)
            fits.append(
                (topics_at, {"method": key, "published": variant.get("concentrations") == "published"} | timing)
            )
    return fits


def _rows(
    corpus: Corpus, fits: list[tuple[TopicsAt, dict[str, Any]]], threads: int, seed_words: list[str] | None
) -> Iterator[dict[str, Any]]:
    """`overlap` is the probability that a topic has in common with the corpus's word frequencies, on average."""
    totals = corpus.train.sum(axis=0)
    sizes = {"n_documents": corpus.train.shape[0], "n_words": len(totals), "n_tokens": int(totals.sum())}
    for topics_at, row in fits:
        if seed_words:
            scores = score_over_time(topics_at, corpus, threads)
            if row["method"] == "sdm":
                by_period = {period: topics_at(period) for period in corpus.periods}
                scores["story"] = follow(by_period, np.asarray(corpus.vocabulary), seed_words)
        else:
            topics = topics_at(0)
            scores = without(score(topics, corpus, threads), "top_words") | {
                "talks_perplexity": talks_perplexity(topics, corpus.test[::6], is_sampled=row["method"] == "gibbs"),
                "overlap": np.minimum(topics, totals / totals.sum()).sum(axis=1).mean(),
            }
        yield sizes | row | scores
