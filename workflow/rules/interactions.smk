INTERACTIONS = [
    *study_runs("genetics", SCALE["interactions"]["genetics"]["methods"]),
    *study_runs("planted", SCALE["interactions"]["planted"]["kinds"]),
    *study_runs("retail", [retail_data()]),
]


onstart:
    if retail_data() == "simulated":
        logger.warning(
            "The Favorita folder is not supplied, so the retail figure uses simulated sales. To use Favorita, "
            f"put {' and '.join(config['favorita_files'])} in a folder and give `--config favorita=FOLDER`."
        )


rule interactions:
    """MiFM on genetics, retail sales and planted interactions."""
    input:
        INTERACTIONS,
    output:
        f"{DRAWN}/interactions",
        shown(
            "interactions",
            "genetics.csv",
            "genetics.md",
            "retail.png",
            "hypergraph.png",
            "planted_interactions.png",
            "planted_interactions.csv",
        ),
    log:
        f"{LOGS}/interactions.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.interactions:draw"),
    shell:
        RUN
