"""Experiments that find why a claim of the talk fails: our code, our data, the scale, or the claim itself."""
