GRAPH_FILTERS_PAGE = plan.drawing(
    "graph_filters",
    "figures.graph_filters:draw",
    GRAPH_FILTERS,
    targets=plan.scale["graph_filters"].get("targets", {}),
)


rule graph_filters:
    """The UPS classifier on a planted graph and on digits."""
    input:
        GRAPH_FILTERS_PAGE.inputs,
    output:
        GRAPH_FILTERS_PAGE.output,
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
        f"build/logs/{plan.results}/graph_filters.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(GRAPH_FILTERS_PAGE),
    shell:
        RUN
