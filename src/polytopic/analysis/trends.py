"""Topics' shares from period to period, and when each was born."""

import numpy as np

from polytopic.analysis.ledger import Ledger
from polytopic.corpus.dates import UNDATED

_STRAY_SHARE = 0.001
_ABSENT = 0.2


def timeline(
    ledger: Ledger, step: int, max_points: int, trim: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Evenly spaced periods, the documents from each up to the next, and their average shares.

    With `trim`, the earliest and latest thousandth of the documents are left out if they have periods to themselves:
    one mistyped year would otherwise stretch a chart.
    """
    dated = ledger.periods != UNDATED
    tails = [_STRAY_SHARE, 1 - _STRAY_SHARE] if trim else [0, 1]
    first, last = np.quantile(ledger.periods[dated], tails, method="inverted_cdf").astype(np.int64)
    width = step * -(-((last - first) // step + 1) // max_points)
    inside = dated & (ledger.periods >= first) & (ledger.periods <= last)
    starts = np.arange(first, last + 1, width)
    return starts, *ledger.averages_by(np.where(inside, (ledger.periods - first) // width, -1), len(starts))


def births(sizes: np.ndarray, shares: np.ndarray) -> list[int | None]:
    """For each topic, the place of the period in which it first has half its average share, if it was all but absent
    until then; None if it was there from the start. A handful of documents cannot show that a topic is absent."""
    found: list[int | None] = []
    for share in shares.T:
        start = int(np.argmax((share >= np.average(share, weights=sizes) / 2) & (sizes > 0)))
        before, since = (share[part] @ sizes[part] / max(1, sizes[part].sum()) for part in np.s_[:start, start:])
        found.append(start if sizes[:start].sum() >= 5 and before < _ABSENT * since else None)
    return found
