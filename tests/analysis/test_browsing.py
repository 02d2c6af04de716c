"""Lists of documents and single ones, against pandas on the table of documents."""

import json

import numpy as np
import pandas as pd
import pytest

from polytopic import fit_topics
from polytopic.analysis.api.topics import browser_of
from polytopic.analysis.browsing import passages

ADDED = {
    0: "Take vitamin D daily in North Korea.",
    1: "A 3-d film on vitamin C (D-Calif.) in 1984.",
    2: "E. coli isn't rare, and Korea is north.",
    3: "A zebra <script>alert(1)</script> at example.com, with COVID-19.",
}


@pytest.fixture(scope="module")
def docs(write):
    docs = write(90, year=[2019, 2020, 2021, 2021, None] * 18, team=["North", "NORTH", "South", "East"] * 22 + [""] * 2)
    docs["text"] += [f" {ADDED.get(row, '')}" for row in range(90)]
    docs.loc[4, "text"], docs.loc[5, "text"] = "", "\n\n".join(docs.text[[6, 7, 9]] + ".")
    return docs.assign(kind=["a", "b"] * 45, title=[f"Item {row} (new)" for row in range(90)])


@pytest.fixture(scope="module")
def found(docs):
    with pytest.warns(UserWarning, match="no date|are empty"):
        return fit_topics(docs, time="year", group="team", keep=["kind", "title"], topics=3)


def rows(found, **query):
    listed = browser_of(found).listed(**query, limit=100)
    assert listed["total"] == len(listed["documents"])
    return [one["row"] for one in listed["documents"]]


def test_the_documents_about_a_topic_are_those_behind_its_averages(found):
    about, table = found.documents_about(1), found.documents.rename(columns={"topic_1": "share"})
    expected = table.dropna(subset="share").sort_values("share", ascending=False, kind="stable")
    pd.testing.assert_frame_equal(about, expected[["id", "share", "kind", "title"]])
    assert found.documents_about(1, 2021).share.mean() == pytest.approx(found.shares_over_time.topic_1["2021"])
    assert found.documents_about(1, group="north").share.mean() == pytest.approx(found.shares_by_group.topic_1["North"])
    assert set(found.documents_about(1, "2020-05-06", "South").index) == {6, 26, 46, 66, 86}
    assert found.documents_about(1, 1999).empty
    for wrong, message in [((9,), "no topic 9"), ((1, "soon"), "not a date"), ((1, None, "West"), "of the group")]:
        with pytest.raises(ValueError, match=message):
            found.documents_about(*wrong)


def test_a_period_may_be_given_by_its_label_but_needs_times(write):
    found = fit_topics(write(30), time=[1995, 2003] * 15, period="decade", topics=3)
    assert len(found.documents_about(0, "1990s")) == 15
    with pytest.raises(ValueError, match="no times"):
        fit_topics(write(30), topics=3).documents_about(0, 2020)


def test_pages_follow_each_other(found):
    pages = [browser_of(found).listed(topic=2, offset=offset, limit=7) for offset in range(0, 98, 7)]
    listed, about = [one for page in pages for one in page["documents"]], found.documents_about(2)
    assert [one["row"] for one in listed] == about.index.tolist()
    assert [one["share"] for one in listed] == pytest.approx(about.share.tolist(), abs=1e-6)
    assert {page["total"] for page in pages} == {89}
    assert json.dumps(pages, allow_nan=False)


def test_conditions_narrow_a_list_together(found, docs):
    wanted = docs[docs.year.between(2020, 2021) & (docs.team.str.lower() == "north") & (docs.kind == "b")]
    assert rows(found, first=2020, last=2021, group="North", filters={"kind": ["b"]}) == wanted.index.tolist()
    assert rows(found, last=2019) == list(range(0, 90, 5))
    assert rows(found, filters={"title": "ITEM 8 ("}) == [8]
    assert set(rows(found, topic=0, least=0.5)) == set(np.flatnonzero(found.shares.topic_0 >= 0.5))
    assert rows(found, theme=found.themes()[1]) == rows(found, topic=1)
    (first,) = browser_of(found).listed(topic=[0, 2], limit=1)["documents"]
    assert first["share"] == pytest.approx((found.shares.topic_0 + found.shares.topic_2).max(), abs=1e-6)
    assert browser_of(found).filters()[0] == {"name": "kind", "values": [{"value": v, "documents": 45} for v in "ab"]}
    for wrong in ({"filters": {"size": "1"}}, {"theme": 9}, {"offset": -1}, {"words": "a" * 999}):
        with pytest.raises(ValueError, match=r"size|theme 9|negative|at most"):
            browser_of(found).listed(**wrong)


@pytest.mark.parametrize(
    ("words", "expected"),
    {
        "vitamin": [0, 1],
        "vitamin D": [0],
        "E. coli": [2],
        "korea NORTH": [0, 2],
        '"north korea"': [0],
        "1984": [1],
        "198": [],
        "isn’t": [2],
        "zebra,": [3],
        "covid": [3],
        "covid-19": [3],
        "example.com": [3],
        "<script>alert(1)": [3],
        ".* (": [],
    }.items(),
)
def test_a_search_finds_words_that_the_model_counts_and_those_that_it_does_not(found, words, expected):
    assert rows(found, words=words) == expected


def test_a_search_agrees_with_the_texts(found, docs):
    has = [docs.text.str.contains(rf"\b{word}\b") for word in ("shipa", "shipb")]
    assert rows(found, words="shipa shipb") == np.flatnonzero(has[0] & has[1]).tolist()
    assert "vitamin D" in browser_of(found).listed(words="vitamin")["documents"][0]["excerpt"]


def test_a_document_is_whole_and_its_passages_have_their_own_topics(found, docs):
    shown, main = browser_of(found).document(5), found.shares.fillna(0).to_numpy().argmax(axis=1)
    assert "".join(one["text"] for one in shown["passages"]) == docs.text[5]
    assert [one["topic"] for one in shown["passages"]] == main[[6, 7, 9]].tolist()
    assert {one["topic"]: one["share"] for one in shown["shares"]} == pytest.approx(
        {topic: found.shares.iloc[5, topic] for topic in main[[6, 7]]}, abs=1e-6
    )
    assert shown["fields"] == [
        ["id", "0-5"],
        ["year", "2019"],
        ["team", "North"],
        ["kind", "b"],
        ["title", "Item 5 (new)"],
    ]
    assert shown["title"] == "Item 5 (new)"
    similar = [one["row"] for one in browser_of(found).document(8)["similar"]]
    assert len(set(similar) - {8}) == 5
    assert set(main[similar]) == {main[8]}
    empty = browser_of(found).document(4)
    assert [empty[key] for key in ("shares", "passages", "similar", "period")] == [[], [], [], ""]
    for row in (-1, 90):
        with pytest.raises(ValueError, match="no document"):
            browser_of(found).document(row)


def test_any_text_is_cut_without_loss(each_rng):
    pieces = ["word ", "Sen. ", "End. ", "\n", "\r\n\r\n", "图书馆。", "😀", "x" * 900, "İ"]
    text = "".join(each_rng.choice(pieces, each_rng.integers(300), p=[0.6, *[0.05] * 8]))
    assert "".join(cut := passages.cut(text)) == text
    assert max(map(len, cut), default=0) < 1200
    assert len(passages.excerpt(text, passages.finder(["end", "图书"]))) < 310
