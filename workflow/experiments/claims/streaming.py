"""The claims of the talk's streaming half."""

from collections.abc import Iterator

import pandas as pd

from experiments import published
from experiments.claims import streaming_causes as why
from experiments.claims.verdict import SETTINGS, Claim
from experiments.phrases import duration, in_unit
from experiments.streaming.story import TOP_WORDS, periods_on_theme
from experiments.streaming.summary import describe, means, scores
from experiments.tidy import Runs

_DTM_RACE = "benchmark-sdm_dtm"


def claims(runs: Runs, corpora: dict[str, str]) -> Iterator[Claim]:
    yield from _dtm_perplexity(runs, corpora["subset"])
    yield from _dtm_time(runs, corpora["sdm_dtm"])
    yield from _story(runs, corpora["story"])
    yield from _across_groups(runs, corpora["groups"])
    yield from _identity(pd.DataFrame(runs["streaming-identity"]["rows"]))
    yield from _scale(runs)


def _listed(values: pd.Series, column: str) -> str:
    return ", ".join(f"{str(method).upper()} {in_unit(column, value)}" for method, value in values.items())


def _dtm_perplexity(runs: Runs, label: str) -> Iterator[Claim]:
    rows = scores(runs, "subset")
    table = means(rows).perplexity
    dtm = table["dtm"].iloc[0]
    for kind, sdm in table["sdm"].items():
        yield Claim(
            f"SDM matches DTM's perplexity: {SETTINGS[kind]}",
            f"{_listed(published.STREAMING.perplexity, 'perplexity')} (Early Journal Content)",
            _listed(pd.Series({"sdm": sdm, "dtm": dtm}), "perplexity"),
            describe(rows, label),
            "DTM beats word frequencies, and SDM is at most 2% higher",
            dtm < table["frequencies"].iloc[0] and sdm <= 1.02 * dtm,
            why.against_dtm(runs, kind),
        )


def _dtm_time(runs: Runs, label: str) -> Iterator[Claim]:
    seconds = {method: figures["seconds"] for method, figures in runs[_DTM_RACE]["figures"].items()}
    for method, name in zip(("sdm_published", "sdm"), SETTINGS.values(), strict=True):
        if method in seconds:
            yield Claim(
                f"SDM is far faster than DTM: {name}",
                f"{_listed(published.STREAMING.seconds, 'seconds')} (Early Journal Content)",
                _listed(pd.Series({"sdm": seconds[method], "dtm": seconds["dtm"]}), "seconds"),
                label,
                "timed in one job, it is at least the talk's 140 times faster",
                seconds["dtm"] >= 140 * seconds[method],
            )


def _story(runs: Runs, label: str) -> Iterator[Claim]:
    """The figure's finer settings were chosen by eye, so no verdict rests on them."""
    for key, name in zip(("published", "defaults"), SETTINGS.values(), strict=True):
        on_theme = periods_on_theme(runs["streaming-story"][key]) or [set()]
        periods, replaced = sum(map(bool, on_theme)), len(on_theme[-1] - on_theme[0])
        yield Claim(
            f"SDM follows a health topic while its words change: {name}",
            'the topic "epidemics" (Early Journal Content)',
            f"on the theme in {periods} period(s), with {replaced} top words replaced",
            label,
            f"a seed word is among its top {TOP_WORDS} in five periods, and a fifth of those words change",
            periods >= 5 and replaced >= TOP_WORDS / 5,
            why.story(runs, key),
        )


def _across_groups(runs: Runs, label: str) -> Iterator[Claim]:
    rows = scores(runs, "groups")
    causes = {"perplexity": why.sddm_perplexity, "seconds": why.sddm_time, "topics": why.sddm_count}
    table = means(rows).rename(columns={"found": "topics"})
    for statement, column, test in (
        ("SDDM has a better perplexity than SDM and DM", "perplexity", "it is below each of theirs"),
        ("SDDM is faster than SDM and DM", "seconds", "its time is below each of theirs"),
        ("SDM, DM and SDDM find about as many topics", "topics", "each of their counts is within 25% of SDDM's"),
    ):
        for kind, name in SETTINGS.items():
            values = table[column].unstack().loc[["sdm", "dm", "sddm"], kind]
            ratios = values.drop("sddm") / values["sddm"]
            yield Claim(
                f"{statement}: {name}",
                f"{_listed(published.DISTRIBUTED[column], column)} (Wikipedia, 20 cores)",
                _listed(values, column),
                describe(rows, label),
                test,
                ((ratios - 1).abs() <= 0.25 if column == "topics" else ratios > 1).all(),
                causes[column](runs, kind),
            )


def _identity(rows: pd.DataFrame) -> Iterator[Claim]:
    for kind, name in SETTINGS.items():
        by_method = rows[rows.published == kind].groupby("estimator", sort=False).rand_index
        indices, worst = by_method.median(), by_method.min()
        listed = ", ".join(f"{method} {indices[method]:.2f} ({worst[method]:.2f})" for method in indices.index)
        yield Claim(
            f"Matching recovers which topic is which: {name}",
            "stated",
            f"median (and worst) adjusted Rand index: {listed}",
            f"documents simulated from the talk's model, {rows.seed.nunique()} seed(s)",
            "for each of the three, the median index is at least 0.98",
            indices >= 0.98,
            why.identity(rows) if kind else "",
        )


def _scale(runs: Runs) -> Iterator[Claim]:
    burst, size = runs["benchmark-sdm_burst"], runs.settings("benchmark-sdm_burst")["n_documents"]
    figures = burst["figures"]["sdm"]
    yield Claim(
        "SDM keeps up with a stream of tweets",
        "240,000 every 30 s",
        f"{size:,} in {duration(figures['seconds'])} at worst; {figures['planted']:.0%} of the planted topics found",
        burst["data"],
        "it absorbs 8,000 documents a second, and finds every planted topic",
        size / figures["seconds"] >= 8000 and figures["planted"] == 1,
    )
    cluster = runs["benchmark-sddm_cluster"]
    _, two, one = cluster["rows"]
    yield Claim(
        "SDDM is fast enough for millions of documents, and scales across workers",
        "3 million articles in 12 min on 20 cores (Wikipedia)",
        f"{two['n_documents']:,} in {duration(two['seconds'])} on two workers, {duration(one['seconds'])} on one",
        cluster["data"],
        "it fits documents at the talk's rate, and a second worker makes it 1.5 times faster",
        two["n_documents"] / two["seconds"] >= 3_000_000 / 720 and one["seconds"] >= 1.5 * two["seconds"],
    )
