"""Small seeded fits whose scores are committed with their revisions, so that no result changes unannounced."""

import json
import os
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

from experiments.config import load_config
from experiments.datasets import simulated, sotu
from experiments.fit import timed_stream
from experiments.recipes import method_settings, resolve, revisions, without
from experiments.score import score, score_over_time
from polytopic import MultilevelWassersteinMeans, UPSClassifier
from polytopic.interactions.mifm import MiFMRegressor
from polytopic.simulate import (
    simulate_groups,
    simulate_interactions,
    simulate_signals,
    simulate_simplex,
    simulate_stream,
)

CONFIG = load_config()
RECORDED = Path(__file__).with_name("scores.json")
TOLERANCE = 2e-4  # Relative. With AVX2 and with AVX-512, these scores agree to seven digits.
# In a long chain, rounding alone leads two processors apart. So the usual budget is recorded, and a brief one is run.
BRIEF_CHAIN = {"n_sweeps": 6, "burn_in": 2, "thin": 1, "n_starts": 1}


@cache
def speeches():
    rules = {"n_words": 800, "max_documents": 2000, "min_length": 30, "max_document_share": 0.5, "test_share": 0.1}
    return sotu.passages(passage_length=300, first_year=1900, years_per_period=65, seed=0, **rules)


@cache
def simulation(length):
    return simulated.lda(n_documents=1000, n_test=200, n_words=300, n_topics=5, length=length, seed=1)


def topics(name):
    method = method_settings(CONFIG, name, [{}])
    settings = method["variants"][0] | {"seed": 1} | ({"n_topics": 5} if method["told_k"] else {})
    corpora = {"speeches": speeches()} | ({} if method["dated"] else {"long": simulation(200), "short": simulation(15)})
    found = {}
    for kind, corpus in corpora.items():
        at, _ = timed_stream(method, corpus, 1, **settings)
        scores = score_over_time(at, corpus, 1) if method["dated"] else score(at(0), corpus, 1)
        found |= {f"{kind} {key}": scores[key] for key in ("found", "perplexity", "distance") if key in scores}
    return found


def interactions(name):
    table = simulate_interactions(300, 6, orders=[2, 3], kind="binary", random_state=1)
    settings = without(CONFIG["methods"][name].get("settings", {}), "refit")
    model = MiFMRegressor(random_state=1, n_jobs=1, **settings)
    budget = {key: model.get_params()[key] for key in BRIEF_CHAIN}
    model.set_params(**BRIEF_CHAIN).fit(table.frame[:200], table.y[:200])
    return budget | {"error": np.std(model.predict(table.frame[200:]) - table.y[200:])}


def classes(name):
    table = simulate_interactions(300, 5, orders=[2], kind="binary", random_state=1)
    frame, y, method = table.frame.astype("category"), table.y > np.median(table.y), method_settings(CONFIG, name, [{}])
    settings = method["variants"][0] | (BRIEF_CHAIN if name.startswith("mifm") else {})
    found = resolve(method["adapter"])(frame[:200], y[:200], frame[200:], seed=1, **settings)
    scores = {f"{prefix}accuracy": np.mean(predicted == y[200:]) for prefix, predicted in found.items()}
    return scores | (interactions(name) if name.startswith("mifm") else {})


def multilevel():
    truth, found = simulate_groups(24, n_points=30, n_clusters=3, random_state=1), {}
    for shared in (None, 12):
        model = MultilevelWassersteinMeans(3, n_shared_atoms=shared, n_init=1, random_state=1, n_jobs=1)
        found[f"objective with {shared} shared atoms"] = model.fit(truth.points, groups=truth.groups).objective_
    return found


def ups():
    truth = simulate_signals(300, n_nodes=8, n_edges=10, random_state=1)
    model = UPSClassifier(n_steps=100, n_init=1, random_state=1, n_jobs=1).fit(truth.signals, truth.y)
    return {"edges": model.adjacency_.sum(), "confidence": model.predict_proba(truth.signals).max(axis=1).mean()}


def checksum(array):
    """A sum that changes when entries change places."""
    values = np.asarray(array, dtype=np.float64).ravel()
    return float(values @ np.cos(np.arange(len(values))))


def preparation():
    corpus = speeches()
    sums = {part: checksum(getattr(corpus, part).toarray()) for part in ("train", "test")}
    return sums | {"validation": checksum(corpus.validation)}


def simulators():
    stream = simulate_stream(3, 2, n_words=50, random_state=1)
    return {
        "lda": checksum(simulation(15).train.toarray()),
        "simplex": checksum(simulate_simplex(50, n_dimensions=20, n_vertices=3, random_state=1).vertices),
        "stream": checksum(stream.documents(2, 1, 20, 30, np.random.default_rng(1)).toarray()),
        "interactions": checksum(simulate_interactions(50, 10, random_state=1).y),
        "groups": checksum(simulate_groups(10, random_state=1).points),
        "signals": checksum(simulate_signals(20, random_state=1).signals),
    }


def scoring():
    """Of topics that no method has fitted: the true ones, and the word frequencies of runs of passages."""
    text = speeches()
    counts = np.array([part.sum(axis=0) for part in np.array_split(text.train.toarray(), 5)])
    frequencies = counts / counts.sum(axis=1, keepdims=True)
    true = simulation(200).topics
    return {
        **{f"simulated {key}": value for key, value in score(true[1:], simulation(200), 1).items()},
        **without(score(frequencies, text, 1), "top_words"),
        "perplexity over time": score_over_time(lambda time: frequencies[time // 1950 :], text, 1)["perplexity"],
    }


# By name: the fit, and the rules besides its own that its scores depend on.
CANARIES = {
    "preparation": (preparation, []),
    "simulation": (simulators, []),
    "scoring": (scoring, ["preparation", "simulation"]),
    "multilevel": (multilevel, ["simulation"]),
    "ups": (ups, ["simulation"]),
}
for key, entry in CONFIG["methods"].items():
    if "library" not in entry and key not in CANARIES:
        is_tabular = entry["adapter"].startswith("tabular")
        rules = ["simulation"] if is_tabular else ["scoring", "preparation", "simulation"]
        CANARIES[key] = partial(classes if is_tabular else topics, key), rules


def moved(before, now):
    changed = (key for key in before if now.get(key) != pytest.approx(before[key], TOLERANCE))
    return [f"{key} {before[key]} → {now.get(key)}" for key in changed]


@pytest.mark.parametrize("name", CANARIES)
def test_scores_move_only_with_a_revision(name):
    (measure, rules), recorded = CANARIES[name], json.loads(RECORDED.read_bytes())
    with warnings.catch_warnings(action="ignore"):
        scores = {key: float(f"{value:.7g}") for key, value in measure().items()}
    now = {"revisions": revisions(CONFIG, name, *rules), "settings": settings_of(name), "scores": scores}
    before = recorded.get(name, {})
    if without(before, "scores") == without(now, "scores"):
        changes = moved(before["scores"], scores)
        assert not changes, (
            f"The results of {name} have changed ({'; '.join(sorted(changes))}), but its revision has not. If that is "
            f"a mistake, undo it. Otherwise raise the `revision` of {name} in workflow/config (or that of the part at "
            f"fault, among {', '.join(now['revisions'])}), run `make canaries`, and rerun the stored results with "
            "`snakemake --cores 2 all benchmarks --config scale=full`."
        )
    elif os.getenv("POLYTOPIC_RECORD_CANARIES"):
        RECORDED.write_text(json.dumps(recorded | {name: now}, indent=1, sort_keys=True) + "\n")
    else:
        pytest.fail(f"{name} is new, or has new settings or a new revision. Record its scores with `make canaries`.")


def settings_of(name):
    return CONFIG["methods"].get(name, {}).get("settings", {})
