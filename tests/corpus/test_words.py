import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from polytopic.corpus import count_words, words
from polytopic.corpus.languages import guess_languages, language_codes, usable_words
from polytopic.corpus.vocabulary import Vocabulary


def counted(*texts, vocabulary=None):
    counts, found = count_words(texts)
    vocabulary = (vocabulary or Vocabulary([], [], 100)).grown(counts, found, usable_words(found, counts.sum(axis=0)))
    return dict(zip(vocabulary.words, vocabulary.align(counts, found).sum(axis=0).tolist(), strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_plain_text_is_counted_as_scikit_learn_counts_it_in_batches_of_any_size(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(words, "_LETTERS_AT_ONCE", int(rng.integers(20, 2000)))
    texts = ["".join(rng.choice(list("abAB1é  ,.\n-"), rng.integers(200))) for _ in range(60)]
    vectorizer = CountVectorizer(token_pattern=r"\w+")
    expected, (counts, found) = vectorizer.fit_transform(texts), count_words(texts, n_jobs=2)
    assert found.tolist() == vectorizer.get_feature_names_out().tolist()
    assert np.array_equal(counts.toarray(), expected.toarray())


def test_marks_stay_in_their_words_and_spellings_count_as_one():
    found = counted("किताब पढ़ना naïve nai\u0308ve", "Straße straße STRASSE ﬁnal fi\u00adnal İzmir izmir")
    assert found == {"किताब": 1, "पढ़ना": 1, "naïve": 2, "straße": 3, "final": 2, "izmir": 2}


def test_numbers_lone_letters_and_web_addresses_are_no_words():
    assert counted("<p class='x'>l'&eacute;tat 2021 <b>covid19</b>&nbsp;new_york https://example.org/a-page") == {
        "état": 1,
        "covid19": 1,
        "new_york": 1,
    }


def test_text_without_spaces_is_refused_with_advice_and_read_once_segmented():
    with pytest.raises(ValueError, match=r"without spaces.*Segment it first"):
        counted("图书馆里有很多书")
    assert counted("图书馆 里 有 很多 书")["书"] == 1
    with pytest.warns(UserWarning, match="left out"):
        assert counted("library books " * 100, "图书馆里有很多书") == {"books": 100, "library": 100}


def test_later_words_go_after_the_old_ones():
    assert list(counted("apple zebra mango the", vocabulary=Vocabulary(["zebra"], ["the"], 100))) == [
        "zebra",
        "apple",
        "mango",
    ]


def test_rare_and_widespread_words_are_pruned():
    found = counted(*(f"everywhere word{n % 150} once{n}" for n in range(600)), vocabulary=Vocabulary([], [], 1000))
    assert set(found) == {f"word{n}" for n in range(150)}


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("Der Hund und die Katze sind in dem Garten, aber nicht auf der Straße.", ["de"]),
        ("Le chien et le chat sont dans le jardin, mais ils ne sont pas à nous.", ["fr"]),
        ("apple banana cherry", ["en"]),
        ("Der Hund und die Katze sind auf dem Dach, aber nicht ich. The dog and the cat are with it.", ["de", "en"]),
    ],
)
def test_the_language_is_guessed(text, languages):
    counts, found = count_words([text])
    assert guess_languages(found, counts.sum(axis=0)) == languages


def test_an_unknown_language_lists_the_known_ones():
    assert language_codes("DE-at, en") == ["de", "en"]
    with pytest.raises(ValueError, match=r"'xx'.* de, el, en"):
        language_codes("xx")
