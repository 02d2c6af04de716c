"""Texts to sentence embeddings. Only `embedder.py` can be imported without the extra `embeddings`."""
