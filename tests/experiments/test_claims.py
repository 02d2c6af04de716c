import re

import pandas as pd
import pytest

from experiments.claims.table import draw
from experiments.figures.page import Page
from experiments.tidy import Runs


@pytest.fixture
def runs(root):
    return Runs((root / "results/full/runs").glob("*.json"))


@pytest.fixture
def judge(config, runs, root, tmp_path):
    def judge():
        corpora = dict.fromkeys(["subset", "story", "groups", "sdm_dtm"], "Speeches")
        page, slides = Page(str(tmp_path), "full", config["methods"], runs), str(root / "workflow/report/slides.yaml")
        draw(page, runs, slides=slides, corpus="News", streaming_corpora=corpora)
        return pd.read_csv(tmp_path / "tables/claims.csv", index_col="claim")

    return judge


def test_the_page_opens_with_each_slides_weakest_claim_and_a_short_cause(judge, tmp_path):
    claims = judge()
    opening = (tmp_path / "tables/claims.md").read_text(encoding="utf-8").partition("\n## ")[0]
    rows = [line[2:-2].split(" | ") for line in opening.splitlines() if line.startswith("| ")][2:]
    assert 20 < len(rows) < 30
    for claim, verdict, cause, count in rows:
        held, total = count.split(" of ")
        assert verdict == f"**{claims.verdict[claim]}**"
        assert (verdict == "**holds**") == (held == total) == (not cause)
        assert len(cause) < 160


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


def test_every_claim_that_does_not_hold_has_its_cause_in_one_sentence(judge):
    claims = judge()
    assert claims.index[(claims.verdict != "holds") & claims.cause.isna()].tolist() == []
    assert claims.cause[claims.verdict == "holds"].isna().all()
    for sentence in claims.cause.dropna():
        assert re.fullmatch(r"(Our code|Our data|The scale|The claim): .+\.", sentence)
        assert not re.search(r"\. |\bnan\b", sentence)


def test_a_cause_is_withdrawn_when_its_experiment_shows_otherwise(runs, judge):
    contrary = [
        ("causes-subspace", "k_means_angle", 9.0, "low-rank subspace"),
        ("causes-document_length", "in_cones", 0.5, "CoSAC finds K at every document length"),
        ("causes-number_of_topics", "placed_distance", 1.0, "as Gibbs at every number of topics"),
        ("causes-fewer_articles", "perplexity", 1500.0, "CoSAC's perplexity is close"),
        ("causes-hdp", "found", 150, "HDP has the"),
        ("causes-refitted", "diversity", 0.5, "readable"),
        ("causes-shards", "found", 100, "as many topics"),
        ("causes-simulated_shards", "seconds", 1.0, "SDDM is faster"),
        ("causes-simulated_shards", "perplexity", 700.0, "SDDM has a better perplexity"),
        ("streaming_four_years-sdm-un_four_years-seed1", "perplexity", 400.0, "DTM's perplexity"),
    ]
    before = judge().cause
    for name, column, value, _ in contrary:
        for row in runs[name]["rows"]:
            row[column] = value
    after = judge().cause
    for *_, claim in contrary:
        assert before.filter(like=claim).notna().any(), claim
        assert after.filter(like=claim).isna().all(), claim
