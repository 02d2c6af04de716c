import shutil

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from polytopic import fit_topics, open_analysis

FIVE = ("farm", "ship", "bank", "war", "school")


@pytest.fixture
def first(write):
    return write(200, FIVE, year=[2020, 2021] * 100, team=["a", "a", "b", "b"] * 50)


@pytest.fixture
def found(first):
    return fit_topics(first, time="year", group="team", topics=5)


def subjects(found):
    """The subjects among each topic's first words."""
    return {row.topic: {word[:-1] for word in row.words.split()[:16]} for row in found.topics.itertuples()}


def test_a_merge_adds_shares_and_leaves_the_others_exactly(found, first):
    before = found.shares
    found.rename({3: "Kept"})
    found.merge([3, 1])
    assert found.topics.topic.tolist() == found.themes().index.tolist() == [0, 1, 2, 4]
    assert found.names == {1: "Kept"}
    assert_frame_equal(found.shares, before.assign(topic_1=before.topic_1 + before.topic_3).drop(columns="topic_3"))
    assert list(found.shares_over_time)[1:] == list(found.shares_by_group)[1:] == list(found.shares)
    assert_frame_equal(found.apply(first), found.documents)
    assert found.model.components_.shape == (4, len(found.words))


def test_a_drop_scales_the_other_shares_up(found, first):
    rest = found.shares.drop(columns="topic_2")
    found.drop([2])
    assert_frame_equal(found.shares, rest.div(rest.sum(axis=1), axis=0))
    assert_frame_equal(found.apply(first), found.documents)


def test_a_split_brings_back_two_merged_topics_under_a_new_number(small):
    found = fit_topics(small.counts, vocab=[f"w{n}" for n in range(400)], topics=5)
    before, topics = found.shares, found.model.components_
    found.merge([1, 3])
    found.split(1)
    assert found.topics.topic.tolist() == [0, 1, 2, 4, 5]
    assert found.topics.share[1] >= found.topics.share[4]
    assert_frame_equal(found.shares.iloc[:, [0, 2, 3]], before.iloc[:, [0, 2, 4]], check_exact=True)
    np.testing.assert_allclose(found.shares.topic_1 + found.shares.topic_5, before.topic_1 + before.topic_3, atol=1e-6)
    assert np.corrcoef(topics[[1, 3]], found.model.components_)[:2, 2:].max(axis=1).min() > 0.995
    assert np.corrcoef(before.T.iloc[[1, 3]], found.shares.T)[:2, 2:].max(axis=1).min() > 0.995


def test_edits_are_saved_survive_an_update_and_are_undone_one_by_one(found, first, write, tmp_path):
    fitted, was = found.shares, subjects(found)
    found.merge([0, 1])
    found.split(0)
    found.drop(2)
    found.rename({5: "Part"})
    edited, later = found.shares, write(150, [*FIVE, "moon"], seed=1, year=2022, team="a")
    found.save(tmp_path)
    found = open_analysis(tmp_path)
    assert_frame_equal(found.shares, edited)
    found.update(later)
    now = subjects(found)
    assert (list(now), now[6], now[0] | now[5], found.names) == (
        [0, 3, 4, 5, 6],
        {"moon"},
        was[0] | was[1],
        {5: "Part"},
    )
    is_kept = (fitted.topic_2 < 0.5).to_numpy()  # A document on a dropped topic has little to go by.
    assert_frame_equal(found.shares.iloc[:200, :4][is_kept], edited[is_kept], atol=0.02)
    assert_frame_equal(found.apply(later), found.documents[200:].reset_index(drop=True))
    for _ in range(4):
        found.undo()
    assert subjects(found) == was | {6: {"moon"}}
    assert_frame_equal(found.shares.iloc[:200, :5], fitted, atol=0.02)
    with pytest.raises(ValueError, match="no edit to undo"):
        found.undo()


def test_a_topic_that_an_update_added_can_be_merged_and_split(found, write, tmp_path):
    found.update(write(150, ["moon", "star", "farm"], seed=1, year=2022, team="a"))
    assert len(found.topics) == 7
    found.merge([5, 6])
    found.split(5)
    assert subjects(found)[5] | subjects(found)[7] == {"moon", "star"}
    assert found.shares.topic_7.iloc[:200].max() < 0.02
    found.merge([0, 7])
    assert found.shares.topic_0.notna().all()
    np.testing.assert_allclose(found.shares.sum(axis=1), 1, atol=1e-5)
    found.save(tmp_path)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"names": {0: "Fine", 9: "x"}}, "no topic 9"),
        ({"names": {0: " "}}, "must be some text"),
        ({"names": {0: 3}}, "must be some text"),
        ({"names": {1.5: "x"}}, "number or its name"),
        ({"names": ["x"]}, "as a dictionary"),
        ({"merges": [[1, 1]]}, "two different topics"),
        ({"merges": [[1, "Nothing"]]}, "No topic is named 'Nothing'"),
        ({"merges": [[1, 2]], "drops": [2]}, "merged into topic 1"),
        ({"splits": {1: 1}}, "at least 2"),
        ({"splits": {1: 100}}, "too few for 100 parts"),
        ({"drops": range(5)}, "every topic"),
        ({"drops": [-1]}, "no topic -1"),
        ({"descriptions": {0: 3}}, "description must be some text"),
        ({"keywords": ["farma"]}, "as a dictionary"),
        ({"keywords": {"New": []}}, "at least one word"),
        ({"keywords": {"New": ["zebra"]}}, "not among the model's words"),
        ({"keywords": {9: ["farma"]}}, "no topic 9"),
        ({}, "nothing to edit"),
    ],
)
def test_a_wrong_edit_says_why_and_changes_nothing(found, edit, message):
    before = found.topics
    with pytest.raises(ValueError, match=message):
        found.edit(**edit)
    assert_frame_equal(found.topics, before)


def test_names_stay_text_everywhere(found, tmp_path):
    name = '=1+1 <img src=x> "$a_b^$"'
    found.rename({2: name})
    found.save(tmp_path)
    assert open_analysis(tmp_path).topics.name[2] == name
    assert pd.read_csv(tmp_path / "topics.csv").name[2] == f"'{name}"
    assert "&lt;img src=x&gt;" in found._repr_html_()
    assert "<img src=x>" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    found.rename({name: None})
    assert found.names == {}


@pytest.mark.parametrize("kind", ["topic_model", "sdm", "dm", "sddm"])
def test_a_model_of_format_1_takes_every_edit_but_a_split(root, tmp_path, write, kind):
    shutil.copy(root / "tests" / "models" / f"command_{kind}.format1.zip", tmp_path / "model.zip")
    found = open_analysis(tmp_path)
    before = found.shares
    for refused in (lambda: found.split(0), found.stability):
        with pytest.raises(ValueError, match="saved without"):
            refused()
    found.edit(names={2: "Both"}, merges=[[1, 2]])
    found.save(tmp_path, force=True)
    found = open_analysis(tmp_path)
    np.testing.assert_allclose(found.shares.topic_1, before.topic_1 + before.topic_2, atol=1e-6)
    found.update(write(120, ["farm", "moon"], seed=1, year=2022, team="a"))
    found.drop(0)
    found.save(tmp_path, force=True)
    assert (found.topics.topic.tolist(), found.names) == ([1, 3], {1: "Both"})


@pytest.mark.filterwarnings("ignore:.*(are empty|much alike)")
def test_an_empty_document_has_the_same_edited_shares_in_apply(first):
    first.loc[3, "text"] = ""
    found = fit_topics(first, topics=5)
    found.edit(merges=[[0, 1]], splits={0: 2}, drops=[2])
    assert_frame_equal(found.apply(first), found.documents)


def test_a_merge_may_use_a_name_from_the_same_edit(found):
    found.edit(names={3: "Kept"}, merges=[["Kept", 1]])
    assert found.names == {1: "Kept"}


def test_a_wrong_form_is_explained(found):
    with pytest.raises(ValueError, match="at least two"):
        found.merge(0)
    for wrong in ({"merges": [0, 3]}, {"merges": 3}, {"splits": [3]}, {"splits": 0}):
        with pytest.raises(ValueError, match="such as"):
            found.edit(**wrong)


@pytest.mark.filterwarnings("ignore:.*much alike")
def test_the_parts_of_a_split_get_excerpts_from_counts_too_and_undo_removes_them(small):
    found = fit_topics(small.counts, vocab=[f"w{n}" for n in range(400)], topics=5)
    found.split(0)
    assert found.update(small.counts) == 0
    assert found.examples.text.str.contains("×").all()
    found.undo()
    assert len(found._state.excerpts) < 5


def test_a_merge_keeps_every_name_and_description_and_old_references_lead_on(found):
    found.edit(names={1: "Sea", 3: "War", 4: "Gone"}, descriptions={1: "Ships.", 3: "Arms."})
    found.merge([3, 4])
    found.merge([4, "Sea"])
    assert (found.names, found.descriptions) == ({1: "Sea + War + Gone"}, {1: "Ships.\n\nArms."})
    assert found._findings.successors == {3: 1, 4: 1}
    for topic in (4, "4", "War"):
        assert_frame_equal(found.documents_about(topic), found.documents_about(1))
    with pytest.raises(ValueError, match="merged into topic 1"):
        found.rename({3: "Stale"})
    found.edit(names={1: ""}, descriptions={1: None})
    assert (found.names, found.descriptions) == ({}, {})
    found.undo()
    found.undo()
    assert (found.names, found.descriptions) == ({1: "Sea", 3: "War + Gone"}, {1: "Ships.", 3: "Arms."})
    found.drop(3)
    assert found._findings.successors == {}


@pytest.mark.filterwarnings("ignore:.*(takes|Several documents)")
def test_keywords_grow_a_topic_that_holds_in_apply_and_updates_until_it_is_undone(found, first, write, tmp_path):
    fitted, (farm, ship) = found.shares, found.shares.iloc[:2].to_numpy().argmax(axis=1)
    found.merge([farm, ship])
    found.add_keywords({"Sea": ["shipa", "shipb"]})
    assert (found.names, subjects(found)[5], subjects(found)[min(farm, ship)]) == ({5: "Sea"}, {"ship"}, {"farm"})
    np.testing.assert_allclose(found.shares.topic_5, fitted.iloc[:, ship], atol=0.03)
    np.testing.assert_allclose(found.shares.sum(axis=1), 1, atol=1e-5)
    assert found.examples.query("topic == 5").text.str.startswith("The ship").tolist() == [True] * 5
    found.save(tmp_path)
    found = open_analysis(tmp_path)
    assert_frame_equal(found.apply(first), found.documents)
    np.testing.assert_allclose(found.model.transform(found.vectorizer.transform(first.text)), found.shares, atol=1e-4)
    assert found.stability(1)[5] > 0.9
    found.update(later := write(60, ["ship", "moon"], seed=1, year=2022, team="a"))
    assert (found.shares.topic_5.iloc[200:].round().tolist(), subjects(found)[6]) == ([1, 0] * 30, {"moon"})
    assert_frame_equal(found.apply(later), found.documents[200:].reset_index(drop=True))
    found.undo()
    assert 5 not in subjects(found)


def test_keywords_for_a_topic_move_those_words_and_no_other_documents(found, first):
    before, (farm, ship) = found.shares, found.shares.iloc[:2].to_numpy().argmax(axis=1)
    with pytest.warns(UserWarning, match="not among the model's words: 'zebra'"):
        found.add_keywords({farm: ["Shipa", "zebra"]})
    uses = first.text.str.count("shipa")
    np.testing.assert_allclose(found.shares.iloc[:, farm] - before.iloc[:, farm], uses / 30, atol=0.01)
    assert_frame_equal(found.shares[uses == 0], before[uses == 0], check_exact=True)
    assert "shipa" not in found.topics.words[ship].split()[:15]
    found.undo()
    assert_frame_equal(found.shares, before, check_exact=True)


def test_keywords_cannot_make_a_subject_that_the_documents_lack(first):
    first["text"] += [" zebra" * (row % 23 == 0) for row in range(200)]
    with pytest.raises(ValueError, match="no subject"):
        fit_topics(first, topics=5).add_keywords({"Zoo": ["zebra"]})
