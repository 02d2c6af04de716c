"""Why the claims of the talk's news table fail, where they do. `table` has that table's means, by method."""

import pandas as pd

from experiments.claims.verdict import cause
from experiments.phrases import duration, listed
from experiments.tidy import Runs

_ALIKE = 1.2  # Two numbers of topics are about the same within this factor.


def hdp(runs: Runs) -> tuple[bool, str]:
    """Whether the table's sampler, tomotopy's, has been shown to converge; and why not, if no library's does."""
    if (rows := runs.rows("causes-hdp")).empty:
        return False, ""
    simulated, news = (rows[rows.data == data] for data in ("simulated", "news"))
    ends, truth = news.groupby("library", sort=False).found, simulated.n_topics.iloc[0]
    finds_k = (simulated.found / truth).between(1 / _ALIKE, _ALIKE).groupby(simulated.library).all()
    converges, best = finds_k & (ends.max() <= _ALIKE * ends.min()), news.iloc[news.perplexity.argmin()]
    seconds = best.seconds * runs["causes-hdp"]["n_documents"] / best.n_documents
    finding = (
        f"no library's HDP converges: from about 10 and about 200 topics, on {best.n_documents:,} articles, "
        f"{', '.join(f'{library} ends with {listed(found)}' for library, found in ends)}; the {truth:.0f} of a "
        f"simulation are found from both by {' and '.join(finds_k.index[finds_k]) or 'none'}; and the best on "
        f"validation documents, {best.library}, would need {duration(seconds)} (projected) for its {best.sweeps:,} "
        "sweeps of all the articles"
    )
    return bool(converges["tomotopy"]), cause("The baseline", finding, ~converges)


def readable(runs: Runs, table: pd.DataFrame, whole: pd.DataFrame) -> str:
    """`whole` has each method's `overlap` on the whole real corpus."""
    if (refitted := runs.rows("causes-refitted")).empty:
        return ""
    overlap, after = whole.groupby("method").overlap.first(), refitted.iloc[0]
    return cause(
        "The claim",
        f"geometric topics keep more of the corpus's common words ({overlap['cosac']:.0%} of their probability, "
        f"against Gibbs's {overlap['gibbs']:.0%}), so their lists repeat each other, and the same topics refitted "
        f"by likelihood reach a diversity of {after.diversity:.2f} and an NPMI of {after.npmi:.3f}",
        [
            overlap["cosac"] > overlap["gibbs"],
            *(after[key] >= 0.9 * table[key]["gibbs"] for key in ("diversity", "npmi")),
        ],
    )
