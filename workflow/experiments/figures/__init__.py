"""Figures and tables, drawn from run files alone."""
