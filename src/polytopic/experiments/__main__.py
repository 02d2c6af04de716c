"""Run one job of the workflow: `python -m polytopic.experiments THREADS JOB`, with the job as JSON."""

import inspect
import json
import sys
from pathlib import Path
from pkgutil import resolve_name

from polytopic.experiments.plan import Job
from polytopic.experiments.runs import provenance, write_run


def run(job: Job, threads: int) -> None:
    """Call the job's function. One that takes no `output` returns a record, which is stored as a run."""
    function, output = resolve_name(job.function), Path(job.output)
    accepted = inspect.signature(function).parameters
    offered = {"inputs": [Path(path) for path in job.inputs], "output": output, "threads": threads}
    record = function(**{name: value for name, value in offered.items() if name in accepted}, **job.settings)
    if "output" not in accepted:
        origin = {} if "hardware" in record else provenance(threads)
        write_run(output, {"steps": job.record} | origin | record)


if __name__ == "__main__":
    run(Job(**json.loads(sys.argv[2])), int(sys.argv[1]))
