"""Cutting a long pass into calls that are short enough to cancel between."""

from itertools import pairwise

import numpy as np

from netloupe.arrays import Array


def equal_ranges(work: Array, most: float) -> list[tuple[int, int]]:
    """Ranges (first, stop) that cover the items, each with about `most` of their `work`, or one item."""
    done = np.cumsum(work)
    cuts = np.searchsorted(done, np.arange(most, done.max(initial=0), most))
    return list(pairwise(sorted({0, len(work), *cuts.tolist()})))
