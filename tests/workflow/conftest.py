import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest


class Checkout:
    """A copy of the project without `build/` or Snakemake's metadata, which runs its own source."""

    def __init__(self, root, folder):
        self.folder = folder
        for name in ("Snakefile", "config.yaml", "environment.yml"):
            shutil.copy(root / name, folder)
        for name in ("workflow", "profiles", "src"):
            shutil.copytree(root / name, folder / name)

    def start(self, *arguments, **options):
        environment = os.environ | {"PYTHONPATH": str(self.folder / "src"), "POLYTOPIC_DATA_MIRROR": ""}
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
        cores = [] if "--report" in arguments else ["--cores", "2"]
        command = [sys.executable, "-m", "snakemake", *cores, *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.STDOUT, **options)

    @contextlib.contextmanager
    def killed_after(self, *arguments):
        """A run that is killed, with all its jobs and without warning, when the block ends."""
        process = self.start(*arguments, stdout=subprocess.DEVNULL)
        try:
            yield process
        finally:
            if process.poll() is None:
                parent = psutil.Process(process.pid)
                parent.suspend()
                for member in [*parent.children(recursive=True), parent]:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        member.kill()
            process.wait()

    def run(self, *arguments):
        process = self.start(*arguments, stdout=subprocess.PIPE, text=True)
        output, _ = process.communicate()
        assert process.returncode == 0, output[-5000:]
        return output

    def planned(self, *arguments):
        """The files that a run would write."""
        lines = [line.strip() for line in self.run("--dry-run", *arguments).splitlines()]
        return {path for line in lines if line.startswith("output: ") for path in line[8:].split(", ")}

    def files(self, pattern):
        return {str(path.relative_to(self.folder)): path.stat().st_mtime_ns for path in self.folder.glob(pattern)}


@pytest.fixture(scope="session")
def new_checkout(root, tmp_path_factory):
    return lambda source=root: Checkout(source, tmp_path_factory.mktemp("a checkout"))
