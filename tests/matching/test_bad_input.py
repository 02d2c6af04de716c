import datetime

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from polytopic import DM, GDM, SDDM, SDM


@pytest.fixture
def years(stream):
    return {year: stream.X[stream.times == year] for year in range(2015, 2020)}


@pytest.mark.parametrize("short", ["times", "groups"])
def test_too_few_labels(stream, short):
    labels = {"times": stream.times[:100], "groups": stream.groups[:100]}
    with pytest.raises(ValueError, match=f"100 documents, but there are 99 {short}"):
        SDDM().fit(stream.X[:100], **labels | {short: labels[short][:99]})


def test_no_labels(matcher, stream):
    with pytest.raises(ValueError, match=r"needs (times|groups)="):
        matcher().fit(stream.X, stream.times)


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([1, None, 2], "no value in row 1"),
        ([1, 1, 2.5], "'2.5' in row 2 is not a whole number"),
        ([1, 2, np.inf], "'inf' in row 2"),
        (["2021-03-04", "03/04/2021", "2021-03-05"], "'03/04/2021' in row 1.*year first"),
        ([[1], [2], [3]], "one-dimensional"),
        (pd.to_timedelta([1, 2, 3], "D"), "durations"),
    ],
)
def test_times_that_cannot_be_read(stream, times, message):
    with pytest.raises(ValueError, match=message):
        SDM().fit(stream.X[:3], times=times)


@pytest.mark.parametrize(
    "spell",
    [
        float,
        str,
        "{}-12-31T23:30-05:00".format,
        lambda year: datetime.date(year, 6, 1),
        lambda year: np.datetime64(f"{year}-01-01"),
        lambda year: pd.Timestamp(year, 1, 1, tz="Asia/Tokyo"),
        lambda year: pd.Period(str(year), "Y"),
    ],
)
def test_a_year_however_it_is_spelt(stream, spell):
    times = pd.Series([spell(int(year)) for year in stream.times], index=np.arange(len(stream.times))[::-1])
    model = SDM().fit(stream.X, times=times)
    assert model.periods_.tolist() == [2015, 2016, 2017, 2018, 2019]
    assert np.array_equal(model.topics_at(spell(2016)), SDM().fit(stream.X, times=stream.times).topics_at(2016))


def test_months_follow_the_calendar(years):
    model = SDM(period="month").partial_fit(years[2015], time="2020-11-30").partial_fit(years[2016], time="2021-01-01")
    model.partial_fit(years[2017])
    assert model.periods_.astype(str).tolist() == ["2020-11", "2020-12", "2021-01", "2021-02"]
    assert model.matches_.period.iloc[-1] == pd.Period("2021-02")
    assert np.array_equal(model.topics_at(pd.Period("2021")), model.components_)
    with pytest.raises(ValueError, match="month need dates"):
        model.topics_at(2021)


def test_an_empty_period_carries_topics_forward_and_a_tiny_one_gets_shares(streamer, years):
    X = sparse.vstack([years[2015], years[2016], years[2017][:3]])
    times = np.repeat([2019, 2021, 2022], [900, 900, 3])
    with pytest.warns(UserWarning, match="1 of 3 .* too few documents"):
        model = streamer().fit(X, times=times, groups="all")
    assert model.periods_.tolist() == [2019, 2020, 2021, 2022]
    assert np.array_equal(model.topics_at(2020), model.topics_at(2019))
    assert np.array_equal(model.topics_at(2022), model.topics_at(2021))
    assert model.transform(X, times)[-3:].sum(axis=1) == pytest.approx(1)
    with pytest.raises(ValueError, match="no topics for 2018: its first period is 2019"):
        model.topics_at(2018)


def test_a_tiny_first_period_gets_shares_too(streamer, years):
    X, times = sparse.vstack([years[2015][:3], years[2016]]), np.repeat([1, 2], [3, 900])
    with pytest.warns(UserWarning, match="too few documents"):
        shares = streamer(GDM(5)).fit_transform(X, times=times, groups="all")
    assert shares[:3, 0].tolist() == [1, 1, 1]
    assert shares.sum(axis=1) == pytest.approx(1)


def test_copies_of_one_text_give_one_topic(matcher, years):
    with pytest.warns(UserWarning, match="Only one topic"):
        model = matcher().fit(years[2015][[0] * 500], times=np.arange(500) % 2, groups=np.arange(500) // 250)
    assert model.components_ == pytest.approx(years[2015][[0]].toarray() / 150, abs=1e-6)


def test_empty_documents(matcher, stream):
    X = sparse.vstack([stream.X, sparse.csr_array((2, 400))])
    model = matcher().fit(X, times=[*stream.times, 2019, 2019], groups=[*stream.groups, "east", "east"])
    with pytest.warns(UserWarning, match="2 of 4502 documents are empty"):
        assert np.array_equal(model.transform(X)[-1], model.mean_proportions_)
    with pytest.raises(ValueError, match="Every document"):
        matcher().fit(X[-2:], times=1, groups=1)


def test_a_bad_count_is_named_by_its_row_in_the_whole_matrix(stream):
    X = stream.X.toarray()
    X[4000, 7] = -1
    with pytest.raises(ValueError, match="row 4000, column 7"):
        SDM().fit(X, times=stream.times)


def test_a_later_batch_brings_new_words(streamer, years, rng):
    model = streamer().partial_fit(years[2015], time=2015, groups="all")
    before, shares = model.components_, model.transform(years[2015])
    later = sparse.block_diag([years[2016], rng.multinomial(150, np.full(10, 0.1), 100)], format="csr")
    model.partial_fit(later, time=2016, groups="all")
    assert model.components_.shape[1] == model.n_features_in_ == 410
    assert model.components_[len(before) :, 400:].sum(axis=1).max() > 0.9
    assert np.array_equal(model.topics_at(2015), np.pad(before, ((0, 0), (0, 10))))
    assert model.transform(years[2015], 2015)[:, : len(before)] == pytest.approx(shares)
    with pytest.raises(ValueError, match=r"400 features.*410.*after the old columns"):
        model.partial_fit(years[2017], groups="all")
    with pytest.raises(ValueError, match="399 features"):
        model.transform(years[2017][:, :399])


def test_a_frames_words_are_matched_by_name(years):
    first, second = (pd.DataFrame(years[year].toarray()).add_prefix("w") for year in (2015, 2016))
    first = first.iloc[:, :390]
    shuffled = second[[*second.columns[390:], *second.columns[389::-1]]]
    by_name, in_order = SDM().partial_fit(first).partial_fit(shuffled), SDM().partial_fit(first.to_numpy())
    in_order.partial_fit(second.to_numpy())
    assert by_name.feature_names_in_.tolist() == second.columns.tolist()
    assert np.array_equal(by_name.components_, in_order.components_)
    assert np.array_equal(by_name.transform(shuffled.assign(unknown=3)), in_order.transform(second.to_numpy()))


def test_named_words_are_never_matched_by_position(years):
    first, second = (pd.DataFrame(years[year].toarray()).add_prefix("w") for year in (2015, 2016))
    mixed = second.iloc[:, ::-1].assign(year=0).rename(columns={"year": 2020})
    model = SDM().partial_fit(first).partial_fit(mixed)
    assert model.feature_names_in_[-1] == "2020"
    assert model.components_[:, :400] == pytest.approx(SDM().partial_fit(first).partial_fit(second).components_)
    with pytest.raises(ValueError, match="must come in a frame"):
        SDM().partial_fit(first).partial_fit(mixed.to_numpy())
    with pytest.raises(ValueError, match="by name"):
        SDM().fit([lambda: first, lambda: second], times=[0, 1])


def test_a_batch_of_no_rows_is_an_empty_period(streamer, years):
    model = streamer().partial_fit(years[2015], time=2019, groups="all").partial_fit(years[2016][:0], groups=[])
    model.partial_fit(years[2016], groups="all")
    whole = streamer().fit(sparse.vstack([years[2015], years[2016]]), times=np.repeat([2019, 2021], 900), groups="all")
    assert model.periods_.tolist() == [2019, 2020, 2021]
    assert np.array_equal(model.components_, whole.components_)


def test_empty_documents_before_the_first_topics_get_shares(years):
    X = sparse.vstack([sparse.csr_array((2, 400)), years[2015]])
    with pytest.warns(UserWarning, match="2 of 902 documents are empty"):
        assert SDM().fit_transform(X, times=np.repeat([1, 2], [2, 900])).sum(axis=1) == pytest.approx(1)


def test_small_shards_add_no_topics_of_noise(small):
    groups = np.maximum(np.arange(1200) // 25, 24)
    with pytest.warns(UserWarning, match="of 24 periods or groups have too few") as heard:
        assert DM().fit(small.counts, groups=groups).n_components_ == 5
    assert len(heard) == 1


def test_a_time_in_ys_place_is_not_dropped(years):
    with pytest.raises(ValueError, match="time="):
        SDM().partial_fit(years[2015], 2015)


def test_lists_of_files(years, tmp_path):
    paths = pd.Series([str(tmp_path / "wide.npz"), str(tmp_path / "narrow.npz")])
    sparse.save_npz(paths[0], years[2015])
    sparse.save_npz(paths[1], years[2016][:, :390])
    assert SDM().fit(paths, times=[2, 1]).n_features_in_ == 400
    with pytest.raises(ValueError, match=r"390 features.*400"):
        SDM().fit(paths, times=[1, 2])
    with pytest.raises(ValueError, match="need a matrix"):
        SDM().fit_transform(paths, times=[2, 1])
    with pytest.raises(ValueError, match="holds the text 'a speech'"):
        SDM().fit(["a speech"], times=[1])


def test_a_refused_batch_changes_nothing(years, tmp_path):
    model = SDM().partial_fit(years[2015], time=2015)
    sparse.save_npz(tmp_path / "whole.npz", years[2016])
    (tmp_path / "cut.npz").write_bytes((tmp_path / "whole.npz").read_bytes()[:5000])
    with pytest.raises(ValueError, match="has reached 2015, so it cannot add 2015"):
        model.partial_fit(years[2016], time=2015)
    with pytest.raises(ValueError, match=r"cut\.npz is not a whole matrix"):
        model.partial_fit([tmp_path / name for name in ("whole.npz", "whole.npz", "cut.npz")], time=[2016, 2017, 2018])
    model.partial_fit(years[2016])
    np.testing.assert_equal(model.history_, SDM().partial_fit(years[2015], time=2015).partial_fit(years[2016]).history_)


def test_groups_keep_their_names(stream):
    names = pd.Series(stream.groups).map({"east": "007", "north": 7, "west": "NA"})
    assert DM().fit(stream.X, groups=names).matches_.group.unique().tolist() == [7, "007", "NA"]
    numbers = np.array([np.int64(1)] * len(names), dtype=object)
    assert DM().fit(stream.X, groups=numbers).matches_.group.unique().tolist() == [1]


@pytest.mark.parametrize("settings", [{"similarity": 1}, {"concentrations": (1, 2)}, {"concentrations": (1, 2, 0)}])
def test_bad_settings(years, settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        SDM(**settings).partial_fit(years[2015])
