"""What the simulation slides show. The talk's text gives no numbers for them, so the thresholds are ours."""

from collections.abc import Iterator
from operator import itemgetter

import pandas as pd

from experiments.claims import simulation_causes as why
from experiments.claims.verdict import Claim
from experiments.phrases import duration, fixed_settings, listed, rounded
from experiments.tidy import SWEEPS, Runs

_PLOTTED = "a plot; no number"


def claims(runs: Runs) -> Iterator[Claim]:
    studies = {name: runs.scores(name) for name in SWEEPS}
    yield _surrogate(pd.concat(studies.values(), ignore_index=True))
    for name, scores in studies.items():
        varied, label = SWEEPS[name]
        medians = scores.pivot_table(["distance", "perplexity", "found"], varied, "method", "median")
        truth = scores.groupby(varied).n_topics.first()
        data = f"simulated LDA: {fixed_settings(scores)}; {label} = {listed(truth.index)}"
        distance, perplexity = (medians[key].cosac / medians[key].gibbs for key in ("distance", "perplexity"))
        diagnosis, is_accurate = why.diagnosed(runs, name), (distance <= 2) & (perplexity <= 1.05)
        yield Claim(
            f"CoSAC, not told K, is about as accurate as Gibbs at every {name.replace('_', ' ')}",
            _PLOTTED,
            f"distance ÷ Gibbs's: {listed(distance.round(1))}; perplexity ÷ Gibbs's: {listed(perplexity)}",
            data,
            "at each setting, the median distance is at most twice Gibbs's and perplexity within 5% of it",
            is_accurate,
            why.accuracy(diagnosis, is_accurate),
        )
        for method, title in (("cosac", "CoSAC"), ("csc_recover_kl", "cscRecoverKL")):
            if method in medians.found:
                found = medians.found[method]
                is_right = (found - truth).abs() <= 0.1 * truth
                yield Claim(
                    f"{title} finds K at every {name.replace('_', ' ')}",
                    _PLOTTED,
                    f"K found: {listed(found)}",
                    data,
                    "at each setting, the median K found is within 10% of the truth",
                    is_right,
                    why.count(diagnosis, is_right) if method == "cosac" else "",
                )
    yield _anchors(studies["corpus_size"])
    yield _run_time(runs.timed("corpus_size"))
    yield _time_to_accuracy(runs.timed("time_and_error"))


def _surrogate(scores: pd.DataFrame) -> Claim:
    corpora = scores.groupby(["study", "point", "seed"])
    correlations = corpora.loss.apply(lambda loss: loss.corr(scores.perplexity[loss.index], "spearman"))
    by_study = correlations.groupby("study").median()
    return Claim(
        "The geometric loss is a surrogate for the likelihood",
        "stated",
        f"median rank correlation with perplexity across methods: {listed(by_study.round(2))}",
        f"held-out documents of the sweeps of {', '.join(by_study.index).replace('_', ' ')}",
        "in each sweep, the median correlation is at least 0.7",
        by_study >= 0.7,
        why.surrogate(scores, by_study >= 0.7),
    )


def _anchors(scores: pd.DataFrame) -> Claim:
    distances = scores.pivot_table("distance", "n_documents", "method", "median")
    ratios = distances.csc_recover_kl / distances.recover_kl
    return Claim(
        "CoSAC's anchor words, without K, serve RecoverKL as well as its own",
        "stated",
        f"cscRecoverKL's distance ÷ that of RecoverKL told K: {listed(ratios.round(1))}",
        f"simulated LDA: {fixed_settings(scores)}; M = {listed(ratios.index)}",
        "at each size, the median distance is at most twice RecoverKL's",
        ratios <= 2,
    )


def _run_time(scores: pd.DataFrame) -> Claim:
    seconds = scores.pivot_table("seconds", "n_documents", "method", "median")
    ratios = seconds[seconds.columns.intersection(["gibbs", "hdp", "online_lda"])].div(seconds.cosac, axis=0)
    least = ratios.min(axis=1)
    return Claim(
        "CoSAC is far faster than sampling and variational inference",
        _PLOTTED,
        f"times faster than the fastest of them: {listed(least.round())}",
        f"simulated LDA: {fixed_settings(scores)}; M = {listed(least.index)}",
        "at each size, CoSAC takes at most a tenth of the time of Gibbs, HDP and online variational LDA",
        least >= 10,
    )


def _time_to_accuracy(scores: pd.DataFrame) -> Claim:
    cosac = scores.query("method == 'cosac'")[["distance", "seconds"]].median()
    sampled = scores.query("method == 'gibbs'")
    gibbs = sampled.groupby(sampled.settings.map(itemgetter("sweeps")))[["distance", "seconds"]].median()
    return Claim(
        "CoSAC reaches its accuracy far sooner than Gibbs",
        _PLOTTED,
        f"CoSAC: distance {rounded(cosac.distance)} in {duration(cosac.seconds)}; Gibbs: {listed(gibbs.distance)} "
        f"in {listed(gibbs.seconds)} s",
        f"simulated LDA: {fixed_settings(scores)}; Gibbs after {listed(gibbs.index)} sweeps",
        "after each number of sweeps, Gibbs is farther from the truth or has taken ten times as long, by the medians",
        ((gibbs.distance > cosac.distance) | (gibbs.seconds >= 10 * cosac.seconds)).all(),
    )
