"""`serve`: the workbench."""

import gc
from typing import Annotated

from polytopic._messages.options import as_flags
from polytopic.cli import options as o
from polytopic.cli.console import running, show
from polytopic.cli.options import option
from polytopic.cli.results import opened_topics


def serve(
    folder: o.Folder,
    input: o.Sources = None,
    port: Annotated[int, option("N", "The port to listen on. By default any that is free.")] = 0,
    threads: o.Threads = None,
) -> None:
    """Read the documents in DIR's model, edit its topics and code a sample, in your browser.

    Only this machine can reach the workbench, and only with the link that is printed. Ctrl+C stops it.
    """
    gc.enable()  # Unlike the other commands, this one lasts.
    with running(threads):
        from polytopic.analysis.api.serving import Workbench
        from polytopic.analysis.api.topics import texts_of

        found = opened_topics(folder, "served", input)
        problem = texts_of(found).problem
    with as_flags():
        workbench = Workbench(found, folder, port)
    show(
        *([problem] if problem else []),
        f"Open {workbench.url}",
        "Each edit is saved at once. Ctrl+C stops the workbench.",
    )
    workbench.wait()
