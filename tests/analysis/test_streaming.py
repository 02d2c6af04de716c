import errno
import gc
import os
import pickle
import re
import signal
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from polytopic import fit_topics, load, open_analysis
from polytopic._checks import limits
from polytopic.analysis.steps import measuring, pipeline
from polytopic.batches import Corpus
from polytopic.cli import console, main
from polytopic.io import corpus, files
from polytopic.io.documents import Reading
from polytopic.lda import sampling

SMALL = corpus.Room(in_memory=0, batch=10_000, sample=10**7)
COLUMNS = {"time": "year", "group": "side", "keep": ["title"]}


@pytest.fixture
def spills(tmp_path, monkeypatch):
    """Makes every table large, and gives the folder for what is spilled."""
    for module, name, value in [
        (pipeline, "FIRST", SMALL),
        (pipeline, "LATER", SMALL),
        (corpus, "_SAMPLE_DOCUMENTS", 250),
        (sampling, "_SAMPLE_DOCUMENTS", 200),
        (files, "BLOCK_BYTES", 12_000),
    ]:
        monkeypatch.setattr(module, name, value)
    (folder := tmp_path / "spills").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture(scope="module")
def frame(write):
    """Sorted by subject and by time, so that the moon's words are in the last part alone."""
    subjects = [write(200, [name], seed, year=2000 + seed) for seed, name in enumerate(["farm", "ship", "moon"])]
    frame = pd.concat(subjects, ignore_index=True).assign(side=["a", "b", "c"] * 200, title=lambda f: "=" + f.id)
    frame.loc[7, "text"], frame.loc[301, "text"] = "", frame.text[300]
    frame.loc[555, "text"] += " quasar"
    return frame


@pytest.fixture
def paths(frame, tmp_path):
    (folder := tmp_path / "input").mkdir()
    frame[:200].to_csv(folder / "part-1.csv", index=False)
    pl.DataFrame(frame[200:400].to_dict("list")).write_parquet(folder / "part-2.parquet")
    frame[400:].rename(columns=str.upper).iloc[:, ::-1].to_json(folder / "part-10.jsonl", orient="records", lines=True)
    (folder / "_SUCCESS").touch()
    return [folder / name for name in ("part-1.csv", "part-2.parquet", "part-10.jsonl")]


pytestmark = pytest.mark.filterwarnings("ignore:.*documents are empty")


def only_small_columns(self, name, column=Corpus.column):
    assert name in ("periods", "has_words", "is_copy", "fingerprints")
    return column(self, name)


def in_order_of_subjects(found):
    shares = found.shares.to_numpy()
    return shares[:, shares[[0, 200, 400]].argmax(axis=1)]


def test_small_files_give_the_bits_of_one_table(frame, paths):
    whole = fit_topics(frame, **COLUMNS)
    for source in (paths, list(map(str, paths)), paths[0].parent):
        pd.testing.assert_frame_equal(fit_topics(source, **COLUMNS).documents, whole.documents)


def test_a_streamed_fit_agrees_with_one_in_memory_and_is_never_whole(frame, paths, spills, tmp_path, monkeypatch):
    whole = fit_topics(frame, **COLUMNS)
    with monkeypatch.context() as patch:
        patch.setattr(Corpus, "column", only_small_columns)
        patch.setitem(limits.LIMITS, "bytes", 30_000)
        patch.setitem(limits.LIMITS, "shares", 1000)
        found = fit_topics(paths, keep_words=["quasar"], threads=1, **COLUMNS)
        found.save(tmp_path / "one")
    assert len(found._state.corpus.batches) > 4
    assert found._state.corpus.is_on_disk
    assert not list(spills.glob("*/texts-*"))
    assert set(found.words) == {*whole.words, "quasar"}
    assert found._state.corpus.column("is_copy").nonzero()[0].tolist() == [301]
    np.testing.assert_allclose(in_order_of_subjects(found), in_order_of_subjects(whole), atol=0.03)
    assert sorted(found.topics.peak) == ["2000", "2001", "2002"]
    assert found.shares_by_group.documents.tolist() == [200, 199, 200]
    np.testing.assert_allclose(found.shares_by_group.iloc[0, 1:], found.shares[::3].mean(), rtol=1e-5)
    assert all(text == frame.set_index("id").text[id] for _, id, text in found.examples.to_numpy())
    written = pd.read_csv(tmp_path / "one" / "documents.csv")
    assert written.title.tolist() == ("'" + frame.title).tolist()
    np.testing.assert_allclose(written.filter(like="topic"), found.shares, atol=1e-6)
    fit_topics(paths, keep_words=["quasar"], threads=3, **COLUMNS).save(tmp_path / "three")
    for name in ("documents.csv", "report.html"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "three" / name).read_bytes()


def test_a_streamed_model_opens_and_can_be_updated_applied_and_edited(frame, paths, spills, write, tmp_path):
    (found := fit_topics(paths, **COLUMNS)).save(out := tmp_path / "out")
    pd.testing.assert_frame_equal((opened := open_analysis(out)).documents, found.documents)
    model = load(out)
    counts = opened._state.corpus.batches[-1].counts
    np.testing.assert_allclose(model.transform(counts), found.shares[-counts.shape[0] :], atol=1e-5)
    later = write(60, ["war"], 9, year=2003, side="d", title="")
    assert opened.update(pd.concat([frame[-30:], later]).set_axis(range(570, 660))) == 60
    opened.save(out, force=True)
    opened = open_analysis(out)
    assert opened.shares.isna().sum().tolist() == [1, 1, 1, 1]
    assert opened.apply(later).topic_3.min() > 0.8
    opened.merge([0, 1])
    opened.split(0)
    np.testing.assert_allclose(opened.shares.dropna().sum(axis=1), 1, atol=1e-4)
    assert opened.shares.iloc[[0, 200, 400, 600]].idxmax(axis=1).nunique() == 4
    opened.save(out, force=True)
    del found, opened, model
    gc.collect()
    assert not list(spills.iterdir())


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_fault_in_one_file_is_named(frame, paths, is_streamed, request):
    if is_streamed:
        request.getfixturevalue("spills")
    last = paths[0].with_name("last.csv")
    for table, message in [
        (frame[:5].drop(columns="text"), "last.csv has no column 'text'"),
        (frame[:5].assign(id=list("abcde"), year=[2003, 2003, "soon", 2003, 2003]), "last.csv, line 4: 'soon' is not"),
    ]:
        table.to_csv(last, index=False)
        with pytest.raises(ValueError, match=message):
            fit_topics([*paths, last], **COLUMNS)
    with pytest.raises(ValueError, match="is given twice"):
        fit_topics([*paths, paths[0]])
    with pytest.raises(ValueError, match=r"gone\.csv does not exist"):
        fit_topics([*paths, last.with_name("gone.csv")])
    frame[:2].to_csv(last, index=False)
    frame[:0].to_csv(empty := last.with_name("empty.csv"), index=False)
    with pytest.warns(UserWarning, match=r"empty\.csv has no rows"), pytest.warns(UserWarning, match="2 ids repeat"):
        assert len(fit_topics([empty, *paths, last]).documents) == 602


@pytest.mark.parametrize(("name", "header"), [("one.csv", "text\n"), ("one.txt", "")])
def test_one_large_file_is_streamed_with_its_blank_lines(frame, spills, tmp_path, name, header):
    texts = [*frame.text[:100], *[""] * 25_000, *frame.text[100:]]
    (tmp_path / name).write_text(header + "\n".join(texts) + "\n\n\n")
    with corpus.read_corpus(tmp_path / name, Reading(), SMALL, 1) as read:
        assert len(read.batches) > 4
        assert [text for batch in read.batches for text in batch.texts] == texts


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing_on_disk(paths, spills, tmp_path, monkeypatch, capsys, request, number):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))

    def interrupt(*_):
        assert list(spills.glob("*/*"))
        os.kill(os.getpid(), number)

    monkeypatch.setattr(measuring, "best_of_both", interrupt)
    monkeypatch.setattr(console, "_LINE_SECONDS", 0)
    assert main(["fit", *map(str, paths), "--out", str(tmp_path / "out")]) == 130
    assert re.search(r"pass 2 of 2: \d+%, about 0:00:\d\d left.*Interrupted", capsys.readouterr().err, re.DOTALL)
    assert not list(spills.iterdir())


def test_a_full_disk_is_said_plainly(paths, spills, tmp_path, monkeypatch, capsys):
    def write_bytes(path, content, write=Path.write_bytes):
        if len(list(spills.glob("*/*"))) > 12:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    assert main(["fit", *map(str, paths), "--out", str(tmp_path / "out")]) == 1
    assert "the disk is full. A large input needs" in capsys.readouterr().err
    assert not list(spills.iterdir())


def test_update_and_apply_take_several_tables_and_any_spelling_of_a_kept_column(frame, paths, write):
    first = write(60, seed=9, year=1999, side="a", title="first")
    found = fit_topics(first, **COLUMNS)
    whole = found.apply(frame)
    for source in (paths, list(map(str, paths)), paths[0].parent):
        pd.testing.assert_frame_equal(found.apply(source), whole)
    assert found.update(paths[:2]) == 400
    assert found.update(paths[2:]) == 200
    assert found.documents.title.tolist() == [*first.title, *frame.title]
    assert found.shares_over_time.documents.tolist() == [60, 199, 200, 200]


def test_a_pickle_outlives_the_temporary_folder(paths, spills):
    found = fit_topics(paths, **COLUMNS)
    documents, pickled = found.documents, pickle.dumps(found)
    del found
    gc.collect()
    assert not list(spills.iterdir())
    pd.testing.assert_frame_equal(pickle.loads(pickled).documents, documents)


def test_later_inputs_are_streamed_past_the_limit_of_memory(frame, paths, write, tmp_path, request, monkeypatch):
    first = write(90, ["farm", "ship"], seed=9, year=1999, side="a", title="first")
    frame.drop(columns="id").to_csv(path := tmp_path / "later.csv", index=False)
    held, found = fit_topics(first, **COLUMNS), fit_topics(first, **COLUMNS)
    applied = held.apply(path)
    held.update(path)
    spills = request.getfixturevalue("spills")
    monkeypatch.setattr(sampling, "_SAMPLE_DOCUMENTS", 2000)
    monkeypatch.setitem(limits.LIMITS, "bytes", 30_000)
    pd.testing.assert_frame_equal(found.apply(path), applied)
    with monkeypatch.context() as patch:
        patch.setattr(Corpus, "column", only_small_columns)
        for ending, read in ((".csv", pl.read_csv), (".parquet", pl.read_parquet)):
            out = tmp_path / f"shares{ending}"
            assert found.write_shares(path, out) == 600
            np.testing.assert_allclose(read(out).select("^topic_.*$"), applied.filter(like="topic"), atol=1e-6)
        assert found.update(paths[:2]) == 400
        assert found.update(path) == 200
        found.save(tmp_path / "out")
    assert not list(spills.glob("*/texts-*"))
    assert found.documents.id.tolist() == [*first.id, *frame.id[:400], *map(str, range(491, 691))]
    assert found.topics.words[2].startswith("moon")
    np.testing.assert_allclose(found.shares[490:], held.shares[490:], atol=0.03)
    assert all(text in {*frame.text, *first.text} for text in found.examples.text)


def test_the_batches_of_a_later_input_share_one_order_of_day_and_month(write, spills, tmp_path):
    found = fit_topics(write(60, day="2020-05-06"), time="day", period="month")
    write(600, seed=1, day=["03/04/2021"] * 400 + ["25/04/2021"] * 200).to_csv(tmp_path / "later.csv", index=False)
    found.update(tmp_path / "later.csv")
    assert found.shares_over_time.documents["2021-04"] == 600


def test_a_file_of_empty_lists_of_tokens_leaves_the_others_whole(tmp_path):
    for name, lists in {"a": [["New York", "c++"], ["c++", "x y"]], "b": [[]]}.items():
        pd.DataFrame({"text": lists}).to_json(tmp_path / f"{name}.jsonl", orient="records", lines=True)
    assert fit_topics(tmp_path, topics=2).words == ["New York", "c++", "x y"]
