MULTILEVEL_PAGE = plan.drawing(
    "multilevel",
    "figures.multilevel:draw",
    MULTILEVEL,
    targets=plan.scale["multilevel"].get("targets", {}),
    corpus=corpus_labels(plan.scale["multilevel"])["speakers"],
)


rule multilevel:
    """Multilevel Wasserstein means on simulated groups and on speakers."""
    input:
        MULTILEVEL_PAGE.inputs,
    output:
        MULTILEVEL_PAGE.output,
        shown(
            "multilevel",
            "multilevel_simulation.png",
            "multilevel_simulation.csv",
            "multilevel_simulation.md",
            "multilevel_time.png",
            "multilevel_time.csv",
            "multilevel_speakers.png",
            "multilevel_speakers.md",
        ),
    log:
        f"build/logs/{plan.results}/multilevel.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(MULTILEVEL_PAGE),
    shell:
        RUN
