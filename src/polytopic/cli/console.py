"""What the terminal shows while a command runs: progress, notes and warnings, all on stderr."""

import logging
import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from polytopic._messages.options import as_flags
from polytopic._messages.progress import Advance, notes, watched_by

_COMPILING = "Compiling the kernels. Only the first run waits for this, for some seconds."
_FITTING = "Finding"  # How the labels of the stages start that come after every check of the input.
_LONG_SECONDS = 5  # Where there is no terminal for bars, a stage this long gets a line.
_LINE_SECONDS = 30  # It also gets one this often while it lasts, with the time left.


def printable(text: str) -> str:
    """One line, without the control characters by which a user's text could steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


@contextmanager
def running(threads: int | None) -> Iterator[None]:
    """Notes and warnings come once each, and only on success, so that an error stands alone.

    An early note says what was read. A terminal gets it at once, and a log before the fit or a line of progress.
    """
    if threads:
        for name in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"):
            os.environ[name] = str(threads)
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    from polytopic._runtime.jit import on_first_compiling

    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bars = Progress(*columns, TimeRemainingColumn(), console=console, transient=True, disable=not console.is_terminal)
    said: dict[str, None] = {}
    early: list[str] = []

    def say(*lines: str) -> None:
        for line in [*early, *lines]:
            console.print(printable(line))
        early.clear()

    @contextmanager
    def stage(label: str, total: float | None) -> Iterator[Advance]:
        if label.startswith(_FITTING):
            say()
        task, start = bars.add_task(printable(label), total=total), time.monotonic()
        done, last_line = 0.0, start

        def advance(amount: float) -> None:
            nonlocal done, last_line
            bars.advance(task, amount)
            done, now = done + amount, time.monotonic()
            if bars.disable and total and 0 < done < total and now - last_line > _LINE_SECONDS:
                last_line, left = now, timedelta(seconds=round((now - start) * (total / done - 1)))
                say(f"{label}: {done / total:.0%}, about {left} left")

        try:
            yield advance
        finally:
            bars.remove_task(task)
        if bars.disable and (seconds := time.monotonic() - start) > _LONG_SECONDS:
            say(f"{label}: {seconds:.0f} s")

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if not getattr(record, "is_early", False):
                said[f"Note: {record.getMessage()}"] = None
            elif console.is_terminal:
                say(record.getMessage())
            else:
                early.append(record.getMessage())

    def keep_warning(message: Any, category: type[Warning], *_: Any, **__: Any) -> None:
        if issubclass(category, UserWarning):
            said[f"Warning: {message}"] = None

    handler, level = Notes(), notes.level
    notes.addHandler(handler)
    notes.setLevel(logging.INFO)
    try:
        with (
            warnings.catch_warnings(),
            as_flags(),
            watched_by(stage),
            on_first_compiling(lambda: console.print(_COMPILING)),
        ):
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = keep_warning
            if not bars.disable:
                bars.start()
            yield
    finally:
        if not bars.disable:
            bars.stop()
        notes.removeHandler(handler)
        notes.setLevel(level)
    say(*said)


def show(*lines: str) -> None:
    """Print results, in whatever the terminal's encoding can hold."""
    encoding = sys.stdout.encoding or "utf-8"
    print(*(printable(line).encode(encoding, "replace").decode(encoding) for line in lines), sep="\n", flush=True)
