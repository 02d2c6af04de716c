"""Run an earlier commit of this repository, so that a benchmark can time it beside today's code."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polytopic


@dataclass(frozen=True)
class Version:
    """The package as it stands in the folder `source`, which by default holds today's code.

    Its compiled kernels are kept in `kernel_cache`, or else where Numba chooses.
    """

    source: Path = Path(polytopic.__file__).parents[1]
    kernel_cache: Path | None = None

    @property
    def environment(self) -> dict[str, str]:
        """The variables with which a new process imports this version, from bytecode as an installed one is."""
        cache = {"NUMBA_CACHE_DIR": str(self.kernel_cache)} if self.kernel_cache else {}
        return os.environ | {"PYTHONPATH": str(self.source), "PYTHONDONTWRITEBYTECODE": ""} | cache

    def run_python(self, code: str, *arguments: object) -> Any:
        """Run `code` in a new process, with the `arguments` in `sys.argv[1:]`. Returns the JSON that it prints last."""
        command = [sys.executable, "-c", code, *map(str, arguments)]
        printed = subprocess.run(command, env=self.environment, stdout=subprocess.PIPE, check=True).stdout
        return json.loads(printed.splitlines()[-1])


TODAY = Version()


@contextmanager
def unpacked(commit: str) -> Iterator[Version]:
    """The `commit`, in a temporary folder. Its kernels are compiled by its first run, which should not be timed."""
    archive = subprocess.run(["git", "archive", commit, "src"], cwd=TODAY.source.parent, capture_output=True)
    if archive.returncode:
        raise ValueError(
            f"This benchmark compares with the commit {commit}, which git cannot find from {TODAY.source.parent}. "
            "Use a clone with its whole history (`git fetch --unshallow`), or set `release` to null in config.yaml."
        )
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
        yield Version(Path(folder, "src"))
