"""A folder of results. The model file holds everything; the other files are drawn from it."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from polytopic._files import replacing
from polytopic._progress import stage
from polytopic.storage import load

MODEL = "model.zip"
OUTPUTS = (MODEL, "report.html", "topics.csv", "documents.csv", "interactions.csv")
STATE_VERSION = 1

Writers = dict[str, Callable[[Path], object]]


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
    if not force and (taken := [name for name in OUTPUTS if (folder / name).exists()]):
        held = "a model" if MODEL in taken else taken[0]
        raise ValueError(f"{folder} already holds {held}. Give --force to overwrite it, or choose another folder.")


def check_apart(outputs: Iterable[Path], kept: Iterable[Path | None]) -> None:
    existing = [path for path in kept if path and path.exists()]
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in existing):
            raise ValueError(f"Writing the results would overwrite {output}, which is needed. Choose another --out.")


def write_folder(folder: Path, model: Any, state: dict[str, Any], writers: Writers, force: bool) -> None:
    """Nothing takes its place until every file is written, and the model goes last: a failure leaves it as it was."""
    check_free(folder, force)
    folder.mkdir(parents=True, exist_ok=True)
    bearer = copy.copy(model)
    bearer.analysis_ = {"version": STATE_VERSION} | state
    with locked(folder), ExitStack() as files, stage("Writing the results", len(writers) + 1) as advance:
        check_free(folder, force)
        had_model = (folder / MODEL).exists()
        for abandoned in folder.glob(".*.partial"):
            abandoned.unlink()
        for name, write in ({MODEL: bearer.save} | writers).items():
            write(files.enter_context(replacing(folder / name)))
            advance(1)
        files.close()
        for name in set(OUTPUTS) - {MODEL, *writers} if had_model else ():  # Those of the other kind of model.
            (folder / name).unlink(missing_ok=True)


def model_path(folder: str | os.PathLike[str]) -> Path:
    if not (path := Path(folder, MODEL)).is_file():
        raise ValueError(f"{folder} holds no {MODEL}. Give the folder that `polytopic fit` wrote.")
    return path


def read_model(folder: str | os.PathLike[str]) -> tuple[Any, dict[str, Any]]:
    model = load(path := model_path(folder))
    if not isinstance(state := vars(model).pop("analysis_", None), dict):
        raise ValueError(f"{path} is a bare estimator, without words or column names. Open it with polytopic.load.")
    if state["version"] > STATE_VERSION:
        raise ValueError(f"{path} was written by a newer release. Upgrade polytopic.")
    return model, state
