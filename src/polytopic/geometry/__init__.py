"""Kernels and plain functions on arrays: centring, cones, clustering, anchors and projection."""
