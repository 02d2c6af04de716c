"""How the results were made: in words that can go into a paper, and as a script that makes them again."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from numbers import Integral
from typing import Any

from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.output.commands import script_of
from polytopic.analysis.state import State
from polytopic.lda.edits import Edit

_LISTED = 100  # Of the user's words.
_PHRASES = {
    "merge": "topics {all} were merged",
    "split": "topic {first} was split into {all}",
    "keywords": "topic {first} was given keywords ({words})",
    "drop": "topic {first} was dropped",
}


def method_content(findings: Conclusions) -> dict[str, Any]:
    """A model that was first saved without a record of its options has no `script`."""
    calls = findings.state.calls
    script = script_of(calls)._asdict() if calls and calls[0].name == "fit" else None
    is_compared = findings.state.settings.grouped or findings.eras.max() > 0
    paragraphs = [" ".join(part(findings)) for part in (_corpus, _fit, _figures)]
    paragraphs += [findings.describe_tests()] if is_compared else []
    return {"method": paragraphs, "script": script}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _corpus(findings: Conclusions) -> Iterator[str]:
    state, n_empty = findings.state, int((~findings.has_words).sum())
    empty = f", {n_empty:,} of which were empty or said nothing, and enter no figure" * bool(n_empty)
    yield f"The corpus has {counted(len(findings.periods), 'document')}{empty}."
    yield state.rules.describe(bool(state.corpus.column("is_copy").any()))
    pipeline, vocabulary = state.rules.pipeline, state.rules.pipeline.vocabulary
    if vocabulary.min_documents:
        unit = "passage" if state.rules.passages else "document"
        yield f"A word had to occur in at least {counted(vocabulary.min_documents, unit)}."
    if state.calls and state.calls[0].has("max_words"):
        yield f"At most {counted(vocabulary.max_words, 'word')} were taken."
    if state.calls and state.calls[0].has("stop_words"):
        yield f"These further stop words were left out: {_some(set(vocabulary.excluded) - set(vocabulary.widespread))}."
    if kept := set(pipeline.kept) - {state.rules.words[n] for own in state.topics.keywords.values() for n in own}:
        yield f"These words were counted however rare or common they were: {_some(kept)}."


def _fit(findings: Conclusions) -> Iterator[str]:
    state, n_fitted = findings.state, counted(len(findings.state.topics), "topic")
    if state.embedder:
        yield (
            f"Topics were fitted with polytopic {version('polytopic')}, to {state.embedder}. They are the centres of "
            "the Leiden communities (Traag, Waltman and van Eck 2019) of a graph of nearest neighbours, and a text's "
            "shares are the coordinates of the nearest point of the simplex that those span."
        )
    else:
        yield (
            f"Topics were fitted with polytopic {version('polytopic')}, which starts from the geometry of the "
            "documents' word frequencies, or among few documents from communities of near neighbours, and measures the "
            "topics under latent Dirichlet allocation (Blei, Ng and Jordan 2003)."
        )
    updates = f", after {counted(state.n_updates, 'update')} with more documents" * bool(state.n_updates)
    yield f"The fit gave {n_fitted}{updates}."
    if state.has_no_topics:
        yield "No more could be told from chance."
    if state.fit.finds_k:
        yield f"Their number was found from the documents, at a resolution of {state.fit.resolution:g}."
    else:
        yield f"The number asked for was {state.fit.n_topics}."
    if isinstance(state.fit.seed, Integral):
        yield f"The random seed was {state.fit.seed}."
    for name, columns in state.topics.keywords.items():
        yield f"The topic “{name}” was guided by keywords ({_words(state, columns)})."
    if edits := [_phrase(edit, state) for edit in state.edits.all if edit.reshapes]:
        yield f"After the fit, {'; '.join(edits)}. That leaves {counted(len(findings.numbers), 'topic')}."


def _figures(findings: Conclusions) -> Iterator[str]:
    yield (
        "A topic's share of a set of documents is the mean of its shares of them. "
        "Themes are branches of Ward's clustering of the fitted topics by their words and documents. Coherence is the "
        "normalised pointwise mutual information of a topic's ten most probable words in the corpus."
    )
    if findings.stability is not None:
        counts = [call.options["refits"] for call in findings.state.calls if call.name == "stability"]
        refits = counted(counts[-1], "refit") if counts else "refits"
        yield f"A topic's stability is its mean likeness to the nearest topic in {refits},"
        yield "each to a random 70% of the documents."


def _phrase(edit: Edit, state: State) -> str:
    *others, last = map(str, edit.topics)
    listed = f"{', '.join(others)} and {last}"
    return _PHRASES[edit.kind].format(first=edit.topics[0], all=listed, words=_words(state, edit.words))


def _words(state: State, columns: Sequence[int]) -> str:
    return ", ".join(state.rules.words[column].replace("_", " ") for column in columns)


def _some(words: Iterable[str]) -> str:
    listed = sorted(word.replace("_", " ") for word in words)
    return ", ".join(listed[:_LISTED]) + f", and {len(listed) - _LISTED:,} more" * (len(listed) > _LISTED)
