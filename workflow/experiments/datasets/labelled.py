"""Documents that people have sorted into classes. docs/reproducing.md credits each corpus."""

import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np

NAMES = {
    "stackoverflow_true_text": "StackOverflow titles",
    "search_snippets_true_text": "Search snippets",
    "tweet-original-order.txt": "Tweets",
    "bbc_corpus.tsv": "BBC articles",
    "bills_subset.jsonl": "US bills",
    "banking77_train.csv": "Bank questions",
}

# For each file of tab-separated lines, the fields that hold the text and the label.
_FIELDS = {
    "stackoverflow_true_text": (1, 0),
    "search_snippets_true_text": (1, 0),
    "tweet-original-order.txt": (1, 0),
    "bbc_corpus.tsv": (0, 2),
}


def read_labelled(path: Path) -> tuple[list[str], list[str]]:
    """The texts and the labels of one of the downloads, which is known by its file's name."""
    with path.open(encoding="utf-8") as lines:
        if path.name == "bills_subset.jsonl":
            pairs = [(bill["summary"], bill["topic"]) for bill in map(json.loads, lines)]
        elif path.name == "banking77_train.csv":
            pairs = [(row["text"], row["category"]) for row in csv.DictReader(lines)]
        else:
            text, label = _FIELDS[path.name]
            rows = (line.rstrip().split("\t", max(text, label)) for line in lines)
            pairs = [(row[text], row[label]) for row in rows]
    return [text for text, _ in pairs], [label for _, label in pairs]


def drawn(labels: list[str], size: int, n_classes: int, seed: int) -> np.ndarray:
    """The places of up to `size` documents of the largest classes, in random order."""
    largest = {label for label, _ in Counter(labels).most_common(n_classes)}
    return np.random.default_rng(seed).permutation([n for n, label in enumerate(labels) if label in largest])[:size]
