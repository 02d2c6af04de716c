import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.utils.estimator_checks import parametrize_with_checks

from polytopic import GDM, GeneralizedGDM, load
from polytopic.geometry.dirichlet import extension
from polytopic.geometry.moments import principal_subspace
from polytopic.metrics import minimum_matching_distance
from polytopic.simulate import simulate_simplex

NOISES = ["multinomial", "poisson", "gaussian"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([GeneralizedGDM(2, noise=noise, n_init=1) for noise in NOISES])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("alpha", "size"), [(0.05, 3), (1, 2), (1, 10), (5, 4)])
def test_the_extension_against_k_means_on_a_sample(rng, alpha, size):
    centroids = KMeans(size, init=np.eye(size)).fit(rng.dirichlet(np.full(size, alpha), 100_000)).cluster_centers_
    sampled = np.sqrt(size * (size - 1)) / np.linalg.norm(centroids - 1 / size, axis=1).sum()
    assert extension(alpha, size) == pytest.approx(sampled, rel=0.01)


@pytest.mark.parametrize("noise", NOISES)
def test_each_correction_recovers_the_noiseless_covariance(noise):
    truth = simulate_simplex(40_000, 60, 3, noise=noise, length=20, random_state=0)
    points = truth.points / 20 if noise == "multinomial" else truth.points.astype(float)

    def error(assumed):
        space = principal_subspace(points, np.full(40_000, 20.0), 2, assumed)
        expected = np.cov(truth.proportions @ truth.vertices @ space.axes.T, rowvar=False)
        return np.linalg.norm(space.signal - expected) / np.linalg.norm(expected)

    assert error(noise) < 0.03 < 0.15 < error(None)


@pytest.mark.parametrize("alpha", [1, 2, 5])
def test_under_half_of_gdms_error_on_a_skewed_simplex(alpha):
    truth = simulate_simplex(6000, 100, 5, alpha=alpha, random_state=4)
    models = GDM(5, n_init=2, random_state=0), *(GeneralizedGDM(5, told, random_state=0) for told in (alpha, None))
    gdm, *ours = (minimum_matching_distance(model.fit(truth.points).components_, truth.vertices) for model in models)
    assert max(ours) < gdm / 2
    assert alpha / 2 < models[2].alpha_ < 2 * alpha
    assert models[2].components_.sum(axis=1) == pytest.approx(1)


@pytest.fixture(params=NOISES)
def case(request):
    truth = simulate_simplex(4000, 200, 4, alpha=0.5, noise=request.param, random_state=1)
    return GeneralizedGDM(4, noise=request.param, n_init=3, random_state=0), truth


def test_vertices_and_proportions_under_each_noise(case):
    model, truth = case
    proportions = model.fit_transform(truth.points)
    order = [np.linalg.norm(model.components_ - vertex, axis=1).argmin() for vertex in truth.vertices]
    spread = np.linalg.norm(truth.vertices - truth.vertices.mean(axis=0), axis=1).mean()
    assert minimum_matching_distance(model.components_, truth.vertices) < 0.15 * spread
    assert np.abs(proportions[:, order] - truth.proportions).mean() < 0.07


def test_threads_sparsity_and_saving_change_nothing(case, tmp_path):
    model, truth = case
    points = sparse.csr_array(truth.points)
    expected = model.set_params(n_jobs=1).fit(points).components_
    assert np.array_equal(model.set_params(n_jobs=3).fit(points).components_, expected)
    assert model.fit(points.toarray()).components_ == pytest.approx(expected, abs=1e-6)
    model.save(tmp_path / "model")
    assert np.array_equal(load(tmp_path / "model").transform(points), model.transform(points))


@pytest.mark.parametrize("noise", NOISES)
def test_a_wide_matrix_is_never_made_dense(small, noise):
    counts = sparse.csr_array((small.counts.data, small.counts.indices * 250, small.counts.indptr), (1200, 100_000))
    model = GeneralizedGDM(5, 0.1, noise, n_init=1)
    model.fit_transform(small.counts)
    tracemalloc.start()
    model.fit_transform(counts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1200 * 100_000


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("distinct", [1, 2])
def test_too_few_distinct_points(small, noise, distinct):
    with pytest.raises(ValueError, match=f"distinct documents.*span {distinct - 1}"):
        GeneralizedGDM(3, noise=noise).fit(small.counts[np.arange(500) % distinct])


@pytest.mark.parametrize("noise", NOISES)
def test_a_bad_value_is_named_with_its_row(noise):
    points = np.ones((9, 3))
    points[7, 1] = np.nan
    with pytest.raises(ValueError, match=r"NaN.* row 7"):
        GeneralizedGDM(2, noise=noise).fit(points)


def test_frequencies_fit_with_a_warning_and_one_topic_is_the_mean(small, frequencies):
    with pytest.warns(UserWarning, match="counts are expected"):
        model = GeneralizedGDM(5, random_state=0).fit(frequencies)
    assert minimum_matching_distance(model.components_, small.topics) < 0.03
    with pytest.warns(UserWarning, match="one topic"):
        assert GeneralizedGDM(1).fit(small.counts).components_[0] == pytest.approx(frequencies.mean(axis=0))


def test_gaussian_points_far_from_the_origin():
    points = simulate_simplex(1000, 20, 3, noise="gaussian", random_state=0).points
    near, far = (GeneralizedGDM(3, 1, "gaussian", random_state=0).fit(points + by).components_ - by for by in (0, 1e8))
    assert far == pytest.approx(near, abs=1e-5)


def test_an_estimate_of_alpha_at_its_limit_warns():
    with pytest.warns(UserWarning, match="stopped at its limit, 0.05"):
        GeneralizedGDM(3, random_state=0).fit(simulate_simplex(1000, 50, 3, alpha=0.005, random_state=0).points)
