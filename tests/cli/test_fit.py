import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polytopic import TopicModel, load, open_analysis


def subjects_of(topics):
    return [words.split()[0][:-1] for words in topics.words]


def test_fit_writes_the_model_the_report_and_both_tables(run, table, write):
    result = run("fit a.csv --out out", a=(frame := write(90)))
    topics, documents = table("out/topics.csv"), table("out/documents.csv")
    assert topics.columns.tolist() == ["topic", "share", "words", "name", "theme"]
    assert documents.columns.tolist() == ["id", "topic_0", "topic_1", "topic_2"]
    assert documents.id.tolist() == frame.id.tolist()
    main = documents.filter(like="topic").to_numpy().argmax(axis=1)
    assert [subjects_of(topics)[topic] for topic in main] == ["farm", "ship", "bank"] * 30
    assert topics.share.to_numpy() == pytest.approx(1 / 3, abs=0.01)
    assert topics.words[0].split()[0] in result.out
    assert "the" not in " ".join(topics.words).split()
    assert result.err.startswith("Note: The most frequent words that were left out: the (as stop words).")
    assert "\n" not in result.err
    assert Path("out/report.html").stat().st_size > 0


@pytest.mark.parametrize("options", ["", "--time year", "--group team", "--time year --group team"])
@pytest.mark.parametrize("topics", ["", "--topics 3"])
def test_a_model_with_or_without_times_and_groups_can_be_updated(run, table, write, options, topics):
    first = write(120, year=[2019, 2021] * 60, team=["a"] * 117 + ["b"] * 3)
    run(f"fit a.csv --out out {options} {topics}", a=first)
    assert type(load("out")) is TopicModel
    before, documents = subjects_of(table("out/topics.csv")), table("out/documents.csv")
    assert sorted(before) == ["bank", "farm", "ship"]

    result = run("update out b.csv", b=write(120, ["farm", "ship", "moon"], seed=1, year=2022, team="b"))
    assert subjects_of(table("out/topics.csv")) == [*before, "moon"]
    assert result.out.count("(new)") == 1
    after = table("out/documents.csv")
    pd.testing.assert_frame_equal(after[:120], documents.assign(topic_3=0.0), atol=0.01, check_like=True)
    assert after.topic_3[122::3].min() > 0.9


def test_empty_documents_keep_their_rows_with_blank_shares(run, table):
    texts = ["apples pears plums", "ships sails ports", "", "the and of it", "apples plums ports"]
    result = run("fit a.csv --out out --topics 2", a=pd.DataFrame({"id": list("abcde"), "text": texts}))
    documents = table("out/documents.csv").set_index("id")
    assert documents.index.tolist() == list("abcde")
    assert documents.says_nothing.tolist() == documents.topic_0.isna().tolist() == [False, False, True, True, False]
    assert result.err.count("2 of 5 documents are empty") == 1


@pytest.mark.parametrize("options", ["", "--time year --group year"])
@pytest.mark.parametrize(("copies", "topics"), [(1, ""), (500, ""), (30, "--topics 1"), (30, "--topics 4")])
def test_too_little_to_go_on_gives_valid_topics_and_a_warning(run, table, copies, topics, options):
    frame = pd.DataFrame({"text": ["apples pears plums apples"] * copies, "year": 2020})
    assert "Warning: " in run(f"fit a.csv --out out {topics} {options}", a=frame).err
    assert table("out/documents.csv").filter(like="topic").sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-4)


def test_ids_stay_as_typed_and_formulas_stay_text(run, table, write):
    ids = ["007", "NA", "1e3", "-5", "=SUM(A1:A9)", "@x", "+1 (555)", "-a", 'a,"b"\nc']
    run("fit a.csv --out out", a=write(9).assign(id=ids))
    assert table("out/documents.csv").id.tolist() == [*ids[:4], *(f"'{one}" for one in ids[4:8]), ids[8]]


def test_passages_are_stored_and_each_document_still_has_one_row(run, table, write):
    parts = write(120).text.to_numpy().reshape(-1, 2)
    Path("stop.txt").write_text("# mine\nFARMA, shipa\n")
    frame = pd.DataFrame({"body": [" ".join(pair) for pair in parts]})
    run("fit a.csv --out out --passages 31 --stop-words stop.txt", a=frame)
    documents = table("out/documents.csv")
    assert np.sort(documents.filter(like="topic"))[:, -2:] == pytest.approx(0.5, abs=0.15)
    assert not {"farma", "shipa"} & set(" ".join(table("out/topics.csv").words).split())
    run("apply out a.csv --out new/shares.csv")
    pd.testing.assert_frame_equal(table("new/shares.csv"), documents)


def test_counts_with_a_vocabulary_and_metadata(run, table, write, small):
    entries = small.counts.tocoo()
    lines = [f"{d + 1} {w + 1} {n}" for d, w, n in zip(*entries.coords, entries.data, strict=True)]
    Path("docword.txt").write_text("\n".join([*map(str, [*entries.shape, entries.nnz]), *lines]))
    Path("vocab.txt").write_text("\n".join(f"word {n}" for n in range(entries.shape[1])))
    assert "--vocab" in run("fit docword.txt --out out", 1).err
    assert "--metadata" in run("fit docword.txt --vocab vocab.txt --time year --out out", 1).err
    about = pd.DataFrame({"year": np.repeat([2001, 2002], 600)})
    run("fit docword.txt --vocab vocab.txt --metadata about.csv --time year --out out", about=about)
    assert open_analysis("out").shares_over_time.index.tolist() == ["2001", "2002"]
    assert table("out/topics.csv").words.str.fullmatch(r"(word_\d+ ?){20}").tolist() == [True] * 5
    run("apply out docword.txt --metadata about.csv --out shares.csv")
    pd.testing.assert_frame_equal(table("shares.csv"), table("out/documents.csv"))


def test_the_thread_count_changes_nothing(run, write, monkeypatch):
    monkeypatch.setattr("os.environ", {})
    frame = write(1500, year=np.repeat([1, 2, 3], 500))
    for threads in (1, 2):
        run(f"fit a.csv --time year --out {threads} --threads {threads}", a=frame)
    for name in ("topics.csv", "documents.csv", "report.html"):
        assert Path("1", name).read_bytes() == Path("2", name).read_bytes()


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ("fit a.csv", 2, "--out"),
        ("fit a.csv --out out --topics many", 2, "--topics"),
        ("fits a.csv", 2, "fits"),
        ("fit b.csv --out out", 1, "b.csv does not exist"),
        ("fit a.csv --out a.csv", 1, "is a file"),
        ("fit a.csv --out out --text body", 1, "Its columns are 'id', 'text', 'day'"),
        ("fit a.csv --out out --text day", 1, "No document of a.csv has a word in the column 'day'"),
        ("fit a.csv --out out --topics 31", 1, "more topics than the 30 documents"),
        ("fit a.csv --out out --topics 100000", 1, "limit"),
        ("fit a.csv --out out --time day", 1, "--date-order"),
        ("fit a.csv --out out --period month", 1, "needs --time"),
        ("fit a.csv --out out --time day --period age", 1, "Choose from decade, year"),
        ("fit a.csv --out out --language klingon", 1, "--language"),
        ("fit a.csv --out out --stop-words none.txt", 1, "none.txt: No such file"),
        ("fit a.csv --out out --encoding runes", 1, "No encoding"),
        ("update out a.csv", 1, "holds no model.zip"),
        ("apply out a.csv --out a.csv", 1, "would overwrite a.csv"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_nothing(run, write, command, code, message):
    assert message in run(command, code, a=write(30, day="03/04/2021")).err
    assert [path.name for path in Path().iterdir()] == ["a.csv"]


def test_help_imports_nothing_slow():
    script = "import sys; from polytopic.cli import main; main(['fit', '--help']); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "--topics" in output
    assert not {"numpy", "pandas", "polars", "sklearn", "numba"} & set(output.split())


def test_a_run_that_compiles_says_so_once(capsys):
    from numba import njit

    from polytopic.cli.console import running

    with running(None):
        assert njit(lambda: 1)() + njit(lambda: 2)() == 3
    assert capsys.readouterr().err.count("Compiling") == 1


def test_a_terminal_gets_progress_bars(capsys, write, tmp_path, monkeypatch):
    from polytopic.cli import main

    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    write(30).to_csv(tmp_path / "a.csv")
    assert main(["fit", str(tmp_path / "a.csv"), "--out", str(tmp_path / "out")]) == 0
    out, err = capsys.readouterr()
    assert "Finding topics" in err
    assert "\x1b" not in out


def test_phrases_lemmas_and_kept_words_have_flags(run, table, write):
    frame = write(90).assign(text=lambda frame: frame.text + [" North Korea, child", " children", ""] * 30)
    Path("keep.txt").write_text("the\n")

    def words(options):
        run(f"fit a.csv --out out --force {options}", a=frame)
        return set(" ".join(table("out/topics.csv").words).split()) & {"north_korea", "korea", "children", "the"}

    assert words("") == {"north_korea", "children"}
    assert words("--no-phrases --lemmas --keep-words keep.txt") == {"korea", "the"}


@pytest.mark.parametrize("options", [[], ["--group", "side", "--time", "day"]])
def test_a_fit_imports_none_of_the_slow_libraries_that_it_can_do_without(write, tmp_path, options):
    days = [f"2020-{1 + row % 12:02}-{1 + row % 28:02}" for row in range(300)]
    write(300).assign(side=["a", "b"] * 150, day=days).to_csv(source := tmp_path / "texts.csv", index=False)
    script = "import sys; from polytopic.cli import main; assert not main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "fit", source, "--out", tmp_path / "out", *options]
    imported = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    slow = [
        "sklearn",
        "pandas",
        "matplotlib",
        "starlette",
        "uvicorn",
        "statsmodels",
        "dask",
        "distributed",
        "dateparser",
        "chardet",
        "simplemma",
        "pypdfium2",
        "docx",
    ]
    slow += ["pyreadstat", "rdata", "rispy", "bibtexparser", "pylatexenc", "webvtt", "striprtf", "mailparser_reply"]
    slow += ["webencodings", "backports.zstd", "compression.zstd"]
    slow += [f"scipy.{part}" for part in ("stats", "optimize", "io")]
    assert "polars" in imported
    assert not imported.intersection(slow)


def test_the_helper_of_a_first_run_compiles_every_kernel_of_the_fit():
    script = """
from polytopic.cli.compiling import _compile_backwards
from polytopic.simulate import simulate_lda
from polytopic.lda.fit import Settings, fit_topic_model
from polytopic.lda.sampling import corpus_of, draw_sample
from numba.core.registry import CPUDispatcher
import gc

def compiled():
    kernels = [one for one in gc.get_objects() if isinstance(one, CPUDispatcher) and one.stats.cache_path]
    return sum(len(one.signatures) for one in kernels)

counts = simulate_lda(600, n_words=500, n_topics=5, length=200, random_state=0).counts
_compile_backwards()
before = compiled()
fit_topic_model(draw_sample(corpus_of(counts, 1)), Settings(seed=0)).shares(counts, 1)
assert compiled() == before > 0
"""
    subprocess.run([sys.executable, "-c", script], check=True)
