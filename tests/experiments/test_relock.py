import json
from pathlib import Path

import pytest

from experiments.datasets import preparation
from experiments.recipes import real_corpus
from experiments.relock import LOCK, relock


def test_a_corpus_may_change_only_with_its_revision(config, tmp_path, monkeypatch):
    (path := tmp_path / "lock.json").write_text("{}")
    relock(config, path, ["sotu_slice"])
    first = path.read_text()
    monkeypatch.setattr(preparation, "ENGLISH_STOP_WORDS", {"the"})
    with pytest.raises(SystemExit, match=r"another sotu_slice.*raise the `revision`"):
        relock(config, path)
    assert path.read_text() == first
    config["corpora"]["sotu_slice"]["revision"] = 2
    relock(config, path)
    assert path.read_text() != first


def test_the_lock_is_of_todays_settings(config):
    for name, entry in json.loads(LOCK.read_bytes()).items():
        assert entry["file"] == Path(real_corpus(config, name).path).name, "run `make relock`"
