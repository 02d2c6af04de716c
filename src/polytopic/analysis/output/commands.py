"""The calls that made an analysis, written as shell commands or, where those cannot say it, as Python."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from polytopic.analysis.state import Call

_FOLDER = "reproduced"
_WORDING = {"names", "descriptions"}
_LISTS = "keep", "columns"  # Any other list is a file on the command line.
_FLAGS = {"names": "name", "descriptions": "describe", "merges": "merge", "splits": "split", "drops": "drop"}


class Script(NamedTuple):
    text: str
    language: str


def script_of(calls: Sequence[Call]) -> Script:
    calls = _joined(calls)
    if all(_fits_a_command(call, earlier) for call, earlier in zip(calls, [None, *calls], strict=False)):
        return Script("\n".join(_commands(calls)), "sh")
    return Script("\n".join(["from polytopic import fit_topics", "", *map(_statement, calls)]), "python")


def _joined(calls: Sequence[Call]) -> list[Call]:
    """Names and descriptions that were given one by one become one edit, unless an undo counts the edits."""
    found: list[Call] = []
    for place, call in enumerate(calls):
        is_wording = found and all(one.name == "edit" and set(one.options) <= _WORDING for one in (found[-1], call))
        if is_wording and not any(later.name == "undo" for later in calls[place:]):
            first, second = found.pop().options, call.options
            call = replace(call, options={key: first.get(key, {}) | second.get(key, {}) for key in first | second})
        found.append(call)
    return found


def _fits_a_command(call: Call, earlier: Call | None) -> bool:
    options = call.options
    if call.name == "stability":
        return earlier is not None and earlier.name == "fit"
    if call.name in ("edit", "undo"):
        return not any(re.search("[=,;\t，、；]", "".join(words)) for words in options.get("keywords", {}).values())
    return not (
        call.objects
        or (call.name == "update" and len(call.inputs) > 1)
        or any(value is None or isinstance(value, list | dict) for key, value in options.items() if key not in _LISTS)
        or isinstance(columns := options.get("columns", []), str)
        or any("," in str(name) for name in columns)
        or options.get("cluster") in ("none", True)
    )


def _commands(calls: list[Call]) -> Iterator[str]:
    refits = [f"--stability={call.options['refits']}" for call in calls if call.name == "stability"]
    for call in calls:
        inputs = ["./" * name.startswith("-") + name for name in call.inputs]
        match call.name:
            case "fit":
                yield _command("fit", *inputs, *_input_flags(call), *refits, f"--out={_FOLDER}")
            case "update":
                yield _command("update", _FOLDER, *inputs, *_input_flags(call))
            case "edit":
                yield _command("edit", _FOLDER, *_edit_flags(call.options))
            case "undo":
                yield _command("edit", _FOLDER, "--undo")


def _command(*words: str) -> str:
    """`--flag=value` is shown as `--flag value`, unless the value could be taken for a flag."""
    parts = (word.split("=", 1) if re.match(r"--[a-z-]+=[^-]", word) else [word] for word in words)
    return shlex.join(["polytopic", *(part for own in parts for part in own)])


def _input_flags(call: Call) -> Iterator[str]:
    files = {key: name for key, (name, *_) in call.files.items() if key != "source"}
    for key, value in (call.options | files).items():
        flag = key.replace("_", "-")
        match key, value:
            case "cluster", False:
                yield "--cluster=none"
            case "columns", _:
                yield f"--columns={','.join(map(str, value))}"
            case _, bool():
                yield f"--{flag}" if value else f"--no-{flag}"
            case _:
                yield from (f"--{flag}={one}" for one in (value if isinstance(value, list) else [value]))


def _edit_flags(options: dict[str, Any]) -> Iterator[str]:
    def spelt(value: Any) -> str:
        return ",".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)

    for key, given in options.items():
        values = [f"{topic}={spelt(one)}" for topic, one in given.items()] if isinstance(given, dict) else given
        yield from (f"--{_FLAGS.get(key, key)}={spelt(value)}" for value in values)


def _statement(call: Call) -> str:
    """What was not recorded, such as a data frame, stands as a variable."""
    suffix = f"_{call.update}" * (call.update > 0)
    values = {key: repr(names[0] if len(names) == 1 else names) for key, names in call.files.items()}
    values |= {key: repr(value) for key, value in call.options.items()}
    values |= {key: {"source": "documents"}.get(key, key) + suffix for key in call.objects}
    source = [values.pop("source")] if "source" in values else []
    arguments = ", ".join([*source, *(f"{key}={value}" for key, value in values.items())])
    return f"found = fit_topics({arguments})" if call.name == "fit" else f"found.{call.name}({arguments})"
