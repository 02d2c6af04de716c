"""How surely each topic is found again, by fits to other samples of the documents and from other seeds."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from polytopic._messages.progress import stage
from polytopic.analysis.state import State
from polytopic.analysis.summaries.findings import Findings
from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import proportions, with_width
from polytopic.lda.embedded import Drawn, draw_embedded
from polytopic.lda.fit import Settings, fit_topic_model
from polytopic.lda.sampling import corpus_of, draw_sample

_SAMPLED = 0.7  # A refit draws this fraction of the documents, without replacement, since copies would form topics.


def with_stability(findings: Findings, refits: Any) -> State:
    """A topic's stability is its mean likeness to the nearest topic of a refit. A merged one may take several."""
    if isinstance(refits, bool) or not (isinstance(refits, Integral) and int(refits) >= 1):
        raise ValueError(f"Stability needs a whole number of refits, at least 1, not {refits!r}.")
    (state := findings.state).require_counts("Stability")
    drawn, topics = (draw_embedded if state.embedder else draw_sample)(state.corpus), state.topics
    counts, documents = with_width(drawn.counts, topics.n_words), np.unique(drawn.owners)
    pieces = state.edits.replay(
        [1] * len(topics), sum, lambda edit, _: [1] * len(edit.topics), lambda edit, own: {edit.topics[0]: 1} | own
    )
    centre, rng = np.sqrt(counts.sum(axis=0) / counts.sum()), np.random.default_rng(state.fit.seed)
    scores, sizes = np.zeros(len(findings.numbers)), [pieces[number] for number in findings.numbers]
    with stage("Refitting, for the topics' stability", int(refits)) as advance:
        for seed in rng.integers(1 << 31, size=int(refits)):
            chosen = rng.permutation(documents)[: int(np.ceil(_SAMPLED * len(documents)))]
            rows, threads = np.isin(drawn.owners, chosen), state.corpus.threads
            sample = draw_sample(
                drawn.as_corpus(rows, threads) if isinstance(drawn, Drawn) else corpus_of(counts[rows], threads)
            )
            n_topics = min(sum(pieces.values()), sample.size.rows)
            keywords = topics.keywords if n_topics >= len(topics.keywords) else {}
            refit = fit_topic_model(sample, Settings(n_topics, keywords=keywords, seed=seed))
            scores += _likeness(findings.word_counts, refit.components * refit.proportions[:, None], sizes, centre)
            advance(1)
    means = scores / int(refits) if len(pieces) > 1 else np.ones(1)  # A lone topic lies at the centre.
    measured = dict(zip(findings.origins.values(), means.tolist(), strict=True))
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
