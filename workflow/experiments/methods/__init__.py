"""One adapter for each method.

An adapter takes the counts, `seed`, `threads` and its settings (with `n_topics` if it is told K). It loads
the documents and returns the function that fits them and gives the topics, so that the two are timed apart.
A `dated` method's adapter also takes `times` and `groups`, warms itself up, and gives the topics by period.
Classifiers have a contract of their own, in `tabular`.
"""

from collections.abc import Callable

import numpy as np

Fit = Callable[[], np.ndarray]
TopicsAt = Callable[[int], np.ndarray]
DatedFit = Callable[[], TopicsAt]
