"""One method against a rival that is told K, over the scored runs of the simulations."""

from pathlib import Path
from typing import Any

import pandas as pd

from experiments.runs import read_run


def measure(inputs: list[Path], *, method: str, against: str, min_documents: int) -> dict[str, Any]:
    """Each pair of fits is of the same corpus."""
    scored = pd.DataFrame(
        row | {"n_topics": run["steps"]["corpus"]["settings"]["points"][row["point"]]["n_topics"]}
        for run in map(read_run, inputs)
        for row in run["rows"]
        if row["n_documents"] >= min_documents
    ).set_index(["method", "study", "point", "seed"])
    rows = scored.loc[method, ["n_topics", "found", "distance"]].assign(rival_distance=scored.distance.loc[against])
    ratios, studies = rows.distance / rows.rival_distance, ", ".join(rows.index.unique("study")).replace("_", " ")
    figures = {
        "exact_k": (rows.found == rows.n_topics).mean(),
        "distance_to_rival": ratios.max(),
        "median_distance_to_rival": ratios.median(),
    }
    data = (
        f"The simulations' {len(rows)} corpora of {min_documents} documents or more ({studies}). The rival is the "
        "sweeps' own, told K and the true priors"
    )
    return {"rows": rows.reset_index().to_dict("records"), "figures": {method: figures}, "data": data}
