# download → corpus → fit → score. polytopic.experiments.plan says which files each step makes, and from what.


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


# A rule that takes every core runs alone, as a timed one must.
use rule download as fit with:
    input:
        job_inputs,
    wildcard_constraints:
        path=pending("fit"),
    threads: workflow.cores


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
    threads: workflow.cores
