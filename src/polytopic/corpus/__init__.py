"""Files to counts."""

from polytopic.corpus.uci import read_uci
from polytopic.corpus.words import count_words

__all__ = ["count_words", "read_uci"]
