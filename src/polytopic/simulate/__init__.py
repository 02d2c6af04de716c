"""Simulators whose truth is known."""

from polytopic.simulate.lda import SimulatedCorpus, simulate_lda
from polytopic.simulate.stream import SimulatedStream, simulate_stream

__all__ = ["SimulatedCorpus", "SimulatedStream", "simulate_lda", "simulate_stream"]
