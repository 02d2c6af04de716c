import multiprocessing
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from polytopic import fit_topics
from polytopic._messages.options import as_flags
from polytopic.corpus import count_words
from polytopic.io.documents import ROLES, Reading, read_documents
from polytopic.io.export import write_frame


def cells_of(batch):
    return {role: list(cells) for role in ROLES[:4] if len(cells := getattr(batch, f"{role}s"))}


def read(source, **reading):
    return read_documents(source, Reading(**reading))


@pytest.mark.parametrize(
    "text",
    ["one long text", "word " * 500, "Either/or, she said, and left.", "two\nlines", "图书馆里有很多书", "a\0 b", ""],
)
def test_a_string_that_is_no_path_is_one_document(text):
    assert cells_of(read(text)) == {"text": [text]}


@pytest.mark.parametrize(
    "path", ["reviws.csv", "letters", "my data/all notes", r"C:\My Documents\notes", "a b c d e.csv"]
)
def test_a_misspelt_path_is_no_document(path):
    with pytest.raises(ValueError, match="does not exist"):
        read(path)


def test_a_dictionary_of_texts_gives_their_ids():
    documents = read({"007": "one text", 8: None})
    assert cells_of(documents) == {"text": ["one text", ""], "id": ["007", "8"]}
    assert documents.index.tolist() == ["007", 8]


@pytest.mark.parametrize("wrap", [list, iter, pd.Series])
def test_gensims_bags_of_words_come_with_their_dictionary(wrap):
    dictionary = pytest.importorskip("gensim.corpora").Dictionary([["pear"], ["apple"], ["fig"]])
    bags = [dictionary.doc2bow(tokens) for tokens in ([], ["pear", "apple", "pear"], ["apple"])]
    documents = read(wrap(bags), vocab=dictionary)
    assert documents.words == ["pear", "apple", "fig"]
    assert documents.counts.toarray().tolist() == [[0, 0, 0], [2, 1, 0], [0, 1, 0]]
    with pytest.raises(ValueError, match="give their words with vocab="):
        read(bags)


def test_a_series_in_another_order_is_matched_by_position_with_a_warning():
    frame = pd.DataFrame({"text": ["a b", "c d"], "team": ["x", "y"]}, index=[5, 9])
    with pytest.warns(UserWarning, match="indexes differ.*group="):
        assert read(frame.text, group=frame.team[::-1]).groups == ["y", "x"]
    with warnings.catch_warnings(action="error"):
        read(frame, group=frame.team, time=[2020, 2021])


@pytest.mark.parametrize(
    "wrap", [list, pd.Series, lambda lists: map(np.array, lists), lambda lists: pl.DataFrame({"words": lists})]
)
def test_lists_of_tokens_are_kept_but_lists_of_sentences_are_texts(wrap):
    documents = read(wrap(tokens := [["white house", "c++"], [], ["x"]]))
    assert (documents.tokens, documents.texts) == (tokens, ["white house c++", "", "x"])
    assert read(wrap([["This is one sentence.", "And here is another."]])).tokens == []


@pytest.mark.parametrize("wrap", [lambda frame: frame.to_records(), lambda frame: frame.to_numpy(str)])
def test_an_array_of_texts_with_columns_is_a_table(wrap):
    assert cells_of(read(wrap(pd.DataFrame({"text": ["a b", "c d"]})))) == {"text": ["a b", "c d"]}


def test_groups_may_be_a_dictionary_or_a_frame_of_one_column_and_nothing_wider():
    texts, frame = {"a": "one text", "b": "another"}, pd.DataFrame({"team": ["x", "y"]}, index=["a", "b"])
    assert read(texts, group={"a": "x", "b": "y"}).groups == read(texts, group=frame).groups == ["x", "y"]
    for wrong in (3, frame.assign(more=1)):
        with pytest.raises(ValueError, match="group= takes a column's name, or a value for each document"):
            read(texts, group=wrong)


def test_metadata_with_the_ids_in_another_order_gets_a_warning():
    frame = pd.DataFrame({"id": ["a", "b"], "text": ["a b", "c d"]})
    with pytest.warns(UserWarning, match="in another order"):
        read(frame, metadata={"id": ["b", "a"], "team": ["y", "x"]}, group="team")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_is_told_to_use_spawn_and_does_not_hang(tmp_path):
    read(["a b"])
    with multiprocessing.get_context("fork").Pool(1) as pool:
        for call in ((fit_topics, (["a b", "c d"],)), (write_frame, ({"id": ["a"]}, tmp_path / "a.csv"))):
            with pytest.raises(RuntimeError, match="spawn"):
                pool.apply_async(*call).get(timeout=60)


def test_half_an_emoji_is_saved_as_a_question_mark(tmp_path, rng):
    words = [[subject + letter for letter in "abcdefgh"] for subject in ("farm", "ship")] * 30
    texts = {f"{row}\ud83d": "\ud83d " + " ".join(rng.choice(own, 20)) for row, own in enumerate(words)}
    fit_topics(texts, topics=2).save(tmp_path / "out")
    assert pd.read_csv(tmp_path / "out/documents.csv").id[0] == "0?"


@pytest.mark.parametrize("table", [{"id": "a text"}, pd.DataFrame({"text": ["a text"]})])
def test_the_names_in_a_table_are_not_counted_as_its_texts(table):
    with pytest.raises(ValueError, match="Give the texts alone"):
        count_words(table)


def test_a_models_kept_columns_are_taken_where_the_input_has_them():
    frame = pd.DataFrame({"text": ["a b"], "title": ["T"]})
    assert read_documents(frame, Reading(usual_kept=["title", "gone"])).kept == {"title": ["T"]}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (7, "not int"),
        (None, "not NoneType"),
        ([], "has no documents"),
        ([Path("a.txt")], "A list of paths cannot be read here"),
        ([[("pear", 2)]], "word's number, count"),
    ],
)
def test_what_holds_no_documents_is_refused(source, message):
    with pytest.raises(ValueError, match=message):
        read(source)


def test_the_command_line_hears_of_flags_and_python_of_keywords():
    frame = pd.DataFrame({"a": ["x y"], "b": ["x y"]})
    with pytest.raises(ValueError, match="with text=: 'a', 'b'"):
        read(frame)
    with as_flags(), pytest.raises(ValueError, match="with --text: 'a', 'b'"):
        read(frame)


def test_a_models_column_names_make_a_table_only_of_a_file_that_has_them(tmp_path):
    lines = ["Is it late?", '"Yes," she said, and left.', "The text ends here"]
    (path := tmp_path / "later.txt").write_text("\n".join(lines))
    assert cells_of(read_documents(path, Reading(usual={"text": "text", "time": "year"}))) == {"text": lines}
    path.write_text("Year,Text\n2020,one\n2021,two\n")
    assert read_documents(path, Reading(usual={"text": "text", "time": "year"})).texts == ["one", "two"]


def test_row_numbers_do_not_pass_for_the_names_of_numbered_files(tmp_path):
    for number in (1, 2):
        (tmp_path / f"{number}.txt").write_text("a letter")
    table = pd.DataFrame({"row": [1, 2], "file": ["2.txt", "1.txt"], "author": ["second", "first"]})
    assert read(tmp_path, metadata=table, group="author").groups == ["first", "second"]
    with pytest.raises(ValueError, match="'row' and 'file' of The data frame both name the files"):
        read(tmp_path, metadata=table.assign(file=[2, 1]), group="author")
    with pytest.warns(UserWarning, match=r"several rows for 2.txt"):
        read(tmp_path, metadata=table.iloc[[0, 1, 0]], group="author")


def test_a_link_to_a_folder_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("a letter")
    (tmp_path / "more").symlink_to(tmp_path)
    with pytest.warns(UserWarning, match="left out: more"):
        assert read(tmp_path).size == 1


def test_the_only_line_of_a_json_lines_file_keeps_its_text(tmp_path):
    (path := tmp_path / "one.jsonl").write_text('{"body": "a text of some words", "tags": [{"name": "a"}]}\n')
    assert read(path, text="body").texts == ["a text of some words"]


def test_a_column_of_texts_as_an_array_is_no_matrix():
    assert read(pd.DataFrame({"text": ["one text", "another"]}).to_numpy()).texts == ["one text", "another"]
