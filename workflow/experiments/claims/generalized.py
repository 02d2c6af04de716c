"""What the talk's four triangles say of GDM and Generalized GDM."""

from collections.abc import Iterator

from experiments.claims.verdict import Claim
from experiments.generalized.summary import errors
from experiments.phrases import rounded
from experiments.tidy import Runs


def claims(runs: Runs) -> Iterator[Claim]:
    cases, data = runs["generalized-triangles"]["rows"], "Simulated: a skewed triangle, without word noise"
    old, new = ([case for case in cases if case["generalized"] == which] for which in (False, True))

    def measured(chosen: list[dict]) -> str:
        return "; ".join(f"{case['error']:.1%} of the shortest edge at α = {case['alpha']:g}" for case in chosen)

    yield Claim(
        "On a skewed simplex, GDM works at small α and fails at α = 1",
        "two pictures",
        measured(old),
        data,
        "its error is under 10% below α = 1, and above that from α = 1",
        all((case["error"] < 0.1) == (case["alpha"] < 1) for case in old),
    )
    yield Claim(
        "Generalized GDM recovers a skewed simplex at α = 1 and α = 5",
        "two pictures",
        measured(new),
        data,
        "each error is under 10%",
        [case["error"] < 0.1 for case in new],
    )
    rows, data = errors(runs)
    distances = rows.query("alpha >= 1").pivot_table("distance", ["alpha", "seed"], "key")
    ratios = distances[["generalized_gdm", "generalized_gdm_free"]].div(distances.gdm, axis=0)
    told, estimated = ratios.max()
    yield Claim(
        "Generalized GDM works for any α and any simplex",
        "stated, without figures",
        f"its error is at most {rounded(told)} of GDM's when told α, and {rounded(estimated)} with α estimated",
        data,
        "for each α from 1, each seed, and α told or estimated, its error is under half of GDM's",
        (ratios < 0.5).groupby("alpha").all(),
    )
