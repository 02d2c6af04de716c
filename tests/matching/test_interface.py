import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from polytopic import DM, SDDM, SDM, TopicModel


class OneShard:
    """scikit-learn's checks cannot pass the times and groups that `fit` needs, so this supplies them."""

    def fit(self, X, y=None, *, times=None, groups=None):
        return super().fit(X, y, times=0, groups=0)


class OneShardSDM(OneShard, SDM):
    pass


class OneShardDM(OneShard, DM):
    pass


class OneShardSDDM(OneShard, SDDM):
    pass


def exemptions(estimator):
    reason = "partial_fit(X, y) is refused, since a period given in y's place would be ignored silently."
    checks = ["check_fit_score_takes_y", "check_n_features_in_after_fitting"]
    return dict.fromkeys(checks, reason) if hasattr(estimator, "partial_fit") else {}


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks(
    [OneShardSDM(), OneShardDM(), OneShardSDDM(), OneShardSDM(TopicModel())], expected_failed_checks=exemptions
)
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("local", [None, TopicModel()])
def test_in_a_pipeline_after_count_vectorizer(matcher, local, rng):
    themes = [["cup", "sugar", "butter", "pan"], ["vote", "ballot", "court", "count"], ["cell", "stem", "gene", "lab"]]
    texts = [" ".join(rng.choice(themes[number % 3], 30)) for number in range(360)]
    pipeline, step = make_pipeline(CountVectorizer(), matcher(local, random_state=0)), matcher.__name__.lower()
    pipeline.fit(texts, **{f"{step}__times": np.arange(360) // 180, f"{step}__groups": np.arange(360) % 2})
    labels = pipeline.transform(texts).argmax(axis=1)
    assert np.array_equal(labels, np.tile(labels[:3], 120))
    assert len(set(labels)) == len(pipeline.get_feature_names_out()) == 3


@pytest.mark.parametrize("kind", [SDM, DM, SDDM])
def test_a_clone_keeps_its_choice_of_frames_and_its_routing(kind, small):
    with config_context(enable_metadata_routing=True):
        model = clone(kind(TopicModel(5)).set_output(transform="pandas").set_fit_request(groups="party"))
        assert model.get_metadata_routing().fit.requests["groups"] == "party"
    halves = np.arange(1200) % 2
    labels = {"times": halves} if kind is SDM else {"groups": halves} | ({} if kind is DM else {"times": 0 * halves})
    assert isinstance(model.fit(small.counts, **labels).transform(small.counts[:3]), pd.DataFrame)


def test_a_local_estimators_choice_of_frames_stays_its_own(small):
    class Checked(TopicModel):
        def fit(self, X, y=None):
            assert isinstance(super().fit(X).transform(X), np.ndarray)
            return self

    model = DM(Checked(5).set_output(transform="pandas")).fit(small.counts, groups=np.arange(1200) % 2)
    assert isinstance(model.transform(small.counts), np.ndarray)
