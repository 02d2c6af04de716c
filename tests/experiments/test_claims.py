import pandas as pd
import pytest

from polytopic.experiments.claims.table import draw
from polytopic.experiments.figures.page import Page
from polytopic.experiments.tidy import Runs


@pytest.fixture
def runs(root):
    return Runs((root / "results/full/runs").glob("*.json"))


@pytest.fixture
def judge(config, runs, tmp_path):
    def judge():
        corpora = dict.fromkeys(["subset", "story", "groups", "sdm_dtm"], "Speeches")
        draw(Page(str(tmp_path), "full", config["methods"], runs), runs, corpus="News", streaming_corpora=corpora)
        return pd.read_csv(tmp_path / "tables/claims.csv", index_col="claim")

    return judge


def test_second_best_is_not_partly_the_best(runs, judge):
    claim = "On news, HDP has the best perplexity"
    for perplexities, verdict in [({"hdp": 1, "gibbs": 2}, "holds"), ({"hdp": 2, "gibbs": 1}, "fails")]:
        for name in runs.named("news"):
            for row in runs[name]["rows"]:
                row["perplexity"] = perplexities.get(row["method"], 3)
        assert judge().verdict[claim] == verdict


def test_a_partial_verdict_gives_its_count_and_none_rests_on_settings_chosen_by_eye(runs, judge):
    del runs["streaming-story"]["finer"]
    claims = judge()
    assert claims.measured.str.contains(r"holds in \d+ of \d+ settings").equals(claims.verdict == "partly")
    assert claims.verdict["SDM, DM and SDDM find about as many topics: published settings"] == "fails"
    assert claims.verdict["SDM, DM and SDDM find about as many topics: our defaults"] == "holds"


def test_without_any_one_method_the_claims_are_drawn_or_name_it(config, runs, judge):
    stored, refusals = runs.records, {}
    for method in config["methods"]:
        kept = {name: run for name, run in stored.items() if method != name.split("-")[1] or "benchmark" in name}
        if len(kept) == len(stored):
            continue
        runs.records = kept
        try:
            assert "not run" not in set(judge().verdict), method
        except ValueError as error:
            refusals[method] = str(error)
    assert "hdp" in refusals
    assert "nmf" not in refusals
    assert all(f" {method} in " in message for method, message in refusals.items())
