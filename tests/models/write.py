"""Write a model of each kind in today's format: `python tests/models/write.py`. Files that exist are never changed.

The tests that open them say what each was fitted to. An estimator has the parameters of its file in format 1.
"""

import shutil
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.base import clone

from polytopic import TextVectorizer, fit_interactions, fit_topics, load, open_analysis
from polytopic.analysis.steps import pipeline
from polytopic.storage.archive import FORMAT_VERSION

ON_DISK = pipeline.FIRST._replace(in_memory=0)
HERE = Path(__file__).parent


def texts(n_documents, subjects=("farm", "ship", "bank"), seed=0, **columns):
    """The same documents as the fixture `write` gives."""
    letters = np.random.default_rng(seed).choice(list("abcdefghijklmnop"), (n_documents, 30))
    rows = ["The " + " ".join(subjects[n % len(subjects)] + one for one in row) for n, row in enumerate(letters)]
    return pd.DataFrame({"id": [f"{seed}-{n}" for n in range(n_documents)], "text": rows, **columns})


def estimators(rng):
    counts = rng.poisson(np.tile(np.kron(np.eye(3), np.full(4, 25)), (80, 1)))
    times, groups = np.repeat([2020, 2021], 120), np.tile(["north", "south"], 120)
    table = pd.DataFrame({"kind": rng.choice(["a", "b"], 200), "x": rng.choice([-1.0, 1.0], 200)})
    agree, signals = (table.kind == "a") == (table.x > 0), rng.normal(size=(400, 3))
    points = np.repeat([[1, 0], [-1, 0]] * 2 + [[0, 1], [0, -1]] * 2, 5, axis=0) + rng.normal(0, 0.05, (40, 2))
    data = {
        **{name: ([counts], {}) for name in ("cosac", "gdm", "generalized_gdm", "recover_kl", "topic_model")},
        **{name: ([counts], {"times": times, "groups": groups}) for name in ("sdm", "dm", "sddm")},
        **{name: ([points], {"groups": np.repeat(list("abcd"), 10)}) for name in ("multilevel", "multilevel_shared")},
        "mifm_regressor": ([table, agree + rng.normal(0, 0.05, 200)], {}),
        "mifm_classifier": ([table, agree.astype(int)], {}),
        "ups": ([signals, np.where(signals[:, 0] * signals[:, 1] > 0, "same", "opposite")], {}),
    }
    for name, (arguments, labels) in data.items():
        yield name, clone(load(HERE / f"{name}.format1.zip")).fit(*arguments, **labels)
    yield "text_vectorizer", TextVectorizer().fit(texts(60).text)


def analyses(rng):
    first = texts(60, year=[2020, 2021] * 30, team=["a", "b", "b"] * 20)
    time, group = {"time": "year"}, {"group": "team"}
    for name, labels in {"topic_model": {}, "sdm": time, "dm": group, "sddm": time | group}.items():
        yield name, fit_topics(first, **labels)
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(pipeline, "FIRST", ON_DISK):
        first.to_csv(path := Path(folder, "documents.csv"), index=False)
        yield "streamed", fit_topics(path, **time | group)
    table = pd.DataFrame({"kind": rng.choice(["a", "b"], 200), "x": rng.normal(size=200)})
    yield "interactions", fit_interactions(table.assign(y=table.x.where(table.kind == "a", -table.x)), "y", sweeps=60)

    found = fit_topics(first, time="year", keep=["team"], keywords={"Farming": ["farma", "farmb"]})
    found.update(texts(60, ("farm", "moon"), seed=1, year=2022, team="c"))
    found.merge([1, 2])
    found.split(1)
    found.rename({3: "Space"})
    yield "steered", found

    vectors = np.tile(np.eye(3, 8), (20, 1)) + np.random.default_rng(0).normal(0, 0.1, (60, 8))
    (found := fit_topics(first, time="year", embeddings=vectors)).split(0)
    yield "embedded", found

    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(HERE / "command_sdm.format1.zip", Path(folder, "model.zip"))
        found = open_analysis(folder)
    found.update(texts(120, ("farm", "moon"), seed=1, year=2022))
    found.merge([1, 2])
    yield "upgraded", found


if __name__ == "__main__":
    for name, model in estimators(np.random.default_rng(0)):
        if not (path := HERE / f"{name}.format{FORMAT_VERSION}.zip").exists():
            model.save(path)
    for name, analysis in analyses(np.random.default_rng(0)):
        if not (path := HERE / f"command_{name}.format{FORMAT_VERSION}.zip").exists():
            with tempfile.TemporaryDirectory() as folder:
                analysis.save(folder)
                shutil.copy(Path(folder, "model.zip"), path)
