"""Which language each row of a corpus in several is in, by the stop words that it holds."""

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.batches import Batch
from polytopic.text.languages import stop_words
from polytopic.text.lemmas import folded
from polytopic.text.rules import TextRules

UNKNOWN = -1


def with_languages(rules: TextRules, threads: int | None, batch: Batch) -> Batch:
    """A row's language is its place in the rules' list: the one with the most stop words there, unless they tie."""
    pipeline, (texts, given, _) = rules.pipeline, rules.rows(batch)
    if given or not len(texts):
        return batch
    with Workers(threads) as workers:
        tokens = pipeline.split(texts, workers)
        words = list(map(folded, tokens.words))
        is_listed = np.array([list(map(stop_words(code).__contains__, words)) for code in pipeline.languages], bool)
        votes = tokens.counts(sparse.csr_array(is_listed.T), workers).toarray()
    second, most = np.sort(votes, axis=1)[:, -2:].T
    return batch.changed(languages=np.where(most > second, votes.argmax(axis=1), UNKNOWN).astype(np.int8))
