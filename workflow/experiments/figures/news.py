"""The `news` target: the talk's New York Times tables, on whichever corpus was run."""

import numpy as np
import pandas as pd

from experiments import published
from experiments.figures import news_topics
from experiments.figures.page import Page
from experiments.phrases import duration, news_data, timing_note
from experiments.tidy import Runs

_DECIMALS = {"found": 0, "perplexity": 0, "coherence": 0, "npmi": 3, "diversity": 2}
_HEADINGS = {
    "found": "K",
    "perplexity": "Perplexity",
    "coherence": "Coherence",
    "npmi": "NPMI",
    "diversity": "Diversity",
}


def draw(page: Page, runs: Runs, *, stem: str, corpus: str, themes: dict[str, list[str]]) -> None:
    scores = runs.timed("news")
    data = news_data(scores, corpus)
    _results(page, stem, scores, data)
    news_topics.table(page, f"{stem}_topics", scores.query("method == 'cosac'").iloc[0], themes, data)


def _results(page: Page, stem: str, scores: pd.DataFrame, data: str) -> None:
    methods = scores.groupby("method", sort=False)
    columns = [*_DECIMALS, "seconds", "loading_seconds"]
    means, deviations = methods[columns].mean(), methods[columns].std()
    labels = pd.Series(means.index.map(page.label), index=means.index, name="method")
    reference = published.NEWS.reindex(means.index)

    table = pd.concat([labels, means, deviations.add_suffix("_sd"), reference.add_prefix("published_")], axis=1)
    table.columns = table.columns.str.replace("found", "k")
    page.csv(
        stem,
        table.assign(run=methods.run.agg(list), data=data, published_data=published.NEW_YORK_TIMES, scale=page.scale),
    )

    shown = pd.DataFrame({"Method": labels})
    for column, decimals in _DECIMALS.items():
        cells = zip(means[column], deviations[column], strict=True)
        shown[_HEADINGS[column]] = [_with_spread(mean, deviation, decimals) for mean, deviation in cells]
    shown["Time"] = means.seconds.map(duration)
    for column in ("found", "perplexity", "coherence"):
        shown[f"*Published {_HEADINGS[column]}*"] = reference[column].map("*{:,.0f}*".format, na_action="ignore")
    shown["*Published Time*"] = reference.seconds.map(lambda time: f"*{duration(time)}*", na_action="ignore")
    budgets = [
        f"{page.label(str(method))} ran {settings['sweeps']} sweeps "
        + (f"from {settings['initial_k']} topics." if "initial_k" in settings else "and was told K.")
        for method, settings in methods.settings.first().items()
        if "sweeps" in settings
    ]
    floor = means.perplexity.get("frequencies", np.inf)
    unfit = [
        f"{page.label(method)} scores worse than word frequencies." for method in means.index[means.perplexity > floor]
    ]
    page.markdown(
        stem,
        "The talk's news table",
        f"Measured on: {data}. The columns in italics are the talk's, on: {published.NEW_YORK_TIMES}.",
        shown,
        " ".join(
            [
                f"Means over {scores.seed.nunique()} seed(s), ± the standard deviation where it shows.",
                *budgets,
                "A sampler that runs longer may score better.",
                *unfit,
                timing_note(scores),
            ]
        ),
        "Perplexity is by document completion, and coherence is UMass over the top 20 words. The talk scored "
        "perplexity otherwise, so compare orderings and ratios, not values.",
    )


def _with_spread(mean: float, deviation: float, decimals: int) -> str:
    shows = not pd.isna(deviation) and round(deviation, decimals) > 0
    return f"{mean:,.{decimals}f}" + (f" ± {deviation:,.{decimals}f}" if shows else "")
