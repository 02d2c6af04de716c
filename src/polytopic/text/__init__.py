"""From texts to word counts: clean, split, lemmas, phrases, vocabulary. `pipeline.py` puts the steps together."""
