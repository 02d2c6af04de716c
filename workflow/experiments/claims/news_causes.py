"""Why the claims of the talk's news table fail, where they do. `table` has that table's means, by method."""

import pandas as pd

from experiments.claims.verdict import cause
from experiments.tidy import Runs


def hdp(runs: Runs) -> tuple[bool, str]:
    return False, ""


def readable(runs: Runs, table: pd.DataFrame, whole: pd.DataFrame) -> str:
    """`whole` has each method's `overlap` on the whole real corpus."""
    if (refitted := runs.rows("causes-refitted")).empty:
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
