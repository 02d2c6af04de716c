"""People's codes, whether they come from a spreadsheet or from the workbench."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from polytopic.analysis.summaries.findings import Findings

OTHER = "other"  # The code of a document that is about none of the topics.


class Codes(NamedTuple):
    """A row for each document that a coder has read, with `marks` for today's topics (rows × K).

    A mark is 1 or 0; or NaN if the topic came about later, and the code does not tell. `notes` are for the user.
    """

    documents: np.ndarray
    coders: list[str]
    marks: np.ndarray
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, marks: Mapping[tuple[int, str], np.ndarray], n_topics: int, notes: Sequence[str] = ()) -> Self:
        """From the marks of each document and coder."""
        documents, coders = np.array([document for document, _ in marks], np.intp), [coder for _, coder in marks]
        return cls(documents, coders, np.array([*marks.values()], float).reshape(-1, n_topics), notes)


def distinct_ids(findings: Findings) -> list[str]:
    """The documents' ids. One that an earlier document has too gets a count, as in `A7 (2)`."""
    found, uses = dict[str, None](), Counter[str]()
    for id in findings.corpus.column("ids"):
        name = id = str(id).strip()
        while name in found:
            uses[id] += 1
            name = f"{id} ({uses[id] + 1})"
        found[name] = None
    return list(found)
