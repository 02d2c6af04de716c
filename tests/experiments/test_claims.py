from pathlib import Path

import pandas as pd
import pytest

from polytopic.experiments.claims.needs import require_methods
from polytopic.experiments.claims.table import draw
from polytopic.experiments.figures.page import Page
from polytopic.experiments.plan import Plan
from polytopic.experiments.tidy import Runs


def planned_runs(plan):
    parts = "geometry simulations news streaming generalized_gdm interactions multilevel graph_filters"
    return [Path(path).name.partition(".")[0] for part in parts.split() for path in getattr(plan, part)()]


@pytest.mark.parametrize("scale", ["smoke", "quick", "full"])
def test_every_scale_runs_the_methods_that_the_claims_compare(config, scale):
    plan = Plan(config | {"scale": scale})
    names = planned_runs(plan)
    require_methods(names, plan.news_corpus)
    with pytest.raises(ValueError, match=r"leaves out: recover_kl in corpus_size\. Add"):
        require_methods([name for name in names if "-recover_kl-" not in name], plan.news_corpus)


def test_without_any_one_method_the_claims_are_drawn_or_name_it(config, root, tmp_path):
    runs = Runs((root / "results/full/runs").glob("*.json"))
    names = [*planned_runs(Plan(config | {"scale": "full"})), "benchmark-sdm_burst", "benchmark-sddm_cluster"]
    stored = {name: runs[name] for name in names}
    page = Page(str(tmp_path), "full", config["methods"], runs)
    corpora = dict.fromkeys(["subset", "story", "groups"], "Speeches")
    refusals = {}
    for method in config["methods"]:
        runs.records = {name: run for name, run in stored.items() if method not in name.split("-")[1:]}
        try:
            draw(page, runs, corpus={"key": "allsides", "label": "News"}, streaming_corpora=corpora)
        except ValueError as error:
            refusals[method] = str(error)
        else:
            assert "not run" not in set(pd.read_csv(tmp_path / "tables/claims.csv").verdict), method
    assert "hdp" in refusals
    assert "nmf" not in refusals
    assert all(f" {method} in " in message for method, message in refusals.items())
