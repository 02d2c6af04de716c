STREAMING = [
    *scored_runs(*expand("streaming_{table}", table=SCALE["streaming"]["tables"])),
    *study_runs("streaming", SCALE["streaming"]["studies"]),
    *study_runs("causes", ["shards"]),
    *study_runs("benchmark", ["sdm_burst", "sddm_cluster"]),
    times_run("streaming_groups"),
    # No claim rests on these tables' times, and DTM is slow, so they are timed only on request.
    *if_stored(times_run("streaming_years"), times_run("streaming_subset")),
]
STREAMING_CORPORA = corpus_labels(
    SCALE["streaming"]["tables"] | SCALE["streaming"]["studies"] | SCALE["causes"] | SCALE["benchmarks"]
)


rule streaming:
    """Topics over time and across groups: SDM, DM and SDDM."""
    input:
        STREAMING,
    output:
        f"{DRAWN}/streaming",
        shown(
            "streaming",
            "polytopes_over_time.png",
            "drift_on_sphere.png",
            "beta_process.png",
            "matching_over_time.png",
            "matching_across_groups.png",
            "dtm_topic.png",
            "health_topic.png",
            "health_topic_ours.png",
            "sdm_against_size.png",
            "shard_size.png",
            *expand("streaming_{table}.{kind}", table=["years", "groups", "scale"], kind=["csv", "md"]),
        ),
    log:
        f"{LOGS}/streaming.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.streaming:draw", corpora=STREAMING_CORPORA),
    shell:
        RUN
