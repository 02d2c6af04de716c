"""The talk's genetics table."""

import pandas as pd

from polytopic.experiments import published
from polytopic.experiments.figures.page import Page
from polytopic.experiments.tidy import Runs

KINDS = {"fiveway": "5-way", "fivewayNoLow": "5-way, no low orders"}


def accuracies(page: Page, runs: Runs) -> tuple[pd.DataFrame, str]:
    """Test accuracy by kind and data set (rows) and method (columns, the talk's first), and the data's description."""
    rows = runs.stacked("genetics")
    rows["method"] = rows.prefix + rows.key.map(page.label)
    order = [name for name in dict.fromkeys([*published.GENETICS.index, *rows.method]) if name in set(rows.method)]
    simulated = runs[f"genetics-{rows.key.iloc[0]}"]["simulated"]
    source = "Simulated genetics" if simulated else "The genetics data of Himmelstein, Greene and Moore (2011)"
    data = f"{source}: {rows.set.groupby(rows.kind).nunique().min()} set(s) of each kind, split 70/30"
    return rows.pivot_table("accuracy", ["kind", "set"], "method")[order], data


def table(page: Page, runs: Runs) -> None:
    scores, data = accuracies(page, runs)
    rows = scores.melt(ignore_index=False).groupby(["method", "kind"], sort=False).value
    summary = rows.agg(accuracy="mean", standard_error="sem").reset_index()
    reference = published.GENETICS.stack().to_dict()
    summary["published"] = [reference.get(key) for key in zip(summary.method, summary.kind, strict=True)]
    page.csv("genetics", summary.assign(data=data, scale=page.scale))

    shown = pd.DataFrame({"Method": scores.columns})
    for kind, title in KINDS.items():
        part = summary[summary.kind == kind]
        errors = ["" if pd.isna(error) else f" ± {error:.3f}" for error in part.standard_error]
        shown[title] = [f"{mean:.3f}{error}" for mean, error in zip(part.accuracy, errors, strict=True)]
        shown[f"Published: {title}"] = ["" if pd.isna(value) else f"{value:.3f}" for value in part.published]
    note = (
        "Mean test accuracy ± its standard error over the data sets. The published columns are the talk's, on the "
        "Himmelstein data. The talk's rows use its settings where they are known; see docs/methods.md."
    )
    page.markdown("genetics", "Finding interactions between genes", f"{data}.", shown, note)
