"""SDM, DM and SDDM on real and on semi-synthetic text of several sizes. A shard is drawn only when its turn comes."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

from scipy import sparse

from experiments.causes.shards import compare
from experiments.corpora import Corpus, read_corpora
from experiments.talk_scale.semi_synthetic import DRAWN, REAL, TRUTH, Part, SemiSynthetic, strata
from experiments.talk_scale.template import read_template
from polytopic.metrics import perplexity_over_time


def measure(inputs: list[Path], *, sizes: list[int], test_every: int, seed: int, **settings: Any) -> dict[str, Any]:
    """Both texts at the real one's size, and then semi-synthetic text at `sizes`."""
    (real,) = read_corpora(inputs[0])
    template, real_size = read_template(inputs[1], real), real.train.shape[0]
    source = SemiSynthetic(real, template, seed)
    own = [
        Part(time, group, len(rows), partial(real.train.__getitem__, rows))
        for (time, group), rows in strata(real).items()
    ]
    rows = [{"text": REAL} | row for row in _rows(own, real.thinned("test", test_every), **settings)]

    twin = source.corpus(real_size).thinned("test", test_every)
    best = perplexity_over_time(source.topics_at, twin.test, twin.test_times, twin.train, n_jobs=1)
    truth = {"method": TRUTH, "published": False, "found": template.topics.shape[1], "perplexity": best}
    for size in (real_size, *sizes):
        found = list(_rows(source.parts(size), twin, **settings))
        rows += [{"text": DRAWN} | row for row in (*found, {"n_documents": size} | truth)]
    return {"smoothing": template.smoothing, "rows": rows}


def _rows(parts: list[Part], scored_on: Corpus, **settings: Any) -> Iterator[dict[str, Any]]:
    """The time to draw the documents is left out."""
    drawing = 0.0

    def off_the_clock(read: Callable[[], sparse.csr_array]) -> sparse.csr_array:
        nonlocal drawing
        start, counts = process_time(), read()
        drawing += process_time() - start
        return counts

    times, groups, sizes, readers = map(list, zip(*parts, strict=True))
    sources, labels = [partial(off_the_clock, read) for read in readers], {"times": times, "groups": groups}
    for row in compare(sources, labels, scored_on, clock=lambda: process_time() - drawing, **settings):
        yield {"n_documents": sum(sizes), "n_words": scored_on.train.shape[1]} | row
