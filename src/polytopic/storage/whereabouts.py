"""Where an input is, kept so that a folder of results does not reveal its user's paths.

People share the folder, so it has only the path from itself to an input nearby. Whole paths stay on the user's machine.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from polytopic._runtime.files import replacing

_NAMES = 2  # In a path to an input nearby, such as `../../data/news.csv`.


def relative(path: Path, base: Path) -> Path | None:
    """None if the way leads through the root or above the user's home, and so would spell out the whole path."""
    path, base, home = (Path(os.path.abspath(one)) for one in (path, base, os.path.expanduser("~")))
    common = next((one for one in (base, *base.parents) if path.is_relative_to(one)), None)
    if common is None or common == common.parent or (common in home.parents and path.is_relative_to(home)):
        return None
    return Path(os.path.relpath(path, base))


def nearby(path: Path, folder: Path) -> str | None:
    way = relative(path, folder)
    return way.as_posix() if way and sum(part != ".." for part in way.parts) <= _NAMES else None


def remembered(key: str) -> list[Path]:
    """The inputs of the model with this key that are still where this machine last had them, the latest first."""
    with suppress(OSError, ValueError, TypeError):
        return [path for path in map(Path, json.loads(_notebook(key).read_bytes())) if os.path.exists(path)]
    return []


def remember(key: str, paths: Iterable[Path]) -> None:
    """It only saves the user from pointing to them again, so a home that cannot be written to is no error."""
    known = remembered(key)
    if new := [path for path in dict.fromkeys(paths) if path not in known and os.path.exists(path)]:
        with suppress(OSError):
            _notebook(key).parent.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(_notebook(key)) as scratch:
                scratch.write_text(json.dumps(list(map(str, [*new, *known]))), encoding="utf-8")


def _notebook(key: str) -> Path:
    state = os.getenv("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return Path(state, "polytopic", f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json")
