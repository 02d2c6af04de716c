"""What the commands say of their input, and the tables that they hand back."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from polytopic import fit_topics, open_analysis
from polytopic.cli import main
from polytopic.io.export import write_frame

READERS = {"dta": pyreadstat.read_dta, "sav": pyreadstat.read_sav}
SHARES = ["topic_0", "topic_1", "topic_2"]


def test_each_command_shows_what_it_read(run, write):
    first, later = (write(60, seed=seed).rename(columns={"text": "answer"}) for seed in (0, 1))
    said = run("fit a.csv --out out", a=first).read
    assert said.startswith("Read 60 documents from a.csv. The text comes from the column 'answer'; --text names")
    assert first.answer[0][:60] in said
    for command in ("apply out b.csv --out c.csv", "update out b.csv"):
        assert f"b.csv. The text comes from the column 'answer'. The first begins: '{later.answer[0][:60]}" in (
            run(command, b=later).read
        )


def test_a_log_has_that_line_before_the_fit_but_not_above_a_fault_in_the_input(run, write, capsys, monkeypatch):
    assert not run("fit a.csv --out out --time day", 1, a=write(60, day="soon")).read
    monkeypatch.setattr("polytopic.analysis.steps.measuring.with_shares_and_examples", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        main(["fit", "a.csv", "--out", "out"])
    assert "Read 60 documents" in capsys.readouterr().err


def test_documents_have_their_time_as_given_their_period_and_their_group(run, table, write):
    days = ["13/01/2021 10:05", "25/02/2021", "", "4 March 2021"] * 15
    run("fit a.csv --out out --time Sent --group team --keep note", a=write(60, Sent=days, team="=a", note="x"))
    documents = table("out/documents.csv").fillna("")
    assert list(documents) == ["id", "note", *SHARES, "Sent", "period", "team"]
    assert documents.Sent.tolist() == days
    assert documents.period[:4].tolist() == ["2021-01", "2021-02", "", "2021-03"]
    assert set(documents.team) == {"'=a"}
    run("apply out a.csv --out again.csv")
    assert Path("again.csv").read_text() == Path("out/documents.csv").read_text()
    assert list(open_analysis("out").apply(["farma farmb"])) == ["id", *SHARES]

    run("update out b.csv", b=write(30, seed=1, team="b"))
    assert open_analysis("out").documents.Sent.tolist() == [*days, *["2021-04"] * 30]


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        ({"time": "year", "group": "year"}, [], ["year"]),
        ({"time": "year", "group": "team", "keep": ["year"]}, ["year"], ["team"]),
        ({"group": "topic_1"}, [], ["group"]),
        ({"time": "period"}, [], ["period", "period_2"]),
        ({"time": [2020] * 60, "group": ["a"] * 60, "keep": ["group"]}, ["group"], ["time", "group_2"]),
    ],
)
def test_no_column_takes_the_place_of_another(write, options, before, after):
    frame = write(60, year=[2020, 2021] * 30, team="a", topic_1="b", group="c", period="2021-03-04")
    assert list(fit_topics(frame, **options).documents) == ["id", *before, *SHARES, *after]


@pytest.mark.parametrize("ending", READERS)
def test_stata_and_spss_get_the_shares_with_the_topics_names(run, table, write, ending):
    frame = write(60, year=[2020, 2021] * 30, **{"Your team?": ["Québec"] * 30 + ["=b"] * 30})
    frame.assign(id=[f"{n:03}" for n in range(60)], text=["", *frame.text[1:]]).to_csv("a.csv", index=False)
    found = fit_topics("a.csv", time="year", group="Your team?")
    found.edit(names={0: "Écoles", 1: "书" * 90})
    found.save("out")
    assert "'Your team?' is Your_team" in run(f"export out --out fitted.{ending}").err
    run(f"apply out a.csv --out applied.{ending}")
    for name in ("fitted", "applied"):
        shares, about = READERS[ending](f"{name}.{ending}")
        assert list(shares) == ["id", "says_nothing", *SHARES, "year", "Your_team"]
        assert about.column_labels[2:] == ["Écoles", "书" * 79 + "…", found.topics.name[2], None, "Your team?"]
        assert shares[SHARES].to_numpy() == pytest.approx(found.shares.to_numpy(), abs=1e-6, nan_ok=True)
        assert shares.loc[59, ["id", "year", "Your_team"]].tolist() == ["059", 2021, "=b"]

    run(f"effects out --by group --out effects.{ending}")
    run("effects out --by group --out effects.csv")
    pd.testing.assert_frame_equal(READERS[ending](f"effects.{ending}")[0], table("effects.csv"), check_dtype=False)
    assert "polytopic export" in run(f"fit a.csv --out shares.{ending}", 1).err


@pytest.mark.parametrize("ending", READERS)
def test_any_name_becomes_a_variable_of_its_own(tmp_path, ending):
    names = ["ID", "id", "in", "2021", "a b", "a_b", "é" * 40, "é" * 41, "?", "meta.year", "_n"]
    write_frame({name: ["007", "1.10"] for name in names}, path := tmp_path / "a", f".{ending}")
    frame, about = READERS[ending](path)
    assert [label or name for name, label in about.column_names_to_labels.items()] == names
    assert len(set(frame.columns.str.lower())) == len(names)
    assert (frame.T == ["007", "1.10"]).all(axis=None)


@pytest.mark.parametrize("ending", READERS)
@pytest.mark.parametrize("lost", [30, 500, 8000])
def test_a_file_that_was_cut_off_is_an_error(tmp_path, monkeypatch, ending, lost):
    write = getattr(pyreadstat, f"write_{ending}")

    def cut_off(frame, path, **options):
        write(frame, path, **options)
        os.truncate(path, path.stat().st_size - lost - 50)

    monkeypatch.setattr(pyreadstat, f"write_{ending}", cut_off)
    with pytest.raises(OSError, match="cut off"):
        write_frame({"share": np.ones(1000)}, tmp_path / "a", f".{ending}")
