import pytest

from polytopic.analysis import fit_topics


def excerpts(texts, **options):
    found = fit_topics(texts, topics=2, phrases=False, **options)
    return [example.text for own in found._state.examples for example in own]


def test_an_excerpt_of_a_passage_is_whole_sentences(write):
    sentences = write(400, ["farm", "ship"]).text.str.replace("The ", "Sen. Smith of the U.S. Army said ") + ". 12. "
    texts = ["".join(sentences[start::20]) for start in range(20)]
    found = excerpts(texts, passages=100)
    assert len(found) == 10
    assert all(text.startswith("Sen. Smith") and text.endswith(".") and not text.endswith("12.") for text in found)


def test_a_text_without_sentences_is_cut_at_the_topics_words(write):
    found = excerpts("and so on " * 200 + write(40, ["farm", "ship"]).text + " and so on" * 200)
    assert len(found) == 10
    assert all(text[0] == text[-1] == "…" and len(text) < 510 for text in found)
    assert all(text.count("farm") + text.count("ship") == 30 for text in found)


@pytest.mark.filterwarnings("ignore")
def test_no_two_examples_have_the_same_excerpt():
    assert sorted(excerpts(["Apples, pears.", "Ships, sails."] * 8)) == ["Apples, pears.", "Ships, sails."]


def test_examples_come_from_more_than_the_best_period(write):
    frame = write(300, ["farm", "ship"], year=[2020] * 280 + [2021] * 20)
    frame.loc[:279, "text"] += " " + write(280, ["farm", "ship"], seed=1).text
    found = fit_topics(frame, time="year", topics=2)
    for own in found._state.examples:
        assert {frame.year[example.document] for example in own} == {2020, 2021}
