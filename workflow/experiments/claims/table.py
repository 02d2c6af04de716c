"""The `claims` target."""

from itertools import chain

import pandas as pd

from experiments.claims import generalized, geometry, interactions, news, overview, scales, simulations, streaming
from experiments.claims.needs import require_methods
from experiments.claims.summary import INTRODUCTION, summary
from experiments.claims.verdict import CAUSES, RULE, Claim
from experiments.figures.page import Page
from experiments.slides import read_slides
from experiments.tidy import Runs


def draw(page: Page, runs: Runs, *, slides: str, corpus: str, streaming_corpora: dict[str, str]) -> None:
    require_methods(runs.records)
    parts = {
        "Research summary": list(overview.claims(runs)),
        "Geometry": list(geometry.claims(runs)),
        "Simulations": list(simulations.claims(runs)),
        "News": list(news.claims(runs, corpus)),
        "Streaming": list(streaming.claims(runs, streaming_corpora)),
        "Generalized GDM": list(generalized.claims(runs)),
        "Interactions": list(interactions.claims(runs, page.label)),
    }
    table = pd.DataFrame(
        {
            "claim": claim.claim,
            "published": claim.published,
            "measured": claim.measured + claim.count,
            "data": claim.data and f"{claim.data} ({page.scale} scale)",
            "verdict": claim.verdict,
            "cause": claim.shown_cause,
        }
        for claims in parts.values()
        for claim in claims
    )
    page.csv("claims", table, with_origin=False)  # Its columns are fixed; the page gives the origin.
    tally = ", ".join(f"{verdict}: {count}" for verdict, count in table.verdict.value_counts().items())
    blocks: list[str | pd.DataFrame] = [
        f"Verdicts: {tally}. {INTRODUCTION}",
        summary(table, chain.from_iterable(read_slides(slides).values())),
        "## How claims are judged",
        f"{RULE} The thresholds are this project's.",
        scales.RULE,
        CAUSES,
    ]
    for heading, claims in parts.items():
        shown = pd.DataFrame(map(_readable, claims))
        blocks += [f"## {heading}", shown.loc[:, (shown != "").any()]]
    page.markdown("claims", "The talk's claims", *blocks)


def _readable(claim: Claim) -> dict[str, str]:
    return {
        "Claim": claim.claim,
        "Verdict": f"**{claim.verdict}**{claim.count}",
        "Cause": claim.shown_cause,
        "Published": claim.published,
        "Measured": claim.measured,
        "Checks": claim.test,
        "Data": claim.data,
    }
