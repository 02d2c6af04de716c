"""The table within the rows of a CSV file or a worksheet: below its title and header, and above its totals."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

import polars as pl

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic.io.files import fault
from polytopic.io.header import distinct_names, filled, find_header, is_total, plain_name, survey_rows
from polytopic.io.table import NoRows, Table

Row = tuple[int, list[str]]

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Layout:
    """The `first` row of a table, its columns' `names`, and the `headings`: its rows that are not data.

    The data begin below the first `above` rows of the sheet.
    """

    source: str
    first: list[str]
    names: list[str]
    headings: list[list[str]]
    above: int

    @classmethod
    def of(cls, sample: Sequence[Row], source: str, wanted: Collection[str], names: Sequence[str]) -> Self:
        """From a sheet's first rows. `wanted` helps to find the header, and `names` stand in for a missing one."""
        if not (places := [place for place, (_, cells) in enumerate(sample) if filled(cells)]):
            raise NoRows(f"{source} is empty.")
        rows = [sample[place][1] for place in places]
        start, has_header = find_header(rows, wanted)
        line, first = sample[places[start]]
        if start:
            notes.info(f"{source}: the {start} line(s) above line {line} are taken for a title.")
        if names and len(names) != len(first):
            raise fault(source, line, f"there are {len(first)} columns, but {option('columns')} names {len(names)}")
        if not has_header and not names:
            warnings.warn(
                f"{source} seems to have no header, so its columns are named 1 to {len(first)}. "
                f"To name them, give {option('columns')}.",
                stacklevel=2,
            )
        if not has_header or (names and list(map(plain_name, names)) != list(map(plain_name, first))):
            return cls(source, first, distinct_names(list(names) or [""] * len(first)), [], places[start])
        if questions := survey_rows(rows[start : start + 3]):
            notes.info(f"{source}: the {questions} row(s) below the header describe a survey, and are left out.")
        headings = rows[start : start + 1 + questions]
        return cls(source, first, distinct_names(list(names) or first), headings, places[start + questions] + 1)

    @property
    def schema(self) -> dict[str, type[pl.String]]:
        """Polars would take some of the users' names for patterns, so the columns are named by their places."""
        return dict.fromkeys(map(str, range(len(self.first))), pl.String)

    def tables(self, body: Iterable[pl.DataFrame], unit: str) -> Iterator[Table]:
        """From blocks of rows, which have the `schema`'s columns and then their `line`."""
        kept = self._single_column(body) if len(self.first) == 1 else map(self._data_rows, body)
        for place, (block, following) in enumerate(pairwise(chain(filter(len, kept), [pl.DataFrame()]))):
            if following.is_empty() and (place or len(block) > 1):
                *others, last = map(is_total, block.drop("line").tail(SAMPLE_ROWS).rows())
                if last and not any(others):
                    warnings.warn(
                        f"{self.source}, {unit} {block[-1, 'line']} holds totals, and is left out.", stacklevel=2
                    )
                    block = block.head(-1)
            named = zip(self.names, self.first, block, strict=False)
            columns = {name: cells for name, typed, cells in named if typed.strip() or (cells != "").any()}
            yield Table(self.source, columns, block["line"].to_numpy(), unit)

    def _data_rows(self, block: pl.DataFrame) -> pl.DataFrame:
        """Without blank rows, and without the headings of exports that were joined end to end."""
        block = block.fill_null("").filter(pl.any_horizontal(pl.col(pl.String).str.contains(r"\S")))
        openings = [mark + heading[0] for heading in self.headings for mark in ("", "\ufeff")]
        suspects = block.filter(pl.col("0").is_in(pl.Series(openings, dtype=pl.String).implode())).rows()
        repeats = [line for _, *cells, line in suspects if cells in (heading[1:] for heading in self.headings)]
        return block.filter(~pl.col("line").is_in(repeats)) if repeats else block

    def _single_column(self, body: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """A blank row between two others is an empty document, and so is an empty cell in quotes anywhere."""
        has_text, held, is_open = pl.col("0").str.contains(r"\S").fill_null(False), list[pl.DataFrame](), False
        for block in body:  # The rows after the last text are held until it shows whether another follows.
            rows = pl.concat([*held, block]).filter((has_text.cum_sum() > 0) | is_open | (pl.col("0") == ""))
            is_last = has_text.cum_sum(reverse=True) == 0
            kept, held = rows.filter(~is_last), [rows.filter(is_last)]
            is_open = is_open or len(kept) > 0
            yield kept.with_columns(pl.when(has_text).then("0").otherwise(pl.lit("")))
        yield from (rows.filter(pl.col("0") == "") for rows in held)
