GEOMETRY_PAGE = plan.drawing("geometry", "figures.geometry:draw", GEOMETRY)


rule geometry:
    """The pictures of the algorithms, and the propositions by simulation."""
    input:
        GEOMETRY_PAGE.inputs,
    output:
        GEOMETRY_PAGE.output,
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
        f"build/logs/{plan.results}/geometry.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(GEOMETRY_PAGE),
    shell:
        RUN
