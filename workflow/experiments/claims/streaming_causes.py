"""Why the claims of the talk's streaming half fail, where they do. `published` says with which settings."""

import pandas as pd

from experiments.claims.verdict import cause
from experiments.phrases import listed
from experiments.streaming.story import periods_on_theme
from experiments.tidy import Runs
from polytopic.matching.sdm import SDM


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
