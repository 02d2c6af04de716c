INTERACTIONS_PAGE = plan.drawing("interactions", "figures.interactions:draw", INTERACTIONS)


rule interactions:
    """MiFM on genetics, retail sales and planted interactions."""
    input:
        INTERACTIONS_PAGE.inputs,
    output:
        INTERACTIONS_PAGE.output,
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
        f"build/logs/{plan.results}/interactions.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(INTERACTIONS_PAGE),
    shell:
        RUN
