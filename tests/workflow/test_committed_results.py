"""What a fresh clone plans at the full scale, whose runs are committed."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import yaml
from snakemake.cli import get_argument_parser

from experiments.claims.needs import require_methods

FULL = "--config", "scale=full"


@pytest.fixture
def clone(new_checkout, root):
    clone = new_checkout()
    shutil.copytree(root / "results/full/runs", clone.folder / "results/full/runs")
    return clone


def planned_runs(clone, *arguments):
    return {Path(path).name.partition(".")[0] for path in clone.planned(*arguments) if "/runs/" in path}


def edit_methods(clone, edit):
    path = clone.folder / "workflow/config/methods.yaml"
    edit(config := yaml.safe_load(path.read_bytes()))
    path.write_text(yaml.safe_dump(config, sort_keys=False))


def test_a_fresh_clone_redraws_the_committed_results_without_data(clone, root):
    """After a revision is raised or a setting changed, this fails until its results have been rerun."""
    stale = planned_runs(clone, "all", "benchmarks", *FULL)
    assert not stale, "run `snakemake --cores all all benchmarks --config scale=full`"
    clone.run("figures", *FULL)
    assert not (clone.folder / "build/corpora").exists()
    drawn, committed = clone.folder / "results/full", root / "results/full"
    assert {path.name for path in drawn.glob("figures/*")} == {path.name for path in committed.glob("figures/*")}
    for table in drawn.glob("tables/*.md"):
        assert table.read_bytes() == (committed / "tables" / table.name).read_bytes()
    assert (clone.folder / "results/README.md").read_bytes() == (root / "results/README.md").read_bytes()

    for source in [*clone.folder.glob("src/**/*.py"), *clone.folder.glob("workflow/**/*.py")]:
        source.write_text(source.read_text(encoding="utf-8") + "\nUNUSED = 1\n", encoding="utf-8")
    assert not clone.planned("figures", *FULL, "data_mirror=elsewhere")


def test_a_revision_reruns_its_method_and_the_jobs_that_time_it(clone):
    def edit(config):
        config["methods"]["nmf"]["revision"] += 1
        config["methods"]["gibbs"]["colour"] = "#000000"

    edit_methods(clone, edit)
    own = {Path(path).name.partition(".")[0] for path in clone.files("results/full/runs/*-nmf-*")}
    timing = {"times-run_time-simulated", "benchmark-topic_model_nmf"}
    assert planned_runs(clone, "all", "benchmarks", *FULL) == own | timing
    assert len(own) == 12


def test_the_command_line_overrides_a_nested_setting(clone):
    assert planned_runs(clone, "geometry", *FULL, "studies={geometry.coverage: {uses: [gdm]}}") == {"geometry-coverage"}


def test_a_table_is_timed_afresh_on_its_own(clone):
    planned = clone.planned("times_news", "--forcerun", "times", *FULL)
    assert {Path(path).name.partition(".")[0] for path in planned} == {"allsides", "times-news-allsides"}


def test_the_rule_graph_in_the_manual_is_the_workflows(clone, root):
    graph = clone.run("all", "benchmarks", "--rulegraph", *FULL)
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    edges = {(names[start], names[end]) for start, end in re.findall(r"(\d+) -> (\d+)", graph)}
    assert edges >= {("download", "corpus"), ("corpus", "fit"), ("fit", "score"), ("score", "news")}
    manual = re.findall(r"^ +(.+) --> (.+)$", (root / "docs/reproducing.md").read_text(encoding="utf-8"), re.MULTILINE)
    shown = {(start, end) for starts, ends in manual for start in starts.split(" & ") for end in ends.split(" & ")}
    assert shown == {edge for edge in edges if edge[1] not in ("all", "gallery", "claims")}


def test_the_manuals_commands_can_be_planned(clone, root):
    """Planning takes seconds, so one dry run has the targets and forced rules of all the commands."""
    pages = "".join(page.read_text(encoding="utf-8") for page in root.glob("docs/*.md"))
    targets, forced = set(), set()
    for command in re.findall(r"^snakemake .*", pages, re.MULTILINE):
        options = get_argument_parser().parse_args(shlex.split(command, comments=True)[1:])
        targets.update(options.targets)
        forced.update(options.forcerun or ())
    assert targets >= {"news", "benchmarks"}
    assert clone.planned(*targets, "--forcerun", *forced, *FULL)


def test_favorita_is_used_where_supplied_or_stored(clone):
    assert "retail-simulated" in planned_runs(clone, "interactions", "--forceall", *FULL)
    (folder := clone.folder / "sales").mkdir()
    with pytest.raises(AssertionError, match="must be a folder that holds"):
        clone.planned("interactions", *FULL, f"favorita={folder}")
    for name in ("transactions.csv", "stores.csv"):
        (folder / name).write_text("other data")
    assert planned_runs(clone, "interactions", *FULL, f"favorita={folder}") == {"retail-favorita"}


def test_the_quick_scale_downloads_nothing_and_runs_what_the_claims_compare(new_checkout):
    planned = new_checkout().planned("all", "benchmarks")
    assert not [path for path in planned if "downloads" in path]
    require_methods([Path(path).name.partition(".")[0] for path in planned if "/runs/" in path])
