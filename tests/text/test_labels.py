"""Labels that can be printed, from texts as people bring them."""

import logging

import numpy as np
import pytest

from polytopic import fit_topics, open_analysis
from polytopic.analysis.summaries.labels import label_columns, labels
from polytopic.lda.common import common_columns

ENGLISH = [
    "flu vaccine clinic nurse fever doctor patients COVID-19 symptoms hospital",
    "goal striker league coach stadium referee penalty fans season trophy",
    "compiler C++ node.js bug server C# database Wi-Fi laptop software",
]
GERMAN = [
    "Kind Kinder Kindern Schule Schulen Lehrer Lehrern Bildung Unterricht Eltern Familie Familien",
    "Recht Rechte Gericht Gerichte Richter Urteil Urteile Menschen Verfassung Klage Anwalt",
    "Strom Kohle Energie Energien Kraftwerk Kraftwerke Wind Netz Netze Klima Sonne",
]
SPANISH = [
    "empleo empleos trabajo salario salarios paro empresa empresas contrato sindicatos",
    "hospital hospitales médico médicos salud paciente pacientes vacuna enfermeras sanidad",
    "agua río ríos sequía campo campos cosecha riego agricultores lluvia",
]
CHINESE = [
    "经济 市场 银行 投资 企业 股票 贸易 利率",
    "学校 学生 老师 考试 图书馆 课程 大学 教育",
    "足球 比赛 球队 教练 冠军 球迷 联赛 进球",
]
PAGE = (
    "<html><head><style>td {{font-family: Verdana}}</style><script>var tracker = 1;</script></head><table><tr>"
    '<td align="left"><font face="Verdana">{text} &amp;&nbsp;more</font></td></tr></table></html>'
)
TWEET = "RT @user{few}: won't #{text} ain’t pic.example.com/Ab{n} https://t.example/x{n} me@example.org htt…"

# The subjects' words, what stands between two of them, and the forms that a text takes in turn.
SAMPLES = {
    "tweets": (ENGLISH, " ", [TWEET, "@clinic {text} &amp; short.example/{n}"]),
    "pages": (ENGLISH, " and the ", [PAGE, "{text}", "{text}", "{text}"]),
    "german": (GERMAN, " und die ", ["Herr Präsident! Liebe Kollegen! Wir haben {text}. Das ist nicht für uns."]),
    "spanish": (SPANISH, " y los ", ["Señorías, hay que {text}. (Aplausos.)", "Señorías, por eso {text}.", "{text}"]),
    "chinese": (CHINESE, "和", ["我们的{text}。"]),
}


def sample(kind, n_texts=240):
    subjects, between, forms = SAMPLES[kind]
    rng = np.random.default_rng(0)
    bodies = (between.join(rng.choice(subjects[n % 3].split(), 12)) for n in range(n_texts))
    return [forms[n // 3 % len(forms)].format(text=text, n=n, few=n % 4) for n, text in enumerate(bodies)]


@pytest.mark.parametrize("kind", SAMPLES)
def test_each_label_holds_the_words_of_one_subject_and_nothing_else(kind):
    found = fit_topics(sample(kind), topics=3)
    subjects = [set(words.lower().split()) for words in SAMPLES[kind][0]]
    shown = [set(words.split()) for words in found.label_words(10)]
    assert all(len(words) >= 5 for words in shown)
    assert sorted(n for words in shown for n, own in enumerate(subjects) if words <= own) == [0, 1, 2]


def test_greetings_stay_out_of_the_labels_and_are_named_but_keep_their_place_in_words(caplog):
    with caplog.at_level(logging.INFO, "polytopic"):
        found = fit_topics(sample("german"), topics=3)
    assert "stay out of the labels: herr_präsident, liebe_kollegen." in caplog.text
    assert all("herr_präsident" in words for words in found.topics.words)
    assert not any("herr" in words for words in found.topics.distinctive)


def test_a_subject_that_every_long_speech_touches_keeps_its_words_in_its_label():
    passages = [text for text in sample("pages") if "<" not in text]
    found = fit_topics([" ".join(passages[n : n + 3]) for n in range(0, 180, 3)], topics=3, passages=34)
    assert all(len(words.split()) >= 8 for words in found.label_words())
    assert all(len(words.split()) >= 10 for words in found.topics.distinctive)


def test_a_saved_model_keeps_its_text_rules_and_its_labels(tmp_path):
    found = fit_topics(sample("german"), topics=3, keep_words=["nicht"])
    found.save(tmp_path / "model")
    opened = open_analysis(tmp_path / "model")
    assert opened.label_words() == found.label_words()
    assert {"nicht", "kind", "herr_präsident"} <= set(opened.words) - {"kindern"}
    shares = opened.apply(["Kind Schule", "<p>Kindes</p> SCHULEN @gericht"]).iloc[:, 1:]
    assert shares.iloc[0].tolist() == shares.iloc[1].tolist()


def test_near_copies_make_no_topic_and_keep_their_rows():
    texts = sample("pages")
    copies = [f"Win free concert tickets tonight, striker! https://t.example/{n}" for n in range(47)]
    found = fit_topics([*texts, *copies])
    assert len(found.topics) == 3
    assert "tickets" not in found.words
    assert found.shares.shape == (287, 3)
    assert (found.shares.idxmax(axis=1)[240:] == found.shares.idxmax(axis=1)[1]).all()


def test_a_word_is_common_if_most_topics_use_it_at_about_its_overall_rate():
    counts = np.array([[50, 90, 10, 0], [30, 0, 12, 60], [40, 0, 9, 70], [45, 0, 0, 0], [0, 0, 0, 0]])
    assert common_columns(counts).tolist() == [0, 2]
    assert common_columns(counts[:1]).tolist() == []


def test_a_label_says_nothing_twice_and_differs_from_the_others():
    words = ["year", "north_korea", "korea", "tax", "taxes", "missile", "seoul", "kim", "goal"]
    counts = np.array([[99, 50, 40, 30, 29, 20, 5, 0, 0], [99, 50, 40, 30, 29, 20, 0, 5, 0], [99, *[0] * 7, 200]])
    shared = "north korea, tax, missile"
    assert labels(counts, words, [0]) == [f"{shared}, seoul", f"{shared}, kim", "goal"]


def test_every_topic_gets_a_label_whatever_its_counts(ragged):
    counts = ragged[:30].astype(float)
    words = [f"w{column}" for column in range(counts.shape[1])]
    for columns in label_columns(counts, words, 3, common_columns(counts)):
        assert 1 <= len(set(columns)) == len(columns) <= 3
