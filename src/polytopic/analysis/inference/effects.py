"""How each topic's share differs by a category or changes with a number, with intervals and q-values."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic._runtime.lazy import pd
from polytopic.analysis.inference.regression import regress
from polytopic.batches import Corpus
from polytopic.io.table import as_cells

_FEW_CLUSTERS, _MAX_CELLS = 10, 200_000_000
_DEPENDENT = 1e-8  # A unit column is collinear if less than this is left after projecting out the earlier columns.


def topic_effects(
    corpus: Corpus,
    numbers: Sequence[int],
    frame: pd.DataFrame,
    by: str,
    controls: Sequence[str],
    cluster: str | None,
    baseline: Any,
) -> pd.DataFrame:
    """A row for each topic and each term of `by`. The `frame` has the named columns, and a row for each document."""
    from statsmodels.stats.multitest import fdrcorrection

    if len(numbers) == 1:
        raise ValueError("There is only one topic, so every document has the same share of it.")
    frame = _complete(frame, corpus.column("has_words"))
    design, terms, baseline = _design(frame, by, controls, baseline)
    clusters = None if cluster is None else _clusters(frame[cluster], design, len(terms))
    estimates, errors, freedom = _coefficients(corpus.column("shares")[frame.index], design, len(terms), clusters)
    margins, p = (
        scipy.special.stdtrit(freedom, 0.975) * errors,
        2 * scipy.special.stdtr(freedom, -np.abs(estimates) / np.maximum(errors, 1e-12)),
    )
    q = np.full_like(p, np.nan)
    for own, corrected in zip(p, q, strict=True):
        corrected[~np.isnan(own)] = fdrcorrection(own[~np.isnan(own)])[1]
    figures = {"estimate": estimates, "low": estimates - margins, "high": estimates + margins, "p": p, "q": q}
    keys = {"topic": np.repeat(numbers, len(terms)), "term": terms * len(numbers)}
    effects = pd.DataFrame(keys | {name: values.T.ravel() for name, values in figures.items()})
    effects.attrs = {"by": by, "baseline": baseline, "documents": len(frame)}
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


def _design(frame: pd.DataFrame, by: str, controls: Sequence[str], baseline: Any) -> tuple[np.ndarray, list[str], Any]:
    """Columns for a constant, the controls and `by`; the names of the last ones; and the level they leave out."""
    if by in controls:
        raise ValueError(
            f"{by!r} is both {option('by')} and a control, so the two are collinear. Leave the control out."
        )
    parts = [_terms(frame[name], None) for name in controls]
    parts.append(_terms(frame[by], baseline))
    design = np.column_stack([np.ones(len(frame)), *(columns for columns, _ in parts)])
    if design.shape[1] >= len(frame):
        raise ValueError(f"{len(frame)} documents are too few for {design.shape[1]} coefficients.")
    if (dependent := _dependent(design)).any():
        owners = np.repeat([*controls, by], [columns.shape[1] for columns, _ in parts]).tolist()
        name = owners[dependent.argmax() - 1]
        others = ", ".join(map(repr, dict.fromkeys(owners[: owners.index(name)])))
        raise ValueError(
            f"{name!r} is collinear with {others}: one follows from the rest, so their effects cannot be told apart. "
            "Leave out a control."
        )
    levels = parts[-1][1]
    return design, [f"{by}: {level}" for level in levels[1:]] or [by], levels[0] if levels else None


def _terms(column: pd.Series, baseline: Any) -> tuple[np.ndarray, list[str]]:
    """A number about its mean; or 0 and 1 for each of a category's levels but the first, and those levels."""
    if (n_levels := column.nunique()) < 2:
        raise ValueError(
            f"The column {column.name!r} has only one value, {as_cells(column[:1])[0]!r}: nothing differs."
        )
    if column.dtype != "category":
        return (column - column.mean()).to_numpy()[:, np.newaxis], []
    if n_levels > max(2, len(column) / 2) or n_levels * len(column) > _MAX_CELLS:
        raise ValueError(
            f"The column {column.name!r} has {n_levels} different values in {len(column)} documents, which are too "
            "many to compare. Give fewer categories, or numbers."
        )
    levels = column.cat.remove_unused_categories().cat.categories.tolist()
    if baseline is not None and (baseline := as_cells([baseline])[0]) not in levels:
        raise ValueError(f"{column.name!r} is never {baseline!r}. It is {', '.join(map(repr, levels[:20]))}.")
    levels.sort(key=lambda level: level != baseline)
    return np.column_stack([column == level for level in levels[1:]]), levels


def _dependent(design: np.ndarray) -> np.ndarray:
    """Which columns follow from those before them."""
    triangle = np.asarray(np.linalg.qr(design / np.maximum(np.linalg.norm(design, axis=0), 1e-300), mode="r"))
    basis, found = np.zeros((len(triangle), 0)), []
    for column in triangle.T:
        rest = column - basis @ (basis.T @ column)
        found.append((length := np.linalg.norm(rest)) < _DEPENDENT)
        basis = basis if found[-1] else np.column_stack([basis, rest / length])
    return np.array(found)


def _clusters(column: pd.Series, design: np.ndarray, n_terms: int) -> np.ndarray:
    codes, names = pd.factorize(column)
    shared = (design == design[np.unique(codes, return_index=True)[1]][codes]).all(axis=0)
    if len(names) < 2 or (shared[-n_terms:].any() and shared.sum() >= len(names)):
        raise ValueError(
            f"{option('cluster', column.name)} gives only {len(names)} cluster(s), which leaves no spread to judge a "
            "difference by. Each group needs several."
        )
    if len(names) < _FEW_CLUSTERS:
        warnings.warn(f"With only {len(names)} clusters, the intervals are rough.", stacklevel=4)
    return codes


def _coefficients(shares: np.ndarray, design: np.ndarray, n_terms: int, clusters: np.ndarray | None) -> np.ndarray:
    """Estimates, errors and degrees of freedom (3 × terms × topics), from the documents in which a topic was measured.

    A term is missing where those documents cannot tell it.
    """
    found, n_measured = np.full((3, n_terms, shares.shape[1]), np.nan), np.sum(~np.isnan(shares), axis=0)
    for size in np.unique(n_measured[n_measured > 0]):
        topics = np.flatnonzero(n_measured == size)
        rows = ~np.isnan(shares[:, topics[0]])
        used, present = ~_dependent(design[rows]), design[rows, -n_terms:].any(axis=0)
        codes = None if clusters is None else pd.factorize(clusters[rows])[0]
        if present.any() and used[-n_terms:][present].all() and used.sum() < size and (codes is None or codes.any()):
            terms = range(used.sum() - present.sum(), used.sum())
            fit = regress(shares[np.ix_(rows, topics)].astype(np.float64), design[np.ix_(rows, used)], terms, codes)
            found[np.ix_(np.arange(3), present, topics)] = fit
    return found
