GENERALIZED_PAGE = plan.drawing("generalized_gdm", "figures.generalized:draw", GENERALIZED)


rule generalized_gdm:
    """Generalized GDM's triangles, and its error against α."""
    input:
        GENERALIZED_PAGE.inputs,
    output:
        GENERALIZED_PAGE.output,
        shown("generalized_gdm", "generalized_triangles.png", "error_against_alpha.png", "error_against_alpha.csv"),
    log:
        f"build/logs/{plan.results}/generalized_gdm.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(GENERALIZED_PAGE),
    shell:
        RUN
