"""Settle which of the input's columns are units of inference, and forget the others."""

from dataclasses import replace

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.units import is_same_as
from polytopic.analysis.state import State


def with_units(state: State, known: list[str]) -> State:
    """People share their models, so a column's hashes stay only if a test needs them, or if they were `known`."""
    found, settings = Conclusions(state), state.settings
    if (settings.timed or settings.grouped) and (not state.n_updates or found.unit.codes is not None):
        advice = f" {option('cluster')} names the unit." * settings.finds_unit
        notes.info(found.unit.describe(found.has_words) + advice)
    if not settings.finds_unit:
        return state
    needed = {*known, found.unit.column, found.time_unit.column, *found.units_of_kept}
    if added := [repr(name) for name in found.unit_columns if name in needed and name not in known]:
        notes.info(f"For its tests, the model saves a hash of {' and '.join(added)}.")
    if settings.grouped and found.unit.codes is None and not state.n_updates:
        for name in [name for name, own in found.unit_columns.items() if is_same_as(own, found.groups[0])][:1]:
            notes.info(f"Each group has one value of {name!r}. If that is a speaker or a source, it is the unit.")
    batches = [
        batch.storing(units={name: hashes for name, hashes in batch.units.items() if name in needed})
        for batch in state.corpus.batches
    ]
    return replace(state, corpus=state.corpus.of(batches))
