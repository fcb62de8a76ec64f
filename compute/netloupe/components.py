"""Connected components in a few passes of numpy. SciPy's search holds the GIL, and a kernel loads numba."""

import numpy as np

from netloupe.arrays import Indices

_LINKS_PER_CALL = 500_000


def component_labels(sources: Indices, targets: Indices, count: int) -> Indices:
    """Each node's component, numbered in the order of the components' first nodes.

    In each round, every tree's root is hung under the lowest root that it has a link to. The number of trees
    in a component halves at least every second round.
    """
    root = np.arange(count, dtype=np.int32)
    while len(sources):
        low, high = np.minimum(sources, targets), np.maximum(sources, targets)
        # `at` holds the GIL.
        for first in range(0, len(low), _LINKS_PER_CALL):
            np.minimum.at(root, high[first : first + _LINKS_PER_CALL], low[first : first + _LINKS_PER_CALL])
        while not np.array_equal(above := root.take(root), root):
            root = above
        sources, targets = root.take(low), root.take(high)
        apart = np.flatnonzero(sources != targets)
        sources, targets = sources.take(apart), targets.take(apart)
    return np.asarray((np.cumsum(root == np.arange(count), dtype=np.int32) - 1).take(root))
