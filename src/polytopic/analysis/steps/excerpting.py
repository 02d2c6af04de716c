"""Topics that an edit made get their examples from stored shares, and their excerpts when the texts are at hand."""

from dataclasses import replace

import numpy as np

from polytopic.analysis.state import State
from polytopic.analysis.summaries.excerpts import excerpts
from polytopic.analysis.summaries.findings import Findings
from polytopic.batches import Corpus


def with_excerpts(state: State, given: Corpus) -> State:
    """Give such topics' examples their excerpts, where their texts are among the `given` documents."""
    if not state.edits.reassign:
        return state
    findings, ours, theirs = Findings(state), state.corpus.column("fingerprints"), given.column("fingerprints")
    blank = {
        one.document: (topic, int(np.argmax(is_same)))
        for topic, own in enumerate(findings.examples)
        for one in own
        if not one.text and (is_same := theirs == ours[one.document]).any()
    }
    if not blank:
        return state
    places = np.unique([place for _, place in blank.values()])
    batch = state.rules.count(given.take(places), given.threads)
    shares, lengths = state.edits.topics(state.topics)[0].shares(batch.counts, given.threads)
    wanted = [
        (topic, place, int(np.argmax((shares[:, topic] * lengths)[places[batch.owners] == place])))
        for topic, place in blank.values()
    ]
    counted = [(topic, int(np.searchsorted(places, place)), passage) for topic, place, passage in wanted]
    texts = state.excerpts | dict(
        zip(blank, excerpts(Corpus([batch]), state.rules, findings.word_counts, counted), strict=True)
    )
    shown = {one.document for own in findings.examples for one in own}
    return replace(state, excerpts={number: text for number, text in texts.items() if number in shown})
