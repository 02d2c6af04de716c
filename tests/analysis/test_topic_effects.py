import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats
from statsmodels.formula.api import ols

from polytopic import fit_topics


@pytest.fixture(scope="module")
def frame(write):
    rng = np.random.default_rng(0)
    columns = {"speaker": np.arange(240) // 8, "age": rng.integers(20, 70, 240), "year": rng.integers(2000, 2010, 240)}
    return write(240, side=np.array(["left", "right"])[columns["speaker"] % 2], **columns).assign(
        job=rng.permuted(np.tile(["x", "y", "z"], 80))
    )


@pytest.fixture(scope="module")
def found(frame):
    return fit_topics(frame, time="year", group="side", keep=["speaker", "age"], topics=3)


def test_equal_groups_of_documents_get_statsmodels_hc2_figures(found, frame):
    effects = found.effects("side", controls=[], cluster=False)
    assert list(effects) == ["topic", "term", "estimate", "low", "high", "p", "q"]
    assert (effects.term.unique().tolist(), effects.attrs["baseline"]) == (["side: right"], "left")
    for row in effects.itertuples():
        fit = ols(f"topic_{row.topic} ~ side", frame.join(found.shares)).fit(use_t=True, cov_type="HC2")
        expected = [fit.params.iloc[1], *fit.conf_int().iloc[1], fit.pvalues.iloc[1]]
        assert [row.estimate, row.low, row.high, row.p] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("cluster", [None, "speaker"])
def test_equal_units_get_the_t_test_of_their_means(found, frame, cluster):
    effects, means = found.effects("side", controls=[], cluster=cluster), found.shares.groupby(frame.speaker).mean()
    expected = stats.ttest_ind(means[1::2].astype(float), means[::2].astype(float))
    assert effects.attrs["unit"] == "speaker"
    np.testing.assert_allclose(effects[["low", "high"]].T, expected.confidence_interval(), atol=1e-6)
    np.testing.assert_allclose(effects.p, expected.pvalue, atol=1e-5)


def test_controls_are_held_constant_and_q_is_for_the_whole_table(found, frame):
    effects = found.effects("job", frame[["id", "job"]][::-1], ["age", "side"], False, baseline="y")
    fit = ols("topic_1 ~ C(job, Treatment('y')) + age + side", frame.join(found.shares)).fit(cov_type="HC2")
    own = effects[effects.topic == 1]
    assert own.term.tolist() == ["job: x", "job: z"]
    np.testing.assert_allclose(own.estimate, fit.params.iloc[1:3], atol=1e-6)
    np.testing.assert_allclose((own.high - own.low) / 2 / 1.975, fit.bse.iloc[1:3], rtol=0.01)
    np.testing.assert_allclose(effects.q, stats.false_discovery_control(effects.p))


def test_time_is_held_constant_unless_other_controls_are_named(found, frame):
    effects = found.effects("side")
    fit = ols("topic_1 ~ side + C(year)", frame.join(found.shares)).fit()
    assert effects.attrs["controls"] == ["year"]
    assert effects.estimate[1] == pytest.approx(fit.params.iloc[1], abs=1e-6)
    assert found.effects("side", controls=["age"]).attrs["controls"] == ["age"]


@pytest.mark.parametrize("scale", [1e-12, 1e9])
def test_a_controls_unit_of_measure_changes_nothing(found, frame, scale):
    table = frame.assign(stamp=(frame.age + 1.7e9) * scale if scale > 1 else frame.age * scale)
    assert_frame_equal(found.effects("side", table, ["stamp"]), found.effects("side", table, ["age"]), atol=1e-5)


def test_the_baseline_is_the_largest_group_and_a_tiny_one_gets_no_test(found, frame):
    table = frame.assign(party=["a", "b", *["c", "d", "d"] * 78, *["NA"] * 4])
    with pytest.warns(UserWarning, match="4 of 240 documents are left out"), pytest.warns(match="2 of 3 terms get no"):
        effects = found.effects("party", table)
    assert effects.attrs["baseline"] == "d"
    assert effects.estimate.notna().all()
    assert effects.dropna().term.unique().tolist() == ["party: c"]


def test_rows_are_matched_by_id_or_else_in_order(found, frame):
    expected, shuffled = found.effects("age"), frame.sample(frac=1, random_state=0)
    for data in (shuffled, shuffled.set_index("id"), shuffled.set_index("id").rename_axis(None), frame[["age"]]):
        assert_frame_equal(found.effects("age", data), expected)


def test_spellings_that_of_a_category_are_one_level(found):
    same = pd.DataFrame({"place": ["café", "cafe\u0301 ", "ｂａｒ", "bar"] * 60})
    assert found.effects("place", same).term.unique().tolist() == ["place: café"]
    assert found.effects("place", same.replace("bar", "Bar."), baseline="CAFÉ").term[0] == "place: Bar."


def test_a_frame_that_was_sorted_after_the_fit_gets_a_warning(found, frame):
    by_age = frame.drop(columns="id").sort_values("age")
    with pytest.warns(UserWarning, match="index in another order"):
        found.effects("age", by_age)
    pd.testing.assert_frame_equal(found.effects("age", by_age.loc[found.shares.index]), found.effects("age", frame))


def test_missing_values_leave_their_documents_out_with_a_warning(found, frame):
    with pytest.warns(UserWarning, match="10 of 240 documents are left out for missing values: 10 in 'age'"):
        effects = found.effects("age", frame.assign(age=frame.age.mask(frame.index < 10)), [])
    assert effects.estimate[0] == pytest.approx(np.polyfit(frame.age[10:], found.shares.topic_0[10:], 1)[0], abs=1e-8)


@pytest.mark.parametrize(
    ("by", "settings", "message"),
    [
        ("same", {}, "'same' has only one value, 'k'"),
        ("nothing", {}, "no column 'nothing'"),
        ("blank", {}, "Every document has a missing value"),
        ("text", {}, "too many to compare"),
        ("side", {"controls": ["age", "months"]}, "'months' is collinear with 'age'"),
        ("side", {"controls": "speaker", "categorical": "speaker"}, "'side' is collinear with 'speaker'"),
        ("side", {"controls": ["side"]}, "collinear"),
        ("side", {"baseline": "centre"}, "never 'centre'"),
        ("side", {"data": pd.DataFrame({"side": ["a", "b"]})}, "2 rows for 240 documents"),
        ("side", {"data": pd.DataFrame({"id": ["p", "q"], "side": ["a", "b"]})}, "none of the documents' ids"),
        ("side", {"data": pd.DataFrame({"id": ["0-1", "0-1"], "side": ["a", "b"]})}, "is there twice"),
        ("job", {"data": None}, "no column 'job'"),
    ],
)
def test_what_cannot_be_estimated_says_why(found, frame, by, settings, message):
    with pytest.raises(ValueError, match=message):
        found.effects(by, **{"data": frame.assign(same="k", blank=None, months=12 * frame.age)} | settings)


def test_periods_as_categories_go_by_their_labels(write):
    frame = write(90, ("farm", "ship"), date=["2021-01-05", "2021-02-05", "2021-03-05"] * 30)
    found = fit_topics(frame, time="date", topics=2)
    assert set(found.effects("date", baseline="2021-02").term) == {"date: 2021-01", "date: 2021-03"}
    assert set(found.effects("date").term) == {"date"}
