"""Run files: the scored rows that figures are drawn from, each with its settings, versions and hardware."""

import json
import os
import platform
import subprocess
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

from polytopic._runtime.files import replacing

_PACKAGES = ("numpy", "scipy", "numba", "scikit-learn", "tomotopy", "gensim", "myfm", "pot")


def provenance(threads: int) -> dict[str, Any]:
    """Where, when and with what a run was made."""
    import cpuinfo
    import tomotopy

    cpu = listed_cpu() or cpuinfo.get_cpu_info()
    git = ["git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"]
    try:
        commit = subprocess.run(git, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        commit = None
    return {
        "hardware": {
            "cpu": cpu.get("brand_raw", platform.machine()),
            "family": cpu.get("family"),
            "model": cpu.get("model"),
            "cores": os.cpu_count(),
            "threads": threads,
            "tomotopy_isa": tomotopy.isa,
        },
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
        "commit": commit,
        "date": date.today().isoformat(),
    }


def listed_cpu(listing: Path = Path("/proc/cpuinfo")) -> dict[str, Any] | None:
    """An x86 processor as Linux lists it; otherwise None. cpuinfo's probe would add a second to every job."""
    try:
        lines = (line.partition(":") for line in listing.read_text(encoding="utf-8").splitlines())
        cpu = {key.strip(): value.strip() for key, _, value in lines}
        return {"brand_raw": cpu["model name"], "family": int(cpu["cpu family"]), "model": int(cpu["model"])}
    except (OSError, KeyError, ValueError):
        return None


def write_run(path: Path, record: dict[str, Any]) -> None:
    """Write a run, and remove the one that it supersedes: the same name with another digest."""
    lines = [f"{json.dumps(key)}: {_to_json(value)}" for key, value in record.items()]
    with replacing(path) as scratch:
        scratch.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    for other in path.parent.glob(f"{Path(path.stem).stem}.*.json"):
        if other != path:
            other.unlink()


def _to_json(value: Any) -> str:
    """Compact JSON, but a table's rows on a line each, so that a changed run reads well as a diff."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(map(_to_json, value)) + "\n]"
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=lambda array: array.tolist())


def read_run(path: Path) -> dict[str, Any]:
    """The record that `write_run` wrote."""
    return json.loads(path.read_text(encoding="utf-8"))
