"""The `labels` target."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from experiments.benchmarks.labels import totals
from experiments.figures.marks import legend_below, log_axis
from experiments.figures.page import Page
from experiments.figures.seeds import mean_and_range
from experiments.phrases import rounded
from experiments.tidy import Runs

_RUN = "benchmark-labels"
_OURS: dict[str, tuple[str, dict[str, Any]]] = {
    "given": ("Ours, K given", {}),
    "found": ("Ours, K found", {"marker": "o", "markerfacecolor": "white"}),
    "themes": ("Ours, K found and cut into themes", {"marker": "o"}),
    "embedded": ("Ours with embeddings, K given", {"marker": "P"}),
}
_ON_SAMPLES = {
    "words": "Ours from words",
    "embeddings": "Ours with embeddings",
    "bertopic": "BERTopic, defaults",
    "bertopic_reassigned": "BERTopic, outliers reassigned",
    "words_given": "Ours from words, K given",
    "embeddings_given": "Ours with embeddings, K given",
    "k_means": "k-means on the embeddings, K given",
}
_SAMPLES = (
    "Each sample is drawn from its corpus's largest classes. Agreement here is the adjusted mutual information (AMI), "
    "which is 0 for chance. Documents without shares, and BERTopic's outliers, count as one more group. All methods "
    "get the same embeddings. Their time is the sample's part, by letters, of the time to embed its whole corpus."
)
_METHOD = (
    "Agreement is the normalised mutual information (NMI) between the labels and each document's largest topic, theme "
    "or cluster. Rivals are told the number of classes. Times are from raw text, after a warm-up, in one job."
)


def draw(page: Page, runs: Runs) -> None:
    rows, n_seeds = pd.DataFrame(runs[_RUN]["rows"]), len(runs.settings(_RUN)["seeds"])
    data, compared = f"{runs[_RUN]['data']}. {n_seeds} seed(s).", rows[rows.method != "asked"]
    names = {key: _OURS[key][0] if key in _OURS else page.label(key) for key in compared.method.unique()}
    _plot(page, compared, names, data)
    page.csv("labels", rows.assign(data=data, scale=page.scale, run=_RUN))

    def table(column: str, cell: Any, **last: pd.Series) -> pd.DataFrame:
        cells = compared.pivot_table(column, "method", "corpus", cell, sort=False).assign(**last)
        return cells.rename(index=names).reset_index()

    overall, asked = totals(rows), rows[rows.method == "asked"]
    cells = asked.nmi.map("{:.3f}".format) + asked.largest.map(" ({:.0%})".format)
    sweep = asked.assign(cell=cells).pivot_table("cell", "multiple", "corpus", "first", sort=False)
    sizes = rows.groupby("corpus", sort=False)[["documents", "classes"]].first()
    page.markdown(
        "labels",
        "Agreement with people's labels",
        f"{data} {_METHOD}",
        sizes.reset_index(),
        *_samples(pd.DataFrame(runs[_RUN]["samples"])),
        "## Whole corpora: agreement\n\nCells are the mean and range over seeds.",
        table("nmi", mean_and_range, mean=overall.nmi.map("{:.3f}".format)),
        "## Whole corpora: seconds",
        table("seconds", lambda times: rounded(times.mean()), total=overall.seconds.map(rounded)),
        "## Whole corpora: groups that hold a document",
        table("groups", lambda groups: mean_and_range(groups, 0)),
        "## Other numbers of topics\n\nOur NMI on the first seed, and the part of the documents in the largest topic.",
        sweep.rename(index="{:g}".format).rename_axis("K ÷ classes").reset_index(),
    )


def _samples(rows: pd.DataFrame) -> list[str | pd.DataFrame]:
    rows = rows[rows.method.isin(_ON_SAMPLES)].assign(whole=lambda own: own.seconds + own.embedding)

    def table(column: str, digits: int, index: list[str], columns: str) -> pd.DataFrame:
        means = rows.pivot_table(column, index, columns, sort=False)
        cells = means.map(lambda value: "" if pd.isna(value) else f"{value:.{digits}f}").reset_index()
        ordered = cells.sort_values("method", key=lambda names: names.map(list(_ON_SAMPLES).index), kind="stable")
        return ordered.replace({"method": _ON_SAMPLES}).rename(columns=str)

    return [
        f"## Samples: agreement, by the number of documents\n\n{_SAMPLES}",
        table("ami", 3, ["method"], "documents"),
        "## Samples: seconds from the texts",
        table("whole", 2, ["method"], "documents"),
        "## Samples: groups found",
        table("groups", 0, ["method"], "documents"),
        "## Samples: agreement in each corpus",
        table("ami", 2, ["method", "documents"], "corpus"),
    ]


def _plot(page: Page, rows: pd.DataFrame, names: dict[str, str], data: str) -> None:
    parts = {str(corpus): own for corpus, own in rows.groupby("corpus", sort=False)}
    if len(parts) > 1:
        parts["All: mean NMI, total time"] = pd.concat(totals(own) for _, own in rows.groupby("seed")).reset_index()
    figure = Figure(figsize=(9, 3.2 * (n_rows := -(-len(parts) // 3))))
    for place, (title, own) in enumerate(parts.items(), start=1):
        axes = figure.add_subplot(n_rows, min(3, len(parts)), place)
        for key, runs in own.groupby("method", sort=False):
            style = page.style("topic_model") | _OURS[str(key)][1] if key in _OURS else page.style(str(key))
            errors = [[abs(end - runs.nmi.mean())] for end in (runs.nmi.min(), runs.nmi.max())]
            size = 12 if key == "given" else 6
            axes.errorbar(runs.seconds.mean(), runs.nmi.mean(), errors, ls="", ms=size, label=names[str(key)], **style)
        axes.set(title=title, xlabel="seconds", ylabel="NMI")
        log_axis(axes, "x")
    legend_below(figure, 4)
    page.figure("labels_against_time", figure, "Agreement with labels against time", f"{data} {_METHOD}")
