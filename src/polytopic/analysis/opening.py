"""Open a folder of results, of either kind."""

import os

from polytopic.analysis.folder import read_model
from polytopic.analysis.interactions import InteractionAnalysis
from polytopic.analysis.topics import TopicAnalysis


def open_analysis(folder: str | os.PathLike[str]) -> TopicAnalysis | InteractionAnalysis:
    """What `save`, or the command line, wrote to `folder`."""
    model, state = read_model(folder)
    try:
        return (TopicAnalysis if state["kind"] == "topics" else InteractionAnalysis).restored(model, state)
    except (LookupError, TypeError) as error:
        raise ValueError(f"The model in {folder} is damaged: {error!r}.") from error
