"""Experiments on Generalized GDM. Each module's `measure` gives one run."""
