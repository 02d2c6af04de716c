"""MiFM's time on one core: a genetics fit, and its growth with the number of rows."""

from pathlib import Path
from typing import Any

from polytopic.experiments.benchmarks.timing import median_time
from polytopic.experiments.datasets.genetics import data_sets, split
from polytopic.interactions.mifm import MiFMClassifier, MiFMRegressor
from polytopic.simulate import simulate_interactions


def measure(inputs: list[Path], *, n_rows: int, n_variables: int, seed: int) -> dict[str, Any]:
    """Equal rows are fitted as one, so growth is measured on continuous variables, whose rows all differ."""
    rows: list[dict[str, Any]] = []
    short = MiFMRegressor(n_sweeps=100, burn_in=60, n_starts=1, n_chains=1, random_state=seed, n_jobs=1)
    tables = [
        simulate_interactions(size, n_variables, kind="positive", random_state=seed) for size in (n_rows, 10 * n_rows)
    ]
    short.fit(tables[0].frame, tables[0].y)  # Compiles.
    classifier = MiFMClassifier(random_state=seed, n_jobs=1)
    for kind, _, table in data_sets(inputs, 1):
        train, _, y, _ = split(table, seed)
        rows.append({"data": kind, "seconds": median_time(classifier.fit, train, y)[1]})
    small, large = (median_time(short.fit, table.frame, table.y)[1] for table in tables)
    data = (
        f"One core. Defaults on the first {'Himmelstein' if inputs else 'simulated'} genetics set of each kind; "
        f"100 sweeps on {n_rows:,} and {10 * n_rows:,} simulated rows of {n_variables} continuous variables"
    )
    figures = {"seconds": max(row["seconds"] for row in rows), "rows_ratio": large / small}
    return {"rows": rows, "figures": {"mifm": figures}, "data": data}
