"""How many topics `TopicModel` looks for, and where they start."""

from dataclasses import dataclass, replace

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.geometry.balancing import BalancedCounts
from polytopic.geometry.pairs import PairSpectrum, WordPairs
from polytopic.geometry.rows import proportions
from polytopic.geometry.spectrum import Spectrum
from polytopic.geometry.vertices import find_vertices
from polytopic.lda._kernels import Rows
from polytopic.lda.em import MAX_PASSES, Priors, refine
from polytopic.lda.emphasis import emphasis_for, priors_for
from polytopic.lda.few import WordGraph, has_structure
from polytopic.lda.splitting import split_topics
from polytopic.lda.tokens import as_matrix, lengths_of, without_copies

_SCANNED_ENTRIES, _SCANNED_SHARE = 3_000_000, 0.25
_FEW_DOCUMENTS, _FEW_ENTRIES = range(6, 4001), 100_000  # Within both, a graph of neighbours shows more than a spectrum.
_SURE_OF_A_STEP = 200  # Among fewer documents, chance puts steps into the spectrum of pairs.
_SHORT = 0.5  # The emphasis from which most texts have one subject.
_VERTICES_SHOW = 500  # Among more long texts, the vertices lead to a lower perplexity than communities that are cut.
_FINEST = 3  # Communities are cut into at most so many times as many topics.
_SURELY_SOME = 4  # Noise never shows so many topics.
_BACKGROUND = 0.02  # EM is slow to revive a word that a topic starts without.
_LONG = 40  # Tokens. A shorter document needs the prior to tell it which topics are common.
_PASSAGE, _VERY_LONG, _LONGEST = 115, (650, 900), 5000  # Tokens. A passage has 300 words, most of them stop words.
_STEP, _DOCUMENTS_FOR_A_TOPIC = 1.3, 4
_VERY_MANY, _MIN_PARTS = 150, 3  # More topics than this, and so many times the number found, start by splitting.
_COARSE_PASSES, _SPLIT_PASSES = 3, 7
_VISITED_ENTRIES, _MIN_PASSES = 16_000_000, 4  # A pass over a larger corpus teaches more, so fewer are needed.


@dataclass(frozen=True)
class Start:
    """The first topics (K × V), and how EM should go on from them: under which `priors`, in how many `passes`.

    They are `exact` if only noise lies outside their span, as when the documents follow LDA. Plain EM is then the
    best that can be done, and the `emphasis` is 0. With no `passes` they are final, and `sizes` are their tokens.
    """

    topics: np.ndarray
    sizes: np.ndarray
    exact: bool
    emphasis: float
    priors: Priors
    passes: int


def find_start(
    rows: Rows,
    documents: np.ndarray,
    is_giant: np.ndarray,
    n_words: int,
    asked: int | None,
    resolution: float,
    by_neighbours: bool,
    rng: np.random.Generator,
    workers: Workers,
) -> Start:
    """`asked` topics, or `resolution` times as many as the documents show. Few of them may start `by_neighbours`.

    The `rows` are a sample's. Every seed scans the same first part of them, and so finds nearly the same vertices.
    """
    usual, is_open = np.flatnonzero(~is_giant), asked is None or asked > _VERY_MANY
    size = int(np.ceil(len(documents) * max(_SCANNED_SHARE, _SCANNED_ENTRIES / len(rows[1]))))
    scan = _Scan(rows, documents, usual[:size], n_words, rng, workers)
    if size < len(usual) and scan.spectrum.fades_at(asked if asked and not is_open else None):
        scan = _Scan(rows, documents, usual, n_words, rng, workers)
    if not scan.emphasis and is_open:
        found = scan.spectrum.count_topics()
        if (count := asked or round(resolution * found)) > max(_VERY_MANY, _MIN_PARTS * found):
            start = scan.start(found, 1)
            coarse = refine(rows, documents, start.topics, workers, max_passes=_COARSE_PASSES, priors=start.priors)
            topics, priors = split_topics(coarse, count, rng)
            return Start(topics, np.ones(count), False, 0.0, priors, _SPLIT_PASSES)
    return scan.start(asked, resolution, by_neighbours)


def given_start(rows: Rows, topics: np.ndarray) -> Start:
    """From the user's own topics, as weights of the words."""
    frequencies = proportions(np.bincount(rows[1], rows[2], topics.shape[1]))
    emphasis = _emphasis(rows, frequencies)
    return _start(rows, frequencies, proportions(topics * (frequencies > 0)), np.ones(len(topics)), False, emphasis)


def _start(
    rows: Rows, frequencies: np.ndarray, topics: np.ndarray, sizes: np.ndarray, exact: bool, emphasis: float
) -> Start:
    lengths, passes = lengths_of(rows), MAX_PASSES
    priors = priors_for(emphasis, lengths, len(topics), int(np.count_nonzero(frequencies)))
    if not (exact or emphasis) and lengths.mean() >= _LONG:
        priors = replace(priors, even=True)
        passes = min(passes, max(_MIN_PASSES, _VISITED_ENTRIES // len(rows[1])))
    return Start((1 - _BACKGROUND) * topics + _BACKGROUND * frequencies, sizes, exact, emphasis, priors, passes)


def _emphasis(rows: Rows, frequencies: np.ndarray) -> float:
    lengths = lengths_of(rows)
    return emphasis_for(lengths, len(rows[1]) / len(lengths) / np.count_nonzero(frequencies))


class _Scan:
    """The `scanned` documents, whose geometry gives the start.

    Copies and giants are left out, since their noise and their rare words would pass for topics.
    """

    def __init__(
        self,
        rows: Rows,
        documents: np.ndarray,
        scanned: np.ndarray,
        n_words: int,
        rng: np.random.Generator,
        workers: Workers,
    ) -> None:
        self._rows, self._documents, self._n_words, self._rng, self._workers = rows, documents, n_words, rng, workers
        self._chosen = without_copies(rows, scanned)
        self._matrix = BalancedCounts(rows, self._chosen, n_words, workers)
        self.spectrum = Spectrum(self._matrix, np.random.default_rng(0))
        self.emphasis = _emphasis(rows, self._matrix.frequencies)

    def start(self, asked: int | None, resolution: float, by_neighbours: bool = False) -> Start:
        """The vertices of the sample's polytope or, where the documents are too short or too few, its clusters."""
        (found, exact, pairs), graph = self._count(asked), None
        if by_neighbours and not exact and self._are_few():
            counts = as_matrix(self._rows, self._n_words)[self._chosen]
            if asked or found >= _SURELY_SOME or has_structure(counts, self._rng, self._workers):
                graph = WordGraph(counts, self._rng, self._workers)
                found = asked or max(found, graph.count_topics())
            else:
                found, pairs = 1, None
        found = found if asked or exact else max(found, self._in_passages())
        count, emphasis = asked or max(1, round(resolution * found)), 0.0 if exact else self.emphasis
        graph = graph if graph and self._suits(graph, count, asked) else None
        if clustering := graph or pairs:
            sums = clustering.clusters(count, self._workers)
            topics, sizes = sums / sums.sum(axis=1, keepdims=True), sums.sum(axis=1)
            if graph and emphasis > _SHORT and len(topics) == count:  # EM would only blur the communities.
                start = _start(self._rows, self._matrix.frequencies, topics, sizes, exact, emphasis)
                return replace(start, topics=topics, passes=0)
        else:
            topics = find_vertices(self._matrix, self.spectrum, count, self._workers)
            sizes, exact = np.ones(len(topics)), self.spectrum.ends_at(len(topics))
        if lacking := (asked or len(topics)) - len(topics):  # Topics beyond the documents' span start from documents.
            seeds = as_matrix(self._rows, self._n_words)[self._documents[:lacking]].toarray().astype(np.float64)
            seeds /= seeds.max(axis=1, keepdims=True)
            topics = np.vstack([topics, seeds / seeds.sum(axis=1, keepdims=True)])
            sizes = np.pad(sizes, (0, lacking), "minimum")
        return _start(self._rows, self._matrix.frequencies, topics, sizes, exact, emphasis)

    def _are_few(self) -> bool:
        return len(self._documents) in _FEW_DOCUMENTS and len(self._rows[1]) <= _FEW_ENTRIES and len(self._chosen) > 1

    def _suits(self, graph: WordGraph, count: int, asked: int | None) -> bool:
        """Whether its communities start `count` topics better than the spectra do."""
        if self.emphasis <= _SHORT and len(self._chosen) > _VERTICES_SHOW and not asked:
            return count <= graph.count_topics()
        return count <= _FINEST * graph.count_topics()

    def _in_passages(self) -> int:
        """About as many topics as very long documents would show in passages, or 0 for others.

        Each holds most of the topics, so the spectrum shows only the broadest, unless it ends in a step. Counts cannot
        be cut, but on speeches the number grew as the root of the number of passages in each.
        """
        length = np.median(lengths_of(self._rows))
        if length <= _VERY_LONG[0]:
            return 0
        found = self.spectrum.count_topics()
        last, *rest = self.spectrum.values[found - 1 :]
        if found < 3 or not rest or last > _STEP * rest[0]:
            return 0
        factor = (min(length, _LONGEST) / _PASSAGE) ** np.interp(length, _VERY_LONG, [0, 0.5])
        return min(round(found * factor), len(self._chosen) // _DOCUMENTS_FOR_A_TOPIC)

    def _count(self, asked: int | None) -> tuple[int, bool, PairSpectrum | None]:
        """The number of topics; whether only noise is left beside them; and the pairs, if clusters should start them.

        Pairs of words show more than the balanced counts do where documents are short. Their vote on K fades as the
        documents grow longer, so that K does not jump.
        """
        found, vote = asked or self.spectrum.count_topics(), self.emphasis
        span = len(self.spectrum.leading(found)[0])
        exact = span > 1 and self.spectrum.ends_at(span)
        if not vote:
            return found, exact, None
        pairs = PairSpectrum(
            WordPairs(self._rows, self._chosen, self._n_words, self._workers), np.random.default_rng(0)
        )
        paired = pairs.count_topics()
        if exact and paired <= span:
            return found, exact, None
        exact = paired > 1 and len(self._chosen) >= _SURE_OF_A_STEP and pairs.ends_at(asked or paired)
        found = paired if exact else round(found ** (1 - vote) * max(paired, min(found, 2)) ** vote)
        return found, exact, pairs if paired > 1 else None
