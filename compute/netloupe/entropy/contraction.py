"""One level of Loukas's local variation: which sets of nodes to contract."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from netloupe.arrays import Counts, Floats, Indices, Mask, frozen
from netloupe.kernels import kernel
from netloupe.progress import Progress

# Costing a set means finding the links inside it, which is cubic on a dense network. A member that would
# need more look-ups than this makes an evenly spaced sample of them.
MAX_LOOKUPS = 64
# With this share of all pairs linked, a full matrix is worth its memory: a look-up needs no search.
TABLED_SHARE = 0.05
# Members costed between two reports of progress.
BATCH = 60_000
MESSAGE = "Coarsening"


class Graph(NamedTuple):
    """A level, as kernels take it. `modes` is nodes × K: the subspace to keep, with unit energy."""

    indptr: Indices
    indices: Indices
    weights: Floats
    strength: Floats
    modes: Floats
    table: Floats  # The weights as a full matrix if links are dense, and else empty.


class Sets(NamedTuple):
    """Set i is `members[start[i] : start[i] + size[i]]`."""

    start: Counts
    size: Indices
    members: Indices


@dataclass(frozen=True)
class Candidates:
    """A level's family of sets, costed. `keys` are sorted; each holds a cost above a set's number."""

    graph: Graph
    sets: Sets
    keys: Counts

    @classmethod
    def of(cls, adjacency: sparse.csr_array, modes: Floats, family: str, progress: Progress) -> "Candidates":
        is_dense = adjacency.nnz > TABLED_SHARE * len(modes) ** 2
        graph = Graph(
            frozen(adjacency.indptr, np.int32),
            frozen(adjacency.indices, np.int32),
            frozen(adjacency.data, np.float64),
            frozen(adjacency.sum(axis=1), np.float64),
            frozen(modes, np.float64),
            frozen(adjacency.toarray() if is_dense else np.empty((0, 0)), np.float64),
        )
        sets = _link_sets(graph) if family == "edges" else _neighbourhood_sets(graph)
        keys, inside = np.empty(len(sets.size), np.int64), np.zeros(len(modes), np.bool_)
        done = 0
        while done < len(keys):
            progress(done / len(keys), MESSAGE)
            done = _cost_sets(graph, sets, inside, keys, done)
        return cls(graph, sets, np.sort(keys[sets.size > 1]))

    def contract(self, surplus: int, progress: Progress) -> Indices:
        """Each node's supernode after removing at most `surplus` nodes, cheapest sets first."""
        nodes = len(self.graph.strength)
        sets = Sets(self.sets.start, self.sets.size.copy(), self.sets.members.copy())
        heap = self.keys.copy()  # A sorted array is a heap.
        leader, inside = np.full(nodes, -1, np.int32), np.zeros(nodes, np.bool_)
        waiting, left = len(heap), surplus
        while waiting and left:
            progress(1 - left / surplus, MESSAGE)
            waiting, left = _take_cheapest(self.graph, sets, inside, heap, waiting, leader, left)
        leader = np.where(leader < 0, np.arange(nodes), leader)
        return (np.cumsum(leader == np.arange(nodes), dtype=np.int32) - 1)[leader]

    def contract_forest(self, surplus: int) -> Indices:
        """The same for `edges`, but links may share nodes, so that a hub can take many leaves at once."""
        nodes = len(self.graph.strength)
        ends = self.sets.members.reshape(-1, 2)[self.keys & 0xFFFFFFFF]
        ranked = sparse.coo_array((np.arange(1.0, len(ends) + 1), tuple(ends.T)), (nodes, nodes))
        forest = sparse.csgraph.minimum_spanning_tree(ranked)
        forest.data[np.argsort(forest.data)[surplus:]] = 0
        forest.eliminate_zeros()
        return np.asarray(sparse.csgraph.connected_components(forest, directed=False)[1], np.int32)


def _link_sets(graph: Graph) -> Sets:
    sources = np.repeat(np.arange(len(graph.strength), dtype=np.int32), np.diff(graph.indptr))
    once = sources < graph.indices
    members = np.column_stack([sources[once], graph.indices[once]]).ravel()
    return Sets(np.arange(0, len(members), 2), np.full(len(members) // 2, 2, np.int32), members)


def _neighbourhood_sets(graph: Graph) -> Sets:
    node = np.arange(len(graph.strength), dtype=np.int32)
    start = graph.indptr[:-1].astype(np.int64)
    return Sets(start + node, np.diff(graph.indptr) + 1, np.insert(graph.indices, start, node))


@kernel
def _link_weight(graph: Graph, node: int, other: int) -> float:
    low, high = graph.indptr[node], graph.indptr[node + 1]
    while low < high:
        middle = (low + high) >> 1
        if graph.indices[middle] < other:
            low = middle + 1
        else:
            high = middle
    linked = low < graph.indptr[node + 1] and graph.indices[low] == other
    return graph.weights[low] if linked else 0.0


@kernel
def _key(graph: Graph, sets: Sets, number: int, inside: Mask, scratch: Floats) -> int:
    """The local variation ‖Bᵀ L_S B‖_F/(|S| − 1) of set S, packed above its number.

    B is the modes on S less their mean. L_S is the Laplacian of S, with the links that leave S counted twice.
    """
    modes, first, size = graph.modes, sets.start[number], sets.size[number]
    width = modes.shape[1]
    mean, pull = width, width + 1  # Two spare rows of `scratch`, below the matrix.
    scratch.fill(0.0)
    for slot in range(first, first + size):
        inside[sets.members[slot]] = True
        for mode in range(width):
            scratch[mean, mode] += modes[sets.members[slot], mode] / size

    for slot in range(first, first + size):
        node = sets.members[slot]
        degree = graph.indptr[node + 1] - graph.indptr[node]
        by_links = degree <= max(size, MAX_LOOKUPS) and degree <= 8 * size
        choices = degree if by_links else size
        lookups = min(choices, MAX_LOOKUPS)
        diagonal = 2 * graph.strength[node]
        for mode in range(width):
            scratch[pull, mode] = 0.0
        for lookup in range(lookups):
            choice = lookup if lookups == choices else lookup * choices // lookups
            if by_links:
                other = graph.indices[graph.indptr[node] + choice]
                weight = graph.weights[graph.indptr[node] + choice] if inside[other] else 0.0
            else:
                other = sets.members[first + choice]
                weight = graph.table[node, other] if len(graph.table) else _link_weight(graph, node, other)
            if weight:
                weight *= choices / lookups
                diagonal -= weight
                for mode in range(width):
                    scratch[pull, mode] -= weight * (modes[other, mode] - scratch[mean, mode])
        for mode in range(width):
            scratch[pull, mode] += diagonal * (modes[node, mode] - scratch[mean, mode])
        for row in range(width):
            deviation = modes[node, row] - scratch[mean, row]
            for mode in range(width):
                scratch[row, mode] += deviation * scratch[pull, mode]

    for slot in range(first, first + size):
        inside[sets.members[slot]] = False
    total = 0.0
    for row in range(width):
        for mode in range(width):
            total += scratch[row, mode] ** 2
    # Six digits are kept, so that equal costs go by node order and not by rounding error.
    level = (np.log(max(np.sqrt(total) / max(size - 1, 1), 1e-300)) + 700) * 2**20
    return (int(level) << 32) | number


@kernel
def _cost_sets(graph: Graph, sets: Sets, inside: Mask, keys: Counts, number: int) -> int:
    scratch = np.empty((graph.modes.shape[1] + 2, graph.modes.shape[1]))
    work = 0
    while number < len(keys) and work < BATCH:
        keys[number] = _key(graph, sets, number, inside, scratch)
        work += sets.size[number]
        number += 1
    return number


@kernel
def _replace_top(heap: Counts, waiting: int, key: int) -> None:
    parent = 0
    while 2 * parent + 1 < waiting:
        child = 2 * parent + 1
        if child + 1 < waiting and heap[child + 1] < heap[child]:
            child += 1
        if key <= heap[child]:
            break
        heap[parent] = heap[child]
        parent = child
    heap[parent] = key


@kernel
def _take_cheapest(
    graph: Graph, sets: Sets, inside: Mask, heap: Counts, waiting: int, leader: Indices, surplus: int
) -> tuple[int, int]:
    """Contract sets off the heap. One that has lost members to others is costed again and put back."""
    scratch = np.empty((graph.modes.shape[1] + 2, graph.modes.shape[1]))
    work = 0
    while waiting and surplus and work < BATCH:
        number = heap[0] & 0xFFFFFFFF
        first, size = sets.start[number], sets.size[number]
        work += size
        free, lowest = 0, len(leader)
        for slot in range(first, first + size):
            node = sets.members[slot]
            if leader[node] < 0:
                sets.members[first + free] = node
                free, lowest = free + 1, min(lowest, node)
        sets.size[number] = free
        if 1 < free < size:
            _replace_top(heap, waiting, _key(graph, sets, number, inside, scratch))
            continue
        if free == size and size - 1 <= surplus:
            surplus -= size - 1
            for slot in range(first, first + size):
                leader[sets.members[slot]] = lowest
        waiting -= 1
        _replace_top(heap, waiting, heap[waiting])
    return waiting, surplus
