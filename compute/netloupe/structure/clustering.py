"""Triangles and clustering coefficients. Direction and weights are ignored."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from netloupe.arrays import Counts, Floats, Indices
from netloupe.kernels import kernel
from netloupe.network import Network, NetworkLike, as_network
from netloupe.progress import Progress, silent

_STEPS_PER_CALL = 30_000_000
_STEPS_PER_WORD = 0.3
_MOST_NODES_AS_BITS = 40_000


def triangle_counts(graph: NetworkLike, *, progress: Progress = silent) -> Counts:
    """The number of triangles at each node, exactly."""
    network = as_network(graph).undirected
    indptr, uphill, steps = _orient_by_degree(network.indptr, network.indices)
    words = -(-network.node_count // 64)
    steps_as_bits = words * (_STEPS_PER_WORD * network.link_count + network.node_count)
    if network.node_count <= _MOST_NODES_AS_BITS and steps_as_bits < steps.sum():
        return _dense_triangles(network, indptr, uphill, progress)
    triangles = np.zeros(network.node_count, np.int64)
    marked = np.zeros(network.node_count, np.int32)
    for start, stop in _pieces(steps, progress):
        _count_by_marking(indptr, uphill, start, stop, marked, triangles)
    return triangles


def local_clustering(graph: NetworkLike, *, progress: Progress = silent) -> Floats:
    """c = 2T/(k(k − 1)) for a node with k links and T triangles; 0 when k < 2."""
    network = as_network(graph).undirected
    degree = network.degree.astype(np.float64)
    return np.asarray(2 * triangle_counts(network, progress=progress) / np.maximum(degree * (degree - 1), 1))


def mean_clustering(graph: NetworkLike, *, progress: Progress = silent) -> float:
    """The mean of c over the nodes with two links or more; 0 when there are none."""
    network = as_network(graph).undirected
    return float(local_clustering(network, progress=progress).sum() / max((network.degree > 1).sum(), 1))


def _dense_triangles(network: Network, indptr: Indices, uphill: Indices, progress: Progress) -> Counts:
    """Compare 64 neighbours at a time. Coarse layers are dense enough for that to win."""
    rows = np.zeros((network.node_count, -(-network.node_count // 64)), np.uint64)
    _set_bits(network.indptr, network.indices, rows)
    twice = np.zeros(network.node_count, np.int64)
    for start, stop in _pieces(np.diff(indptr).astype(np.int64) * rows.shape[1], progress):
        _count_by_bits(indptr, uphill, start, stop, rows, twice)
    return twice // 2


def _pieces(steps: Counts, progress: Progress) -> Iterator[tuple[int, int]]:
    """Ranges of nodes that take about equal work."""
    done = np.cumsum(steps)
    cuts = np.searchsorted(done, np.arange(_STEPS_PER_CALL, done[-1], _STEPS_PER_CALL)).tolist()
    for piece, bounds in enumerate(zip([0, *cuts], [*cuts, len(steps)], strict=True)):
        progress(piece / (len(cuts) + 1), "Counting triangles")
        yield bounds


@kernel
def _orient_by_degree(indptr: Indices, indices: Indices) -> tuple[Indices, Indices, Counts]:
    """Keep each link at its end of lower degree, so that no row is longer than √(2E), even a hub's.

    Also gives the number of steps that marking takes from each node.
    """
    count = len(indptr) - 1
    starts = np.zeros(count + 1, np.int32)
    uphill = np.empty(len(indices) // 2, np.int32)
    filled = 0
    for node in range(count):
        degree = indptr[node + 1] - indptr[node]
        for link in range(indptr[node], indptr[node + 1]):
            other = indices[link]
            other_degree = indptr[other + 1] - indptr[other]
            if other_degree > degree or (other_degree == degree and other > node):
                uphill[filled] = other
                filled += 1
        starts[node + 1] = filled
    steps = np.zeros(count, np.int64)
    for node in range(count):
        for link in range(starts[node], starts[node + 1]):
            steps[node] += starts[uphill[link] + 1] - starts[uphill[link]]
    return starts, uphill, steps


@kernel
def _count_by_marking(
    indptr: Indices, uphill: Indices, start: int, stop: int, marked: Indices, triangles: Counts
) -> None:
    """Find each triangle once, from its corner of lowest degree."""
    for low in range(start, stop):
        for link in range(indptr[low], indptr[low + 1]):
            marked[uphill[link]] = low + 1
        for link in range(indptr[low], indptr[low + 1]):
            middle = uphill[link]
            found = 0
            for onward in range(indptr[middle], indptr[middle + 1]):
                high = uphill[onward]
                if marked[high] == low + 1:
                    triangles[high] += 1
                    found += 1
            triangles[low] += found
            triangles[middle] += found


@kernel
def _set_bits(indptr: Indices, indices: Indices, rows: NDArray[np.uint64]) -> None:
    for node in range(len(rows)):
        for link in range(indptr[node], indptr[node + 1]):
            rows[node, indices[link] >> 6] |= np.uint64(1) << np.uint64(indices[link] & 63)


@kernel
def _count_by_bits(
    indptr: Indices, uphill: Indices, start: int, stop: int, rows: NDArray[np.uint64], twice: Counts
) -> None:
    """Credit both ends of each link with their common neighbours, which counts each triangle twice."""
    for node in range(start, stop):
        for link in range(indptr[node], indptr[node + 1]):
            other = uphill[link]
            common = 0
            for word in range(rows.shape[1]):
                common += _ones(rows[node, word] & rows[other, word])
            twice[node] += common
            twice[other] += common


@kernel
def _ones(word: np.uint64) -> int:
    """The number of set bits. The compiler turns this loop into one instruction."""
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
