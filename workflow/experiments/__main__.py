"""Run one job of the workflow: `python -m experiments MODULE:FUNCTION THREADS STEPS OUTPUTS -- INPUTS`.

STEPS is JSON, with the settings of each step on the way to the first output. The last step's are the keywords.
"""

import gc
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from experiments.recipes import resolve
from experiments.runs import provenance, write_run


def run(function: Callable[..., Any], threads: int, steps: dict[str, Any], output: Path, inputs: list[Path]) -> None:
    """A function that takes no `output` returns a record, which is stored as a run."""
    *_, step = steps.values()
    accepted = inspect.signature(function).parameters
    offered = {"inputs": inputs, "output": output, "threads": threads}
    record = function(**{name: value for name, value in offered.items() if name in accepted}, **step["settings"])
    if "output" not in accepted:
        origin = {} if "hardware" in record else provenance(threads)
        write_run(output, {"steps": steps} | origin | record)


def main(name: str, threads: str, steps: str, output: str, *paths: str) -> None:
    # Most jobs are brief, and the collector would spend a second searching the modules as they load and at exit.
    gc.disable()
    function = resolve(name)
    gc.freeze()
    gc.enable()
    run(
        function, int(threads), json.loads(steps), Path(output), [Path(path) for path in paths[paths.index("--") + 1 :]]
    )
    gc.freeze()


if __name__ == "__main__":
    main(*sys.argv[1:])
