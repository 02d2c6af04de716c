"""SDDM on a local Dask cluster whose workers read their own shards."""

import multiprocessing
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter, process_time, thread_time
from typing import Any

import numpy as np
from distributed import Client, LocalCluster, get_task_stream
from scipy import sparse

from experiments.benchmarks.planted import share_found
from experiments.methods.matched import warm_up
from polytopic.matching.sddm import SDDM
from polytopic.simulate.stream import simulate_stream


def measure(*, stream: dict[str, Any], n_documents: int, length: int, seed: int) -> dict[str, Any]:
    """A tenth of the periods on two workers, then all of them on two workers and on one.

    Each run has a fresh coordinator and fresh workers, so that their peak memory is that run's own.
    """
    rng = np.random.default_rng(seed)
    truth, n_periods = simulate_stream(**stream, random_state=rng), stream["n_periods"]
    shards, rows = list(np.ndindex(n_periods, stream["n_groups"])), []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{period}-{group}.npz") for period, group in shards]
        for path, (period, group) in zip(paths, shards, strict=True):
            sparse.save_npz(path, truth.documents(period, group, n_documents, length, rng), compressed=False)
        for periods, n_workers in ((n_periods // 10, 2), (n_periods, 2), (n_periods, 1)):
            count = periods * stream["n_groups"]
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as coordinator:
                topics, row = coordinator.submit(_run, paths[:count], shards[:count], n_workers).result()
            planted = truth.topics(periods - 1)[truth.held[periods - 1].any(axis=0)]
            sizes = {"n_documents": count * n_documents, "n_shards": count, "n_workers": n_workers}
            counts = {"n_topics": truth.held[:periods].any(axis=(0, 1)).sum(), "found": len(topics)}
            rows.append(sizes | row | counts | {"planted": share_found(topics, planted)})
    small, large, alone = rows
    figures = {
        "seconds": large["seconds"],
        "time_ratio": large["seconds"] / small["seconds"],
        "gigabytes": max(max(row["coordinator_gigabytes"], row["worker_gigabytes"]) for row in rows),
        "second_worker": alone["seconds"] / large["seconds"],
        "serial_share": 1 - alone["fitting_seconds"] / alone["seconds"],
        "matching_share": alone["matching_seconds"] / alone["seconds"],
        "scheduling_share": alone["scheduling_seconds"] / alone["seconds"],
        "planted": large["planted"],
    }
    data = (
        f"Simulated stream: {n_periods} periods × {stream['n_groups']} groups × {n_documents:,} documents of "
        f"{length} tokens, V = {stream['n_words']:,}"
    )
    return {"rows": rows, "figures": {"sddm": figures}, "data": data}


def _run(paths: list[Path], shards: list[tuple[int, ...]], n_workers: int) -> tuple[np.ndarray, dict[str, float]]:
    """`fitting_seconds` is the time that the workers spent in their tasks. This thread matches meanwhile, and Dask's
    scheduler runs in this process's other threads: `matching_seconds` and `scheduling_seconds` are their CPU times."""
    options: Any = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=n_workers, **options) as cluster, Client(cluster) as client:
        client.run(warm_up, SDDM(n_jobs=1))
        times, groups = np.transpose(shards)
        with get_task_stream(client) as tasks:
            start, own, whole = perf_counter(), thread_time(), process_time()
            model = SDDM(client=client).fit(paths, times=times, groups=groups)
            seconds, matching, whole = perf_counter() - start, thread_time() - own, process_time() - whole
        spans = [span for task in tasks.data for span in task["startstops"] if span["action"] == "compute"]
        return model.components_, {
            "seconds": seconds,
            "fitting_seconds": sum(span["stop"] - span["start"] for span in spans),
            "matching_seconds": matching,
            "scheduling_seconds": whole - matching,
            "coordinator_gigabytes": _peak_gigabytes(),
            "worker_gigabytes": max(client.run(_peak_gigabytes).values()),
        }


def _peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
