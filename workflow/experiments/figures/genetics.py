"""The talk's genetics table."""

import pandas as pd

from experiments import published
from experiments.datasets.genetics import KINDS
from experiments.figures.page import Page
from experiments.interactions.summary import accuracies
from experiments.tidy import Runs


def table(page: Page, runs: Runs) -> None:
    scores, data = accuracies(runs, page.label)
    rows = scores.melt(ignore_index=False).groupby(["method", "kind"], sort=False).value
    summary = rows.agg(accuracy="mean", standard_error="sem").reset_index()
    reference = published.GENETICS.stack().to_dict()
    summary["published"] = [reference.get(key) for key in zip(summary.method, summary.kind, strict=True)]
    used = runs.named("genetics")
    page.csv("genetics", summary.assign(run=pd.Series([used] * len(summary)), data=data, scale=page.scale))

    shown = pd.DataFrame({"Method": scores.columns})
    for kind, title in KINDS.items():
        part = summary[summary.kind == kind]
        errors = ["" if pd.isna(error) else f" ± {error:.3f}" for error in part.standard_error]
        shown[title] = [f"{mean:.3f}{error}" for mean, error in zip(part.accuracy, errors, strict=True)]
        shown[f"Published: {title}"] = ["" if pd.isna(value) else f"{value:.3f}" for value in part.published]
    note = (
        "Mean test accuracy ± its standard error over the data sets. The published columns are the talk's, on the "
        "Himmelstein data. The talk's rows use its settings where they are known; see docs/interactions.md."
    )
    page.markdown("genetics", "Finding interactions between genes", f"{data}.", shown, note, runs=used)
