import numpy as np
import pandas as pd
import polars as pl
import pytest

from polytopic.analysis import fit_topics, open_analysis
from polytopic.analysis.summaries.trends import runs_of_periods
from polytopic.interactions.analysis.grids import effect_grid
from polytopic.lda.attribution import Attribution
from polytopic.lda.tokens import as_rows


def test_texts_and_frames_give_the_same_result_and_it_survives_saving(write, tmp_path):
    frame = write(90, day=pd.date_range("2020-01-01", periods=90, freq="20D"), team=["a", "b", "b"] * 30)
    found = fit_topics(frame, time="day", group="team")
    found.save(tmp_path)
    listed = fit_topics(frame.text.tolist(), id=frame.id, time=frame.day, group=frame.team)
    for other in (listed, fit_topics(pl.DataFrame(frame.to_dict("list")), time="day", group="team")):
        pd.testing.assert_frame_equal(other.documents.set_axis(list(found.documents), axis=1), found.documents)
    for name in ("topics", "documents", "shares_over_time", "shares_by_group"):
        pd.testing.assert_frame_equal(getattr(open_analysis(tmp_path), name), getattr(found, name))
    farm = found.topics.words.str.startswith("farm").argmax()
    assert found.shares_by_group[f"topic_{farm}"].to_numpy() == pytest.approx([1, 0], abs=0.02)
    assert found.topics.coherence.min() > 0.5


def test_too_few_times_give_both_numbers(write):
    with pytest.raises(ValueError, match="100 documents, but there are 99 times"):
        fit_topics(write(100).text, time=range(99))


def test_weights_fit_with_a_warning(small):
    with pytest.warns(UserWarning, match="counts are expected"):
        found = fit_topics(small.counts / 7.3, vocab=[f"w{n}" for n in range(400)])
    assert len(found.topics) == 5


def test_undated_documents_get_shares_but_no_period(write):
    with pytest.warns(UserWarning, match="2 of 60 documents have no date"):
        found = fit_topics(write(60, year=[None, np.nan] + [2020, 2021] * 29), time="year")
    assert found.shares_over_time.documents.sum() == 58
    assert found.documents.filter(like="topic").max(axis=1).min() > 0.9


@pytest.mark.filterwarnings("ignore:.*documents are empty")
def test_a_fixed_vocabulary_never_grows(write):
    words = ["farma", "Farmb", "shipa", "shipb", "banka", "bankb", "unused"]
    found = fit_topics(write(90), vocab=words, topics=3)
    found.update(write(60, ["farm", "ship"], seed=1))
    assert found.words == words


def test_small_periods_are_pooled():
    assert runs_of_periods(np.array([9, 1, 1, 2, 5, 5, 5, 7]), 3).tolist() == [5, 1, 1, 1, 5, 5, 5, 5]


def test_expected_counts_share_out_every_token_as_the_posterior_does(small):
    counts, prior = small.counts[:50], np.full(5, 1e6)  # So strong a prior that every document's shares are even.
    found = Attribution(small.topics + 1e-12, prior).counts(as_rows(counts))
    expected = counts.sum(axis=0) * (small.topics + 1e-12) / (small.topics + 1e-12).sum(axis=0)
    assert found == pytest.approx(expected, rel=1e-3, abs=1e-3)


def test_the_documents_shares_are_the_estimators_own(small):
    found = fit_topics(small.counts, vocab=[f"w{n}" for n in range(400)])
    assert found.documents.filter(like="topic").to_numpy() == pytest.approx(
        found.model.transform(small.counts), abs=1e-6
    )


def test_an_effect_grid_has_what_each_cell_adds_to_its_row_and_column():
    frame = pd.DataFrame({"kind": list("aabbc"), "size": [1.0, 2.0, 1.0, 2.0, 1.0]})
    grid = effect_grid(frame, ["kind", "size"], np.array([1.0, 7.0, 3.0, 5.0, 9.0]))
    assert (grid["rows"], grid["columns"]) == (["a", "b", "c"], ["1", "2"])
    assert grid["effects"] == [[-1, 1], [1, -1], [0, None]]
