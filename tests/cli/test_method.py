"""The report's Method gives a script, and running it gives the same results."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from polytopic import fit_topics, open_analysis
from polytopic.analysis.api.topics import findings_of
from polytopic.analysis.output.method import method_content
from polytopic.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:.*(much alike|takes)")

SUBJECTS = ["farm", "ship", "bank", "war", "school"]
NAME = '-it\'s $(touch hacked) `x`; "a"=b\nc'


def method(found):
    content = method_content(findings_of(found))
    return " ".join(content["method"]), content["script"]


def run_in_a_shell(script):
    """The shell splits the words, and this process runs them, which saves starting Python for each command."""
    shell = "polytopic() { printf '%s\\0' \"$@\"; printf '\\1'; }\n" + script
    for command in subprocess.run(["sh", "-c", shell], capture_output=True, check=True).stdout.split(b"\1")[:-1]:
        assert main(list(map(os.fsdecode, command.split(b"\0")[:-1]))) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_commands_reproduce_a_fit_with_its_updates_and_edits(run, write, tmp_path):
    Path("my data").mkdir()
    write(150, SUBJECTS, year=[2020, 2021] * 75, side="a").rename(columns={"text": "-a b"}).to_csv("my data/it's.csv")
    write(60, ["moon", "farm"], seed=1, year=2022, side="b").to_csv("later.csv")
    for name, content in {"stop": "farma", "keep": "the", "keys": "Sea: shipa, shipb"}.items():
        Path(f"{name}.txt").write_text(content)
    options = "--stop-words stop.txt --keep-words keep.txt --keywords keys.txt --min-documents 7 --no-phrases --seed 3"
    options += " --time year --keep side --keep year --cluster none --stability 2 --threads 1 --out model"
    assert main(["fit", str(tmp_path / "my data/it's.csv"), "--text=-a b", *options.split()]) == 0
    for command in ("--merge 1,2", "--split 1", "--undo", "--drop 3", "--undo", "--split 1 --name 0="):
        run(f"edit model {command}")
    run("update model later.csv --text text")
    run("edit model --merge 3,4 --keywords New=wara,warb --keywords 0=banka")
    for options in ([f"--name=0={NAME}"], [f"--describe=1={NAME}"], ["--name=1=One"]):
        assert main(["edit", "model", *options]) == 0

    words, script = method(found := open_analysis("model"))
    assert (script["language"], script["text"].count("polytopic "), str(tmp_path) in script["text"]) == ("sh", 8, False)
    run_in_a_shell(script["text"])
    for name in ("topics.csv", "documents.csv", "report.html"):
        assert Path("reproduced", name).read_bytes() == Path("model", name).read_bytes()
    assert (found.names[0], Path("hacked").exists()) == (NAME, False)
    for said in ("left out: farma", "they were: the.", "at least 7 documents", "in 2 refits", "keywords (wara, warb)"):
        assert said in words


def test_a_merge_does_not_change_the_number_of_topics_found(write):
    (found := fit_topics(write(150, SUBJECTS))).merge([0, 1])
    assert "The fit gave 5 topics. Their number was found" in method(found)[0]
    assert "topics 0 and 1 were merged. That leaves 4 topics." in method(found)[0]


def test_what_was_given_in_python_is_reproduced_in_python(write):
    docs, later, teams = write(150, SUBJECTS), write(30, seed=1), ["secret", "b"] * 75
    found = fit_topics(docs, group=teams, topics=4, stop_words={"farma"}, keywords={"Sea": pd.Series(["shipa"])})
    found.edit(names={1: NAME}, merges=[[1, 2]], splits={1: 2})
    found.update(later, group=["b"] * 30)
    found.stability(1)
    script = method(found)[1]
    assert (script["language"], "secret" in script["text"]) == ("python", False)
    exec(script["text"], again := {"documents": docs, "group": teams, "documents_1": later, "group_1": ["b"] * 30})
    pd.testing.assert_frame_equal(again["found"].topics, found.topics)
    pd.testing.assert_frame_equal(again["found"].documents, found.documents)


def test_a_model_saved_without_its_options_gets_no_script(root, tmp_path):
    shutil.copy(root / "tests" / "models" / "command_sdm.format3.zip", tmp_path / "model.zip")
    (found := open_analysis(tmp_path)).merge([0, 1])
    assert method(found)[1] is None
