import os
import sys
from pathlib import Path

from snakemake.utils import min_version, update_config

min_version("9.0")

# The package `experiments` is not installed. The rules import it from here, as does every process that a job starts.
SOURCE = str(Path(workflow.basedir, "workflow"))
sys.path.insert(0, SOURCE)
os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [SOURCE, os.getenv("PYTHONPATH")])))

from experiments.config import load_config

# `configfile` must come second, because it puts the values of `--config` and `--configfile` back on top.
update_config(config, load_config())


configfile: Path(workflow.basedir, "config.yaml")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/settings.smk"
include: "workflow/rules/steps.smk"
include: "workflow/rules/geometry.smk"
include: "workflow/rules/simulations.smk"
include: "workflow/rules/news.smk"
include: "workflow/rules/streaming.smk"
include: "workflow/rules/talk_scale.smk"
include: "workflow/rules/generalized_gdm.smk"
include: "workflow/rules/interactions.smk"
include: "workflow/rules/multilevel.smk"
include: "workflow/rules/graph_filters.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/labels.smk"
include: "workflow/rules/benchmarks.smk"


rule all:
    """Every figure and table of the talk."""
    default_target: True
    input:
        rules.geometry.output,
        rules.simulations.output,
        rules.news.output,
        rules.streaming.output,
        rules.talk_scale.output,
        rules.generalized_gdm.output,
        rules.interactions.output,
        rules.multilevel.output,
        rules.graph_filters.output,
        rules.claims.output,
        rules.gallery.output,


rule figures:
    """The same, and the benchmarks' table where its runs are stored."""
    input:
        rules.all.input,
        rules.benchmarks.output if if_stored(*BENCHMARKS) == BENCHMARKS else [],
