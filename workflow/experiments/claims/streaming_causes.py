"""Why the claims of the talk's streaming half fail, where they do. `published` says with which settings."""

import pandas as pd

from experiments.claims.verdict import cause
from experiments.phrases import listed, percentages
from experiments.streaming.story import periods_on_theme
from experiments.streaming.summary import by_size, shard_sweeps
from experiments.tidy import Runs
from polytopic.matching.sdm import SDM


def against_dtm(runs: Runs, published: bool) -> str:
    """Only the sizes that share DTM's vocabulary and number of topics show the effect of size alone."""
    rows = by_size(runs)
    sdm = rows[(rows.method == "sdm") & (rows.published == published)].set_index("n_documents")
    alike = sdm[sdm.n_words == sdm.n_words[sdm.to_dtm.notna()].iloc[0]]
    to_dtm, to_gibbs = alike.to_dtm.dropna() - 1, alike.to_gibbs.dropna() - 1
    if len(to_gibbs) < 2:
        return ""
    beyond = "".join(
        f", though {row.to_gibbs - 1:.0%} again with {row.n_words:,} words and {row.gibbs_topics:.0f} topics to find "
        f"in {row.period_size:,.0f} passages a year, where the talk had 10,000 articles"
        for _, row in sdm.drop(alike.index).dropna(subset="to_gibbs").iterrows()
    )
    return cause(
        "The scale",
        f"CoSAC has too little to go on in each year, and SDM's gap is {percentages(to_dtm)} to DTM on "
        f"{listed(to_dtm.index)} passages, and {percentages(to_gibbs)} to pooled Gibbs on {listed(to_gibbs.index)}"
        f" (where it ends with {alike.found.iloc[-1]:.0f} topics to Gibbs's {alike.gibbs_topics.iloc[-1]:.0f}){beyond}",
        [to_dtm.is_monotonic_decreasing, to_gibbs.is_monotonic_decreasing, to_gibbs.iloc[-1] <= 0.02],
    )


def story(runs: Runs, key: str) -> str:
    run = runs["streaming-story"]
    ours = ", while our own trends find a topic for it by pooling the periods"
    return cause(
        "Our data",
        f"health is a minor theme here (its seed words are {run['seed_share']:.1%} of the tokens), so CoSAC finds it "
        f"in only {run['local_periods']} of {run['n_periods']} periods and none of SDM's topics has it in more than "
        f"{run[key]['most_periods']}{ours if periods_on_theme(runs['streaming-trend']['story']) else ''}",
        [run["local_periods"] < run["n_periods"] / 2, run[key]["most_periods"] < 5],
    )


def sddm_perplexity(runs: Runs, published: bool) -> str:
    real, simulated = _sddm_to_best(runs, published, "perplexity")
    return cause(
        "The scale",
        "our shards are too small for CoSAC, and SDDM's perplexity ÷ the better of SDM's and DM's goes "
        f"{_course(real, 2)} passages, and in simulations {_course(simulated, 2)} documents",
        [*(one.iloc[0] > one.iloc[-1] for one in (real, simulated)), min(real.iloc[-1], simulated.iloc[-1]) < 1],
    )


def sddm_time(runs: Runs, published: bool) -> str:
    real, simulated = _sddm_to_best(runs, published, "seconds")
    smallest = shard_sweeps(runs)[0].query("method == 'sddm' and published == @published").nsmallest(1, "shard_size")
    return cause(
        "The scale",
        "with small shards the serial matching takes most of the time, and on "
        f"{runs.settings('causes-shards')['n_workers']} workers SDDM's critical path ÷ the shorter of SDM's and DM's "
        f"goes {_course(real, 1)} passages, and in simulations {_course(simulated, 1)} documents",
        [
            *(one.iloc[0] > 1 > one.iloc[-1] for one in (real, simulated)),
            *(smallest.serial_seconds > smallest.seconds / 2),
        ],
    )


def sddm_count(runs: Runs, published: bool) -> str:
    """A short stream whose shards are as small as the long one's tells the effect of length from that of size."""
    rows = runs.rows("causes-shards").query("published == @published")
    cuts = rows.pivot_table("found", ["every", "n_periods", "shard_size"], "method").reset_index()
    whole, thinned = cuts[cuts.every == 1], cuts[cuts.every > 1]
    if whole.empty or thinned.empty:
        return ""
    long, short, control = whole.iloc[-1], whole.iloc[0], thinned.iloc[0]
    return cause(
        "Our data",
        "SDDM's gain for a match falls as the stream grows and its gain for a birth does not, so it finds "
        f"{long.sddm:.0f} topics in our {long.n_periods:.0f} periods but {control.sddm:.0f} in {control.n_periods:.0f} "
        f"with shards as small, and with all the passages in {short.n_periods:.0f} periods SDM, DM and SDDM find "
        f"{listed(short[['sdm', 'dm', 'sddm']])}",
        [
            abs(control.shard_size / long.shard_size - 1) < 0.1,
            long.sddm > 2 * control.sddm,
            *((short[["sdm", "dm"]] / short.sddm - 1).abs() <= 0.25),
        ],
    )


def identity(rows: pd.DataFrame) -> str:
    """For the published settings. Our defaults differ from them in the concentrations alone."""
    tau0, tau1, _ = SDM._published
    margin = tau0 + tau1 - (tau0**2 + tau1**2) ** 0.5
    ours = rows[~rows.published].groupby("estimator").rand_index.median()
    return cause(
        "The claim",
        f"at SDM's published concentrations a perfect match gains only {margin:.2f} more than an unrelated one, so "
        f"popularity decides, and the same local topics and gains with larger concentrations reach {ours.min():.2f}",
        ours >= 0.98,
    )


def _sddm_to_best(runs: Runs, published: bool, column: str) -> list[pd.Series]:
    """On real and on simulated documents, by the size of a shard."""
    tables = (
        rows[rows.published == published].pivot_table(column, "shard_size", "method") for rows in shard_sweeps(runs)
    )
    return [table.sddm / table[["sdm", "dm"]].min(axis=1) for table in tables]


def _course(ratios: pd.Series, digits: int) -> str:
    (small, first), *_, (large, last) = ratios.items()
    return f"from {first:.{digits}f} to {last:.{digits}f} as a shard grows from {small:,.0f} to {large:,.0f}"
