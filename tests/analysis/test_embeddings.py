"""An analysis with embeddings is the same product. Here a word's vector is that of its meaning, in either language."""

import pickle
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score as ami

from polytopic import fit_topics, load, open_analysis
from polytopic.analysis.api.topics import findings_of
from polytopic.analysis.steps import pipeline
from polytopic.cli import main
from polytopic.text.languages import guess_languages

ENGLISH = ("farm", "ship", "bank", "moon")
GERMAN = ("acker", "schiff", "kasse", "mond")
FRAMES = {
    ENGLISH: "We and they are that the {} is not with them",
    GERMAN: "Wir und sie sind, dass der {} nicht bei ihnen ist",
}
LETTERS = "abcdefghijklmnop"


def embed(texts, shift=0, lean=0.0):
    """Words of the first eight letters may `lean` one way, so that each subject has two parts."""
    vectors = np.full((len(texts), 32), 0.01)
    for row, text in enumerate(texts):
        for word in text.lower().split():
            for stems in FRAMES:
                if word[:-1] in stems and (letter := LETTERS.find(word[-1])) >= 0:
                    subject = stems.index(word[:-1])
                    vectors[row, [subject, 4 + 2 * subject + letter // 8]] += 1, lean
        vectors[row] += np.random.default_rng(list(text.encode())).normal(0, 0.12, 32)
    return np.roll(vectors, shift, axis=1)


def tickets(size, subjects=(0, 1, 2), seed=0, languages=(ENGLISH,)):
    rng, rows = np.random.default_rng(seed), []
    for number in range(size):
        subject, half, stems = (
            subjects[number % len(subjects)],
            rng.integers(2),
            languages[rng.integers(len(languages))],
        )
        words = " ".join(stems[subject] + LETTERS[8 * half + letter] for letter in rng.choice(8, 3, replace=False))
        row = {"text": FRAMES[stems].format(words), "subject": subject, "half": half, "language": stems[0]}
        rows.append(row | {"id": f"{seed}-{number}", "year": 2020 + number % 4})
    return pd.DataFrame(rows)


def largest(shares):
    return shares.filter(like="topic_").to_numpy().argmax(axis=1)


def topic_of(found, stem):
    return next(row.topic for row in found.topics.itertuples() if row.words.startswith(stem))


@pytest.fixture(scope="module")
def first():
    return tickets(150)


@pytest.fixture
def found(first):
    return fit_topics(first, time="year", group="subject", embeddings=embed, phrases=False)


def test_the_topics_are_the_subjects_with_their_words_examples_and_effects(found, first):
    assert ami(first.subject, largest(found.shares)) == pytest.approx(1)
    assert found.shares.sum(axis=1).to_numpy() == pytest.approx(1)
    for row in found.topics.itertuples():
        (stem,) = {word[:-1] for word in row.words.split()[:10]}
        assert found.examples.text[found.examples.topic == row.topic].str.contains(stem).sum() == 5
    effects = found.effects("subject", baseline="0", cluster=False).set_index(["topic", "term"]).estimate
    assert effects[topic_of(found, "ship"), "subject: 1"] > 0.9
    assert found.stability(2).min() > 0.9
    assert found.themes(1).tolist() == [0, 0, 0]


def test_a_text_on_two_subjects_has_a_share_of_each(found):
    shares = found.apply(["farma shipb farmc shipd"]).iloc[0]
    assert shares[[f"topic_{topic_of(found, stem)}" for stem in ("farm", "ship")]].tolist() == pytest.approx(
        [0.5] * 2, abs=0.15
    )


def test_unknown_words_are_measured_by_their_meaning_and_a_non_answer_is_not(found):
    with pytest.warns(UserWarning, match="3 of 4 documents are empty"):
        shares = found.apply(["schiffa schiffb", "No comment", "", "and the"]).filter(like="topic_")
    assert shares.iloc[0].idxmax() == f"topic_{topic_of(found, 'ship')}"
    assert shares[1:].isna().all(axis=None)


def test_the_estimators_give_the_shares_of_apply_after_any_edit(found, first):
    farm, ship, bank = (topic_of(found, stem) for stem in ENGLISH[:3])
    for edit in (
        {"names": {0: "A"}},
        {"splits": {farm: 2}},
        {"merges": [[ship, bank]]},
        {"keywords": {farm: ["shipa"]}},
    ):
        found.edit(**edit)
        applied = found.apply(first).filter(like="topic_").to_numpy()
        assert applied == pytest.approx(found.shares.to_numpy(), abs=1e-4)
        assert found.model.transform(found.vectorizer.transform(first.text)) == pytest.approx(applied, abs=1e-4)


def test_a_dropped_topics_documents_go_to_the_nearest_others(found):
    found.drop([0])
    assert found.shares.sum(axis=1).to_numpy() == pytest.approx(1)


def test_a_repeated_text_on_another_subject_gets_its_own_topic(found):
    found.update(pd.DataFrame({"text": ["moona moonb"] * 30, "year": 2024, "subject": 3}))
    assert topic_of(found, "moon") == 3
    assert found.topics.words[3] == "moona moonb"
    assert not found.topics.words[:3].str.contains("moon").any()


def test_later_texts_in_another_language_get_a_warning(found):
    with pytest.warns(UserWarning, match=r"another language \(de\)"):
        found.update(tickets(30, seed=1, languages=(GERMAN,)))


def test_an_object_that_encodes_serves_as_a_function(first):
    assert len(fit_topics(first, embeddings=SimpleNamespace(encode=embed)).topics) == 3


def test_a_split_follows_the_embeddings_and_is_saved(first, tmp_path):
    leaning = partial(embed, lean=0.3)
    found = fit_topics(first, embeddings=leaning, topics=3, phrases=False)
    found.split(topic_of(found, "farm"))
    farms = first.subject == 0
    assert ami(first.half[farms], largest(found.shares[farms])) > 0.8
    found.save(tmp_path)
    applied = open_analysis(tmp_path).apply(first, embeddings=leaning).filter(like="topic_")
    assert applied.to_numpy() == pytest.approx(found.shares.to_numpy(), abs=1e-4)


@pytest.mark.parametrize("topics", [None, 2, 3])
def test_keywords_name_a_topic_that_also_holds_texts_without_them(first, topics):
    with pytest.warns(UserWarning, match="Space"):
        found = fit_topics(
            first, embeddings=embed, topics=topics, keywords={"Sea": ["shipa", "shipb", "shipk"], "Space": ["moona"]}
        )
    assert found.names == {0: "Sea"}
    assert len(found.topics) == (topics or 3)
    assert np.mean(largest(found.shares[first.subject == 1]) == 0) > 0.8


@pytest.mark.parametrize("size", [18, 120])
def test_an_update_keeps_the_topics_and_adds_a_new_subject(found, first, size):
    before, later = largest(found.shares), tickets(size, (3,) if size < 20 else (0, 1, 2, 3), seed=1)
    assert found.update(pd.concat([first[:9], later])) == size
    assert np.array_equal(largest(found.shares)[:150], before)
    assert topic_of(found, "moon") == 3 == len(found.topics) - 1
    assert set(largest(found.shares[150:])[later.subject == 3]) == {3}


def test_an_array_goes_with_its_documents_through_an_update_that_skips_some(first, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "FIRST", pipeline.FIRST._replace(in_memory=0))
    monkeypatch.setattr(pipeline, "LATER", pipeline.LATER._replace(in_memory=0))
    both = pd.concat([first, tickets(60, seed=1)]).sample(frac=1, random_state=0)
    for name, frame in {"first": first, "both": both}.items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
        np.save(tmp_path / f"{name}.npy", embed(frame.text))
    found = fit_topics(tmp_path / "first.csv", embeddings=tmp_path / "first.npy", keep=["subject"])
    with pytest.raises(ValueError, match="Give these documents' vectors"):
        found.update(tmp_path / "both.csv")
    assert found.update(tmp_path / "both.csv", embeddings=embed(both.text)) == 60
    assert ami(found.documents.subject, largest(found.documents)) == pytest.approx(1)


def test_the_same_source_is_needed_again_and_another_is_refused(found, first, tmp_path):
    found.save(tmp_path)
    opened = open_analysis(tmp_path)
    assert opened.shares.equals(found.shares)
    assert pickle.loads(pickle.dumps(opened)).shares.equals(found.shares)
    assert load(tmp_path).transform(found.vectorizer.transform(first.text)) == pytest.approx(found.shares, abs=1e-4)
    with pytest.raises(ValueError, match=r"function embed\. Give that function"):
        opened.apply(first)
    for other in (lambda texts: embed(texts, 1), lambda texts: embed(texts)[:, :9], embed(first.text)):
        for method in (opened.apply, opened.update):
            with pytest.raises(ValueError, match="cannot be measured with"):
                method(first, embeddings=other)
    with pytest.raises(ValueError, match="fitted without embeddings="):
        fit_topics(first).apply(first, embeddings=embed)


def test_a_function_may_know_only_the_users_texts(first):
    table = dict(zip(first.text, embed(first.text), strict=True))
    found = fit_topics(first, embeddings=lambda texts: [table[text] for text in texts])
    assert np.array_equal(largest(found.apply(first)), largest(found.shares))


def test_all_of_a_long_text_is_embedded_and_no_footer(first):
    seen, footer = [], " This message was sent from our help desk, which is open on weekdays from 9 until late."
    texts = [text + footer * (number % 2) for number, text in enumerate(first.text)]
    found = fit_topics(texts, embeddings=lambda texts: seen.extend(texts) or embed(texts))
    assert not any("desk" in text for text in seen)
    shares = found.apply(["farma " * 200 + "shipa " * 1000]).filter(like="topic_")
    assert shares.iloc[0].idxmax() == f"topic_{topic_of(found, 'ship')}"
    assert max(len(text.split()) for text in seen) == 150


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda vectors: vectors[1:], "150 documents, but embeddings= has 149 rows"),
        (lambda vectors: vectors[:, 0], "a row of at least two numbers"),
        (lambda vectors: np.where(np.arange(150)[:, None] == 6, np.nan, vectors), "NaN or infinity, first in row 7"),
        (lambda vectors: 0 * vectors, "all zeros"),
        (lambda vectors: [["a", "b"]] * 150, "must be numbers"),
        (lambda vectors: lambda texts: vectors[:3], "each of the 150 texts"),
    ],
)
def test_bad_vectors_are_named(first, change, message):
    with pytest.raises(ValueError, match=message):
        fit_topics(first, embeddings=change(embed(first.text)))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("topics", [None, 1, 3])
@pytest.mark.parametrize("texts", [["farma", "shipa", "banka"], ["farma farmb"] * 40, ["farma", "shipb"] * 20])
def test_tiny_and_repeated_corpora_give_valid_shares(texts, topics):
    shares = fit_topics(texts, embeddings=embed, topics=topics).shares
    assert shares.sum(axis=1).to_numpy() == pytest.approx(1)
    assert shares.shape[1] == (topics or (2 if len(set(texts)) == 2 else 1))


def test_noise_shows_no_topics_and_threads_change_nothing(first, rng):
    texts = [" ".join(f"farm{letter}" for letter in rng.choice(list(LETTERS), 4)) for _ in range(300)]
    with pytest.warns(UserWarning, match="No topics were found"):
        assert len(fit_topics(texts, embeddings=rng.normal(size=(300, 32))).topics) == 1
    one, three = (fit_topics(first, embeddings=embed, threads=threads).shares for threads in (1, 3))
    assert one.equals(three)


def test_in_two_languages_topics_are_subjects_with_a_label_in_each(tmp_path):
    mixed = tickets(240, languages=(ENGLISH, GERMAN))
    fit_topics(mixed, embeddings=embed, phrases=False, keep_boilerplate=True).save(tmp_path)
    found = open_analysis(tmp_path)
    assert ami(mixed.subject, largest(found.shares)) == pytest.approx(1)
    assert not {"the", "dass", "nicht"} & set(found.words)
    for row in found.topics.itertuples():
        subject = ENGLISH.index(row.words_en[:4])
        assert row.words_de.startswith(GERMAN[subject])
        assert {label.split(",")[0][:-1] for label in row.name.split(" / ")} == {ENGLISH[subject], GERMAN[subject]}


@pytest.mark.parametrize("size", [150, 500])
def test_languages_that_take_turns_by_row_are_both_found(size):
    pairs = zip(*(tickets(size, languages=(stems,)).text for stems in FRAMES), strict=True)
    assert sorted(guess_languages([text for pair in pairs for text in pair])) == ["de", "en"]


def test_from_words_the_run_says_that_its_topics_follow_the_languages():
    with pytest.warns(UserWarning, match=r"several languages \(.., ..\), and the topics follow the languages"):
        found = fit_topics(tickets(240, languages=(ENGLISH, GERMAN)), keep_boilerplate=True)
    assert not any(" / " in label for label in findings_of(found).labels)


def test_the_command_suggests_embeddings_only_without_them(first, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    first.to_csv("tickets.csv", index=False)
    np.save("vectors.npy", embed(first.text))
    assert main(["fit", "tickets.csv", "--out", "words"]) == 0
    assert "--embeddings" in capsys.readouterr().out.splitlines()[-1]
    assert main(["fit", "tickets.csv", "--embeddings", "vectors.npy", "--out", "meaning"]) == 0
    assert main(["apply", "meaning", "tickets.csv", "--embeddings", "vectors.npy", "--out", "shares.csv"]) == 0
    assert "--embeddings" not in capsys.readouterr().out
    assert ami(first.subject, largest(pd.read_csv("shares.csv"))) == pytest.approx(1)
    assert "--embeddings vectors.npy" in (tmp_path / "meaning" / "report.html").read_text(encoding="utf-8")


def test_the_command_lists_no_topics_where_there_are_none(tmp_path, rng, capsys):
    texts = [" ".join(f"farm{letter}" for letter in rng.choice(list(LETTERS), 4)) for _ in range(300)]
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "noise.csv", index=False)
    assert main(["fit", str(tmp_path / "noise.csv"), "--out", str(tmp_path / "out")]) == 0
    assert (out := capsys.readouterr().out).startswith("No topics were found.")
    assert "farma" not in out
    assert "No topics were found in 300 documents." in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
