"""The steps that make or change a `State`. `pipeline.py` puts them in order."""
