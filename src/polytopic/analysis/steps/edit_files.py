"""Read the file of edits that a report downloads."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from polytopic.analysis.state import State
from polytopic.analysis.summaries.findings import Findings
from polytopic.io.files import fault, read_lines

_FORM = '{"names": {"3": "Climate"}, "merges": [[4, 7]]}'


@dataclass(frozen=True)
class EditFile:
    """The key of the `model` that it is for, and the `id` of its download, are empty in a file written by hand."""

    names: dict[str, Any] = field(default_factory=dict)
    descriptions: dict[str, Any] = field(default_factory=dict)
    merges: list[list[Any]] = field(default_factory=list)
    model: str = ""
    id: str = ""

    def noted_in(self, state: State) -> State:
        """The report then knows which of the edits typed into it are done."""
        return replace(state, applied=[*state.applied, self.id]) if self.id not in ("", *state.applied) else state


def read_edits(path: Path, findings: Findings) -> EditFile:
    """Without the edits that the model has already, so that a file can be taken twice."""
    if (file := _parsed(path)).model not in ("", findings.state.key):
        raise ValueError(f"{path} has the edits of another model, whose topics differ. Use this model's own report.")
    done = [own for own in file.merges if len(set(map(str, own))) > 1 == len(findings.numbers_of(own, successors=True))]
    merged = {str(topic) for own in done for topic in own}

    def pending(texts: dict[str, Any], known: list[str | None]) -> dict[str, Any]:
        def is_done(topic: str, text: Any) -> bool:
            now = known[findings.numbers.index(findings.successor_of(topic))] or ""
            return str(text or "") in now if topic in merged else (text or "") == now

        return {topic: text for topic, text in texts.items() if not is_done(topic, text)}

    names, descriptions = pending(file.names, findings.names), pending(file.descriptions, findings.descriptions)
    return replace(file, names=names, descriptions=descriptions, merges=[own for own in file.merges if own not in done])


def _parsed(path: Path) -> EditFile:
    try:
        content = json.loads("\n".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise fault(path, error.lineno, f"this is not JSON such as {_FORM} ({error.msg})") from error
    kinds = {key: type(value) for key, value in vars(EditFile()).items()}
    is_sound = isinstance(content, dict) and all(type(value) is kinds.get(key) for key, value in content.items())
    if not (is_sound and all(isinstance(topics, list) for topics in content.get("merges", ()))):
        raise ValueError(f"{path} is not a file of edits, which has the form {_FORM}.")
    return EditFile(**content)
