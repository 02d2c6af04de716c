"""The talk's tables at the talk's own sizes, on semi-synthetic corpora that are modelled on the real stand-ins."""
