"""SDDM on a local Dask cluster whose workers read their own shards."""

import multiprocessing
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import numpy as np
from distributed import Client, LocalCluster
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
        "planted": large["planted"],
    }
    data = (
        f"Simulated stream: {n_periods} periods × {stream['n_groups']} groups × {n_documents:,} documents of "
        f"{length} tokens, V = {stream['n_words']:,}"
    )
    return {"rows": rows, "figures": {"sddm": figures}, "data": data}


def _run(paths: list[Path], shards: list[tuple[int, ...]], n_workers: int) -> tuple[np.ndarray, dict[str, float]]:
    """The scheduler runs in this process, so its CPU time counts with the coordinator's as serial work."""
    options: Any = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=n_workers, **options) as cluster, Client(cluster) as client:
        client.run(warm_up, SDDM(n_jobs=1))
        times, groups = np.transpose(shards)
        start, serial, parallel = perf_counter(), process_time(), sum(client.run(process_time).values())
        model = SDDM(client=client).fit(paths, times=times, groups=groups)
        return model.components_, {
            "seconds": perf_counter() - start,
            "serial_seconds": process_time() - serial,
            "parallel_seconds": sum(client.run(process_time).values()) - parallel,
            "coordinator_gigabytes": _peak_gigabytes(),
            "worker_gigabytes": max(client.run(_peak_gigabytes).values()),
        }


def _peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
