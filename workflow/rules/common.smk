import hashlib
import json
import os
import re
import shlex
import sys

from snakemake.cli import get_argument_parser
from snakemake.utils import validate

from experiments import recipes
from experiments.recipes import without

validate(config, "../schemas/config.schema.yaml")

SCALE = config["scales"][config["scale"]]
RESULTS = f"results/{config['scale']}{'-tuning' if config['tuning'] else ''}"
RUNS = f"{RESULTS}/runs"
DRAWN = f"build/drawn/{Path(RESULTS).name}"  # Stamps. A fresh clone has none, so it redraws.
LOGS = f"build/logs/{Path(RESULTS).name}"
MIRROR = config["data_mirror"] or os.getenv(recipes.MIRROR_VARIABLE)

# `workflow.cores` raises without --cores, which `snakemake --report` has no other use for.
EVERY_CORE = workflow.resource_settings.cores or 1

# Jobs run in the interpreter that runs Snakemake, so create this environment first and omit --use-conda.
ENVIRONMENT = "../../environment.yml"
RUN = (
    shlex.quote(sys.executable)
    + " -m experiments {params.function} {threads} {params.steps:q} {output:q} -- {input:q} 2>&1 | tee {log:q}"
)

# Snakemake has not yet passed these flags to the workflow.
FLAGS, _ = get_argument_parser().parse_known_args()
FORCED = {*(FLAGS.forcerun or []), *(FLAGS.targets if FLAGS.force else [])}
EVERY_STEP = FLAGS.forceall or FLAGS.rulegraph or FLAGS.filegraph


def not_stored(pattern, *steps):
    """A constraint on the wildcard `digest`, which hides from a rule the files that it has made before.

    Such a file is current, because its name holds its settings. If a rule offered to make it, Snakemake would refit
    every baseline whenever it had to rebuild their corpus. Forcing the file, or one of `steps`, lifts the constraint.
    """
    is_forced = EVERY_STEP or FORCED.intersection(steps)
    stored = [] if is_forced else [path.as_posix() for path in Path().glob(pattern)]
    digests = {digest for path in stored if path not in FORCED for digest in re.findall(r"\b[0-9a-f]{12}\b", path)}
    return "".join(f"(?!{digest})" for digest in sorted(digests)) + "[0-9a-f]{12}"


def one_of(names):
    return "|".join(map(re.escape, names))


def inputs_of(recipe):
    """An input function, from a function of the wildcards other than `digest` that gives a file's recipe."""
    return lambda wildcards: current(recipe, wildcards).inputs


def steps_of(recipe):
    return lambda wildcards: json.dumps(current(recipe, wildcards).steps)


def current(recipe, wildcards):
    found = recipe(**{key: value for key, value in wildcards.items() if key != "digest"})
    if wildcards.digest not in found.path:
        raise ValueError(f"With today's settings and revisions, that file is named {found.path}.")
    return found


def only_step(settings):
    return json.dumps({"job": {"settings": settings}})


def drawing(function, **settings):
    """The steps of a job that calls `function(page, runs, **settings)`, to draw from the runs that are its inputs."""
    styles = {
        key: {"told_k": False}
        | {part: method[part] for part in ("label", "told_k", "colour", "marker") if part in method}
        for key, method in config["methods"].items()
    }
    page = {"folder": RESULTS, "scale": config["scale"], "methods": styles}
    # In a function, since Snakemake would read the braces of a plain string as wildcards.
    return lambda wildcards: only_step({"function": function, "page": page, "settings": settings})


def corpus_labels(studies):
    return {name: config["corpora"][study["corpus"]]["label"] for name, study in studies.items() if "corpus" in study}


def shown(part, *names):
    """The figures and tables of one part of the talk, marked for `snakemake --report`."""
    paths = [Path(RESULTS, "figures" if name.endswith(".png") else "tables", name) for name in names]
    return [report(str(path), caption=caption_of(path), category=part) for path in paths]


def caption_of(path):
    """Each output has the caption of its own name. Another corpus's news tables share the usual ones'."""
    return f"../report/{path.stem.replace(f'news_{NEWS_CORPUS}', 'news', 1)}.rst"
