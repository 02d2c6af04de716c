"""Our own estimator: the fit of `_lda.py`, with scikit-learn's checks and interface."""

from collections.abc import Mapping
from itertools import permutations
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted, validate_data

from polytopic._checks.counts import as_counts, only_words
from polytopic._checks.parameters import HasMethods, Interval, SharesClient
from polytopic._checks.sources import as_sources, refuse_sources
from polytopic._messages.warnings import FRACTIONS, warn
from polytopic.lda.em import known_words
from polytopic.lda.fit import LDA, document_shares
from polytopic.lda.keywords import no_subject
from polytopic.lda.passes import Corpus
from polytopic.lda.pruning import merging
from polytopic.lda.shares import log_likelihood
from polytopic.lda.tokens import as_matrix, as_rows, halves
from polytopic.topics._base import TopicPolytope, empty_documents


class TopicModel(LDA, SharesClient, TopicPolytope):
    """Find LDA topics, and their number, much faster than a Gibbs sampler does.

    The singular values of the word counts give the number of topics. The geometry of the documents gives a starting
    point, from which collapsed EM maximises the likelihood.

    Parameters
    ----------
    n_components : int, optional
        The exact number of topics. By default it is chosen from the data.
    resolution : float, default=1.0
        A factor on the number of topics that is chosen: 0.5 gives coarser topics, and 2 gives finer ones.
        Near-duplicates are merged afterwards.
    keywords : dict of str to list, optional
        Lists of words that each start a named topic, as in `{"Climate": ["climate", "emissions"]}`. Give each word as a
        column name or number. A list whose subject is not in the documents gets a warning, and no topic.
    max_passes : int, optional
        The maximum number of EM passes over the documents. A few more are made after a merge, and for short documents.
        The default is 9, or as few as 4 for a large corpus of real text. Up to 30 are added if the documents follow LDA
        closely and EM converges slowly. For the lowest perplexity, use `max_passes=26, tol=0`.
    tol : float, default=0.04
        EM makes three last passes once a pass moves less than this fraction of the tokens. The value is lowered in
        proportion if there are over 100 tokens for each pair of a topic and a word.
    random_state : int or RandomState, optional
        The seed of the starting point and of the order of the documents.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.
    client : distributed.Client, optional
        A Dask client whose workers read the parts of `X`, and make the passes over a large corpus. It does not change
        the result.

    Attributes
    ----------
    components_ : ndarray of shape (n_topics, n_words)
        Each topic's word probabilities. Topics from keywords come first, and the others follow from the largest down.
    n_components_ : int
        The number of topics.
    keyword_topics_ : dict of str to int
        The row of `components_` for each list of keywords that got a topic.
    doc_topic_prior_ : ndarray of shape (n_topics,)
        The learnt Dirichlet prior α on a document's shares.
    mean_proportions_ : ndarray of shape (n_topics,)
        The mean of that prior, which is each topic's share of the training tokens.
    token_size_ : float
        The value in `X` that counts as one token. It is 1 unless `X` held weights instead of counts.
    emphasis_ : float
        How strongly informative words outweigh others, from 0 for long documents to 1 for short ones.
    extrapolates_ : bool
        Whether `transform` extrapolates its steps for long documents. It is False only in a model saved in format 1.

    Examples
    --------
    >>> from polytopic.simulate import simulate_lda
    >>> counts = simulate_lda(600, n_words=200, n_topics=3, length=200, random_state=0).counts
    >>> model = TopicModel(random_state=0).fit(counts)
    >>> model.n_components_, model.transform(counts[:5]).shape
    (3, (5, 3))
    """

    _parameter_constraints: ClassVar[dict[str, list]] = TopicPolytope._parameter_constraints | {
        "n_components": [Interval(Integral, 1, None, closed="left"), None],
        "resolution": [Interval(Real, 0, 100, closed="right")],
        "keywords": [Mapping, None],
        "max_passes": [Interval(Integral, 1, None, closed="left"), None],
        "client": [HasMethods(["submit", "nthreads"]), None],
        "tol": [Interval(Real, 0, 1, closed="both")],
    }

    def fit(self, X: Any, y: None = None) -> Self:
        """Find the topics.

        In a large corpus, the topics are first found in a sample, and then refined by passes over all the documents.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words), or list of paths or functions
            Word counts. Empty documents are skipped. You can also give the counts in parts with the same columns, as
            `scipy.sparse.save_npz` files or as functions that return matrices. The parts are read several times, and
            are never all in memory.
        y : None, optional
            Ignored.

        Returns
        -------
        self
            The fitted model.
        """
        self._validate_params()
        corpus = Corpus((sources := as_sources(X)) or as_counts(X), self.n_jobs, self.client)
        self._check_documents(n_documents := corpus.size.documents)
        if not corpus.size.whole:
            warn(FRACTIONS)
        sample, _ = corpus.sample()
        self._fit_sample(sample, corpus, None if sources else getattr(X, "columns", None))._fit_rest(corpus)
        validate_data(self, sample if sources else X, skip_check_array=True)
        for name in [name for name in self.keywords or () if name not in self.keyword_topics_]:
            warn(no_subject(name))
        if len(topics := self.components_) == 1:
            warn(self._explain_one_topic(n_documents))
        elif self.n_components and (distinct := len(merging(topics * self.mean_proportions_[:, None]))) < len(topics):
            warn(
                f"Only {distinct} of the {len(topics)} topics are distinct; the rest are near-duplicates or unused. "
                "Ask for fewer, or leave n_components=None."
            )
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Compute each document's expected shares of the topics.

        Words that `fit` never saw are ignored. A document with no other words gets `mean_proportions_`, with a warning.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts.

        Returns
        -------
        ndarray of shape (n_documents, n_topics)
            The shares. Each row sums to 1.
        """
        counts = self._checked(X)
        shares = document_shares(self, counts, self.n_jobs)
        shares[empty_documents(only_words(counts, known_words(self.components_)))] = self.mean_proportions_
        return shares

    def score(self, X: Any, y: None = None) -> float:
        """Compute the log-likelihood of held-out documents, as `GridSearchCV` needs it.

        Each document's tokens are split at random into two halves, and each half is predicted from the other's shares.
        Words that `fit` never saw are ignored.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts.
        y : None, optional
            Ignored.

        Returns
        -------
        float
            The total log-likelihood. Higher is better.
        """
        return self._log_likelihood(X)[0]

    def perplexity(self, X: Any) -> float:
        """Compute the perplexity of held-out documents.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts.

        Returns
        -------
        float
            The value of exp(−`score` / the number of tokens scored). Lower is better.
        """
        total, tokens = self._log_likelihood(X)
        if tokens == 0:
            raise ValueError("X holds no word that fit saw, so it has no perplexity.")
        return float(np.exp(-total / tokens))

    def _checked(self, X: Any) -> sparse.csr_array:
        check_is_fitted(self, "components_")
        refuse_sources(X)
        counts = as_counts(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return counts

    def _log_likelihood(self, X: Any) -> tuple[float, float]:
        counts = self._checked(X)
        tokens = as_matrix(as_rows(counts, self.token_size_), counts.shape[1])
        parts = halves(sparse.csr_array(tokens.multiply(known_words(self.components_))), np.random.default_rng(0))
        total = sum(
            log_likelihood(scored, self.components_, document_shares(self, seen, self.n_jobs, 1))
            for seen, scored in permutations(parts)
        )
        return total, sum(part.sum() for part in parts)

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


def as_estimator(model: LDA) -> TopicModel:
    """The same fit, as a scikit-learn estimator."""
    estimator = TopicModel()
    estimator.__dict__.update(vars(model))
    return estimator
