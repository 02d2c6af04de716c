GRAPH_FILTERS = study_runs("graph_filters", ["planted", "digits"])


rule graph_filters:
    """The UPS classifier on a planted graph and on digits."""
    input:
        GRAPH_FILTERS,
    output:
        f"{DRAWN}/graph_filters",
        shown(
            "graph_filters",
            "planted_graph.png",
            "planted_graph_scores.png",
            "planted_graph_scores.csv",
            "digits_graph.png",
            "digits.csv",
            "graph_filters.md",
        ),
    log:
        f"{LOGS}/graph_filters.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.graph_filters:draw", targets=SCALE["graph_filters"].get("targets", {})),
    shell:
        RUN
