"""The propositions and theorems."""

from collections.abc import Iterator

import pandas as pd

from experiments.claims.verdict import Claim, cause
from experiments.phrases import in_symbols
from experiments.tidy import Runs


def claims(runs: Runs) -> Iterator[Claim]:
    error = runs["geometry-pictures"]["polytope"]["proportion_error"]
    yield Claim(
        "Projection onto the polytope gives a document's topic proportions",
        "stated",
        f"largest error {error:.0e}",
        "points of a simulated triangle",
        "every proportion is within 1e-8 of the truth",
        [error < 1e-8],
    )
    yield _subspace(runs)
    yield from _consistency(runs)
    yield from _coverage(runs)
    yield from _scan(runs)


def _at_largest(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.n_documents == rows.n_documents.max()]


def _subspace(runs: Runs) -> Claim:
    rows = _at_largest(pd.DataFrame(runs["geometry-subspace"]["rows"]))
    angles = rows.groupby("alpha").k_means_angle.median()
    return Claim(
        "Weighted k-means centroids span the weighted low-rank subspace",
        "proposition, under mild relaxations",
        "largest angle " + ", ".join(f"{angle:.1f}° at α = {alpha}" for alpha, angle in angles.items()),
        f"simulated LDA, M = {rows.n_documents.max():,}",
        "for each α, the median largest principal angle is under 5°",
        angles < 5,
        _with_more_documents(runs.rows("causes-subspace"), rows[rows.alpha.isin(angles.index[angles >= 5])]),
    )


def _with_more_documents(larger: pd.DataFrame, failing: pd.DataFrame) -> str:
    if larger.empty:
        return ""
    return cause(
        "The scale",
        f"noise still turns the low-rank subspace {failing.truth_angle.median():.1f}° from the true topics' own, and "
        f"with M = {larger.n_documents.max():,} the centroids' angle falls to {larger.k_means_angle.median():.1f}°",
        [set(failing.alpha) <= set(larger.alpha), *(larger.k_means_angle < 5)],
    )


def _consistency(runs: Runs) -> Iterator[Claim]:
    rows = pd.DataFrame(runs["geometry-consistency"]["rows"]).query("covered")
    statements = {
        "gdm": "GDM is consistent if the polytope is equilateral or α → 0",
        "scan": "CoSAC's topics and their number are consistent as M → ∞",
    }
    for estimator, statement in statements.items():
        own = rows[rows.estimator == estimator]
        first = own[own.n_documents == own.n_documents.min()].groupby("label").error.median()
        cases = _at_largest(own).assign(exact=lambda rows: rows.found == rows.n_topics).groupby("label")
        last, exact = cases.error.median(), cases.exact.all()
        yield Claim(
            statement,
            "theorem",
            "; ".join(f"{label}: error {first[label]:.1%} → {error:.2%}" for label, error in dict(last).items()),
            f"points of the true polytope, M = {own.n_documents.min():,} → {own.n_documents.max():,}",
            "in each case the median error at least halves, ends under 5% of the shortest edge, and K is exact",
            ((last <= first / 2) & (last < 0.05) & exact).all(),
        )


def _coverage(runs: Runs) -> Iterator[Claim]:
    run, settings = runs["geometry-coverage"], runs.settings("geometry-coverage")
    trials = pd.DataFrame(run["trials"])
    data = f"{len(trials)} random simplices, K in {settings['dimensions']}"
    covers = trials.uncovered == 0
    for name, column, bound in (
        ("ω₂ as printed (the greatest angle between topics)", "separates_on_slide", "proposition"),
        ("ω₂ from the least angle between topics", "separates", "the proposition, with min for max"),
    ):
        yield Claim(
            f"Cones with ω in (ω₁, ω₂) cover the polytope, one vertex in each: {name}",
            bound,
            f"covered in {covers.sum()}; one vertex in each cone in {trials[column].sum()}",
            data,
            "for each simplex, cones just above ω₁ cover every point, and just below ω₂ hold one vertex each",
            (covers & trials[column]).all(),
            cause(
                "The claim",
                "the slide seems to misprint max for min, since a cone as wide as the greatest angle holds other "
                f"vertices, and the least angle separates them in {trials.separates.sum()} of the same simplices",
                covers & trials.separates,
            ),
        )
    apart = trials[trials.separating >= 1]
    yield Claim(
        "Topics at right angles or wider make (ω₁, 1) a valid range",
        "stated",
        f"ω₁ is at most {apart.covering.max():.2f}",
        f"the {len(apart)} such simplices among those",
        "for each, ω₁ < 1 and cones just above it cover every point",
        ((apart.covering < 1) & (apart.uncovered == 0)).all(),
    )
    spheres = trials.dropna(subset="with_sphere")
    yield Claim(
        "With a sphere, narrower cones suffice: ω₃ < ω₁",
        "proposition",
        f"median ω₃ = {spheres.with_sphere.median():.2f} against ω₁ = {spheres.covering.median():.2f}",
        f"the {len(spheres)} of those simplices where a sphere can cut every edge and hold no vertex",
        "for each, ω₃ < ω₁ and cones just above ω₃ cover every point outside the sphere",
        ((spheres.with_sphere < spheres.covering) & (spheres.uncovered_with_sphere == 0)).all(),
    )
    yield Claim(
        "ω₃ → 0 as the sphere grows to the vertices",
        "stated for R_min ≈ R_max",
        f"ω₃ is at most {max(run['closing_sphere']):.0e} at R = 0.99 R_min",
        f"the formula for ω₃, on regular simplices with K in {settings['dimensions']}",
        "for each K, ω₃ < 0.001",
        max(run["closing_sphere"]) < 0.001,
    )
    share = settings["min_share"]
    allowance = 4 * (share * (1 - share) / settings["size"]) ** 0.5
    yield Claim(
        "Cones wider than ω_λ each hold a share λ of the documents",
        "proposition",
        f"the smallest cone holds {trials.smallest_cone.min():.1%} for λ = {share:.0%}",
        data,
        "for each simplex, the smallest cone holds λ, less four standard errors of sampling",
        trials.smallest_cone.min() >= share - allowance,
    )


def _scan(runs: Runs) -> Iterator[Claim]:
    picture, drawn = runs["geometry-pictures"]["cones"], runs.settings("geometry-pictures")
    n_topics = len(drawn["topics"])
    yield Claim(
        "K narrow cones leave the polytope partly uncovered, and a sphere completes the cover",
        "two pictures",
        f"the scan needs {picture['needed_alone']} cones alone, and {picture['needed_with_sphere']} with the sphere",
        f"points of a simulated triangle, ω = {drawn['cones']['width']}",
        "it needs more than K cones alone, and K with the median sphere",
        picture["needed_alone"] > n_topics == picture["needed_with_sphere"],
    )
    settings, iterations = runs.settings("geometry-iterations"), runs["geometry-iterations"]["iterations"]
    yield Claim(
        "With ω = 0.6 and the median sphere, the scan ends after K cones",
        "30 iterations for K = 30",
        f"{iterations} iterations",
        f"simulated without word noise: {in_symbols(settings)}",
        "the number of iterations is K",
        [iterations == settings["n_topics"]],
    )
    rows = pd.DataFrame(runs["geometry-ablation"]["rows"])
    data = f"simulated LDA: {in_symbols(runs.settings('geometry-ablation')['simulation'])}"
    yield Claim(
        "Mean shift steadies the estimate of a topic's direction",
        "stated",
        f"{rows.shifted_angle.mean():.1f}° from the truth, against {rows.tip_angle.mean():.1f}° without",
        data,
        "for each seed, the mean angle to the true directions falls",
        (rows.shifted_angle < rows.tip_angle).all(),
    )
    yield Claim(
        "Ignoring cones under λ = 0.001 of the documents removes the outliers",
        "recommended",
        f"cones {rows.cones.tolist()}, kept {rows.found.tolist()}",
        data,
        "for each seed, the cones kept number K (a cone also needs 10 documents)",
        (rows.found == rows.n_topics).all(),
    )
