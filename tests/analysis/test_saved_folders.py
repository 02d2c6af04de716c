"""`tests/models` has the command line's model of each kind, as its first release wrote it."""

import shutil

import pandas as pd
import pytest

from polytopic import open_analysis


@pytest.fixture
def opened(root, tmp_path):
    def opened(kind):
        shutil.copy(root / "tests" / "models" / f"command_{kind}.format1.zip", tmp_path / "model.zip")
        return open_analysis(tmp_path)

    return opened


@pytest.mark.parametrize("kind", ["topic_model", "sdm", "dm", "sddm"])
def test_a_model_of_topics_still_opens_updates_and_saves(opened, kind, write, tmp_path):
    """Each was fitted to `write(60)`, with these years and teams as far as it uses them."""
    found, first = opened(kind), write(60, year=[2020, 2021] * 30, team=["a", "b", "b"] * 20)
    assert sorted(words[:4] for words in found.topics.words) == ["bank", "farm", "ship"]
    pd.testing.assert_frame_equal(found.apply(first), found.documents, atol=1e-4)
    assert found.update(first) == 0
    assert found.update(write(120, ["farm", "moon"], seed=1, year=2022, team="a")) == 120
    assert found.topics.words[3].startswith("moon")
    found.save(tmp_path / "again")
    assert "moona" in (tmp_path / "again" / "report.html").read_text(encoding="utf-8")


def test_a_model_of_interactions_still_opens(opened, tmp_path):
    """It was fitted to y = x where the kind is "a", and y = −x elsewhere."""
    found = opened("interactions")
    assert found.apply({"kind": ["a", "b"], "x": [1, 1]}).prediction.to_numpy() == pytest.approx([1, -1], abs=0.2)
    found.save(tmp_path / "again")
    assert "kind × x" in (tmp_path / "again" / "report.html").read_text(encoding="utf-8")
