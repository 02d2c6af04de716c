import os
import stat
from pathlib import Path

import pandas as pd
import pytest

from polytopic import fit_topics, open_analysis


@pytest.fixture
def folder(write, tmp_path):
    fit_topics(write(60)).save(tmp_path / "out")
    return tmp_path / "out"


def test_a_stale_save_is_refused(folder, write):
    first, second = open_analysis(folder), open_analysis(folder)
    for seed in (1, 2):
        first.update(write(30, seed=seed))
        first.save(folder, force=True)
    second.update(write(30, seed=3))
    with pytest.raises(ValueError, match="has changed since"):
        second.save(folder, force=True)
    assert len(open_analysis(folder).documents) == 120
    second.save(folder.with_name("other"))


@pytest.mark.parametrize("n_renamed", range(4))
def test_a_folder_is_mended_after_an_interrupt_between_its_renames(folder, write, monkeypatch, n_renamed):
    found, renames, replace = open_analysis(folder), iter(range(n_renamed)), Path.replace
    found.update(write(60, ["moon"], seed=1))

    def interrupted(path, target):
        if Path(target).suffix != ".partial" and next(renames, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Path, "replace", interrupted)
        found.save(folder, force=True)
    opened = open_analysis(folder)
    assert pd.read_csv(folder / "documents.csv").shape == opened.documents.shape == (60, 4)
    assert len(pd.read_csv(folder / "topics.csv")) == 3
    assert "moona" not in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_an_update_keeps_the_files_private(folder, write):
    files = [path for path in folder.iterdir() if not path.name.startswith(".")]
    for path in files:
        path.chmod(0o600)
    found = open_analysis(folder)
    found.update(write(30, seed=1))
    found.save(folder, force=True)
    assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600] * 4


def test_a_formula_behind_white_space_stays_text(write, tmp_path):
    cells = ["\t=1+1", "\n=1+1", "\r@x", " -a", "\t+b", "\u200b=1"]
    fit_topics(write(6).assign(id=cells, title=cells), keep=["title"], topics=2).save(tmp_path)
    table = pd.read_csv(tmp_path / "documents.csv")
    assert table.id.tolist() == table.title.tolist() == [f"'{cell}" for cell in cells]


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(120, 0, -2),
        pd.Index([f"row {n}" for n in range(60)], name="row"),
        pd.date_range("2020-01-01", periods=60, tz="Europe/Oslo"),
        pd.period_range("2020-01", periods=60, freq="M"),
        pd.MultiIndex.from_product([list("abc"), range(20)], names=["part", None]),
    ],
    ids=lambda index: type(index).__name__,
)
def test_shares_join_the_frame_that_was_given(write, tmp_path, index):
    frame = write(60).set_index(index)
    fit_topics(frame).save(tmp_path)
    for found in (fit_topics(frame.text), open_analysis(tmp_path)):
        joined = frame.join(found.shares)
        farm = found.topics.words.str.startswith("farm").argmax()
        assert (joined[f"topic_{farm}"] > 0.9).equals(joined.text.str.contains("farm"))


def test_an_index_that_an_update_repeats_gets_a_warning(write):
    found = fit_topics(write(60))
    found.update(write(30, seed=1))
    with pytest.warns(UserWarning, match="Several documents have the index 0, so a join"):
        assert found.shares.index.tolist() == [*range(60), *range(30)]


def test_kept_columns_follow_through_updates_and_applications(write, tmp_path):
    fit_topics(write(60, title="007"), keep=["title"]).save(tmp_path)
    found = open_analysis(tmp_path)
    found.update(write(30, seed=1, title="later"))
    found.update(write(30, seed=2))
    assert found.documents.columns[:3].tolist() == ["id", "title", "topic_0"]
    assert found.documents.title.tolist() == ["007"] * 60 + ["later"] * 30 + [""] * 30
    assert found.apply(write(3, title="new")).title.tolist() == ["new"] * 3


def test_errors_name_keywords_and_not_flags(folder, write):
    with pytest.raises(ValueError, match="force=True"):
        fit_topics(write(60)).save(folder)
    with pytest.raises(ValueError, match="period= needs time="):
        fit_topics(write(60), period="month")
