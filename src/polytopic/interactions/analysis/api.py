"""Which columns of a table act together on another: MiFM, with its held-out error beside a linear model's."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from polytopic._checks.limits import check_size
from polytopic._messages.options import option
from polytopic._messages.progress import stage
from polytopic._runtime.files import replacing
from polytopic.interactions.analysis.grids import effect_grid
from polytopic.interactions.analysis.held_out import CURVED, held_out_errors
from polytopic.interactions.analysis.target import read_target
from polytopic.interactions.mifm import MiFMClassifier, MiFMRegressor
from polytopic.interactions.summary import MAX_R_HAT
from polytopic.io.documents import Reading, as_table
from polytopic.io.export import write_frame
from polytopic.io.headers import with_header
from polytopic.io.sources import is_path
from polytopic.io.variables import completed, predictors, predictors_like
from polytopic.report.layout import hypergraph
from polytopic.report.page import write_page
from polytopic.storage.folder import Seen, Writers, write_folder

_DRAWN, _MAPPED = 12, 6
_SAVED = "target", "errors", "grids", "n_rows", "source", "header"  # The keys in a model file.


def fit_interactions(
    source: Any,
    target: str,
    *,
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    decimal: str | None = None,
    sweeps: int = 700,
    seed: int = 0,
    threads: int | None = None,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Sequence[str] = (),
) -> "InteractionAnalysis":
    """Find which columns of a table act together on a target column.

    The model's error is measured on a held-out fifth of the rows, beside a linear model's. The model is then fitted
    again to all the rows.

    Parameters
    ----------
    source : DataFrame or path-like
        The table. Columns of numbers are numeric. Other columns, and a frame's category columns, are categorical.
    target : str
        The column to predict. It holds numbers, or two classes.
    ignore : sequence of str, default=()
        Columns to leave out.
    categorical : sequence of str, default=()
        Columns whose numbers stand for categories.
    decimal : {".", ","}, optional
        The decimal mark. It is needed only if numbers such as 1,234 are ambiguous.
    sweeps : int, default=700
        The length of each of the sampler's chains. Raise it if there is a warning that they disagree.
    seed : int, default=0
        The random seed. The same seed gives the same result.
    threads : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.
    format, encoding, sheet : str, optional
        A file's format, its encoding, and the sheet to read from a workbook. By default they are detected.
    columns : sequence of str, default=()
        The column names of a table that has no header.

    Returns
    -------
    InteractionAnalysis
        The interactions and the held-out errors, with methods to predict and to save.

    Examples
    --------
    >>> from polytopic.simulate import simulate_interactions
    >>> table = simulate_interactions(300, n_variables=4, orders=(2,), kind="centred", random_state=0)
    >>> found = fit_interactions(table.frame.assign(sales=table.y), "sales", sweeps=100)
    >>> found.interactions.variables[0] == table.interactions[0]
    True
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"{option('decimal')} is a point or a comma, not {decimal!r}.")
    ignore, categorical = ([names] if isinstance(names, str) else names for names in (ignore, categorical))
    with stage("Reading"):
        reading = Reading(format=format, encoding=encoding, sheet=sheet, columns=columns)
        table = as_table(source, reading, [target, *ignore, *categorical])
    check_size(len(table), "rows", table.source)
    check_size(len(table.columns), "columns", table.source)
    if isinstance(source, pd.DataFrame):
        categorical = [*categorical, *map(str, source.select_dtypes("category").columns)]
    target, ignored, categories = table.require(target), *({*map(table.require, n)} for n in (ignore, categorical))
    names = [name for name in table.columns if name not in {target, *ignored}]
    y, present = read_target(table, target, names, categories, decimal)
    frame = predictors(table, names, categories, decimal)[present].reset_index(drop=True)
    if frame.shape[1] < 2:
        raise ValueError(
            f"An interaction needs two columns beside the target, but {table.source} has {frame.shape[1]}."
        )
    frame = completed(frame, frame.mean(numeric_only=True).fillna(0))

    kind = MiFMClassifier if y.dtype == object else MiFMRegressor
    model = kind(
        n_sweeps=sweeps, burn_in=3 * sweeps // 7, thin=max(1, sweeps // 175), random_state=seed, n_jobs=threads
    )
    with stage("Sampling interactions", 2) as advance, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The chains disagree|Column .* is taken as|No interactions were found")
        errors, steps = held_out_errors(model, frame, y, seed)
        advance(1)
        model.fit(frame, y)
    if model.r_hat_ > MAX_R_HAT:
        warnings.warn(
            f"The sampler's chains disagree (R̂ = {model.r_hat_:.2f}), so the list of interactions is rough. "
            f"More {option('sweeps')} may help.",
            stacklevel=2,
        )
    strongest = _by_gain(model).variables[:_MAPPED]
    grids = [effect_grid(frame, names, model.contribution(frame, names)) for names in strongest]
    return InteractionAnalysis(
        model, target, errors, grids, len(y), Path(table.source).name, list(columns or ()), steps
    )


@dataclass(repr=False, eq=False)
class InteractionAnalysis:
    """The interactions in a table. Get one from `fit_interactions` or `open_analysis`.

    Attributes
    ----------
    model : MiFMRegressor or MiFMClassifier
        The model, fitted to all the rows.
    target : str
        The column that it predicts.
    errors : dict of str to float
        The error of the model and of its baselines, on a held-out fifth of the rows. `measure` names the kind of error.
    """

    model: Any
    target: str
    errors: dict[str, float]
    _grids: list[dict[str, Any]]
    _n_rows: int
    _source: str
    _header: list[str] = field(default_factory=list)
    _steps: list[dict[str, Any]] = field(default_factory=list)
    _seen: Seen = field(default_factory=dict)

    @property
    def interactions(self) -> pd.DataFrame:
        """The interactions that were found, with the greatest gain first.

        Returns
        -------
        DataFrame
            Each interaction's `variables`, `inclusion`, `importance` and `gain`, as in `MiFMRegressor.interactions_`.
        """
        return _by_gain(self.model)

    @property
    def improvements(self) -> pd.DataFrame:
        """Where the model's lead over a linear one comes from: first curves of single columns, then interactions.

        Returns
        -------
        DataFrame
            For each `source`, the held-out `error` once it is added, and the `gain` by which that fell, with the `low`
            and `high` ends of its 95% interval. It is empty for a model that was saved without them.
        """
        return pd.DataFrame(self._steps, columns=["source", "error", "gain", "low", "high"])

    @property
    def measure(self) -> str:
        """The kind of error in `errors`.

        Returns
        -------
        str
            Either "root mean square error" or "share of wrong classes".
        """
        return "share of wrong classes" if isinstance(self.model, MiFMClassifier) else "root mean square error"

    def apply(self, source: Any, *, id: str | None = None, decimal: str | None = None, **reading: Any) -> pd.DataFrame:
        """Predict the target for new rows.

        Parameters
        ----------
        source : DataFrame or path-like
            A table with the columns that the model uses.
        id : str, optional
            The column of ids. By default it is the column `id`, or else the rows are numbered from 1.
        decimal : {".", ","}, optional
            The decimal mark. It is needed only if numbers such as 1,234 are ambiguous.
        **reading : dict
            How to read a file: `format`, `encoding`, `sheet` and `columns`, as in `fit_interactions`. A file without a
            header gets the `columns` that the fit was given, if it has as many.

        Returns
        -------
        DataFrame
            Each row's `id` and `prediction`. For classes, it also has the `probability` of the predicted class.
        """
        names = [*(variable["name"] for variable in self.model.variables_), *filter(None, [id])]
        how = with_header(Reading(**reading), [Path(source)] if is_path(source) else [], self._header, names)
        table = as_table(source, how, names)
        frame, column = (
            predictors_like(table, self.model.variables_, decimal),
            table.require(id) if id else table.find("id"),
        )
        ids = list(table.columns[column]) if column else list(map(str, range(1, len(table) + 1)))
        if not isinstance(self.model, MiFMClassifier):
            return pd.DataFrame({"id": ids, "prediction": self.model.predict(frame)})
        chances = self.model.predict_proba(frame)
        return pd.DataFrame(
            {"id": ids, "prediction": self.model.classes_[chances.argmax(1)], "probability": chances.max(1)}
        )

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """Write the report, as one HTML file that works offline.

        Parameters
        ----------
        path : str or path-like
            The file to write.
        """
        with replacing(path) as scratch:
            self._write_report(scratch)

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model, `report.html` and `interactions.csv` to a folder, for `open_analysis` to read.

        Parameters
        ----------
        folder : str or path-like
            The folder, which is created if necessary.
        force : bool, default=False
            Whether to overwrite an existing model.
        """
        found = self.interactions
        columns: dict[str, Any] = {name: found[name].to_numpy(np.float32) for name in found.columns[1:]}
        columns = {"variables": [" × ".join(names) for names in found.variables]} | columns
        writers: Writers = {"report.html": self._write_report, "interactions.csv": lambda p: write_frame(columns, p)}
        values = self.target, self.errors, self._grids, self._n_rows, self._source, self._header
        saved = {"kind": "interactions", "model": self.model, "steps": self._steps}
        saved |= dict(zip(_SAVED, values, strict=True))
        write_folder(Path(folder), self.model, saved, writers, force, self._seen)

    @classmethod
    def from_saved(cls, saved: dict[str, Any], seen: Seen) -> Self:
        target, errors, grids, n_rows, source, header = map(saved.__getitem__, _SAVED)
        return cls(saved["model"], target, errors, grids, n_rows, source, header, saved.get("steps", []), seen)

    def __repr__(self) -> str:
        return f"<InteractionAnalysis of {self.target!r} in {self._n_rows:,} rows>"

    def _write_report(self, path: Path) -> None:
        found = self.interactions
        drawn, (own, *baselines) = found.head(_DRAWN), self.errors.items()
        content = {
            "title": self._source,
            "target": self.target,
            "n_rows": self._n_rows,
            "n_variables": len(self.model.variables_),
            "classes": getattr(self.model, "classes_", np.empty(0)).tolist(),
            "measure": self.measure,
            "errors": dict([own, *((CURVED, step["error"]) for step in self._steps[:1]), *baselines]),
            "steps": self._steps,
            "r_hat": self.model.r_hat_,
            "chains_disagree": self.model.r_hat_ > MAX_R_HAT,
            "curved": self.model.curved_,
            "has_gains": bool(found.gain.notna().all()),
            "interactions": drawn.to_dict("records"),
            "n_others": len(found) - len(drawn),
            "graph": hypergraph(drawn.variables.tolist()),
            "grids": self._grids,
        }
        write_page(path, "interactions.html", content)


def _by_gain(model: Any) -> pd.DataFrame:
    """Interactions without a gain keep their order."""
    return model.interactions_.sort_values("gain", ascending=False, kind="stable", ignore_index=True)
