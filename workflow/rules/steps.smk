# download → corpus → fit → score. The other rule files draw the scored runs as figures and tables.
# Each file's name ends in a digest of its settings and revisions, which settings.smk works out.


wildcard_constraints:
    study=one_of(SCORED),
    method=one_of(config["methods"]),
    data=one_of([*config["corpora"], "simulated"]),
    table=one_of(TIMED_TABLES),
    seed=r"\d+",


rule download:
    """Fetch a pinned file from the mirror or its public address, and check it."""
    output:
        "build/downloads/{digest}/{file}",
    log:
        "build/logs/downloads/{file}.{digest}.log",
    wildcard_constraints:
        digest=not_stored("build/downloads/*/[!.]*", "download"),
    conda:
        ENVIRONMENT
    params:
        function="download:fetch",
        steps=lambda wildcards: only_step(recipes.download_settings(config, wildcards.file, MIRROR)),
    shell:
        RUN


rule copy_favorita:
    """Take a file that Kaggle gives only to account holders from the folder that the user supplies."""
    output:
        "build/favorita/{digest}/{file}",
    log:
        "build/logs/downloads/{file}.{digest}.log",
    wildcard_constraints:
        digest=not_stored("build/favorita/*/[!.]*", "download"),
    conda:
        ENVIRONMENT
    params:
        function="download:copy",
        steps=lambda wildcards: only_step({"folder": str(favorita_folder())}),
    shell:
        RUN


rule corpus:
    """Training and test counts: of a real corpus, or of each point of a simulated sweep."""
    input:
        inputs_of(corpus_recipe),
    output:
        "build/corpora/{corpus}.{digest}.npz",
    log:
        "build/logs/corpora/{corpus}.{digest}.log",
    wildcard_constraints:
        digest=not_stored("build/corpora/*.npz", "download", "corpus"),
    priority: 2
    conda:
        ENVIRONMENT
    params:
        function="corpora:build",
        steps=steps_of(corpus_recipe),
    shell:
        RUN


# A rule that takes every core runs alone. The fits go ahead of the scores, which then run side by side; otherwise
# each score would follow its fit, and leave the other cores idle.
rule fit:
    """One method's topics, for one study and seed."""
    input:
        inputs_of(fit_recipe),
    output:
        "build/fits/{study}-{method}-{data}-seed{seed}.{digest}.npz",
    log:
        "build/logs/fits/{study}-{method}-{data}-seed{seed}.{digest}.log",
    wildcard_constraints:
        digest=not_stored("build/fits/*.npz", "download", "corpus", "fit"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: EVERY_CORE
    params:
        function="fit:store_fits",
        steps=steps_of(fit_recipe),
    shell:
        RUN


rule score:
    """The one evaluator's scores of those topics, stored as a run."""
    input:
        inputs_of(score_recipe),
    output:
        Path(RUNS, "{study}-{method}-{data}-seed{seed}.{digest}.json"),
    log:
        Path(LOGS, "{study}-{method}-{data}-seed{seed}.{digest}.log"),
    wildcard_constraints:
        digest=not_stored(f"{RUNS}/*.json", "download", "corpus", "fit", "score"),
    conda:
        ENVIRONMENT
    params:
        function="score:score_fits",
        steps=steps_of(score_recipe),
    shell:
        RUN


rule times:
    """Every method of one table, timed in one job."""
    input:
        inputs_of(times_recipe),
    output:
        Path(RUNS, "times-{table}-{data}.{digest}.json"),
    log:
        Path(LOGS, "times-{table}-{data}.{digest}.log"),
    wildcard_constraints:
        digest=not_stored(f"{RUNS}/times-*.json", "download", "corpus", "times"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: EVERY_CORE
    params:
        function="fit:time_table",
        steps=steps_of(times_recipe),
    shell:
        RUN


rule template:
    """A Gibbs sampler's fit of a real corpus, from which semi-synthetic documents are drawn."""
    input:
        inputs_of(template_recipe),
    output:
        "build/templates/{corpus}.{digest}.npz",
    log:
        "build/logs/templates/{corpus}.{digest}.log",
    wildcard_constraints:
        digest=not_stored("build/templates/*.npz", "download", "corpus", "template"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: EVERY_CORE
    params:
        function="talk_scale.template:store",
        steps=steps_of(template_recipe),
    shell:
        RUN


rule study:
    """A picture, a proposition or an experiment that fits and measures for itself."""
    input:
        inputs_of(study_recipe),
    output:
        Path(RUNS, "{part}-{name}.{digest}.json"),
    log:
        Path(LOGS, "{part}-{name}.{digest}.log"),
    wildcard_constraints:
        part=UNTIMED_PARTS,
        digest=not_stored(f"{RUNS}/*.json", "download", "corpus", "study"),
    conda:
        ENVIRONMENT
    params:
        function=lambda wildcards: f"{study_design(wildcards.part, wildcards.name)[0]}:measure",
        steps=steps_of(study_recipe),
    shell:
        RUN


use rule study as timed_study with:
    wildcard_constraints:
        part=TIMED_PARTS,
        digest=not_stored(f"{RUNS}/*.json", "download", "corpus", "template", "timed_study"),
    priority: 1
    threads: EVERY_CORE


for timed_table in TIMED_TABLES:

    rule:
        name:
            f"times_{timed_table}"
        input:
            times_run(timed_table),
