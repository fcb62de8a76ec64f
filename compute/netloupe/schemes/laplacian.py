"""Laplacian renormalization: nodes merge once heat has evened out between them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from netloupe.core.arrays import Indices
from netloupe.core.checks import checked_number
from netloupe.core.errors import TooLarge, Undefined
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.network import Network, NetworkLike
from netloupe.core.progress import Progress, part, reporting, stage
from netloupe.schemes.heat_kernel import OutOfReach, diffusion_partitions
from netloupe.schemes.scheme import (
    FEWEST_NODES,
    Options,
    Scheme,
    checked_r,
    connected_part,
    merged,
    one_or_several,
    part_way,
    rewired_core,
    rewired_null,
)

MOST_NODES = 300_000
LONGEST_TIME = 1000.0
# The search for a step's τ tries six times in each doubling, and gives up at 64.
TIMES_PER_DOUBLING = 6
LONGEST_SEARCHED = 64.0
# A step that keeps more of the nodes than this is not worth a layer.
MOST_KEPT = 0.9


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LaplacianLayers(Hierarchy):
    """Each layer comes from the one before, by diffusing for its time in `tau`, which is 0 in layer 0.

    `exact` is False when the network was so large that heat was followed only near its source.
    """

    tau: tuple[float, ...]
    exact: bool

    @property
    def left_out(self) -> tuple[str, ...]:
        local = "Heat is followed only near its source, so the supernodes are approximate."
        return super().left_out + (() if self.exact else (local,))

    def to_frame(self) -> pd.DataFrame:
        largest = [np.bincount(supernode).max() / len(supernode) for supernode in self.membership]
        return super().to_frame().assign(tau=self.tau, largest_share=largest)


class _Step(NamedTuple):
    tau: float
    supernode: Indices
    exact: bool

    @property
    def size(self) -> int:
        return int(self.supernode.max()) + 1


@reporting
def laplacian_layers(
    graph: NetworkLike,
    tau: float | Iterable[float] | None = None,
    *,
    r: int = 2,
    progress: Progress | None = None,
) -> LaplacianLayers:
    """Merge the nodes of the largest component that diffusion joins, and repeat on the result.

    With L = D − A, every link counted as 1, and K = exp(−τL), nodes i and j are joined if::

        K_ij ≥ min(K_ii, K_jj)

    The supernodes are the components of those joins.

    Parameters
    ----------
    graph
        The network, with up to 300,000 nodes.
    tau
        The time of one step, or of each of several. By default, each step takes the time that comes nearest
        to dividing the size by `r`. On a large network, a time by which heat has spread through most of it
        is refused.
    r
        The factor by which the default layers shrink.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    LaplacianLayers
        The layers, which nest, and each step's time.

    References
    ----------
    Villegas, Gili, Caldarelli and Gabrielli, "Laplacian renormalization group for heterogeneous networks",
    Nature Physics 19, 445 (2023).

    Examples
    --------
    >>> import netloupe as nl
    >>> layers = laplacian_layers(nl.io.sample("les-miserables"))
    >>> layers[0].node_count > layers[1].node_count > layers[2].node_count
    True
    """
    network = _checked(graph)
    if tau is None:
        return _from_steps(network, _shrinking(network, checked_r(r)))
    times = one_or_several(tau)
    return _from_steps(network, _timed(network, [checked_number(t, "τ", 0, LONGEST_TIME) for t in times]))


def _checked(graph: NetworkLike) -> Network:
    network = connected_part(graph)
    size = network.node_count
    if size > MOST_NODES:
        raise TooLarge(f"Diffusion layers take up to {MOST_NODES:,} nodes, and this network has {size:,}.")
    return network


def _timed(network: Network, times: list[float]) -> Iterator[_Step]:
    for done, tau in enumerate(times):
        if network.node_count == 1:
            return
        with part(done, len(times)):
            (supernode,), exact = diffusion_partitions(network, np.array([tau]))
        step = _Step(tau, supernode, exact)
        yield step
        network = network.contracted(supernode, step.size)


def _rising_times(network: Network) -> Iterator[_Step]:
    """Steps at rising τ, from the earliest at which a join is possible."""
    hub = network.degree.max()
    times = np.log1p(hub) / hub * 2 ** (np.arange(1, TIMES_PER_DOUBLING + 1) / TIMES_PER_DOUBLING)
    while times[0] <= LONGEST_SEARCHED:
        partitions, exact = diffusion_partitions(network, times)
        yield from (_Step(tau, each, exact) for tau, each in zip(times.tolist(), partitions, strict=True))
        times = 2 * times


def _step_towards(network: Network, nodes: float) -> _Step | None:
    """Of the steps that are worth a layer and within reach, the one that comes nearest to `nodes` nodes."""
    useful = []
    with suppress(OutOfReach):
        for step in _rising_times(network):
            if 1 < step.size <= MOST_KEPT * network.node_count:
                useful.append(step)
            if step.size <= nodes:
                break
    return min(useful, key=lambda step: abs(np.log(step.size / nodes)), default=None)


def _shrinking(network: Network, r: int) -> Iterator[_Step]:
    whole = size = network.node_count
    while size == whole or size >= r * FEWEST_NODES:
        with stage(1 - size / whole, 1 - size / whole / r):
            step = _step_towards(network, size / r)
        if not step and size == whole:
            raise Undefined(
                "At the times searched, diffusion finds no scale between single nodes and the whole network. "
                "That happens where nearly all nodes look alike, as in a ring or a large lattice, and where "
                "one hub holds all the rest."
            )
        if not step:
            return
        yield step
        network, size = network.contracted(step.supernode, step.size), step.size


def _from_steps(network: Network, steps: Iterable[_Step]) -> LaplacianLayers:
    taken, partitions = list(steps), [np.arange(network.node_count, dtype=np.int32)]
    for step in taken:
        partitions.append(step.supernode[partitions[-1]])
    layers, membership = merged(network, partitions[1:])
    return LaplacianLayers(
        layers=layers,
        membership=membership,
        tau=(0.0, *(step.tau for step in taken)),
        exact=all(step.exact for step in taken),
    )


def _layers(network: Network, options: Options) -> LaplacianLayers:
    return laplacian_layers(network, r=options.r)


def _at_size(network: Network, nodes: int, options: Options) -> Hierarchy:
    network, steps = _checked(network), []
    for step in _shrinking(network, checked_r(options.r)):
        steps.append(step)
        if step.size <= nodes:
            break
    return part_way(_from_steps(network, steps), nodes, options.seed)


def _rewired(layers: LaplacianLayers, seed: int) -> Hierarchy:
    """The same τ would shrink a rewired network far more, so each step aims at its own layer's size."""
    core = network = _checked(rewired_core(layers, seed))
    steps = []
    for done, layer in enumerate(layers.layers[1:]):
        with part(done, len(layers) - 1):
            step = _step_towards(network, layer.node_count * core.node_count / layers[0].node_count)
        if not step:
            break
        steps.append(step)
        network = network.contracted(step.supernode, step.size)
    return _from_steps(core, steps)


LAPLACIAN = Scheme(
    name="laplacian",
    title="Diffusion",
    description="Nodes merge once heat has evened out between them.",
    layers=_layers,
    at_size=_at_size,
    null=rewired_null(_rewired),
    kinds=(LaplacianLayers,),
)
