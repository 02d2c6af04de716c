"""Run one job of the workflow: `python -m polytopic.experiments THREADS JOB`, with the job as JSON."""

import gc
import inspect
import json
import sys
from pathlib import Path
from pkgutil import resolve_name

import cpuinfo

from polytopic.experiments.plan import Job
from polytopic.experiments.runs import listed_cpu, provenance, write_run


def run(job: Job, threads: int) -> None:
    """Call the job's function. One that takes no `output` returns a record, which is stored as a run."""
    function, output = resolve_name(job.function), Path(job.output)
    accepted = inspect.signature(function).parameters
    offered = {"inputs": [Path(path) for path in job.inputs], "output": output, "threads": threads}
    record = function(**{name: value for name, value in offered.items() if name in accepted}, **job.settings)
    if "output" not in accepted:
        origin = {} if "hardware" in record else provenance(threads)
        write_run(output, {"steps": job.record} | origin | record)


def main(threads: str, description: str) -> None:
    """Most jobs compute for less time than they take to start and stop, so trim both."""
    job = Job(**json.loads(description))
    # cpuinfo's probe takes a second. An edit to `provenance`, which calls it, would outdate the streaming runs.
    if cpu := listed_cpu():
        cpuinfo.get_cpu_info = lambda: cpu
    # The collector would spend another second searching the imported modules, as they load and at exit.
    gc.disable()
    resolve_name(job.function)
    gc.freeze()
    gc.enable()
    run(job, int(threads))
    gc.freeze()


if __name__ == "__main__":
    main(*sys.argv[1:])
