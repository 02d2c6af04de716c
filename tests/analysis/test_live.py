"""Tabs and commands that edit one folder lose no edit, and a kill leaves one whole model."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest

from polytopic import fit_topics, load, open_analysis
from polytopic.analysis.api import live as module
from polytopic.analysis.api.live import LiveAnalysis
from polytopic.analysis.api.topics import findings_of, folder_of, texts_of
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.output.page import page_content
from polytopic.cli import main
from polytopic.storage import archive, folder


@pytest.fixture
def found(write, tmp_path):
    found = fit_topics(write(120, ["farm", "ship", "bank", "war", "school", "moon"]), topics=6)
    found.save(tmp_path)
    return found


@pytest.fixture
def live(found, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_QUIET_SECONDS", 600)
    with closing(LiveAnalysis(found, tmp_path)) as live:
        yield live


def test_an_edit_is_saved_at_once_and_the_other_files_follow(live, found, tmp_path):
    before = live.current()
    live.change(lambda now: now.edit(names={0: "Both"}, merges=[[0, 1]]))
    assert (len(load(tmp_path).components_), len(before.topics), found.names) == (5, 6, {0: "Both"})
    assert folder_of(found) == tmp_path
    live.close()
    quick = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    found.save(tmp_path, force=True)
    assert quick == {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    found.undo()
    assert folder_of(found) is None


def test_two_servers_and_a_command_lose_no_edit(live, tmp_path):
    with closing(LiveAnalysis(open_analysis(tmp_path), tmp_path)) as other, ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit((live, other)[n % 2].change, lambda now, n=n: now.rename({n: f"T{n}"})) for n in range(5)]
        assert main(["edit", str(tmp_path), "--name", "5=T5"]) == 0
        assert all(job.result() for job in jobs)
        assert other.version == live.version
    assert live.current().names == open_analysis(tmp_path).names == {n: f"T{n}" for n in range(6)}


def test_an_undo_from_a_stale_tab_is_refused_and_a_wrong_edit_changes_nothing(live):
    stale = live.version
    live.change(lambda now: now.rename({0: "Mine"}), stale)
    with pytest.raises(ValueError, match="changed meanwhile"):
        live.change(lambda now: now.undo(), stale)
    with pytest.raises(ValueError, match="no topic 9"):
        live.change(lambda now: (now.rename({1: "Half"}), now.drop(9)))
    assert live.current().names == {0: "Mine"}


def test_texts_outlast_a_commands_edit_and_follow_its_update(live, tmp_path, write):
    texts = texts_of(live.current())
    assert main(["edit", str(tmp_path), "--merge", "0,1"]) == 0
    assert (len(live.current().topics), texts_of(live.current())) == (5, texts)
    (later := write(20, seed=1)).to_csv(tmp_path / "later.csv")
    assert main(["update", str(tmp_path), str(tmp_path / "later.csv")]) == 0
    assert texts_of(live.current()).of([0, 139]) == [*texts.of([0]), later.text[19]]


def test_the_next_opening_finishes_what_a_kill_left(live, tmp_path, monkeypatch):
    live.change(lambda now: now.rename({0: "Saved"}))

    def killed(file, *_):
        file.write_bytes(b"PK")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(archive, "_write", killed)
        with pytest.raises(KeyboardInterrupt):
            live.change(lambda now: now.rename({1: "Lost"}))
    assert open_analysis(tmp_path).names == live.current().names == {0: "Saved"}
    assert pd.read_csv(tmp_path / "topics.csv").name[0] == "Saved"


def test_files_drawn_from_an_earlier_model_never_replace_later_ones(live, tmp_path):
    seen = folder.as_seen(tmp_path)
    live.change(lambda now: now.rename({0: "Later"}))
    folder.catch_up(tmp_path, {"topics.csv": lambda path: path.write_text("earlier")}, seen)
    assert folder.is_unfinished(tmp_path)
    assert (tmp_path / "topics.csv").read_text() != "earlier"


def test_without_a_folder_the_analysis_itself_has_the_edits(found, tmp_path):
    version = (live := LiveAnalysis(found, None)).version
    live.change(lambda now: now.rename({0: "Here"}))
    live.close()
    assert (found.names, open_analysis(tmp_path).names, live.version != version) == ({0: "Here"}, {}, True)


def test_what_is_carried_over_an_edit_equals_what_is_computed_anew(write, tmp_path):
    docs = pd.concat([write(120, year=[2018, 2019] * 60), write(120, ["farm", "moon"], 1, year=[2020, 2021] * 60)])
    live = LiveAnalysis(fit_topics(docs.assign(team=list("abcabc") * 40), time="year", group="team", topics=4), None)
    for edit in ({"names": {0: "A"}}, {"merges": [[0, 1]]}, {"descriptions": {2: "B"}}, {"drops": [2]}, *[None] * 3):
        page_content(findings_of(live.current()))
        edited = findings_of(live.change(lambda now, edit=edit: now.edit(**edit) if edit else now.undo()))
        assert page_content(edited) == page_content(Conclusions(edited.state))
    assert 2021 in edited.births


def test_what_a_notebook_does_to_the_analysis_is_not_lost(live, found, tmp_path, write):
    version = live.version
    found.rename({0: "Cell"})
    found.update(write(20, seed=1))
    assert (live.current().names, live.version != version) == ({0: "Cell"}, True)
    live.change(lambda now: now.rename({1: "Tab"}))
    assert (found.names, len(open_analysis(tmp_path).documents)) == ({0: "Cell", 1: "Tab"}, 140)
    found.rename({2: "Unsaved"})
    assert main(["edit", str(tmp_path), "--name", "3=Command"]) == 0
    with pytest.raises(ValueError, match="both in Python and in"):
        live.change(lambda now: now.rename({4: "Refused"}))
    assert (list(found.names), list(open_analysis(tmp_path).names)) == ([0, 1, 2], [0, 1, 3])


def test_an_update_does_not_undo_an_edit_that_was_made_while_it_ran(live, found, write):
    class Slow:
        def __iter__(self):
            live.change(lambda now: now.rename({0: "Meanwhile"}))
            return iter(write(20, seed=1).text)

    with pytest.raises(ValueError, match="during the update"):
        found.update(Slow())
    assert found.names == {0: "Meanwhile"}
