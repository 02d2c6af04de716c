"""Regression with interactions of any order: the multi-way interacting factorization machine."""
