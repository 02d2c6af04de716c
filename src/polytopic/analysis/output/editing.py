"""The edits so far, as the workbench lists them."""

from collections.abc import Sequence

from polytopic.analysis.summaries.findings import Findings
from polytopic.lda.edits import Edit


def described_steps(findings: Findings) -> list[str]:
    """Sentences for each step, which is what one undo takes back."""
    state = findings.state
    return [" ".join(_described(edit, state.rules.words) for edit in step) for step in state.edits.steps]


def _described(edit: Edit, words: Sequence[str]) -> str:
    first, *others = map(str, edit.topics)
    match edit.kind:
        case "rename":
            return f"Named topic {first} “{edit.name}”." if edit.name else f"Cleared the name of topic {first}."
        case "describe":
            return f"Described topic {first}." if edit.name else f"Cleared the description of topic {first}."
        case "merge":
            return f"Merged topic{'s' * (len(others) > 1)} {', '.join(others)} into topic {first}."
        case "split":
            return f"Split topic {first} into {first}, {', '.join(others)}."
        case "keywords":
            return f"Gave topic {first} the keywords {', '.join(words[one].replace('_', ' ') for one in edit.words)}."
        case "drop":
            return f"Dropped topic {first}."
