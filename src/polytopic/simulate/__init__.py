"""Simulators whose truth is known."""

from polytopic.simulate.lda import SimulatedCorpus, simulate_lda

__all__ = ["SimulatedCorpus", "simulate_lda"]
