"""The talk's claims for MiFM."""

from collections.abc import Callable, Iterator

from experiments import published
from experiments.claims.verdict import SETTINGS, Claim, cause
from experiments.interactions.summary import accuracies, as_products, recoveries, retail
from experiments.tidy import Runs


def claims(runs: Runs, label: Callable[[str], str]) -> Iterator[Claim]:
    yield from _genetics(runs, label)
    run, data = retail(runs)
    errors = run["errors"]
    yield Claim(
        "MiFM finds the interaction city × store × weekday × week in retail sales",
        "a plot of its coefficients (private data)",
        f"it finds {as_products(run['found'])}",
        data,
        "that set, or the same without the city (which the store determines), has inclusion of at least 0.5",
        [not run["was_given"]],
    )
    yield Claim(
        "Interactions above the second order help to predict retail sales",
        "implied by that plot",
        "held-out RMSE: " + "; ".join(f"{name} {error:.4f}" for name, error in errors.items()),
        data,
        "MiFM's error is below FM's and the linear model's",
        errors["MiFM"] < min(errors["FM"], errors["Linear"]),
    )
    rows, data = recoveries(runs)
    shares = rows.groupby(["kind", "seed"], sort=False).recovered.all().groupby("kind", sort=False).mean()
    missed = rows[~rows.recovered]
    yield Claim(
        "MiFM selects interactions of any order",
        "stated",
        "all are at the top in " + "; ".join(f"{share:.0%} of runs ({kind})" for kind, share in shares.items()),
        f"{data}; our defaults",
        "for each kind of variable, the planted sets are the strongest found in 90% of the runs",
        shares >= 0.9,
        cause(
            "Our code",
            f"all {len(missed)} misses are of order {rows.order.max()}; in {missed.subset_listed.sum()} the set gave "
            f"way to its subsets, and in {(~missed.subset_listed).sum()} the chains did not find it",
            missed.order == rows.order.max(),
        ),
    )


def _genetics(runs: Runs, label: Callable[[str], str]) -> Iterator[Claim]:
    scores, data = accuracies(runs, label)
    means = scores.groupby("kind").mean().T
    rivals = [name for name in published.GENETICS.index if "MiFM" not in name and name in means.index]

    def compared(statement: str, kind: str, methods: list[str], test: str, checks: object) -> Claim:
        reference, measured = (
            "; ".join(f"{name} {table[kind][name]:.3f}" for name in methods if name in table.index)
            for table in (published.GENETICS, means)
        )
        return Claim(statement, reference, measured, data, test, checks)

    five, no_low = means.fiveway, means.fivewayNoLow
    variants = {
        name: kind for name, kind in zip(("MiFM₁", label("mifm")), SETTINGS.values(), strict=True) if name in five
    }
    for mifm, kind in variants.items():
        yield compared(
            f"MiFM finds five-way epistasis where FM cannot: {kind}",
            "fiveway",
            [*dict.fromkeys(["MiFM₁", mifm]), "FM"],
            "its accuracy is at least 0.2 above FM's",
            five[mifm] >= five["FM"] + 0.2,
        )
    if "MiFM_α" in five:
        yield compared(
            "MiFM_α is about as accurate as MiFM₁ on epistasis",
            "fiveway",
            ["MiFM₁", "MiFM_α"],
            "on each kind of epistasis, they differ by at most 0.02",
            [abs(kind["MiFM₁"] - kind["MiFM_α"]) <= 0.02 for kind in (five, no_low)],
        )
    blind = [name for name in ("FM", "Logistic", "SVM") if name in five]
    yield compared(
        "FM, logistic regression and an SVM do no better than chance on epistasis",
        "fiveway",
        blind,
        "on each kind of epistasis, each one's accuracy is at most 0.55",
        [kind[blind].max() <= 0.55 for kind in (five, no_low)],
    )
    yield compared(
        "A logistic regression on MiFM's interactions is as accurate as a random forest",
        "fiveway",
        ["Logistic MiFM₁", "RF"],
        "it is at most 0.01 lower",
        [five["Logistic MiFM₁"] >= five["RF"] - 0.01],
    )
    for mifm, kind in variants.items():
        yield compared(
            f"MiFM is the most accurate on epistasis without low orders: {kind}",
            "fivewayNoLow",
            [*dict.fromkeys(["MiFM₁", mifm]), str(no_low[rivals].idxmax())],
            "it is above the best of the talk's other methods",
            no_low[mifm] > no_low[rivals].max(),
        )
