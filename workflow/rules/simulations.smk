SIMULATIONS_PAGE = plan.drawing("simulations", "figures.simulations:draw", SIMULATIONS)


rule simulations:
    """Every method on simulated corpora."""
    input:
        SIMULATIONS_PAGE.inputs,
    output:
        SIMULATIONS_PAGE.output,
        shown(
            "simulations",
            "document_length.png",
            "number_of_topics.png",
            "corpus_size.png",
            "run_time.png",
            "simulations.csv",
        ),
    log:
        f"build/logs/{plan.results}/simulations.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(SIMULATIONS_PAGE),
    shell:
        RUN
