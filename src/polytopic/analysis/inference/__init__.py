"""How sure the results are. Every interval, p-value and "clear" comes from here; `conclusions.py` is the way in."""
