"""One topic's words through the periods."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from experiments.figures.page import INK, RED, Page
from experiments.streaming.story import TOP_WORDS
from experiments.tidy import Record

_COLUMNS, _LINES = 8, 8


def draw(page: Page, name: str, method: str, story: Record, data: str) -> None:
    table = pd.DataFrame(story["probabilities"], index=story["words"], columns=story["periods"])
    figure = Figure(figsize=(10, 6.8))
    lists, lines = figure.subplots(2, 1, height_ratios=(1.15, 1))
    _word_lists(lists, table)
    for word in (table.max(axis=1) - table.min(axis=1)).nlargest(_LINES).index:
        lines.plot(table.loc[word], marker=".", label=word)
    lines.set(title="The words that change the most", xlabel="period", ylabel="probability", ylim=(0, None))
    lines.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))
    lines.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    lines.legend(loc="upper left", bbox_to_anchor=(1, 1))
    foot = (
        f"{data}. Topic {story['topic']}: the one that ever gives the most weight to "
        f"{', '.join(story['seed_words'])}. Only the periods that hold it are marked."
    )
    page.figure(name, figure, f"A topic of {method} over time", foot)


def _word_lists(axes: Axes, table: pd.DataFrame) -> None:
    shown = table.columns[np.unique(np.linspace(0, table.shape[1] - 1, _COLUMNS).round().astype(int))]
    earlier = None
    for x, period in enumerate(shown):
        words = table[period].nlargest(TOP_WORDS).index
        axes.text(x, 0, str(period), ha="center", va="center", weight="bold")
        for y, word in enumerate(words, 1):
            colour = RED if earlier is not None and word not in earlier else INK
            axes.text(x, y + 0.2, word, ha="center", va="center", color=colour, size=8.5)
        earlier = words
    axes.set(title=f"Top {TOP_WORDS} words; red if not in the column before")
    axes.set(xlim=(-0.5, len(shown) - 0.5), ylim=(TOP_WORDS + 1, -0.7))
    axes.set_axis_off()
