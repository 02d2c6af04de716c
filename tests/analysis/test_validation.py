"""From a sample to a validated estimate, in Python."""

import copy
import re
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

from polytopic import fit_topics, open_analysis

pytestmark = pytest.mark.filterwarnings("error")

SUBJECTS = ["farm", "farm", "ship", "bank"]


def named(found):
    found.rename({topic.topic: topic.words[:4].title() for topic in found.topics.itertuples()})
    return found


def truth_of(frame):
    return frame.set_index("id").text.str[4:8].str.title()


@pytest.fixture(scope="module")
def frame(write):
    frame = write(1200, SUBJECTS, year=np.repeat([2019, 2020, 2021], 400), kind=["a", "B", "b"] * 400)
    return frame.assign(team=np.where((frame.index % 8 < 2) | (frame.index % 8 == 7), "north", "south"))


@pytest.fixture(scope="module")
def fitted(frame):
    return named(fit_topics(frame, time="year", group="team", keep=["kind"], topics=3))


@pytest.fixture
def found(fitted):
    return copy.copy(fitted)


@pytest.fixture(scope="module")
def truth(frame):
    """The coders read every tenth document as something else."""
    labels = truth_of(frame)
    return labels.mask(np.random.default_rng(1).random(len(labels)) < 0.1, labels.map({"Farm": "Ship"}).fillna("other"))


@pytest.fixture(scope="module")
def codes(fitted, truth):
    return truth[fitted.sample(300, seed=12345).id]


def covers(table, truth):
    shares = table["name"].map(truth.value_counts(normalize=True)).fillna(0)
    return ((table.low <= shares) & (shares <= table.high)).all()


def test_a_sample_is_blind_repeatable_and_grows_at_its_end(found, frame):
    sample = found.sample(50)
    assert sample.columns.tolist() == ["id", "text", "code"]
    assert sample.text.tolist() == frame.set_index("id").text[sample.id].tolist()
    assert set(sample.code) == {""}
    assert found.sample(80).head(50).equals(sample)
    assert len(set(found.sample(50, seed=1).id) & set(sample.id)) < 10
    with pytest.warns(UserWarning, match="Only 1,200 documents"):
        assert sorted(found.sample(5000).id) == sorted(frame.id)
    for wrong in (0, -1, 2.5, "9"):
        with pytest.raises(ValueError, match="whole number"):
            found.sample(wrong)


def test_precision_and_recall_are_scikit_learns_and_the_interval_beats_the_samples_own(found, codes, truth):
    table = found.validate(codes)
    leading = found.documents.set_index("id").filter(like="topic_").idxmax(axis=1).str[6:].astype(int).map(found.names)
    precision, recall, _, counts = precision_recall_fscore_support(codes, leading[codes.index], labels=table["name"])
    np.testing.assert_allclose(table[["precision", "recall", "coded"]].T, [precision, recall, counts])
    assert covers(table, truth)
    assert (table.high - table.low < 0.75 * 2 * 1.96 * np.sqrt(counts * (300 - counts) / 300**3)).all()
    assert table.agreement.isna().all()


def test_with_every_document_coded_the_prevalence_is_exact(found, truth):
    table = found.validate(truth).set_index("name")
    for column in ("prevalence", "low", "high"):
        np.testing.assert_allclose(table[column], truth.value_counts(normalize=True)[table.index])


@pytest.mark.parametrize(
    ("by", "column"), [("group", "team"), ("Team", "team"), ("period", "year"), ("era", "year"), ("kind", "kind")]
)
def test_by_group_period_and_kept_column(found, codes, truth, frame, by, column):
    table, sets = found.validate(codes, by), frame.set_index("id")[column].astype(str).str.lower()
    assert set(table[by].str.lower()) == set(sets)
    for label, rows in table.groupby(by):
        assert covers(rows, own := truth[sets == label.lower()])
        assert set(rows.documents) == {len(own)}
        assert set(rows.sampled) == {codes.index.isin(own.index).sum()}
        assert (rows.high - rows.low < 0.2).all()
    with pytest.raises(ValueError, match="Give one of 'group', 'period', 'era', 'kind'"):
        found.validate(codes, "colour")


def test_every_way_to_write_codes_gives_the_same_table(found, codes):
    numbers = {name: number for number, name in found.names.items()}
    lists = pd.Series([[code, "Bank"] if n % 9 == 0 else [code] for n, code in enumerate(codes)], codes.index)
    expected = found.validate(lists)
    assert expected.set_index("name").coded["Bank"] == lists.map(lambda own: "Bank" in own).sum()
    as_numbers = lists.map(lambda own: [str(numbers.get(code, "Other")) for code in own])
    wide = pd.DataFrame({"Code 1": lists.str[0], "Code 2": lists.str[1]})
    for form in (
        lists.explode(),
        lists.to_dict(),
        lists.map(set),
        lists.str.join("; ").str.upper(),
        as_numbers.str.join(","),
        wide,
    ):
        pd.testing.assert_frame_equal(found.validate(form), expected)


@pytest.mark.parametrize(
    ("codes", "message"),
    [
        ({"0-1": "Frm"}, "row 1: The code 'Frm' is no topic's"),
        ({"0-1": 0, "0-2": 7}, "row 2: The code '7' is no topic's"),
        ({"nobody": 0}, "No document has the id 'nobody'"),
        ({"0-1": None, "0-2": ""}, "No document has a code yet"),
        (pd.DataFrame({"id": ["0-1"], "label": [0]}), "has no column 'code'"),
        (None, "Give the codes"),
    ],
)
def test_a_wrong_code_is_named(found, codes, message):
    with pytest.raises(ValueError, match=message):
        found.validate(codes)


def test_coders_count_equally_and_their_agreement_is_given(found, codes):
    second = codes.head(100).mask(lambda own: (own == "Ship") & (np.arange(100) % 2 == 0), "other")
    both = pd.concat({"Ann": codes, "Bo": second}, names=["coder", "id"])
    table = found.validate(both).set_index("name")
    n_ship, n_differing = (codes.head(100) == "Ship").sum(), (codes.head(100) != second).sum()
    n_given = 2 * n_ship - n_differing
    assert table.agreement.to_dict() == pytest.approx(
        {"Farm": 1, "Bank": 1, "Ship": 1 - 199 * n_differing / (n_given * (200 - n_given))}
    )
    assert table.coded["Ship"] == (codes == "Ship").sum() - n_differing / 2
    assert (table.attrs["coders"], table.attrs["compared"]) == (["Ann", "Bo"], 100)
    wide = pd.DataFrame({"code Ann": codes, "code Bo": second}).rename_axis("id")
    pd.testing.assert_frame_equal(found.validate(wide).set_index("name"), table)


def test_chosen_documents_get_no_prevalence(found, truth, codes):
    typical = found.documents.nlargest(100, "topic_0").id
    sorted_and_half_coded, only_the_hits = codes.sort_index().head(150), codes[codes == "Farm"]
    for chosen in (truth[typical], truth.head(300), sorted_and_half_coded, only_the_hits):
        with pytest.warns(UserWarning, match="not a random sample"):
            table = found.validate(chosen)
        assert table[["prevalence", "low", "high", "to_halve"]].isna().all(axis=None)
        assert table.precision.notna().any()
    assert covers(found.validate(truth.sample(300, random_state=0), assume_random=True), truth)


def test_chosen_documents_beside_a_sample_change_nothing(found, truth, codes):
    others = (
        truth[truth == "Bank"].drop(codes.index, errors="ignore").drop(found.sample(310, 12345).id, errors="ignore")
    )
    with pytest.warns(UserWarning, match=f"outside the random sample: {len(others)}"):
        table = found.validate(pd.concat([codes, others]))
    pd.testing.assert_frame_equal(table, found.validate(codes))


def test_a_first_part_is_a_sample_and_skipped_documents_count_against_both_ends(found, truth, codes):
    assert set(found.validate(codes.mask(np.arange(300) >= 120)).sampled) == {120}
    with pytest.warns(UserWarning, match="Skipped documents"):
        table = found.validate(codes.mask((codes == "Bank") & (np.arange(300) % 2 == 0)))
    assert covers(table, truth)


def test_a_sample_is_known_after_reopening_and_names_after_edits(found, codes, tmp_path):
    before = found.validate(codes).set_index("name")
    found.save(tmp_path)
    (found := open_analysis(tmp_path)).edit(names={"Farm": "Fields"}, merges=[["Ship", "Bank"]])
    for given in (codes, codes.map(lambda code: before.topic.get(code, "other"))):
        after = found.validate(given)
        assert after.coded.tolist() == [before.coded["Farm"], before.coded["Ship"] + before.coded["Bank"]]
        assert after.low.notna().all()


def test_after_an_update_a_sample_speaks_for_the_earlier_documents_until_it_is_extended(found, codes, truth, write):
    found.update(later := write(400, ["ship"], seed=1, year=2022, team="north", kind="a"))
    with pytest.warns(UserWarning, match="for the earlier 1,200 alone") as said:
        table = found.validate(codes)
    assert covers(table, truth)
    assert set(table.documents) == {1200}
    size, seed = map(int, str(said[0].message).split("a sample of ")[1].split(",")[0].split(" with the seed "))
    assert set(ids := found.sample(size, seed).id) > set(codes.index)
    truth = pd.concat([truth, truth_of(later)])
    assert covers(table := found.validate(truth[ids]), truth)
    assert set(table.documents) == {1600}


def test_a_topic_that_no_code_names_is_pointed_out(found, codes):
    with pytest.warns(UserWarning, match="No code names these topics: 1, 2"):
        found.validate(codes.where(codes == "Farm", "other"))


def test_documents_with_one_id_stay_apart_and_empty_ones_are_not_drawn(write):
    frame = write(90).assign(id=[f"d{n // 2}" for n in range(90)])
    frame.loc[:9, "text"] = ""
    with warnings.catch_warnings(action="ignore"):
        sample = (found := named(fit_topics(frame, topics=3))).sample(90)
    assert (len(sample), sample.id.nunique(), sample.text.str.len().min() > 0) == (80, 80, True)
    assert found.validate(truth_of(sample)).precision.tolist() == [1, 1, 1]


def test_the_codebook(found):
    found.describe({"Ship": "At sea"})
    book = found.codebook().set_index("name")
    assert found.codebook().columns.tolist() == ["topic", "name", "description", "words", "examples", "size"]
    assert book.description.to_dict() == {"Farm": "", "Ship": "At sea", "Bank": ""}
    assert book.words["Ship"].count("ship") >= 10
    assert book.examples["Ship"].count("The ship") == 3
    assert book["size"]["Farm"] == pytest.approx(0.5, abs=0.01)


def test_the_manuals_study_finds_the_true_shares_of_the_bills(root, mirror, monkeypatch):
    monkeypatch.chdir(mirror / "labelled")
    manual = (root / "docs" / "validation.md").read_text(encoding="utf-8")
    with pytest.warns(UserWarning, match="No code names these topics: 3, 4"):
        exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], made := {})
    assert made["result"]["name"][:3].tolist() == ["Health", "Education", "Energy"]
    assert covers(made["result"].head(3), made["bills"].topic)
