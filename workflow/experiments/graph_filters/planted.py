"""Edge recovery and accuracy on signals whose graph is known."""

from itertools import product
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from polytopic.graphs.ups import UPSClassifier
from polytopic.simulate import simulate_signals
from polytopic.simulate.signals import random_graph


def measure(
    threads: int, *, data: dict[str, Any], n_test: int, model: dict[str, Any], kinds: list[str], seeds: list[int]
) -> dict[str, Any]:
    """The same network on four graphs; and for each kind's first seed, the graphs to draw."""
    rows = []
    drawn: dict[str, Any] = {}
    for kind, seed in product(kinds, seeds):
        rng, size = np.random.default_rng(seed), data["n_samples"]
        truth = simulate_signals(**data | {"n_samples": size + n_test}, kind=kind, random_state=rng)
        train, test = (truth.signals[:size], truth.y[:size]), (truth.signals[size:], truth.y[size:])
        graphs = {
            "learnt": None,
            "true": truth.adjacency,
            "random": random_graph(data["n_nodes"], data["n_edges"], rng),
            "none": np.zeros_like(truth.adjacency),
        }
        fits = {
            name: UPSClassifier(**model, adjacency=graph, random_state=seed, n_jobs=threads).fit(*train)
            for name, graph in graphs.items()
        }
        found = {"learnt": fits["learnt"].adjacency_, "correlation": np.abs(np.corrcoef(train[0].T))}
        pairs = np.triu_indices(data["n_nodes"], 1)
        rows.append(
            {"kind": kind, "seed": seed, "kept": np.mean(found["learnt"][pairs] > 0)}
            | {f"auc_{name}": roc_auc_score(truth.adjacency[pairs], graph[pairs]) for name, graph in found.items()}
            | {f"accuracy_{name}": fit.score(*test) for name, fit in fits.items()}
        )
        drawn.setdefault(
            kind, {name: graph[pairs].round(4) for name, graph in ({"true": truth.adjacency} | found).items()}
        )
    return {"rows": rows, "graphs": drawn}
