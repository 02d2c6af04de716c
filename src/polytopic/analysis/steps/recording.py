"""Keep a record of the calls that made an analysis, so that its texts can be read again and its result reproduced."""

import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._runtime.lazy import is_pandas
from polytopic.analysis.state import Call, State
from polytopic.io.documents import ROLES
from polytopic.io.paths import table_files
from polytopic.io.sources import is_path
from polytopic.storage.whereabouts import relative

_NO_EFFECT = "self", "threads", "client"
_FILES = "keywords", "stop_words", "keep_words", "vocab", "metadata"  # Here a string is a path.
_BY_DOCUMENT = "metadata", *ROLES
_MOST_ITEMS = 2000


def with_call(state: State, name: str, **options: Any) -> State:
    return replace(state, calls=[*state.calls, Call(name, state.n_updates, _listed(options))])


def with_input(state: State, name: str, function: Callable[..., Any], given: Mapping[str, Any]) -> State:
    """With a call of the `function` that read documents. Whichever of its parameters was `given` is recorded."""
    typed = paths_in(given["source"], given)
    call = Call(name, state.n_updates, paths=[Path(os.path.abspath(one)) for one in typed])
    for key, parameter in inspect.signature(function).parameters.items():
        if key in _NO_EFFECT or (value := given[key]) is parameter.default:
            continue
        if key == "source" and typed:
            call.files[key] = _told_apart(typed, state.calls)
        elif key == "source":
            call.objects.append(key)
        elif _is_file(key, value):
            call.files[key] = [_shown(Path(value))]
        elif (key in _BY_DOCUMENT and not isinstance(value, str | bool)) or not _is_plain(value := _listed(value)):
            call.objects.append(key)
        elif value != _listed(parameter.default):
            call.options[key] = value
    return replace(state, calls=[*state.calls, call])


def paths_in(source: Any, options: Mapping[str, Any]) -> list[Path]:
    """The files or folders that a source names; none if it holds the documents itself."""
    if is_path(source):
        return [Path(source)] * os.path.exists(source)
    return list(map(Path, source)) if table_files(source, options.get("format"), options.get("encoding")) else []


def _is_file(key: str, value: Any) -> bool:
    if isinstance(value, str) and key not in _FILES:
        return key not in ROLES and os.path.isabs(value) and os.path.exists(value)
    return is_path(value)


def _shown(path: Path) -> str:
    """From the working folder, if it was typed so or lies within it; and otherwise by its name alone."""
    way = relative(path, Path.cwd())
    return way.as_posix() if way and not (path.is_absolute() and ".." in way.parts) else path.name


def _told_apart(paths: list[Path], earlier: list[Call]) -> list[str]:
    """Inputs of one name, such as `2020/news.csv` and `2021/news.csv`, keep their folders."""
    taken = {name: path for call in earlier for name, path in zip(call.inputs, call.paths, strict=False)}
    names = []
    for path in paths:
        name, whole = _shown(path), Path(os.path.abspath(path))
        is_taken = path.is_absolute() and taken.setdefault(name, whole) != whole
        names.append(f"{whole.parent.name}/{whole.name}" if is_taken else name)
    return names


def _listed(value: Any) -> Any:
    """NumPy's and pandas's values, sets and tuples as Python's plainest."""
    if isinstance(value, np.generic) or (np.ndim(value) == 1 if isinstance(value, np.ndarray) else is_pandas(value)):
        return value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {_listed(key): _listed(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_listed, value), key=str)
    return list(map(_listed, value)) if isinstance(value, list | tuple) and len(value) <= _MOST_ITEMS else value


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return len(value) <= _MOST_ITEMS and all(map(_is_plain, items))
    return isinstance(value, str | int | float | None)
