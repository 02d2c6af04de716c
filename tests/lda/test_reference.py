"""The product's fit finds what the plain algorithm of docs/topic-model.md finds."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from polytopic import TopicModel
from polytopic.metrics import minimum_matching_distance, perplexity
from polytopic.simulate import simulate_lda

REFERENCE = Path(__file__).with_name("reference.py")


@pytest.mark.parametrize(("n_topics", "length", "seed"), [(3, 200, 0), (5, 100, 1), (8, 150, 2)])
def test_the_fit_agrees_with_the_reference(n_topics, length, seed):
    truth = simulate_lda(700, n_words=150, n_topics=n_topics, length=length, random_state=seed)
    counts = truth.counts.toarray()
    train, test = np.split(counts[:, counts[:600].any(axis=0)], [600])
    plain = runpy.run_path(str(REFERENCE))["fit"](train.astype(float), np.random.default_rng(seed))
    ours = TopicModel(random_state=seed).fit(train).components_
    assert len(plain) == len(ours) == n_topics
    assert minimum_matching_distance(ours, plain) < 0.01
    assert perplexity(ours, test, train) == pytest.approx(perplexity(plain, test, train), rel=0.002)


def test_the_manual_shows_the_reference(root):
    (shown,) = re.findall(r"```python\n(.*?)```", (root / "docs/topic-model.md").read_text(encoding="utf-8"), re.DOTALL)
    assert shown.startswith(REFERENCE.read_text(encoding="utf-8").partition("\n\n")[2])
