"""Open, show and write the results that several commands share."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from polytopic.cli.console import show

if TYPE_CHECKING:
    import pandas as pd

    from polytopic.analysis import TopicAnalysis
    from polytopic.interactions.analysis.api import InteractionAnalysis

_SHOWN_WORDS, _SHOWN_INTERACTIONS = 10, 10
_SMALL, _SHORT = 5000, 60  # Documents, and the words that count in the average one.


def opened_topics(folder: Path, verb: str, inputs: list[Path] | None = None) -> "TopicAnalysis":
    """`inputs` say where its documents are now."""
    from polytopic.analysis import TopicAnalysis, open_analysis

    if not isinstance(analysis := open_analysis(folder), TopicAnalysis):
        raise ValueError(f"{folder} holds a model of interactions, and only topics can be {verb}.")
    if inputs:
        analysis.read_texts(inputs)
    return analysis


def show_topics(analysis: "TopicAnalysis", folder: Path, known: Collection[int] | None = None) -> None:
    """A topic that is not among the `known` ones is marked as new."""
    from polytopic.analysis.api.topics import findings_of

    findings, names, rows = findings_of(analysis), analysis.names, []
    for topic, share, words in zip(findings.numbers, findings.average, analysis.label_words(_SHOWN_WORDS), strict=True):
        name = f"{names[topic]}: " if topic in names else ""
        rows.append(f"{topic:5}  {share:5.1%}  {name}{words}" + "  (new)" * (known is not None and topic not in known))
    lines = ["No topics were found."] if findings.state.has_no_topics else ["topic  share  words", *rows]
    show(*lines, "", f"Open {folder / 'report.html'}")


def suggest_embeddings(analysis: "TopicAnalysis") -> None:
    from polytopic.analysis.api.topics import findings_of

    state = findings_of(analysis).state
    is_small = state.corpus.size <= _SMALL and state.topics.n_tokens <= _SHORT * state.corpus.size
    if is_small and state.rules.given_as == "texts" and not state.embedder:
        show("These texts are few and short. Add --embeddings to group them by meaning, which usually works better.")


def show_interactions(analysis: "InteractionAnalysis", folder: Path) -> None:
    rows = [
        f"{row.gain:6.2%}  {row.importance:10.1%}  {row.inclusion:9.0%}  {' × '.join(row.variables)}"
        for row in analysis.interactions.head(_SHOWN_INTERACTIONS).to_records()
    ]
    show(*(["  gain  importance  inclusion  variables", *rows] if rows else ["No interactions were found."]))
    if curved := analysis.model.curved_:
        show("", f"Columns whose own effect is curved: {', '.join(curved)}")
    show("", f"Held-out {analysis.measure}:", *(f"{error:10.4g}  {name}" for name, error in analysis.errors.items()))
    if len(steps := analysis.improvements):
        rows = [f"{one.gain:10.3g}  ({one.low:.3g} to {one.high:.3g})  {one.source}" for one in steps.to_records()]
        show("", "From the linear model, the error falls (95% interval):", *rows)
    show("", f"Open {folder / 'report.html'}")


def check_table(out: Path, folder: Path, *inputs: Path | None) -> None:
    """Before the work, not after it."""
    from polytopic.io.export import ending_of
    from polytopic.storage.folder import OUTPUTS, check_apart, check_free

    ending_of(out)
    check_free(out.parent, True)
    check_apart([out], [*inputs, *(folder / name for name in OUTPUTS)])


def write_table(frame: "pd.DataFrame", out: Path) -> None:
    from polytopic._runtime.files import replacing
    from polytopic.io.export import ending_of, write_frame

    values = {str(name): c.to_numpy() if c.dtype.kind in "fi" else c.tolist() for name, c in frame.items()}
    with replacing(out) as scratch:
        write_frame(values, scratch, ending_of(out))
