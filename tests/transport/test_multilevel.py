import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import adjusted_rand_score

from polytopic import MultilevelWassersteinMeans, load
from polytopic.simulate import simulate_groups
from polytopic.transport.measures import empirical, squared_wasserstein


@pytest.fixture(params=[None, 30], ids=["free", "shared"])
def model(request):
    return MultilevelWassersteinMeans(3, n_shared_atoms=request.param, n_init=2, random_state=0, n_jobs=1)


@pytest.fixture(scope="module")
def data():
    return simulate_groups(24, 30, 4, 3, random_state=0)


@pytest.mark.parametrize("kind", ["free", "shared", "shapes"])
def test_it_finds_the_clusters_and_places_new_groups(model, kind):
    truth = simulate_groups(45, n_clusters=3, kind=kind, random_state=1)
    old = truth.groups < 30
    labels = model.fit_predict(truth.points[old], groups=truth.groups[old])
    new = model.predict(truth.points[~old], groups=truth.groups[~old])
    assert adjusted_rand_score(truth.labels, np.r_[labels, new]) > 0.9
    assert np.array_equal(model.predict(truth.points[old], groups=truth.groups[old]), labels)


def test_the_simulated_shapes_have_one_mean():
    truth = simulate_groups(10, kind="shapes", random_state=0)
    assert np.allclose([weights @ atoms for atoms, weights in truth.local_measures + truth.global_measures], 0)


def test_it_tells_gaussians_apart_by_their_axes(model, rng):
    labels = np.arange(30) % 3
    deviations = np.array([[3, 0.5], [0.5, 3], [1.5, 1.5]])[labels]
    points = rng.normal(0, np.repeat(deviations, 80, axis=0))
    assert adjusted_rand_score(labels, model.fit_predict(points, groups=np.repeat(np.arange(30), 80))) == 1


def test_a_small_distant_cluster_is_found_among_many_groups(rng):
    points = rng.normal(size=(300, 2)) + 100 * (np.arange(300) < 2)[:, None]
    model = MultilevelWassersteinMeans(2, n_global_atoms=2, n_init=1, tol=0.01, random_state=1)
    labels = model.fit_predict(points, groups=np.arange(300) // 2)
    assert (labels == labels[0]).sum() == 1


@pytest.mark.parametrize("n_groups", [4, 20])
def test_the_objective_never_rises_and_is_the_stated_one(model, rng, n_groups):
    groups = np.repeat(np.arange(n_groups), [1, 2, *rng.integers(1, 40, n_groups - 2)])
    points = rng.normal(size=(len(groups), 2))
    model.set_params(n_local_atoms=3, n_global_atoms=4, tol=1e-5).fit(points, groups=groups)
    assert model.n_iter_ > 3
    assert np.diff(model.objective_history_).max() <= 1e-12

    fits = [squared_wasserstein(own, empirical(points[groups == j])) for j, own in enumerate(model.local_measures_)]
    gaps = np.array([[squared_wasserstein(own, h) for h in model.global_measures_] for own in model.local_measures_])
    assert model.objective_ == pytest.approx(sum(fits) + gaps.min(axis=1).mean())
    assert np.array_equal(model.labels_, gaps.argmin(axis=1))
    assert max(len(weights) for _, weights in model.global_measures_) <= 4


def test_shared_atoms_are_one_set_and_free_ones_are_few(data):
    def atoms(**settings):
        model = MultilevelWassersteinMeans(3, n_init=1, random_state=0, **settings).fit(data.points, groups=data.groups)
        return [measure.atoms for measure in model.local_measures_]

    assert len(np.unique(np.concatenate(atoms(n_shared_atoms=7)), axis=0)) == 7
    assert {len(own) for own in atoms(n_local_atoms=2)} == {2}


def test_threads_and_the_order_of_rows_change_no_bit(model, rng):
    data = simulate_groups(9, 400, 4, 3, random_state=0)  # Small groups would not go to the threads.
    order = rng.permutation(len(data.points))
    other = clone(model).set_params(n_jobs=3).fit(data.points[order], groups=data.groups[order])
    model.fit(data.points, groups=data.groups).set_params(n_jobs=3)
    np.testing.assert_equal(vars(other), vars(model))


def test_labels_follow_the_sorted_groups_down_to_one_point(model):
    points, groups = [[20.0], [0.0], [10.0], [0.1], [20.1]], ["e", "b", "c", "a", "d"]
    labels = model.fit_predict(points, groups=groups)
    assert model.groups_.tolist() == list("abcde")
    assert adjusted_rand_score([0, 0, 1, 2, 2], labels) == 1
    assert model.predict([[19.0], [1.0]], groups=[10, 9]).tolist() == [labels[0], labels[4]]


def test_identical_groups_fit_with_one_warning(model):
    with pytest.warns(ConvergenceWarning, match="Only 1 of the 3 clusters") as caught:
        model.fit(np.full((12, 2), 0.1), groups=np.arange(12) // 3)
    assert len(caught) == 1
    assert model.objective_ == pytest.approx(0)


def test_a_fit_that_is_cut_short_warns(model, data):
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        model.set_params(max_iter=1).fit(data.points, groups=data.groups)


@pytest.mark.parametrize(
    ("points", "groups", "message"),
    [
        ([[0], [np.nan], [1]], [1, 2, 3], "NaN in row 1"),
        ([[0], [1], [-np.inf]], [1, 2, 3], "infinity in row 2"),
        ([[1e200], [1], [2]], [1, 2, 3], "too large to square, in row 0"),
        ([[0], [1], [2]], [1, 2], "3 rows, but there are 2 groups"),
        ([[0], [1], [2]], [1, None, 2], "no value in row 1"),
        ([[0], [1], [2]], [1, 2, 2], "n_clusters=3 .* groups, 2"),
        ([[0], [1], [2]], None, "groups="),
        (np.empty((0, 2)), [], "0 sample"),
    ],
)
def test_bad_input_is_named_and_leaves_the_model_unfitted(points, groups, message):
    model = MultilevelWassersteinMeans(3)
    with pytest.raises(ValueError, match=message):
        model.fit(points, groups=groups)
    with pytest.raises(NotFittedError):
        model.predict([[0]], groups=[1])


def test_a_saved_model_comes_back_whole(model, data, tmp_path):
    frame, groups = pd.DataFrame(data.points).add_prefix("x"), [f"g{group}" for group in data.groups]
    model.fit(frame, groups=groups).save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    np.testing.assert_equal(vars(loaded), vars(model))
    assert np.array_equal(loaded.predict(frame, groups=groups), model.labels_)
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(frame[["x0"]], groups=groups)


@pytest.mark.parametrize("name", ["multilevel", "multilevel_shared"])
@pytest.mark.parametrize("version", [1, 2])
def test_models_of_each_format_still_open(root, version, name):
    """Each was fitted to groups "a" and "b" at ±1 on one axis, and "c" and "d" at ±1 on the other."""
    model = load(root / "tests" / "models" / f"{name}.format{version}.zip")
    labels = model.predict([[1, 0], [-1, 0], [0, 1], [0, -1]], groups=[0, 0, 1, 1])
    assert model.groups_.tolist() == list("abcd")
    assert model.labels_.tolist() == np.repeat(labels, 2).tolist()
    assert labels[0] != labels[1]


def test_without_pot_it_imports_and_fit_names_the_extra():
    script = (
        "import sys; sys.modules['ot'] = None\n"
        "import polytopic.simulate\n"
        "from polytopic import MultilevelWassersteinMeans\n"
        "MultilevelWassersteinMeans(1).fit([[0.0]], groups=[1])"
    )
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert re.search(r"line 4, in <module>.*ImportError: .*polytopic\[transport\]", error, re.DOTALL)
