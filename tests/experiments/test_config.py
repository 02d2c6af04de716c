import tomllib
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator, ValidationError

from experiments.config import load_config
from experiments.recipes import real_corpus, revisions


def test_a_revision_reaches_what_uses_it_and_a_baseline_has_its_library(config):
    config["methods"]["cosac"]["revision"] = 7
    assert revisions(config, "sdm_published")["cosac"] == 7
    assert "cosac" not in revisions(config, "topic_model", "gdm")
    assert revisions(config, "hdp")["tomotopy"] == config["libraries"]["tomotopy"]
    with pytest.raises(ValueError, match="no method or study named 'gibs'"):
        revisions(config, "gibs")


def test_the_files_are_merged_and_the_users_settings_win(tmp_path):
    (folder := tmp_path / "workflow/config").mkdir(parents=True)
    (folder / "a.yaml").write_text("scales: {full: &same {a: 1}, quick: *same}")
    (folder / "b.yaml").write_text("scales: {full: {b: 2}}")
    (tmp_path / "config.yaml").write_text("scales: {quick: {a: 3}}")
    assert load_config(tmp_path) == {"scales": {"full": {"a": 1, "b": 2}, "quick": {"a": 3}}}


def test_no_setting_is_in_two_files(root):
    def keys(value, *above):
        if not isinstance(value, dict):
            return [above]
        return [found for key, inner in value.items() for found in keys(inner, *above, key)]

    found = [key for path in root.glob("workflow/config/*.yaml") for key in keys(yaml.safe_load(path.read_bytes()))]
    assert len(found) == len(set(found)) > 0


def test_the_files_agree_on_the_published_settings_of_sdm(config):
    full = config["scales"]["full"]
    variants = full["streaming"]["tables"]["years"]["variants"]["sdm"]
    assert variants == full["causes"]["shards"]["variants"] == full["talk_scale"]["groups"]["variants"]
    assert variants == full["talk_scale"]["years"]["methods"]["sdm"]
    assert variants[0] | {"estimator": "SDM"} == config["methods"]["sdm_published"]["settings"]


def test_every_study_has_a_revision(config, root):
    folder = root / "workflow/experiments"
    measuring = [path for path in folder.glob("*/*.py") if "\ndef measure(" in path.read_text(encoding="utf-8")]
    assert {f"{path.parent.name}.{path.stem}" for path in measuring} == config["studies"].keys()


def test_the_new_york_times_goes_through_the_same_rules(config):
    times, news = (real_corpus(config, name) for name in ("nytimes", "allsides"))
    assert [Path(path).name for path in times.inputs] == ["docword.nytimes.txt.gz", "vocab.nytimes.txt"]
    assert times.steps["corpus"]["settings"]["points"] == news.steps["corpus"]["settings"]["points"]


def test_an_unknown_corpus_lists_the_known_ones(config):
    with pytest.raises(ValueError, match=r"'times'.*allsides, nytimes"):
        real_corpus(config, "times")


def test_the_schema_takes_the_config_and_refuses_a_misspelt_key(config, root):
    schema = Draft202012Validator(yaml.safe_load((root / "workflow/schemas/config.schema.yaml").read_bytes()))
    schema.validate(config)
    with pytest.raises(ValidationError, match="scael"):
        schema.validate(config | {"scael": "full"})


def test_the_conda_environment_and_the_baselines_have_the_lock_files_pins(config, root):
    locked = tomllib.loads((root / "uv.lock").read_text(encoding="utf-8"))["package"]
    pins = {line.split(" ;")[0] for line in (root / "workflow/constraints.txt").read_text().splitlines()}
    assert pins == {f"{entry['name']}=={entry['version']}" for entry in locked if entry["name"] != "polytopic"}
    assert pins >= {f"{name}=={version}" for name, version in config["libraries"].items()}
