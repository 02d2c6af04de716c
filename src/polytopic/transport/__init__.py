"""Clustering of groups of points by optimal transport. Fitting needs POT, the extra `transport`."""
