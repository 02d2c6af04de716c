"""From documents to the counts of a model's words: stop words, lemmas, phrases, near-copies and the user's words."""

import json
import logging

import numpy as np
import pytest
import stopwordsiso

from polytopic import fit_topics
from polytopic.io.documents import Reading, read_documents
from polytopic.text import _pieces
from polytopic.text.languages import guess_languages, language_codes, stop_words
from polytopic.text.rules import TextRules

FILLER = [f"{first}{second}o" for first in "bcdfghjklmnpqrstvwxz" for second in ("ax", "ex", "ix", "ox", "ux", "yx")]


def count(texts, rules=None, grow=True, threads=1, **options):
    batch = read_documents(texts, Reading())
    rules = rules or TextRules.from_options(batch, **options)
    return rules.learn(batch, threads) if grow else (rules, rules.count(batch, threads))


def totals(texts, **options):
    rules, counted = count(texts, **options)
    return {word: total for word, total in zip(rules.words, counted.counts.sum(axis=0).tolist(), strict=True) if total}


def among_filler(parts, n_texts=300, length=12, seed=0):
    """Texts of random words, each with one of the `parts` in its middle."""
    rng = np.random.default_rng(seed)
    filler = [" ".join(rng.choice(FILLER, length // 2)) for _ in range(2 * n_texts)]
    return [f"{filler[2 * n]} {parts[n % len(parts)]} {filler[2 * n + 1]}" for n in range(n_texts)]


def test_spellings_count_as_one_word_in_the_commonest():
    found = totals(["Straße straße STRASSE e-mail e-mail email COVID-19 covid19 Covid-19 Ελλάδα ελλάδα ΕΛΛΑΔΑ"])
    assert found == {"straße": 3, "e-mail": 3, "covid-19": 3, "ελλάδα": 3}


def test_numbers_lone_letters_and_contractions_are_no_words():
    found = totals(["2021 3.5 x won't ain’t can't they've e.g. covid19 C# 书 물 in-the"], language="en")
    assert set(found) == {"covid19", "c#", "书", "물"}


@pytest.mark.parametrize(
    ("language", "content", "function"),
    [
        ("en", "bill fire system interest call name front", "the which wouldn't"),
        ("es", "empleo trabajo estado estados poder país acuerdo", "el porque estaba"),
        ("de", "Recht Menschen Jahr Gott Macht Zeit", "der zwischen würde daß"),
        ("fr", "état personne droite valeur force", "aujourd'hui qu'elle est-ce"),
        ("it", "stato paese consiglio vita mondo", "della perché"),
        ("pt", "trabalho estado povo sistema", "não porque"),
        ("ru", "война человек работа россия", "который ещё"),
        ("tr", "kaynak ışık iş", "artık ARTIK İçin şunu"),
        ("lt", "darbas", "iš už"),
        ("el", "αριστερά", "δεν και Είναι"),
        ("ms", "ekonomi kerajaan", "yang dengan"),
        ("zh", "结果 经济", "我们 的 我們"),
    ],
)
def test_stop_lists_hold_function_words_only(language, content, function):
    found = totals([f"{content} {function}"], language=language, lemmas=False)
    assert set(found) == set(content.lower().split())


def test_every_language_has_stop_words():
    assert all(len(stop_words(language)) > 20 for language in stopwordsiso.langs())
    assert language_codes("DE-at, en") == ["de", "en"]
    with pytest.raises(ValueError, match=r"'xx'.* de, el, en"):
        language_codes("xx")


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("Der Hund und die Katze sind in dem Garten, aber nicht auf der Straße.", ["de"]),
        ("Le chien et le chat sont dans le jardin, mais ils ne sont pas à nous.", ["fr"]),
        ("RT @el_perro: El perro y el gato están en el jardín con nosotros https://t.example/the-dog", ["es"]),
        ("图书馆里有很多书，我们每天都去那里学习。", ["zh"]),
        ("apple banana cherry", ["en"]),
        (" ".join(FILLER), ["en"]),
        (
            "Der Hund und die Katze sind auf dem Dach, aber nicht ich. The dog and the cat are with them now.",
            ["de", "en"],
        ),
    ],
)
def test_the_language_is_guessed(text, languages):
    assert guess_languages([text]) == languages


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Влада је јуче усвојила нови закон о школама, који ће се примењивати од јесени у целој земљи.", "(sr)"),
        ("მთავრობამ გუშინ სკოლების შესახებ ახალი კანონი მიიღო.", "(ka)"),
        ("Mae'r plant yn mynd i'r ysgol yn y bore ac mae'r athro yn darllen y llyfr ac yn canu gyda nhw.", "(cy)"),
        ("яблоко банан вишня", ""),
    ],
)
def test_a_language_without_rules_is_not_taken_for_english(text, said, caplog):
    with caplog.at_level(logging.INFO, "polytopic"):
        assert guess_languages([text]) == []
    assert f"{said}, so their stop words are counted" in caplog.text


def test_a_korean_noun_is_one_word_with_any_particle():
    text = "학교가 학교를 학교에서는 학생들이 학생은 책이 책을 서울로 고양이 고양이가 국가 민주주의의 공부합니다 것을"
    rules, counted = count([text])
    expected = {"학교": 3, "학생": 2, "책": 2, "서울": 1, "고양이": 2, "국가": 1, "민주주의": 1, "공부": 1}
    assert dict(zip(rules.words, counted.counts.data, strict=True)) == expected
    assert totals(["학교까지 책으로"], rules=rules, grow=False) == {"학교": 1, "책": 1}
    assert "학교를" in totals([text], lemmas=False)


def test_kept_words_count_and_the_commonest_that_do_not_are_named(caplog):
    texts = [*among_filler(["the ubiquitous, of", "the ubiquitous but"], 600), "a rarity of Bank of England in R"]
    with caplog.at_level(logging.INFO, "polytopic"):
        assert not {"the", "ubiquitous", "rarity"} & set(totals(texts))
    assert "left out: ubiquitous (as too widespread); the, of, but (as stop words)" in caplog.text
    with pytest.warns(UserWarning, match="1 of your words never occur.*'unseen'"):
        found = totals(texts, keep_words=["The, ubiquitous  # two", "rarity", "bank of England", "R", "unseen"])
    assert [found.get(word) for word in ("the", "ubiquitous", "rarity", "bank_of_england", "r")] == [600, 600, 1, 1, 1]


def test_the_users_stop_words_take_their_forms_with_them():
    found = totals(["Kind Kinder C# Alzheimer's Schule"], language="de", stop_words=["kindern c# # no", "alzheimer's"])
    assert found == {"schule": 1}


def test_the_forms_of_a_word_are_one_and_are_shown_as_people_write_them():
    text = "Kind Kinder Kindern, Schulen Schule, Häuser Häusern Häuser"
    rules, counted = count([text], language="de")
    assert dict(zip(rules.words, counted.counts.data, strict=True)) == {"häuser": 3, "kind": 3, "schule": 2}
    assert totals(["Kindes Haus"], rules=rules, grow=False) == {"häuser": 1, "kind": 1}
    assert rules.pipeline.vocabulary.forms["kindern"] == rules.words.index("kind")
    assert len(totals([text], language="de", lemmas=False)) == 7


def test_lemmas_follow_the_language_unless_they_are_asked_for():
    assert totals(["child children"], language="en") == {"child": 1, "children": 1}
    assert totals(["child children united"], language="en", lemmas=True) == {"child": 2, "united": 1}
    assert totals(["estado estados estaba"], language="es") == {"estado": 2}
    with pytest.warns(UserWarning, match="no lemmas for zh"):
        count(["书"], language="zh", lemmas=True)


@pytest.fixture(scope="module")
def news():
    parts = ["North Korea", "climate change", "World Health Organization", "north", "salt, pepper", "cats and dogs"]
    return among_filler(
        [*parts, "President Barack Obama", "Barack Obama", "president", "tea coffee", "coffee tea"], 660
    )


def test_words_that_go_together_are_one_phrase(news):
    found = totals(news)
    phrases = {word: total for word, total in found.items() if "_" in word}
    assert phrases == {"north_korea": 60, "climate_change": 60, "world_health_organization": 60, "barack_obama": 120}
    assert (found["north"], found["president"], found.get("korea")) == (60, 120, None)
    assert totals(news, phrases=False)["korea"] == 60


def test_the_users_stop_words_do_not_return_in_phrases(news):
    found = totals(news, stop_words=["korea", "climate_change"])
    assert not any("korea" in word or "climate" in word for word in found)
    assert found["north"] == 120


def test_a_query_goes_through_the_rules(news):
    rules, _ = count(news)
    queries = {"#North", '"NORTH KOREA\'s"', "<b>climate</b> change", "#ClimateChange", "north_korea", "the unseen"}
    found = {query: [rules.words[column] for column in rules.pipeline.counts_of([query]).indices] for query in queries}
    assert sorted(found.values()) == [[], *[["climate_change"]] * 2, ["north"], *[["north_korea"]] * 2]
    assert "4 phrases with an NPMI of at least 0.6" in rules.describe(False)


def test_a_later_batch_adds_phrases_of_new_words_but_changes_no_earlier_count(news):
    rules, before = count(news)
    later, _ = count(among_filler(["monkey pox", "salt pepper", "North Korea", "zebra"], seed=1), rules=rules)
    assert set(later.pipeline.phrases) - set(rules.pipeline.phrases) == {"monkey_pox"}
    again = count(news, rules=later, grow=False)[1].counts
    assert (again[:, : len(rules.words)] != before.counts).nnz == 0


def test_saved_rules_count_alike_in_blocks_of_any_size_on_any_threads(news, monkeypatch):
    rules, counted = count(news, keep_words=["and"], stop_words=["salt"])
    monkeypatch.setattr(_pieces, "_LETTERS_AT_ONCE", 3000)
    in_blocks, recounted = count(news, threads=2, keep_words=["and"], stop_words=["salt"])
    saved = json.loads(json.dumps(rules.to_saved(), default=np.ndarray.tolist))
    opened = TextRules.from_saved(saved | {"form_columns": np.array(saved["form_columns"])})
    assert opened == in_blocks == rules
    assert (recounted.counts != counted.counts).nnz == 0
    assert (count(news, rules=opened, grow=False)[1].counts != counted.counts).nnz == 0


def test_rare_words_are_pruned_and_rare_compounds_count_for_their_parts():
    found = totals([f"word{n % 150} once{n}" for n in range(600)] + ["anti-word7"])
    assert found == {f"word{n}": 4 + (n == 7) for n in range(150)}


def test_the_users_vocabulary_is_taken_as_it_is():
    vocab = ["c++", "White House", "house", "the", "2020", "@ann", ":)", "war_on_terror", "covid", "won't", "unseen"]
    text = "C++ in the White House, white, house: 2020 @Ann :) war on terror COVID-19 won’t @bob"
    with pytest.warns(UserWarning, match="1 of your words never occur in the documents: 'unseen'"):
        assert totals([text], vocab=vocab) == dict.fromkeys(vocab[:-1], 1)


def test_near_copies_are_marked_and_lend_no_words_to_the_vocabulary(caplog):
    rng = np.random.default_rng(0)
    tweets = [f"RT @user{n}: Win free tickets for the concert tonight https://t.example/{n}" for n in range(47)]
    article = rng.choice(FILLER, 400)
    edited = [" ".join(np.where(rng.random(400) < 0.04, rng.choice(FILLER, 400), article)[n:]) for n in range(30)]
    with caplog.at_level(logging.INFO, "polytopic"):
        rules, counted = count(texts := [*among_filler([""]), *["good service"] * 10, *tweets, *edited])
        fit_topics(texts, topics=2)
    assert [np.sum(~part) for part in np.split(counted.is_copy, [310, 357])] == [310, 1, 1]
    assert "75 of 387 documents are near-copies" in caplog.text
    assert "good_service" in rules.words
    assert not any("tickets" in word for word in rules.words)


def test_messages_under_one_long_signature_are_no_copies_unless_they_repeat():
    signature = " ".join(f"legal{n}" for n in range(60))
    messages = [f"{text} {signature}" for text in among_filler([""], 200, 20)]
    assert np.flatnonzero(count([*messages, *messages[100:105]])[1].is_copy).tolist() == [*range(200, 205)]


def test_a_crowd_of_lightly_edited_copies_counts_once(rng):
    article = np.array([f"word{n}" for n in range(400)])
    edited = [" ".join(np.where(rng.random(400) < 0.03, rng.choice(FILLER, 400), article)) for _ in range(100)]
    assert [part.sum() for part in np.split(count([*among_filler([""]), *edited])[1].is_copy, [300])] == [0, 99]


def test_long_texts_without_spaces_are_cut_into_passages_between_clauses():
    text = "图书馆里有很多书，我们每天都去那里学习。" * 300
    rules, counted = count([text, "", text])
    assert (rules.passages, np.bincount(counted.owners).tolist()) == (300, [9, 0, 9])
    assert "".join(rules.rows(counted)[0][:9]) == text
    assert counted.counts[:, [rules.words.index("图书馆")]].sum() == 600


def test_lists_of_tokens_are_taken_as_they_are():
    lists = [["New York", "c++", "the", "#x", "New York", "1990"], [], ["new york", "Kinder", "Kind"]]
    assert totals(lists) == dict.fromkeys([*lists[0], *lists[2]], 1) | {"New York": 2}
    assert count(lists, passages=4)[1].owners.tolist() == [0, 0, 2]
    with pytest.warns(UserWarning, match="never occur in the documents: 'unseen'"):
        assert totals(lists, vocab=["c++", "unseen"]) == {"c++": 1}


def test_any_texts_are_counted_alike_when_the_rules_learn_and_when_they_are_applied(each_rng):
    parts = [
        *FILLER[:8],
        *"  ,.-_'#@&\n\\书のก",
        "the ",
        " North Korea ",
        "Kindern ",
        "C++",
        "<p>",
        "&amp;",
        "\u00ad",
        "\ud800",
    ]
    texts = ["".join(each_rng.choice(parts, each_rng.integers(60))) for _ in range(each_rng.integers(1, 120))]
    options = {"language": each_rng.choice(["en", "de", "tr", "ja", "none"]), "passages": each_rng.choice([0, 3])}
    rules, counted = count(texts, lemmas=False, **options)
    assert len(set(rules.words)) == len(rules.words)
    assert all(word.split() == [word] for word in rules.words)
    assert (count(texts, rules=rules, grow=False)[1].counts != counted.counts).nnz == 0


def test_texts_on_one_narrow_subject_are_no_copies(rng):
    assert not count([" ".join(rng.choice(FILLER[:10], 120)) for _ in range(500)])[1].is_copy.any()


def test_a_hashtag_in_a_list_of_stop_words_is_no_comment():
    assert set(totals(["#advert apples", "advert pears"], stop_words=["#advert"])) == {"apples", "pears"}


def test_a_language_given_as_stop_words_names_the_right_keyword():
    with pytest.raises(ValueError, match=r"'english' is no file.*language"):
        count(["apples"], stop_words="english")


@pytest.mark.parametrize("tag", ["script", "iframe", "style"])
def test_a_quoted_tag_hides_nothing(tag):
    assert "jquery" in totals([f'Why is <{tag} src="a"> not loading jQuery', "apples"], language="en")


def test_the_description_names_only_the_steps_that_ran():
    counts = read_documents(np.eye(2), Reading(vocab=["apples", "pears"]))
    described = TextRules.from_options(counts).learn(counts, 1)[0].describe(False)
    assert described == "The documents were given as word counts. The vocabulary of 2 words was given."
    assert "markup" not in count([["apples", "pears"], ["plums"]])[0].describe(True)
