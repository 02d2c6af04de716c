"""The text rules of `fit_topics`, as a scikit-learn transformer."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from polytopic._checks.parameters import Interval
from polytopic.batches import Batch
from polytopic.io.documents import Reading, read_documents
from polytopic.io.sources import is_path, matrix_in
from polytopic.storage.archive import save
from polytopic.text.embeddings.embedder import Embedder
from polytopic.text.embeddings.rows import embeddings_of
from polytopic.text.rules import TextRules
from polytopic.text.vocabulary import MAX_WORDS


class TextVectorizer(TransformerMixin, BaseEstimator):
    """Turn texts into word counts, by the rules of `fit_topics`.

    It cleans the texts, splits them into words, and learns their language, phrases and vocabulary. Each text gives one
    row: long texts are not cut into passages, and near-copies keep their rows. A non-answer, such as "No comment",
    gives a row of zeros.

    Parameters
    ----------
    language : str, optional
        The language of the stop words and lemmas, such as "en", "de,en" or "none". By default it is detected.
    stop_words : sequence of str or path-like, optional
        More words to leave out.
    keep_words : sequence of str or path-like, optional
        Words and phrases to count even if they are stop words, or are too rare or too common.
    phrases : bool, default=True
        Whether to count words that belong together, such as "north korea", as one.
    lemmas : bool, optional
        Whether to count the forms of a word, such as "Kind" and "Kindern", as one. The default depends on the language.
    keep_boilerplate : bool, default=False
        Whether to count a run of words that recurs in many otherwise different documents, such as a footer.
    max_words : int, default=10000
        The maximum size of the vocabulary.
    min_documents : int, optional
        Leave out words that occur in fewer documents than this. The default rises from 1 to 5 with the corpus's size.
    vocab : sequence of str or path-like, optional
        The only words to count.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Attributes
    ----------
    vocabulary_ : dict of str to int
        Each word's column. The words of a phrase are joined by underscores.
    rules_ : dict
        All that was learnt, as plain values.
    embedder_ : dict or None
        In the vectorizer of an analysis with embeddings: their source. `transform` puts them after the word counts.

    Examples
    --------
    >>> vectorizer = TextVectorizer().fit(["The ships and the <b>ports</b>", "Ships, more ships"])
    >>> vectorizer.get_feature_names_out().tolist()
    ['ports', 'ships']
    >>> vectorizer.transform(["Ships in unknown ports of ships"]).toarray().tolist()
    [[1, 2]]
    """

    embedder_: dict[str, Any] | None = None
    _embedder: Embedder | None = None  # With its function, which is never saved.

    _parameter_constraints: ClassVar[dict[str, list]] = {
        "language": [str, None],
        "phrases": ["boolean"],
        "lemmas": ["boolean", None],
        "keep_boilerplate": ["boolean"],
        "max_words": [Interval(Integral, 1, None, closed="left")],
        "min_documents": [Interval(Integral, 1, None, closed="left"), None],
    }

    def __init__(
        self,
        *,
        language: str | None = None,
        stop_words: Any = None,
        keep_words: Any = None,
        phrases: bool = True,
        lemmas: bool | None = None,
        keep_boilerplate: bool = False,
        max_words: int = MAX_WORDS,
        min_documents: int | None = None,
        vocab: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.language = language
        self.stop_words = stop_words
        self.keep_words = keep_words
        self.phrases = phrases
        self.lemmas = lemmas
        self.keep_boilerplate = keep_boilerplate
        self.max_words = max_words
        self.min_documents = min_documents
        self.vocab = vocab
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None) -> Self:
        """Learn the language, the phrases and the vocabulary.

        Parameters
        ----------
        X : sequence of str
            The texts, or lists of their tokens. A missing value is an empty text.
        y : None, optional
            Ignored.

        Returns
        -------
        self
            The fitted vectorizer.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: None = None) -> sparse.csr_array:
        """Learn from some texts and count their words, in one pass.

        Parameters
        ----------
        X : sequence of str
            The texts, as in `fit`.
        y : None, optional
            Ignored.

        Returns
        -------
        scipy.sparse.csr_array of shape (n_texts, n_words)
            The word counts.
        """
        self._validate_params()
        batch, options = _read(X), self.get_params()
        threads = options.pop("n_jobs")
        rules, counted = TextRules.from_options(batch, passages=0, **options).learn(batch, threads)
        self.rules_, self._rules = rules.to_saved(), rules
        self.embedder_ = self._embedder = None
        return counted.counts

    def transform(self, X: Any) -> sparse.csr_array:
        """Count the vocabulary's words in some texts.

        Parameters
        ----------
        X : sequence of str
            The texts, as in `fit`.

        Returns
        -------
        scipy.sparse.csr_array of shape (n_texts, n_words)
            The word counts.
        """
        batch = self._rules.count(_read(X), self.n_jobs)
        if not (embedder := self._embedder or Embedder.from_saved(self.embedder_)):
            return batch.counts
        if embedder.kind == "array":
            raise ValueError("The embeddings were given as an array, so give these texts and theirs to apply instead.")
        embeddings = embeddings_of(batch, self._rules, embedder.again(None), self.n_jobs).astype(np.float32)
        return sparse.hstack([batch.counts, sparse.csr_array(embeddings)], format="csr")

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> np.ndarray:
        """Get the word of each column.

        Parameters
        ----------
        input_features : sequence of str, optional
            Ignored.

        Returns
        -------
        ndarray of shape (n_words,)
            The words.
        """
        width = self.embedder_["width"] if self.embedder_ else 0
        return np.array([*self._rules.words, *map("embedding {}".format, range(width))], dtype=object)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted vectorizer to a file that `polytopic.load` can read.

        Parameters
        ----------
        path : str or path-like
            The file to write. If saving fails, any earlier file there is left unchanged.
        """
        save(as_vectorizer(self._rules, self.n_jobs, Embedder.from_saved(self.embedder_)), path)

    @property
    def vocabulary_(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self._rules.words)}

    @cached_property
    def _rules(self) -> TextRules:
        check_is_fitted(self)
        return TextRules.from_saved(self.rules_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def as_vectorizer(rules: TextRules, threads: int | None, embedder: Embedder | None = None) -> TextVectorizer:
    """A fitted vectorizer with these rules. Its parameters say what the rules came to, and name no file."""
    pipeline, vocabulary = rules.pipeline, rules.pipeline.vocabulary
    vectorizer = TextVectorizer(
        language=",".join(pipeline.languages) if pipeline.stop_words else None if pipeline.lemmas else "none",
        stop_words=list(vocabulary.excluded) or None,
        keep_words=list(pipeline.kept) or None,
        phrases=pipeline.finds_phrases,
        lemmas=bool(pipeline.lemmas),
        keep_boilerplate=not pipeline.finds_boilerplate,
        max_words=vocabulary.max_words,
        min_documents=vocabulary.min_documents,
        vocab=list(vocabulary.words) if vocabulary.closed else None,
        n_jobs=threads,
    )
    vectorizer.rules_ = replace(rules, passages=0).to_saved()
    vectorizer.embedder_, vectorizer._embedder = embedder.to_saved() if embedder else None, embedder
    return vectorizer


def _read(texts: Any) -> Batch:
    if is_path(texts):
        raise ValueError("TextVectorizer takes a list of texts, not one text or a path. Put a text in a list.")
    if matrix_in(texts) is not None and getattr(texts, "dtype", np.dtype(int)).kind not in "OU":
        raise ValueError("TextVectorizer takes texts, but these are word counts. Give them to TopicModel.")
    return read_documents(texts, Reading())
