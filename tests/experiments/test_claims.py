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


def test_second_best_is_not_partly_the_best_and_only_a_converged_hdp_is_judged(runs, judge):
    claim = "On news, HDP has the best perplexity"
    assert judge().verdict[claim] == "not testable here"
    for row in runs["causes-hdp"]["rows"]:
        row["found"] = row.get("n_topics", 100)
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
        assert re.fullmatch(r"(Our data|The scale|The baseline|The claim): .+\.", sentence)
        assert not re.search(r"\. |\bnan\b", sentence)


def test_a_cause_is_withdrawn_when_its_experiment_shows_otherwise(runs, judge):
    contrary = [
        ("causes-subspace", "k_means_angle", 9.0, "low-rank subspace"),
        ("causes-document_length", "in_cones", 0.5, "CoSAC finds K at every document length"),
        ("causes-number_of_topics", "placed_distance", 1.0, "as Gibbs at every number of topics"),
        ("causes-hdp", "found", 15, "HDP has the"),
        ("causes-refitted", "diversity", 0.5, "readable"),
        ("causes-shards", "found", 100, "as many topics: published"),
    ]
    before = judge().cause
    for name, column, value, _ in contrary:
        for row in runs[name]["rows"]:
            row[column] = value
    after = judge().cause
    for *_, claim in contrary:
        assert before.filter(like=claim).notna().any(), claim
        first = before.filter(like=claim).dropna().index[0]
        assert after[first] != before[first], claim


@pytest.mark.parametrize(
    ("twin", "largest", "verdict", "blame"),
    [
        (1.09, 1.04, "holds", "The scale"),
        (1.09, 1.06, "fails", "The claim"),
        (1.04, 1.04, "not testable here", "Our data"),
    ],
)
def test_the_scale_is_blamed_only_if_a_faithful_corpus_of_the_talks_size_bears_the_claim_out(
    runs, judge, twin, largest, verdict, blame
):
    for row in runs["talk_scale-news"]["rows"]:
        ratio = 1.08 if row["text"] == "real" else largest if row["n_documents"] == 130_000 else twin
        row["perplexity"] = 1000 * (ratio if row["method"] == "cosac" else 1)
    claims = judge().filter(like="CoSAC's perplexity is close", axis=0)
    assert claims.verdict.tolist() == ["fails", verdict]
    assert claims.cause.iloc[0].startswith(blame)
    assert claims.data.iloc[1].startswith("Semi-synthetic, 130,000")


def test_another_news_corpus_takes_no_cause_from_the_stand_in(runs, judge):
    for name in runs.named("news"):
        runs[name]["steps"]["corpus"]["settings"]["reader"] = "datasets.uci:bag_of_words"
    claims = judge().filter(like="CoSAC's perplexity is close", axis=0)
    assert (claims.verdict.tolist(), claims.cause.isna().tolist()) == (["fails"], [True])


def test_a_gap_below_zero_is_judged_by_its_verdict(runs, judge):
    for row in runs["talk_scale-news"]["rows"]:
        row["npmi"] = -0.01 if (row["text"], row["method"]) == ("semi-synthetic", "cosac") else row["npmi"]
    assert judge().verdict["CoSAC's news topics are readable (at the talk's size)"] == "fails"


def test_no_claim_is_judged_at_the_talks_size_on_a_smaller_corpus(runs, judge):
    run = runs["talk_scale-news"]
    run["rows"] = [row for row in run["rows"] if row["n_documents"] < 130_000]
    claims = judge().filter(like="CoSAC's perplexity is close", axis=0)
    assert (claims.verdict.tolist(), claims.cause.isna().tolist()) == (["fails"], [True])
