"""The rules that every real corpus goes through, so that their results compare."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from polytopic.experiments.corpora import Corpus


def count_words(texts: Iterable[str]) -> tuple[sparse.csr_array, np.ndarray]:
    """Counts of the lower-cased runs of three or more letters, and their vocabulary."""
    vectorizer = CountVectorizer(token_pattern=r"\b[^\W\d_]{3,}\b", dtype=np.int32)
    counts = sparse.csr_array(vectorizer.fit_transform(texts))
    return counts, vectorizer.get_feature_names_out().astype(str)


def prepare(
    counts: sparse.csr_array,
    vocabulary: np.ndarray,
    *,
    n_words: int,
    max_documents: int,
    min_length: int,
    max_document_share: float,
    test_share: float,
    seed: int,
    sources: np.ndarray | None = None,
) -> Corpus:
    """Keep the longest documents, hold some out, and choose the vocabulary on the rest.

    The vocabulary is the `n_words` most frequent words that are not stop words and that occur in at most
    `max_document_share` of the training documents. Documents left with fewer than `min_length` tokens are
    dropped. Passages with the same label in `sources` are held out together.
    """
    longest = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:max_documents])
    units, unit_of = np.unique(longest if sources is None else sources[longest], return_inverse=True)
    held_out = np.random.default_rng(seed).permutation(len(units))[unit_of] < test_share * len(units)
    train, test = counts[longest[~held_out]], counts[longest[held_out]]

    share = np.bincount(train.indices, minlength=len(vocabulary)) / train.shape[0]
    allowed = (share > 0) & (share <= max_document_share) & ~np.isin(vocabulary, list(ENGLISH_STOP_WORDS))
    by_frequency = np.argsort(-train.sum(axis=0), kind="stable")
    words = np.sort(by_frequency[allowed[by_frequency]][:n_words])

    def restrict(part: sparse.csr_array) -> sparse.csr_array:
        part = part[:, words]
        part = part[part.sum(axis=1) >= min_length]
        if part.shape[0] == 0:
            raise ValueError(f"The training or the test set has no document of {min_length} tokens or more.")
        return part.sorted_indices()

    return Corpus(restrict(train), restrict(test), vocabulary=vocabulary[words])
