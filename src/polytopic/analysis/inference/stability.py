"""How surely each topic is found again, by fits to other samples of the documents and from other seeds."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from polytopic._checks.counts import as_counts
from polytopic._checks.sources import with_width
from polytopic._messages.progress import stage
from polytopic._messages.warnings import quiet
from polytopic.analysis.blocks import as_corpus, sampled_rows
from polytopic.analysis.state import State
from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import proportions
from polytopic.lda.fit import LDA

_SAMPLED = 0.7  # A refit draws this fraction of the documents, without replacement, since copies would form topics.


def with_stability(state: State, refits: Any) -> State:
    """A topic's stability is its mean likeness to the nearest topic of a refit. A merged one may take several."""
    if isinstance(refits, bool) or not (isinstance(refits, Integral) and int(refits) >= 1):
        raise ValueError(f"Stability needs a whole number of refits, at least 1, not {refits!r}.")
    state.require_counts("Stability")
    (counts, owners), model = sampled_rows(state.blocks, as_corpus(state.blocks, state.threads)), state.topics.latest
    counts, documents = with_width(counts, model.n_features_in_), np.unique(owners)
    pieces = state.edits.replay([1] * model.n_components_, sum, lambda edit, _: [1] * len(edit.topics))
    centre, rng = np.sqrt(counts.sum(axis=0) / counts.sum()), np.random.default_rng(model.random_state)
    scores = np.zeros(len(state.numbers))
    with stage("Refitting, for the topics' stability", int(refits)) as advance, quiet():
        for seed in rng.integers(1 << 31, size=int(refits)):
            sample = counts[np.isin(owners, rng.permutation(documents)[: int(np.ceil(_SAMPLED * len(documents)))])]
            n_topics = min(sum(pieces.values()), sample.shape[0])
            keywords = model.keywords if n_topics >= len(model.keywords or {}) else None
            refit = LDA(n_topics, keywords=keywords, random_state=seed, n_jobs=state.threads)._fit_sample(
                as_counts(sample)
            )
            found = refit.components_ * refit.mean_proportions_[:, np.newaxis]
            scores += _likeness(state.word_counts, found, [pieces[number] for number in state.numbers], centre)
            advance(1)
    origins = state.origins.values()
    means = scores / int(refits) if len(pieces) > 1 else np.ones(1)  # A lone topic lies at the centre.
    measured = dict(zip(origins, means.tolist(), strict=True))
    return replace(state, stabilities=state.stabilities | measured)


def _likeness(topics: np.ndarray, found: np.ndarray, pieces: list[int], centre: np.ndarray) -> np.ndarray:
    """Each topic's cosine with its best match in `found`.

    The vectors are the square roots of word frequencies. Subtracting the `centre` keeps common words from making all
    topics look alike. A merged topic may be matched by the sum of as many topics as it has `pieces`.
    """

    def directions(word_counts: np.ndarray) -> np.ndarray:
        return unit(np.sqrt(proportions(word_counts)) - centre)

    ours = directions(topics)
    cosines = ours @ directions(found).T
    best = cosines.max(axis=1)
    for place in np.flatnonzero(np.greater(pieces, 1)):
        sums = found[np.argsort(-cosines[place])[: pieces[place]]].cumsum(axis=0)
        best[place] = np.max(directions(sums) @ ours[place])
    return best.clip(0, 1)
