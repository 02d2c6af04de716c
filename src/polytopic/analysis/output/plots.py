"""Figures for papers. They are made without pyplot, so they need no display and leave no state behind."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from polytopic._messages.options import option
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.output.sets import point_name
from polytopic.io.periods import period_index

try:
    from matplotlib import dates, figure, font_manager, rcParams, ticker
    from matplotlib.axes import Axes
except ImportError as error:
    raise ImportError("Figures need Matplotlib: pip install 'polytopic[plots]'") from error

_WIDTH, _ROW = 6.5, 0.22  # The width of a page's text and the height of one bar, in inches.
_INK, _FAINT, _GRID = "#0b5c9e", "#666666", "#e6e6e6"
_SIZE = 8.5
_DOTTED = 30  # A trend with more points has smaller dots.
_TOPICS, _TRENDS, _PANELS, _WORDS = 25, 6, 3, 5
_OTHER_SCRIPTS = ("Noto Sans CJK SC", "Noto Sans Thai", "Noto Sans Devanagari", "Arial Unicode MS", "Microsoft YaHei")


class Figure(figure.Figure):
    """One that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=120)
        return picture.getvalue()


def plot_topics(findings: Conclusions, places: Sequence[int] | None) -> Figure:
    """A bar for each topic's share, the largest first. A topic that the user has named also has its words."""
    shares = findings.average
    places = np.argsort(-shares, kind="stable")[:_TOPICS].tolist() if places is None else places
    columns = findings.label_columns(_WORDS)
    words = [", ".join(findings.state.rules.words[column].replace("_", " ") for column in own) for own in columns]
    names = [f"{findings.names[k]}: {words[k]}" if findings.names[k] else words[k] for k in places]
    page, (axes,) = _page(1, 1, 0.7 + _ROW * len(places))
    bars = axes.barh(range(len(places)), shares[places], 0.7, color=_INK)
    axes.bar_label(bars, [f"{share:.1%}" for share in shares[places]], padding=3, size=_SIZE - 1, color=_FAINT)
    _list(axes, [_title(findings.numbers[k], name, 60) for k, name in zip(places, names, strict=True)])
    axes.margins(x=0.16)
    axes.xaxis.set(major_locator=ticker.MaxNLocator(5, steps=[1, 2, 5, 10]), major_formatter=_percent("%"))
    axes.set_xlabel(f"Share of the documents{_part(len(places), len(shares))}", **_text())
    return page


def plot_trends(findings: Conclusions, places: Sequence[int] | None) -> Figure:
    """A panel for each topic. As in the report, periods are pooled where they hold few documents."""
    if (timeline := findings.usual_timeline) is None or timeline.firsts[0] == timeline.lasts[-1]:
        raise ValueError(f"A trend needs documents from several periods: fit them with {option('time')}.")
    places = np.argsort(-findings.average, kind="stable")[:_TRENDS].tolist() if places is None else places
    sizes, means, low, high = timeline.averages
    steady, is_thin = findings.at_constant_mix(timeline.codes, timeline.averages), timeline.is_thin
    times, highest = _times(findings, (timeline.firsts + timeline.lasts) // 2), timeline.highest
    n_columns = 1 if len(places) == 1 else 2
    n_rows = -(-len(places) // n_columns)
    page, panels = _page(n_rows, n_columns, 3.0 if len(places) == 1 else 0.5 + 1.6 * n_rows)
    for axes, place in zip(panels, places, strict=False):
        own: dict[str, Any] = {"color": _INK, "marker": "o", "markersize": 2.5 if len(times) <= _DOTTED else 1}
        top = _ceiling(np.fmax(means, steady)[~is_thin, place], high[~is_thin, place])
        axes.fill_between(times[~is_thin], low[~is_thin, place], high[~is_thin, place], color=_INK, alpha=0.18, lw=0)
        axes.plot(times[~is_thin], means[~is_thin, place], linewidth=1.3, **own)
        if not np.isnan(steady[:, place]).all():
            axes.plot(times[~is_thin], steady[~is_thin, place], color=_INK, linewidth=1, linestyle="--")
        axes.scatter(times[is_thin], means[is_thin, place].clip(max=top), 8, "white", edgecolors=_INK, clip_on=False)
        if (peak := highest[place]) is not None:
            axes.scatter(times[peak], means[peak, place], 40, "none", edgecolors=_INK)
        axes.set_title(
            _title(findings.numbers[place], findings.shown_names[place], 90 // n_columns), loc="left", **_text()
        )
        axes.update_datalim([(axes.convert_xunits(time), 0) for time in times[[0, -1]]])
        axes.set_ylim(0, top)
        axes.grid(axis="y", color=_GRID)
        axes.yaxis.set(major_locator=ticker.MaxNLocator(4, steps=[1, 2, 5, 10]), major_formatter=_percent("%"))
        _time_axis(axes, times)
    for axes in panels[len(places) :]:
        axes.remove()
    key = ["A ring marks the peak."]
    key += ["Hollow dots rest on few documents."] * bool(sizes[is_thin].any())
    key += ["Dashes hold the mix of groups constant."] * (not np.isnan(steady[:, places]).all())
    about = f"Each point is the mean of {point_name(findings, timeline)}, with its 95% interval."
    page.supxlabel(f"{about}\n{' '.join(key)}", color=_FAINT, **_text())
    page.supylabel("Share of the documents", **_text())
    return page


def plot_effects(findings: Conclusions, effects: pd.DataFrame, places: Sequence[int] | None) -> Figure:
    """A panel for each term, and in it a point and an interval for each topic. A point is filled where q < 0.05."""
    strongest = effects.estimate.abs().groupby(effects.topic).max().nlargest(_TOPICS).index
    shown = effects[effects.topic.isin(strongest if places is None else [findings.numbers[k] for k in places])]
    if shown.estimate.isna().all():
        raise ValueError("The table of effects has no estimate for these topics.")
    terms = shown.term.unique()
    topics = shown.groupby("topic").estimate.mean().sort_values(ascending=False).index
    names = [_title(topic, findings.shown_names[findings.numbers.index(topic)], 40) for topic in topics]
    n_rows, n_columns = -(-len(terms) // _PANELS), min(len(terms), _PANELS)
    page, panels = _page(n_rows, n_columns, 0.5 + n_rows * (0.6 + _ROW * len(topics)), sharex=True, sharey=True)
    for axes, term in zip(panels, terms, strict=False):
        own, rows = shown[shown.term == term].set_index("topic").reindex(topics), range(len(topics))
        axes.axvline(0, color=_FAINT, linewidth=0.8)
        axes.hlines(rows, own.low, own.high, color=_INK, linewidth=1.2)
        axes.scatter(own.estimate, rows, 20, np.where(own.q < 0.05, _INK, "white"), edgecolors=_INK, zorder=3)
        axes.set_title(textwrap.fill(str(term), 54 // n_columns), **_text())
        axes.grid(axis="y", color=_GRID)
        axes.tick_params(labelbottom=True)
        axes.xaxis.set(major_locator=ticker.MaxNLocator(7 - n_columns), major_formatter=_percent(""))
        _list(axes, names)
    for axes in panels[len(terms) :]:
        axes.remove()
    baseline = effects.attrs.get("baseline")
    what = f"Difference in share from {baseline}" if baseline else "Effect on the share"
    what += " of one unit more" * (bool(effects.attrs) and not baseline)
    key = f"Lines are 95% intervals, and filled points have q < 0.05{_part(len(topics), effects.topic.nunique())}"
    page.supxlabel(f"{what}, in percentage points\n{key}", **_text())
    return page


def _page(n_rows: int, n_columns: int, height: float, **sharing: Any) -> tuple[Figure, list[Axes]]:
    page = Figure((_WIDTH, height), dpi=200, layout="constrained")
    panels = list(page.subplots(n_rows, n_columns, squeeze=False, **sharing).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=_SIZE)
        axes.set_axisbelow(True)
    return page, panels


def _text() -> dict[str, Any]:
    """A user's `$` is no formula, and a script that the usual font lacks is taken from another."""
    others = sorted(set(_OTHER_SCRIPTS) & set(font_manager.get_font_names()))
    return {"size": _SIZE, "parse_math": False, "usetex": False, "family": [*rcParams["font.family"], *others]}


def _list(axes: Axes, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), names, **_text())
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _title(number: int, name: str, most: int) -> str:
    name = " ".join(name.split())
    if len(name) > most:
        name = name[:most].rpartition(", ")[0] or f"{name[: most - 1]}…"
    return f"{name} ({number})"


def _part(shown: int, total: int) -> str:
    return f" ({shown} of {total} topics)" * (shown < total)


def _percent(sign: str) -> ticker.Formatter:
    return ticker.FuncFormatter(lambda value, _: f"{round(100 * value, 10):g}{sign}".replace("-", "−"))


def _ceiling(values: np.ndarray, highs: np.ndarray) -> float:
    """The top of a trend's scale. A wide band runs off it, so that it does not flatten the line."""
    most = np.nanmax(values, initial=0.001)
    return float(np.clip(np.nanmax(highs, initial=0), 1.08 * most, 1.4 * most))


def _times(findings: Conclusions, periods: np.ndarray) -> np.ndarray:
    index = period_index(periods + (not findings.state.settings.timed), findings.state.settings.calendar.unit)
    return (index.to_timestamp() if isinstance(index, pd.PeriodIndex) else index).to_numpy()


def _time_axis(axes: Axes, times: np.ndarray) -> None:
    if times.dtype.kind == "M":
        locator = dates.AutoDateLocator(minticks=3, maxticks=7)
        axes.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))
        axes.xaxis.get_offset_text().set_fontsize(_SIZE)
    else:
        axes.xaxis.set(
            major_locator=ticker.MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]), major_formatter="{x:.0f}"
        )
