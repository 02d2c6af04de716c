"""Our own estimator: a geometric start, finished on the likelihood."""

from collections.abc import Mapping
from functools import partial
from itertools import permutations
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from polytopic._counts import as_counts, is_whole, only_words
from polytopic._parameters import Interval
from polytopic._threads import Workers
from polytopic._warnings import FRACTIONS, warn
from polytopic.likelihood._kernels import Rows
from polytopic.likelihood.em import MAX_PASSES, TOLERANCE, Estimate, known_words, smoothed
from polytopic.likelihood.emphasis import refine_with_emphasis
from polytopic.likelihood.pruning import merging, pruning
from polytopic.likelihood.shares import infer_shares, log_likelihood
from polytopic.likelihood.tokens import as_matrix, as_rows, halves, shrink_giants, shuffled_documents, token_size
from polytopic.topics._base import TopicPolytope, empty_documents
from polytopic.topics._keywords import guide, keyword_lists, no_subject
from polytopic.topics._start import Start, find_start

_FEW_PASSES = 4
_REWEIGHTINGS = 2
_WIDE = 20_000  # Among more columns than this, it pays to look for unused ones.


class TopicModel(TopicPolytope):
    """LDA topics as good as a Gibbs sampler's, in a small part of its time, and without being told how many.

    The documents' spectrum gives K, the polytope's vertices give a start, and collapsed EM finishes it.

    Parameters
    ----------
    n_components : exactly this many topics; None to find K.
    resolution : multiplies the K found: 0.5 for coarser topics, 2 for finer ones. Near-duplicates are then merged.
    keywords : dict of lists, optional
        A topic for each list, as in `{"Climate": ["climate", "emissions"]}`. A word is a column's name or number.
        A list whose subject `X` lacks gets a warning, and no topic. The other topics are found as usual.
    max_passes : the most passes of EM over the documents, apart from a few after a merge and a few that weigh the
        words of short documents; `tol` may end them sooner. None: 9, and up to 30 more if the documents follow LDA
        closely and EM is slow.
    tol : the topics count as settled once a pass moves less than this share of the tokens; three last passes follow.
        It is lowered in proportion where there are over 100 tokens for each topic and word.
    random_state : seeds the start and the order of the documents.
    n_jobs : threads; None for all the cores allowed. It does not change the result.

    Attributes
    ----------
    components_ : the topics, K × V, the largest first; rows sum to 1.
    keyword_topics_ : dict
        The row of `components_` for each list of keywords that has a topic. These rows come first, in the lists' order.
    n_components_ : K.
    doc_topic_prior_ : the Dirichlet prior α that was learnt for a document's shares.
    mean_proportions_ : the mean of that prior: each topic's share of the training tokens.
    token_size_ : what `X` holds for one token: 1, unless it held weights.
    emphasis_ : from 0 for long documents to 1 for short ones: how far telling words outweigh others in the shares.
    """

    emphasis_: float = 0.0  # Models saved in format 1 have none of their own.

    _parameter_constraints: ClassVar[dict[str, list]] = TopicPolytope._parameter_constraints | {
        "n_components": [Interval(Integral, 1, None, closed="left"), None],
        "resolution": [Interval(Real, 0, 100, closed="right")],
        "keywords": [Mapping, None],
        "max_passes": [Interval(Integral, 1, None, closed="left"), None],
        "tol": [Interval(Real, 0, 1, closed="both")],
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        resolution: float = 1.0,
        keywords: Mapping[Any, Any] | None = None,
        max_passes: int | None = None,
        tol: float = TOLERANCE,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.resolution = resolution
        self.keywords = keywords
        self.max_passes = max_passes
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def from_topics(
        cls, topics: np.ndarray, prior: np.ndarray, token_size: float = 1.0, emphasis: float = 0.0, **parameters: Any
    ) -> Self:
        """A fitted model with these topics, such as another model's after an edit.

        Parameters
        ----------
        topics : ndarray of shape (n_topics, n_words)
            Becomes `components_`. Its rows sum to 1.
        prior : ndarray of shape (n_topics,)
            Becomes `doc_topic_prior_`.
        token_size, emphasis : float
            Become `token_size_` and `emphasis_`.
        **parameters
            Those of the constructor. Any `keywords` are those of the first topics.
        """
        model = cls(**parameters)
        model.n_features_in_ = topics.shape[1]
        model._keep(topics, prior, token_size, emphasis, list(model.keywords or ()))
        return model

    def fit(self, X: Any, y: None = None) -> Self:
        """Find the topics of `X`: word counts, documents × words, sparse or dense. Empty rows are skipped."""
        self._validate_params()
        counts = as_counts(X)
        self._check_documents(int(np.count_nonzero(np.diff(counts.indptr))))
        lists = self._keyword_lists(X, counts)
        if not is_whole(counts):
            warn(FRACTIONS)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(1 << 31))
        n_words = counts.shape[1]
        words = np.bincount(counts.indices, minlength=n_words) > 0 if n_words > _WIDE else np.ones(n_words, dtype=bool)
        counts = only_words(counts, words)
        rows, is_giant = shrink_giants(as_rows(counts, token := token_size(counts)))
        documents = shuffled_documents(rows, rng)
        with Workers(self.n_jobs) as workers:
            start = find_start(
                rows, documents, is_giant, counts.shape[1], self.n_components, self.resolution, rng, workers
            )
            estimate = self._finish(rows, documents, start, workers)
            estimate, names = self._guide(rows, documents, start, workers, estimate, lists[:, words])
        order = np.argsort(-estimate.counts.sum(axis=1), kind="stable")
        order = np.append(np.arange(len(names)), order[order >= len(names)])
        expected = np.zeros((len(order), n_words), dtype=np.float32)
        expected[:, words] = estimate.counts[order]
        topics, prior = smoothed(expected, start.priors.smoothing), estimate.prior[order]
        validate_data(self, X, skip_check_array=True)
        self._keep(topics, prior, token, start.emphasis, names)
        if len(topics) == 1:
            warn(self._explain_one_topic(len(documents)))
        elif self.n_components and (distinct := len(merging(estimate.counts))) < len(topics):
            warn(
                f"Only {distinct} of the {len(topics)} topics are distinct; the rest are near-duplicates or unused. "
                "Ask for fewer, or leave n_components=None."
            )
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Each document's expected topic shares. Words that `fit` never saw are left out.

        A document with no other words gets `mean_proportions_`, with a warning.
        """
        counts = self._checked(X)
        shares = self._shares(counts, self.token_size_)
        shares[empty_documents(only_words(counts, known_words(self.components_)))] = self.mean_proportions_
        return shares

    def score(self, X: Any, y: None = None) -> float:
        """The log-likelihood of documents. On held-out ones, as in `GridSearchCV`, the higher is the better model.

        Each document's tokens are dealt into two halves, and each half is predicted from the other's shares. Words
        that `fit` never saw are left out.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts.
        y : None
            Ignored.

        Returns
        -------
        float
        """
        return self._log_likelihood(X)[0]

    def perplexity(self, X: Any) -> float:
        """exp(−`score` / the number of tokens scored). Lower is better.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts.

        Returns
        -------
        float
        """
        total, tokens = self._log_likelihood(X)
        if tokens == 0:
            raise ValueError("X holds no word that fit saw, so it has no perplexity.")
        return float(np.exp(-total / tokens))

    def _checked(self, X: Any) -> sparse.csr_array:
        check_is_fitted(self, "components_")
        counts = as_counts(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return counts

    def _shares(self, counts: sparse.csr_array, token: float) -> np.ndarray:
        with Workers(self.n_jobs) as workers:
            return infer_shares(
                counts, self.components_, self.doc_topic_prior_, workers, token, emphasis=self.emphasis_
            )

    def _log_likelihood(self, X: Any) -> tuple[float, float]:
        counts = self._checked(X)
        tokens = as_matrix(as_rows(counts, self.token_size_), counts.shape[1])
        parts = halves(sparse.csr_array(tokens.multiply(known_words(self.components_))), np.random.default_rng(0))
        total = sum(
            log_likelihood(scored, self.components_, self._shares(seen, 1)) for seen, scored in permutations(parts)
        )
        return total, sum(part.sum() for part in parts)

    def _keep(
        self, topics: np.ndarray, prior: np.ndarray, token_size: float, emphasis: float, names: list[Any]
    ) -> None:
        self.keyword_topics_ = {name: row for row, name in enumerate(names)}
        self.components_, self.n_components_ = topics, len(topics)
        self.doc_topic_prior_, self.mean_proportions_ = prior, prior / prior.sum()
        self.token_size_, self.emphasis_ = token_size, emphasis

    def _finish(self, rows: Rows, documents: np.ndarray, start: Start, workers: Workers) -> Estimate:
        """EM; and where K is ours to choose, a little more each time that topics are merged or dropped."""
        run = partial(refine_with_emphasis, rows, workers=workers, emphasis=start.emphasis, priors=start.priors)
        topics, sizes = start.topics, start.sizes
        for _ in range(round(_REWEIGHTINGS * start.emphasis)):  # Better topics give better weights.
            counts = run(documents, topics, sizes, max_passes=_FEW_PASSES).counts
            topics, sizes = smoothed(counts, start.priors.smoothing), counts.sum(axis=1)
        merge, passes = self.n_components is None, self.max_passes or MAX_PASSES
        patient = start.exact and not self.max_passes
        estimate = run(documents, topics, sizes, max_passes=passes, tolerance=self.tol, merge=merge, patient=patient)
        while merge and len(sums := pruning(estimate.counts, estimate.documents, start.exact)) < len(estimate.counts):
            counts = sums @ estimate.counts
            estimate = run(
                documents, smoothed(counts, start.priors.smoothing), counts.sum(axis=1), max_passes=_FEW_PASSES
            )
        return estimate

    def _keyword_lists(self, X: Any, counts: sparse.csr_array) -> np.ndarray:
        if not self.keywords:
            return np.zeros((0, counts.shape[1]), dtype=bool)
        if self.n_components and self.n_components < len(self.keywords):
            raise ValueError(f"n_components={self.n_components} is too few for {len(self.keywords)} lists of keywords.")
        return keyword_lists(self.keywords, getattr(X, "columns", None), counts)

    def _guide(
        self, rows: Rows, documents: np.ndarray, start: Start, workers: Workers, unguided: Estimate, lists: np.ndarray
    ) -> tuple[Estimate, list[Any]]:
        """EM again, with the keywords' topics first; and the names of those."""
        if not (names := list(self.keywords or ())):
            return unguided, []
        settings: dict[str, Any] = {
            "priors": start.priors,
            "max_passes": self.max_passes or MAX_PASSES,
            "tolerance": self.tol,
        }
        run = partial(refine_with_emphasis, rows, documents, workers=workers, emphasis=start.emphasis, **settings)
        estimate, chosen = guide(as_matrix(rows, lists.shape[1]), lists, unguided, bool(self.n_components), run)
        for place in np.setdiff1d(range(len(names)), chosen):
            warn(no_subject(names[place]))
        return estimate, [names[place] for place in chosen]

    def _explain_one_topic(self, n_documents: int) -> str:
        if self.n_components == 1:
            return super()._explain_one_topic(n_documents)
        if n_documents == 1:
            return "Only one topic was found: there is only one document."
        if self.resolution < 1:
            return f"Only one topic was found at resolution={self.resolution}. A higher one may give more."
        return (
            f"Only one topic was found: the {n_documents} documents are too few, too alike or too short to show more "
            "than chance differences. Give n_components, or a higher resolution, to have more."
        )
