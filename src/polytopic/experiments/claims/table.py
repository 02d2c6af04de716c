"""The `claims` target."""

import pandas as pd

from polytopic.experiments.claims import geometry, news, simulations, streaming
from polytopic.experiments.claims.verdict import RULE, Claim
from polytopic.experiments.figures.page import Page
from polytopic.experiments.tidy import Runs

_WITHOUT_EXPERIMENT = [
    Claim("Generalized GDM recovers any simplex at any α", "pictures at α = 1 and α = 5"),
    Claim("MiFM finds a four-way interaction in retail sales", "a plot of its coefficients"),
    Claim("MiFM finds five-way epistasis where FM cannot", "accuracy 0.775 against 0.501"),
    Claim("MiFM is the most accurate on epistasis without low orders", "0.649; the best other method 0.628"),
]


def draw(page: Page, runs: Runs, *, corpus: dict[str, str], streaming_corpora: dict[str, str]) -> None:
    parts = {
        "Geometry": list(geometry.claims(runs)),
        "Simulations": list(simulations.claims(runs)),
        "News": list(news.claims(runs.scores(f"news_{corpus['key']}"), corpus)),
        "Streaming": list(streaming.claims(runs, streaming_corpora)),
        "Parts of the talk that have no experiment here": _WITHOUT_EXPERIMENT,
    }
    table = pd.DataFrame(
        {
            "claim": claim.claim,
            "published": claim.published,
            "measured": claim.measured,
            "data": claim.data and f"{claim.data} ({page.scale} scale)",
            "verdict": claim.verdict,
        }
        for claims in parts.values()
        for claim in claims
    )
    page.csv("claims", table)
    tally = ", ".join(f"{verdict}: {count}" for verdict, count in table.verdict.value_counts().items())
    blocks: list[str | pd.DataFrame] = [f"{RULE} The thresholds are this project's.", f"Verdicts: {tally}."]
    for heading, claims in parts.items():
        shown = pd.DataFrame(map(_readable, claims))
        blocks += [f"## {heading}", shown.loc[:, (shown != "").any()]]
    page.markdown("claims", "The talk's claims", *blocks)


def _readable(claim: Claim) -> dict[str, str]:
    passed = f" ({sum(claim.outcomes)} of {len(claim.outcomes)} pass)" if claim.outcomes else ""
    return {
        "Claim": claim.claim,
        "Verdict": f"**{claim.verdict}**",
        "Published": claim.published,
        "Measured": claim.measured,
        "Checks": claim.test + passed,
        "Data": claim.data,
    }
