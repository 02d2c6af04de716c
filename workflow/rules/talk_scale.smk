TALK_SCALE = study_runs("talk_scale", SCALE["talk_scale"])


rule talk_scale:
    """The gaps between the methods on semi-synthetic corpora, up to the talk's own sizes."""
    input:
        TALK_SCALE,
    output:
        f"{DRAWN}/talk_scale",
        shown("talk_scale", "gaps_against_size.png", "planted_theme.png", "talk_scale.csv", "talk_scale.md"),
    log:
        f"{LOGS}/talk_scale.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.talk_scale:draw", corpora=corpus_labels(SCALE["talk_scale"])),
    shell:
        RUN
