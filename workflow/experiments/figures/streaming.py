"""The `streaming` target."""

from experiments import published
from experiments.figures import matchings, sizes, spheres, stories, streaming_tables
from experiments.figures.page import Page
from experiments.streaming.summary import describe, finer_settings, scores
from experiments.tidy import Runs


def draw(page: Page, runs: Runs, *, corpora: dict[str, str]) -> None:
    tables = {name: scores(runs, name) for name in ("years", "subset", "groups")}
    # DTM is too slow to time again whenever `TopicModel` changes, so that is shown only in the sweep of sizes.
    tables["subset"] = tables["subset"].query("method != 'sdm_topic_model'")
    data = {name: describe(rows, corpora[name]) for name, rows in tables.items()}
    data["groups"] += f", {tables['groups'].n_groups.iloc[0]} groups"
    over_time = {"All periods": "years", "The subset that DTM can finish": "subset"}
    for name, title, parts, reference, original in (
        ("years", "Topics over time", over_time, published.STREAMING, published.EARLY_JOURNALS),
        ("groups", "Topics over time and groups", {"Measured": "groups"}, published.DISTRIBUTED, published.WIKIPEDIA),
    ):
        shown = {heading: (tables[key], data[key]) for heading, key in parts.items()}
        streaming_tables.comparison(page, f"streaming_{name}", title, shown, reference, original)
    streaming_tables.cluster(page, runs)
    sizes.against_dtm(page, runs, f"{corpora['years']}, and subsets of them")
    sizes.across_shards(page, runs, corpora["shards"])

    real = runs["streaming-polytopes"]
    spheres.polytopes(page, real, corpora["polytopes"])
    spheres.drift(page, real, corpora["polytopes"])
    spheres.beta_process(page, runs["streaming-beta_process"], runs.settings("streaming-beta_process"))
    matchings.over_time(page, real["over_time"], corpora["polytopes"])
    matchings.across_groups(page, real["across_groups"], corpora["polytopes"])
    finer = f"{corpora['story']}; {finer_settings(runs)}"
    stories.draw(page, "health_topic", page.label("sdm"), runs["streaming-story"]["finer"], finer)
    ours = (
        f"{corpora['trend']}; fit_topics with its defaults, which is our method and not the talk's. Where a period "
        "says little on the subject, the words shown are borrowed from the others, if they were in use by then"
    )
    stories.draw(page, "health_topic_ours", "our own default trends", runs["streaming-trend"]["story"], ours)
    dtm = tables["subset"].query("method == 'dtm'").iloc[0]
    stories.draw(page, "dtm_topic", page.label("dtm"), dtm.story, data["subset"])
