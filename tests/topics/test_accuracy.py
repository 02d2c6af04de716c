import numpy as np
import pytest

from polytopic import GDM, CoSAC, RecoverKL
from polytopic.metrics import minimum_matching_distance
from polytopic.simulate import simulate_lda


@pytest.mark.parametrize("seed", [21, 22])
def test_the_talks_setting(seed):
    corpus = simulate_lda(5000, random_state=seed)
    for model, limit in [
        (CoSAC(), 0.007),
        (GDM(15, random_state=0), 0.007),
        (RecoverKL(15), 0.02),
        (RecoverKL(), 0.03),
    ]:
        model.fit(corpus.counts)
        assert model.n_components_ == 15
        assert minimum_matching_distance(model.components_, corpus.topics) <= limit


def test_proportions_follow_the_true_ones(make, small):
    model = make(5).fit(small.counts)
    order = np.argmax(small.topics @ model.components_.T, axis=1)
    assert np.abs(model.transform(small.counts)[:, order] - small.proportions).mean() < 0.03


def test_the_noiseless_scan_returns_the_farthest_documents():
    topics = np.array([[8, 1, 1], [1, 8, 1], [2, 1, 7]])
    counts = np.random.default_rng(0).multinomial(20, np.ones(3) / 3, 200) @ topics
    model = CoSAC(sphere_quantile=None, max_shifts=0, max_refinements=0, min_share=0, min_size=1, cone_width=0.8)
    model.fit(np.vstack([counts, topics]))
    assert model.n_components_ == 3
    assert minimum_matching_distance(model.components_, topics / 10) < 1e-6


def test_gdm_pushes_each_centroid_as_far_as_its_farthest_document():
    counts = np.array([[70, 30], [80, 20], [60, 40], [30, 70], [10, 90]])
    model = GDM(2, random_state=0).fit(counts)
    assert sorted(model.centroids_[:, 0]) == pytest.approx([0.2, 0.7])
    assert sorted(model.components_[:, 0]) == pytest.approx([0.1, 0.8])


def test_an_anchor_belongs_to_its_own_topic_alone(small):
    model = RecoverKL(5).fit(small.counts)
    weights = model.components_[:, model.anchors_]
    assert np.diag(weights / weights.sum(axis=0)) == pytest.approx(1, abs=0.01)
