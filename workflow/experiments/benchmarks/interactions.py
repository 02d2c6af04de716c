"""MiFM against a linear model, a factorization machine (FM) and gradient boosting; and the time that it takes."""

import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import myfm
import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import BayesianRidge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from experiments.benchmarks.commands import run_command
from experiments.benchmarks.timing import median_time
from experiments.datasets import genetics, sales
from experiments.meters import timed
from experiments.methods.tabular import encoder, fm_predictions
from experiments.recipes import resolve
from experiments.runs import read_run
from polytopic.interactions.mifm import MiFMClassifier, MiFMRegressor
from polytopic.simulate import simulate_interactions

Figures = dict[str, float]

_ABALONE = "sex,length,diameter,height,whole,shucked,viscera,shell,rings"
_RIVALS = {"linear": "logistic", "fm": "fm", "boosting": "boosting"}  # Each one's key in the genetics study.
_TEST_SHARE = 0.2


def measure(
    inputs: list[Path],
    threads: int,
    *,
    methods: dict[str, Any],
    stand_in: dict[str, int],
    fm: dict[str, int],
    n_rows: int,
    n_variables: int,
    seed: int,
) -> dict[str, Any]:
    """The inputs are the stored genetics runs, and whichever of the real data sets the scale uses."""
    files = {path.name if path.suffix != ".json" else path.name.partition(".")[0]: path for path in inputs}
    figures = {"mifm": {"rows_ratio": _growth(n_rows, n_variables, seed)}}  # This also compiles the kernels.
    X, y = make_friedman1(n_rows, noise=1.0, random_state=seed)
    tables: dict[str, tuple] = {"Friedman's first function": (pd.DataFrame(X).add_prefix("x"), y, ("x0", "x1"))}
    if "transactions.csv" in files:
        tables["Favorita"] = *sales.by_calendar(sales.favorita(files["transactions.csv"], files["stores.csv"])), None
    else:
        simulated = sales.simulated(**stand_in, seed=seed)
        tables["Simulated sales"] = *sales.by_calendar(simulated), ("store", "weekday", "week")
    if abalone := files.get("abalone.data"):
        table = pd.read_csv(abalone, names=_ABALONE.split(","), dtype={"sex": "category"})
        tables["Abalone"] = table.drop(columns="rings"), table.rings.to_numpy(float), None

    rows = []
    for name, (frame, y, truth) in tables.items():
        figures[name], found = _regression(frame, y, truth, fm, threads, seed)
        rows.append({"data": name, "found": found.to_dict("records")})
    archive = [path for name, path in files.items() if name.startswith("himmelstein")]
    for kind, _, table in genetics.data_sets(archive, 1):
        figures[f"Genetics, {genetics.KINDS[kind]}"] = _genetics(kind, table, files, methods, seed)
    figures["mifm"]["seconds"] = max(part["mifm_seconds"] for name, part in figures.items() if "Genetics" in name)
    if abalone:
        figures["Abalone"]["command_seconds"] = _command_seconds(abalone, threads)
    data = (
        f"An error is the RMSE on a random fifth of the rows; Friedman's function has {n_rows:,} rows. For genetics "
        f"({'Himmelstein' if archive else 'simulated'}) it is the share of wrong classes in the genetics table, and "
        f"the first set of each kind is timed, with MiFM on one core. Growth is that of 100 sweeps, from {n_rows:,} "
        f"simulated rows of {n_variables} continuous variables"
    )
    return {"rows": rows, "figures": figures, "data": data}


def _regression(
    frame: pd.DataFrame, target: np.ndarray, truth: tuple | None, fm: dict[str, int], threads: int, seed: int
) -> tuple[Figures, pd.DataFrame]:
    """The figures, and the interactions found. `truth` is the true interaction, where one is known."""
    train, test, y, expected = train_test_split(frame, target, test_size=_TEST_SHARE, random_state=seed)
    model = MiFMRegressor(random_state=seed, n_jobs=threads)
    boosting = HistGradientBoostingRegressor(
        learning_rate=0.05, max_iter=2000, early_stopping=True, n_iter_no_change=30, random_state=seed
    )
    fits = {
        "mifm": lambda: model.fit(train, y).predict(test),
        "linear": lambda: make_pipeline(encoder(dense=True), BayesianRidge()).fit(train, y).predict(test),
        "fm": lambda: fm_predictions(myfm.MyFMRegressor(fm["rank"], random_seed=seed), train, y, test, fm["sweeps"]),
        "boosting": lambda: boosting.fit(train, y).predict(test),
    }
    results = {name: timed(fit) for name, fit in fits.items()}
    errors = {name: root_mean_squared_error(expected, predicted) for name, (predicted, _) in results.items()}
    figures = _compared(errors, {name: seconds for name, (_, seconds) in results.items()})
    return figures | (_named(model, truth) if truth else {}), model.interactions_


def _genetics(kind: str, table: pd.DataFrame, files: dict[str, Path], methods: dict[str, Any], seed: int) -> Figures:
    train, test, y, _ = genetics.split(table, seed)
    model, errors = MiFMClassifier(random_state=seed, n_jobs=1), {}
    seconds = {"mifm": timed(lambda: model.fit(train, y).predict(test))[1]}
    for name, key in ({"mifm": "mifm"} | _RIVALS).items():
        rows = read_run(files[f"genetics-{key}"])["rows"]
        errors[name] = 1 - float(np.mean([row["accuracy"] for row in rows if row["kind"] == kind]))
    for name, key in _RIVALS.items():
        rival = partial(resolve(methods[key]["adapter"]), seed=seed, **methods[key]["variants"][0])
        seconds[name] = timed(rival, train, y, test)[1]
    return {"accuracy": 1 - errors["mifm"]} | _compared(errors, seconds) | _named(model, tuple(train.columns))


def _compared(errors: Figures, seconds: Figures) -> Figures:
    return (
        {f"error_to_{name}": errors["mifm"] / errors[name] for name in _RIVALS}
        | {f"{name}_error": error for name, error in errors.items()}
        | {f"{name}_seconds": time for name, time in seconds.items()}
    )


def _named(model: MiFMRegressor | MiFMClassifier, truth: tuple) -> Figures:
    return {"named": float(model.interactions_.nlargest(1, "gain").variables.tolist() == [truth])}


def _growth(n_rows: int, n_variables: int, seed: int) -> float:
    """Equal rows are fitted as one, so growth is measured on continuous variables, whose rows all differ."""
    short = MiFMRegressor(n_sweeps=100, burn_in=60, n_starts=1, n_chains=1, random_state=seed, n_jobs=1)
    tables = [simulate_interactions(n, n_variables, kind="positive", random_state=seed) for n in (n_rows, 10 * n_rows)]
    with warnings.catch_warnings(action="ignore"):
        short.fit(tables[0].frame, tables[0].y)
        small, large = (median_time(short.fit, table.frame, table.y)[1] for table in tables)
    return large / small


def _command_seconds(abalone: Path, threads: int) -> float:
    """The whole of `polytopic interactions`, after a short run that compiles its kernels."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = "interactions", abalone, "--columns", _ABALONE, "--target", "rings", "--threads", threads
        run_command(*arguments, "--out", Path(folder, "short"), "--sweeps", 50)
        return run_command(*arguments, "--out", Path(folder, "timed"))["seconds"]
