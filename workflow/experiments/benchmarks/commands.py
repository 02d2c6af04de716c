"""Run the command line as a user does: in a process of its own, imports and all."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from time import perf_counter

# A child's peak memory starts from its parent's size, so a small process stands between the two.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == 'darwin' else 1024))"
)


def run_command(*arguments: object, kernel_cache: Path | None = None) -> dict[str, float]:
    """The wall and CPU time, and the peak memory. Kernels are kept in `kernel_cache`, or where Numba chooses."""
    return run_python("-m", "polytopic", *arguments, kernel_cache=kernel_cache)


def run_python(*arguments: object, kernel_cache: Path | None = None) -> dict[str, float]:
    """As `run_command`, for the interpreter's own arguments."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # An installed package is imported from bytecode.
    if kernel_cache:
        environment["NUMBA_CACHE_DIR"] = str(kernel_cache)
    command, start, used = [sys.executable, *map(str, arguments)], perf_counter(), _cpu_seconds()
    metered = [sys.executable, "-S", "-c", _PEAK, *command]
    peak = subprocess.run(metered, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return {"seconds": perf_counter() - start, "cpu_seconds": _cpu_seconds() - used, "gigabytes": int(peak) / 1e9}


def _cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_fit(table: Path, threads: int, kernel_cache: Path | None) -> dict[str, float]:
    """From a file to its report, with the defaults: the time, the memory and the number of topics found."""
    out = table.with_suffix("")
    run = run_command("fit", table, "--out", out, "--force", "--threads", threads, kernel_cache=kernel_cache)
    return run | {"found": len((out / "topics.csv").read_bytes().splitlines()) - 1}
