"""A temporary folder for what does not fit in memory."""

import errno
import hashlib
import os
import pickle
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

_own: "weakref.WeakValueDictionary[Path, Spill]" = weakref.WeakValueDictionary()


class DiskFull(OSError):
    """There is no room for the temporary folder's files."""


class Spill:
    """The folder goes when nothing in this process refers to it any more, at exit, or after an error in a `with` block.

    A copy in another process, such as a Dask worker, uses the same folder and leaves it there.
    """

    def __init__(self) -> None:
        with _explained(Path(tempfile.gettempdir())):
            self.folder = Path(tempfile.mkdtemp(prefix="polytopic-"))
        self._clear = weakref.finalize(self, _remove, self.folder, os.getpid())
        _own[self.folder] = self

    def put(self, content: bytes | memoryview, name: str | None = None) -> Path:
        """A file that is whole or absent. By default it is named for its content, so a repeated task does no harm."""
        path, scratch = self.folder / (name or hashlib.sha256(content).hexdigest()[:32]), self.folder / uuid4().hex
        with _explained(self.folder):
            scratch.write_bytes(content)
            return scratch.replace(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            self._clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return _spill_at, (self.folder,)


class OnDisk:
    """A value that waits on disk, and is read each time that it is needed."""

    def read(self) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Pickled(OnDisk):
    """This run wrote the file, in a folder that only its user can open."""

    path: Path

    @classmethod
    def of(cls, value: Any, spill: Spill, name: str) -> Self:
        return cls(spill.put(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), name))

    def read(self) -> Any:
        return pickle.loads(self.path.read_bytes())


def _spill_at(folder: Path) -> Spill:
    if (spill := _own.get(folder)) is None:
        spill = Spill.__new__(Spill)
        spill.folder = folder
    return spill


def _remove(folder: Path, owner: int) -> None:
    """The folder is renamed first, so that a worker that is still busy can add nothing to it."""
    if os.getpid() == owner:
        with suppress(OSError):
            folder = folder.rename(folder.with_suffix(".gone"))
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        advice = "A large input needs about twice its text's size there. Make room, or set TMPDIR to another folder"
        raise DiskFull(error.errno, f"the disk is full. {advice}", str(folder)) from error
