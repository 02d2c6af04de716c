SIMULATIONS = [*scored_runs(*SCALE["simulations"]), times_run("run_time")]


rule simulations:
    """Every method on simulated corpora."""
    input:
        SIMULATIONS,
    output:
        f"{DRAWN}/simulations",
        shown(
            "simulations",
            "document_length.png",
            "number_of_topics.png",
            "corpus_size.png",
            "run_time.png",
            "simulations.csv",
        ),
    log:
        f"{LOGS}/simulations.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.simulations:draw"),
    shell:
        RUN
