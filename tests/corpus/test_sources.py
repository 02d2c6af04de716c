import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest

from polytopic._options import as_flags
from polytopic.corpus.documents import Reading, read_documents


def read(source, **reading):
    return read_documents(source, Reading(**reading), {})


@pytest.mark.parametrize(
    "text",
    ["one long text", "word " * 500, "Either/or, she said, and left.", "two\nlines", "图书馆里有很多书", "a\0 b"],
)
def test_a_string_that_is_no_path_is_one_document(text):
    assert read(text).cells == {"text": [text]}


@pytest.mark.parametrize(
    "path", ["reviws.csv", "letters", "my data/all notes", r"C:\My Documents\notes", "a b c d e.csv"]
)
def test_a_misspelt_path_is_no_document(path):
    with pytest.raises(ValueError, match="does not exist"):
        read(path)


def test_a_dictionary_of_texts_gives_their_ids():
    documents = read({"007": "one text", 8: None})
    assert documents.cells == {"text": ["one text", ""], "id": ["007", "8"]}
    assert documents.index.tolist() == ["007", 8]


@pytest.mark.parametrize("wrap", [list, iter, pd.Series])
def test_gensims_bags_of_words_come_with_their_dictionary(wrap):
    dictionary = pytest.importorskip("gensim.corpora").Dictionary([["pear"], ["apple"], ["fig"]])
    bags = [dictionary.doc2bow(tokens) for tokens in ([], ["pear", "apple", "pear"], ["apple"])]
    documents = read(wrap(bags), vocab=dictionary)
    assert documents.words.tolist() == ["pear", "apple", "fig"]
    assert documents.counts.toarray().tolist() == [[0, 0, 0], [2, 1, 0], [0, 1, 0]]
    with pytest.raises(ValueError, match="give their words with vocab="):
        read(bags)


def test_a_series_in_another_order_is_matched_by_position_with_a_warning():
    frame = pd.DataFrame({"text": ["a b", "c d"], "team": ["x", "y"]}, index=[5, 9])
    with pytest.warns(UserWarning, match="indexes differ.*group="):
        assert read(frame.text, group=frame.team[::-1]).cells["group"] == ["y", "x"]
    with warnings.catch_warnings(action="error"):
        read(frame, group=frame.team, time=[2020, 2021])


@pytest.mark.parametrize(
    "wrap", [list, pd.Series, lambda lists: map(np.array, lists), lambda lists: pl.DataFrame({"words": lists})]
)
def test_lists_of_tokens_are_kept_but_lists_of_sentences_are_texts(wrap):
    documents = read(wrap(tokens := [["white house", "c++"], [], ["x"]]))
    assert (documents.tokens, documents.cells["text"]) == (tokens, ["white house c++", "", "x"])
    assert read(wrap([["This is one sentence.", "And here is another."]])).tokens is None


def test_a_models_kept_columns_are_taken_where_the_input_has_them():
    frame = pd.DataFrame({"text": ["a b"], "title": ["T"]})
    assert read_documents(frame, Reading(), {}, usual_kept=["title", "gone"]).kept == {"title": ["T"]}


@pytest.mark.parametrize(("source", "message"), [(7, "not int"), (None, "not NoneType"), ([], "has no documents")])
def test_what_holds_no_documents_is_refused(source, message):
    with pytest.raises(ValueError, match=message):
        read(source)


def test_the_command_line_hears_of_flags_and_python_of_keywords():
    frame = pd.DataFrame({"a": ["x y"], "b": ["x y"]})
    with pytest.raises(ValueError, match="with text=: 'a', 'b'"):
        read(frame)
    with as_flags(), pytest.raises(ValueError, match="with --text: 'a', 'b'"):
        read(frame)
