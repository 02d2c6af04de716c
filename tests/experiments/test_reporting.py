import cpuinfo
import numpy as np
import pandas as pd
import pytest

from experiments.benchmarks.equal_quality import speed_up_at_equal_quality
from experiments.claims.verdict import Claim, cause
from experiments.figures.page import Page
from experiments.phrases import timing_note
from experiments.runs import listed_cpu, read_run, write_run
from experiments.streaming.story import follow
from experiments.tidy import Runs


@pytest.mark.parametrize(
    ("checks", "verdict"),
    [([], "not run"), ([1, 1], "holds"), ([1, 0, 0], "partly"), ([0, 0], "fails"), (False, "fails")],
)
def test_the_rule_for_verdicts(checks, verdict):
    assert Claim("claim", "published", checks=checks).verdict == verdict


@pytest.mark.parametrize(
    ("checks", "supported", "shown"),
    [([1, 0], [1, 1], True), (False, True, True), (True, True, False), (False, [1, 0], False), (False, [], False)],
)
def test_a_cause_is_shown_only_for_a_failure_and_where_the_runs_support_it(checks, supported, shown):
    claim = Claim("claim", "published", checks=checks, cause=cause("The scale", "it needs more", supported))
    assert claim.shown_cause == ("The scale: it needs more." if shown else "")


def test_a_run_replaces_its_predecessor_and_no_other(tmp_path):
    for name in ("a-seed1.111.json", "a-seed10.111.json", "a-seed1.222.json"):
        write_run(tmp_path / name, {"rows": [{"x": np.arange(2)}]})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-seed1.222.json", "a-seed10.111.json"]
    assert read_run(tmp_path / "a-seed1.222.json") == {"rows": [{"x": [0, 1]}]}


def test_times_side_by_side_come_from_one_job_or_else_from_one_machine(tmp_path):
    def store(name, cpu, seconds, **steps):
        hardware = {"cpu": cpu, "family": 1, "model": 1, "tomotopy_isa": "avx2", "threads": 2, "cores": 2}
        row = {"study": "s", "method": "m", "fit": 0, "point": 0, "loading_seconds": 0.0, "warm_up_seconds": 0.0}
        write_run(
            tmp_path / f"{name}.0.json", {"steps": steps, "hardware": hardware, "rows": [row | {"seconds": seconds}]}
        )
        return Runs(sorted(tmp_path.iterdir()))

    for seed, cpu in enumerate(["ours", "ours", "theirs"]):
        runs = store(f"s-m-seed{seed}", cpu, 1.0, corpus={"settings": {"points": [{"seed": seed}]}}, score={})
    assert runs.scores("s").seconds.tolist() == [1, 1, 1]
    assert runs.timed("s").seconds.isna().tolist() == [False, False, True]
    assert "`snakemake times_s` times them together. Those from other machines" in timing_note(runs.timed("s"))
    timed = store("times-s", "a third", 5.0).timed("s")
    assert timed.seconds.tolist() == [5, 5, 5]
    assert "on a third (" in timing_note(timed)


@pytest.mark.parametrize(
    ("perplexity", "figure"),
    [
        (110, {"equal_quality": 20}),
        (105, {"equal_quality": 40}),  # Halfway from 40 s to 160 s, on a logarithmic scale.
        (90, {"equal_quality_at_least": 80}),
        (200, {"equal_quality_at_most": 5}),
    ],
)
def test_the_speed_up_at_equal_quality(perplexity, figure):
    chains = {0.1: [(10, 130), (40, 110), (160, 100)], 0.01: [(11, 150), (44, 120)]}
    rows = [{"seed": 1, "seconds": 2, "perplexity": perplexity}] + [
        {"seed": 1, "eta": eta, "best": eta == 0.1, "sweeps": seconds, "seconds": seconds, "perplexity": value}
        for eta, chain in chains.items()
        for seconds, value in chain
    ]
    assert speed_up_at_equal_quality(rows) == pytest.approx(figure)


@pytest.fixture
def page(tmp_path):
    """A page of three runs: two of one commit, and one made outside git on another processor."""
    for name, commit, cpu in [("a", "abc1234", "ours"), ("b", "abc1234", "ours"), ("c", None, "theirs")]:
        hardware = {"cpu": cpu, "family": 1, "model": 1, "tomotopy_isa": "avx2", "threads": 2, "cores": 2}
        write_run(tmp_path / f"{name}.0.json", {"commit": commit, "versions": {"numpy": "2.1"}, "hardware": hardware})
    return Page(str(tmp_path), "smoke", {}, Runs(tmp_path.glob("*.json")))


def test_a_row_has_the_origin_of_its_own_runs_or_else_of_all(page, tmp_path):
    page.csv("own", pd.DataFrame({"x": [1, 2, 3], "run": ["a", "c", ["b", "c"]]}, index=[7, 7, 0]))
    page.csv("all", pd.DataFrame({"x": [1]}))
    own, of_all = (pd.read_csv(tmp_path / f"tables/{name}.csv") for name in ("own", "all"))
    assert own.columns.tolist() == ["x", "commit", "versions", "hardware"]
    assert own.commit.tolist() == ["abc1234", "unrecorded", "abc1234; unrecorded"]
    assert own.hardware.str.contains("theirs").tolist() == [False, True, True]
    assert of_all.loc[0, ["commit", "versions"]].tolist() == ["abc1234; unrecorded", "numpy 2.1"]


def test_a_page_ends_with_the_origin_of_its_runs(page, tmp_path):
    page.markdown("own", "Title", "Text.", runs=["a", "b"])
    page.markdown("all", "Title", "Text.")
    own, of_all = ((tmp_path / f"tables/{name}.md").read_text(encoding="utf-8") for name in ("own", "all"))
    assert own.endswith("abc1234\n- Versions: numpy 2.1\n- Hardware: ours (family 1, model 1, avx2), 2 of 2 cores\n")
    assert "- Commit: abc1234 (2 runs); unrecorded\n" in of_all


def test_the_listed_processor_is_the_one_that_cpuinfo_finds():
    if (cpu := listed_cpu()) is None:
        pytest.skip("needs Linux on x86")
    assert cpu.items() <= cpuinfo.get_cpu_info().items()


def test_another_kind_of_listing_is_left_to_cpuinfo(tmp_path):
    (tmp_path / "arm").write_text("processor\t: 0\nCPU part\t: 0xd0c\n")
    assert listed_cpu(tmp_path / "arm") is None
    assert listed_cpu(tmp_path / "missing") is None


def test_the_story_is_of_the_topic_that_peaks_and_skips_its_idle_periods():
    broad, outbreak, later = [0.3, 0.4, 0.3], [0.6, 0.2, 0.2], [0.5, 0.1, 0.4]
    topics = {1: [broad], 2: [broad], 3: [broad, outbreak], 4: [broad, outbreak], 5: [broad, later]}
    story = follow({time: np.array(rows) for time, rows in topics.items()}, np.array(["flu", "tax", "war"]), ["flu"])
    assert story["topic"] == 1
    assert story["periods"].tolist() == [3, 5]
    assert story["probabilities"].T.tolist() == [outbreak, later]
