"""The workbench, as Python starts and stops it."""

from __future__ import annotations

import atexit
import sys
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Self, cast

if TYPE_CHECKING:
    from polytopic.analysis.api.topics import TopicAnalysis


class Serving:
    """The method of `TopicAnalysis` that opens the workbench."""

    def serve(self, port: int = 0, *, block: bool | None = None) -> Workbench:
        """Start the workbench, in which you read the documents, edit the topics and code a sample in a browser.

        Each edit is saved in the folder that the analysis was last opened from or saved to. If there is none, or the
        analysis has changed since, the edits are made in memory until you `save`, and no sample can be coded.

        Parameters
        ----------
        port : int, default=0
            The port to listen on, at 127.0.0.1. The default is any that is free.
        block : bool, optional
            Whether to print the link and wait for Ctrl+C. By default a script waits, and a notebook or an interactive
            session does not.

        Returns
        -------
        Workbench
            Its `url` is the link to open. It runs until you call its `stop`, or to the end of a `with` block.
        """
        from polytopic.analysis.api.topics import folder_of

        workbench = Workbench(found := cast("TopicAnalysis", self), folder_of(found), port)
        if not hasattr(sys, "ps1") if block is None else block:
            print(f"Open {workbench.url}", "Ctrl+C stops the workbench.", sep="\n", flush=True)
            workbench.wait()
        return workbench


class Workbench:
    """A running workbench, at the address `url`. As a context manager, it stops at the end of the block."""

    def __init__(self, found: TopicAnalysis, folder: Path | None, port: int = 0) -> None:
        from polytopic.analysis.api.answers import Requests
        from polytopic.report.server import Server

        self._requests = Requests(found, folder)
        self._server = Server(self._requests.html, self._requests.answers, port)
        self.url = self._server.url
        atexit.register(self.stop)

    def wait(self) -> None:
        """Until Ctrl+C, and then stop."""
        with self, suppress(KeyboardInterrupt):
            self._server.wait()

    def stop(self) -> None:
        """The folder's report and tables are up to date when this returns."""
        atexit.unregister(self.stop)
        self._server.stop()
        self._requests.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<Workbench at {self.url}>"

    def _repr_html_(self) -> str:
        return f'<a href="{escape(self.url)}" target="_blank" rel="noreferrer">Open the workbench</a>'
