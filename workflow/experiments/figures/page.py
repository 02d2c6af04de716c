"""The draw step: one style, and files that name their data, scale and origin."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from experiments.figures import origin
from experiments.recipes import resolve
from experiments.tidy import Record, Runs
from polytopic._runtime.files import replacing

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
    """Where one scale's results go, how each method is shown, and the runs that its tables are drawn from."""

    folder: str
    scale: str
    methods: dict[str, dict[str, Any]]
    runs: Runs = field(default_factory=lambda: Runs([]))

    def label(self, method: str) -> str:
        return self.methods[method]["label"]

    def style(self, method: str) -> dict[str, Any]:
        """A method's colour and marker, as Matplotlib's keywords."""
        return {"color": self.methods[method]["colour"], "marker": self.methods[method]["marker"]}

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

    def csv(self, name: str, table: pd.DataFrame, *, with_origin: bool = True) -> None:
        """Save a table, with each row's origin: that of the run or runs in its column `run`, or else of them all."""
        if with_origin:
            cells = table["run"] if "run" in table else [self.runs.records] * len(table)
            origins = pd.DataFrame(origin.as_columns(self._records(cell)) for cell in cells)
            table = pd.concat([table.drop(columns="run", errors="ignore").reset_index(drop=True), origins], axis=1)
        self._write(f"{name}.csv", table.to_csv(index=False, float_format="%.6g", lineterminator="\n"))

    def markdown(self, name: str, title: str, *blocks: str | pd.DataFrame, runs: Iterable[str] | None = None) -> None:
        """Save a page of paragraphs and tables, between its scale and the origin of `runs` (by default, all)."""
        section = origin.as_section(self._records(self.runs.records if runs is None else runs))
        self._write(f"{name}.md", as_markdown(f"# {title}", f"Scale: {self.scale}.", *blocks, section))

    def _records(self, names: str | Iterable[str]) -> list[Record]:
        return [self.runs[name] for name in ({names} if isinstance(names, str) else set(names))]

    def _write(self, name: str, text: str) -> None:
        with replacing(Path(self.folder, "tables", name)) as scratch:
            scratch.write_text(text, encoding="utf-8")


def as_markdown(*blocks: str | pd.DataFrame) -> str:
    """Paragraphs and tables as one text, without the empty ones."""
    return "\n\n".join(block if isinstance(block, str) else _table(block) for block in blocks if len(block)) + "\n"


def _table(table: pd.DataFrame) -> str:
    rows: list[Any] = [table.columns, ["---"] * table.shape[1], *table.fillna("").to_numpy()]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in row) + " |" for row in rows)


def draw(inputs: list[Path], output: Path, *, function: str, page: dict, settings: dict) -> None:
    """Call `function(page, runs, **settings)`, then leave the stamp `output`."""
    runs = Runs(path for path in inputs if path.suffix == ".json")
    with matplotlib.rc_context(_STYLE):
        resolve(function)(Page(**page, runs=runs), runs, **settings)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.touch()
