"""What a model keeps so that it can describe its topics without their documents."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from polytopic._threads import Workers
from polytopic.analysis.learning import Lesson, eras
from polytopic.analysis.pooling import runs_of_periods
from polytopic.analysis.vectorise import Counted
from polytopic.likelihood.attribution import Attribution
from polytopic.likelihood.em import SMOOTHING
from polytopic.likelihood.tokens import as_rows
from polytopic.matching.shards import widened
from polytopic.matching.vocabulary import padded
from polytopic.metrics.coherence import npmi
from polytopic.topics.topic_model import TopicModel

_SPANS, _SPAN_WORDS, _SPAN_SAMPLE = 12, 8, 20_000
_REFERENCE_ROWS = 10_000
_EXAMPLES, _CANDIDATES, _EXCERPT = 5, 200, 600
_MIN_SHARE = 0.1
_SURE_LENGTH = 20  # Tokens. A share counts for half in a text this short.
_DISTINCTIVE_AMONG, _RARITY = 200, 0.7


@dataclass(frozen=True)
class Portrait:
    """`word_counts`: each topic's, over all periods (K × V). `word_sums`: of the documents, each scaled to sum to 1.
    `reference`: a sample of the rows, as the indices and row starts of their words. `spans`: runs of periods, with each
    topic's top words and tokens in them. `examples`: each topic's best documents."""

    word_counts: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), dtype=np.float32))
    word_sums: np.ndarray = field(default_factory=lambda: np.zeros(0))
    n_rows: int = 0
    reference: tuple[np.ndarray, np.ndarray] = field(default_factory=lambda: (np.zeros(0, int), np.zeros(1, int)))
    spans: list[dict[str, Any]] = field(default_factory=list)
    examples: list[list[dict[str, Any]]] = field(default_factory=list)

    def with_words(self, model: Any, lesson: Lesson, concentration: float, token: float, threads: int | None) -> Self:
        """After a batch that the model has taken in."""
        (n_topics, n_words), counts = model.components_.shape, lesson.counts
        word_counts, spans = np.zeros((n_topics, n_words), dtype=np.float32), []
        word_counts[: len(self.word_counts)] = padded(self.word_counts, n_words)
        runs = runs_of_periods(lesson.periods, max(1, len(lesson.periods) // (_SPANS + 1)))

        def counts_in(rows: np.ndarray) -> np.ndarray:
            if isinstance(model, TopicModel):  # It has one span, whose counts it knows.
                tokens = counts.data.sum(dtype=np.float64) / token * model.mean_proportions_
                return (tokens[:, np.newaxis] * model.components_).astype(np.float32)
            step, found = -(-len(rows) // _SPAN_SAMPLE), np.zeros_like(word_counts)
            for era, topics in eras(model, lesson.periods[sample := rows[::step]]):
                attribution = Attribution(np.maximum(topics, 1e-12), np.full(len(topics), concentration))
                found[: len(topics)] += step * attribution.counts(as_rows(counts[sample[era]], token))
            return found

        with Workers(threads) as workers:
            members = [np.flatnonzero(runs == first) for first in np.unique(runs)]
            for rows, found in zip(members, workers.map(counts_in, members), strict=True):
                word_counts += found
                periods, words = lesson.periods[rows], _largest(found, _SPAN_WORDS)
                words[np.take_along_axis(found, words, axis=1) < 1] = -1
                spans.append({"first": periods.min(), "last": periods.max(), "words": words, "tokens": found.sum(1)})
        word_sums = padded(self.word_sums, n_words) + (1 / counts.sum(axis=1, dtype=np.float64)) @ counts
        n_rows = self.n_rows + counts.shape[0]
        reference = self._sampled(counts, _REFERENCE_ROWS / n_rows)
        return type(self)(word_counts, word_sums, n_rows, reference, self.spans + spans, self.examples)

    def with_examples(
        self, counted: Counted, shares: np.ndarray, lengths: np.ndarray, first_document: int, words: list[str]
    ) -> Self:
        """After a batch whose first document has the place `first_document` in the ledger."""
        sureness, examples = (lengths / (lengths + _SURE_LENGTH)).astype(np.float32), []
        main = shares.argmax(axis=1)
        for topic in range(shares.shape[1]):
            rows = np.flatnonzero((main == topic) & (lengths > 0))
            rows = rows if len(rows) >= _CANDIDATES else np.flatnonzero(lengths > 0)
            scores = shares[rows, topic] * sureness[rows]
            least = min(_MIN_SHARE, shares[rows[scores.argmax()], topic])
            found = [
                {
                    "score": float(scores[place]),
                    "share": float(shares[rows[place], topic]),
                    "document": first_document + int(counted.owners[rows[place]]),
                    "row": rows[place],
                }
                for place in np.argsort(-scores, kind="stable")[:_CANDIDATES]
                if shares[rows[place], topic] >= least
            ]
            earlier = self.examples[topic] if topic < len(self.examples) else []
            examples.append(_best(sorted(earlier + found, key=lambda one: -one["score"]), counted, words))
        return replace(self, examples=examples)

    def frequent(self, count: int) -> list[np.ndarray]:
        """Each topic's most probable words, as columns. Words that no document has are left out."""
        used = np.flatnonzero(self.word_sums)
        return list(used[_largest(self.word_counts[:, used], count)])

    def distinctive(self, count: int) -> list[np.ndarray]:
        """Among those, the ones that other topics use least (Sievert and Shirley's relevance)."""
        overall, found = np.log(self.word_counts.sum(axis=0) + SMOOTHING), []
        for own, words in zip(self.word_counts, self.frequent(_DISTINCTIVE_AMONG), strict=True):
            relevance = np.log(own[words] + 1e-9) - _RARITY * overall[words]
            found.append(words[np.argsort(-relevance, kind="stable")[:count]])
        return found

    def coherence(self) -> np.ndarray:
        """Each topic's NPMI, in the sample."""
        present, tops = self._reference(self.word_counts.shape[1]).tocsc(), self.frequent(10)
        return np.array([npmi(np.ones((1, len(top))), present[:, top]) if len(top) > 1 else 0.0 for top in tops])

    def _reference(self, n_words: int) -> sparse.csr_array:
        indices, starts = self.reference
        return sparse.csr_array((np.ones(len(indices), np.int32), indices, starts), shape=(len(starts) - 1, n_words))

    def _sampled(self, counts: sparse.csr_array, rate: float) -> tuple[np.ndarray, np.ndarray]:
        """Earlier rows and these, each at the same `rate`."""
        earlier, rng = widened(self._reference(counts.shape[1]), counts.shape[1]), np.random.default_rng(0)
        sizes = round(rate * self.n_rows), round(rate * counts.shape[0])
        parts = [
            m[np.sort(rng.permutation(m.shape[0])[:size])] for m, size in zip((earlier, counts), sizes, strict=True)
        ]
        sample = sparse.vstack(parts, format="csr")
        return sample.indices.astype(np.int32), sample.indptr.astype(np.int32)


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's largest values, in order, without sorting the rest."""
    columns = np.sort(np.argpartition(-values, min(count, values.shape[1]) - 1, axis=1)[:, :count], axis=1)
    order = np.argsort(-np.take_along_axis(values, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)


def _best(ranked: list[dict[str, Any]], counted: Counted, words: list[str]) -> list[dict[str, Any]]:
    """The first few, with their excerpts: one for each document, and no two that open alike."""
    best: list[dict[str, Any]] = []
    for example in ranked:
        if "row" in example:
            example["text"] = _excerpt(counted, example.pop("row"), words)
        if not any(one["document"] == example["document"] or one["text"][:80] == example["text"][:80] for one in best):
            best.append(example)
        if len(best) == _EXAMPLES:
            break
    return best


def _excerpt(counted: Counted, row: int, words: list[str]) -> str:
    if counted.texts is None:
        entries = slice(*counted.counts.indptr[row : row + 2])
        columns, values = counted.counts.indices[entries], counted.counts.data[entries]
        return ", ".join(f"{words[columns[i]]} ×{values[i]:g}" for i in np.argsort(-values, kind="stable")[:20])
    text = " ".join(counted.texts[int(row)][: 4 * _EXCERPT].split())
    return text if len(text) <= _EXCERPT else text[:_EXCERPT].rpartition(" ")[0] + " …"
