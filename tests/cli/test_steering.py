import json
import os
from pathlib import Path

import pytest

from polytopic import open_analysis
from polytopic._runtime.threads import Workers
from polytopic.analysis.api.topics import findings_of, texts_of
from polytopic.cli.console import running


@pytest.fixture
def fitted(run, write):
    Path("keywords.txt").write_text("Sea: shipa, shipb\n")
    docs = write(160, ["farm", "ship", "bank", "war"], side=["a", "b", "a", "a"] * 40, speaker=list(range(32)) * 5)
    return run("fit docs.csv --keywords keywords.txt --stability 2 --topics 4 --out model", docs=docs)


def test_edits_show_in_every_file_and_one_undo_takes_back_a_command(run, table, fitted):
    assert "Sea: ship" in fitted.out
    before = Path("model/topics.csv").read_text(), Path("model/documents.csv").read_text()
    Path("edits.json").write_text(json.dumps({"names": {"2": "Joined"}, "merges": [[1, 2]]}), encoding="utf-8-sig")
    assert "Joined: " in run("edit model --from edits.json --drop 3 --name 0=a=b").out
    topics = table("model/topics.csv")
    assert (topics.topic.tolist(), topics.name.tolist()) == ([0, 1], ["a=b", "Joined"])
    assert topics.stability.isna().tolist() == [False, True]
    assert "Joined" in Path("model/report.html").read_text(encoding="utf-8")
    Path("docs.csv").rename("away.csv")
    assert run("edit model --split 1").out.count("(new)") == 1
    Path("away.csv").rename("docs.csv")
    assert (open_analysis("model").examples.text == "").any()
    run("update model docs.csv")
    examples, texts = open_analysis("model").examples, table("docs.csv").set_index("id").text
    assert examples.text.tolist() == texts[examples.id].tolist()
    run("apply model docs.csv --out new.csv")
    assert list(table("new.csv")) == list(table("model/documents.csv")) == ["id", "topic_0", "topic_1", "topic_4"]
    run("edit model --undo")
    run("edit model --undo")
    assert (Path("model/topics.csv").read_text(), Path("model/documents.csv").read_text()) == before


def test_a_wrong_edit_changes_nothing(run, fitted):
    before = Path("model/model.zip").read_bytes()
    Path("cut.json").write_text('{"names": ')
    Path("other.json").write_text('{"name": {"1": "x"}}')
    for options, message in {
        "": "Give --name",
        "--undo --drop 1": "--undo alone",
        "--undo": "no edit to undo",
        "--name Climate": "3=Climate",
        "--name 1=Fine --merge 1,9": "no topic 9",
        "--split 1=x": "whole number of parts",
        "--from cut.json": "not JSON",
        "--from other.json": "not a file of edits",
    }.items():
        assert message in run(f"edit model {options}", code=1).err
    assert Path("model/model.zip").read_bytes() == before


def test_effects_are_shown_and_written(run, table, fitted):
    assert (
        "when side is b instead of a" in run("effects model docs.csv --by side --cluster speaker --out effects.csv").out
    )
    first = table("effects.csv").iloc[0]
    assert (first.topic, first.term, first["name"], first.low > 0.9) == (0, "side: b", "Sea", True)
    assert "--keep" in run("effects model --by side", code=1).err
    assert "would overwrite" in run("effects model docs.csv --by side --out docs.csv", code=1).err


def test_threads_bound_the_work_on_a_model_that_was_only_opened(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    with running(1):
        assert Workers(None).count == 1


def test_a_file_of_edits_is_for_one_model_and_may_be_taken_twice(run, fitted):
    run("fit docs.csv --topics 3 --out other")
    edits = {"names": {"0": None, "1": "A", "2": "B"}, "descriptions": {"2": "On b"}, "merges": [[1, 2]], "id": "x"}
    Path("edits.json").write_text(json.dumps(edits | {"model": findings_of(open_analysis("model")).state.key}))
    assert "another model" in run("edit other --from edits.json", code=1).err
    run("edit model --from edits.json")
    assert "already" in run("edit model --from edits.json").err
    assert ((found := open_analysis("model")).names, found.descriptions) == ({1: "A + B"}, {1: "On b"})
    run("edit model --undo")
    assert ((found := open_analysis("model")).names, findings_of(found).state.applied) == ({0: "Sea"}, ["x"])


def test_the_texts_are_copied_only_on_request(run, fitted):
    run("fit docs.csv --topics 4 --keep-texts --out other")
    run("edit other --name 0=A")
    if hasattr(os, "mkfifo"):
        os.mkfifo("pipe.csv")
        assert "twice" in run("fit pipe.csv --keep-texts --out piped", code=1).err
    Path("docs.csv").unlink()
    assert [texts_of(open_analysis(name)).problem is None for name in ("model", "other")] == [False, True]
