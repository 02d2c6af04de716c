"""The fit behind `TopicModel`: a geometric start, finished on the likelihood.

It is apart from the estimator so that the command need not import scikit-learn, which takes a second.
"""

import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from polytopic._checks.counts import only_words
from polytopic._runtime.threads import Workers
from polytopic.lda._kernels import Rows
from polytopic.lda.closing import close_on_all
from polytopic.lda.em import TOLERANCE, Estimate, smoothed
from polytopic.lda.emphasis import refine_with_emphasis
from polytopic.lda.keywords import guide, keyword_lists
from polytopic.lda.passes import Corpus
from polytopic.lda.pruning import pruning
from polytopic.lda.shares import infer_shares
from polytopic.lda.start import Start, find_start
from polytopic.lda.tokens import as_matrix, as_rows, shrink_giants, shuffled_documents, token_size

_FEW_PASSES = 4
_REWEIGHTINGS = 2
_WIDE = 20_000  # Among more columns than this, it pays to look for unused ones.


class LDA:
    """The parameters, attributes and fit of `TopicModel`, which adds the checks on them and the warnings."""

    _saved_as = "TopicModel"
    # Models saved in format 1 have neither of their own, and so give the shares that they always gave.
    emphasis_: float = 0.0
    extrapolates_: bool = False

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
        client: Any = None,
    ) -> None:
        self.n_components = n_components
        self.resolution = resolution
        self.keywords = keywords
        self.max_passes = max_passes
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.client = client

    @classmethod
    def from_topics(
        cls, topics: np.ndarray, prior: np.ndarray, token_size: float = 1.0, emphasis: float = 0.0, **parameters: Any
    ) -> Self:
        """Make a fitted model from existing topics, such as another model's after an edit.

        Parameters
        ----------
        topics : ndarray of shape (n_topics, n_words)
            Each topic's word probabilities, which become `components_`.
        prior : ndarray of shape (n_topics,)
            The Dirichlet prior on a document's shares, which becomes `doc_topic_prior_`.
        token_size : float, default=1.0
            The value of `token_size_`.
        emphasis : float, default=0.0
            The value of `emphasis_`.
        **parameters : dict
            The constructor's parameters. Any lists of `keywords` belong to the first topics, in order.

        Returns
        -------
        TopicModel
            The fitted model.
        """
        model = cls(**parameters)
        model._keep(topics, prior, token_size, emphasis, list(model.keywords or ()))
        return model

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in sorted(inspect.signature(type(self)).parameters)}

    def _fit_sample(self, counts: sparse.csr_array, corpus: Corpus | None = None, columns: Any = None) -> Self:
        """Find the topics of `counts`, which are as `as_counts` gives them, and may be a sample of a `corpus`.

        Keywords may be names of the `columns`.
        """
        lists = self._keyword_lists(counts if corpus is None else sparse.csr_array([corpus.size.totals]), columns)
        rng = np.random.default_rng(_random_state(self.random_state).randint(1 << 31))
        n_words = counts.shape[1]
        words = np.bincount(counts.indices, minlength=n_words) > 0 if n_words > _WIDE else np.ones(n_words, dtype=bool)
        counts = only_words(counts, words)
        rows, is_giant = shrink_giants(as_rows(counts, token := token_size(counts)))
        documents = shuffled_documents(rows, rng)
        with Workers(self.n_jobs) as workers:
            start = find_start(
                rows, documents, is_giant, counts.shape[1], self.n_components, self.resolution, rng, workers
            )
            estimate = self._finish(rows, documents, start, workers, corpus is None or corpus.sampled == 1)
            estimate, names = self._guide(rows, documents, start, workers, estimate, lists[:, words])
        order = _by_size(estimate.counts.sum(axis=1), len(names))
        expected = np.zeros((len(order), n_words), dtype=np.float32)
        expected[:, words] = estimate.counts[order]
        topics, prior = smoothed(expected, start.priors.smoothing), estimate.prior[order]
        self._keep(topics, prior, token, start.emphasis, names)
        return self

    def _fit_rest(self, corpus: Corpus) -> Self:
        """After `_fit_sample`, learn from all the documents, unless the sample was all of them."""
        if corpus.sampled < 1:
            token, emphasis, names = self.token_size_, self.emphasis_, list(self.keyword_topics_)
            topics, prior = close_on_all(corpus, self.components_, self.doc_topic_prior_, token, emphasis)
            order = _by_size(prior, len(names))
            self._keep(topics[order], prior[order], token, emphasis, names)
        return self

    def _keep(
        self, topics: np.ndarray, prior: np.ndarray, token_size: float, emphasis: float, names: list[Any]
    ) -> None:
        self.keyword_topics_ = {name: row for row, name in enumerate(names)}
        self.components_, (self.n_components_, self.n_features_in_) = topics, topics.shape
        self.doc_topic_prior_, self.mean_proportions_ = prior, prior / prior.sum()
        self.token_size_, self.emphasis_, self.extrapolates_ = token_size, emphasis, True

    def _finish(self, rows: Rows, documents: np.ndarray, start: Start, workers: Workers, is_whole: bool) -> Estimate:
        """EM; and where K is ours to choose, a little more each time that topics are merged or dropped."""
        run = partial(refine_with_emphasis, rows, workers=workers, emphasis=start.emphasis, priors=start.priors)
        topics, sizes = start.topics, start.sizes
        for _ in range(round(_REWEIGHTINGS * start.emphasis)):  # Better topics give better weights.
            counts = run(documents, topics, sizes, max_passes=_FEW_PASSES).counts
            topics, sizes = smoothed(counts, start.priors.smoothing), counts.sum(axis=1)
        merge, passes = self.n_components is None, self.max_passes or start.passes
        patient = start.exact and is_whole and not self.max_passes  # A sample is followed by passes over the rest.
        estimate = run(documents, topics, sizes, max_passes=passes, tolerance=self.tol, merge=merge, patient=patient)
        while merge and len(sums := pruning(estimate.counts, estimate.documents, start.exact)) < len(estimate.counts):
            counts = sums @ estimate.counts
            estimate = run(
                documents, smoothed(counts, start.priors.smoothing), counts.sum(axis=1), max_passes=_FEW_PASSES
            )
        return estimate

    def _keyword_lists(self, counts: sparse.csr_array, columns: Any) -> np.ndarray:
        if not self.keywords:
            return np.zeros((0, counts.shape[1]), dtype=bool)
        if self.n_components and self.n_components < len(self.keywords):
            raise ValueError(f"n_components={self.n_components} is too few for {len(self.keywords)} lists of keywords.")
        return keyword_lists(self.keywords, columns, counts)

    def _guide(
        self, rows: Rows, documents: np.ndarray, start: Start, workers: Workers, unguided: Estimate, lists: np.ndarray
    ) -> tuple[Estimate, list[Any]]:
        """EM again, with the keywords' topics first; and the names of those."""
        if not (names := list(self.keywords or ())):
            return unguided, []
        settings: dict[str, Any] = {
            "priors": start.priors,
            "max_passes": self.max_passes or start.passes,
            "tolerance": self.tol,
        }
        run = partial(refine_with_emphasis, rows, documents, workers=workers, emphasis=start.emphasis, **settings)
        estimate, chosen = guide(as_matrix(rows, lists.shape[1]), lists, unguided, bool(self.n_components), run)
        return estimate, [names[place] for place in chosen]


def document_shares(model: LDA, counts: sparse.csr_array, n_jobs: int | None, token: float | None = None) -> np.ndarray:
    """Each row's expected shares. A `token` is what the counts hold for one, if not the same as in the fit."""
    with Workers(n_jobs) as workers:
        topics, prior = model.components_, model.doc_topic_prior_
        return infer_shares(
            counts,
            topics,
            prior,
            workers,
            token or model.token_size_,
            emphasis=model.emphasis_,
            hurry=model.extrapolates_,
        )


def _by_size(sizes: np.ndarray, n_named: int) -> np.ndarray:
    """The order of the topics: those of keywords as they are, and then the largest first."""
    return np.append(np.arange(n_named), n_named + np.argsort(-sizes[n_named:], kind="stable"))


def _random_state(seed: Any) -> Any:
    """As scikit-learn reads a `random_state`."""
    return (
        np.random if seed is None else seed if isinstance(seed, np.random.RandomState) else np.random.RandomState(seed)
    )
