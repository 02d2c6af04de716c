"""A folder of results. The model file holds everything; the other files are drawn from it."""

import hashlib
import operator
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from polytopic._messages.options import option
from polytopic._messages.progress import stage
from polytopic._runtime.files import replacing
from polytopic._runtime.spill import Spill
from polytopic._runtime.threads import Workers
from polytopic.storage.archive import save

MODEL = "model.zip"
TEXTS = "model-texts.parquet"  # Only if the user asks for a copy of them.
OUTPUTS = (MODEL, "report.html", "topics.csv", "documents.csv", "interactions.csv", TEXTS)

_UNFINISHED = ".unfinished"  # Present while the other files may be those of an earlier model.

Writers = dict[str, Callable[[Path], object]]
Seen = dict[Path, str]  # For each folder that an analysis has opened or saved, the digest of the model then in it.


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer at a time; another waits its turn. The lock ends with its process, however that ends."""
    lock = FileLock(folder.resolve() / ".lock", is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        with stage(f"Waiting for another run to finish with {folder}"):
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def check_free(folder: Path, force: bool) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise ValueError(f"{nearest} is a file, but the results need a folder.")
    if not os.access(nearest, os.W_OK):
        raise ValueError(f"You have no permission to write to {nearest}.")
    ours = OUTPUTS[:1] if is_unfinished(folder) else OUTPUTS  # An interrupted first save leaves nothing to protect.
    if not force and (taken := [name for name in ours if (folder / name).exists()]):
        held = "a model" if MODEL in taken else taken[0]
        raise ValueError(
            f"{folder} already holds {held}. Give {option('force', True)} to overwrite it, or choose another folder."
        )


def check_apart(outputs: Iterable[Path], kept: Iterable[Path | None]) -> None:
    existing = [path for path in kept if path and path.exists()]
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in existing):
            raise ValueError(
                f"Writing the results would overwrite {output}, which is needed. Choose another {option('out')}."
            )


def write_folder(
    folder: Path,
    model: Any,
    analysis: dict[str, Any],
    writers: Writers,
    force: bool,
    seen: Seen,
    threads: int | None = 1,
    spared: Iterable[str] = (),
) -> None:
    """Nothing takes its place until every file is written, and the model goes last: a failure leaves it as it was.

    An earlier model's other files are removed, unless they are `spared`.
    """
    check_free(folder, force)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / MODEL
    with locked(folder), ExitStack() as files, stage("Writing the results", len(writers) + 1) as advance:
        check_free(folder, force)
        if (had_model := path.exists()) and folder.resolve() in seen and not is_as_seen(folder, seen):
            raise ValueError(
                f"The model in {folder} has changed since this analysis opened or saved it, and saving would lose that "
                "change. Open it again and repeat your steps, or save to another folder."
            )
        for abandoned in folder.glob(".*.partial"):
            abandoned.unlink()
        scratch, *others = (files.enter_context(replacing(folder / name)) for name in (MODEL, *writers))

        def write_others() -> None:
            for write, other in zip(writers.values(), others, strict=True):
                write(other)
                advance(1)

        jobs: list[Callable[[], None]] = [write_others, partial(save, model, scratch, analysis)]
        with Workers(threads) as workers:  # Compressing the model leaves Python free to draw the report.
            workers.map(operator.call, jobs)
        digest = _digest(scratch)
        (folder / _UNFINISHED).touch()
        files.close()
        seen[folder.resolve()] = digest
        for name in set(OUTPUTS) - {MODEL, *writers, *spared} if had_model else ():
            (folder / name).unlink(missing_ok=True)
        (folder / _UNFINISHED).unlink()


def write_model(folder: Path, model: Any, analysis: dict[str, Any]) -> Seen:
    """The model alone, for a caller that holds the lock and has read the one there. `catch_up` writes the rest."""
    (folder / _UNFINISHED).touch()
    save(model, folder / MODEL, analysis, reusing=True)
    return as_seen(folder)


def catch_up(folder: Path, writers: Writers, seen: Seen) -> None:
    """The other files of the model that was `seen`, if it is still there. No edit waits while they are drawn."""
    drafts = Spill()
    for name, write in writers.items():
        write(drafts.folder / name)
    with locked(folder):
        if is_as_seen(folder, seen):
            for name in writers:
                with replacing(folder / name) as scratch:
                    shutil.copyfile(drafts.folder / name, scratch)
            (folder / _UNFINISHED).unlink(missing_ok=True)


def is_as_seen(folder: Path, seen: Seen) -> bool:
    return seen.get(folder.resolve()) == _digest(folder / MODEL)


def is_unfinished(folder: Path) -> bool:
    return (folder / _UNFINISHED).exists()


def model_path(folder: str | os.PathLike[str]) -> Path:
    if not (path := Path(folder, MODEL)).is_file():
        raise ValueError(f"{folder} holds no {MODEL}. Give the folder that `polytopic fit` wrote.")
    return path


def as_seen(folder: Path) -> Seen:
    """Take this before reading the model. A save in between then makes the analysis count as stale, not as current."""
    return {folder.resolve(): _digest(model_path(folder))}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
