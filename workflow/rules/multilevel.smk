MULTILEVEL = study_runs("multilevel", ["simulation", "growth", "speakers"])


rule multilevel:
    """Multilevel Wasserstein means on simulated groups and on speakers."""
    input:
        MULTILEVEL,
    output:
        f"{DRAWN}/multilevel",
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
        f"{LOGS}/multilevel.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing(
            "figures.multilevel:draw",
            targets=SCALE["multilevel"].get("targets", {}),
            corpus=corpus_labels(SCALE["multilevel"])["speakers"],
        ),
    shell:
        RUN
