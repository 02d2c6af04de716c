"""Checks on what callers give: counts, numbers, parameters and sizes."""
