CLAIMS_PAGE = plan.drawing(
    "claims",
    "claims.table:draw",
    GEOMETRY + SIMULATIONS + NEWS + STREAMING + GENERALIZED + INTERACTIONS + MULTILEVEL + GRAPH_FILTERS,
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


SLIDES = Path(workflow.basedir, "workflow/report/slides.yaml")
# Only the full scale's results are committed, so only its gallery is the front page.
GALLERY = "results/README.md" if config["scale"] == "full" else f"{plan.results}/README.md"
GALLERY_PAGE = plan.drawing("gallery", "figures.gallery:draw", [], slides=str(SLIDES), path=GALLERY, news=NEWS_NAME)


rule gallery:
    """The talk's slides in order, each beside our figures, tables and verdicts."""
    input:
        SLIDES,
        sorted(SLIDES.parent.glob("*.rst")),
        rules.geometry.output,
        rules.simulations.output,
        rules.news.output,
        rules.streaming.output,
        rules.generalized_gdm.output,
        rules.interactions.output,
        rules.multilevel.output,
        rules.graph_filters.output,
        rules.claims.output,
    output:
        GALLERY_PAGE.output,
        GALLERY,
    log:
        f"build/logs/{plan.results}/gallery.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(GALLERY_PAGE),
    shell:
        RUN
