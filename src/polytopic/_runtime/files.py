"""Write a file whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block ends without an error.

    An existing file's permissions and group are kept, and the scratch file is never more open than that file.
    """
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}.partial")
    earlier = target.stat() if target.is_file() else None
    try:
        if earlier:
            scratch.touch(0o600)
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        if earlier:
            with suppress(OSError, AttributeError):  # One cannot give a file to a strange group, nor on Windows.
                shutil.chown(scratch, group=earlier.st_gid)
            scratch.chmod(earlier.st_mode)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
