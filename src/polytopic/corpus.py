"""Word counts from texts, or from files in UCI's format."""

from polytopic.io.uci import read_uci
from polytopic.text.counting import count_words

__all__ = ["count_words", "read_uci"]
