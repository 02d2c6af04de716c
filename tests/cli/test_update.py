import errno
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polytopic import load
from polytopic.analysis import fit_topics, open_analysis
from polytopic.analysis.api import topics
from polytopic.io import files
from polytopic.storage import archive


def contents():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_fit_overwrites_only_when_told_and_never_its_input(run, write):
    run("fit a.csv --out out", a=write(60))
    before = contents()
    assert "--force" in run("fit a.csv --out out --topics 2", 1).err
    assert "would overwrite" in run("fit out/topics.csv --out out --force", 1).err
    assert "would overwrite" in run("apply out a.csv --out out/documents.csv", 1).err
    assert contents() == before
    run("fit a.csv --out out --topics 2 --force")
    assert load("out/model.zip").n_components_ == 2


@pytest.mark.parametrize("options", ["", "--time year"])
def test_a_batch_is_counted_once_however_it_is_saved(run, table, write, options):
    first, second, third = (write(60, seed=seed, year=2020 + seed) for seed in range(3))
    run(f"fit a.csv --out out {options}", a=first)
    run("update out b.csv", b=second)
    before = contents()
    second[::-1].to_json("b.jsonl", orient="records", lines=True)
    for name in ("a.csv", "b.csv", "b.jsonl"):
        assert "already in the model" in run(f"update out {name}").err
    assert contents() == before
    assert "120 of 180" in run("update out all.csv", all=(everything := pd.concat([first, second, third]))).err
    assert table("out/documents.csv").id.tolist() == everything.id.tolist()


@pytest.mark.parametrize("options", ["", "--passages 20"])
def test_a_large_file_of_long_texts_gives_what_a_small_one_does(run, write, monkeypatch, options):
    first, both = write(60, year=2020), pd.concat([write(60, year=2020), write(60, seed=1, year=2021)])
    for out, block in (("small", 10**9), ("large", 5000)):
        monkeypatch.setattr(files, "BLOCK_BYTES", block)
        run(f"fit a.csv --time year --out {out} {options}", a=first.assign(text=first.text * 2))
        run(f"update {out} b.csv", b=both.assign(text=both.text * 2))
    for name in ("documents.csv", "report.html"):
        assert Path("small", name).read_bytes() == Path("large", name).read_bytes()


def test_a_text_that_recurs_in_a_new_batch_is_a_new_document(run, table, write):
    first = write(60)[["text"]]
    run("fit a.csv --out out", a=first)
    run("update out b.csv", b=pd.concat([first[:5], write(30, seed=1)[["text"]]]))
    assert table("out/documents.csv").id.tolist() == [str(number) for number in range(1, 96)]


def test_new_words_grow_the_vocabulary_and_the_past_keeps_its_words(run, write):
    run("fit a.csv --out out --time day --period month --date-order dmy", a=write(90, day="03/04/2021"))
    before = open_analysis("out")
    run("update out b.csv", b=write(90, ["farm", "moon"], seed=1, day="02/07/2021"))
    after, n_words = open_analysis("out"), len(before.words)
    assert after.words[:n_words] == before.words
    assert "moona" in after.words[n_words:]
    np.testing.assert_allclose(after.topics_at("2021-04")[:3, :n_words], before.topics_at("2021-04"), atol=0.01)
    assert after.shares_over_time.documents.to_dict() == {"2021-04": 90, "2021-05": 0, "2021-06": 0, "2021-07": 90}


def test_periods_that_are_past_late_missing_or_tiny(run, table, write):
    run("fit a.csv --out out --time year", a=write(60, year=[2019, 2021] * 30))
    assert not run("update out b.csv", b=write(30, seed=1, year=[2020] * 3 + [2021] * 27)).err
    assert "form the period 2022" in run("update out b.csv", b=write(30, seed=2)).err
    assert not run("update out b.csv", b=write(3, seed=3, year=2024)).err
    assert "1 of 1 documents are empty" in run("update out b.csv", b=write(1, ["moon"], seed=4, year=2025)).err
    assert open_analysis("out").shares_over_time.documents.tolist() == [30, 3, 57, 30, 0, 3, 0]
    assert table("out/documents.csv")[:-1].filter(like="topic").max(axis=1).min() > 0.9


@pytest.mark.parametrize(
    ("failure", "code", "message"),
    [(KeyboardInterrupt(), 130, "Interrupted"), (OSError(errno.ENOSPC, "No space"), 1, "the disk is full")],
)
def test_a_failure_while_writing_leaves_the_earlier_model_whole(run, write, monkeypatch, failure, code, message):
    run("fit a.csv --out out", a=write(60))
    before = contents()

    def fail(columns, path):
        path.write_text("half")
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(topics, "write_frame", fail)
        assert message in run("update out b.csv", code, b=write(60, seed=1)).err
    assert contents() == before
    run("update out b.csv")
    assert len(open_analysis("out").documents) == 120


def test_two_updates_at_once_are_both_kept(run, table, write):
    run("fit a.csv --out out", a=write(60), b=write(60, seed=1), c=write(60, seed=2))
    command = [sys.executable, "-m", "polytopic", "update", "out"]
    processes = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in ("b.csv", "c.csv")]
    assert [process.wait() for process in processes] == [0, 0]
    assert table("out/documents.csv").id.nunique() == len(open_analysis("out").documents) == 180


def test_a_damaged_or_newer_model_is_refused(run, write, monkeypatch):
    run("fit a.csv --out out", a=write(60))
    model = load(path := Path("out/model.zip"))
    path.write_bytes(path.read_bytes()[:-200])
    assert "damaged" in run("apply out a.csv --out b.csv", 1).err
    model.save(path)
    assert "bare estimator" in run("update out a.csv", 1).err
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT_VERSION", archive.FORMAT_VERSION + 1)
        model.save(path)
    assert "Upgrade polytopic" in run("update out a.csv", 1).err


@pytest.mark.parametrize("size", [25, 60, 99])
def test_a_small_batch_on_one_new_subject_is_a_new_topic(write, size):
    found = fit_topics(write(300))
    before = found.topics.words.str[:4].tolist()
    found.update(write(size, ["moon"], seed=1))
    assert found.topics.words.str[:4].tolist() == [*before, "moon"]
    assert found.documents.topic_3[300:].min() > 0.9
    found.update(write(size, ["farm"], seed=2))
    assert len(found.topics) == 4


def test_dates_join_a_model_of_years(write):
    with pytest.warns(UserWarning, match="1 dates lie in the future"):
        found = fit_topics(write(60, year=[2020] * 59 + [2201]), time="year")
    found.update(write(5, seed=1, year="2022-03-04"))
    found.update(write(120, ["farm", "moon"], seed=2, year="2022-05-06"))
    assert len(found.topics) == 4
    assert found.shares_over_time.documents["2022"] == 125


def test_what_counts_as_the_same_document(write, small):
    first, second = write(60), write(30, seed=1)
    assert fit_topics(first).update(first[:2].assign(id=["x", "y"])) == 2
    assert fit_topics(first).update(first.assign(id=range(60))) == 0
    assert fit_topics(first.text).update(pd.concat([first, first[:1], second]).text) == 31
    with pytest.warns(UserWarning, match="30 documents are added under ids that others already have"):
        fit_topics(first).update(second.assign(id=first.id[:30]))
    words = np.array([f"w{number}" for number in range(400)])
    assert fit_topics(small.counts, vocab=words).update(small.counts[:, ::-1], vocab=words[::-1]) == 0
    with pytest.raises(ValueError, match="vocab="):
        fit_topics(first).apply(np.ones((2, 48)))


def test_later_files_without_a_header_get_the_names_of_the_first_fit(run, table, write):
    write(60, year=2020).to_csv("a.csv", index=False, header=False)
    (later := write(30, seed=1, year=2023)).to_csv("b.csv", index=False, header=False)
    later[["text"]].to_csv("narrow.csv", index=False, header=False)
    run("fit a.csv --columns key,speech,year --id key --time year --out out")
    assert not run("apply out b.csv --out c.csv").err
    assert table("c.csv").id.tolist() == later.id.tolist()
    for options in ("b.csv --text 2", "narrow.csv", "named.csv"):
        run(f"apply out {options} --out d.csv", named=later.rename(columns={"text": "body"}).iloc[:, ::-1])
        assert table("d.csv").topic_0.equals(table("c.csv").topic_0)
    run("update out b.csv")
    assert open_analysis("out").shares_over_time.documents.tolist() == [60, 0, 0, 30]
