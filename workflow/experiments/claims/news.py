"""The orderings and ratios of the talk's news table."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from experiments import published
from experiments.claims import news_causes as why
from experiments.claims.scales import Sweep
from experiments.claims.verdict import Claim, Gap
from experiments.phrases import in_unit, news_data
from experiments.talk_scale.semi_synthetic import REAL
from experiments.tidy import Runs

_NAMES = {"csc_recover_kl": "cscRecoverKL", "hdp": "HDP", "gibbs": "LDA Gibbs", "cosac": "CoSAC"}
_READABLE = "CoSAC's news topics are readable"


def claims(runs: Runs, corpus: str) -> Iterator[Claim]:
    scores, sizes = runs.timed("news"), sweep(runs)
    table, data = _means(scores), news_data(scores, corpus)
    own, modelled = (runs[name]["steps"]["corpus"]["settings"] for name in (scores.run.iloc[0], "talk_scale-news"))
    is_modelled = all(own[key] == modelled[key] for key in ("reader", "points"))
    for claim in _of_the_geometric_methods(scores):
        if not is_modelled:  # The experiments on the stand-in say nothing of another corpus.
            yield replace(claim, data=data)
            continue
        reason = why.readable(runs, table, sizes.largest(REAL)) if claim.claim == _READABLE else ""
        yield from sizes.beside(replace(claim, data=data, cause=reason))
    sweeps = scores.query("method == 'hdp'").settings.iloc[0]["sweeps"]
    is_testable, reason = why.hdp(runs)
    for claim in (
        _extreme("On news, HDP has the best perplexity", table, "hdp", "perplexity", "below"),
        _extreme("On news, HDP has the worst coherence", table, "hdp", "coherence", "below"),
        _extreme("On news, HDP finds the most topics", table, "hdp", "found", "above"),
    ):
        yield replace(claim, data=f"{data}; HDP stopped at {sweeps} sweeps", cause=reason, is_testable=is_testable)


def sweep(runs: Runs) -> Sweep:
    return Sweep("news", runs.rows("talk_scale-news"), _of_the_geometric_methods)


def _means(scores: pd.DataFrame) -> pd.DataFrame:
    """Of those of the talk's methods that were run."""
    table = scores.groupby("method")[[*published.NEWS.columns, "npmi", "diversity"]].mean()
    return table.loc[[name for name in _NAMES if name in table.index]]


def _of_the_geometric_methods(scores: pd.DataFrame) -> Iterator[Claim]:
    table = _means(scores)
    pair = table.loc[["cosac", "gibbs"]]
    cosac, gibbs = pair.iloc[0], pair.iloc[1]
    for column, most, test in (
        ("perplexity", 1.05, "it is at most 5% higher (the talk's is 3%)"),
        ("coherence", 1.1, "it is at most 10% lower (the talk's is 7%)"),
    ):
        gap = Gap(f"CoSAC's {column} ÷ LDA Gibbs's", cosac[column] / gibbs[column], most)
        yield _compared(
            f"On news, CoSAC's {column} is close to LDA Gibbs's", pair[column], test, gap.value <= most, gap
        )
    yield _compared(
        "On news, CoSAC is the fastest, and many times faster than LDA Gibbs",
        table.seconds,
        "it beats each other method, and LDA Gibbs by at least the talk's 17 times",
        table.seconds.idxmin() == "cosac" and 17 * cosac.seconds <= gibbs.seconds,
        Gap("LDA Gibbs's time ÷ CoSAC's", gibbs.seconds / cosac.seconds, 17),
    )
    yield _extreme("On news, cscRecoverKL has the worst perplexity", table, "csc_recover_kl", "perplexity", "above")
    yield _extreme("On news, cscRecoverKL has the best coherence", table, "csc_recover_kl", "coherence", "above")
    geometric = table.loc[["csc_recover_kl", "cosac"]]
    yield _extreme("On news, cscRecoverKL finds fewer topics than CoSAC", geometric, "csc_recover_kl", "found", "below")
    weaker = min(cosac.npmi / gibbs.npmi, cosac.diversity / gibbs.diversity)
    yield Claim(
        _READABLE,
        "five chosen topics (New York Times)",
        f"NPMI {cosac.npmi:.3f}, diversity {cosac.diversity:.2f}; LDA Gibbs {gibbs.npmi:.3f}, {gibbs.diversity:.2f}",
        test="NPMI and diversity, as proxies, each reach 90% of LDA Gibbs's",
        checks=cosac.npmi >= 0.9 * gibbs.npmi and cosac.diversity >= 0.9 * gibbs.diversity,
        gap=Gap("the weaker of CoSAC's NPMI and diversity ÷ LDA Gibbs's", weaker, 0.9),
    )


def _extreme(statement: str, table: pd.DataFrame, method: str, column: str, side: str) -> Claim:
    """That a method's figure is "above" or "below" all the others'."""
    own, others = table[column][method], table[column].drop(method)
    nearest = others.max() if side == "above" else others.min()
    gap = Gap(f"{_NAMES[method]}'s {'K' if column == 'found' else column} ÷ the next method's", own / nearest, 1)
    holds = own > nearest if side == "above" else own < nearest
    return _compared(statement, table[column], f"it is {side} each other method's", holds, gap)


def _compared(statement: str, values: pd.Series, test: str, checks: object, gap: Gap) -> Claim:
    reference, measured = (
        "; ".join(f"{_NAMES[method]} {in_unit(str(values.name), own[method])}" for method in values.index)
        for own in (published.NEWS[values.name], values)
    )
    return Claim(statement, f"{reference} (New York Times)", measured, test=test, checks=checks, gap=gap)
