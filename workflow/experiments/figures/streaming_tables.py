"""The talk's two tables of streaming and distributed matching, and SDDM on a cluster."""

import pandas as pd

from experiments.figures.page import Page
from experiments.phrases import duration, rounded, timing_note
from experiments.streaming.summary import PROJECTED_CORES, means, projected_seconds
from experiments.tidy import Runs, machine

_CLUSTER = "benchmark-sddm_cluster"
_ONE_CORE = {"dtm", "frequencies"}
_SCORING = (
    "Whole speeches are held out in every period, and each passage is scored by document completion with its own "
    "period's topics. SDM and SDDM have then seen no later period; the other methods have seen them all. Topics, "
    "NPMI and diversity are of the last period. The talk scored otherwise, so compare orderings and ratios."
)


def comparison(
    page: Page,
    name: str,
    title: str,
    parts: dict[str, tuple[pd.DataFrame, str]],
    reference: pd.DataFrame,
    original: str,
) -> None:
    blocks: list[str | pd.DataFrame] = []
    frames = []
    for heading, (rows, data) in parts.items():
        table = means(rows).assign(run=rows.groupby(["method", "published"]).run.agg(list))
        table = table.reset_index().rename(columns={"found": "topics", "threads": "cores"})
        table.loc[table.method.isin(_ONE_CORE), "cores"] = 1
        floor = table.perplexity[table.method == "frequencies"].min()
        table["label"] = [method_label(page, *key) for key in zip(table.method, table.published, strict=True)]
        notes = [
            f"{label} scores worse than word frequencies, so it is no fair rival here."
            for label in table.label[table.perplexity > floor]
        ]
        extra = {"NPMI": table.npmi.map("{:.3f}".format), "Diversity": table.diversity.map("{:.2f}".format)}
        note = " ".join([f"Means over {rows.seed.nunique()} seed(s).", *notes, timing_note(rows)])
        blocks += [f"## {heading}\n\nMeasured on: {data}.", _shown(table).assign(**extra), note]
        table = table.join(reference.add_prefix("published_"), on="method").rename(
            columns={"published": "published_settings"}
        )
        frames.append(table.assign(method=table.label, data=data).drop(columns="label"))
    page.csv(name, pd.concat(frames).assign(published_data=original, scale=page.scale))
    talk = _shown(reference.assign(label=reference.index.str.upper()))
    blocks += [f"## Published\n\nThe talk's table, on: {original}.", talk, _SCORING]
    page.markdown(name, title, *blocks, runs=[run for rows, _ in parts.values() for run in rows.run])


def method_label(page: Page, method: str, as_published: bool) -> str:
    if method in ("sdm", "dm", "sddm"):
        return f"{page.label(method)}, {'published settings' if as_published else 'our defaults'}"
    if method.endswith("_topic_model"):
        return page.label(method)
    return (
        page.label(method)
        + (", told K" if page.methods[method]["told_k"] else "")
        + ("" if method == "dtm" else ", pooled")
    )


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Method": table.label,
            "Perplexity": table.perplexity.map(rounded),
            "Time": table.seconds.map(duration),
            "Topics": table.topics.map(rounded),
            "Cores": table.cores.map(rounded),
        }
    )


def cluster(page: Page, runs: Runs) -> None:
    run = runs[_CLUSTER]
    measured, alone = pd.DataFrame(run["rows"]).assign(kind="measured"), run["rows"][-1]
    projected = pd.DataFrame(
        {"n_documents": alone["n_documents"], "n_workers": cores, "seconds": projected_seconds(alone, cores)}
        for cores in PROJECTED_CORES
    ).assign(kind="projection")
    table = pd.concat([measured, projected])
    page.csv("streaming_scale", table.assign(run=_CLUSTER, data=run["data"], scale=page.scale))
    shown = {
        "Kind": table.kind,
        "Documents": table.n_documents.map(rounded),
        "Workers": table.n_workers,
        "Time": table.seconds.map(duration),
        "Coordinator's peak (GB)": table.coordinator_gigabytes.map(rounded),
        "A worker's peak (GB)": table.worker_gigabytes.map(rounded),
        "Topics found": table.found.map(rounded),
        "Topics planted": table.n_topics.map(rounded),
    }
    shares = run["figures"]["sddm"]
    page.markdown(
        "streaming_scale",
        "SDDM on a Dask cluster",
        f"{run['data']}. Workers have one thread each and read their own files. Machine: {machine(run)}.",
        pd.DataFrame(shown),
        f"A period is matched while the next ones' shards are fitted. So a lone worker waited for only "
        f"{shares['serial_share']:.1%} of the time: the serial share. Beside it, the matching kept a core busy for "
        f"{shares['matching_share']:.1%} of the time, and Dask's scheduler for {shares['scheduling_share']:.1%}. More "
        "workers do not shorten those two. A projection takes the longer of their sum and the local fits, spread over "
        f"its cores in waves of the {alone['n_shards']} shards, and adds the wait. It assumes that the network and the "
        "disks keep up, and was not measured.",
        runs=[_CLUSTER],
    )
