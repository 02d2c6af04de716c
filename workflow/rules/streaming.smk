STREAMING_CORPORA = corpus_labels(plan.scale["streaming"]["tables"] | plan.scale["streaming"]["studies"])
STREAMING_PAGE = plan.drawing("streaming", "figures.streaming:draw", STREAMING, corpora=STREAMING_CORPORA)


rule streaming:
    """Topics over time and across groups: SDM, DM and SDDM."""
    input:
        STREAMING_PAGE.inputs,
    output:
        STREAMING_PAGE.output,
        shown(
            "streaming",
            "polytopes_over_time.png",
            "drift_on_sphere.png",
            "beta_process.png",
            "matching_over_time.png",
            "matching_across_groups.png",
            "dtm_topic.png",
            "health_topic.png",
            *expand("streaming_{table}.{kind}", table=["years", "groups", "scale"], kind=["csv", "md"]),
        ),
    log:
        f"build/logs/{plan.results}/streaming.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(STREAMING_PAGE),
    shell:
        RUN
