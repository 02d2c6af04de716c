"""What a model remembers of how its first input was read, so that later inputs are read in the same way."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from polytopic._messages.options import option, uses_flags
from polytopic._messages.progress import notes
from polytopic._messages.remarks import heard, repeat
from polytopic.analysis.state import RESULT_COLUMNS, InputSettings, State
from polytopic.batches import Batch, Corpus
from polytopic.io.corpus import LATER, sample_of
from polytopic.io.dates import Calendar, read_periods
from polytopic.io.documents import Reading
from polytopic.io.headers import with_header
from polytopic.io.paths import table_files
from polytopic.text.embeddings.embedder import ENGLISH
from polytopic.text.languages import guess_languages

_TEXTS_FOR_A_LANGUAGE = 5


class Dates(NamedTuple):
    """What the user said of an input's dates."""

    order: str | None
    skip_bad: bool
    period: str | None = None

    def over(self, first: InputSettings, later: Corpus) -> InputSettings:
        """The settings for a later input. If nothing says how its dates are ordered, its batches decide together."""
        order = self.order or first.date_order
        if order is None and later.is_on_disk and len(later.batches[0].times):
            sample = sample_of(later, LATER)
            order = heard(read_periods, uses_flags(), sample.times, sample.where, first.period, None, True)[0][1].order
        return replace(first, date_order=order, skip_bad_dates=self.skip_bad or first.skip_bad_dates)


def for_first(how: Reading) -> Reading:
    """Unless the user has said what the unit of inference is, the columns that may be it are read too."""
    has_labels = how.time is not None or how.group is not None or len(how.kept) > 0
    if how.cluster is None or isinstance(how.cluster, bool):
        return replace(how, cluster=None, finds_units=has_labels and how.cluster is not False)
    return how


def first_settings(sample: Batch, how: Reading, dates: Dates) -> InputSettings:
    """The settings for the first input and all later ones, from a sample of its documents."""
    kept = [name for name in sample.kept if not name == sample.names.get("id") == "id"]
    if clashes := [name for name in kept if RESULT_COLUMNS.fullmatch(name)]:
        raise ValueError(
            f"{option('keep')} cannot take the column {clashes[0]!r}, as the results have one of that name."
        )
    timed, grouped, calendar = len(sample.times) > 0, len(sample.groups) > 0, Calendar(dates.period, dates.order)
    if timed:  # Its faults are told with those of the other documents, once their periods are read.
        arguments = sample.times, sample.where, dates.period, dates.order, True
        (_, calendar), said = heard(read_periods, uses_flags(), *arguments)
        repeat(remark for remark in said if not remark.is_warning)
    name, header = Path(sample.source).name or sample.source, list(how.columns or ())
    names = sample.names | ({"cluster": ""} if how.cluster is False else {})
    return InputSettings(name, names, kept, timed, grouped, calendar.period, calendar.order, dates.skip_bad, header)


def like_first(source: Any, how: Reading, state: State, is_added: bool) -> Reading:
    """By the first input's column names, where a later one has them and `how` names no others."""
    first = state.settings
    for role, used in (("time", first.timed), ("group", first.grouped), ("cluster", first.columns.get("cluster"))):
        if getattr(how, role) is not None and not used:
            raise ValueError(f"The model was fitted without {option(role)}, so it cannot take one now. Leave it out.")
    how = with_header(how, table_files(source, how.format, how.encoding), first.header, list(how.names.values()))
    words = [] if "text" in first.columns else state.rules.words
    usual = {role: name for role, name in first.columns.items() if name and (is_added or role != "cluster")}
    how = replace(how, usual=usual, usual_kept=first.kept, usual_words=words)
    return replace(how, units=state.corpus.unit_names, finds_units=True) if is_added and first.finds_unit else how


def check_later_columns(corpus: Corpus, first: InputSettings, is_added: bool) -> None:
    batch = corpus.batches[0]
    if is_added and first.grouped and not len(batch.groups):
        raise ValueError(f"The model has groups, so name their column in {batch.source} with {option('group')}.")
    if is_added and first.columns.get("cluster") and not batch.units:
        raise ValueError(f"The model has clusters, so name their column in {batch.source} with {option('cluster')}.")
    if "id" in first.columns and not len(batch.ids):
        notes.info(f"{batch.source} has no column {first.columns['id']!r}, so its documents are numbered.")


def warn_of_other_languages(corpus: Corpus, state: State, is_added: bool) -> None:
    """The stop words and the embedding model were chosen by the first texts."""
    known, is_english = state.rules.pipeline.languages, state.embedder and ENGLISH.startswith(f"{state.embedder.name}@")
    if known and (is_added or is_english) and len(texts := sample_of(corpus, LATER).texts) >= _TEXTS_FOR_A_LANGUAGE:
        guessed = heard(guess_languages, uses_flags(), state.rules.pipeline.clean(texts))[0]
        if others := [code for code in guessed if code not in [*known, "en"]]:  # Lists of terms pass for English.
            harm = "The embedding model knows only English" if is_english else "Their stop words are counted"
            warnings.warn(
                f"Some of these texts are in another language ({', '.join(others)}) than the first ones. {harm}, so "
                "fit all the documents anew.",
                stacklevel=4,
            )
