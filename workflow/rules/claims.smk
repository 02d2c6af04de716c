SLIDES = Path(workflow.basedir, "workflow/report/slides.yaml")
CLAIMS = [
    *GEOMETRY,
    *SIMULATIONS,
    *NEWS,
    *STREAMING,
    *TALK_SCALE,
    *GENERALIZED,
    *INTERACTIONS,
    *MULTILEVEL,
    *GRAPH_FILTERS,
    *study_runs("causes", SCALE["causes"]),
    *study_runs("benchmark", ["sdm_dtm"]),
]


rule claims:
    """Each claim of the talk, with a verdict and the cause of any failure, computed from the runs."""
    input:
        CLAIMS,
        SLIDES,
    output:
        f"{DRAWN}/claims",
        shown("claims", "claims.csv", "claims.md"),
    log:
        f"{LOGS}/claims.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("claims.table:draw", slides=str(SLIDES), corpus=NEWS_LABEL, streaming_corpora=STREAMING_CORPORA),
    shell:
        RUN


# Only the full scale's results are committed, so only its gallery is the front page.
GALLERY = "results/README.md" if RESULTS == "results/full" else f"{RESULTS}/README.md"


rule gallery:
    """The talk's slides in order, each beside our figures, tables and verdicts."""
    input:
        SLIDES,
        sorted(SLIDES.parent.glob("*.rst")),
        rules.geometry.output,
        rules.simulations.output,
        rules.news.output,
        rules.streaming.output,
        rules.talk_scale.output,
        rules.generalized_gdm.output,
        rules.interactions.output,
        rules.multilevel.output,
        rules.graph_filters.output,
        rules.claims.output,
    output:
        f"{DRAWN}/gallery",
        GALLERY,
    log:
        f"{LOGS}/gallery.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.gallery:draw", slides=str(SLIDES), path=GALLERY, news=NEWS_NAME),
    shell:
        RUN
