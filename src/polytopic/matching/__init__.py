"""Topics over time and across groups: fit each shard of documents alone, then match the topics on a sphere.

Yurochkin, Fan, Guha, Koutris and Nguyen, "Streaming dynamic and distributed inference of latent geometric
structures" (2018).
"""
