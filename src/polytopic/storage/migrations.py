"""Convert what a file of format 1 or 2 holds to format 3, once, as it is opened. No other module knows of them.

Both kept an analysis in its estimator's attribute `analysis_`. Format 1 fitted its periods one by one, and kept the
documents' shares but not their counts. Format 2 kept the counts but not the shares, and presented a fit with times or
groups as an SDM, DM or SDDM with the attribute `pooled_`.
"""

from typing import Any

import numpy as np
from scipy import sparse

from polytopic._messages.progress import stage
from polytopic.batches import Batch, Corpus
from polytopic.geometry.rows import padded
from polytopic.interactions.mifm import MiFMClassifier, MiFMRegressor
from polytopic.lda.attributes import as_attributes
from polytopic.lda.common import common_columns, common_in
from polytopic.lda.edits import Edits
from polytopic.lda.em import SMOOTHING, known_words
from polytopic.lda.estimator import TopicModel
from polytopic.lda.measuring import with_shares
from polytopic.lda.sampling import draw_sample
from polytopic.lda.topics import Topics
from polytopic.matching.history import topics_after
from polytopic.text.languages import stop_words
from polytopic.text.lemmas import folded
from polytopic.text.split import Splitter

Saved = dict[str, Any]

_COLUMNS = "ids", "periods", "groups", "fingerprints", "kept", "counts", "owners", "is_copy"
# Text rules that came later.
_AS_BEFORE: Saved = {"finds_boilerplate": False, "boilerplate": [], "non_answers": [], "widespread": []}


def migrated_estimator(model: Any) -> Any:
    attributes = vars(model)
    attributes.pop("analysis_", None)
    if pooled := attributes.pop("pooled_", None):
        if "pooled" in model.history_[-1]:
            return _topic_model(pooled["models"][-1], pooled["word_tokens"])
        # `partial_fit` has matched later periods to the pooled fit, which now stands as the first of them.
        model.history_ = [{key: value for key, value in record.items() if key != "pooled"} for record in model.history_]
        model.components_ = topics_after(model.history_, model.n_features_in_)
    if isinstance(model, TopicModel):
        return _topic_model(model, _tokens_behind(model.components_))
    if isinstance(model, MiFMRegressor | MiFMClassifier):
        attributes["found_"] = [(*row, np.nan)[:4] for row in attributes["found_"]]  # Gains were not always measured.
        for name, nothing in {"terms_": {"curves": []}, "one_hot_runs_": [], "curved_": []}.items():
            attributes.setdefault(name, nothing)
    return model


def migrated_analysis(model: Any) -> Saved | None:
    """None if the file held an estimator alone."""
    if not isinstance(saved := vars(model).pop("analysis_", None), dict):
        return None
    version = saved.pop("version")
    if saved["kind"] == "interactions":
        listed = dict(zip(("target", "errors", "grids", "n_rows", "source"), saved.pop("rest", ()), strict=False))
        return {"header": [], "model": migrated_estimator(model)} | saved | listed
    with stage("Converting the model to today's format"):
        return _from_format_2(saved if version == 2 else _from_format_1(model, saved))


def _topic_model(model: TopicModel, n_tokens: float) -> TopicModel:
    model.__dict__.pop("extrapolates_", None)
    model.__dict__.update(as_attributes(_topics(model, n_tokens), Edits(), model.mean_proportions_))
    return model


def _topics(model: Any, n_tokens: float) -> Topics:
    """An analysis's models had only the keywords that got a topic, by their columns. Others may have named them."""
    places = {word: column for column, word in enumerate(getattr(model, "feature_names_in_", ()))}
    keywords = {
        name: [places.get(word, word) for word in model.keywords[name] if word in places or not isinstance(word, str)]
        for name in getattr(model, "keyword_topics_", ())
        if model.keywords  # An edited model had none.
    }
    emphasis = getattr(model, "emphasis_", 0.0)
    return Topics(model.components_, model.doc_topic_prior_, n_tokens, model.token_size_, emphasis, keywords)


def _tokens_behind(topics: np.ndarray) -> float:
    """Their number was not kept. But a word that a topic never drew has the chance η / (its tokens + ηV)."""
    known = topics[:, known_words(topics)]
    return float(np.sum(np.maximum(SMOOTHING / known.min(axis=1) - SMOOTHING * known.shape[1], known.shape[1])))


def _from_format_1(estimator: Any, saved: Saved) -> Saved:
    """To format 2. The documents become a block without counts, and the estimator's latest topics the only model."""
    rules, documents, about = saved["rules"], saved["ledger"], saved["portrait"]
    (concentration, token, source, _), (columns, starts) = saved["rest"], about["reference"]
    (n_topics, n_words), sizes = estimator.components_.shape, about["word_counts"].sum(axis=1, dtype=np.float64)
    sample = sparse.csr_array((np.ones(len(columns), np.int32), columns, starts), shape=(len(starts) - 1, n_words))
    model = TopicModel(resolution=rules["resolution"], random_state=rules["seed"])
    prior = getattr(estimator, "doc_topic_prior_", np.full(n_topics, concentration))
    model.__dict__.update(components_=estimator.components_, doc_topic_prior_=prior, token_size_=token)
    index = [{"name": None, "dtype": "int64", "values": np.arange(len(documents["ids"]))}]
    no_rows = {"counts": sample[:0], "owners": np.empty(0, np.intp), "is_copy": np.empty(0, bool)}
    block = (
        documents | no_rows | {"index": index, "fingerprints": documents["marks"], "kept": {}, "batch": 0, "model": 0}
    )
    plain = {"given_as": "texts", "lemmas": [], "stop_words": [], "kept": [], "finds_phrases": False, "phrases": []}
    plain |= {"revision": 1, "forms": [], "form_columns": np.empty(0, np.int32)}
    return {
        "settings": rules | {"source": source, "kept": []},
        "text_rules": plain | rules["vocabulary"] | {"languages": rules["languages"], "passages": rules["passages"]},
        "blocks": [block],
        "topics": {"models": [model], "tokens": float(sizes.sum()), "batch": 0},
        "examples": about["examples"],
        "edits": Edits().to_saved(),
        "stabilities": {},
        "excerpts": {},
        "format_1": about | {"estimator": estimator, "sample": sample},
    }


def _from_format_2(saved: Saved) -> Saved:
    """To format 3. Every document's shares are computed here, and are stored from then on."""
    saved["edits"]["steps"] = [[edit | {"label": []} for edit in step] for step in saved["edits"]["steps"]]
    first, (*_, latest) = saved["format_1"], (models := saved["topics"]["models"])
    versions, edits = [_topics(model, saved["topics"]["tokens"]) for model in models], Edits.from_saved(saved["edits"])
    batches = [_batch(block, versions, edits) for block in saved["blocks"]]
    return {key: saved[key] for key in ("examples", "edits", "stabilities", "excerpts")} | {
        "kind": "topics",
        "settings": {"header": []} | saved["settings"],
        "text_rules": _text_rules(saved["text_rules"]),
        "fit": {
            "n_topics": len(versions[0]) if first else latest.n_components,  # Format 1 kept no request.
            "resolution": latest.resolution,
            "seed": latest.random_state,
        },
        "batches": [vars(batch) | {"index": old["index"]} for batch, old in zip(batches, saved["blocks"], strict=True)],
        "topics": versions[-1].to_saved(),
        "fitted_on": 0,  # So the next update fits afresh.
        "common": common_columns(first["word_counts"])
        if first
        else common_in(draw_sample(Corpus(batches, None)), versions[-1]),
        "uncounted": first and _uncounted(first, versions),
    }


def _batch(block: Saved, versions: list[Topics], edits: Edits) -> Batch:
    """With the shares of the version of the topics that measured it, which may lack some later ones."""
    topics, columns = versions[block["model"]], {name: block[name] for name in _COLUMNS}
    batch = Batch(len(block["periods"]), getattr(block["counts"], "spill", None), update=block["batch"], **columns)
    if block["shares"] is not None:
        shares = np.where(block["has_words"][:, np.newaxis], block["shares"], np.float32(np.nan))
        return batch.changed(shares=shares, has_words=block["has_words"])
    batch = with_shares(batch, *topics.shares(batch.counts, None))
    return batch.storing(divisions=edits.divisions(topics, batch, None))


def _text_rules(rules: Saved) -> Saved:
    """Format 1 took any run of letters and digits for a word. Today's rules find the same words in a text, since a
    compound that has no column counts for its parts. A word that they would cut up is kept whole, as a user's own is.
    """
    rules = rules | _AS_BEFORE
    if rules.pop("revision") > 1:
        return rules
    splitter, keys = Splitter(rules["languages"]), set(map(folded, rules["words"]))
    listed = frozenset().union(*map(stop_words, rules["languages"])) if rules["excluded"] else frozenset()
    return rules | {
        "stop_words": sorted(listed - keys),
        "excluded": sorted(set(map(folded, rules["excluded"])) - keys),
        "kept": [word for word in rules["words"] if word.isalnum() and len(splitter.words(word)) > 1],
    }


def _uncounted(first: Saved, versions: list[Topics]) -> Saved:
    return {
        "word_counts": padded(first["word_counts"], versions[0].n_words) if len(versions) == 1 else None,
        "sample": first["sample"],
        "spans": first["spans"],
        "history": getattr(first["estimator"], "history_", []),
    }
