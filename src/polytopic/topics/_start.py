"""How many topics `TopicModel` looks for, and where they start."""

from dataclasses import dataclass

import numpy as np

from polytopic._threads import Workers
from polytopic.geometry.balancing import BalancedCounts
from polytopic.geometry.pairs import PairSpectrum, WordPairs
from polytopic.geometry.spectrum import Spectrum
from polytopic.geometry.vertices import find_vertices
from polytopic.likelihood._kernels import Rows
from polytopic.likelihood.em import Priors
from polytopic.likelihood.emphasis import emphasis_for, priors_for
from polytopic.likelihood.tokens import as_matrix, lengths_of, without_copies

_SCANNED_ENTRIES, _SCANNED_SHARE = 3_000_000, 0.25
_FEW, _MANY, _AMPLE = 100, 500, 2000  # Documents.
_BACKGROUND = 0.02  # EM is slow to revive a word that a topic starts without.


@dataclass(frozen=True)
class Start:
    """The first topics (K × V), and how EM should go on from them.

    They are `exact` if only noise lies outside their span, as when the documents follow LDA. Plain EM is then the
    best that can be done, and the `emphasis` is 0.
    """

    topics: np.ndarray
    sizes: np.ndarray
    exact: bool
    emphasis: float
    priors: Priors


def find_start(
    rows: Rows,
    documents: np.ndarray,
    is_giant: np.ndarray,
    n_words: int,
    asked: int | None,
    resolution: float,
    rng: np.random.Generator,
    workers: Workers,
) -> Start:
    """The vertices of a sample's polytope or, where the documents are too short to show them, its clusters.

    Copies and giants are left out of the sample, since their noise and their rare words would pass for topics.
    """
    size = int(np.ceil(len(documents) * max(_SCANNED_SHARE, _SCANNED_ENTRIES / len(rows[1]))))
    sample = without_copies(rows, documents[~is_giant[documents]][:size])
    matrix = BalancedCounts(rows, sample, n_words, workers)
    spectrum, lengths, n_seen = Spectrum(matrix, rng), lengths_of(rows), int(np.count_nonzero(matrix.frequencies))
    emphasis = emphasis_for(lengths, len(rows[1]) / len(lengths) / n_seen)
    found = asked or spectrum.count_topics()
    span = len(spectrum.leading(found)[0])
    exact, clustered = span > 1 and spectrum.ends_at(span), False

    # Pairs of words show more than the balanced counts do where documents are short or few. Their vote on K fades as
    # the documents grow longer and more, so that K does not jump.
    vote = max(emphasis, 0 if asked else float(np.interp(np.log(len(sample)), np.log([_FEW, _MANY]), [1, 0])))
    if vote and not (exact and (len(sample) >= _AMPLE or not emphasis)):
        pairs = PairSpectrum(WordPairs(rows, sample, n_words, workers), rng.spawn(1)[0])
        paired = pairs.count_topics()
        if not exact or paired > span:
            exact, clustered = paired > 1 and pairs.ends_at(asked or paired), paired > 1 and emphasis > 0
            found = paired if exact else round(found ** (1 - vote) * max(paired, min(found, 2)) ** vote)
    emphasis = 0.0 if exact else emphasis

    count = asked or max(1, round(resolution * found))
    if clustered:
        sums = pairs.clusters(count, workers)
        topics, sizes = sums / sums.sum(axis=1, keepdims=True), sums.sum(axis=1)
    else:
        topics = find_vertices(matrix, spectrum, count, rng)
        sizes, exact = np.ones(len(topics)), spectrum.ends_at(len(topics))
    if lacking := (asked or len(topics)) - len(topics):  # Topics beyond the documents' span start from documents.
        seeds = as_matrix(rows, n_words)[documents[:lacking]].toarray().astype(np.float64)
        seeds /= seeds.max(axis=1, keepdims=True)
        topics = np.vstack([topics, seeds / seeds.sum(axis=1, keepdims=True)])
        sizes = np.pad(sizes, (0, lacking), "minimum")
    priors = priors_for(emphasis, lengths, len(topics), n_seen)
    return Start((1 - _BACKGROUND) * topics + _BACKGROUND * matrix.frequencies, sizes, exact, emphasis, priors)
