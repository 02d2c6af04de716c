"""Daily transactions by store: Kaggle's "Corporación Favorita Grocery Sales Forecasting", or a simulated stand-in."""

from pathlib import Path

import numpy as np
import pandas as pd

from polytopic.io.formats import read_table


def favorita(transactions: Path, stores: Path) -> pd.DataFrame:
    """The columns `city`, `store`, `date` and `transactions`."""
    sales, cities = _read(transactions, ["date", "store_nbr", "transactions"]), _read(stores, ["store_nbr", "city"])
    counts = pd.to_numeric(sales.transactions.where(sales.transactions.str.fullmatch("[0-9]+")))
    table = pd.DataFrame(
        {
            "city": sales.store_nbr.map(dict(zip(cities.store_nbr, cities.city, strict=True))),
            "store": sales.store_nbr,
            "date": pd.to_datetime(sales.date, format="ISO8601", errors="coerce"),
            "transactions": counts,
        }
    )
    wanted = {
        "date": "a date written year first",
        "city": f"a store of {stores.name}",
        "transactions": "a count in plain digits",
    }
    for column, what in wanted.items():
        if table[column].isna().any():
            row = sales[table[column].isna()].iloc[0]
            raise ValueError(f"{transactions.name}: the row {', '.join(map(str, row))} lacks {what}.")
    return table


def simulated(n_stores: int, n_years: int, seed: int) -> pd.DataFrame:
    """The same columns. Each store has a size, and two patterns of weekday × week in a mixture of its own."""
    rng, dates = np.random.default_rng(seed), pd.date_range("2013-01-01", periods=365 * n_years)
    angles = 2 * np.pi * dates.isocalendar().week.to_numpy(float) / 52
    patterns = np.array([np.sin(angles), np.cos(2 * angles)]) * rng.normal(0, 0.3, (2, 7))[:, dates.weekday]
    tables = []
    for store in range(1, n_stores + 1):
        logs = rng.normal(7, 0.4) + rng.standard_normal(2) @ patterns + rng.normal(0, 0.1, len(dates))
        place = {"city": f"City {(store + 1) // 2}", "store": str(store)}
        tables.append(pd.DataFrame(place | {"date": dates, "transactions": np.rint(np.exp(logs))}))
    return pd.concat(tables, ignore_index=True)


def by_calendar(table: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The city, store, weekday and week of the year as categories; and log(1 + transactions)."""
    calendar = table.date.dt.isocalendar()
    frame = table[["city", "store"]].assign(weekday=calendar.day, week=calendar.week).astype("category")
    return frame, np.log1p(table.transactions.to_numpy(float))


def _read(path: Path, columns: list[str]) -> pd.DataFrame:
    table = read_table(path, "csv", columns)
    cells = {name: table.columns[table.require(name)] for name in columns}
    return pd.DataFrame(cells).map(lambda cell: cell.strip().removesuffix(".0"))
