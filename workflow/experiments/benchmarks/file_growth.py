"""The command line on a corpus in many files: as it grows tenfold, and as a Dask cluster gains a second worker."""

import hashlib
import os
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Timer
from time import process_time
from typing import Any

import numpy as np
import polars as pl

from experiments.benchmarks.commands import run_command
from experiments.datasets.simulated import made_up_words
from polytopic.analysis import TopicAnalysis, fit_topics, open_analysis
from polytopic.metrics import minimum_matching_distance
from polytopic.storage.folder import OUTPUTS

_PARTS = 100
_TICKETS = 1 << 20  # A topic's chances are whole numbers of these, so that drawing a word is one look-up.


def measure(
    threads: int, *, simulation: dict[str, Any], repeats: int, seed: int, dask_parts: int = 0
) -> dict[str, Any]:
    """The documents are simulated, in 100 files that are Parquet and CSV in turn. Dask gets the first `dask_parts`."""
    sizes: dict[str, Any] = {"n_words": 1200, "n_topics": 15, "alpha": 0.1, "eta": 0.1} | simulation
    topics = np.random.default_rng(seed).dirichlet(np.full(sizes["n_words"], sizes["eta"]), sizes["n_topics"])
    words, size = made_up_words(seed)[: sizes["n_words"]], sizes["n_documents"] // _PARTS
    tickets = np.array([np.searchsorted(own.cumsum(), (np.arange(_TICKETS) + 0.5) / _TICKETS) for own in topics], "i4")
    distance = partial(_distance, topics, words)
    with tempfile.TemporaryDirectory() as folder:
        write = partial(_write_part, Path(folder), tickets, words, size, sizes["length"], sizes["alpha"], seed)
        with ThreadPoolExecutor(threads) as pool:
            paths = list(pool.map(write, range(_PARTS)))
        out, tenth, rows, digests = Path(folder, "out"), paths[: _PARTS // 10], [], []
        read = (pl.read_csv(path) if path.suffix == ".csv" else pl.read_parquet(path) for path in tenth)
        in_memory = distance(fit_topics(pl.concat(read), threads=threads))  # This also compiles the kernels.
        for own in (tenth, paths):
            runs = sorted((_fit(own, out, threads) for _ in range(repeats)), key=lambda run: run["seconds"])
            rows.append({"n_documents": size * len(own)} | runs[repeats // 2] | distance(open_analysis(out)))
            digests.append(_digest(out))
        small, large = rows
        figures = {key: large[key] for key in ("seconds", "gigabytes", "found")} | {
            "time_ratio": large["seconds"] / small["seconds"],
            "memory_growth": large["gigabytes"] / small["gigabytes"],
            "distance_to_memory": max(small["distance"], large["distance"]) / in_memory["distance"],
        }
        if dask_parts:
            on_dask, found = _on_dask(paths[:dask_parts], tenth, digests[0], out, threads)
            rows += [{"n_documents": size * dask_parts} | row for row in on_dask]
            figures |= found
    data = (
        f"`polytopic fit` on {_PARTS} Parquet and CSV files of {size * _PARTS:,} simulated documents of "
        f"{sizes['length']} words, with K = {sizes['n_topics']} and V = {sizes['n_words']:,}"
    ) + f"; on Dask, the first {dask_parts} files" * (0 < dask_parts < _PARTS)
    return {"rows": rows, "figures": {"topic_model": figures}, "data": data}


def _write_part(
    folder: Path, tickets: np.ndarray, words: list[str], size: int, length: int, alpha: float, seed: int, number: int
) -> Path:
    """Documents drawn from LDA, with their words in random order."""
    rng, n_topics = np.random.default_rng([seed, number]), len(tickets)
    uses = rng.multinomial(length, rng.dirichlet(np.full(n_topics, alpha), size))
    topics = np.repeat(np.tile(np.arange(n_topics), size), uses.ravel())
    columns = rng.permuted(tickets[topics, rng.integers(_TICKETS, size=len(topics))].reshape(size, length), axis=1)
    spelt = np.array([f"{word} " for word in words], dtype="S")[columns]
    texts = pl.Series(spelt.view(f"S{spelt.itemsize * length}").ravel()).cast(pl.String)
    frame = pl.DataFrame({"id": number * size + np.arange(size), "text": texts})
    if number % 2:
        frame.write_csv(path := folder / f"part-{number}.csv")
    else:
        frame.write_parquet(path := folder / f"part-{number}.parquet", compression="snappy")
    return path


def _distance(truth: np.ndarray, words: list[str], analysis: Any) -> dict[str, float]:
    """From the true topics. A word that is not in the vocabulary has no chance."""
    assert isinstance(analysis, TopicAnalysis)
    found, columns = analysis.model.components_, {word: column for column, word in enumerate(analysis.words)}
    topics = np.pad(found, ((0, 0), (0, 1)))[:, [columns.get(word, -1) for word in words]]
    return {"found": len(found), "distance": minimum_matching_distance(topics, truth)}


def _fit(paths: list[Path], out: Path, threads: int, scheduler: str | None = None) -> dict[str, float]:
    options = ["--scheduler", scheduler] if scheduler else []
    return run_command("fit", *paths, "--out", out, "--force", "--threads", threads, *options)


def _on_dask(
    paths: list[Path], tenth: list[Path], expected: str, out: Path, threads: int
) -> tuple[list[dict[str, float]], dict[str, float]]:
    """The `paths` on one worker and on two; then the `tenth`, whose digest without Dask is `expected`, with a death."""
    from distributed import Client, LocalCluster

    options: Any = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    rows, digests = [], set()
    with LocalCluster(n_workers=1, env={"POLARS_MAX_THREADS": "1"}, **options) as cluster, Client(cluster) as client:
        fit = partial(_fit, out=out, threads=threads, scheduler=cluster.scheduler_address)
        for n_workers in (1, 2):
            cluster.scale(n_workers)
            client.wait_for_workers(n_workers)
            client.run(_warm_up)
            before, row = sum(client.run(process_time).values()), fit(paths)
            parallel = sum(client.run(process_time).values()) - before
            rows.append({"n_workers": n_workers, "parallel_seconds": parallel} | row)
            digests.add(_digest(out))
        victim, midway = min(client.run(os.getpid).values()), rows[1]["seconds"] * len(tenth) / len(paths) * 0.8
        (timer := Timer(midway, os.kill, (victim, signal.SIGKILL))).start()
        try:
            fit(tenth)
        finally:
            timer.cancel()
        is_killed = victim not in client.run(os.getpid).values()
    return rows, {
        "second_worker": rows[0]["seconds"] / rows[1]["seconds"],
        "same_bits": int(len(digests) == 1),
        "same_after_kill": int(is_killed and _digest(out) == expected),
    }


def _warm_up() -> None:
    """A cluster's workers outlive a command, so they have their imports behind them."""
    import_module("polytopic.analysis.api.topics")


def _digest(out: Path) -> str:
    digest = hashlib.sha256()
    for path in filter(Path.exists, map(out.joinpath, OUTPUTS)):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
