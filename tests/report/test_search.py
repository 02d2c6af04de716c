import pytest
from playwright.sync_api import expect

from polytopic.analysis import fit_topics

TERMS = """async (queries) => {
    const { termsOf } = await import("report/vocabulary.js");
    return queries.map((query) => termsOf(query).flatMap((term) => term.column ?? []));
}"""


@pytest.mark.parametrize(
    ("query", "subject"),
    [
        ("slavery", "ship"),  # The farms have more of its uses, being the larger topic.
        ("civil war", "ship"),
        ("civil service", "bank"),
        ("service", "bank"),  # It occurs only in the phrase.
        ("#ebola", "ship"),
        ("Alzheimer's", "farm"),
        ("“MOONA”", "moon"),
        ("cafe", "farm"),
    ],
)
def test_a_search_opens_the_topic_in_which_the_words_are_likeliest(show, report, number, query, subject):
    page = show(report)
    page.fill("#search", query)
    assert page.inner_text("#detail h2").startswith(f"Topic {number[subject]}: ")
    assert "No topic" not in page.inner_text("#found")


def test_the_page_reads_a_query_as_the_text_rules_do(show):
    words = [
        "#Ebola",
        "Alzheimer’s",
        "C#",
        "C++",
        ".NET",
        "node.js",
        "U.S.",
        "e-mail",
        "l'état",
        "Straße",
        "covid-19",
        "O'Brien",
        "AT&T",
        "经济",
        "发展",
    ]
    texts = [", ".join(words[n % 2 :: 2]) + ", North Korea" * (n % 4 == 0) + f", other{n % 9}" for n in range(40)]
    found = fit_topics(texts, language="en", topics=2, min_documents=1)
    queries = [
        *words,
        '"ebola"',
        "EMAIL",
        "strasse",
        "état",
        "north korea's",
        "经济发展",
        "(c#), zebra",
        "e mail ebola",
        "ebola-straße",
        "the",
        "don't",
    ]
    expected = [found._state.rules.pipeline.counts_of([query]).indices.tolist() for query in queries]
    assert sum(map(bool, expected)) == len(queries) - 2
    assert list(map(sorted, show(found).evaluate(TERMS, queries))) == expected


def test_a_word_that_is_not_counted_is_named(show, report, number):
    page = show(report, "q=the+zebra+moona")
    assert "No topic has “zebra”" in page.inner_text("#found")
    assert "as too common: “the”" in page.inner_text("#found")
    assert page.inner_text("#detail h2").startswith(f"Topic {number['moon']}: ")


def test_a_lone_letter_or_number_stands_for_no_other_word(show, write):
    frame = write(60)
    frame["text"] += [" e-cigarettes vitamin", " 3-d covid-19", " x-ray"] * 20
    page = show(fit_topics(frame, topics=3, language="en", phrases=False), "q=E.+coli")
    assert "No topic found" in page.inner_text("#found")
    assert "Single letters are not counted: “E”" in page.inner_text("#found")
    for query, verdict in [("vitamin D", "use “vitamin”."), ("19", "No topic found"), ("3-D", "use “3-d”.")]:
        page.fill("#search", query)
        assert verdict in page.inner_text("#found .verdict")
    page.fill("#search", "ray")
    assert "“ray” is counted only as a part of longer terms, such as “x-ray”" in page.inner_text("#found")


def test_an_absent_word_typed_letter_by_letter_leaves_no_topic_open(show, report):
    page = show(report, "view=topics")
    page.locator("#search").press_sequentially("moon")
    assert "moona" in page.inner_text(".suggestions")
    page.locator("#search").press_sequentially("a")
    assert page.locator("#detail").count() == 1
    page.locator("#search").press_sequentially("rk")
    assert page.locator("#detail").count() == 0
    assert "No topic found" in page.inner_text("#found")
    page.reload()
    assert page.input_value("#search") == "moonark"
    page.go_back()
    expect(page.locator("#map")).to_be_visible()
    assert page.input_value("#search") == ""
