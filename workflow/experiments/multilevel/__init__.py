"""Experiments on multilevel Wasserstein means. A module with a `measure` gives one run."""
