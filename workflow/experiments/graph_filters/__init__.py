"""Experiments on the UPS classifier. A module with a `measure` gives one run."""
