"""Numba keeps compiled kernels beside their source, or else in the user's cache folder, and fails without either."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path


def ensure_kernel_cache() -> None:
    """In a read-only install without a home, as in many containers, compile for each process instead."""
    home = Path(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    places = Path(__file__).parents[1] / "__pycache__", home / "numba"
    if sys.platform != "linux" or os.getenv("NUMBA_CACHE_DIR") or any(map(_can_make, places)):
        return
    os.environ["NUMBA_CACHE_DIR"] = folder = tempfile.mkdtemp(prefix="polytopic-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if config := sys.modules.get("numba.core.config"):
        config.reload_config()


def _can_make(folder: Path) -> bool:
    return os.access(next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path)), os.W_OK)
