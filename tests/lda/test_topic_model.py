import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist

from polytopic import CoSAC, TopicModel, batches
from polytopic.corpus import read_uci
from polytopic.lda import sampling
from polytopic.lda import start as _start
from polytopic.metrics import minimum_matching_distance, perplexity
from polytopic.simulate import simulate_lda
from polytopic.simulate.lda import draw_documents


def fitted(counts, *arguments, **settings):
    return TopicModel(*arguments, random_state=0, **settings).fit(counts)


def share_error(model, corpus):
    order = np.argmax(corpus.topics @ model.components_.T, axis=1)
    return np.abs(model.transform(corpus.counts)[:, order] - corpus.proportions).mean()


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("n_documents", "n_topics", "length", "alpha", "limit"),
    [
        (3000, 15, 500, 0.1, 0.006),
        (500, 15, 500, 0.1, 0.015),
        (3000, 40, 300, 0.1, 0.013),
        (3000, 8, 500, 1, 0.012),
        (20000, 8, 12, 0.1, 0.01),
    ],
)
def test_the_exact_number_of_topics_and_a_small_distance(n_documents, n_topics, length, alpha, limit, seed):
    corpus = simulate_lda(n_documents, 2000, n_topics, length, alpha=alpha, random_state=seed)
    model = TopicModel(random_state=seed).fit(corpus.counts)
    assert model.n_components_ == n_topics
    assert minimum_matching_distance(model.components_, corpus.topics) < limit
    assert alpha / 2 < model.doc_topic_prior_.mean() < 2 * alpha


@pytest.mark.parametrize("held", [30000, 10000])
def test_ample_data_is_not_wasted_by_stopping_early(held, monkeypatch):
    """The floor is the error of counting each topic's words, were every token's topic known."""
    monkeypatch.setattr(sampling, "_SAMPLE_DOCUMENTS", held)
    corpus = simulate_lda(30000, random_state=0)
    floor = np.sqrt(len(corpus.topics) / corpus.counts.sum())
    assert minimum_matching_distance(fitted(corpus.counts).components_, corpus.topics) < 1.45 * floor


def test_a_lower_perplexity_than_the_scans(small):
    train, test = small.counts[:900], small.counts[900:]
    ours, scan = (perplexity(model.components_, test, train) for model in (fitted(train), CoSAC().fit(train)))
    assert ours < min(scan, 1.02 * perplexity(small.topics, test, train))


def test_uneven_topics_come_largest_first_with_their_own_priors(small, rng):
    alpha = np.array([0.6, 0.3, 0.15, 0.07])
    model = fitted(draw_documents(small.topics[:4], rng.dirichlet(alpha, 3000), 200, rng))
    assert np.argmax(model.components_ @ small.topics.T, axis=1).tolist() == [0, 1, 2, 3]
    assert model.doc_topic_prior_ == pytest.approx(alpha, rel=0.4)
    assert model.mean_proportions_ == pytest.approx(alpha / alpha.sum(), abs=0.06)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("n_documents", "n_words", "asked"),
    [
        (1200, 400, 3),
        (1200, 400, 16),
        (1200, 400, 17),
        (1200, 6, 20),
        (30, 1, 3),
        (5, 400, 5),
        (2, 400, 2),
        (1, 400, 1),
    ],
)
def test_exactly_as_many_topics_as_asked(small, n_documents, n_words, asked):
    counts = small.counts[:n_documents].toarray()[:, np.argsort(-small.counts.sum(axis=0))[:n_words]]
    model = fitted(counts, asked)
    shares = model.transform(counts)
    assert model.components_.shape == (asked, n_words)
    assert shares.shape == (n_documents, asked)
    for rows in (model.components_, shares):
        assert rows.min() >= 0
        assert rows.sum(axis=1) == pytest.approx(1)


@pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
def test_any_tiny_matrix_gives_valid_shares(rng):
    for number in range(60):
        n_documents, n_words = rng.integers(1, 70, 2)
        counts = rng.poisson(rng.choice([0.02, 0.3, 3]), (n_documents, n_words))
        counts[0, 0] += 1
        asked = rng.integers(counts.any(axis=1).sum()) + 1 if number % 2 else None
        model = fitted(counts, asked)
        assert asked in (None, model.n_components_)
        assert model.transform(counts).sum(axis=1) == pytest.approx(1)


def test_one_topic_is_the_word_frequencies(small, frequencies):
    with pytest.warns(UserWarning, match="With one topic"):
        model = fitted(small.counts, 1)
    assert model.components_[0] == pytest.approx(frequencies.mean(axis=0), abs=1e-4)


@pytest.mark.parametrize("copies", [1, 500])
def test_one_text_gives_one_topic(small, frequencies, copies):
    with pytest.warns(UserWarning, match="Only one topic"):
        model = fitted(small.counts[[0] * copies])
    assert model.components_ == pytest.approx(frequencies[:1], abs=0.03)


def test_noise_gives_one_topic(small, rng):
    with pytest.warns(UserWarning, match="Only one topic"):
        assert fitted(rng.multinomial(100, small.topics[0], 2000)).n_components_ == 1


@pytest.mark.parametrize("distinct", [1, 2])
def test_copies_of_fewer_texts_give_three_topics_and_a_warning(small, distinct):
    with pytest.warns(UserWarning, match=f"Only {distinct} of the 3 topics are distinct"):
        assert fitted(small.counts[np.arange(500) % distinct], 3).n_components_ == 3


def test_a_lower_resolution_gives_coarser_topics():
    counts = simulate_lda(2000, 600, 12, 200, random_state=0).counts
    assert [fitted(counts, resolution=resolution).n_components_ for resolution in (0.25, 0.5, 1)] == [3, 6, 12]
    assert fitted(counts, 12, resolution=0.5).n_components_ == 12


def test_a_higher_resolution_gives_no_near_duplicates(small):
    model = fitted(small.counts, resolution=2)
    assert 5 <= model.n_components_ < 10
    assert pdist(model.components_, "cosine").min() > 0.1


def test_on_real_text_the_resolution_sets_the_number_of_distinct_topics(mirror):
    counts, _ = read_uci(mirror / "docword.kos.txt.gz", mirror / "vocab.kos.txt")
    coarse, plain, fine = (fitted(counts, resolution=resolution) for resolution in (0.5, 1, 2))
    assert 1 < coarse.n_components_ < plain.n_components_ < fine.n_components_
    assert pdist(fine.components_, "cosine").min() > 0.1


@pytest.mark.parametrize(("limit", "value"), [("_SAMPLE_DOCUMENTS", 400), ("_SAMPLE_ENTRIES", 30_000)])
def test_a_corpus_too_large_to_hold_is_fitted_as_well(small, monkeypatch, limit, value):
    held = fitted(small.counts).components_
    monkeypatch.setattr(sampling, limit, value)
    monkeypatch.setattr(batches, "BATCH_SIZE", 300)
    one, three = (fitted(small.counts, n_jobs=n_jobs).components_ for n_jobs in (1, 3))
    assert np.array_equal(one, three)
    assert not np.array_equal(one, held)
    assert minimum_matching_distance(one, small.topics) < 1.25 * minimum_matching_distance(held, small.topics)


def test_one_huge_document_leaves_the_others_shares_alone(rng):
    corpus = simulate_lda(3000, 400, 5, 30, random_state=7)
    book = sparse.csr_array(rng.multinomial(10_000, corpus.topics.mean(axis=0), 1))
    with_it, without = fitted(sparse.vstack([corpus.counts, book])), fitted(corpus.counts)
    assert with_it.n_components_ == 5
    assert share_error(with_it, corpus) < 1.25 * share_error(without, corpus)


def test_empty_columns_change_no_topic():
    counts = simulate_lda(3000, 400, 5, 30, random_state=7).counts
    wide = fitted(sparse.csr_array((counts.data, counts.indices, counts.indptr), (3000, 100_000)))
    assert wide.n_components_ == 5
    assert minimum_matching_distance(wide.components_[:, :400], fitted(counts).components_) < 0.005


@pytest.mark.filterwarnings("ignore:X holds fractions")
@pytest.mark.parametrize("unit", [1e-300, 1 / 200, 1e300])
def test_weights_in_any_unit(small, unit):
    model = fitted(small.counts * unit)
    assert model.n_components_ == 5
    assert minimum_matching_distance(model.components_, small.topics) < 0.01


@pytest.mark.parametrize("setting", [{"n_components": 0}, {"resolution": 0}, {"max_passes": 0}, {"tol": -1}])
def test_a_bad_parameter_is_named(small, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        fitted(small.counts, **setting)


def test_copied_documents_are_no_topics():
    counts = simulate_lda(500, 2000, 15, 300, random_state=1).counts
    assert fitted(sparse.vstack([counts] * 3)).n_components_ == 15


@pytest.mark.parametrize(("eta", "background"), [(1, 0), (0.1, 0.5)])
def test_topics_that_overlap_much_are_fitted_to_the_end(rng, eta, background):
    common = 1 / np.arange(1, 401)
    topics = (1 - background) * rng.dirichlet(np.full(400, eta), 5) + background * common / common.sum()
    model = fitted(draw_documents(topics, rng.dirichlet(np.full(5, 0.1), 1000), 1000, rng))
    assert minimum_matching_distance(model.components_, topics) < 0.005
    assert model.doc_topic_prior_.mean() < 0.2


@pytest.mark.parametrize("n_words", [500, 50_000])
def test_words_that_fit_never_saw_say_nothing_of_a_document(small, n_words):
    counts = sparse.csr_array((small.counts.data, small.counts.indices, small.counts.indptr), (1200, n_words))
    model, strange = fitted(counts), np.zeros((1, n_words), dtype=int)
    strange[0, 400:500] = 1
    assert np.array_equal(model.transform(counts[:1] + strange), model.transform(counts[:1]))
    with pytest.warns(UserWarning, match="1 of 1 documents are empty"):
        assert np.array_equal(model.transform(strange)[0], model.mean_proportions_)


def test_one_huge_count_rescales_no_other(small):
    counts = small.counts.copy()
    counts.data[0] = 10**8
    assert fitted(counts, 6).token_size_ == 1


def test_documents_of_one_token_keep_their_topics_sizes():
    model = fitted(np.repeat(np.eye(3), [800, 150, 50], axis=0), 3)
    assert model.mean_proportions_ == pytest.approx([0.8, 0.15, 0.05], abs=0.03)


def test_a_resolution_that_leaves_one_topic_is_named(small):
    with pytest.warns(UserWarning, match="resolution=0.1"):
        assert fitted(small.counts, resolution=0.1).n_components_ == 1


def test_very_many_topics_start_from_fewer_and_are_still_found():
    rng = np.random.default_rng(0)
    themes = np.kron(np.eye(20), np.ones(100))  # Each of 20 themes has 100 words, and 8 topics that favour 12 of them.
    own = np.kron(np.eye(20), np.pad(np.kron(np.eye(8), np.ones(12)), ((0, 0), (0, 4))))
    truth = 0.6 * np.repeat(themes, 8, axis=0) / 100 + 0.4 * own / 12
    counts = sparse.csr_array(rng.multinomial(100, truth[rng.integers(160, size=4000)]))
    model, coarse = fitted(counts, 160, n_jobs=1), fitted(counts, 20)
    assert model.components_.shape == (160, 2000)
    assert np.array_equal(model.components_, fitted(counts, 160, n_jobs=2).components_)
    assert (model.components_ @ themes.T).max(axis=1).min() > 0.9
    assert model.doc_topic_prior_.sum() < 10
    nearest = [(np.sqrt(truth) @ np.sqrt(one.components_).T).max(axis=1) for one in (model, coarse)]
    assert np.median(nearest[0]) > np.median(nearest[1])


def test_extrapolated_shares_are_as_true_as_plain_ones(monkeypatch):
    corpus = simulate_lda(1500, n_words=1000, n_topics=40, length=200, random_state=0)
    model = fitted(corpus.counts, 40)
    shares, error = model.transform(corpus.counts), share_error(model, corpus)
    monkeypatch.setattr("polytopic.lda.shares._HURRIED_STEPS", 0)
    assert 0 < np.abs(model.transform(corpus.counts) - shares).max() < 0.1
    assert error < 1.02 * share_error(model, corpus)


@pytest.mark.parametrize("asked", [None, 20])
def test_topics_too_faint_for_the_scanned_sample_are_sought_in_all_the_documents(asked, monkeypatch):
    monkeypatch.setattr(_start, "_SCANNED_ENTRIES", 1)
    monkeypatch.setattr(_start, "_SCANNED_SHARE", 0.02)
    corpus = simulate_lda(20000, 2000, 20, 100, alpha=0.5, random_state=0)
    model = fitted(corpus.counts, asked)
    assert model.n_components_ == 20
    assert minimum_matching_distance(model.components_, corpus.topics) < 0.02
