"""Classifiers that learn a graph over their columns."""
