"""The steps before an embedding: dropping direction, keeping links that stand out, and taking the core."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from netloupe.core.arrays import Floats, Indices
from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, report, reporting


def either_direction(graph: NetworkLike) -> Network:
    """`Network.undirected`, as a step."""
    return as_network(graph).undirected


def weighted_core(graph: NetworkLike) -> Network:
    """`Network.core`, but with its weights. A map doesn't use them, and renormalization adds them up."""
    network = as_network(graph).undirected
    notes = tuple(dict.fromkeys(network.unweighted.left_out))
    return replace(network, left_out=notes).largest_component


@reporting
def mutual_links(graph: NetworkLike, *, progress: Progress | None = None) -> Network:
    """The undirected network of the pairs that are linked in both directions.

    Parameters
    ----------
    graph
        A `Network`, a networkx graph or an adjacency matrix.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Network
        The same nodes. A link weighs the sum of its two directions' weights.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), who keep only such links of a directed network.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.structure.mutual_links(nx.DiGraph([(0, 1), (1, 0), (1, 2)])).link_count
    1
    """
    network = as_network(graph)
    if not network.directed:
        return network.bare
    require_memory(80 * network.link_count, task="Finding mutual links", size=network.link_count)
    forward = network.matrix()
    backward = forward.T.tocsr()
    report(0.5, "Finding mutual links")
    kept = sparse.csr_array(forward.multiply(backward > 0) + backward.multiply(forward > 0))
    note = f"Links in one direction only are left out: {forward.nnz - kept.nnz:,} of {forward.nnz:,}."
    return network.with_matrix(kept, directed=False, weighted=network.weighted, note=note)


@reporting
def disparity_filter(graph: NetworkLike, alpha: float = 0.05, *, progress: Progress | None = None) -> Network:
    """The links that carry more of a node's weight than an even split at random would give them.

    A link with share p of the weight at an end that has k links is kept if, at either end::

        (1 − p)^(k − 1) < α

    A directed link is judged among its source's outgoing links and its target's incoming ones.

    Parameters
    ----------
    graph
        A network with weights.
    alpha
        The level α, between 0 and 1. A lower one keeps fewer links.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Network
        The same nodes, with the links that are kept.

    References
    ----------
    Serrano, Boguñá and Vespignani, PNAS 106, 6483 (2009), Eq. 2.

    Examples
    --------
    >>> import netloupe as nl
    >>> star = nl.Network.from_links([0, 0, 0], [1, 2, 3], [1, 1, 50], names=4)
    >>> nl.structure.disparity_filter(star).link_count
    1
    """
    network = as_network(graph)
    if not 0 < alpha < 1:
        raise InputError(f"The disparity filter's level must be between 0 and 1, not {alpha:g}.")
    if network.weights is None:
        raise InputError("The disparity filter needs link weights, and this network has none.")
    require_memory(50 * len(network.indices), task="The disparity filter", size=network.link_count)
    sources = np.repeat(np.arange(network.node_count, dtype=np.int32), network.degree)
    report(0, "Applying the disparity filter")
    kept = np.minimum(_chance(sources, network.weights), _chance(network.indices, network.weights)) < alpha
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
