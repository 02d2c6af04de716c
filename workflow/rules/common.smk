import re
import shlex
import sys

from snakemake.cli import get_argument_parser
from snakemake.utils import validate

from polytopic.experiments.plan import EVERYTHING, Plan

validate(config, "../schemas/config.schema.yaml")

# Snakemake has not yet passed these flags to the workflow.
FLAGS, _ = get_argument_parser().parse_known_args()
FORCED = {EVERYTHING} if FLAGS.forceall else set(FLAGS.forcerun or [])

plan = Plan(config)
GEOMETRY = plan.geometry()
SIMULATIONS = plan.simulations()
NEWS = plan.news()
GENERALIZED = plan.generalized_gdm()
INTERACTIONS = plan.interactions(FORCED)
MULTILEVEL = plan.multilevel()
GRAPH_FILTERS = plan.graph_filters()
BENCHMARKS = {name: plan.benchmark(name) for name in plan.scale["benchmarks"]}
STREAMING = [*plan.streaming(), BENCHMARKS["sdm_burst"], BENCHMARKS["sddm_cluster"]]
PENDING = plan.pending(FORCED)

# Jobs run in the interpreter that runs Snakemake, so create this environment first and omit --use-conda.
ENVIRONMENT = "../../environment.yml"
RUN = shlex.quote(sys.executable) + " -m polytopic.experiments {threads} {params.job:q} 2>&1 | tee {log:q}"


def are_stored(paths):
    return all(Path(path).exists() for path in paths)


def pending(step):
    """A pattern for the files that a step has yet to make.

    A stored file is current, because its name holds its hash. Leaving it without a rule keeps Snakemake from
    rebuilding it, or the corpus and fits behind it, over time stamps or a missing `build/`.
    """
    return "|".join(re.escape(path) for path in PENDING if plan.jobs[path].step == step) or "(?!)"


def job_inputs(wildcards):
    return plan.jobs[wildcards.path].inputs


def job_json(wildcards):
    return plan.jobs[wildcards.path].to_json()


def as_param(job):
    """In a function, since Snakemake would read the braces of a plain string as wildcards."""
    return lambda wildcards: job.to_json()


def corpus_labels(studies):
    return {name: config["corpora"][study["corpus"]]["label"] for name, study in studies.items() if "corpus" in study}


def shown(part, *names):
    """The figures and tables of one part of the talk, marked for `snakemake --report`."""
    paths = [Path(plan.results, "figures" if name.endswith(".png") else "tables", name) for name in names]
    return [report(str(path), caption=caption_of(path), category=part) for path in paths]


def caption_of(path):
    """Each output has the caption of its own name. Another corpus's news tables share the usual ones'."""
    name = path.stem.replace(f"news_{plan.news_corpus}", "news", 1)
    return f"../report/{name}.rst"
