"""`tests/models` has the command line's model of each kind, in each format."""

import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest

from polytopic import TopicModel, load, open_analysis
from polytopic.storage import archive
from polytopic.storage.loading import load_analysis

EACH_FORMAT = pytest.mark.parametrize("version", [1, 2, 3])


@pytest.fixture
def opened(root, tmp_path):
    def opened(kind, version):
        shutil.copy(root / "tests" / "models" / f"command_{kind}.format{version}.zip", tmp_path / "model.zip")
        return open_analysis(tmp_path)

    return opened


@pytest.mark.parametrize(
    ("kind", "version"), [*product(["topic_model", "sdm", "dm", "sddm"], [1, 2, 3]), ("streamed", 2), ("streamed", 3)]
)
def test_a_model_of_topics_still_opens_updates_and_saves(opened, kind, version, write, tmp_path):
    """Each was fitted to `write(60)`, with these years and teams as far as it uses them."""
    found, first = opened(kind, version), write(60, year=[2020, 2021] * 30, team=["a", "b", "b"] * 20)
    assert sorted(words[:4] for words in found.topics.words) == ["bank", "farm", "ship"]
    pd.testing.assert_frame_equal(found.apply(first), found.documents, atol=1e-4)
    assert type(found.model) is TopicModel
    np.testing.assert_allclose(found.model.transform(found.vectorizer.transform(first.text)), found.shares, atol=1e-4)
    assert found.update(first) == 0
    assert found.update(write(120, ["farm", "moon"], seed=1, year=2022, team="a")) == 120
    assert found.topics.words[3].startswith("moon")
    found.save(tmp_path / "again")
    pd.testing.assert_frame_equal(open_analysis(tmp_path / "again").documents, found.documents)
    assert "moona" in (tmp_path / "again" / "report.html").read_text(encoding="utf-8")


@EACH_FORMAT
def test_a_model_of_interactions_still_opens(opened, version, tmp_path):
    """It was fitted to y = x where the kind is "a", and y = −x elsewhere."""
    found = opened("interactions", version)
    assert found.apply({"kind": ["a", "b"], "x": [1, 1]}).prediction.to_numpy() == pytest.approx([1, -1], abs=0.2)
    found.save(tmp_path / "again")
    assert "kind × x" in (tmp_path / "again" / "report.html").read_text(encoding="utf-8")


def test_documents_without_counts_have_no_share_of_a_later_topic(opened, write):
    found = opened("sdm", 1)
    found.update(write(120, ["farm", "moon"], seed=1, year=2022))
    assert found.shares_over_time.topic_3.isna().tolist() == [True, True, False]
    with pytest.warns(UserWarning, match="Topic 3 came with an update"):
        found.merge([0, 3])


@pytest.mark.parametrize("version", [2, 3])
def test_a_steered_and_updated_model_still_opens(opened, version):
    """`tests/models/write.py` gave it a keyword, an update, a merge, a split and a name."""
    found = opened("steered", version)
    topics = found.topics.set_index("topic")
    assert topics.index.tolist() == [0, 1, 3, 4]
    assert topics.name[[0, 3]].tolist() == ["Farming", "Space"]
    assert found.documents.team.tolist() == ["a", "b", "b"] * 20 + ["c"] * 60
    assert found.shares_over_time.topic_3.isna().tolist() == [version == 2, version == 2, False]
    found.undo()
    found.undo()
    assert found.topics.topic.tolist() == [0, 1, 3]


def test_a_model_with_embeddings_still_opens(opened, write):
    """`tests/models/write.py` gave it these vectors, and a split."""
    found, first = opened("embedded", 3), write(60, year=[2020, 2021] * 30)
    vectors = np.tile(np.eye(3, 8), (20, 1)) + np.random.default_rng(0).normal(0, 0.1, (60, 8))
    assert found.topics.topic.tolist() == [0, 1, 2, 3]
    pd.testing.assert_frame_equal(found.apply(first, embeddings=vectors), found.documents, atol=1e-4)
    assert found.update(write(30, seed=1, year=2022), embeddings=vectors[:30] + 0.01) == 30


@pytest.mark.parametrize("version", [2, 3])
def test_a_model_that_began_in_format_1_keeps_its_past(opened, version, tmp_path):
    """`tests/models/write.py` gave it an update and a merge."""
    first, found = opened("sdm", 1), opened("upgraded", version)
    assert found.topics.topic.tolist() == [0, 1, 3]
    np.testing.assert_allclose(found.shares.topic_1[:60], first.shares.topic_1 + first.shares.topic_2, atol=1e-6)
    np.testing.assert_allclose(found.topics_at(2020)[0, :48], first.topics_at(2020)[0], atol=1e-6)
    assert found.topics.coherence.min() > 0.5


def test_format_1_has_the_topics_of_each_period_as_it_fitted_them(opened, tmp_path):
    found = opened("sdm", 1)
    np.testing.assert_allclose(found.topics_at(2020), load(tmp_path).topics_at(2020))


def test_a_model_of_format_1_still_counts_the_parts_of_compounds(opened):
    counts = opened("topic_model", 1).vectorizer.transform(["The <b>farma-shipb</b>, FARMA's"])
    assert sorted(counts.data) == [1, 2]


def test_what_a_later_release_adds_to_the_format_is_kept(opened, tmp_path):
    path, added = tmp_path / "model.zip", {"descriptions": {0: "About farms"}}
    archive.save(opened("sdm", 3).model, path, load_analysis(path) | added)
    (found := open_analysis(tmp_path)).rename({0: "Farms"})
    found.save(tmp_path, force=True)
    assert load_analysis(path)["descriptions"] == added["descriptions"]
