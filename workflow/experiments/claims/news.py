"""The orderings and ratios of the talk's news table."""

from collections.abc import Iterator

import pandas as pd

from experiments import published
from experiments.claims import news_causes as why
from experiments.claims.verdict import Claim
from experiments.phrases import in_unit, news_data
from experiments.tidy import Runs

_NAMES = {"csc_recover_kl": "cscRecoverKL", "hdp": "HDP", "gibbs": "LDA Gibbs", "cosac": "CoSAC"}


def claims(runs: Runs, corpus: str) -> Iterator[Claim]:
    scores = runs.timed("news")
    ours = scores.groupby("method")[[*published.NEWS.columns, "npmi", "diversity"]].mean()
    cosac, gibbs, data = ours.loc["cosac"], ours.loc["gibbs"], news_data(scores, corpus)
    hdp_sweeps = scores.query("method == 'hdp'").settings.iloc[0]["sweeps"]

    def compared(statement: str, column: str, methods: list[str], test: str, checks: object, cause: str = "") -> Claim:
        reference, measured = (
            "; ".join(f"{_NAMES[method]} {in_unit(column, table[column][method])}" for method in methods)
            for table in (published.NEWS, ours)
        )
        budget = f"; HDP stopped at {hdp_sweeps} sweeps" if "hdp" in methods else ""
        return Claim(statement, f"{reference} (New York Times)", measured, data + budget, test, checks, cause)

    def others(method: str, column: str) -> pd.Series:
        return ours.loc[[name for name in _NAMES if name != method], column]

    yield compared(
        "On news, CoSAC's perplexity is close to LDA Gibbs's",
        "perplexity",
        ["cosac", "gibbs"],
        "it is at most 5% higher (the talk's is 3%)",
        [cosac.perplexity <= 1.05 * gibbs.perplexity],
        why.perplexity(runs),
    )
    yield compared(
        "On news, CoSAC's coherence is close to LDA Gibbs's",
        "coherence",
        ["cosac", "gibbs"],
        "it is at most 10% lower (the talk's is 7%)",
        [cosac.coherence >= 1.1 * gibbs.coherence],
    )
    yield compared(
        "On news, CoSAC is the fastest, and many times faster than LDA Gibbs",
        "seconds",
        list(_NAMES),
        "it beats each other method, and LDA Gibbs by at least the talk's 17 times",
        cosac.seconds < others("cosac", "seconds").min() and 17 * cosac.seconds <= gibbs.seconds,
    )
    for method, rank, column, side in (
        ("hdp", "best", "perplexity", "below"),
        ("csc_recover_kl", "worst", "perplexity", "above"),
        ("hdp", "worst", "coherence", "below"),
        ("csc_recover_kl", "best", "coherence", "above"),
    ):
        gaps = ours[column][method] - others(method, column)
        yield compared(
            f"On news, {_NAMES[method]} has the {rank} {column}",
            column,
            list(_NAMES),
            f"it is {side} each other method's",
            (gaps > 0 if side == "above" else gaps < 0).all(),
            why.hdp(runs, column) if method == "hdp" else "",
        )
    yield compared(
        "On news, cscRecoverKL finds few topics, CoSAC more and HDP the most",
        "found",
        ["csc_recover_kl", "cosac", "hdp"],
        "each of the two steps is upward",
        ours.found["csc_recover_kl"] < cosac.found < ours.found["hdp"],
    )
    yield Claim(
        "CoSAC's news topics are readable",
        "five chosen topics (New York Times)",
        f"NPMI {cosac.npmi:.3f}, diversity {cosac.diversity:.2f}; LDA Gibbs {gibbs.npmi:.3f}, {gibbs.diversity:.2f}",
        data,
        "NPMI and diversity, as proxies, each reach 90% of LDA Gibbs's",
        cosac.npmi >= 0.9 * gibbs.npmi and cosac.diversity >= 0.9 * gibbs.diversity,
        why.readable(runs, ours),
    )
