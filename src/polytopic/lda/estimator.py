"""Our own estimator: `fit_topic_model`, with scikit-learn's checks and interface."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import permutations
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted, validate_data

from polytopic._checks.counts import as_counts, as_topics, is_whole, only_words
from polytopic._checks.parameters import HasMethods, Interval, SharesClient
from polytopic._checks.sources import as_sources, refuse_sources
from polytopic._messages.warnings import FRACTIONS, warn
from polytopic.batches import Batch
from polytopic.lda.attributes import as_attributes, from_attributes
from polytopic.lda.edits import Edits
from polytopic.lda.em import TOLERANCE, known_words
from polytopic.lda.fit import Settings, fit_topic_model
from polytopic.lda.keywords import keyword_columns, no_subject
from polytopic.lda.pruning import merging
from polytopic.lda.sampling import Sample, corpus_of, draw_sample
from polytopic.lda.shares import log_likelihood
from polytopic.lda.tokens import as_matrix, as_rows, halves
from polytopic.lda.topics import Topics
from polytopic.lda.updating import update_topic_model
from polytopic.topics._base import TopicPolytope, empty_documents


class TopicModel(SharesClient, TopicPolytope):
    """Find LDA topics, and their number, much faster than a Gibbs sampler does.

    The singular values of the word counts give the number of topics. The geometry of the documents gives a starting
    point, from which collapsed EM maximises the likelihood. Small subjects that this misses then get topics too.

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
    init : array-like of shape (n_topics, n_words), optional
        Topics to start from, such as another model's `components_`. They keep their number and their order.
    max_passes : int, optional
        The maximum number of EM passes over the documents. A few more are made after a merge, and for short documents.
        The default is 9, or as few as 4 for a large corpus of real text. Up to 30 are added if the documents follow LDA
        closely and EM converges slowly. For the lowest perplexity, use `max_passes=45, tol=0`.
    tol : float, default=0.04
        EM makes three last passes once a pass moves less than this fraction of the tokens. The value is lowered in
        proportion if there are over 100 tokens for each pair of a topic and a word. With 0, all of `max_passes` are
        made, and those beyond 9 add noise to look for a better optimum.
    random_state : int or RandomState, optional
        The seed of the order in which EM visits the documents, and of the search for communities among few of them.
        The order of the rows of `X` does not matter.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.
    client : distributed.Client, optional
        A Dask client whose workers read the parts of `X`, and make the passes over a large corpus. It does not change
        the result.

    Attributes
    ----------
    components_ : ndarray of shape (n_topics, n_words)
        Each topic's word probabilities. Topics from keywords come first, the main ones follow from the largest down,
        and small or later subjects come last.
    n_components_ : int
        The number of topics.
    keyword_topics_ : dict of str to int
        The row of `components_` for each list of keywords that got a topic.
    keyword_columns_ : dict of str to list of int
        The columns of those lists.
    doc_topic_prior_ : ndarray of shape (n_topics,)
        The learnt Dirichlet prior α on a document's shares.
    mean_proportions_ : ndarray of shape (n_topics,)
        The mean of that prior, which is each topic's share of the training tokens.
    n_tokens_ : float
        The number of training tokens.
    token_size_ : float
        The value in `X` that counts as one token. It is 1 unless `X` held weights instead of counts.
    emphasis_ : float
        How strongly informative words outweigh others, from 0 for long documents to 1 for short ones.
    simplex_ : dict or None
        In the model of an analysis with embeddings: the topics' places among those. `X` then has each document's
        embedding after its word counts, as that analysis's `vectorizer` gives it.
    edits_ : dict or None
        In the model of an analysis with merges, splits or drops: those edits, and the topics as they were fitted.

    Examples
    --------
    >>> from polytopic.simulate import simulate_lda
    >>> counts = simulate_lda(600, n_words=200, n_topics=3, length=200, random_state=0).counts
    >>> model = TopicModel(random_state=0).fit(counts)
    >>> model.n_components_, model.transform(counts[:5]).shape
    (3, (5, 3))
    """

    doc_topic_prior_: np.ndarray
    keyword_topics_: dict[Any, int]
    token_size_: float
    simplex_: dict[str, np.ndarray] | None = None
    _by_neighbours = True  # Matching turns it off for the shards of groups.

    _parameter_constraints: ClassVar[dict[str, list]] = TopicPolytope._parameter_constraints | {
        "n_components": [Interval(Integral, 1, None, closed="left"), None],
        "resolution": [Interval(Real, 0, 100, closed="right")],
        "keywords": [Mapping, None],
        "init": ["array-like", None],
        "max_passes": [Interval(Integral, 1, None, closed="left"), None],
        "client": [HasMethods(["submit", "nthreads"]), None],
        "tol": [Interval(Real, 0, 1, closed="both")],
    }

    def __init__(
        self,
        n_components: int | None = None,
        *,
        resolution: float = 1.0,
        keywords: Mapping[Any, Any] | None = None,
        init: Any = None,
        max_passes: int | None = None,
        tol: float = TOLERANCE,
        random_state: Any = None,
        n_jobs: int | None = None,
        client: Any = None,
    ) -> None:
        self.n_components = n_components
        self.resolution = resolution
        self.keywords = keywords
        self.init = init
        self.max_passes = max_passes
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.client = client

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
        sample = draw_sample(corpus_of((sources := as_sources(X)) or as_counts(X), self.n_jobs, self.client))
        self._check_documents(n_documents := sample.size.rows)
        if not sample.size.whole:
            warn(FRACTIONS)
        topics = fit_topic_model(sample, self._settings(sample, None if sources else getattr(X, "columns", None)))
        validate_data(self, sample.counts if sources else X, skip_check_array=True)
        self._become(topics, Edits())
        for name in [name for name in self.keywords or () if name not in self.keyword_topics_]:
            warn(no_subject(name))
        if len(topics) == 1:
            warn(self._explain_one_topic(n_documents))
        elif self.n_components and (distinct := len(merging(topics.components * topics.proportions[:, None]))) < len(
            topics
        ):
            warn(
                f"Only {distinct} of the {len(topics)} topics are distinct; the rest are near-duplicates or unused. "
                "Ask for fewer, or leave n_components=None."
            )
        return self

    def partial_fit(self, X: Any, y: None = None) -> Self:
        """Learn from more documents. On a model that is not fitted, this is `fit`.

        Each topic keeps its row, and what it has learnt. A new subject that at least 12 of the documents share gets a
        new row at the end, even if `n_components` was given. Unlike an analysis's `update`, it cannot look at the
        earlier documents again.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts. Unless the columns have names, new words may follow the old ones.
        y : None, optional
            Ignored.

        Returns
        -------
        self
            The fitted model.
        """
        if not hasattr(self, "components_"):
            return self.fit(X)
        self._validate_params()
        refuse_sources(X)
        if self.simplex_:
            raise ValueError("These topics were fitted to embeddings. Add documents with their analysis's update.")
        counts, (topics, edits) = as_counts(X), from_attributes(self)
        if counts.shape[1] <= topics.n_words or hasattr(self, "feature_names_in_"):
            validate_data(self, X, reset=False, skip_check_array=True)
        if topics.token == 1 and not is_whole(counts):
            warn(FRACTIONS)
        self._become(update_topic_model(topics, topics.word_counts, corpus_of(counts, self.n_jobs, self.client)), edits)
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
        batch = self._checked(X)
        shares = self._shares(batch, self.token_size_)
        said = (
            sparse.csr_array(batch.embeddings)
            if self.simplex_
            else only_words(batch.counts, known_words(self.components_))
        )
        shares[empty_documents(said)] = self.mean_proportions_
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

    def _settings(self, sample: Sample, names: Any) -> Settings:
        """The parameters, checked against the data. `names` are those of its columns, or None."""
        if self.n_components and self.n_components < len(self.keywords or ()):
            raise ValueError(
                f"n_components={self.n_components} is too few for {len(self.keywords or ())} lists of keywords."
            )
        init = None if self.init is None else as_topics(self.init, sample.counts.shape[1])
        if init is not None:
            if init.min() < 0 or not (init @ sample.size.totals).all():
                raise ValueError("Each topic of init needs weights that are not negative, and some word that X has.")
            if self.n_components not in (None, len(init)) or self.keywords or self.resolution != 1:
                raise ValueError(f"init gives all {len(init)} topics: leave out n_components, resolution and keywords.")
        keywords = keyword_columns(self.keywords or {}, names, sample.size.totals)
        budget = self.max_passes, self.tol
        return Settings(
            self.n_components, self.resolution, keywords, self.random_state, init, *budget, self._by_neighbours
        )

    def _become(self, topics: Topics, edits: Edits) -> None:
        self.__dict__.update(as_attributes(topics, edits))

    def _shares(self, batch: Batch, token: float) -> np.ndarray:
        """Those of the fitted topics, and then edited. An empty row gets the mean of the prior."""
        topics, edits = from_attributes(self)
        shares, lengths = (topics := replace(topics, token=token)).measure(batch, self.n_jobs)
        shares[lengths == 0] = topics.proportions
        return edits.shares_of_rows(topics, batch, shares, self.n_jobs)

    def _checked(self, X: Any) -> Batch:
        check_is_fitted(self, "components_")
        refuse_sources(X)
        if self.simplex_:
            both, n_words = (
                sparse.csr_array(validate_data(self, X, reset=False, accept_sparse=True)),
                self.components_.shape[1],
            )
            return Batch.of_counts(as_counts(both[:, :n_words]), embeddings=both[:, n_words:].toarray())
        counts = as_counts(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return Batch.of_counts(counts)

    def _log_likelihood(self, X: Any) -> tuple[float, float]:
        counts = self._checked(X).counts
        if self.simplex_:
            raise ValueError("These topics were fitted to embeddings, so half of a document's words give no shares.")
        tokens = as_matrix(as_rows(counts, self.token_size_), counts.shape[1])
        parts = halves(sparse.csr_array(tokens.multiply(known_words(self.components_))), np.random.default_rng(0))
        total = sum(
            log_likelihood(scored, self.components_, self._shares(Batch.of_counts(seen), 1))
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
