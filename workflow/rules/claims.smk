CLAIMS_PAGE = plan.drawing(
    "claims",
    "claims.table:draw",
    GEOMETRY + SIMULATIONS + NEWS + STREAMING + GENERALIZED + INTERACTIONS,
    corpus=NEWS_CORPUS,
    streaming_corpora=STREAMING_CORPORA,
)


rule claims:
    """Each claim of the talk, with a verdict computed from the runs."""
    input:
        CLAIMS_PAGE.inputs,
    output:
        CLAIMS_PAGE.output,
        shown("claims", "claims.csv", "claims.md"),
    log:
        f"build/logs/{plan.results}/claims.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(CLAIMS_PAGE),
    shell:
        RUN
