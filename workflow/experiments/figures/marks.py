"""Marks that several figures share."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator


def panels(count: int, width: float, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    """A row of `count` axes in a figure of that many inches."""
    figure = Figure(figsize=(width, height))
    return figure, list(figure.subplots(1, count, squeeze=False, **options)[0])


def spread(axes: Axes, rows: pd.DataFrame, x: str, y: str, **style: Any) -> None:
    """The median over seeds as a line, and their range as a band."""
    values = rows.groupby(x)[y]
    (line,) = axes.plot(values.median().index, values.median(), **style)
    axes.fill_between(values.min().index, values.min(), values.max(), color=line.get_color(), alpha=0.14, lw=0)


def log_axis(axes: Axes, which: str, ticks: Iterable[float] | None = None) -> None:
    """A logarithmic axis labelled in plain numbers. Call it after drawing."""
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_view_interval()
    if ticks is None:
        axis.set_major_locator(LogLocator(subs=(1,) if high / low > 300 else (1, 2, 5), numticks=20))
    else:
        axis.set_ticks(sorted(set(ticks)))
        axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.6f}".rstrip("0").rstrip(".")))
    axis.set_minor_formatter(NullFormatter())


def legend_below(figure: Figure, columns: int) -> None:
    """One legend for all the axes, each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    options: Any = {"loc": "lower center", "ncols": columns, "handlelength": 2.6}
    legend = figure.legend(entries.values(), entries.keys(), **options)
    for handle in legend.legend_handles:
        if handle is not None and hasattr(handle, "set_sizes"):
            handle.set_sizes([30])
            handle.set_alpha(1)
