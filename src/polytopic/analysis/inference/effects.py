"""How each topic's share differs by a category or changes with a number, with intervals and q-values."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polytopic._messages.options import option, uses_flags
from polytopic._messages.progress import notes
from polytopic._runtime.lazy import pd
from polytopic.analysis.inference.cells import FEWEST_UNITS, Cells, units_in
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.controls import Control, no_control, time_control
from polytopic.analysis.inference.covariates import names_of
from polytopic.analysis.inference.regression import q_values, regress
from polytopic.analysis.inference.units import Unit, found_unit, unit_of
from polytopic.io.header import plain_name
from polytopic.io.table import as_cells

_MAX_CELLS = 200_000_000
_DEPENDENT = 1e-8  # A unit column is collinear if less than this is left after projecting out the earlier columns.


def topic_effects(
    found: Conclusions,
    frame: pd.DataFrame,
    candidates: Mapping[str, np.ndarray],
    by: str,
    controls: Sequence[str] | None,
    cluster: str | bool | None,
    baseline: Any,
) -> pd.DataFrame:
    """A row for each topic and each term of `by`. `frame` and `candidates` are those of `covariates`."""
    if len(found.numbers) == 1:
        raise ValueError("There is only one topic, so every document has the same share of it.")
    if by in (controls or ()):
        raise ValueError(
            f"{by!r} is both {option('by')} and a control, so the two are collinear. Leave the control out."
        )
    whole, frame = frame, _complete(frame[[*(controls or ()), by]], found.has_words)
    rows, keys = frame.index.to_numpy(), {name: _codes(frame[name], len(whole)) for name in frame}
    levels = {str(name): _levels(frame[name], baseline if name == by else None) for name in frame}
    numbers = None if levels[by] else whole[by].to_numpy(float)
    if isinstance(cluster, str):
        codes = pd.factorize(whole[cluster])[0] + 1 if cluster in whole else found.unit_columns[cluster]
        unit = unit_of(cluster, codes)
    else:
        unit = Unit() if cluster is False else _unit(found, candidates, by, keys[by], numbers)
    control, held, own = _control(found, by, controls, levels, rows, unit)
    cells = Cells.of(found.corpus, rows, unit.codes, control.codes, *(keys[name] for name in [*own, by]))
    design = _design(frame.loc[cells.documents, [*own, by]], levels, len(rows))
    terms = [f"{by}: {level}" for level in levels[by][1:]] or [by]
    design = np.column_stack([control.design(cells), design])
    estimates = regress(cells, design, np.eye(design.shape[1])[-len(terms) :])
    if np.isnan(estimates.values).all():
        raw = option("control", "none") if uses_flags() else "controls=[]"
        raise ValueError(f"{by!r} cannot be told apart from {' and '.join(held)}. For the raw difference, give {raw}.")
    estimates = estimates.only(_have_units(frame[by], levels[by], None if unit.codes is None else unit.codes[rows]))
    if untested := [term for term, errors in zip(terms, estimates.errors, strict=True) if np.isnan(errors).all()]:
        warnings.warn(
            f"{len(untested)} of {len(terms)} terms get no test, such as {untested[0]!r}. A test needs {FEWEST_UNITS} "
            "units on each side, and more than the controls use up.",
            stacklevel=3,
        )
    values, margins, p = estimates.values, estimates.margins, estimates.p
    figures = {"estimate": values, "low": values - margins, "high": values + margins, "p": p, "q": q_values(p)}
    named = {"topic": np.repeat(found.numbers, len(terms)), "term": terms * len(found.numbers)}
    effects = pd.DataFrame(named | {name: values.T.ravel() for name, values in figures.items()})
    effects.attrs = {"by": by, "baseline": next(iter(levels[by]), None), "documents": len(rows), "controls": held}
    effects.attrs["unit"] = unit.column or ("documents" if unit.codes is None else "runs in time")
    notes.info(f"{unit.describe(rows)} Held constant: {', '.join(held) or 'nothing'}.")
    return effects


def _complete(frame: pd.DataFrame, has_words: np.ndarray) -> pd.DataFrame:
    """The documents that have words and every value."""
    if not has_words.all():
        notes.info(f"{(~has_words).sum()} documents have no words, and are left out.")
    gaps = frame[has_words].isna()
    if gaps.any(axis=None):
        listed = ", ".join(f"{count} in {name!r}" for name, count in gaps.sum().items() if count)
        if gaps.any(axis=1).all():
            raise ValueError(f"Every document has a missing value: {listed}.")
        count = gaps.any(axis=1).sum()
        warnings.warn(f"{count} of {len(gaps)} documents are left out for missing values: {listed}.", stacklevel=4)
    return frame[has_words].dropna()


def _codes(column: pd.Series, size: int) -> np.ndarray:
    """A number from 0 for each value, and −1 for the documents that are left out."""
    codes = np.full(size, -1)
    codes[column.index] = pd.factorize(column)[0]
    return codes


def _levels(column: pd.Series, baseline: Any) -> list[str]:
    """A category's levels, with the `baseline` first, or else the largest. Numbers have none."""
    if (n_levels := column.nunique()) < 2:
        raise ValueError(
            f"The column {column.name!r} has only one value, {as_cells(column[:1])[0]!r}: nothing differs."
        )
    if column.dtype != "category":
        return []
    if n_levels > max(2, len(column) / 2) or n_levels * len(column) > _MAX_CELLS:
        raise ValueError(
            f"The column {column.name!r} has {n_levels} different values in {len(column)} documents, which are too "
            "many to compare. Give fewer categories, or numbers."
        )
    sizes = column.cat.remove_unused_categories().value_counts(sort=False)
    levels, baseline = sizes.index.tolist(), sizes.idxmax() if baseline is None else as_cells([baseline])[0]
    if baseline not in levels:
        raise ValueError(f"{column.name!r} is never {baseline!r}. It is {', '.join(map(repr, levels[:20]))}.")
    return sorted(levels, key=lambda level: level != baseline)


def _unit(
    found: Conclusions, candidates: Mapping[str, np.ndarray], by: str, labels: np.ndarray, numbers: np.ndarray | None
) -> Unit:
    """The one that the fit was given; or else the one that `by` belongs to; or else the analysis's."""
    settings = found.state.settings
    if plain_name(by) in names_of(settings, "time"):
        return found.time_unit
    if "cluster" in settings.columns:
        return found.unit
    columns = found.unit_columns | dict(candidates)
    if settings.grouped:
        columns[settings.columns.get("group", "group")] = found.known_groups + 1
    columns = {name: hashes for name, hashes in columns.items() if plain_name(name) != plain_name(by)}
    periods = found.periods if settings.timed else None
    unit = found_unit(found.corpus, columns, labels, periods, numbers=numbers)
    is_own = plain_name(found.unit.column or "") == plain_name(by)  # Units are compared by their documents.
    return found.unit if unit.codes is None and not is_own else unit


def _control(
    found: Conclusions,
    by: str,
    controls: Sequence[str] | None,
    levels: Mapping[str, list[str]],
    rows: np.ndarray,
    unit: Unit,
) -> tuple[Control, list[str], list[str]]:
    """The analysis's own control; the names of all that is held constant; and those that need columns of their own."""
    settings = found.state.settings
    times, held = names_of(settings, "time"), list(controls or ())
    own = [name for name in held if plain_name(name) not in times or levels[name]]
    if controls is None and plain_name(by) in times:
        if found.mix:
            return found.mix, [settings.columns.get("group", "group")], own
    elif len(own) < len(held) or (controls is None and settings.timed):
        return time_control(found.periods, rows, unit.codes), held or [settings.columns.get("time", "time")], own
    return no_control(len(found.periods)), held, own


def _design(frame: pd.DataFrame, levels: Mapping[str, list[str]], n_documents: int) -> np.ndarray:
    """Each number about its mean, and 0 and 1 for each of a category's levels but the first."""
    parts = [
        np.column_stack([column == level for level in levels[str(name)][1:]] or [column - column.mean()])
        for name, column in frame.items()
    ]
    design = np.column_stack([np.ones(len(frame)), *parts])
    if design.shape[1] >= n_documents > 2:
        raise ValueError(f"{n_documents} documents are too few for {design.shape[1]} coefficients.")
    if (dependent := _dependent(design)).any():
        owners = np.repeat(frame.columns, [columns.shape[1] for columns in parts]).tolist()
        name = owners[dependent.argmax() - 1]
        others = ", ".join(map(repr, dict.fromkeys(owners[: owners.index(name)])))
        raise ValueError(
            f"{name!r} is collinear with {others}: one follows from the rest, so their effects cannot be told apart. "
            "Leave out a control."
        )
    return design[:, 1:]


def _dependent(design: np.ndarray) -> np.ndarray:
    """Which columns follow from those before them."""
    triangle = np.asarray(np.linalg.qr(design / np.maximum(np.linalg.norm(design, axis=0), 1e-300), mode="r"))
    basis, found = np.zeros((len(triangle), 0)), []
    for column in triangle.T:
        rest = column - basis @ (basis.T @ column)
        found.append((length := np.linalg.norm(rest)) < _DEPENDENT)
        basis = basis if found[-1] else np.column_stack([basis, rest / length])
    return np.array(found)


def _have_units(column: pd.Series, levels: list[str], units: np.ndarray | None) -> np.ndarray:
    """Whether each term has enough units on both of its sides. A number's are its commonest value and the rest."""
    sides = pd.Index(levels).get_indexer(pd.Index(column)) if levels else (column != column.mode()[0]).to_numpy(int)
    is_enough = units_in(sides, units) >= FEWEST_UNITS
    return is_enough[1:] & (is_enough[0] or (not levels and column.nunique() > 2))
