import copy
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from polytopic import fit_topics, open_analysis
from polytopic.analysis.summaries.themes import Themes
from polytopic.simulate.lda import draw_documents

FAMILIES = ("farm", "ship", "bank")
WORDS = [f"{family}{number}" for family in FAMILIES for number in range(80)]


@pytest.fixture(scope="module")
def found():
    """Twelve topics with words of their own, in three families. A document mixes the topics of one family."""
    rng = np.random.default_rng(0)
    shares = np.vstack([np.kron(family, rng.dirichlet(np.full(4, 0.2), 400)) for family in np.eye(3)])
    return fit_topics(draw_documents(np.kron(np.eye(12), np.full(20, 0.05)), shares, 100, rng), vocab=WORDS, topics=12)


def test_topics_that_share_documents_form_a_theme_with_a_label_from_its_words(found):
    themes, labels = found.themes(3), found.theme_labels(3)
    assert themes.value_counts().tolist() == [4, 4, 4]
    assert themes.map(labels).str[:4].tolist() == found.topics.words.str[:4].tolist()


def test_topics_that_share_words_form_a_theme_though_no_document_mixes_them():
    counts = np.hstack([np.eye(6), np.tile(np.eye(2), (3, 1))]) * [[2], [1], [2], [1], [2], [1]]
    assert Themes.of_topics(counts, np.eye(6)).cut(2).tolist() == [0, 1, 0, 1, 0, 1]


def test_every_cut_has_its_number_of_themes_and_lies_within_the_coarser_one(found):
    for k in range(2, 13):
        finer = found.themes(k)
        assert sorted(set(finer)) == found.theme_labels(k).index.tolist() == list(range(k))
        assert (found.themes(k - 1).groupby(finer).nunique() == 1).all()


def test_equal_or_unused_topics_and_missing_shares_still_give_every_cut():
    themes = Themes.of_topics(np.array([[1.0, 2], [1, 2], [1, 2], [0, 0]]), np.array([[0.5, 0.5, 0, np.nan]]))
    assert [len(set(themes.cut(k))) for k in (1, 2, 3, 4)] == [1, 2, 3, 4]


@pytest.mark.parametrize(("n_topics", "n_themes"), [(1, 1), (4, 4), (12, 5), (30, 8), (300, 10)])
def test_the_default_cut_can_be_read_at_a_glance(rng, n_topics, n_themes):
    assert len(set(Themes.of_topics(rng.random((n_topics, 9)), rng.random((20, n_topics))).cut())) == n_themes


def test_the_default_cut_is_in_the_tables_and_survives_saving(found, tmp_path):
    found.save(tmp_path / "out")
    for table in (found.topics, pd.read_csv(tmp_path / "out" / "topics.csv"), open_analysis(tmp_path / "out").topics):
        assert table.theme.tolist() == found.themes().tolist()


@pytest.mark.parametrize("k", [0, 13, 2.5, "3"])
def test_a_number_of_themes_that_cannot_be_had_is_refused(found, k):
    with pytest.raises(ValueError, match="from 1 to 12"):
        found.themes(k)


@pytest.mark.filterwarnings("ignore:.*much alike")
def test_an_edit_leaves_the_other_topics_in_their_themes(found):
    def together(themes):
        return np.equal.outer(*[themes.to_numpy()] * 2)

    for pair in combinations(range(12), 2):
        (edited := copy.copy(found)).merge(pair)
        others = [topic for topic in range(12) if topic not in pair]
        assert (together(edited.themes()[others]) == together(found.themes()[others])).all()
        assert edited.themes().max() < 4 or edited.themes()[others].equals(found.themes()[others])
    edited.edit(splits={0: 2}, drops=[1])
    assert edited.themes()[12] == edited.themes()[0]
    for k in range(2, 12):
        assert edited.themes(k).nunique() == k
        assert (edited.themes(k - 1).groupby(edited.themes(k)).nunique() == 1).all()
