import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats
from statsmodels.formula.api import ols

from polytopic import fit_topics
from polytopic.analysis.inference.regression import regress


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


@pytest.mark.parametrize("cluster", [None, "speaker"])
def test_equal_groups_get_statsmodels_own_robust_figures(found, frame, cluster):
    effects = found.effects("side", cluster=cluster)
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": frame.speaker}} if cluster else {"cov_type": "HC1"}
    assert list(effects) == ["topic", "term", "estimate", "low", "high", "p", "q"]
    assert (effects.term.unique().tolist(), effects.attrs["baseline"]) == (["side: right"], "left")
    for row in effects.itertuples():
        fit = ols(f"topic_{row.topic} ~ side", frame.join(found.shares)).fit(use_t=True, **robust)
        expected = [fit.params.iloc[1], *fit.conf_int().iloc[1], fit.pvalues.iloc[1]]
        assert [row.estimate, row.low, row.high, row.p] == pytest.approx(expected, abs=1e-5)
    np.testing.assert_allclose(effects.q, stats.false_discovery_control(effects.p))


def test_controls_are_held_constant_and_only_the_terms_of_by_are_shown(found, frame):
    effects = found.effects("job", frame[["id", "job"]][::-1], controls=["age", "year", "side"], baseline="y")
    fit = ols("topic_1 ~ C(job, Treatment('y')) + age + year + side", frame.join(found.shares)).fit(cov_type="HC1")
    own = effects[effects.topic == 1]
    assert own.term.tolist() == ["job: x", "job: z"]
    np.testing.assert_allclose(own.estimate, fit.params.iloc[1:3], atol=1e-6)
    np.testing.assert_allclose((own.high - own.low) / 2 / 1.97, fit.bse.iloc[1:3], rtol=0.05)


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
        effects = found.effects("age", frame.assign(age=frame.age.mask(frame.index < 10)))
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
        ("side", {"cluster": "side"}, "only 2 cluster"),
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


def test_an_added_topic_is_judged_only_where_it_was_measured(write):
    found = fit_topics(write(90, year=2020, team=["a", "b"] * 45), time="year", group="team")
    found.update(write(120, ["farm", "moon"], seed=1, year=2021, team=["a", "b"] * 60))
    found.merge([0, 1])
    assert found.effects("team", controls=["year"]).set_index("topic").estimate[3] > 0.9
    assert found.effects("year").set_index("topic").estimate.isna().to_dict() == {0: False, 2: False, 3: True}


def test_a_small_group_that_misses_a_rare_topic_is_no_discovery(rng):
    """The plain sandwich finds a difference in over a tenth of these."""
    shares, design = rng.dirichlet(np.full(4000, 0.05), 300), np.column_stack([np.ones(300), np.arange(300) < 30])
    estimates, errors, freedom = regress(shares, design, range(1, 2), None)
    assert 0.035 < np.mean(np.abs(estimates / errors) > stats.t.ppf(0.975, freedom)) < 0.06


def test_groups_that_evidently_differ_in_spread_keep_their_robust_errors(rng):
    small = np.arange(5000) < 500
    shares = rng.normal(0.3, np.where(small, 0.1, 0.02))[:, np.newaxis]
    _, errors, _ = regress(shares, np.column_stack([np.ones(5000), small]), range(1, 2), None)
    assert errors[0, 0] == pytest.approx(np.sqrt(0.1**2 / 500 + 0.02**2 / 4500), rel=0.08)


def test_periods_as_categories_go_by_their_labels(write):
    frame = write(90, ("farm", "ship"), date=["2021-01-05", "2021-02-05", "2021-03-05"] * 30)
    found = fit_topics(frame, time="date", topics=2)
    assert set(found.effects("date", baseline="2021-02").term) == {"date: 2021-01", "date: 2021-03"}
    assert set(found.effects("date").term) == {"date"}
