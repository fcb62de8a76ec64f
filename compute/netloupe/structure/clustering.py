"""Triangles and clustering coefficients. Direction and weights are ignored."""

import numpy as np
from numpy.typing import NDArray

from netloupe.core.arrays import Counts, Floats, Indices
from netloupe.core.kernels import kernel
from netloupe.core.memory import require_memory
from netloupe.core.network import NetworkLike, as_network
from netloupe.core.progress import Progress, report, reporting
from netloupe.structure.bit_rows import common_neighbours, words_compared

# The time to compare one word of two rows of bits, over that to follow one link.
_STEPS_PER_WORD = 0.45
_CLASSES_PER_OCTAVE = 6
_MESSAGE = "Counting triangles"


@reporting
def triangle_counts(graph: NetworkLike, *, progress: Progress | None = None) -> Counts:
    """The number of triangles at each node, exactly.

    With A the adjacency matrix, taken as undirected and unweighted::

        T_i = (A³)_ii / 2

    Parameters
    ----------
    graph
        A `Network`, a networkx graph or an adjacency matrix.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    numpy.ndarray
        T, in the order of the nodes.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.structure.triangle_counts(nx.complete_graph(4)).tolist()
    [3, 3, 3, 3]
    """
    network = as_network(graph).undirected
    require_memory(24 * network.link_count + 56 * network.node_count, task=_MESSAGE, size=network.link_count)
    report(0, _MESSAGE)
    indptr, uphill = _oriented_by_degree(network.indptr, network.indices, network.degree)
    if _STEPS_PER_WORD * words_compared(network) < np.diff(indptr).take(uphill).sum():
        return _summed_at_ends(indptr, uphill, common_neighbours(network, indptr, uphill)) // 2
    # Unsigned, they spare the kernel a test for negative indices.
    return _count_by_marking(indptr.view(np.uint32), uphill.view(np.uint32))


@reporting
def local_clustering(graph: NetworkLike, *, progress: Progress | None = None) -> Floats:
    """The share of each node's pairs of neighbours that are linked.

    For a node with k links and T triangles::

        c = 2T/(k(k − 1))

    Parameters
    ----------
    graph
        A `Network`, a networkx graph or an adjacency matrix. Direction and weights are ignored.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    numpy.ndarray
        c, in the order of the nodes. It is 0 where k < 2.

    References
    ----------
    Watts and Strogatz, "Collective dynamics of 'small-world' networks", Nature 393, 440 (1998).

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.structure.local_clustering(nx.lollipop_graph(3, 1)).round(2).tolist()
    [1.0, 1.0, 0.33, 0.0]
    """
    network = as_network(graph).undirected
    degree = network.degree.astype(np.float64)
    return np.asarray(2 * triangle_counts(network) / np.maximum(degree * (degree - 1), 1))


@reporting
def mean_clustering(graph: NetworkLike, *, progress: Progress | None = None) -> float:
    """The mean of `local_clustering` over the nodes with two links or more.

    Parameters
    ----------
    graph
        A `Network`, a networkx graph or an adjacency matrix. Direction and weights are ignored.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    float
        The mean, or 0 if no node has two links. networkx's `average_clustering` counts the other nodes as 0.

    References
    ----------
    Watts and Strogatz, "Collective dynamics of 'small-world' networks", Nature 393, 440 (1998).

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> round(nl.structure.mean_clustering(nx.lollipop_graph(3, 1)), 2)
    0.78
    """
    network = as_network(graph).undirected
    return float(local_clustering(network).sum() / max((network.degree > 1).sum(), 1))


def chance_clustering(degree: Indices) -> float:
    """The `mean_clustering` that a network with these degrees is expected to have once it is rewired.

    In the maximum-entropy ensemble with these expected degrees, a pair is linked with odds ww′. Two
    neighbours of a node have each spent a link on it, so their own w falls by the factor (k − 1)/k. Nodes of
    nearly equal degree are taken as one class, which makes this far quicker than rewiring, and free of noise.
    """
    if not (degree > 1).any():
        return 0.0
    linked = degree[degree > 0].astype(np.float64)
    _, group, count = np.unique(
        np.floor(_CLASSES_PER_OCTAVE * np.log2(linked)), return_inverse=True, return_counts=True
    )
    k = np.bincount(group, linked) / count
    partners = count - np.eye(len(count))
    weight = k / np.sqrt(k @ count)
    for _ in range(200):
        chance = _link_chance(weight)
        shortfall = k / (partners * chance).sum(axis=1)
        if np.abs(shortfall - 1).max() < 1e-3:
            break
        # Both ends of each pair move at once, so a full step would overshoot.
        weight *= shortfall**0.7
    neighbours, closing = partners * chance, _link_chance(weight * (k - 1) / k)
    # Ordered pairs of a node's neighbours, less those in which one neighbour is taken twice.
    twice = neighbours * chance
    pairs = neighbours.sum(axis=1) ** 2 - twice.sum(axis=1)
    closed = (neighbours @ closing * neighbours).sum(axis=1) - twice @ np.diag(closing)
    return float(np.average(closed / np.maximum(pairs, 1e-12), weights=count * (k > 1)))


def _link_chance(weight: Floats) -> Floats:
    odds = np.outer(weight, weight)
    return np.asarray(odds / (1 + odds))


@kernel
def _oriented_by_degree(indptr: Indices, indices: Indices, degree: Indices) -> tuple[Indices, Indices]:
    """Keep each link at its end of lower degree, so that no row is longer than √(2E), even a hub's."""
    starts, uphill = np.zeros(len(indptr), np.int32), np.empty(len(indices) // 2, np.int32)
    filled = 0
    for node in range(len(degree)):
        for link in range(indptr[node], indptr[node + 1]):
            other = indices[link]
            if degree[other] > degree[node] or (degree[other] == degree[node] and other > node):
                uphill[filled] = other
                filled += 1
        starts[node + 1] = filled
    return starts, uphill


@kernel
def _count_by_marking(indptr: NDArray[np.uint32], uphill: NDArray[np.uint32]) -> Counts:
    """Find each triangle once, from its corner of lowest degree."""
    count = len(indptr) - 1
    triangles = np.zeros(count, np.int64)
    marked, thirds = np.zeros(count, np.uint8), np.empty(count, np.uint32)
    for low in range(count):
        for link in range(indptr[low], indptr[low + 1]):
            marked[uphill[link]] = 1
        for link in range(indptr[low], indptr[low + 1]):
            middle, found = uphill[link], np.uint64(0)
            # Every node is written and only marked ones are kept, since a branch here can't be predicted.
            for onward in range(indptr[middle], indptr[middle + 1]):
                thirds[found] = high = uphill[onward]
                found += marked[high]
            for third in range(found):
                triangles[thirds[third]] += 1
            triangles[low] += np.int64(found)
            triangles[middle] += np.int64(found)
        for link in range(indptr[low], indptr[low + 1]):
            marked[uphill[link]] = 0
    return triangles


@kernel
def _summed_at_ends(indptr: Indices, uphill: Indices, values: Counts) -> Counts:
    """For each node, the total of its links' values."""
    totals = np.zeros(len(indptr) - 1, np.int64)
    for node in range(len(totals)):
        for link in range(indptr[node], indptr[node + 1]):
            totals[node] += values[link]
            totals[uphill[link]] += values[link]
    return totals
