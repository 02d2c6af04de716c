import os
import re
import sys

import cloudpickle
import numpy as np
import pytest
from distributed import Client, LocalCluster
from scipy import sparse
from sklearn.base import clone

from polytopic import SDDM, CoSAC, TopicModel, load
from polytopic.analysis.steps import pipeline
from polytopic.cli import main
from polytopic.io.corpus import Room
from polytopic.lda import closing, sampling

cloudpickle.register_pickle_by_value(sys.modules[__name__])  # Workers cannot import a test module.


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_gives_the_same_bits_as_threads(matcher, stream, client, tmp_path):
    labels = {"times": stream.times, "groups": stream.groups}
    model = clone(matcher(client=client)).fit(stream.X, **labels)
    assert model.client is client
    np.testing.assert_equal(model.history_, matcher().fit(stream.X, **labels).history_)
    model.save(tmp_path / "model")
    assert load(tmp_path / "model").client is None


def test_a_cluster_refines_to_the_same_bits_as_threads(matcher, stream, client):
    labels = {"times": stream.times, "groups": stream.groups}
    far, near = (matcher(TopicModel(), where, random_state=0).fit(stream.X, **labels) for where in (client, None))
    np.testing.assert_equal(far.history_, near.history_)
    assert np.array_equal(far.evidence_, near.evidence_)


def test_a_warning_about_the_shards_reaches_the_caller_once(stream, client):
    with pytest.warns(UserWarning, match="counts are expected") as heard:
        SDDM(client=client).fit(stream.X * 0.37, times=stream.times, groups=stream.groups)
    assert len(heard) == 1


def test_workers_read_their_own_files(stream, client, tmp_path, monkeypatch):
    years = range(2015, 2020)
    for year in years:
        sparse.save_npz(tmp_path / f"{year}.npz", stream.X[stream.times == year])
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(sparse, "load_npz")  # In the coordinator only.
    model = SDDM(client=client).fit([f"{year}.npz" for year in years], times=years, groups="all")
    assert np.array_equal(model.components_, SDDM().fit(stream.X, times=stream.times, groups="all").components_)


def test_a_worker_killed_midway_changes_nothing(stream, client, tmp_path):
    class Fatal(CoSAC):
        def fit(self, X, y=None):
            (tmp_path / f"fit-{len(list(tmp_path.iterdir()))}-{os.getpid()}").touch()
            if len(list(tmp_path.iterdir())) > 7 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), 9)
            return super().fit(X)

    labels = {"times": stream.times, "groups": stream.groups}
    model = SDDM(Fatal(cone_width=0.7), client).fit(stream.X, **labels)
    assert (tmp_path / "killed").exists()
    np.testing.assert_equal(model.history_, SDDM().fit(stream.X, **labels).history_)


def test_topic_model_has_the_same_bits_on_a_cluster_that_loses_a_worker(small, client, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "_SAMPLE_DOCUMENTS", 400)
    paths = [tmp_path / f"{first}.npz" for first in range(0, 1200, 200)]
    for path in paths:
        sparse.save_npz(path, small.counts[int(path.stem) :][:200])

    def fatal():
        (tmp_path / f"read-{len(list(tmp_path.glob('read-*')))}").touch()
        if len(list(tmp_path.glob("read-*"))) == 3:  # In the first pass of EM.
            os.kill(os.getpid(), 9)
        return sparse.load_npz(paths[-1])

    far = clone(TopicModel(random_state=0, client=client)).fit([*paths[:-1], fatal])
    assert (tmp_path / "read-4").exists()
    assert np.array_equal(far.components_, TopicModel(random_state=0, n_jobs=3).fit(paths).components_)
    far.save(tmp_path / "model")
    assert load(tmp_path / "model").client is None


def test_the_command_writes_the_same_files_though_a_worker_dies(write, client, tmp_path, monkeypatch, capsys):
    paths = [tmp_path / f"part-{number}.csv" for number in range(4)]
    for number, path in enumerate(paths):
        write(90, seed=number, year=[2000 + number] * 89 + ["soon"], side="a").to_csv(path, index=False)
    monkeypatch.setattr(pipeline, "FIRST", Room(0, min(path.stat().st_size for path in paths), 10**7))
    monkeypatch.setattr(sampling, "_SAMPLE_DOCUMENTS", 150)
    command = ["fit", *map(str, paths), "--time", "year", "--group", "side", "--out"]
    assert main([*command, str(tmp_path / "near"), "--skip-bad-dates"]) == 0
    said, far = capsys.readouterr().err, [str(tmp_path / "far"), "--scheduler", client.scheduler.address]
    assert main([*command, *far]) == 1
    assert "part-0.csv, line 91: 'soon' is not a date (1 of 90 times are not). Write" in capsys.readouterr().err

    def beyond(*topics, usual=closing._beyond):
        os.kill(victim, 9)
        return usual(*topics)

    victim = min(client.run(os.getpid).values())
    monkeypatch.setattr(closing, "_beyond", beyond)
    assert main([*command, *far, "--skip-bad-dates"]) == 0
    assert victim not in client.run(os.getpid).values()
    assert re.findall("Warning.*", capsys.readouterr().err) == re.findall("Warning.*", said) != []
    for path in (tmp_path / "near").iterdir():
        assert path.read_bytes() == (tmp_path / "far" / path.name).read_bytes(), path.name
