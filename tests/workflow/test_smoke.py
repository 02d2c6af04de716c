"""The whole workflow at the smoke scale: one run, that all these tests look at."""

import json
import re
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

SMOKE = "--config", "scale=smoke"
RUNS = "results/smoke/runs/*.json"


@pytest.fixture(scope="module")
def smoke(new_checkout):
    checkout = new_checkout()
    checkout.run("all", "benchmarks", *SMOKE)
    return checkout


@pytest.fixture
def table(smoke):
    return lambda name: pd.read_csv(smoke.folder / "results/smoke/tables" / f"{name}.csv")


def wait_for_files(checkout, process, count):
    """Until a run has begun that many more logs, scratch files or results, or has ended."""

    def present():
        return {*checkout.folder.glob("build/**/*.*"), *checkout.folder.glob("results/**/*.*")}

    before, begun = present(), set()
    while len(begun) < count and process.poll() is None:
        time.sleep(0.01)
        begun |= present() - before


def test_a_run_killed_at_random_points_resumes_to_the_same_results(smoke, new_checkout, rng):
    """Each kind of step is redone, but no sampler: on several threads, tomotopy's draws may differ."""
    clone, targets = new_checkout(smoke.folder), ("news", "generalized_gdm", *SMOKE)
    redone = shutil.ignore_patterns("news-cosac-*", "news-topic_model-*", "alpha-gdm.*")
    shutil.copytree(smoke.folder / "results/smoke/runs", clone.folder / "results/smoke/runs", ignore=redone)

    def finished():
        return (clone.files("build/corpora/*.npz") | clone.files("build/fits/*.npz") | clone.files(RUNS)).items()

    endings, kept = [], set()
    for count, delay in zip(rng.integers(2, 6, 4), rng.exponential(0.2, 4), strict=True):
        with clone.killed_after(*targets) as process:
            wait_for_files(clone, process, count)
            time.sleep(delay)
        endings.append(process.returncode)
        kept |= finished()
    assert endings[:2] == [-signal.SIGKILL] * 2
    assert set(endings) <= {0, -signal.SIGKILL}
    clone.run(*targets)

    assert kept <= finished(), "a finished file was made again"
    assert clone.files(RUNS).keys() == smoke.files(RUNS).keys()
    for name in ("news", "news_topics", "error_against_alpha"):
        resumed, whole = (pd.read_csv(each.folder / f"results/smoke/tables/{name}.csv") for each in (clone, smoke))
        timings = whole.filter(like="seconds").columns
        pd.testing.assert_frame_equal(resumed.drop(columns=timings), whole.drop(columns=timings), check_exact=True)
    for name in ("tables/news_topics.md", "figures/error_against_alpha.png", "figures/generalized_triangles.png"):
        assert (clone.folder / "results/smoke" / name).read_bytes() == (
            smoke.folder / "results/smoke" / name
        ).read_bytes()


def test_a_second_run_does_nothing(smoke):
    assert "Nothing to be done" in smoke.run("all", "benchmarks", *SMOKE)


@pytest.mark.parametrize("flags", [["--forceall"], ["--forcerun", "corpus", "study"]])
def test_forcing_recomputes_every_run(smoke, flags):
    runs = {path for path in smoke.files(RUNS) if "benchmark" not in path}
    assert runs <= smoke.planned("all", "benchmarks", *flags, *SMOKE)


def test_the_report_shows_every_output_under_a_caption_of_its_own(smoke):
    smoke.run("all", "benchmarks", "--report", "report.html", *SMOKE)
    _, _, script = (smoke.folder / "report.html").read_text(encoding="utf-8").partition('<script id="results">')
    shown, _ = json.JSONDecoder().raw_decode(script, script.index("{"))
    assert shown.keys() == (smoke.files("results/smoke/figures/*.png") | smoke.files("results/smoke/tables/*")).keys()
    captions = {Path(path).stem: re.sub("<.*?>", "", entry["caption"]) for path, entry in shown.items()}
    assert len(set(captions.values())) == len(captions)
    assert min(len(caption.split()) for caption in captions.values()) > 5


def test_the_gallery_shows_every_figure_and_claim_of_the_talk(smoke, table):
    folder = smoke.folder / "results/smoke"
    gallery = (folder / "README.md").read_text(encoding="utf-8")
    links = {folder / link for link in re.findall(r"\]\(([^#].*?)\)", gallery)}
    assert all(link.is_file() for link in links)
    assert {figure.stem for figure in set(folder.glob("figures/*.png")) - links} == {
        "perplexity_against_time",
        "labels_against_time",
    }
    assert [claim for claim in table("claims").claim if f"| {claim} |" not in gallery] == []
    assert not (smoke.folder / "results/README.md").exists()


def test_every_table_names_the_origin_of_its_runs(smoke, table):
    tables, numpy = smoke.folder / "results/smoke/tables", f"numpy {np.__version__}"
    for name in {path.stem for path in tables.glob("*.csv")} - {"claims"}:
        assert table(name)[["commit", "hardware"]].notna().all(axis=None), name
        assert table(name).versions.str.contains(numpy, regex=False).all(), name
    for page in tables.glob("*.md"):
        assert re.search(
            f"- Commit: .+\n- Versions: .*{numpy}.*\n- Hardware: .+ cores", page.read_text(encoding="utf-8")
        )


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
    assert claims.columns.tolist() == ["claim", "published", "measured", "data", "verdict", "cause"]
    assert set(claims.verdict) <= {"holds", "partly", "fails", "not testable here"}
    assert not claims.claim.str.contains("at the talk's size").any()
    assert claims.measured.notna().all()
    verdicts = claims.set_index("claim").verdict
    assert verdicts.filter(like="least angle").tolist() == ["holds"]
    assert verdicts.filter(like="which topic is which: our defaults").tolist() == ["holds"]
    assert verdicts.filter(like="ω₂ as printed").tolist() == ["fails"]


def test_the_labels_numbers(table):
    nmi = table("labels").groupby("method").nmi.mean()
    assert nmi[["given", "found", "themes"]].min() > 0.85
    assert nmi[["gibbs_classes", "nmf_classes", "gsdmm"]].min() > 0.7
