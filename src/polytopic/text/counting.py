"""Texts to counts of all their words, and long texts to passages."""

from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from polytopic._runtime.forks import refuse_after_fork
from polytopic._runtime.lazy import pd
from polytopic._runtime.threads import Workers
from polytopic.text.clean import CleanTexts
from polytopic.text.passages import flattened, spaced_passages
from polytopic.text.split import BREAK, Splitter
from polytopic.text.tokens import Tokens
from polytopic.text.vocabulary import incidence


def count_words(
    texts: Iterable[str | None], *, pattern: str | None = None, n_jobs: int | None = None
) -> tuple[sparse.csr_array, np.ndarray]:
    """Count every word in some texts.

    The texts are cleaned and split as in `fit_topics`. No stop words or rare words are left out, and there are no
    lemmas or phrases.

    Parameters
    ----------
    texts : iterable of str
        The texts. A missing value counts as an empty text.
    pattern : str, optional
        A regular expression that defines a word, which cannot contain a space. It is matched against the lower-cased
        text, without any cleaning.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Returns
    -------
    counts : scipy.sparse.csr_array of shape (n_texts, n_words)
        The word counts.
    words : ndarray of shape (n_words,)
        The word of each column, in lower case and sorted.

    Examples
    --------
    >>> counts, words = count_words(["Ships and more ships", "Farms"])
    >>> words.tolist(), counts.toarray().tolist()
    (['and', 'farms', 'more', 'ships'], [[1, 0, 1, 2], [0, 1, 0, 0]])
    """
    if isinstance(texts, str):
        raise ValueError("count_words takes a list of texts, not one text. Put it in a list.")
    if isinstance(texts, Mapping | pd.DataFrame):
        raise ValueError("count_words takes a list of texts, not a table or a dictionary. Give the texts alone.")
    strings = [text if isinstance(text, str) else _missing(text, number) for number, text in enumerate(texts)]
    with Workers(n_jobs) as workers:
        if pattern:
            tokens = Tokens.of_texts(strings, partial(_matches, pattern), workers, only_at_spaces=True)
        else:
            tokens = Tokens.of_texts(CleanTexts(strings), Splitter(), workers)
        written = np.array(tokens.words, dtype=object)
        order = np.array(sorted(np.flatnonzero(written != BREAK).tolist(), key=tokens.words.__getitem__), dtype=int)
        columns = incidence(order, np.arange(len(order)), (len(written), len(order)))
        return tokens.counts(columns, workers), written[order]


def _missing(value: object, number: int) -> str:
    if pd.isna([value]).ravel().tolist() != [True]:
        raise ValueError(f"Text {number + 1} is of the type {type(value).__name__}, and not a string.")
    return ""


def _matches(pattern: str, pieces: bytes) -> Tokens:
    refuse_after_fork()
    lowered = pl.Series(pieces.decode().split(" ")[:-1], dtype=pl.String).str.to_lowercase()
    return Tokens.of_lists(lowered.str.extract_all(pattern).to_list())


def cut_into_passages(texts: Iterable[str], length: int) -> tuple[list[str], np.ndarray]:
    """Passages of `length` words, and the number of the text that each comes from. An empty text has none."""
    return flattened(spaced_passages(text, length) for text in texts)
