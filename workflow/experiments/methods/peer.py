"""Call the functions of `in_peer.py`, in the environment that holds BERTopic and PyTorch."""

import hashlib
import os
import pickle
import subprocess
import tempfile
import venv
from pathlib import Path
from typing import Any

_REQUIREMENTS = Path(__file__).parents[2] / "envs" / "bertopic.txt"
_ENVIRONMENTS = Path("build", "peers")


def in_peer(function: str, jobs: list[dict[str, Any]], threads: int) -> list[Any]:
    """The result for each job's keywords, all from one process."""
    limits = dict.fromkeys(["OMP_NUM_THREADS", "NUMBA_NUM_THREADS"], str(threads))
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "jobs")).write_bytes(pickle.dumps(jobs))
        command = _python(), "-I", Path(__file__).with_name("in_peer.py"), function, file
        subprocess.run(command, check=True, env=os.environ | limits)
        return pickle.loads(file.read_bytes())


def _python() -> Path:
    folder = _ENVIRONMENTS / hashlib.sha256(_REQUIREMENTS.read_bytes()).hexdigest()[:12]
    if not (folder / "ready").exists():
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([folder / "bin" / "python", "-m", "pip", "install", "--quiet", "-r", _REQUIREMENTS], check=True)
        (folder / "ready").touch()
    return folder / "bin" / "python"
