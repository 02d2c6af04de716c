import numpy as np
import pytest

from polytopic.experiments.claims.verdict import Claim
from polytopic.experiments.runs import read_run, write_run
from polytopic.experiments.streaming.story import follow
from polytopic.experiments.tidy import Runs, timing_note


@pytest.mark.parametrize(
    ("checks", "verdict"), [([], "not run"), ([1, 1], "holds"), ([1, 0], "partly"), ([1, 0, 0], "fails")]
)
def test_the_rule_for_verdicts(checks, verdict):
    assert Claim("claim", "published", checks=checks).verdict == verdict


def test_a_run_replaces_its_predecessor_and_no_other(tmp_path):
    for name in ("a-seed1.111.json", "a-seed10.111.json", "a-seed1.222.json"):
        write_run(tmp_path / name, {"rows": [{"x": np.arange(2)}]})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-seed1.222.json", "a-seed10.111.json"]
    assert read_run(tmp_path / "a-seed1.222.json") == {"rows": [{"x": [0, 1]}]}


def test_times_from_another_machine_are_not_shown_beside_the_rest(tmp_path):
    for seed, cpu in enumerate(["ours", "ours", "theirs"]):
        hardware = {"cpu": cpu, "family": 1, "model": 1, "tomotopy_isa": "avx2", "threads": 2, "cores": 2}
        row = {"study": "s", "point": 0, "seconds": 1.0, "loading_seconds": 0.0, "warm_up_seconds": 0.0}
        steps = {"corpus": {"settings": {"points": [{"seed": seed}]}}, "score": {}}
        write_run(tmp_path / f"{seed}.0.json", {"steps": steps, "hardware": hardware, "rows": [row]})
    scores = Runs(sorted(tmp_path.iterdir())).scores("s")
    assert scores.seconds.isna().tolist() == [False, False, True]
    assert "other machines" in timing_note(scores)


def test_the_story_is_of_the_topic_that_peaks_and_skips_its_idle_periods():
    broad, outbreak, later = [0.3, 0.4, 0.3], [0.6, 0.2, 0.2], [0.5, 0.1, 0.4]
    topics = {1: [broad], 2: [broad], 3: [broad, outbreak], 4: [broad, outbreak], 5: [broad, later]}
    story = follow({time: np.array(rows) for time, rows in topics.items()}, np.array(["flu", "tax", "war"]), ["flu"])
    assert story["topic"] == 1
    assert story["periods"].tolist() == [3, 5]
    assert story["probabilities"].T.tolist() == [outbreak, later]
