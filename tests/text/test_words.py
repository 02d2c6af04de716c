"""Cleaning and splitting, as `count_words` shows them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from polytopic.corpus import count_words
from polytopic.text import _pieces
from polytopic.text.clean import clean_text
from polytopic.text.split import Splitter


def words(text, *languages):
    return " ".join(filter(None, Splitter(languages).words_of(clean_text(text))))


@pytest.mark.parametrize("pattern", [None, r"\w+"])
@pytest.mark.parametrize("seed", range(4))
def test_plain_text_is_counted_as_scikit_learn_counts_it_in_batches_of_any_size(seed, pattern, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(_pieces, "_LETTERS_AT_ONCE", int(rng.integers(20, 2000)))
    letters = list("abAB1é  ,;\n\t" + ".-" * bool(pattern))
    texts = ["".join(rng.choice(letters, rng.integers(200))) for _ in range(60)]
    vectorizer = CountVectorizer(token_pattern=r"\w+")
    expected, (counts, found) = vectorizer.fit_transform(texts), count_words(texts, pattern=pattern, n_jobs=2)
    assert found.tolist() == vectorizer.get_feature_names_out().tolist()
    assert np.array_equal(counts.toarray(), expected.toarray())
    assert counts.has_sorted_indices


@pytest.mark.parametrize("pattern", [None, r"\w+"])
@pytest.mark.parametrize("kind", [list, iter, pd.Series, pl.Series, np.array, lambda x: pd.Series(x, dtype="string")])
def test_a_missing_text_is_an_empty_row_in_any_container(kind, pattern):
    counts, found = count_words(kind(["aa bb", None, "cc aa aa"]), pattern=pattern)
    assert found.tolist() == ["aa", "bb", "cc"]
    assert counts.toarray().tolist() == [[1, 1, 0], [0, 0, 0], [2, 0, 1]]


def test_odd_inputs_give_counts_or_name_their_fault():
    assert count_words([])[0].shape == (0, 0)
    assert count_words(["", " ", "?!", np.nan])[0].shape == (4, 0)
    assert count_words(["half\ud83d of\x00a pair"])[1].tolist() == ["a", "half", "of", "pair"]
    assert count_words(["a\x00b a\x00c"])[1].tolist() == ["a", "b", "c"]
    with pytest.raises(ValueError, match="Text 2 is of the type int"):
        count_words(["one", 2])
    with pytest.raises(ValueError, match="list of texts"):
        count_words("one text")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<td align="left"><font face="Verdana">Fish &amp; chips</font></td><td>Tea</td>', "fish chips tea"),
        ("<html><head><title>T</title><style>p {color: red}</style></head><p>One<p>Two</html>", "one two"),
        ("<p><b>W</b>ord<br>next<script>var x</script><!-- note --> <i hidden>no</i></p>", "word next"),
        ('<DIV STYLE="DISPLAY:NONE">no</DIV><o:p>yes</o:p>', "yes"),
        ("&lt;p&gt;Escaped caf&amp;eacute;&lt;/p&gt; twice&amp;nbsp;over", "escaped café twice over"),
        ("if a < b and c > d, or a<b, use List<String> in a <div>", "if a b and c d or a b use list string in a div"),
        ("[quote=ann]Good [b]news[/b][/quote] \x1b[1;31mred\x1b[0m", "good news red"),
        ("RT @clinic: #FluSeason tips pic.example.com/Ab3 short.example/x9", "fluseason tips"),
        ("name@example.org, first.last+tag@mail.example.co.uk .@Ann_B @ann@social.example /u/someone hi", "hi"),
        ("flu shots htt… https:/… http://... https://t… over HTTP", "flu shots over http"),
        ("example.de shop.example.fr ![a cat](img/cat.png) [more](/a/b.html) f[i](x)", "a cat more f i x"),
        ("<table><tr><td>alpha<td>beta", "alpha beta"),
        ('<div>cut off <span class="x', "cut off"),
        ("price <b and weight=heavy or size >large", "price b and weight heavy or size large"),
        (r"one\nTwo.\r\n\nthree_x000D_ C:\data\new $\nu$", "one two three c data new nu"),
        ("navi\u00ad gation navi¬\ngation navi\x02gation navi\ufffegation", "navigation " * 4),
        ("I wo n't, Ph.D. S&P500", "i won't ph.d. s&p500"),
        ("(https://example.org/a-page?x=1,two) www.example.de Example.com ftp://host/file [see](http://a.b)", "see"),
        ("C++, C#, F#. node.js COVID-19 IL-6 Wi-Fi AT&T R&D", "c++ c# f# node.js covid-19 il-6 wi-fi at&t r&d"),
        ("ASP.NET/C# .NET Vue.js C/C++ Notepad++ GPT-3.5 H1N1", "asp.net c# .net vue.js c c++ notepad++ gpt-3.5 h1n1"),
        ("COVID\u201119 and/or war—peace well--no end.The", "covid-19 and or war peace well no end the"),
        ("the U.S. and U.S-led (R-N.Y.)", "the u.s. and u.s. led r n.y."),
        ("navi-\ngation navi\u00ad\ngation navi- \r\n  gation NAVI-\nGATION navi\u00adgation", "navigation " * 5),
        ("Wi-\nFi COVID-\n19 Ein-\nund Ausgang list -\nitem", "wi-fi covid-19 ein und ausgang list item"),
        ("won't ain’t Korea’s they'll O'Brien 'quoted' dogs'", "won't ain't korea they o'brien quoted dogs"),
        ("l'état d’une qu'il dell'arte aujourd'hui м'яч", "état une il arte aujourd'hui м'яч"),
        ("किताब पढ़ना naïve nai\u0308ve ﬁnal Brand™ new_york", "किताब पढ़ना naïve naïve final brand new_york"),
        ("图书馆里有很多书。用Python写https://t.example/x程序", "图书馆 里 有 很多 书 用 python 写 程序"),
        ("dose1\ufe0f\u20e3and a#\u20e3b tip*\ufe0f\u20e3top", "dose and a b tip top"),
        ("seeℹ\ufe0fmore step①go up❤\ufe0fdown", "see more step go up down"),
        ("L'hÃ´pital nâ€™est pas lÃ\xa0, déjà <b>cafÃƒÂ©</b>", "hôpital est pas là déjà café"),
        ("東京で新しいコンピューターを買う", "東京 で 新しい コンピューター を 買う"),
        ("ฉันชอบอ่านหนังสือและดื่มน้ำ", "ฉัน ชอบ อ่าน หนังสือ และ ดื่ม น้ำ"),
    ],
)
def test_the_words_of_a_text(text, expected):
    assert words(text) == expected.strip()


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("L’hôpital a été fermé à Noël", "windows-1252 latin-1 windows-1250 windows-1251 macroman cp437"),
        ("We don’t know", "windows-1252 latin-1 windows-1250 windows-1251 macroman"),
        ("Больница закрыта", "windows-1252 latin-1 windows-1251"),
        *((text, "windows-1252 latin-1") for text in ("Łódź", "Ελλάδα", "图书馆", "학교에서", "Việt", "so good 😀")),
    ],
)
def test_garbled_utf8_is_mended(text, encodings):
    import ftfy.bad_codecs  # noqa: F401  It has the codecs that keep undefined bytes, as Windows does.

    for encoding in encodings.split():
        assert clean_text(text.encode().decode(encoding.replace("windows", "sloppy-windows"))) == text, encoding


def test_clean_text_in_any_language_stays_and_does_not_wait_for_ftfy():
    script = """
import sys
from polytopic.text.clean import clean_text
for text in "«\xa0Il a été\xa0» “CAFÉ”", "„Gruß“ Ärger", "«СССР» в Ростове", "AMANHÃ NÃO", "Âge à 20°", "√2":
    assert clean_text(text) == text
assert "ftfy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_turkish_has_its_own_capitals_and_apostrophes():
    assert words("ISPARTA Işık İzmir'de", "tr") == "ısparta ışık izmir"
    assert words("ISPARTA İzmir") == "isparta izmir"


def test_german_forms_for_all_genders_are_one_word():
    assert words("Bürger*innen Bürger:innen, Bürger_innen Bürger/-innen", "de") == " ".join(["bürgerinnen"] * 4)


def test_plain_text_is_shown_as_it_was_written():
    text = "a < b & c > d;\nsee example.org/?a=1&copy=2 [sic] <not a tag>"
    assert clean_text(text) == text
    assert clean_text("<h1>Fish &amp; chips</h1><p>a &lt; b</p>") == "Fish & chips\na < b"


def test_any_text_is_split_into_words_without_spaces(each_rng):
    parts = [*"aZé1_-.'’@#&+/:<>=;\" \n\r\u00ad\u0301\ud800\x00书のก。", "http://", "</p>", "&amp;", "&#xD800;", "[/b]"]
    texts = ["".join(parts[n] for n in each_rng.integers(len(parts), size=40)) for _ in range(50)]
    counts, found = count_words(texts)
    assert counts.shape == (50, len(found))
    assert all(word.split() == [word] for word in found)


def test_a_chinese_name_in_another_languages_text_stays_whole_but_a_sentence_is_split():
    assert Splitter(["en"]).words_of("Wong 黃之鋒 图书馆里有很多书") == [
        "wong",
        "黃之鋒",
        "图书馆",
        "里",
        "有",
        "很多",
        "书",
    ]
