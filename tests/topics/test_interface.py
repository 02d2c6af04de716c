import multiprocessing
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from polytopic import GDM, CoSAC, GeneralizedGDM, RecoverKL, TopicModel
from polytopic.simulate import simulate_lda


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([CoSAC(), GDM(2), RecoverKL(), RecoverKL(2), TopicModel(), TopicModel(2)])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_the_same_bits_at_any_thread_count(make):
    counts = simulate_lda(3000, n_words=900, n_topics=20, length=150, random_state=1).counts
    first, *others = (make(20, n_jobs=n_jobs).fit(counts) for n_jobs in (1, 2, 5))
    for model in others:
        assert np.array_equal(model.components_, first.components_)
        assert np.array_equal(model.transform(counts), first.transform(counts))


def test_a_documents_shares_do_not_depend_on_its_batch(make, small):
    model = make(5).fit(small.counts)
    assert np.array_equal(model.transform(small.counts)[700:703], model.transform(small.counts[700:703]))


def untidy(counts):
    """The same matrix with split entries, unsorted columns, stored zeros and 64-bit indices."""
    rows = np.split(np.arange(counts.nnz), counts.indptr[1:-1])
    data = np.concatenate([np.r_[counts.data[row] - 1, np.ones(len(row))] for row in rows])
    indices = np.concatenate([np.tile(counts.indices[row], 2) for row in rows])
    return sparse.csr_array((data, indices.astype(np.int64), 2 * counts.indptr.astype(np.int64)), counts.shape)


@pytest.mark.parametrize(
    "convert",
    [
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_array,
        untidy,
        lambda counts: counts.astype(np.uint8),
        lambda counts: counts.toarray().astype(np.float32),
        lambda counts: counts.toarray().tolist(),
    ],
)
def test_every_form_of_a_matrix_gives_the_same_topics(make, small, convert):
    expected = make(5).fit(small.counts).components_
    assert np.array_equal(make(5).fit(convert(small.counts)).components_, expected)


@pytest.mark.parametrize("convert", [untidy, lambda counts: counts.astype(float)])
def test_the_input_is_left_alone(make, small, convert):
    counts = convert(small.counts)
    for part in (counts.data, counts.indices, counts.indptr):
        part.flags.writeable = False
    assert make(5).fit_transform(counts).shape == (1200, 5)


@pytest.mark.parametrize("model", [CoSAC(), GDM(5, n_init=1), TopicModel(random_state=0)])
def test_a_wide_matrix_is_never_made_dense(small, model):
    counts = sparse.csr_array((small.counts.data, small.counts.indices * 250, small.counts.indptr), (1200, 100_000))
    model.fit(counts)
    tracemalloc.start()
    model.fit_transform(counts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1200 * 100_000  # Less than one byte for each cell.


@pytest.mark.parametrize(
    "model",
    [
        CoSAC(),
        GDM(3, random_state=0),
        RecoverKL(),
        RecoverKL(3),
        GeneralizedGDM(3, 0.1, random_state=0),
        TopicModel(random_state=0),
        TopicModel(3, random_state=0),
    ],
    ids=repr,
)
def test_in_a_pipeline_after_count_vectorizer(model, rng):
    themes = [["cup", "sugar", "butter", "pan"], ["vote", "ballot", "court", "count"], ["cell", "stem", "gene", "lab"]]
    texts = [" ".join(rng.choice(themes[number % 3], 30)) for number in range(90)]
    pipeline = make_pipeline(CountVectorizer(), model)
    labels = pipeline.fit_transform(texts).argmax(axis=1)
    assert np.array_equal(labels, np.tile(labels[:3], 30))
    assert len(set(labels)) == len(pipeline.get_feature_names_out()) == 3


def test_transform_needs_a_fit_and_the_same_words(make, small):
    with pytest.raises(NotFittedError):
        make(5).transform(small.counts)
    with pytest.raises(ValueError, match=r"399 features.*400"):
        make(5).fit(small.counts).transform(small.counts[:, 1:])


@pytest.mark.parametrize("model", [CoSAC(cone_width=0), CoSAC(n_jobs=0), GDM(0), GDM(2.5), RecoverKL(-1)])
def test_a_bad_parameter_is_named(small, model):
    with pytest.raises(ValueError, match=r"cone_width|n_jobs|n_components"):
        model.fit(small.counts)


@pytest.mark.parametrize("model", [CoSAC(n_jobs=2), TopicModel(random_state=0, n_jobs=2)])
def test_fits_can_run_on_several_threads_at_once(small, model):
    model.fit(small.counts)
    with ThreadPoolExecutor(3) as pool:
        copies = list(pool.map(lambda _: clone(model).fit(small.counts), range(6)))
    assert all(np.array_equal(copy.components_, model.components_) for copy in copies)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fit_survives_a_fork_after_a_fit(small):
    model = CoSAC(n_jobs=2).fit(small.counts)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        child = pool.apply_async(clone(model).fit, (small.counts,)).get(timeout=120)
    assert np.array_equal(child.components_, model.components_)
