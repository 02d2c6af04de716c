"""Topics that add nothing to the others."""

import numpy as np

_NEAR = 0.6  # Between topics at one distance from the centre, this is a cosine of 0.82.
_SAME = 0.02  # Of the centre's norm: for topics that are all at the centre.
_MIN_SHARE = 0.01  # Of an even share.


def merge_redundant(counts: np.ndarray) -> np.ndarray:
    """Expected counts (K × V) without their all but unused topics, and with near-duplicates added together.

    Two topics are near-duplicates if they lie within 0.6 of the nearer one's distance from the centre.
    """
    sizes = counts.sum(axis=1, dtype=np.float64)
    used = np.flatnonzero(sizes >= _MIN_SHARE * sizes.mean())
    used = used[np.argsort(-sizes[used], kind="stable")]
    centre = counts.sum(axis=0, dtype=np.float64) / sizes.sum()
    offsets = counts[used] / sizes[used, np.newaxis] - centre
    gram = offsets @ offsets.T
    radii = np.diag(gram)
    limits = np.maximum(_NEAR**2 * np.minimum.outer(radii, radii), _SAME**2 * centre @ centre)
    near = np.add.outer(radii, radii) - 2 * gram <= limits
    owners = np.arange(len(used))
    for topic in range(len(used)):  # The largest topic that is near it and has kept its own place.
        owners[topic] = np.argmax(near[topic, : topic + 1] & (owners == np.arange(len(used)))[: topic + 1])
    return np.array([counts[used[owners == owner]].sum(axis=0) for owner in np.unique(owners)])
