rule labels:
    """Agreement with people's labels against time, for ours, other models of words, and sentence embeddings."""
    input:
        study_runs("benchmark", ["labels"]),
    output:
        f"{DRAWN}/labels",
        shown("benchmarks", "labels_against_time.png", "labels.csv", "labels.md"),
    log:
        f"{LOGS}/labels.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.labels:draw"),
    shell:
        RUN
