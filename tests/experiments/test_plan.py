import tomllib
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator, ValidationError

from polytopic.experiments.plan import Plan


def runs(config, **changes):
    plan = Plan(config | changes)
    return set(plan.simulations() + plan.news())


def test_a_methods_setting_reruns_that_method_alone(config):
    before = runs(config)
    config["methods"]["nmf"]["settings"]["max_iter"] += 1
    changed = runs(config) - before
    assert changed == {path for path in runs(config) if "-nmf-" in path} != set()


def test_a_colour_or_a_mirror_reruns_nothing(config):
    before = runs(config, scale="full")
    config["methods"]["gibbs"]["colour"] = "#000000"
    assert runs(config, scale="full", data_mirror="elsewhere") == before


@pytest.mark.parametrize("scale", ["smoke", "quick"])
def test_the_small_scales_download_nothing(config, scale):
    plan = Plan(config | {"scale": scale})
    plan.news()
    assert {job.step for job in plan.jobs.values()} == {"corpus", "fit", "score"}


def test_the_new_york_times_goes_through_the_same_rules(config):
    plan = Plan(config | {"scale": "full", "news": "nytimes"})
    plan.news()
    (corpus,) = (job for job in plan.jobs.values() if job.step == "corpus")
    assert [Path(path).name for path in corpus.inputs] == ["docword.nytimes.txt.gz", "vocab.nytimes.txt"]
    assert corpus.settings["points"] == [config["preparation"]]


def test_an_unknown_corpus_lists_the_known_ones(config):
    with pytest.raises(ValueError, match=r"'times'.*allsides, nytimes"):
        Plan(config | {"news": "times"}).news()


def test_forcing_a_step_remakes_all_that_follows_from_it(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = Plan(config)
    plan.news()
    for path in map(Path, plan.jobs):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert plan.pending() == []
    assert {plan.jobs[path].step for path in plan.pending({"fit"})} == {"fit", "score"}


def test_the_schema_takes_the_config_and_refuses_a_misspelt_key(config, root):
    schema = Draft202012Validator(yaml.safe_load((root / "workflow/schemas/config.schema.yaml").read_bytes()))
    schema.validate(config)
    with pytest.raises(ValidationError, match="scael"):
        schema.validate(config | {"scael": "full"})


def test_the_conda_environment_has_the_lock_files_pins(root):
    locked = tomllib.loads((root / "uv.lock").read_text(encoding="utf-8"))["package"]
    pins = {line.split(" ;")[0] for line in (root / "workflow/constraints.txt").read_text().splitlines()}
    assert pins == {f"{entry['name']}=={entry['version']}" for entry in locked if entry["name"] != "polytopic"}
