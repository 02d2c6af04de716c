"""The codes that the workbench keeps in a folder."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from polytopic import fit_topics, open_analysis
from polytopic.analysis.validation.results import validated
from polytopic.analysis.validation.store import Coding
from polytopic.io.export import encoded_rows

SUBJECTS = ["farm", "ship", "bank", "moon"]


@pytest.fixture
def found(write, tmp_path):
    """Ann has coded 24 documents, each with the topic that leads in it."""
    found = fit_topics(write(200, SUBJECTS), topics=4)
    found.save(tmp_path)
    coding, leading = Coding(tmp_path, found._findings), found.shares.to_numpy().argmax(axis=1)
    for document in coding.sample(24):
        coding.record(document, "Ann", [leading[document]])
    return found


@pytest.fixture
def coding(found, tmp_path):
    return lambda: Coding(tmp_path, found._findings)


def test_the_sample_is_pythons_and_the_codes_go_with_the_model(found, coding, tmp_path):
    assert found.documents.id[coding().sample(24)].tolist() == found.sample(24).id.tolist()
    table = found.validate()
    assert (table.coded.sum(), table.precision.min(), table.sampled.min()) == (24, 1, 24)
    found.save(tmp_path, force=True)
    found.save(tmp_path / "copy")
    for folder in (tmp_path, tmp_path / "copy"):
        assert open_analysis(folder).validate().equals(table)


def test_a_code_is_changed_or_taken_back_and_its_download_reads_back(found, coding, tmp_path):
    first, second = coding().sample(2)
    coding().record(first, " ann ", [])
    coding().record(first, "=SUM(A1)", [3, 1])
    coding().record(second, "=SUM(A1)", [0])
    coding().record(second, "=SUM(A1)", None)
    assert coding().coders == ["Ann", "=SUM(A1)"]
    assert (coding().codes_of("Ann")[first], coding().codes_of("=SUM(A1)")) == ([], {first: [1, 3]})
    (tmp_path / "codes.csv").write_bytes(text := encoded_rows(coding().columns(), ".csv"))
    assert b",'=SUM(A1),1; 3" in text
    assert (table := found.validate(tmp_path / "codes.csv")).equals(found.validate())
    assert table.attrs["coders"] == ["Ann", "=SUM(A1)"]
    for wrong, message in [
        ((200, "Ann", []), "no document"),
        ((0, " ", []), "coder's name"),
        ((0, "Ann", [9]), "no topic"),
    ]:
        with pytest.raises(ValueError, match=message):
            coding().record(*wrong)


def test_coders_at_the_same_time_lose_nothing(coding):
    def code(coder):
        own = coding()
        for document in range(10):
            own.record(document, coder, [0])

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(code, "xyz"))
    assert [len(coding().codes_of(coder)) for coder in ("Ann", *"xyz")] == [24, 10, 10, 10]


def test_codes_follow_merges_drops_and_their_undoing(found, coding):
    before = coding().codes_of("Ann")
    found.edit(merges=[[1, 2]], drops=[3])
    assert coding().codes_of("Ann") == {key: {0: [0], 3: []}.get(topic, [1]) for key, (topic,) in before.items()}
    coding().record(0, "Bo", [1])
    found.undo()
    assert coding().codes_of("Ann") == before
    # Bo's code was for either of two topics, and he was not offered the last.
    np.testing.assert_array_equal(coding().codes.marks[-1], [0, np.nan, np.nan, np.nan])


def test_a_split_outdates_only_its_own_codes(found, coding):
    found.merge([0, 1])
    for document, topics in coding().codes_of("Ann").items():
        coding().record(document, "Ann", topics)
    before = coding().codes_of("Ann")
    found.split(0)
    assert coding().codes_of("Ann") == {key: topics for key, topics in before.items() if topics != [0]}
    with pytest.warns(UserWarning, match="made again: 0, 4"):
        assert found.validate().prevalence.isna().tolist() == [True, False, False, True]
    for document in before.keys() - coding().codes_of("Ann").keys():
        coding().record(document, "Ann", [int(found.shares.iloc[document].idxmax().removeprefix("topic_"))])
    assert found.validate().prevalence.notna().all()
    found.undo()
    assert coding().codes_of("Ann") == before


@pytest.mark.filterwarnings("ignore:'Own' takes")
def test_a_topic_that_the_coder_was_not_offered_is_not_taken_for_absent(found, coding, write):
    found.update(write(80, ["coal"], seed=1))
    found.add_keywords({"Own": ["farma", "farmb"]})
    table = validated(found._findings, coding().codes).content()
    assert [row["prevalence"] is None for row in table["rows"]] == [False] * 4 + [True] * 2
    assert (len(coding().codes_of("Ann")), len(coding().codes_of("Ann", outdated=True))) == (0, 24)


def test_after_another_fit_only_named_topics_of_the_same_documents_keep_their_codes(found, coding, write, tmp_path):
    farm = found.topics.words.str.startswith("farm").idxmax()
    found.rename({farm: "Farms"})
    coding().record(0, "Bo", [farm])
    other = fit_topics(write(200, SUBJECTS), keywords={"Ships": ["shipa"], "Farms": ["farma"]}, topics=3, seed=1)
    other.save(tmp_path, force=True)
    codes = Coding(tmp_path, other._findings).codes
    np.testing.assert_array_equal(codes.marks, [[np.nan, 1, np.nan]])
    assert codes.notes[0].startswith("24 codes")
    strangers = fit_topics(write(100, SUBJECTS, seed=2), keywords={"Farms": ["farma"]}, topics=3)
    assert validated(strangers._findings, Coding(tmp_path, strangers._findings).codes).content()["rows"] == []
    assert len(coding().codes_of("Ann")) == 24


def test_a_damaged_file_is_never_overwritten(coding, tmp_path):
    opened = coding()
    (tmp_path / "codes.json").write_text('{"format": 1, "sch')
    with pytest.raises(ValueError, match="cannot be read"):
        opened.record(0, "Ann", [])
    assert (tmp_path / "codes.json").read_text() == '{"format": 1, "sch'
