"""The talk's table of news topics: CoSAC's best match for each theme."""

import numpy as np
import pandas as pd

from experiments import published
from experiments.figures.page import Page


def table(page: Page, stem: str, fit: pd.Series, themes: dict[str, list[str]], data: str) -> None:
    topics: list[list[str]] = fit.top_words
    rows = [{"topic": number, "theme": "", "words": ", ".join(words)} for number, words in enumerate(topics)]
    chosen = {}
    for theme, seeds in themes.items():
        matches = [
            0 if row["theme"] else sum(1 / (3 + rank) for rank, word in enumerate(words) if word.lower() in seeds)
            for row, words in zip(rows, topics, strict=True)
        ]
        if max(matches) > 0:
            number = int(np.argmax(matches))
            rows[number]["theme"], chosen[theme] = theme, topics[number]
    page.csv(stem, pd.DataFrame(rows).assign(run=fit.run, data=data, scale=page.scale))
    page.markdown(
        stem,
        "CoSAC's topics",
        f"Measured on: {data}. Each column is the one of the {len(topics)} topics that best matches its theme's "
        "seed words in `workflow/config/news.yaml`; the themes are model-labelled. A theme that no topic matches is "
        "left out.",
        pd.DataFrame(chosen),
        f"## Published\n\nThe talk's table, on: {published.NEW_YORK_TIMES}.",
        pd.DataFrame({theme: words.split(", ") for theme, words in published.NEWS_TOPICS.items()}),
        "## Every topic",
        pd.DataFrame(rows)[["topic", "words"]],
        runs=[fit.run],
    )
