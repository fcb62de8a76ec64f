"""Spectral coarsening by local variation (Loukas, JMLR 20, 2019)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from netloupe.core.arrays import Floats
from netloupe.core.errors import InputError
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, reporting, stage
from netloupe.entropy.coarsening.levels import reduced, supernode_means
from netloupe.entropy.scales import SCALES, checked_scales
from netloupe.structure.eigen import laplacian_eigenpairs

Family = Literal["neighbourhoods", "edges"]

CONTRACTION_FAMILIES: tuple[Family, ...] = ("neighbourhoods", "edges")
MAX_EIGENVECTORS = 100


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Coarsening(Hierarchy):
    """The network at each of `scales`, the shares of its nodes that were asked for.

    `eigenvalues` and `modes` are the Laplacian's lowest non-zero eigenpairs, which the coarsening keeps.
    """

    scales: tuple[float, ...]
    family: Family
    eigenvectors: int
    eigenvalues: Floats
    modes: Floats

    def coarsen_signal(self, signal: ArrayLike, layer: int) -> Floats:
        """Each supernode's mean of a signal on the nodes: a vector, or one column per signal."""
        self.check_layer(layer)
        return supernode_means(_checked_signal(signal, self.layers[0]), self.membership[layer])

    def lift_signal(self, signal: ArrayLike, layer: int) -> Floats:
        """Give each node its supernode's value. The energy xᵀLx is the same before and after."""
        self.check_layer(layer)
        return _checked_signal(signal, self.layers[layer])[self.membership[layer]]

    def to_frame(self) -> pd.DataFrame:
        frame = super().to_frame()
        frame.insert(1, "scale", self.scales)
        return frame


@reporting
def coarsen(
    graph: NetworkLike,
    scales: Iterable[float] = SCALES,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    weighted: bool = False,
    progress: Progress | None = None,
) -> Coarsening:
    """Shrink a network to shares of its nodes, keeping its lowest Laplacian modes.

    Sets of nodes are contracted, cheapest first, until ⌈scale · N⌉ nodes remain, or one per component. With
    B the kept modes on a set S less their mean, and L_S the Laplacian of S, the cost is its local variation::

        ‖Bᵀ L_S B‖_F / (|S| − 1)

    Parameters
    ----------
    graph
        Any network. Direction is ignored.
    scales
        The shares of the nodes to keep. Each starts from the original, so layers need not nest.
    family
        The sets to contract: "neighbourhoods", a node with its neighbours, or "edges", a link's two ends.
    eigenvectors
        How many modes to keep, the constant one included.
    weighted
        Whether the network's weights count.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Coarsening
        A layer for each scale; layer 0 is the original.

    References
    ----------
    Loukas, "Graph reduction with spectral and cut guarantees", JMLR 20 (2019), for the cost. The levels are
    those of "Networks Multiscale Entropy Analysis", Section 3.1, Eq. 1.

    Examples
    --------
    >>> import netloupe as nl
    >>> layers = nl.coarsen(nl.structure.generate_family("grid", 100), [0.5, 0.2])
    >>> [layer.node_count for layer in layers]
    [100, 50, 20]
    """
    network = as_network(graph)
    network = network.undirected if weighted else network.simple
    scales = checked_scales(scales)
    check_contraction(family, eigenvectors)
    links = network.link_count
    per_link, per_node = 150 + 24 * len(scales), 40 * eigenvectors + 12 * len(scales)
    require_memory(per_link * links + per_node * network.node_count, task="Coarsening", size=links)

    with stage(0, 0.6):
        values, vectors = laplacian_eigenpairs(network, eigenvectors - 1, tolerance=eigen_tolerance(network))
    adjacency = network.matrix()
    if len(values) and values[0] <= 1e-14 * adjacency.data.max():
        raise InputError("The weights span too many powers of ten for the lowest modes to be found.")
    fewest = int(network.components.max()) + 1
    # The rounding keeps 0.6 × 5, which is 3.0000000000000004 in floating point, at 3.
    targets = [max(math.ceil(round(scale * network.node_count, 6)), fewest) for scale in scales[1:]]
    layers, membership = [network], [np.arange(network.node_count, dtype=np.int32)]
    with stage(0.6, 1):
        for level in reduced(adjacency, vectors / np.sqrt(values), family, targets):
            layers.append(_as_layer(level.adjacency))
            membership.append(level.membership)
    return Coarsening(
        layers=tuple(layers),
        membership=tuple(membership),
        scales=scales,
        family=family,
        eigenvectors=eigenvectors,
        eigenvalues=values,
        modes=vectors,
    )


def scales_of(layers: Hierarchy) -> tuple[float, ...]:
    """Each layer's share of the nodes: for a coarsening, the share that was asked for."""
    if isinstance(layers, Coarsening):
        return layers.scales
    return tuple(layer.node_count / layers[0].node_count for layer in layers.layers)


def check_contraction(family: str, eigenvectors: int) -> None:
    if family not in CONTRACTION_FAMILIES:
        raise InputError(f"The contraction family must be 'neighbourhoods' or 'edges', not {family!r}.")
    if not isinstance(eigenvectors, Integral) or not 2 <= eigenvectors <= MAX_EIGENVECTORS:
        raise InputError(
            f"Keep from 2 to {MAX_EIGENVECTORS} eigenvectors, a whole number, not {eigenvectors!r}."
        )


def eigen_tolerance(network: Network) -> float:
    """Looser on large networks, whose lowest modes crowd so closely that any mix of them serves as well."""
    return 5e-3 if network.node_count <= 50_000 else 3e-2


def _as_layer(adjacency: sparse.csr_array) -> Network:
    nodes = adjacency.shape[0]
    return Network(
        indptr=adjacency.indptr,
        indices=adjacency.indices,
        weights=adjacency.data,
        names=pd.RangeIndex(nodes),
        directed=False,
        origin=np.arange(nodes, dtype=np.int32),
    )


def _checked_signal(signal: ArrayLike, layer: Network) -> Floats:
    values = np.asarray(signal, np.float64)
    if values.ndim not in (1, 2) or len(values) != layer.node_count:
        raise InputError(
            f"The signal needs a row for each of {layer.node_count:,} nodes, and its shape is {values.shape}."
        )
    return values
