"""Small versions of the benchmark's parts. Their bounds allow for the fewer runs."""

import pytest

from experiments.benchmarks import steering
from experiments.datasets.labelled import read_labelled
from experiments.datasets.simulated import as_texts
from polytopic.simulate import simulate_lda


@pytest.fixture
def labelled(mirror):
    if not (mirror / "labelled").is_dir():
        pytest.skip("needs the labelled corpora in the mirror")
    return mirror / "labelled"


@pytest.mark.parametrize("length", [20, 300])
def test_intervals_cover_a_planted_effect(length):
    figures = steering.planted_effect(25, length, 1, n_documents=500, n_words=200, n_topics=4, alpha=0.2, effect=0.15)
    assert figures["coverage"] >= 0.84
    assert figures["effect_found"] == pytest.approx(1, abs=0.12)


def test_merged_topics_come_back_and_true_topics_are_the_stable_ones():
    assert steering.merge_and_split(0, 1)["came_back"] > 0.98
    assert steering.stability(0, 1)["stability_auc"] >= 0.9


def test_named_topics_beat_counting_their_keywords():
    truth = simulate_lda(1000, 500, 5, 12, alpha=0.05, random_state=0)
    texts, labels = as_texts(truth.counts, 0), truth.proportions.argmax(axis=1).astype(str)
    words = as_texts(type(truth.counts)(1 * (truth.topics == truth.topics.max(axis=1, keepdims=True))), 0)
    figures = steering.guided(texts, labels.tolist(), {str(k): [word] for k, word in enumerate(words)}, 0, 1)
    assert figures["named_accuracy"] > 0.9
    assert figures["over_counting"] > 0.2


def test_named_topics_beat_both_rivals_on_the_bills(labelled):
    name = "bills_subset.jsonl"
    figures = steering.guided(*read_labelled(labelled / name), steering.keywords_for(name), 0, 1)
    assert min(figures["over_counting"], figures["over_unguided"]) > 0


def test_the_surveys_treatment_raises_the_topic_of_crime_welfare_and_jobs(labelled):
    assert steering.survey(labelled / "gadarian.RData", 0)["effect_low"] > 0
