BENCHMARKS = study_runs("benchmark", SCALE["benchmarks"])


rule benchmarks:
    """Speed, accuracy and memory against their targets."""
    input:
        BENCHMARKS,
        rules.labels.output,
    output:
        f"{DRAWN}/benchmarks",
        shown("benchmarks", "benchmarks.csv", "benchmarks.md", "perplexity_against_time.png", "topic_model_topics.md"),
    log:
        f"{LOGS}/benchmarks.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing(
            "figures.benchmarks:draw", targets=SCALE.get("targets", {}), corpora=corpus_labels(SCALE["benchmarks"])
        ),
    shell:
        RUN


for benchmark_name, benchmark_run in zip(SCALE["benchmarks"], BENCHMARKS):

    rule:
        name:
            f"benchmark_{benchmark_name}"
        input:
            benchmark_run,
