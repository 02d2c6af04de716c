"""Give each document its period, and a fingerprint by which an update knows it again."""

import hashlib
import warnings
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import polars as pl

from polytopic._messages.options import uses_flags
from polytopic._messages.progress import notes
from polytopic._messages.remarks import Remark, heard, repeat
from polytopic._runtime.threads import Workers
from polytopic.analysis.state import InputSettings, State
from polytopic.batches import Batch, Corpus
from polytopic.io.dates import UNDATED, read_periods
from polytopic.io.table import as_series

_AT_ONCE = 2000


def dated(corpus: Corpus, settings: InputSettings) -> Corpus:
    """Documents without times are all in the period 0."""
    date = partial(_dated, settings, uses_flags())
    batches, remarks = zip(*corpus.map(date, "Reading the dates"), strict=True)
    repeat(remark for said in remarks for remark in said)
    corpus = corpus.of(batches)
    if (undated := corpus.column("periods") == UNDATED).all():
        raise ValueError(f"No document of {batches[0].source} has a time.")
    if undated.any():
        warnings.warn(
            f"{undated.sum()} of {len(undated)} documents have no date (the first: "
            f"{corpus.take(undated.argmax(keepdims=True)).where(0)}). They get shares, but belong to no period.",
            stacklevel=4,
        )
    return corpus


def as_update(new: Corpus, state: State) -> Corpus:
    """With the number of their update. Documents without times form the next period."""
    new, calendar = new.of(batch.changed(update=state.n_updates + 1) for batch in new.batches), state.settings.calendar
    if len(new.batches[0].times):
        return new
    period = state.corpus.column("periods").max() + calendar.step
    if state.settings.timed:
        notes.info(f"The documents have no times, so they form the period {calendar.labels([period])[0]}.")
    return new.of(batch.changed(periods=np.full(batch.size, period)) for batch in new.batches)


def _dated(settings: InputSettings, flags: bool, batch: Batch) -> tuple[Batch, list[Remark]]:
    periods, said = np.zeros(batch.size, dtype=np.int64), list[Remark]()
    if len(times := batch.times):
        period = settings.period or "year"  # Whole numbers stay themselves, and dates join a model of years.
        rules = period, settings.date_order, settings.skip_bad_dates
        (periods, _), said = heard(read_periods, flags, times, batch.where, *rules)
    return batch.changed(periods=periods), said


def fingerprinted(corpus: Corpus) -> Corpus:
    return corpus.of(corpus.map(partial(_fingerprinted, corpus.threads_for_a_batch), "Looking for known documents"))


def _fingerprinted(threads: int, batch: Batch) -> Batch:
    return batch.storing(fingerprints=_fingerprints(batch, threads))


def _fingerprints(batch: Batch, threads: int) -> np.ndarray:
    """A hash of each document that depends neither on how its file was saved nor on the order of a vocabulary."""
    if not batch.words:
        texts = batch.texts
        parts = (texts[first : first + _AT_ONCE] for first in range(0, len(texts), _AT_ONCE))
        with Workers(threads) as workers:
            return np.concatenate(workers.map(text_hashes, parts))
    counts = batch.counts
    values = counts.data.astype(np.float64).view(np.int64)
    terms = _hashes(map(str.encode, batch.words))[counts.indices] * (values ^ (values >> 47))  # These wrap around.
    return np.diff(np.append(0, terms.cumsum())[counts.indptr])


def text_hashes(texts: Sequence[str]) -> np.ndarray:
    plain = as_series(texts).str.strip_chars()
    if plain.str.contains("\r", literal=True).any():
        plain = plain.str.replace_all("\r\n", "\n", literal=True)
    return _hashes(plain.cast(pl.Binary).to_list())


def _hashes(contents: Iterable[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(hashlib.sha256(content).digest()[:8] for content in contents), dtype="<i8")
