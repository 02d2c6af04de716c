"""What coders are told about each topic, and what a paper's appendix lists."""

from typing import Any

import numpy as np

from polytopic.analysis.summaries.findings import Findings

_WORDS, _EXAMPLES = 10, 3


def codebook_columns(findings: Findings) -> dict[str, Any]:
    """A topic's size is its share of the average document."""
    words = findings.state.rules.words
    return {
        "topic": np.array(findings.numbers),
        "name": findings.shown_names,
        "description": [description or "" for description in findings.descriptions],
        "words": [", ".join(words[one].replace("_", " ") for one in own) for own in findings.label_columns(_WORDS)],
        "examples": ["\n\n".join([one.text for one in own if one.text][:_EXAMPLES]) for own in findings.examples],
        "size": findings.average.round(6),
    }
