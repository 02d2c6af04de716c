"""The draw step: one style, and files that name their data and scale."""

import textwrap
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from polytopic._files import replacing
from polytopic.experiments.tidy import Runs

RED, BLUE, YELLOW, GREY, INK = "#d62728", "#1f5fbf", "#f2c200", "#9a9a9a", "#222222"

_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#ececec",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "savefig.dpi": 200,
}
_CHARACTERS_PER_INCH, _INCHES_PER_LINE = 16, 0.13


@dataclass(frozen=True)
class Page:
    """Where one scale's results go, and how each method is shown."""

    folder: str
    scale: str
    methods: dict[str, dict[str, Any]]

    def label(self, method: str) -> str:
        return self.methods[method]["label"]

    def figure(self, name: str, figure: Figure, title: str, data: str) -> None:
        """Save a figure under its title, with its data and scale at the foot."""
        width, height = figure.get_size_inches()
        foot = textwrap.wrap(f"{data} Scale:\N{NO-BREAK SPACE}{self.scale}.", int(width * _CHARACTERS_PER_INCH))
        strip = _INCHES_PER_LINE * (len(foot) + 1)
        figure.set_size_inches(width, height + strip)
        bottom = foot_top = strip / (height + strip)
        for legend in figure.legends:  # The layout engine makes room only for a legend at the very edge.
            legend.set_bbox_to_anchor((0.5, bottom))
            bottom = legend.get_window_extent().y1 / figure.bbox.height
        figure.set_layout_engine("constrained", rect=(0, bottom, 1, 1 - bottom), h_pad=0.06, w_pad=0.08)
        figure.suptitle(title)
        figure.text(0.5, foot_top / 2, "\n".join(foot), ha="center", va="center", fontsize=7.5, color="#555555")
        with replacing(Path(self.folder, "figures", f"{name}.png")) as scratch:
            figure.savefig(scratch, format="png", metadata={"Software": None})

    def csv(self, name: str, table: pd.DataFrame) -> None:
        self._write(f"{name}.csv", table.to_csv(index=False, float_format="%.6g", lineterminator="\n"))

    def markdown(self, name: str, title: str, *blocks: str | pd.DataFrame) -> None:
        """Save a page of paragraphs and tables, with its scale under the title."""
        parts = [block if isinstance(block, str) else _as_markdown(block) for block in blocks if len(block)]
        self._write(f"{name}.md", "\n\n".join([f"# {title}", f"Scale: {self.scale}.", *parts]) + "\n")

    def _write(self, name: str, text: str) -> None:
        with replacing(Path(self.folder, "tables", name)) as scratch:
            scratch.write_text(text, encoding="utf-8")


def _as_markdown(table: pd.DataFrame) -> str:
    rows: list[Any] = [table.columns, ["---"] * table.shape[1], *table.fillna("").to_numpy()]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in rows)


def draw(inputs: list[Path], output: Path, *, function: str, page: dict, settings: dict) -> None:
    """Call `function(page, runs, **settings)`, then leave the stamp `output`."""
    with matplotlib.rc_context(_STYLE):
        resolve_name(function)(Page(**page), Runs(inputs), **settings)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.touch()
