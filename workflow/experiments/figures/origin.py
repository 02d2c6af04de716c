"""The commits, versions and hardware of the runs behind a table."""

from collections import Counter
from collections.abc import Collection

from experiments.tidy import Record, machine

_UNRECORDED = "unrecorded"  # A run made outside a git repository, or before its first commit.
_LISTED_COMMITS = 3


def as_columns(records: Collection[Record]) -> dict[str, str]:
    """Three cells of a CSV row, each with the distinct values of the row's runs."""
    return {field: "; ".join(counts) for field, counts in _tally(records).items()}


def as_section(records: Collection[Record]) -> str:
    """The end of a Markdown page. A value that is not of every run has its count of runs."""
    lines = [f"## Origin\n\nDrawn from {len(records)} stored run(s).\n"]
    for field, counts in _tally(records).items():
        values = [value if count in (1, len(records)) else f"{value} ({count} runs)" for value, count in counts.items()]
        if field == "commit" and len(values) > _LISTED_COMMITS:
            values = ["several, which the runs' own files name"]
        lines.append(f"- {field.capitalize()}: {'; '.join(values)}")
    return "\n".join(lines)


def _tally(records: Collection[Record]) -> dict[str, dict[str, int]]:
    fields = {
        "commit": [record["commit"] or _UNRECORDED for record in records],
        "versions": [", ".join(map(" ".join, record["versions"].items())) for record in records],
        "hardware": [machine(record) for record in records],
    }
    return {field: dict(Counter(sorted(values)).most_common()) for field, values in fields.items()}
