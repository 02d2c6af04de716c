"""The texts come back from the inputs, and only those that were fitted."""

import json
import pickle
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from polytopic import fit_topics, open_analysis
from polytopic.analysis.api.topics import browser_of, findings_of, texts_of
from polytopic.io import corpus


@pytest.fixture
def docs(write, tmp_path, monkeypatch):
    """They are in `project/data/docs.csv`, which is fitted into `project/model`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    Path("project/data").mkdir(parents=True)
    (docs := write(60)).to_csv("project/data/docs.csv", index=False)
    fit_topics(tmp_path / "project/data/docs.csv", topics=3).save("project/model")
    return docs


def read(found):
    found = open_analysis(found) if isinstance(found, str) else found
    return texts_of(found).of(range(len(found.documents)))


def everything_in(folder):
    with zipfile.ZipFile(Path(folder, "model.zip")) as model:
        return b"".join([model.read("model.json"), *(path.read_bytes() for path in Path(folder).iterdir())]).decode(
            errors="replace"
        )


def test_the_folder_has_neither_the_texts_nor_a_whole_path(docs, tmp_path):
    assert read("project/model") == docs.text.tolist()
    held = everything_in("project/model")
    assert sum(text in held for text in docs.text) == 15  # The examples.
    assert str(tmp_path)[1:] not in held


def test_a_far_input_is_known_to_this_machine_alone(docs, tmp_path, monkeypatch):
    (far := tmp_path / "users/alice/secret").mkdir(parents=True)
    shutil.move("project/data/docs.csv", far)
    monkeypatch.chdir("project")
    fit_topics(far / "docs.csv", topics=3).save("other")
    assert "alice" not in everything_in("other")
    assert read("other") == docs.text.tolist()
    shutil.rmtree(tmp_path / "state")
    assert "docs.csv has moved, or is not on this machine" in texts_of(open_analysis("other")).problem


@pytest.mark.parametrize("moved", ["project", "project/model"])
def test_the_folder_may_move_with_its_input_or_without(docs, moved):
    Path("far/away").mkdir(parents=True)
    folder = shutil.move(moved, "far/away")
    assert read(folder + "/model" * (moved == "project")) == docs.text.tolist()


def test_a_moved_input_is_named_and_pointed_to_once(docs, write):
    Path("project/data/docs.csv").unlink()
    docs[::-1].rename(columns={"text": "Body"}).to_json("renamed.jsonl", orient="records", lines=True)
    write(60, seed=1).to_csv("other.csv")
    with pytest.raises(ValueError, match=r"docs\.csv has moved.* 60 of the 60 .*read_texts.*--input"):
        read(found := open_analysis("project/model"))
    with pytest.raises(ValueError, match="none of the texts"):
        found.read_texts("other.csv")
    with pytest.raises(ValueError, match="does not exist"):
        found.read_texts("absent.csv")
    found.read_texts("renamed.jsonl")
    assert read(found) == read("project/model") == docs.text.tolist()


def test_a_changed_input_never_gives_another_text(docs):
    changed = docs.assign(text=docs.text.mask(docs.index == 7, "Something else")).drop(0)
    changed.to_csv("project/data/docs.csv", index=False)
    texts = texts_of(found := open_analysis("project/model"))
    assert "docs.csv has changed since the fit, so the texts of 2 of the 60" in texts.problem
    assert texts.known(range(60)) == docs.text.mask(docs.index.isin([0, 7]), "").tolist()
    for refused in (texts.require, lambda: texts.of([1, 7])):
        with pytest.raises(ValueError, match="has changed"):
            refused()
    shown = [browser_of(found).document(row) for row in (7, 8)]
    assert [(bool(one["passages"]), one["problem"]) for one in shown] == [(False, texts.problem), (True, None)]


@pytest.mark.parametrize("kind", ["encoding", "sheet", "columns", "lines", "folder", "files", "streamed"])
def test_each_input_is_read_as_it_was_at_first(kind, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    docs, source, options = write(40), "docs.csv", {}
    docs["text"] += " ћирилица"
    docs.to_csv(source, index=False)
    if kind == "encoding":
        docs.to_csv(source, index=False, **(options := {"encoding": "iso-8859-5"}))
    elif kind == "sheet":
        with pd.ExcelWriter(source := "docs.xlsx") as book:
            write(40, seed=5).to_excel(book, sheet_name="a", index=False)
            docs.to_excel(book, sheet_name="b", index=False)
        options = {"sheet": "b"}
    elif kind == "columns":
        docs.assign(longer=docs.text * 2).to_csv(source, index=False, header=False)
        options = {"columns": ["id", "answer", "longer"], "text": "answer"}
    elif kind == "lines":
        Path(source := "docs.txt").write_text("\n".join(docs.text), encoding="utf-8")
    elif kind == "folder":
        Path(source := "letters").mkdir()
        for number, text in enumerate(docs.text):
            Path(source, f"{number:02}.txt").write_text(text, encoding="utf-8")
    else:
        for name, part in zip(source := ["a.csv", "b.csv"], (docs[:20], docs[20:]), strict=True):
            part.to_csv(name, index=False)
    if kind == "streamed":
        for module in ("steps.pipeline", "browsing.texts"):
            monkeypatch.setattr(f"polytopic.analysis.{module}.FIRST", corpus.Room(100, 2000, 100_000))
    found = fit_topics(source, topics=3, language="en", **options)
    assert findings_of(found).corpus.is_on_disk == (kind == "streamed")
    (later := pd.concat([docs[:5], write(20, seed=1)])).rename(columns={"text": "body"}).to_excel("later.xlsx")
    added = found.update("later.xlsx", text="body")
    found.save("model")
    assert read("model") == [*docs.text, *later.text[-added:]]
    assert browser_of(open_analysis("model")).listed(words="ћирилица the")["total"] == 20 + added


@pytest.mark.parametrize(
    "form",
    [
        pd.DataFrame.copy,
        lambda docs: list(docs.text),
        lambda docs: iter(docs.text),
        lambda docs: dict(docs.text).values(),
    ],
)
def test_documents_given_in_python_are_at_hand_until_the_model_is_saved(form, write, tmp_path):
    first, later = write(30), write(20, seed=1)
    found = fit_topics(source := form(first), topics=3)
    found.update(form(later))
    if isinstance(source, list | pd.DataFrame):
        source[:] = "changed"
    assert read(found) == [*first.text, *later.text]
    found.save(tmp_path)
    for found in (open_analysis(tmp_path), pickle.loads(pickle.dumps(found))):  # noqa: B020
        assert "given in Python" in texts_of(found).problem
        found.read_texts(pd.concat([later, first]))
        assert read(found) == [*first.text, *later.text]


def test_a_copy_is_made_on_request_follows_updates_and_goes_with_its_model(docs, write):
    open_analysis("project/model").save("project/model", force=True, texts=True)
    Path("project/data/docs.csv").unlink()
    (found := open_analysis("project/model")).update(later := write(20, seed=1))
    found.save("project/model", force=True)
    assert read("project/model") == [*docs.text, *later.text]
    found.save("shared")
    fit_topics(later, topics=3).save("project/model", force=True)
    assert list(Path().rglob("*.parquet")) == []


def test_counts_stand_for_their_own_texts(small):
    found = fit_topics(small.counts[:50], vocab=[f"w{n}" for n in range(400)], topics=2)
    assert texts_of(found).problem is None
    assert texts_of(found).of([7])[0].startswith(f"w{small.counts[[7]].argmax()} ×")
    assert "×" in browser_of(found).document(7)["passages"][0]["text"]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_older_model_takes_its_texts_when_it_is_pointed_to_them(root, tmp_path, write, version):
    shutil.copy(root / "tests" / "models" / f"command_sdm.format{version}.zip", tmp_path / "model.zip")
    found = open_analysis(tmp_path)
    assert "does not say where" in texts_of(found).problem
    found.read_texts(docs := write(60))
    assert read(found) == docs.text.tolist()
    assert json.dumps(browser_of(found).document(0))
    assert browser_of(found).listed(words="farma")["total"] == docs.text.str.contains("farma").sum()


def test_titles_are_kept_unasked_but_not_people_or_whole_texts(write, tmp_path):
    docs, titles = write(30), [f"News of day {n}" for n in range(30)]
    fit_topics(docs.assign(Headline=titles), topics=3).save(tmp_path)
    (found := open_analysis(tmp_path)).update(write(10, seed=1))
    assert findings_of(found).titles([29, 3, 35]) == [titles[29], titles[3], ""]
    assert "Headline" not in found.documents
    for column in ({"subject": [f"Ann Smith{n}" for n in range(30)]}, {"title": docs.text}):
        assert findings_of(fit_topics(docs.assign(**column), topics=3)).titles([0]) == [""]
    both = fit_topics(docs.assign(title=titles, subject="Farming"), keep="subject", topics=3)
    assert findings_of(both).titles([0]) == titles[:1]
    assert findings_of(fit_topics(docs.assign(title="Short"), keep="title", topics=3)).titles([0]) == ["Short"]
