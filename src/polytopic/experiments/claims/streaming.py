"""The claims of the talk's streaming half."""

from collections.abc import Iterator

import pandas as pd

from polytopic.experiments import published
from polytopic.experiments.claims.verdict import Claim
from polytopic.experiments.phrases import duration, in_unit
from polytopic.experiments.streaming.story import TOP_WORDS
from polytopic.experiments.streaming.summary import describe, finer_settings, means, scores
from polytopic.experiments.tidy import Runs

_SETTINGS = {True: "published settings", False: "our defaults"}


def claims(runs: Runs, corpora: dict[str, str]) -> Iterator[Claim]:
    yield from _against_dtm(scores(runs, "subset"), corpora["subset"])
    yield _story(runs, corpora["story"])
    yield from _across_groups(scores(runs, "groups"), corpora["groups"])
    yield from _identity(pd.DataFrame(runs["streaming-identity"]["rows"]))
    yield from _scale(runs)


def _listed(values: pd.Series, column: str) -> str:
    return ", ".join(f"{str(method).upper()} {in_unit(column, value)}" for method, value in values.items())


def _against_dtm(rows: pd.DataFrame, label: str) -> Iterator[Claim]:
    table, data = means(rows), describe(rows, label)
    sdm, dtm = table.loc["sdm"], table.loc["dtm"].iloc[0]
    fair = dtm.perplexity < table.loc["frequencies"].perplexity.iloc[0]
    for statement, column, test, checks in (
        ("SDM matches DTM's perplexity", "perplexity", "at most 2% higher", sdm.perplexity <= 1.02 * dtm.perplexity),
        ("SDM is far faster than DTM", "seconds", "140 times faster", (dtm.seconds / sdm.seconds).dropna() >= 140),
    ):
        ours = ", ".join(f"{in_unit(column, value)} ({_SETTINGS[bool(kind)]})" for kind, value in sdm[column].items())
        yield Claim(
            statement,
            f"{_listed(published.STREAMING[column], column)} (Early Journal Content)",
            f"SDM {ours}; DTM {in_unit(column, dtm[column])}",
            data,
            f"DTM beats word frequencies, and with each of its settings SDM is {test}",
            checks & fair,
        )


def _story(runs: Runs, label: str) -> Claim:
    measured, checks = [], []
    for name in ("defaults", "finer"):
        story = runs["streaming-story"][name]
        table = pd.DataFrame(story["probabilities"], index=story["words"], columns=story["periods"])
        lists = [set(table[period].nlargest(TOP_WORDS).index) for period in table]
        on_theme = [words for words in lists if not words.isdisjoint(story["seed_words"])] or [set()]
        periods, replaced = sum(map(bool, on_theme)), len(on_theme[-1] - on_theme[0])
        measured.append(f"{name}: on the theme in {periods} period(s), with {replaced} top words replaced")
        checks.append(periods >= 5 and replaced >= TOP_WORDS / 5)
    return Claim(
        "SDM follows a health topic while its words change",
        'the topic "epidemics" (Early Journal Content)',
        "; ".join(measured),
        f"{label}; our defaults, and {finer_settings(runs)}",
        f"with each setting, a seed word is among its top {TOP_WORDS} in five periods, and a fifth of those change",
        checks,
    )


def _across_groups(rows: pd.DataFrame, label: str) -> Iterator[Claim]:
    table = means(rows).rename(columns={"found": "topics"})
    for statement, column, test in (
        ("SDDM has a better perplexity than SDM and DM", "perplexity", "it is below each of theirs"),
        ("SDDM is faster than SDM and DM", "seconds", "its time is below each of theirs"),
        ("SDM, DM and SDDM find about as many topics", "topics", "each of their counts is within 25% of SDDM's"),
    ):
        values = table[column].unstack().loc[["sdm", "dm", "sddm"]]
        ratios = pd.Series((values.drop("sddm") / values.loc["sddm"]).to_numpy().ravel()).dropna()
        yield Claim(
            statement,
            f"{_listed(published.DISTRIBUTED[column], column)} (Wikipedia, 20 cores)",
            "; ".join(f"{name}: {_listed(values[kind], column)}" for kind, name in _SETTINGS.items()),
            describe(rows, label),
            f"with the published settings and with ours, {test}",
            (ratios - 1).abs() <= 0.25 if column == "topics" else ratios > 1,
        )


def _identity(rows: pd.DataFrame) -> Iterator[Claim]:
    for kind, name in _SETTINGS.items():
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
        [size / figures["seconds"] >= 8000, figures["planted"] == 1],
    )
    cluster = runs["benchmark-sddm_cluster"]
    _, two, one = cluster["rows"]
    yield Claim(
        "SDDM is fast enough for millions of documents, and scales across workers",
        "3 million articles in 12 min on 20 cores (Wikipedia)",
        f"{two['n_documents']:,} in {duration(two['seconds'])} on two workers, {duration(one['seconds'])} on one",
        cluster["data"],
        "it fits documents at the talk's rate, and a second worker makes it 1.5 times faster",
        [two["n_documents"] / two["seconds"] >= 3_000_000 / 720, one["seconds"] >= 1.5 * two["seconds"]],
    )
