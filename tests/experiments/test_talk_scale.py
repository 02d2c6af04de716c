import numpy as np
import pytest
from scipy import sparse

from experiments.corpora import Corpus, build
from experiments.methods.gibbs import assignments
from experiments.talk_scale.semi_synthetic import SemiSynthetic
from experiments.talk_scale.template import read_template, store
from experiments.talk_scale.theme import Theme
from polytopic.metrics import minimum_matching_distance
from polytopic.simulate.lda import draw_documents

PERIODS, SIZE = 6, 300
STEADY = np.kron(np.eye(3), np.full(40, 1 / 40))


def topics_of(period, drifts):
    """Three topics with words of their own. The first may move from the first half of its words to the second."""
    topics, late = STEADY.copy(), period / (PERIODS - 1)
    if drifts:
        topics[0, :40] = np.repeat([1 - late, late], 20) / 20
    return topics


def real_text(drifts):
    rng, rows = np.random.default_rng(0), np.arange(PERIODS * SIZE)
    parts = [
        draw_documents(topics_of(period, drifts), rng.dirichlet([0.2] * 3, SIZE), rng.integers(30, 90, SIZE), rng)
        for period in range(PERIODS)
    ]
    counts, labels = sparse.vstack(parts, format="csr"), {"times": 2000 + rows // SIZE, "groups": rows % 3 == 0}
    labelled = {
        f"{part}_{key}": own[::step] for key, own in labels.items() for part, step in (("train", 1), ("test", 9))
    }
    return Corpus(counts, counts[::9], np.arange(120).astype(str), validation=rows % 10 == 1, **labelled)


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    def fitted(drifts):
        folder, real = tmp_path_factory.mktemp("template"), real_text(drifts)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("experiments.corpora.resolve", lambda _: lambda: real)
            build([], folder / "corpus.npz", reader="", points=[{}])
        store([folder / "corpus.npz"], folder / "template.npz", threads=1, n_topics=3, sweeps=100, eta=0.01, seed=1)
        return real, read_template(folder / "template.npz", real)

    return {drifts: fitted(drifts) for drifts in (False, True)}


def test_the_samplers_tokens_are_the_documents_own():
    counts = real_text(False).train[:50]
    words, topics, alpha = assignments(counts, seed=1, threads=1, n_topics=3, sweeps=2, eta=0.1)
    documents = np.repeat(np.arange(50), counts.sum(axis=1))
    assert (sparse.csr_array((np.ones(len(words)), (documents, words)), counts.shape) != counts).nnz == 0
    assert (len(topics), len(alpha)) == (len(words), 3)


def test_topics_drift_as_the_text_does_and_noise_is_no_drift(fitted):
    moved = {drifts: np.abs(own.topics[0] - own.topics[-1]).sum(axis=1).max() for drifts, (_, own) in fitted.items()}
    assert moved[False] < 0.02
    assert moved[True] > 1.5
    assert minimum_matching_distance(fitted[True][1].topics[2], topics_of(2, True)) < 0.03


def test_a_larger_corpus_has_the_real_lengths_labels_and_words(fitted):
    real, template = fitted[True]
    drawn = SemiSynthetic(real, template, seed=1).corpus(9001)
    assert (drawn.train.shape, drawn.test.shape) == ((9001, 120), real.test.shape)
    assert drawn.train.sum(axis=1).mean() == pytest.approx(real.train.sum(axis=1).mean(), rel=0.02)
    assert drawn.train_groups.mean() == pytest.approx(1 / 3, abs=0.01)
    for time in (2000, 2005):
        ours, theirs = (own.train[own.train_times == time].sum(axis=0) for own in (drawn, real))
        assert np.abs(ours / ours.sum() - theirs / theirs.sum()).sum() < 0.12


def test_the_seed_alone_decides_a_part_and_the_test_documents_are_those_of_every_size(fitted):
    source, other = (SemiSynthetic(*fitted[True], seed=seed) for seed in (1, 2))
    part = source.parts(2000)[3]
    assert (part.read() != part.read()).nnz == 0
    assert (part.read() != other.parts(2000)[3].read()).nnz > 0
    assert (source.corpus(100).test != source.corpus(2000).test).nnz == 0


def test_the_planted_theme_is_minor_and_its_words_change(fitted):
    theme = Theme(document_share=0.05, own_share=0.4, n_lasting=2, n_waves=30)
    drawn = SemiSynthetic(*fitted[False], seed=1, theme=theme).corpus(20000)
    is_own = np.char.isalpha(drawn.vocabulary.astype("U1"))
    assert (is_own.sum(), len(drawn.vocabulary)) == (32, 120)
    assert np.mean(drawn.train[:, is_own].sum(axis=1) > 0) == pytest.approx(0.05, abs=0.006)

    def used(word):
        return set(drawn.train_times[drawn.train[:, drawn.vocabulary == word].sum(axis=1) > 0].tolist())

    assert used("lasting 1") == set(range(2000, 2006))
    assert max(used("wave 1")) < min(used("wave 30"))
