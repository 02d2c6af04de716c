import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import squareform
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import parametrize_with_checks

from polytopic import UPSClassifier, load
from polytopic.simulate import simulate_signals


def brief(**settings):
    return UPSClassifier(**{"n_steps": 100, "n_init": 1, "random_state": 0} | settings)


@pytest.fixture(scope="module")
def data():
    return simulate_signals(300, 8, 10, random_state=0)


@parametrize_with_checks([brief(n_steps=50, learning_rate=0.05)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", ["diffusion", "agreement"])
def test_it_recovers_a_planted_graph_and_gains_by_it(kind):
    truth = simulate_signals(2000, 15, 25, kind=kind, random_state=7)
    train, test, y, expected = train_test_split(truth.signals, truth.y, random_state=0)
    model = UPSClassifier(n_steps=600, random_state=0).fit(train, y)
    edges = squareform(model.adjacency_)  # This refuses a matrix that is not symmetric with a zero diagonal.
    assert edges.min() == 0
    assert np.mean(edges > 0) < 0.6
    assert roc_auc_score(squareform(truth.adjacency), edges) > 0.95
    without = brief(n_steps=600, adjacency=np.zeros((15, 15))).fit(train, y)
    assert model.score(test, expected) > without.score(test, expected) + 0.2


def test_the_defaults_read_digits_with_few_edges():
    train, test, y, expected = train_test_split(*load_digits(return_X_y=True), random_state=0)
    model = UPSClassifier(random_state=0).fit(train, y)
    assert model.score(test, expected) >= 0.95
    assert 0 < np.mean(squareform(model.adjacency_) > 0) < 0.3


def test_a_higher_penalty_keeps_fewer_edges(data):
    kept = [np.count_nonzero(brief(sparsity=value).fit(data.signals, data.y).adjacency_) for value in (0, 0.1, 10)]
    assert kept[0] > kept[1] > kept[2] == 0


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_given_graph_is_only_scaled(data, form):
    model = brief(adjacency=form(data.adjacency)).fit(data.signals, data.y)
    assert model.adjacency_ == pytest.approx(data.adjacency / np.linalg.norm(data.adjacency, 2))


def test_threads_change_no_bit(data):
    one, three = (brief(n_init=3, n_jobs=n_jobs).fit(data.signals, data.y) for n_jobs in (1, 3))
    np.testing.assert_equal(vars(one.set_params(n_jobs=3)), vars(three))


def test_the_columns_units_do_not_matter_nor_does_a_constant_one(data):
    signals = np.column_stack([data.signals, np.full(300, 0.1)])
    rescaled = signals * np.logspace(-8, 8, 9)
    expected = brief().fit(signals, data.y).predict_proba(signals)
    assert brief().fit(rescaled, data.y).predict_proba(rescaled) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("settings", "signals", "y", "message"),
    [
        ({}, [[0, 1], [np.nan, 1]], [0, 1], "NaN in row 1, column 0"),
        ({}, [[0, np.inf], [0, 1]], [0, 1], "infinity in row 0, column 1"),
        ({}, np.eye(2), [0, 1, 1], "2 rows, but y has 3"),
        ({}, np.eye(2), ["a", None], "missing in row 1"),
        ({}, np.eye(2), ["a", "a"], "only one class"),
        ({"channels": ()}, np.eye(2), [0, 1], "channels must"),
        ({"adjacency": np.eye(3)}, np.eye(2), [0, 1], r"2 columns, .* \(3, 3\)"),
        ({"adjacency": [[0, 1], [0, 0]]}, np.eye(2), [0, 1], "symmetric"),
        ({"adjacency": [[0, -1], [-1, 0]]}, np.eye(2), [0, 1], "non-negative"),
        ({"learning_rate": 1e20}, np.eye(2), [0, 1], "diverged"),
    ],
)
def test_bad_input_is_named_and_leaves_the_model_unfitted(settings, signals, y, message):
    model = brief(**settings)
    with pytest.raises(ValueError, match=message):
        model.fit(signals, y)
    with pytest.raises(NotFittedError):
        model.predict(np.eye(2))


@pytest.mark.parametrize("form", [lambda _: None, np.array, sparse.csr_array, pd.DataFrame])
def test_a_saved_model_comes_back_whole(data, tmp_path, form):
    frame, y = pd.DataFrame(data.signals).add_prefix("node"), pd.Series(data.y).map({0: "brief", 1: "long"})
    model = brief(channels=(4, 3), adjacency=form(data.adjacency)).fit(frame, y)
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(frame), model.predict_proba(frame))
    assert loaded.predict(frame).tolist() == model.predict(frame).tolist()
    assert np.array_equal(loaded.fit(frame, y).adjacency_, model.adjacency_)


@pytest.mark.parametrize("version", [1, 2])
def test_a_model_of_each_format_still_opens(root, version):
    """It was fitted to whether the first two of three nodes have the same sign."""
    model = load(root / "tests" / "models" / f"ups.format{version}.zip")
    assert model.predict([[1, 1, 0], [1, -1, 0], [-1, -1, 0]]).tolist() == ["same", "opposite", "same"]
    assert squareform(model.adjacency_).argmax() == 0
