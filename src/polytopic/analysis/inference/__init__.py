"""How sure the results are: intervals, effects and stability."""
