"""The Louvain method, in short steps that release the GIL and can be cancelled."""

import numpy as np

from netloupe.arrays import Counts, Floats, Indices, Mask, frozen
from netloupe.kernels import kernel
from netloupe.network import Network
from netloupe.prefetch import prefetch
from netloupe.progress import Progress, within
from netloupe.ranges import equal_ranges

_STEPS_PER_CALL = 2_000_000
# A level ends when a whole pass gains less modularity than this.
_TOLERANCE = 1e-4


def louvain_labels(network: Network, random: np.random.Generator, progress: Progress) -> Indices:
    """Each node's community in an undirected network, numbered from 0 by falling size.

    Nodes move to the neighbouring community that raises modularity most. Then each community becomes a
    node, and so on until nothing moves.
    """
    strength = network.matrix().sum(axis=1)
    labels = np.arange(network.node_count)
    done = 0.0
    while True:
        stage, done = within(progress, done, (1 + done) / 2), (1 + done) / 2
        used, community = np.unique(_move_nodes(network, strength, random, stage), return_inverse=True)
        if len(used) == len(strength):
            break
        labels, strength = community[labels], np.bincount(community, strength)
        # Links inside a community go with it wherever it moves, so only its strength need remember them.
        network = network.contracted(community.astype(np.int32), len(used), progress=within(stage, 1, 1))
    rank = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    return np.asarray(rank[labels], np.int32)


def _move_nodes(
    network: Network, strength: Floats, random: np.random.Generator, progress: Progress
) -> Indices:
    count = len(strength)
    links = network.indptr, network.indices, frozen(network.matrix().data, np.float64)
    community, total = np.arange(count, dtype=np.int32), strength.copy()
    scratch = np.zeros(count), np.empty(count, np.int32)
    unsettled, order = np.ones(count, bool), random.permutation(count)
    whole, passes = strength.sum(), 0
    while True:
        # Only a node whose neighbour has moved is likely to find a better place.
        nodes = order[unsettled[order]]
        gain = 0.0
        for first, stop in equal_ranges(network.degree[nodes], _STEPS_PER_CALL):
            progress(passes / (passes + 4), "Finding communities")
            gain += _sweep(*links, strength, whole, nodes[first:stop], community, total, unsettled, *scratch)
        passes += 1
        if 2 * gain / whole < _TOLERANCE:
            if len(nodes) == count:
                return community
            # Communities have also grown and shrunk away from their neighbours, so all get another look.
            unsettled[:] = True


@kernel
def _sweep(
    indptr: Indices,
    indices: Indices,
    weights: Floats,
    strength: Floats,
    whole: float,
    nodes: Counts,
    community: Indices,
    total: Floats,
    unsettled: Mask,
    weight_to: Floats,
    touched: Indices,
) -> float:
    """Move each of `nodes` to its best community. Returns the gain in modularity, times the links' weight."""
    gain = 0.0
    last = len(nodes) - 1
    for turn, node in enumerate(nodes):
        # The nodes come in random order. Each of these fetches needs the one before it to have arrived.
        prefetch(indptr, nodes[min(turn + 6, last)])
        later = nodes[min(turn + 4, last)]
        prefetch(indices, indptr[later])
        prefetch(weights, indptr[later])
        prefetch(strength, later)
        prefetch(community, later)
        soon = nodes[min(turn + 2, last)]
        for link in range(indptr[soon], indptr[soon + 1]):
            prefetch(community, indices[link])
        unsettled[node] = False
        count = 0
        for link in range(indptr[node], indptr[node + 1]):
            other = community[indices[link]]
            if weight_to[other] == 0:
                touched[count] = other
                count += 1
            weight_to[other] += weights[link]
        home, share = community[node], strength[node] / whole
        total[home] -= strength[node]
        staying = weight_to[home] - share * total[home]
        best, best_score = home, staying
        for place in range(count):
            other = touched[place]
            score = weight_to[other] - share * total[other]
            if score > best_score:
                best, best_score = other, score
            weight_to[other] = 0
        total[best] += strength[node]
        if best != home:
            community[node] = best
            gain += best_score - staying
            for link in range(indptr[node], indptr[node + 1]):
                if community[indices[link]] != best:
                    unsettled[indices[link]] = True
    return gain
