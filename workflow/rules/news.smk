NEWS = [*scored_runs("news"), times_run("news")]
NEWS_LABEL = config["corpora"][NEWS_CORPUS]["label"]
# Another corpus gets tables of its own, beside the committed ones.
NEWS_NAME = "news" if NEWS_CORPUS == SCALE["news"]["corpus"] else f"news_{NEWS_CORPUS}"


rule news:
    """The talk's New York Times tables, on the scale's news corpus."""
    input:
        NEWS,
    output:
        f"{DRAWN}/{NEWS_NAME}",
        shown("news", f"{NEWS_NAME}.csv", f"{NEWS_NAME}.md", f"{NEWS_NAME}_topics.csv", f"{NEWS_NAME}_topics.md"),
    log:
        f"{LOGS}/news.log",
    conda:
        ENVIRONMENT
    params:
        function="figures.page:draw",
        steps=drawing("figures.news:draw", stem=NEWS_NAME, corpus=NEWS_LABEL, themes=SCALE["news"]["themes"]),
    shell:
        RUN
