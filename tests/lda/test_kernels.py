import numpy as np
import pytest
from scipy import sparse

from polytopic.lda import _kernels
from polytopic.lda.tokens import as_rows


def as_table(values):
    table = _kernels.table(*values.shape)
    table[:, : values.shape[1]] = values
    return table


def plain_visit(counts, topics, prior, guess, steps, hurried, learning):
    """One document's tokens of each word in each topic (V × K) in the last step, and the counts that it then holds."""
    for left in range(steps, 0, -1):
        before = guess**2 / (guess + _kernels._DOUBT) + prior
        weights = before * topics
        if left == 1 or not hurried:
            weights = topics * np.maximum(before - weights / weights.sum(axis=1, keepdims=True), prior)
        tokens = counts[:, np.newaxis] * weights / weights.sum(axis=1, keepdims=True)
        after = onward = tokens.sum(axis=0)
        if hurried and (left > 1 or learning):
            factors = np.minimum((after + _kernels._SMALL_COUNT) / (guess + _kernels._SMALL_COUNT), 3)
            onward = after * (1 + _kernels._ONWARD * (factors - 1))
            onward *= after.sum() / onward.sum()
        guess = onward
    return tokens, guess


@pytest.mark.parametrize(("holding", "learning"), [(True, True), (True, False), (False, True)])
@pytest.mark.parametrize("n_topics", [1, 5, 16, 17, 50])
@pytest.mark.parametrize(("seed", "n_words", "steps"), [(0, 2, (1, 1)), (1, 70, (4, 0)), (2, 70, (2, 3))])
def test_visit_against_numpy(seed, n_words, steps, n_topics, holding, learning):
    rng = np.random.default_rng([seed, n_topics])
    counts = rng.permuted(np.tril(rng.integers(1, 6, (n_words + 1, n_words)), -1), axis=1)  # Rows from empty to full.
    topics, prior = rng.dirichlet(np.full(n_words, 0.5), n_topics).T, rng.uniform(0.05, 0.5, n_topics)
    chosen, start = rng.permutation(n_words + 1)[1:], holding * rng.gamma(1, 2, (n_words, n_topics))
    held, tally = as_table(start), as_table(np.ones((n_words, n_topics)))
    rows = as_rows(sparse.csr_array(counts))
    sums = _kernels.visit(
        rows, chosen, as_table(topics), held[: n_words * holding], steps, prior, tally[: n_words * learning]
    )

    hurried = (np.count_nonzero(counts[chosen], axis=1) >= 48) & (n_topics > 32) & (steps[1] > 0)
    visits = [
        plain_visit(row, topics, prior, guess, steps[int(hurry)], hurry, learning)
        for row, guess, hurry in zip(counts[chosen], start, hurried, strict=True)
    ]
    tokens, guesses = map(np.array, zip(*visits, strict=True))
    after, close = tokens.sum(axis=1), {"rel": 1e-3, "abs": 1e-4}
    assert held == pytest.approx(as_table(holding * guesses), **close)
    assert tally == pytest.approx(as_table(1 + learning * tokens.sum(axis=0)), **close)
    lengths = after.sum(axis=1, keepdims=True)
    heard = after * (_kernels._LONG / np.maximum(lengths, _kernels._LONG)) ** 2
    terms = [after, heard * after, heard * lengths, holding * np.abs(after - start), heard]
    assert sums == pytest.approx(np.sum(terms, axis=1), **close)


@pytest.mark.parametrize("one_base", [True, False])
def test_blend_against_numpy(each_rng, one_base):
    n_tallies, n_words, width = each_rng.integers(1, [5, 40, 4]) * [1, 1, 16]
    start, stop = np.sort(each_rng.choice(n_words + 1, 2, replace=False)).tolist()
    table = n_words, width
    shapes = (n_tallies, *table), table, table, (1, width) if one_base else table, table, width
    tallies, counts, totals, base, topics, scale = (each_rng.random(shape, dtype=np.float32) for shape in shapes)
    inside = np.isin(np.arange(n_words), range(start, stop))[:, np.newaxis]
    blended = np.where(inside, 0.25 * counts + 3 * tallies.sum(axis=0), counts)
    summed = totals + inside * tallies.sum(axis=0)
    expected = np.where(inside, 0, tallies), blended, summed, np.where(inside, (blended + base) * scale, topics)
    _kernels.blend(start, stop, tallies, counts, totals, base, topics, np.float32(0.25), np.float32(3), scale)
    for result, twin in zip((tallies, counts, totals, topics), expected, strict=True):
        np.testing.assert_allclose(result, twin, rtol=1e-5)


def test_survey_against_numpy(each_rng):
    counts = each_rng.poisson(0.1, each_rng.integers(1, [20, 80]))
    seen = each_rng.random(counts.shape[1]) < 0.1
    expected = seen | counts.any(axis=0)
    assert _kernels.survey(as_rows(sparse.csr_array(counts)), seen) == counts.sum()
    assert np.array_equal(seen, expected)
