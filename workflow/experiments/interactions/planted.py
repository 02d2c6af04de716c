"""Whether MiFM's defaults put planted interactions at the top of `interactions_`."""

from typing import Any

from polytopic.interactions.mifm import MiFMRegressor
from polytopic.simulate import simulate_interactions


def measure(threads: int, *, table: dict[str, Any], settings: dict[str, Any], seeds: list[int]) -> dict[str, Any]:
    """For each seed, the planted sets, and the strongest that were found."""
    rows = []
    for seed in seeds:
        truth = simulate_interactions(**table, random_state=seed)
        model = MiFMRegressor(random_state=seed, n_jobs=threads, **settings).fit(truth.frame, truth.y)
        found = model.interactions_.head(2 * len(truth.interactions)).to_dict("records")
        rows.append({"seed": seed, "planted": truth.interactions, "found": found, "r_hat": model.r_hat_})
    return {"rows": rows}
