"""The graph of neighbours, and the start that it gives few documents."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score as ami
from sklearn.preprocessing import normalize

from experiments.benchmarks.small_corpora import _shuffled, main_topics
from experiments.datasets.labelled import drawn, read_labelled
from polytopic import TopicModel, fit_topics
from polytopic._runtime.threads import Workers
from polytopic.geometry.communities import ALONE, communities, nearest, so_many_communities
from polytopic.geometry.simplex import Simplex

pytestmark = pytest.mark.filterwarnings("ignore:.* documents are empty")


@pytest.fixture
def clouds(rng):
    labels = np.arange(300) % 6
    return normalize(np.eye(40)[labels] + rng.normal(0, 0.12, (300, 40))), labels


@pytest.fixture
def tickets(rng):
    """A hundred texts of six words in nine classes. Three words are the class's own, out of seven."""
    labels = np.arange(100) % 9
    own = [7 * label + rng.choice(7, 3, replace=False) for label in labels]
    words = np.column_stack([own, 63 + rng.integers(150, size=(100, 3))])
    return [" ".join(f"w{chr(97 + word // 26)}{chr(97 + word % 26)}x" for word in row) for row in words], labels


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_neighbours_are_the_exact_ones(clouds, form):
    points, _ = clouds
    cosines = points @ points.T - 9 * np.eye(300)
    found = nearest(form(points), 7, Workers())
    assert np.array_equal(found.places, np.argsort(-cosines, axis=1)[:, :7])
    assert np.allclose(found.cosines, np.sort(cosines, axis=1)[:, :-8:-1])


def test_communities_are_the_clouds_and_come_in_any_number(clouds):
    points, labels = clouds
    graph = nearest(points, 15, Workers()).graph(15)
    assert ami(labels, communities(graph, 1, seed=1)) == pytest.approx(1)
    for count in (1, 2, 6, 20):
        found = so_many_communities(graph, count, seed=1)
        assert set(found) - {ALONE} == set(range(count))
    assert all(len(set(so_many_communities(graph, 3, seed=1)[labels == label])) == 1 for label in range(6))


def test_a_point_between_two_vertices_has_a_share_of_each(clouds):
    points, labels = clouds
    simplex, eye = Simplex.of_communities(points, labels), np.eye(40)
    pure, mixed, nothing = simplex.shares(normalize([eye[2], eye[0] + eye[4], 0 * eye[0]]), Workers())
    assert pure[2] > 0.95
    assert mixed[[0, 4]] == pytest.approx(0.5, abs=0.12)
    assert (pure.sum(), mixed.sum(), nothing.sum()) == pytest.approx((1, 1, 0))


def test_more_vertices_than_dimensions_each_keep_their_points(rng):
    labels = np.arange(240) % 8
    points = np.column_stack([np.cos(labels * np.pi / 4), np.sin(labels * np.pi / 4)]) + rng.normal(0, 0.03, (240, 2))
    assert np.array_equal(Simplex.of_communities(points, labels).shares(points, Workers()).argmax(axis=1), labels)


def test_a_hundred_tickets_show_their_nine_classes(tickets):
    texts, labels = tickets
    found = main_topics(texts, 1, 0, phrases=False)
    assert len(set(found)) == 9
    assert ami(labels, found) > 0.9


@pytest.mark.parametrize("asked", [2, 9, 30])
def test_few_documents_give_the_number_asked_and_the_same_bits_on_any_threads(tickets, asked):
    counts = fit_topics(tickets[0]).vectorizer.transform(tickets[0])
    one, three = (TopicModel(asked, random_state=0, n_jobs=n_jobs).fit(counts).components_ for n_jobs in (1, 3))
    assert len(one) == asked
    assert np.array_equal(one, three)


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_words_show_no_topics(tickets, seed):
    with pytest.warns(UserWarning, match="No topics were found"):
        assert len(fit_topics(_shuffled(tickets[0] * 3, seed)).topics) == 1


@pytest.mark.parametrize(("file", "least"), [("stackoverflow_true_text", 0.5), ("bills_subset.jsonl", 0.42)])
def test_real_texts_show_their_classes_and_their_shuffled_words_nothing(mirror, file, least):
    texts, labels = map(np.array, read_labelled(mirror / "labelled" / file))
    places = drawn(labels.tolist(), 300, 10, 0)
    assert ami(labels[places], main_topics(texts[places].tolist(), 1, 0)) > least
    with pytest.warns(UserWarning, match="No topics were found"):
        fit_topics(_shuffled(texts[places].tolist(), 0))
