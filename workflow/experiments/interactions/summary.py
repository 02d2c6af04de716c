"""MiFM's runs, summarised for its figures and claims."""

from collections.abc import Callable

import pandas as pd

from experiments import published
from experiments.tidy import Record, Runs


def accuracies(runs: Runs, label: Callable[[str], str]) -> tuple[pd.DataFrame, str]:
    """Test accuracy by kind and data set (rows) and method (columns, the talk's first), and the data's description."""
    rows = runs.stacked("genetics")
    rows["method"] = rows.prefix + rows.key.map(label)
    order = [name for name in dict.fromkeys([*published.GENETICS.index, *rows.method]) if name in set(rows.method)]
    simulated = runs[f"genetics-{rows.key.iloc[0]}"]["simulated"]
    source = "Simulated genetics" if simulated else "The genetics data of Himmelstein, Greene and Moore (2011)"
    data = f"{source}: {rows.set.groupby(rows.kind).nunique().min()} set(s) of each kind, split 70/30"
    return rows.pivot_table("accuracy", ["kind", "set"], "method")[order], data


def recoveries(runs: Runs) -> tuple[pd.DataFrame, str]:
    """For each planted interaction, whether it is among as many of the strongest as were planted; and the data."""
    fits = runs.stacked("planted")
    rows = [
        {
            "kind": fit["key"],
            "seed": fit["seed"],
            "order": len(planted),
            "recovered": planted in _top(fit),
            "subset_listed": any(set(row["variables"]) < set(planted) for row in fit["found"]),
            "run": fit["run"],
        }
        for fit in fits.to_dict("records")
        for planted in fit["planted"]
    ]
    table = runs.settings(f"planted-{fits.key.iloc[0]}")["table"]
    data = (
        f"Simulated: interactions of order {', '.join(map(str, table['orders']))} planted together among "
        f"{table['n_variables']} variables, {table['n_rows']:,} rows"
    )
    return pd.DataFrame(rows), data


def retail(runs: Runs) -> tuple[Record, str]:
    """The retail run, and the description of its data."""
    run = runs[runs.named("retail")[0]]
    source = "Simulated sales" if run["simulated"] else "Corporación Favorita (Kaggle)"
    return run, "{}: {rows:,} daily counts of {stores} stores in {cities} cities".format(source, **run["size"])


def as_products(found: list[Record]) -> str:
    """Interactions in words."""
    return "; ".join(" × ".join(row["variables"]) for row in found) or "no interaction"


def _top(fit: dict) -> list[list[str]]:
    return [row["variables"] for row in fit["found"][: len(fit["planted"])]]
