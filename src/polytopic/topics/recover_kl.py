"""Topics from anchor words: RecoverKL, and cscRecoverKL."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from polytopic._checks.parameters import Interval
from polytopic._runtime.threads import Workers
from polytopic.geometry.anchors import conic_anchors, greedy_anchors, kl_mixtures
from polytopic.geometry.cooccurrence import Cooccurrence
from polytopic.topics._base import TopicPolytope

_WORDS_PER_BLOCK = 64
_MIN_CANDIDATES, _CANDIDATES_FOR_CONES = 50, 300
DOCUMENTS_FOR_AN_ANCHOR = 700  # A word in this many documents has a precise row, whatever their share.

_Block = tuple[np.ndarray, np.ndarray | None]  # Words, and their rows if these are known already.


class RecoverKL(TopicPolytope):
    """Find topics from anchor words, which are words that occur in only one topic.

    Every other word is expressed as a mixture of the anchors, and Bayes' rule gives the topics. See Arora et al., "A
    practical algorithm for topic modeling with provable guarantees" (2013). The time grows with the square of the
    vocabulary's size.

    Parameters
    ----------
    n_components : int, optional
        The number of topics, whose anchors are then chosen greedily. By default, CoSAC's cones find both the anchors
        and their number. The talk calls that version cscRecoverKL.
    min_document_share : float, default=0.04
        Only words that occur in this fraction of the documents can be anchors, because rare words are too noisy. If
        few words qualify, the next most widespread ones are added.
    cone_width : float, default=0.6
        The cosine distance from a cone's axis to its surface (ω in the talk). It is unused if `n_components` is given.
    min_size : int, default=4
        The minimum number of words in a cone that counts as a topic. It is unused if `n_components` is given.
    tol : float, default=0.0001
        Each word's mixture is improved until its KL divergence is within this of the minimum.
    max_steps : int, default=500
        The maximum number of steps for each word's mixture.
    random_state : int or RandomState, optional
        Unused, because RecoverKL is deterministic. It is accepted so that the estimators are interchangeable.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Attributes
    ----------
    components_ : ndarray of shape (n_topics, n_words)
        Each topic's word probabilities.
    n_components_ : int
        The number of topics.
    anchors_ : ndarray of shape (n_topics,)
        The column of each topic's anchor word.
    mean_proportions_ : ndarray of shape (n_topics,)
        The average shares of a fixed sample of up to 1,000 training documents.

    Examples
    --------
    >>> from polytopic.simulate import simulate_lda
    >>> counts = simulate_lda(600, n_words=200, n_topics=3, length=200, random_state=0).counts
    >>> RecoverKL(3).fit(counts).anchors_.shape
    (3,)
    """

    _parameter_constraints: ClassVar[dict[str, list]] = TopicPolytope._parameter_constraints | {
        "n_components": [Interval(Integral, 1, None, closed="left"), None],
        "min_document_share": [Interval(Real, 0, 1, closed="both")],
        "cone_width": [Interval(Real, 0, 2, closed="neither")],
        "min_size": [Interval(Integral, 1, None, closed="left")],
        "tol": [Interval(Real, 0, None, closed="left")],
        "max_steps": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        min_document_share: float = 0.04,
        cone_width: float = 0.6,
        min_size: int = 4,
        tol: float = 1e-4,
        max_steps: int = 500,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.min_document_share = min_document_share
        self.cone_width = cone_width
        self.min_size = min_size
        self.tol = tol
        self.max_steps = max_steps
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _find_topics(self, counts: sparse.csr_array, workers: Workers) -> np.ndarray:
        if self.n_components and (distinct := _count_distinct(counts)) < self.n_components:
            # The removed self-pairs would still make the rows independent, and the anchors mere artefacts.
            raise ValueError(f"{self.n_components} topics need as many distinct documents, but X has only {distinct}.")
        cooccurrence = Cooccurrence(counts)
        words = np.flatnonzero(cooccurrence.word_masses)
        if len(words) == 0:
            raise ValueError("Anchor words come from pairs of words, but no document of X has two.")
        candidates = self._candidates(words, cooccurrence, int(np.count_nonzero(np.diff(counts.indptr))))
        rows = cooccurrence.rows(candidates, workers)
        chosen = self._choose_anchors(rows, workers)
        anchor_rows = rows[chosen]

        # Of the other words' rows, each thread holds one block at a time.
        others = np.setdiff1d(words, candidates)
        blocks: list[_Block] = [(candidates[part], rows[part]) for part in _blocks(len(candidates))]
        blocks += [(others[part], None) for part in _blocks(len(others))]
        topic_given_word = np.zeros((len(chosen), cooccurrence.n_words))

        def recover(block: _Block) -> None:
            some, known = block
            their_rows = cooccurrence.rows(some) if known is None else known
            topic_given_word[:, some] = kl_mixtures(their_rows, anchor_rows, self.tol, self.max_steps).T

        workers.map(recover, blocks)
        self.anchors_ = candidates[chosen]
        joint = topic_given_word * cooccurrence.word_masses
        return joint / joint.sum(axis=1, keepdims=True)

    def _candidates(self, words: np.ndarray, cooccurrence: Cooccurrence, n_documents: int) -> np.ndarray:
        spread = cooccurrence.document_frequencies[words]
        qualified = np.count_nonzero(spread >= self.min_document_share * n_documents)
        count = max(int(qualified), _MIN_CANDIDATES, 2 * (self.n_components or 0))
        if self.n_components is None:  # Each cone needs several words, and short documents let few words qualify.
            count = max(count, min(_CANDIDATES_FOR_CONES, int(np.count_nonzero(spread >= DOCUMENTS_FOR_AN_ANCHOR))))
        return np.sort(words[np.argsort(-spread, kind="stable")[:count]])

    def _choose_anchors(self, rows: np.ndarray, workers: Workers) -> np.ndarray:
        if self.n_components is not None:
            return greedy_anchors(rows, self.n_components)
        anchors = conic_anchors(rows, self.cone_width, self.min_size, workers)
        return anchors if len(anchors) else greedy_anchors(rows, 1)


def _count_distinct(counts: sparse.csr_array) -> int:
    """The documents with different word frequencies: just those differ along a random direction."""
    along, lengths = counts @ np.random.default_rng(0).random(counts.shape[1]), counts.sum(axis=1, dtype=np.float64)
    return 1 + int(np.sum(np.diff(np.sort(along[lengths > 0] / lengths[lengths > 0])) > 1e-12))


def _blocks(size: int) -> list[slice]:
    return [slice(start, start + _WORDS_PER_BLOCK) for start in range(0, size, _WORDS_PER_BLOCK)]
