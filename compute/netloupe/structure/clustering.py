"""Triangles and clustering coefficients. Direction and weights are ignored."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from netloupe.arrays import Array, Counts, Floats, Indices
from netloupe.kernels import kernel
from netloupe.memory import require_memory
from netloupe.network import Network, NetworkLike, as_network
from netloupe.prefetch import prefetch
from netloupe.progress import Progress, silent, within
from netloupe.ranges import equal_ranges

_STEPS_PER_CALL = 10_000_000
_STEPS_PER_WORD = 0.3
_LINKS_AHEAD = 8
_MOST_NODES_AS_BITS = 40_000


def triangle_counts(graph: NetworkLike, *, progress: Progress = silent) -> Counts:
    """The number of triangles at each node, exactly."""
    network = as_network(graph).undirected
    require_memory(
        24 * network.link_count + 48 * network.node_count, task="Counting triangles", size=network.link_count
    )
    indptr, uphill = np.zeros(network.node_count + 1, np.int32), np.empty(network.link_count, np.int32)
    for start, stop in _pieces(network.degree, within(progress, 0, 0.2)):
        _orient_by_degree(network.indptr, network.indices, network.degree, start, stop, indptr, uphill)
    progress = within(progress, 0.2, 1)
    steps = np.diff(np.concatenate([[0], np.diff(indptr).take(uphill).cumsum()])[indptr])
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
    count = network.node_count
    require_memory(count**2 / 8, task="Counting triangles", size=count, unit="nodes", power=2)
    rows = np.zeros((count, -(-count // 64)), np.uint64)
    _set_bits(network.indptr, network.indices, rows)
    twice = np.zeros(count, np.int64)
    for start, stop in _pieces(np.diff(indptr).astype(np.int64) * rows.shape[1], progress):
        _count_by_bits(indptr, uphill, start, stop, rows, twice)
    return twice // 2


def _pieces(steps: Array, progress: Progress) -> Iterator[tuple[int, int]]:
    ranges = equal_ranges(steps, _STEPS_PER_CALL)
    for piece, bounds in enumerate(ranges):
        progress(piece / len(ranges), "Counting triangles")
        yield bounds


@kernel
def _orient_by_degree(
    indptr: Indices,
    indices: Indices,
    degree: Indices,
    start: int,
    stop: int,
    starts: Indices,
    uphill: Indices,
) -> None:
    """Keep each link at its end of lower degree, so that no row is longer than √(2E), even a hub's."""
    filled = starts[start]
    for node in range(start, stop):
        for link in range(indptr[node], indptr[node + 1]):
            prefetch(degree, indices[min(link + 4 * _LINKS_AHEAD, len(indices) - 1)])
            other = indices[link]
            if degree[other] > degree[node] or (degree[other] == degree[node] and other > node):
                uphill[filled] = other
                filled += 1
        starts[node + 1] = filled


@kernel
def _count_by_marking(
    indptr: Indices, uphill: Indices, start: int, stop: int, marked: Indices, triangles: Counts
) -> None:
    """Find each triangle once, from its corner of lowest degree."""
    last = len(uphill) - 1
    for low in range(start, stop):
        for link in range(indptr[low], indptr[low + 1]):
            marked[uphill[link]] = low + 1
        for link in range(indptr[low], indptr[low + 1]):
            prefetch(indptr, uphill[min(link + 2 * _LINKS_AHEAD, last)])
            prefetch(uphill, indptr[uphill[min(link + _LINKS_AHEAD, last)]])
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
