GENERALIZED = study_runs("generalized", ["triangles"]) + study_runs("alpha", SCALE["generalized_gdm"]["sweep"]["seeds"])


rule generalized_gdm:
    """Generalized GDM's triangles, and its error against α."""
    input:
        GENERALIZED,
    output:
        f"{DRAWN}/generalized_gdm",
        shown("generalized_gdm", "generalized_triangles.png", "error_against_alpha.png", "error_against_alpha.csv"),
    log:
        f"{LOGS}/generalized_gdm.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.generalized:draw"),
    shell:
        RUN
