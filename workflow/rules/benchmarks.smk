BENCHMARKS_PAGE = plan.drawing(
    "benchmarks",
    "figures.benchmarks:draw",
    list(BENCHMARKS.values()),
    targets=plan.scale.get("targets", {}),
    corpora=corpus_labels(plan.scale["benchmarks"]),
)


rule benchmarks:
    """Speed, accuracy and memory against their targets."""
    input:
        BENCHMARKS_PAGE.inputs,
    output:
        BENCHMARKS_PAGE.output,
        shown("benchmarks", "benchmarks.csv", "benchmarks.md", "perplexity_against_time.png", "topic_model_topics.md"),
    log:
        f"build/logs/{plan.results}/benchmarks.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(BENCHMARKS_PAGE),
    shell:
        RUN


for benchmark_name, benchmark_run in BENCHMARKS.items():

    rule:
        name:
            f"benchmark_{benchmark_name}"
        input:
            benchmark_run,
