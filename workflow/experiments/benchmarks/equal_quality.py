"""The headline: the time that the sampler needs to reach our perplexity, over our own time."""

from typing import Any

import numpy as np

Row = dict[str, Any]


def speed_up_at_equal_quality(rows: list[Row]) -> dict[str, float]:
    """The least ratio over the seeds of a duel, under a name that says whether it is only a bound.

    A seed's first row is ours, with the defaults. The sampler's rows are those that have `sweeps`.
    """
    ratios = []
    for seed in {row["seed"] for row in rows}:
        ours, *others = (row for row in rows if row["seed"] == seed)
        seconds, bound = time_to_reach(ours["perplexity"], [row for row in others if "sweeps" in row])
        ratios.append((seconds / ours["seconds"], bound))
    ratio, bound = min(ratios)
    return {f"equal_quality{bound}": ratio}


def time_to_reach(perplexity: float, rows: list[Row]) -> tuple[float, str]:
    """When the fastest chain (there is one for each η) first has that perplexity; and whether that is only a bound.

    Perplexity falls about evenly in the logarithm of time, so that is the scale on which to interpolate.
    """
    reached = []
    for eta in {row["eta"] for row in rows}:
        seconds, scores = np.array([(row["seconds"], row["perplexity"]) for row in rows if row["eta"] == eta]).T
        if scores[0] <= perplexity:
            reached.append((seconds[0], "_at_most"))
        elif after := int(np.argmax(scores <= perplexity)):
            around = [after, after - 1]
            reached.append((np.exp(np.interp(perplexity, scores[around], np.log(seconds[around]))), ""))
    return min(reached, default=(max(row["seconds"] for row in rows if row["best"]), "_at_least"))
