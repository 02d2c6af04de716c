"""The first fit after installing compiles the kernels. Numba uses one core for that, so a second process helps.

The command compiles the kernels in the order in which it needs them, and the helper starts from the other end. The
command then finds the helper's in Numba's cache, and never waits for it.
"""

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy import sparse

from polytopic._runtime.jit import on_first_compiling
from polytopic._runtime.threads import Workers
from polytopic.lda.em import refine
from polytopic.lda.fit import Settings, fit_topic_model
from polytopic.lda.sampling import corpus_of, draw_sample
from polytopic.lda.shares import infer_shares
from polytopic.lda.tokens import as_rows
from polytopic.text._kernels import PhraseTree, frequencies, join_phrases, numbered, tally


@contextmanager
def compiling_ahead(threads: int | None) -> Iterator[None]:
    """If the kernels are not compiled yet, and the command may use a second core, run the helper during the block."""
    helpers: list[multiprocessing.Process] = []
    with on_first_compiling(lambda: helpers.append(multiprocessing.Process(target=_compile_backwards, daemon=True))):
        numbered(np.arange(1))
    if not helpers or Workers(threads).count == 1 or multiprocessing.current_process().daemon:
        yield
        return
    helpers[0].start()
    try:
        yield
    finally:
        helpers[0].kill()
        helpers[0].join()


def _compile_backwards() -> None:
    for interrupt in (signal.SIGINT, signal.SIGTERM):  # The command alone reports one.
        signal.signal(interrupt, signal.SIG_DFL)
    # Among fewer entries the fit would start from a graph, without the kernels of the usual start.
    counts = sparse.csr_array(np.random.default_rng(0).poisson(3, (200, 600)).astype(np.int32))
    topics = np.full((2, 600), 1 / 600)
    infer_shares(counts, topics, np.ones(2), Workers())
    refine(as_rows(counts), np.arange(50), topics, Workers())
    fit_topic_model(draw_sample(corpus_of(counts, 1)), Settings(2, seed=0))
    ids, starts, bits, nodes = np.zeros(1, np.int32), np.arange(2), np.zeros(1, np.uint32), np.zeros(2, np.int64)
    tally(ids, starts, 1)
    frequencies([((ids, starts), np.ones(1, dtype=bool))], ids)
    join_phrases(ids, starts, PhraseTree(ids, bits, bits, nodes, nodes, nodes))
