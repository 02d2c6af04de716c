"""Open a folder of results, of either kind."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from polytopic.analysis.api.topics import TopicAnalysis
from polytopic.analysis.saved import from_saved
from polytopic.storage.folder import MODEL, as_seen, is_unfinished, locked
from polytopic.storage.loading import load_analysis

if TYPE_CHECKING:
    from polytopic.interactions.analysis.api import InteractionAnalysis


def open_analysis(folder: str | os.PathLike[str]) -> TopicAnalysis | InteractionAnalysis:
    """Open a folder of results that `save` or the command line wrote.

    If a save was interrupted, the folder's tables and report are first written again from its model.

    Parameters
    ----------
    folder : str or path-like
        The folder that contains `model.zip`.

    Returns
    -------
    TopicAnalysis or InteractionAnalysis
        The analysis, as it was when it was saved.

    Examples
    --------
    >>> from polytopic import fit_topics
    >>> fit_topics(["apples pears plums", "ships sails ports"] * 5, topics=2).save("topics")
    >>> open_analysis("topics")
    <TopicAnalysis: 2 topics in 10 documents>
    """
    if is_unfinished(folder := Path(folder)) and os.access(folder, os.W_OK):
        with locked(folder):
            analysis = as_saved(folder)
            if is_unfinished(folder):  # Otherwise it was a save still under way, for which the lock has waited.
                analysis.save(folder, force=True)
            return analysis
    return as_saved(folder)


def as_saved(folder: Path) -> TopicAnalysis | InteractionAnalysis:
    """From the model file, whatever the state of the others."""
    seen = as_seen(folder)
    try:
        saved = load_analysis(folder / MODEL)
        if saved["kind"] == "interactions":
            from polytopic.interactions.analysis.api import InteractionAnalysis

            return InteractionAnalysis.from_saved(saved, seen)
        return TopicAnalysis(from_saved(saved, folder), seen)
    except (LookupError, TypeError) as error:
        raise ValueError(f"The model in {folder} is damaged: {error!r}.") from error
