GEOMETRY = study_runs("geometry", SCALE["geometry"])


rule geometry:
    """The pictures of the algorithms, and the propositions by simulation."""
    input:
        GEOMETRY,
    output:
        f"{DRAWN}/geometry",
        shown(
            "geometry",
            "polytope.png",
            "gdm_steps.png",
            "first_cone.png",
            "cones_and_sphere.png",
            "mean_shift_and_outliers.png",
            "cosac_iterations.png",
            "coverage.png",
            "subspace.png",
            "consistency.png",
        ),
    log:
        f"{LOGS}/geometry.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.geometry:draw"),
    shell:
        RUN
