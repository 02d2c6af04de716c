"""A model's past, as one record for each period with documents.

A record holds only the topics that moved in its period, in single precision; every other topic is where an
earlier record left it. Records are plain dictionaries, so that a model file can hold them:

- `period`: its number; `n_words`, `n_topics`: the model's size at its end;
- `numbers`, `topics`: the rows that moved, and their new values;
- `shards`: for each group with local topics, its `group`, `n_documents`, and each local topic's global number
  (`labels`) and `shares`.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd
from polytopic.geometry.rows import padded

Record = dict[str, Any]


def matches(history: list[Record]) -> pd.DataFrame:
    """A row for each local topic that was matched."""
    rows = [
        (record["period"], shard["group"], topic, share, shard["n_documents"])
        for record in history
        for shard in record["shards"]
        for topic, share in zip(shard["labels"], shard["shares"], strict=True)
    ]
    return pd.DataFrame(rows, columns=["period", "group", "topic", "share", "n_documents"])


def advanced(topics: np.ndarray, record: Record) -> np.ndarray:
    """A new array of the topics at the end of a record's period, from those before it."""
    after = np.zeros((record["n_topics"], record["n_words"]))
    after[: len(topics), : topics.shape[1]] = topics
    after[record["numbers"]] = _exact(record["topics"])
    return after


def topics_after(history: list[Record], n_words: int) -> np.ndarray:
    """The topics at the end of the last record, each read once, from the record that last moved it."""
    topics = np.zeros((history[-1]["n_topics"], n_words))
    unread = np.ones(len(topics), dtype=bool)
    for record in reversed(history):
        latest = unread[record["numbers"]]
        topics[record["numbers"][latest]] = padded(_exact(record["topics"][latest]), n_words)
        unread[record["numbers"]] = False
        if not unread.any():
            break
    return topics


def average_shares(history: list[Record]) -> np.ndarray:
    """Each topic's share of all the documents that have had a local fit."""
    documents = np.zeros(history[-1]["n_topics"])
    for record in history:
        for shard in record["shards"]:
            documents[shard["labels"]] += shard["n_documents"] * shard["shares"]
    return documents / documents.sum()


def _exact(topics: np.ndarray) -> np.ndarray:
    """Stored rows in double precision, summing to 1."""
    topics = topics.astype(np.float64)
    return topics / topics.sum(axis=1, keepdims=True)


def as_last_matched(history: list[Record]) -> np.ndarray:
    """Each topic as it stood after the latest period in which a local topic was matched to it."""
    topics = np.zeros((history[-1]["n_topics"], history[-1]["n_words"]), dtype=np.float32)
    lacking = set(range(len(topics)))
    for record in reversed(history):
        if numbers := lacking & {int(label) for shard in record["shards"] for label in shard["labels"]}:
            found = sorted(numbers)
            topics[found, : record["n_words"]] = record["topics"][np.searchsorted(record["numbers"], found)]
            lacking -= numbers
        if not lacking:
            break
    return topics
