"""Why the claims of the talk's news table fail, where they do. `table` has that table's means, by method."""

import pandas as pd

from experiments.claims.verdict import cause
from experiments.phrases import listed
from experiments.tidy import Runs


def perplexity(runs: Runs) -> str:
    parts = [runs.rows(f"causes-{name}") for name in ("fewer_articles", "long_articles", "news")]
    if any(part.empty for part in parts):
        return ""
    few, long, whole = (_cosac_against_gibbs(part) for part in parts)
    return cause(
        "The scale",
        f"CoSAC needs more text than Gibbs, and its gap falls from {few.gap:.0%} on {few.n_documents:,.0f} articles to "
        f"{long.gap:.0%} on as many long ones ({long.length:,.0f} tokens against {few.length:,.0f}) and "
        f"{whole.gap:.0%} on all {whole.n_documents:,.0f}, where the talk had 130,000; the talk's own scoring does not "
        f"close it, but widens it to {whole.talks_gap:.0%} (all with Gibbs stopped at {whole.sweeps} sweeps)",
        [few.gap > long.gap > whole.gap, whole.talks_gap > whole.gap],
    )


def _cosac_against_gibbs(rows: pd.DataFrame) -> pd.Series:
    cosac, gibbs = (rows[rows.method == method].iloc[0] for method in ("cosac", "gibbs"))
    gaps = {"gap": cosac.perplexity / gibbs.perplexity, "talks_gap": cosac.talks_perplexity / gibbs.talks_perplexity}
    return pd.concat([cosac, pd.Series(gaps) - 1, pd.Series({"sweeps": gibbs.settings["sweeps"]}, dtype=object)])


def hdp(runs: Runs, column: str) -> str:
    """For the claim on HDP's "perplexity" or its "coherence"."""
    if (rows := runs.rows("causes-hdp")).empty:
        return ""
    fits = rows.join(pd.DataFrame(list(rows.settings))[["initial_k", "sweeps"]])
    gibbs, chains = fits[fits.method == "gibbs"].iloc[0], fits[fits.method == "hdp"]
    usual, wider, longer = chains.iloc[0], chains.iloc[chains.initial_k.argmax()], chains.iloc[chains.sweeps.argmax()]
    stuck = (
        f"our HDP baseline (tomotopy's sampler) stays where it starts: on {usual.n_documents:,} articles it ends with "
        f"{listed([usual.found, wider.found])} topics from {listed([usual.initial_k, wider.initial_k])}"
    )
    is_stuck = wider.initial_k > usual.initial_k and (chains.found / chains.initial_k).between(0.9, 1.1).all()
    if column == "perplexity":
        gain = 1 - longer.perplexity / usual.perplexity
        finding = (
            f"{stuck}, and {longer.sweeps:.0f} sweeps in place of {usual.sweeps:.0f} gain only {gain:.1%}, so it "
            "cannot stand for a converged HDP"
        )
        return cause("Our code", finding, [is_stuck, longer.sweeps > usual.sweeps, 0 <= gain < 0.01])
    finding = (
        f"{stuck}, and with the talk's many topics its coherence falls from {usual.coherence:.0f} to "
        f"{wider.coherence:.0f}, below Gibbs's {gibbs.coherence:.0f}"
    )
    return cause("Our code", finding, [is_stuck, usual.coherence > gibbs.coherence > wider.coherence])


def readable(runs: Runs, table: pd.DataFrame) -> str:
    whole, refitted = runs.rows("causes-news"), runs.rows("causes-refitted")
    if whole.empty or refitted.empty:
        return ""
    overlap, after = whole.groupby("method").overlap.first(), refitted.iloc[0]
    return cause(
        "The claim",
        f"geometric topics keep more of the corpus's common words ({overlap['cosac']:.0%} of their probability, "
        f"against Gibbs's {overlap['gibbs']:.0%}), so their lists repeat each other, and the same topics refitted "
        f"by likelihood reach a diversity of {after.diversity:.2f} and an NPMI of {after.npmi:.3f}",
        [
            overlap["cosac"] > overlap["gibbs"],
            *(after[key] >= 0.9 * table[key]["gibbs"] for key in ("diversity", "npmi")),
        ],
    )
