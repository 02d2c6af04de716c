"""The talk's retail figure: city × store × weekday × week."""

from itertools import product
from pathlib import Path
from typing import Any

import myfm
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from experiments.datasets import sales
from experiments.methods.tabular import fm_predictions
from polytopic.interactions.mifm import MiFMRegressor

_FOUR_WAY = "city", "store", "weekday", "week"
_FOUND = 0.5  # The least inclusion of an interaction that counts as found.


def measure(
    inputs: list[Path], threads: int, *, simulation: dict, mifm: dict, fm: dict, test_share: float, seed: int
) -> dict[str, Any]:
    """Held-out errors in log(1 + transactions), and the four-way term for the busiest stores of two cities.

    A store determines its city, so MiFM names that term store × weekday × week. It comes from the free sampler if
    that found it, and otherwise from a second fit that is given it.
    """
    table = sales.favorita(*inputs) if inputs else sales.simulated(**simulation, seed=seed)
    train, test, y, truth = train_test_split(*sales.by_calendar(table), test_size=test_share, random_state=seed)

    free = MiFMRegressor(random_state=seed, n_jobs=threads, **mifm).fit(train, y)
    given = MiFMRegressor(given=[_FOUR_WAY], random_state=seed, n_jobs=threads, **mifm).fit(train, y)
    predictions = {
        "Linear": make_pipeline(OneHotEncoder(handle_unknown="ignore"), Ridge()).fit(train, y).predict(test),
        "FM": fm_predictions(myfm.MyFMRegressor(fm["rank"], random_seed=seed), train, y, test, fm["sweeps"]),
        "MiFM": free.predict(test),
        "MiFM, given the four-way": given.predict(test),
    }
    found = free.interactions_[free.interactions_.inclusion >= _FOUND]
    shown = free if _FOUR_WAY[1:] in set(found.variables) else given
    busiest = table.groupby(["city", "store"]).transactions.sum().sort_values(ascending=False).index.to_frame(False)
    return {
        "simulated": not inputs,
        "size": {"rows": len(table), "stores": table.store.nunique(), "cities": table.city.nunique()},
        "errors": {name: root_mean_squared_error(truth, predicted) for name, predicted in predictions.items()},
        "found": found.to_dict("records"),
        "was_given": shown is given,
        "r_hat": {"free": free.r_hat_, "given": given.r_hat_},
        "stores": [_coefficients(shown, train, *store) for store in busiest.drop_duplicates("city").to_numpy()[:2]],
    }


def _coefficients(model: MiFMRegressor, train: pd.DataFrame, city: str, store: str) -> dict[str, Any]:
    weeks = sorted(train.week.unique())
    cells = pd.DataFrame(product([city], [store], range(1, 8), weeks), columns=list(_FOUR_WAY))
    grid = model.contribution(cells, _FOUR_WAY).reshape(7, -1)
    return {"city": city, "store": store, "weeks": weeks, "coefficients": grid.round(4)}
