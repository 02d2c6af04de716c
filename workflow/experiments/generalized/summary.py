"""The sweep over α, summarised for its figure and claims."""

import pandas as pd

from experiments.tidy import Runs


def errors(runs: Runs) -> tuple[pd.DataFrame, str]:
    """The rows of the sweep, and a description of its data."""
    rows, simplex = runs.stacked("alpha"), runs.settings("alpha-gdm")["simplex"]
    data = "V = {n_dimensions:,}, K = {n_vertices}, M = {n_points:,}, N = {length:,}".format(**simplex)
    return rows, f"Simulated: {data}, vertices shrunk toward their centre by U(0.5, 1)"
