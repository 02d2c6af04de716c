import numpy as np
import pytest
from scipy import sparse

from experiments import corpora
from experiments.datasets.preparation import prepare
from experiments.datasets.uci import bag_of_words
from experiments.recipes import without

RULES = {"n_words": 999, "max_documents": 999, "min_length": 1, "max_document_share": 1, "test_share": 0.2, "seed": 0}


def own_words(n_documents, **rules):
    """Each document has a word of its own, and as many tokens of a shared word as its number plus one."""
    counts = np.column_stack([np.arange(1, n_documents + 1), np.eye(n_documents, dtype=int)])
    vocabulary = np.array(["shared", *(f"w{number}" for number in range(n_documents))])
    return prepare(sparse.csr_array(counts), vocabulary, **RULES | rules)


def test_the_vocabulary_comes_from_the_training_documents_alone():
    corpus = own_words(20)
    assert corpus.train.shape == (16, 17)
    assert corpus.test.shape == (4, 17)
    assert set(corpus.test.indices) == {0}


def test_passages_of_one_source_are_held_out_together():
    corpus = own_words(20, sources=np.arange(20) // 4)
    assert len(set((corpus.test.data - 1) // 4)) == 1
    assert corpus.test.shape[0] == 4


def test_tuning_holds_out_whole_sources_of_the_training_documents_and_sees_no_test_document():
    corpus = own_words(40, sources=np.arange(40) // 4, times=np.arange(40) // 20)
    tuning = corpus.for_tuning()
    train, fitted, scored = (set(part.toarray()[:, 0] - 1) for part in (corpus.train, tuning.train, tuning.test))
    assert fitted | scored == train
    assert not {number // 4 for number in fitted} & {number // 4 for number in scored}
    assert tuning.test_times.tolist() == [0] * 4 + [1] * 4


def test_the_longest_documents_are_kept():
    corpus = own_words(20, max_documents=10)
    assert sorted(sparse.vstack([corpus.train, corpus.test]).toarray()[:, 0]) == list(range(11, 21))


def test_new_york_times_names_lose_their_prefix(tmp_path):
    entries = [f"{document} {word} 2" for document in range(1, 11) for word in (1, 2, 3)]
    (tmp_path / "docword").write_text("\n".join(["12", "3", "30", *entries]))
    (tmp_path / "vocab").write_text("ballot\nthe\nzzz_al_gore\n")
    assert bag_of_words(tmp_path / "docword", tmp_path / "vocab", **RULES).vocabulary.tolist() == ["ballot", "Al Gore"]


def test_kos_goes_through_the_uci_reader_and_the_rules(mirror, config, tmp_path):
    files, reader = [mirror / "docword.kos.txt.gz", mirror / "vocab.kos.txt"], "datasets.uci:bag_of_words"
    corpora.build(files, tmp_path / "kos.npz", reader=reader, points=[without(config["preparation"], "revision")])
    (corpus,) = corpora.read_corpora(tmp_path / "kos.npz")
    assert corpus.train.shape[1] == corpus.test.shape[1] == len(corpus.vocabulary) == 5320
    assert corpus.test.shape[0] / corpus.train.shape[0] == pytest.approx(1 / 9, rel=0.15)
    assert corpus.train.sum(axis=1).min() >= 50
    assert corpus.vocabulary[corpus.train.sum(axis=0).argmax()] == "kerry"
