"""Louvain communities, and how to score and compare partitions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netloupe.core.arrays import Indices
from netloupe.core.errors import InputError, Undefined
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, reporting
from netloupe.core.result import Result
from netloupe.core.seeds import random_stream
from netloupe.structure.communities.louvain import louvain_labels


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Communities(Result):
    """Each node's community, numbered from 0 by falling size, and the partition's modularity."""

    network: Network
    labels: Indices
    modularity: float
    seed: int

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"name": self.network.names, "community": self.labels})


@reporting
def louvain_communities(
    graph: NetworkLike, *, seed: int = 0, progress: Progress | None = None
) -> Communities:
    """The partition that the Louvain method finds, by raising `modularity` greedily.

    It finds a partition in any network, even a random one: compare with that of `rewired`.

    Parameters
    ----------
    graph
        Any network. Direction is ignored, and weights count.
    seed
        Draws the order in which nodes move.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Communities
        Each node's community, and the modularity.

    References
    ----------
    Blondel, Guillaume, Lambiotte and Lefebvre, "Fast unfolding of communities in large networks" (2008).

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.structure.louvain_communities(nl.structure.generate_family("cliques", 40)).count
    5
    """
    network = as_network(graph).undirected
    _require_links(network)
    require_memory(100 * network.link_count, task="Finding communities", size=network.link_count)
    labels = louvain_labels(network, random_stream(seed, "louvain"))
    return Communities(network=network, labels=labels, modularity=modularity(network, labels), seed=seed)


def modularity(graph: NetworkLike, labels: ArrayLike) -> float:
    """How much more weight lies inside communities than chance would put there.

    With w_c the weight inside community c, s_c its nodes' strength, and W all the weight::

        Q = Σ_c (w_c/W − (s_c/2W)²)

    Parameters
    ----------
    graph
        Any network. Direction is ignored, and weights count.
    labels
        Each node's community.

    Returns
    -------
    float
        Q, from −1/2 to 1.

    References
    ----------
    Newman and Girvan, "Finding and evaluating community structure in networks" (2004).

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.structure.modularity(nl.structure.generate_family("ring", 8), [0, 0, 0, 0, 1, 1, 1, 1])
    0.25
    """
    network = as_network(graph).undirected
    _require_links(network)
    community = _numbered(labels, network.node_count)
    sources, targets, weights = network.links()
    inside = weights[community[sources] == community[targets]].sum()
    strength = np.bincount(community, network.matrix().sum(axis=1))
    return float(inside / weights.sum() - np.sum((strength / strength.sum()) ** 2))


def normalised_mutual_information(first: ArrayLike, second: ArrayLike) -> float:
    """How much two labellings of the same nodes tell about each other.

    With I the mutual information and H the entropy::

        NMI = 2 I(A; B) / (H(A) + H(B))

    Parameters
    ----------
    first, second
        A label for each node.

    Returns
    -------
    float
        1 when they agree. Unrelated labellings give near 0 only if their groups are large;
        `partition_agreement` allows for chance.

    References
    ----------
    Danon, Díaz-Guilera, Duch and Arenas, "Comparing community structure identification" (2005).

    Examples
    --------
    >>> import netloupe as nl
    >>> round(nl.structure.normalised_mutual_information([0, 0, 1, 1], ["b", "b", "a", "a"]), 6)
    1.0
    """
    one = _numbered(first, np.size(first))
    other = _numbered(second, len(one))
    separate = _entropy(one) + _entropy(other)
    if separate == 0:
        return 1.0
    joint = _entropy(_numbered(one.astype(np.int64) * (other.max() + 1) + other, len(one)))
    return max(0.0, 2 * (separate - joint) / separate)


def _numbered(labels: ArrayLike, node_count: int) -> Indices:
    values = np.asarray(labels)
    if values.shape != (node_count,):
        raise InputError(f"There are {values.size:,} labels for {node_count:,} nodes.")
    return np.asarray(pd.factorize(values, use_na_sentinel=False)[0], np.int32)


def _entropy(labels: Indices) -> float:
    share = np.bincount(labels) / len(labels)
    return float(-np.sum(share * np.log(share)))


def _require_links(network: Network) -> None:
    if not network.link_count:
        raise Undefined("The network has no links, so it has no communities.")
