# download → corpus → fit → score. polytopic.experiments.plan says which files each step makes, and from what.

# `workflow.cores` raises without --cores, which `snakemake --report` has no other use for.
EVERY_CORE = workflow.resource_settings.cores or 1


rule download:
    output:
        "{path}",
    log:
        "build/logs/{path}.log",
    wildcard_constraints:
        path=pending("download"),
    conda:
        ENVIRONMENT
    params:
        job=job_json,
    shell:
        RUN


use rule download as corpus with:
    input:
        job_inputs,
    wildcard_constraints:
        path=pending("corpus"),
    priority: 2


# A rule that takes every core runs alone, as a timed one must. The fits go ahead of the scores, which then run side
# by side; otherwise each score would follow its fit, and leave the other cores idle.
use rule download as fit with:
    input:
        job_inputs,
    wildcard_constraints:
        path=pending("fit"),
    priority: 1
    threads: EVERY_CORE


use rule download as score with:
    input:
        job_inputs,
    wildcard_constraints:
        path=pending("score"),


use rule download as study with:
    input:
        job_inputs,
    wildcard_constraints:
        path=pending("study"),


use rule download as timed_study with:
    input:
        job_inputs,
    wildcard_constraints:
        path=pending("timed_study"),
    priority: 1
    threads: EVERY_CORE
