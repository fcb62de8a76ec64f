"""Keeping part of a network's links: the mutual ones, or those whose weight stands out."""

import numpy as np
from scipy import sparse

from netloupe.arrays import Floats, Indices
from netloupe.errors import InputError
from netloupe.network import Network, NetworkLike, as_network


def mutual_links(graph: NetworkLike) -> Network:
    """The undirected network of the pairs that are linked in both directions. Their two weights add."""
    network = as_network(graph)
    if not network.directed:
        return network.bare
    forward = network.matrix()
    both = (forward > 0).multiply(forward.T > 0)
    kept = sparse.csr_array((forward + forward.T).multiply(both))
    note = f"Links in one direction only are left out: {forward.nnz - kept.nnz:,} of {forward.nnz:,}."
    return network.with_matrix(kept, directed=False, weighted=network.weighted, note=note)


def disparity_filter(graph: NetworkLike, alpha: float = 0.05) -> Network:
    """The links that carry more of a node's weight than an even split at random would give them.

    A link with share p of the weight at an end that has k links is kept if (1 − p)^(k−1) < α at either
    end. A directed link is judged among its source's outgoing links and its target's incoming ones.
    Serrano, Boguñá and Vespignani, PNAS 106, 6483 (2009).
    """
    network = as_network(graph)
    if not 0 < alpha < 1:
        raise InputError(f"The disparity filter's level must be between 0 and 1, not {alpha:g}.")
    if network.weights is None:
        raise InputError("The disparity filter needs link weights, and this network has none.")
    sources = np.repeat(np.arange(network.node_count, dtype=np.int32), network.degree)
    chance = np.minimum(_chance(sources, network.weights), _chance(network.indices, network.weights))
    kept = chance < alpha
    matrix = sparse.csr_array(
        (network.weights[kept], (sources[kept], network.indices[kept])), (network.node_count,) * 2
    )
    dropped = int((~kept).sum()) // (1 if network.directed else 2)
    note = f"The disparity filter at {alpha:g} leaves out {dropped:,} of {network.link_count:,} links."
    return network.with_matrix(matrix, directed=network.directed, weighted=True, note=note)


def _chance(end: Indices, weights: Floats) -> Floats:
    """How likely each link's share at this end, or a larger one, is under a random split."""
    share = weights / np.bincount(end, weights)[end]
    return np.asarray(np.maximum(1 - share, 0) ** (np.bincount(end)[end] - 1))
