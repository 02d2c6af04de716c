"""Which column is taken for the texts, and what the user is told of it."""

import logging

import pandas as pd
import pytest

from polytopic.io.corpus import FIRST, Room, read_corpus
from polytopic.io.documents import Reading, read_documents

PROSE = "We study how rivers, lakes and wells respond to drought in 2019, and find that most recover within a year."
TITLE = "How rivers and lakes respond to a drought"
SCOPUS = "Smith J., Lee K., On the flow of water in the dry lands of the south, Water Res., 12, pp. 1-9, (2019); " * 45
WOS = "Smith J, 2019, WATER RES, V12, P1, DOI 10.1000/x1; " * 45
AUTHORS = "Smith J., Department of Water, Leeds, United Kingdom; " * 12


def chosen(**columns):
    return read_documents(pd.DataFrame(columns, index=range(5)), Reading()).names["text"]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Title": TITLE, "Abstract": PROSE, "Funding": PROSE * 3, "References": SCOPUS}, "Abstract"),
        ({"TI": TITLE, "AB": PROSE, "C1": AUTHORS, "CR": WOS}, "AB"),
        ({"Titel": TITLE, "Zusammenfassung": PROSE, "Literatur": SCOPUS}, "Zusammenfassung"),
        ({"summary": PROSE, "affiliations": AUTHORS}, "summary"),
        ({"Title": TITLE, "Year": "2020", "References": SCOPUS}, "Title"),
        ({"dish": "onion soup", "ingredients": "2 onions, butter, 1 l stock, bread, cheese"}, "ingredients"),
        ({"作者": "Li Wei Ming", "正文": "2021年图书馆里有很多书，我们每天都去那里学习。"}, "正文"),
    ],
)
def test_prose_goes_before_a_longer_list(columns, expected):
    assert chosen(**columns) == expected


@pytest.mark.parametrize("columns", [{"Year": "2020", "Cited": WOS}, {"pro": PROSE, "con": PROSE, "CR": WOS}])
def test_without_one_column_of_prose_the_user_is_asked(columns):
    with pytest.raises(ValueError, match="Name the column"):
        chosen(**columns)


@pytest.mark.parametrize("room", [FIRST, Room(1, 1, 1000)])
def test_what_was_read_is_shown_safely(tmp_path, caplog, room):
    texts = ["", f"\x1b[2J\u202eOne\nhÃ´pital {PROSE}", *[PROSE] * 1200]
    pd.DataFrame({"n": 1, "answer": texts}).to_csv(path := tmp_path / "a.csv", index=False)
    with caplog.at_level(logging.INFO, "polytopic"), read_corpus(path, Reading(), room, 1):
        [said] = caplog.messages
    assert said.startswith(f"Read 1,202 documents from {path}. The text comes from the column 'answer'; text= names")
    assert r"The first that is not empty begins: '\x1b[2J\u202eOne hôpital We study" in said
    assert said.isprintable()
