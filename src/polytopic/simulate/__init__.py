"""Simulators whose truth is known."""

from polytopic.simulate.interactions import SimulatedTable, simulate_interactions
from polytopic.simulate.lda import SimulatedCorpus, simulate_lda
from polytopic.simulate.simplex import SimulatedSimplex, simulate_simplex
from polytopic.simulate.stream import SimulatedStream, simulate_stream

__all__ = [
    "SimulatedCorpus",
    "SimulatedSimplex",
    "SimulatedStream",
    "SimulatedTable",
    "simulate_interactions",
    "simulate_lda",
    "simulate_simplex",
    "simulate_stream",
]
