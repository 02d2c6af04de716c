# Another corpus gets tables of its own, beside the committed ones.
NEWS_NAME = "news" if plan.news_corpus == plan.scale["news"]["corpus"] else f"news_{plan.news_corpus}"
NEWS_CORPUS = {"key": plan.news_corpus, "label": config["corpora"][plan.news_corpus]["label"]}
NEWS_PAGE = plan.drawing(
    NEWS_NAME, "figures.news:draw", NEWS, stem=NEWS_NAME, corpus=NEWS_CORPUS, themes=plan.scale["news"]["themes"]
)


rule news:
    """The talk's New York Times tables, on the scale's news corpus."""
    input:
        NEWS_PAGE.inputs,
    output:
        NEWS_PAGE.output,
        shown("news", f"{NEWS_NAME}.csv", f"{NEWS_NAME}.md", f"{NEWS_NAME}_topics.csv", f"{NEWS_NAME}_topics.md"),
    log:
        f"build/logs/{plan.results}/news.log",
    conda:
        ENVIRONMENT
    params:
        job=as_param(NEWS_PAGE),
    shell:
        RUN
