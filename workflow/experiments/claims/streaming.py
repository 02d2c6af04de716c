"""The claims of the talk's streaming half."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from experiments import published
from experiments.claims import streaming_causes as why
from experiments.claims.scales import AT_SCALE, Sweep
from experiments.claims.verdict import SETTINGS, Claim, Gap, cause
from experiments.phrases import duration, in_unit
from experiments.streaming.story import TOP_WORDS, periods_on_theme
from experiments.streaming.summary import describe, means, overlapped, scores
from experiments.talk_scale.semi_synthetic import DRAWN, TRUTH
from experiments.tidy import Runs

_DTM_RACE = "benchmark-sdm_dtm"
_AS_GOOD, _FASTER_THAN_DTM = 1.02, 140


def claims(runs: Runs, corpora: dict[str, str]) -> Iterator[Claim]:
    years, groups = sweeps(runs)
    yield from chain.from_iterable(map(years.beside, _dtm_perplexity(runs, corpora["subset"])))
    yield from _dtm_time(runs, corpora["sdm_dtm"], years)
    for is_published, key in ((True, "published"), (False, "defaults")):  # No verdict rests on the finer settings.
        story = _story(runs["streaming-story"][key], is_published)
        yield from years.beside(replace(story, data=corpora["story"], cause=why.story(runs, key)))
    rows = scores(runs, "groups")
    for claim in _across_groups(means(rows).reset_index()):
        reason = why.sddm_count(runs, SETTINGS[True] in claim.claim) if "as many" in claim.claim else ""
        yield from groups.beside(replace(claim, data=describe(rows, corpora["groups"]), cause=reason))
    yield from _identity(pd.DataFrame(runs["streaming-identity"]["rows"]))
    yield from _scale(runs)


def sweeps(runs: Runs) -> tuple[Sweep, Sweep]:
    """Over the years, and across groups."""
    workers = runs.settings("talk_scale-groups")["n_workers"]
    projected = f", projected for {workers} workers from CPU times"
    return (
        Sweep("years", runs.rows("talk_scale-years"), _over_years),
        Sweep("groups", overlapped(runs.rows("talk_scale-groups")), lambda rows: _across_groups(rows, projected)),
    )


def _listed(values: pd.Series, column: str) -> str:
    return ", ".join(f"{str(method).upper()} {in_unit(column, value)}" for method, value in values.items())


def _matches_dtm(is_published: bool) -> Claim:
    return Claim(
        f"SDM matches DTM's perplexity: {SETTINGS[is_published]}",
        f"{_listed(published.STREAMING.perplexity, 'perplexity')} (Early Journal Content)",
    )


def _dtm_perplexity(runs: Runs, label: str) -> Iterator[Claim]:
    rows = scores(runs, "subset")
    table = means(rows).perplexity
    dtm = table["dtm"].iloc[0]
    for kind, sdm in table["sdm"].items():
        yield replace(
            _matches_dtm(kind),
            measured=_listed(pd.Series({"sdm": sdm, "dtm": dtm}), "perplexity"),
            data=describe(rows, label),
            test="DTM beats word frequencies, and SDM is at most 2% higher",
            checks=dtm < table["frequencies"].iloc[0] and sdm <= _AS_GOOD * dtm,
        )


def _over_years(rows: pd.DataFrame) -> Iterator[Claim]:
    """DTM cannot finish these. It would lie between the true topics and pooled Gibbs, which it beats where it runs."""
    rivals = rows.groupby("method").perplexity.first()
    gibbs, truth = rivals["gibbs"], rivals.get(TRUTH, rivals["gibbs"])
    for _, sdm in rows[rows.method == "sdm"].iterrows():
        is_between = _AS_GOOD * truth < sdm.perplexity <= _AS_GOOD * gibbs
        yield replace(
            _matches_dtm(sdm.published),
            measured=f"SDM {sdm.perplexity:,.0f}; pooled Gibbs {gibbs:,.0f}; the true topics {truth:,.0f}",
            test="it holds within 2% of the true topics, and fails if over 2% behind pooled Gibbs, which DTM beats",
            checks=sdm.perplexity <= _AS_GOOD * truth,
            cause=cause("The baseline", "DTM cannot finish, and SDM lies between its two bounds", is_between),
            gap=Gap("SDM's perplexity ÷ pooled Gibbs's", sdm.perplexity / gibbs, _AS_GOOD),
            is_testable=not is_between,
        )
        yield _story(sdm.story, sdm.published)


def _dtm_time(runs: Runs, label: str, years: Sweep) -> Iterator[Claim]:
    """The projection counts only the documents. More words, topics and periods would slow DTM further."""
    seconds = {method: figures["seconds"] for method, figures in runs[_DTM_RACE]["figures"].items()}
    small, large = (
        scores(runs, "subset").query("method == 'dtm'").iloc[0],
        years.largest(DRAWN).query("method == 'sdm'"),
    )
    for method, kind in (("sdm_published", True), ("sdm", False)):
        if method not in seconds:
            continue
        claim = Claim(
            f"SDM is far faster than DTM: {SETTINGS[kind]}",
            f"{_listed(published.STREAMING.seconds, 'seconds')} (Early Journal Content)",
            _listed(pd.Series({"sdm": seconds[method], "dtm": seconds["dtm"]}), "seconds"),
            label,
            f"timed in one job, it is at least the talk's {_FASTER_THAN_DTM} times faster",
            seconds["dtm"] >= _FASTER_THAN_DTM * seconds[method],
        )
        yield claim
        if years.data:
            sdm = large[large.published == kind].iloc[0]
            dtm = small.seconds * sdm.n_documents / small.n_documents
            yield Claim(
                claim.claim + AT_SCALE,
                claim.published,
                f"SDM {duration(sdm.seconds)}; DTM {duration(dtm)}, projected",
                years.data,
                f"it is {_FASTER_THAN_DTM} times faster than DTM at its pace on {small.n_documents:,} real passages",
                dtm >= _FASTER_THAN_DTM * sdm.seconds,
            )


def _story(story: dict[str, Any], is_published: bool) -> Claim:
    on_theme = periods_on_theme(story) or [set()]
    periods, replaced = sum(map(bool, on_theme)), len(on_theme[-1] - on_theme[0])
    return Claim(
        f"SDM follows a minor topic while its words change: {SETTINGS[is_published]}",
        'the topic "epidemics" (Early Journal Content)',
        f"on the theme in {periods} period(s), with {replaced} top words replaced",
        test=f"a seed word is among its top {TOP_WORDS} in five periods, and a fifth of those words change",
        checks=periods >= 5 and replaced >= TOP_WORDS / 5,
        gap=Gap("the number of periods on the theme", periods, 5, is_ratio=False),
    )


def _across_groups(rows: pd.DataFrame, timing: str = "") -> Iterator[Claim]:
    """`rows` has one for each method and kind of settings. `timing` says how the times were got, if not by a clock."""
    table = rows.rename(columns={"found": "topics"}).set_index(["method", "published"])
    for statement, column, test in (
        ("SDDM has a better perplexity than SDM and DM", "perplexity", "it is below each of theirs"),
        ("SDDM is faster than SDM and DM", "seconds", "its time is below each of theirs"),
        ("SDM, DM and SDDM find about as many topics", "topics", "each of their counts is within 25% of SDDM's"),
    ):
        for kind, name in SETTINGS.items():
            values = table[column].unstack().loc[["sdm", "dm", "sddm"], kind]
            ratios = values.drop("sddm") / values["sddm"]
            if column == "topics":
                gap = Gap("the count of topics least like SDDM's ÷ SDDM's", max(ratios, key=lambda r: abs(r - 1)), 0.75)
            else:
                figure = "perplexity" if column == "perplexity" else "projected time"
                gap = Gap(f"SDDM's {figure} ÷ the better of SDM's and DM's", 1 / ratios.min(), 1)
            yield Claim(
                f"{statement}: {name}",
                f"{_listed(published.DISTRIBUTED[column], column)} (Wikipedia, 20 cores)",
                _listed(values, column) + (timing if column == "seconds" else ""),
                test=test,
                checks=((ratios - 1).abs() <= 0.25 if column == "topics" else ratios > 1).all(),
                gap=gap,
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
