"""Speed and memory, as ratios measured in one process while nothing else runs."""
