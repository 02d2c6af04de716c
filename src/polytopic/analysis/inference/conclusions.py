"""The findings that need a test: which unit they take, what they hold constant, and their results."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from polytopic.analysis.inference.births import births
from polytopic.analysis.inference.cells import FEWEST_UNITS, combinations
from polytopic.analysis.inference.comparisons import Comparisons, compared
from polytopic.analysis.inference.controls import (
    MOST_HELD,
    Control,
    group_levels,
    mix_control,
    no_control,
    time_control,
)
from polytopic.analysis.inference.intervals import Averages, averages
from polytopic.analysis.inference.timelines import Peak, Timeline
from polytopic.analysis.inference.units import Unit, agreement, found_unit, is_same_as, lie_within, take_turns, unit_of
from polytopic.analysis.summaries.findings import Findings
from polytopic.analysis.summaries.trends import drawn_periods, eras, round_numbers, widths
from polytopic.io.dates import UNDATED
from polytopic.io.table import as_series
from polytopic.io.units import hashed

_FEWEST_IN_TIME = 20  # Values of a column that lies within the eras. One with fewer is taken for a coarser date.
_FEWEST_TURNS = 6
_CONFINED = 0.85  # Groups that agree this far with the eras cannot be held constant.


class Conclusions(Findings):
    """All that the report, the tables and the figures show."""

    _SLOW = *Findings._SLOW, "usual_timeline", "peaks", "era_differences", "births", "group_differences"

    @cached_property
    def drawn_periods(self) -> np.ndarray:
        return drawn_periods(self.periods, self.has_words)

    @cached_property
    def eras(self) -> np.ndarray:
        return eras(self.drawn_periods)

    @cached_property
    def ranked_groups(self) -> tuple[np.ndarray, np.ndarray]:
        """As `groups`, but from the largest. The missing group, whose name is empty, follows all that have words."""
        codes, names = self.groups
        sizes = np.bincount(codes[self.has_words], minlength=len(names))
        order = np.argsort(-np.where(names == "", np.minimum(sizes, 0.5), sizes), kind="stable")
        return np.argsort(order)[codes], names[order]

    @cached_property
    def known_groups(self) -> np.ndarray:
        """Each document's ranked group, or −1 if that is missing."""
        codes, names = self.ranked_groups
        return np.where((names == "")[codes], -1, codes)

    @cached_property
    def unit_columns(self) -> dict[str, np.ndarray]:
        """The hashes of the input's columns that may be a unit."""
        held, given = [(batch.units, batch.size) for batch in self.corpus.batches], self.state.settings.columns
        if given.get("cluster"):  # A later input may have had another name for it.
            return {given["cluster"]: np.concatenate([hashes for own, _ in held for hashes in own.values()])}
        return {
            name: np.concatenate([own.get(name, np.zeros(size, np.uint32)) for own, size in held])
            for name in self.corpus.unit_names
        }

    @property
    def units_of_kept(self) -> set[str | None]:
        """The columns that the kept ones belong to, as categories or as numbers."""
        columns, found = self.unit_columns, set[str | None]()
        for cells in (self.corpus.kept_columns() if columns else {}).values():
            found.add(found_unit(self.corpus, columns, combinations(hashed(cells))[1]).column)
            numbers = as_series(cells).str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy()
            labels = np.where(np.isnan(numbers), -1, np.unique(numbers, return_inverse=True)[1])
            found.add(found_unit(self.corpus, columns, labels, numbers=numbers).column)
        return found

    @cached_property
    def unit(self) -> Unit:
        """The one that the user gave; or else that of the groups; or else one that lies within the eras."""
        settings, columns, unit = self.state.settings, self.unit_columns, Unit()
        if (given := settings.columns.get("cluster")) is not None:
            return unit_of(given, columns[given]) if given else unit
        if settings.grouped:
            unit = found_unit(self.corpus, columns, self.known_groups, self.periods if settings.timed else None)
        return self._unit_within_eras if unit.codes is None and settings.timed else unit

    @cached_property
    def mix(self) -> Control | None:
        """What holds the groups' mix constant over time. None unless there are groups that go on side by side."""
        if not self.state.settings.grouped or self.eras.max() < 1:
            return None
        groups, dated = self.ranked_groups[0], self.eras >= 0
        if not np.ptp(groups[dated]) or agreement(groups[dated], self.eras[dated]) >= _CONFINED:
            return None
        return None if take_turns(groups[dated], self.periods[dated]) else mix_control(groups)

    @cached_property
    def group_differences(self) -> Comparisons:
        """By the places of `ranked_groups`, and at the same time."""
        units, control = self.unit.codes, no_control(len(self.periods))
        if self.state.settings.timed:
            control = time_control(self.periods, np.flatnonzero(self.has_words & (self.known_groups >= 0)), units)
        return compared(self.corpus, self.known_groups, units, control, singly=True)

    @cached_property
    def era_differences(self) -> Comparisons:
        return compared(self.corpus, self.eras, self.time_unit.codes, self.mix or no_control(len(self.periods)))

    @cached_property
    def time_unit(self) -> Unit:
        """Groups that each keep to one era cannot be held constant, so they are the units of a change.

        A few groups that follow each other, such as before and after, are only a coarser date.
        """
        settings, unit = self.state.settings, self.unit
        if unit.column or "cluster" in settings.columns or not settings.grouped or self.mix or self.eras.max() < 1:
            return unit
        if unit.codes is None:
            unit = unit_of(settings.columns.get("group", "group"), self.known_groups + 1)
        return unit if unit.codes is not None and unit.codes.max() + 1 >= _FEWEST_TURNS else self._unit_within_eras

    @cached_property
    def timeline_widths(self) -> tuple[list[int], int]:
        """The numbers of periods that a point of a trend may pool, and the usual one."""
        dated = self.drawn_periods[self.drawn_periods != UNDATED]
        return widths(dated, round_numbers(self.state.settings.period), len(self.numbers))

    @cached_property
    def usual_timeline(self) -> Timeline | None:
        return self.timeline(self.timeline_widths[1]) if (self.drawn_periods != UNDATED).any() else None

    @cached_property
    def peaks(self) -> list[Peak | None]:
        usual = self.usual_timeline
        return [None] * len(self.numbers) if usual is None else usual.peaks(self.corpus, self.drawn_periods)

    @cached_property
    def births(self) -> list[int | None]:
        units, dated = self.time_unit.codes, self.eras >= 0
        sources = self.ranked_groups[0] if self.mix else None
        if units is not None and dated.any() and not lie_within(units[dated], self.eras[dated]):
            sources, units = units, None
        return births(self.corpus, sources, units)

    def timeline(self, width: int) -> Timeline:
        step = self.state.settings.calendar.step
        return Timeline.of(self.corpus, self.drawn_periods, width, step, self.time_unit.codes)

    def group_averages(self, sets: np.ndarray, n_sets: int) -> Averages:
        """`sets` has each document's set, or −1."""
        return averages(self.corpus, sets, n_sets, self.unit.codes)

    def time_averages(self, sets: np.ndarray, n_sets: int) -> Averages:
        return averages(self.corpus, sets, n_sets, self.time_unit.codes)

    def at_constant_mix(self, sets: np.ndarray, raw: Averages) -> np.ndarray:
        """The shares of some times at the usual mix of groups. They are NaN for a topic that stays in its band."""
        if self.mix is None:
            return np.full_like(raw.shares, np.nan)
        places = sets[sets >= 0], self.mix.codes[sets >= 0]
        table = sparse.csr_array((np.ones(len(places[0])), places), shape=(len(raw.sizes), len(self.mix.rows)))
        shares = np.clip(raw.shares - table @ self._group_levels / np.maximum(raw.sizes, 1)[:, np.newaxis], 0, 1)
        return np.where(np.any((shares < raw.lows) | (shares > raw.highs), axis=0), shares, np.nan)

    def describe_tests(self) -> str:
        """For a paper's methods."""
        settings, said = self.state.settings, [self.unit.describe(self.has_words)]
        if settings.grouped and settings.timed:
            said.append("Groups are compared with time held constant, by a linear spline.")
        if self.mix:
            lumped = f" (all but the {MOST_HELD} largest as one)" * (len(self.mix.rows) > MOST_HELD)
            said.append(f"Times are compared with the mix of groups held constant{lumped}.")
        elif (over_time := self.time_unit.describe(self.has_words)) != said[0]:
            said.append(f"Each group keeps to its own times. So between times, i{over_time[1:]}")
        said.append(
            "Differences come from least squares, with CR2 standard errors and Satterthwaite's degrees of freedom "
            "(Bell and McCaffrey 2002). Between unequal sets, the pooled error sets a floor. A set with fewer than "
            f"{FEWEST_UNITS} units is not tested. A difference is called clear at a false-discovery rate of 5% over "
            "all the comparisons of groups, or of times (Benjamini and Hochberg 1995). A share's interval is Wilson's, "
            "with a variance found in the same way."
        )
        return " ".join(said)

    @cached_property
    def _unit_within_eras(self) -> Unit:
        places = np.unique(self.periods, return_inverse=True)[1]
        columns = {name: own for name, own in self.unit_columns.items() if not is_same_as(own, places)}
        return found_unit(self.corpus, columns, self.eras, fewest=_FEWEST_IN_TIME)

    @cached_property
    def _group_levels(self) -> np.ndarray:
        assert self.mix is not None
        return group_levels(self.corpus, self.mix, self.drawn_periods)
