"""Spectral coarsening by local variation (Loukas, JMLR 20, 2019)."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from netloupe.arrays import Floats, Indices
from netloupe.entropy.contraction import Candidates
from netloupe.errors import InputError
from netloupe.hierarchy import Hierarchy
from netloupe.memory import require_memory
from netloupe.network import Network, NetworkLike, as_network
from netloupe.progress import Progress, silent, within
from netloupe.structure.eigen import laplacian, laplacian_eigenpairs

Family = Literal["neighbourhoods", "edges"]

CONTRACTION_FAMILIES: tuple[Family, ...] = ("neighbourhoods", "edges")
SCALES = (1.0, 0.8, 0.6, 0.4, 0.2)
MAX_SCALES = 100
MAX_EIGENVECTORS = 100
# A level that removes less than this share of the nodes still to go has stalled, as happens around a hub.
STALLED = 0.1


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
        return _means(_checked_signal(signal, self.layers[0]), self.membership[layer])

    def lift_signal(self, signal: ArrayLike, layer: int) -> Floats:
        """Give each node its supernode's value. The energy xᵀLx is the same before and after."""
        self.check_layer(layer)
        return _checked_signal(signal, self.layers[layer])[self.membership[layer]]

    def to_frame(self) -> pd.DataFrame:
        frame = super().to_frame()
        frame.insert(1, "scale", self.scales)
        return frame


def coarsen(
    graph: NetworkLike,
    scales: Iterable[float] = SCALES,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    weighted: bool = False,
    progress: Progress = silent,
) -> Coarsening:
    """Shrink a network to each share of its nodes in `scales`, keeping its lowest Laplacian modes.

    Sets from `family` (a node with its neighbours, or a link's two ends) are contracted greedily by their
    local variation over the first `eigenvectors` modes, the constant one included, level after level until
    ⌈scale · N⌉ nodes remain, or one per component. Each scale starts from the original, so layers need not
    nest; layer 0 is the original. Direction is ignored, and so are its weights unless `weighted`.
    """
    network = as_network(graph)
    network = network.undirected if weighted else network.simple
    scales = checked_scales(scales)
    check_contraction(family, eigenvectors)
    links = network.link_count
    require_memory((150 + 24 * len(scales)) * links, task="Coarsening", size=links)

    values, vectors = laplacian_eigenpairs(
        network, eigenvectors - 1, tolerance=eigen_tolerance(network), progress=within(progress, 0, 0.6)
    )
    adjacency = network.matrix()
    if len(values) and values[0] <= 1e-14 * adjacency.data.max():
        raise InputError("The weights span too many powers of ten for the lowest modes to be found.")
    modes = vectors / np.sqrt(values)
    first = Candidates.of(adjacency, modes, family, within(progress, 0.6, 0.7))
    layers, membership = [network], [np.arange(network.node_count, dtype=np.int32)]
    for done, scale in enumerate(scales[1:]):
        share = 0.3 / (len(scales) - 1)
        stage = within(progress, 0.7 + share * done, 0.7 + share * (done + 1))
        # The rounding keeps 0.6 × 5, which is 3.0000000000000004 in floating point, at 3.
        target = max(math.ceil(round(scale * network.node_count, 6)), int(network.components.max()) + 1)
        coarse, supernode = _reduced(adjacency, modes, first, family, target, stage)
        layers.append(_as_layer(coarse))
        membership.append(supernode)
    return Coarsening(
        layers=tuple(layers),
        membership=tuple(membership),
        scales=scales,
        family=family,
        eigenvectors=eigenvectors,
        eigenvalues=values,
        modes=vectors,
    )


def check_contraction(family: str, eigenvectors: int) -> None:
    if family not in CONTRACTION_FAMILIES:
        raise InputError(f"The contraction family must be 'neighbourhoods' or 'edges', not {family!r}.")
    if not 2 <= eigenvectors <= MAX_EIGENVECTORS:
        raise InputError(f"Keep from 2 to {MAX_EIGENVECTORS} eigenvectors, not {eigenvectors}.")


def parse_scales(text: str) -> tuple[float, ...]:
    """Scales as people type them: "80, 60, 40", "80% 60%" or "0.8 0.6"."""
    words = re.findall(r"[^\s,;%]+", text)
    if re.search(r"(?<![\d.])0,\d", text):
        raise InputError(f"Write scales with a decimal point, such as 0.8, or as percentages, not {text!r}.")
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        numbers = []
    if not numbers:
        raise InputError(f"Scales are percentages of the nodes, such as 80, 60, 40, 20, not {text!r}.")
    if "%" not in text and max(numbers) <= 1:
        return checked_scales(numbers)
    for number in numbers:
        if not 0 < number <= 100:
            raise InputError(f"A scale must be above 0% and at most 100%, not {number:g}%.")
    return checked_scales(round(number / 100, 12) for number in numbers)


def checked_scales(scales: Iterable[float] | None) -> tuple[float, ...]:
    """The distinct scales, from 1 down; the paper's if None."""
    shares = {1.0, *(float(scale) for scale in (SCALES if scales is None else scales))}
    for share in shares:
        if not 0 < share <= 1:
            raise InputError(f"A scale is a share of the nodes, above 0 and at most 1, not {share:g}.")
    if len(shares) > MAX_SCALES:
        raise InputError(f"At most {MAX_SCALES} scales can be measured, not {len(shares):,}.")
    return tuple(sorted(shares, reverse=True))


def eigen_tolerance(network: Network) -> float:
    """Looser on large networks, whose lowest modes crowd so closely that any mix of them serves as well."""
    return 5e-3 if network.node_count <= 50_000 else 3e-2


def _reduced(
    adjacency: sparse.csr_array,
    modes: Floats,
    first: Candidates,
    family: Family,
    target: int,
    progress: Progress,
) -> tuple[sparse.csr_array, Indices]:
    nodes = adjacency.shape[0]
    membership, candidates = np.arange(nodes, dtype=np.int32), first
    while (surplus := adjacency.shape[0] - target) > 0:
        start = 1 - surplus / (nodes - target)
        stage = within(progress, start, start)
        if adjacency.shape[0] < nodes:
            candidates = Candidates.of(adjacency, _unit_energy(adjacency, modes), family, stage)
        supernode = candidates.contract(surplus, stage)
        if len(supernode) - (supernode.max() + 1) < STALLED * surplus:
            links = Candidates.of(adjacency, candidates.graph.modes, "edges", stage)
            supernode = links.contract_forest(surplus)
        adjacency, membership = _contracted(adjacency, supernode), supernode[membership]
        if adjacency.shape[0] > target:
            modes = _means(modes, supernode) * np.sqrt(np.bincount(supernode))[:, None]
    return adjacency, membership


def _unit_energy(adjacency: sparse.csr_array, modes: Floats) -> Floats:
    """B (BᵀLB)^−½: the same subspace, orthonormal under this level's Laplacian."""
    energy, rotation = np.linalg.eigh(modes.T @ (laplacian(adjacency) @ modes))
    kept = energy > 1e-10 * energy[-1]
    unit: Floats = modes @ (rotation[:, kept] / np.sqrt(energy[kept]))
    return unit


def _means(signal: Floats, supernode: Indices) -> Floats:
    share = 1 / np.bincount(supernode)[supernode]
    return np.asarray(sparse.csc_array((share, supernode, np.arange(len(supernode) + 1))) @ signal)


def _contracted(adjacency: sparse.csr_array, supernode: Indices) -> sparse.csr_array:
    sources, targets = np.repeat(supernode, np.diff(adjacency.indptr)), supernode[adjacency.indices]
    across, count = sources != targets, supernode.max() + 1
    return sparse.csr_array((adjacency.data[across], (sources[across], targets[across])), (count, count))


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
