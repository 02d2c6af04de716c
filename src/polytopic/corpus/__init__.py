"""Files to counts."""

from polytopic.corpus.uci import read_uci

__all__ = ["read_uci"]
