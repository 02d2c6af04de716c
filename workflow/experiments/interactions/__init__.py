"""Experiments on MiFM. Each module's `measure` gives one run."""
