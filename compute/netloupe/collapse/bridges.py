"""Local bridges: the links that lie in no triangle."""

import numpy as np

from netloupe.core.arrays import Indices
from netloupe.core.kernels import kernel
from netloupe.core.network import Network


def bridge_share(network: Network) -> float:
    """The share of links whose ends have no common neighbour, among those that don't end in a leaf."""
    simple = network.simple
    bridges, links = _count_bridges(simple.indptr, simple.indices, simple.degree)
    return bridges / max(links, 1)


@kernel
def _count_bridges(indptr: Indices, indices: Indices, degree: Indices) -> tuple[int, int]:
    """Search each link's end of lower degree for a neighbour of the other end, so that hubs cost little."""
    marked_by = np.full(len(degree), -1, np.int32)
    bridges = links = 0
    for node in range(len(degree)):
        neighbours = indices[indptr[node] : indptr[node + 1]]
        for other in neighbours:
            marked_by[other] = node
        for other in neighbours:
            if degree[other] > 1 and (degree[other], other) < (degree[node], node):
                links += 1
                for third in indices[indptr[other] : indptr[other + 1]]:
                    if marked_by[third] == node:
                        break
                else:
                    bridges += 1
    return bridges, links
