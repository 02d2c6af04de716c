"""The whole workflow at the smoke scale: one run, killed and resumed, that all these tests look at."""

import contextlib
import shutil
import subprocess
import time

import pandas as pd
import psutil
import pytest

SMOKE = "--config", "scale=smoke"
RUNS = "results/smoke/runs/*.json"


@pytest.fixture(scope="module")
def smoke(new_checkout):
    checkout = new_checkout()
    process = checkout.start(*SMOKE, stdout=subprocess.DEVNULL)
    while len(checkout.files("build/fits/*.npz")) < 3:
        assert process.poll() is None, "the workflow ended early"
        time.sleep(0.05)
    parent = psutil.Process(process.pid)
    parent.suspend()
    for member in [*parent.children(recursive=True), parent]:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()
    checkout.at_kill = checkout.files("build/fits/*.npz") | checkout.files(RUNS)
    checkout.run("all", "benchmarks", *SMOKE)
    return checkout


@pytest.fixture
def table(smoke):
    return lambda name: pd.read_csv(smoke.folder / "results/smoke/tables" / f"{name}.csv")


def test_a_killed_run_resumes_with_what_it_had(smoke):
    finished = smoke.files("build/fits/*.npz") | smoke.files(RUNS)
    assert smoke.at_kill.items() < finished.items()


def test_a_second_run_does_nothing(smoke):
    assert "Nothing to be done" in smoke.run("all", "benchmarks", *SMOKE)


@pytest.mark.parametrize("flags", [["--forceall"], ["--forcerun", "corpus", "study"]])
def test_forcing_recomputes_every_run(smoke, flags):
    runs = {path for path in smoke.files(RUNS) if "benchmark" not in path}
    assert runs <= smoke.planned(*flags, *SMOKE)


def test_an_edit_to_an_algorithm_reruns_its_own_results_and_no_baseline(smoke, new_checkout):
    clone = new_checkout()
    shutil.copytree(smoke.folder / "results", clone.folder / "results")
    source = clone.folder / "src/polytopic/topics/gdm.py"
    source.write_bytes(source.read_bytes().replace(b"n_init: int = 10", b"n_init: int = 11"))
    runs = {path for path in clone.planned("simulations", "news", *SMOKE) if "/runs/" in path}
    assert {path.split(".")[0] for path in runs} == {
        path.split(".")[0] for path in smoke.files(RUNS) if "-gdm-" in path
    }
    assert runs


def test_the_report_builds(smoke):
    smoke.run("--report", "report.html", *SMOKE)
    assert "cosac_iterations.png" in (smoke.folder / "report.html").read_text(encoding="utf-8")


def test_the_simulations_numbers(table):
    rows = table("simulations").query("study == 'corpus_size' and n_documents == 1000").set_index("method")
    assert len(rows) == 9
    assert rows.found[["topic_model", "cosac", "csc_recover_kl"]].tolist() == [5, 5, 5]
    assert rows.distance["topic_model"] < rows.distance["cosac"]
    assert rows.distance[["cosac", "gdm", "recover_kl", "csc_recover_kl", "nmf"]].max() < 0.025
    assert rows.perplexity["cosac"] < 1.03 * rows.perplexity.min()
    assert not rows.told_k["cosac"]
    assert rows.told_k["gibbs"]


def test_the_news_numbers(table):
    rows = table("news").set_index("method")
    assert (rows.perplexity[["CoSAC", "LDA Gibbs", "HDP Gibbs"]] < rows.perplexity["Word frequencies"]).all()
    assert rows.perplexity["TopicModel (ours)"] < rows.perplexity["CoSAC"]
    assert rows.k["LDA Gibbs"] == 30
    assert rows.published_perplexity["CoSAC"] == 1568
    assert rows.data.str.startswith("State of the Union").all()


def test_the_streaming_numbers(table):
    years = table("streaming_years").drop_duplicates("method").set_index("method").perplexity
    assert years["SDM, our defaults"] < years["SDM, published settings"] < years["Word frequencies, pooled"]
    assert years["SDM, our defaults"] < 1.15 * years["LDA Gibbs, told K, pooled"]
    assert years["SDM with TopicModel (ours)"] < years["SDM, our defaults"]
    assert len(table("streaming_groups")) == 6
    scale = table("streaming_scale")
    assert scale.query("kind == 'measured'").planted.tolist() == [1, 1, 1]
    assert scale.query("kind == 'projection'").n_workers.tolist() == [20, 200]


def test_the_generalized_gdm_numbers(table):
    errors = table("error_against_alpha").query("alpha == 5").groupby("method").distance.mean()
    assert errors["Generalized GDM, told α"] < errors["GDM"] / 2
    assert errors["Generalized GDM, α estimated"] < errors["GDM"]


def test_the_interactions_numbers(table):
    five_way = table("genetics").query("kind == 'fiveway'").set_index("method")
    assert five_way.accuracy["MiFM, our defaults"] > five_way.accuracy["FM"] + 0.15
    assert five_way.published["Logistic MiFM₁"] == 0.883
    assert five_way.data.str.startswith("Simulated genetics").all()
    assert table("planted_interactions").recovered.mean() > 0.8
    assert table("claims").query("claim.str.contains('retail')").data.str.startswith("Simulated sales").all()


def test_the_benchmarks_numbers(table):
    measured = table("benchmarks").drop_duplicates(["benchmark", "figure"]).set_index(["benchmark", "figure"]).measured
    assert measured["topic_model_sweeps", "share of corpora with the exact K"] == 1
    text = measured["topic_model_sotu"]
    assert text["perplexity ÷ the rival's"] < 1.03
    assert text["K at resolution 0.5"] < text["K found"] < text["K at resolution 2"]


def test_the_claims(table):
    claims = table("claims")
    assert claims.columns.tolist() == ["claim", "published", "measured", "data", "verdict"]
    assert set(claims.verdict) <= {"holds", "partly", "fails"}
    assert claims.measured.notna().all()
    verdicts = claims.set_index("claim").verdict
    assert verdicts.filter(like="least angle").tolist() == ["holds"]
    assert verdicts.filter(like="which topic is which: our defaults").tolist() == ["holds"]
    assert verdicts.filter(like="ω₂ as printed").tolist() == ["fails"]
