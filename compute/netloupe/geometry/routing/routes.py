"""The greedy routes between one pair of nodes."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart
from netloupe.charts.method import charted
from netloupe.core.arrays import Indices, frozen
from netloupe.core.errors import InputError, Undefined
from netloupe.core.network import Network
from netloupe.core.progress import Progress, reporting
from netloupe.core.result import Result
from netloupe.geometry.model import Embedding
from netloupe.geometry.routing.forwarding import as_layers, forward, pair_paths, random_pairs, shortest_hops
from netloupe.geometry.routing.kernels import FAILED
from netloupe.geometry.routing.layers import RoutingLayers
from netloupe.geometry.routing.picture import TITLE, routes_chart

if TYPE_CHECKING:
    from netloupe.charts.picture.scene import Scene

EXAMPLE_TRIES = 64


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Routes(Result):
    """One pair's routes. `paths[l]` uses l layers above 0, and lists positions in `network`.

    A route that fails ends on the node that it reached twice. `example` says that neither end was given.
    """

    embedding: Embedding
    source: int
    target: int
    paths: tuple[Indices, ...]
    shortest: int
    example: bool

    @property
    def network(self) -> Network:
        return self.embedding.network

    def delivered(self, layers: int) -> bool:
        return bool(self.paths[layers][-1] == self.target)

    def names(self, layers: int) -> list[Hashable]:
        """The nodes along one route, by name."""
        return list(self.network.names[self.paths[layers]].tolist())

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "layers": layers,
                "delivered": self.delivered(layers),
                "hops": len(path) - 1,
                "shortest": self.shortest,
                "route": " → ".join(map(str, self.names(layers))),
            }
            for layers, path in enumerate(self.paths)
        )

    @charted(
        "routes",
        TITLE,
        guide="One message, sent twice. With the original map alone, each node passes it to the neighbour "
        "that looks closest to the target. With layers, it steers by a coarse map first, as one picks the "
        "country before the street. A message fails when it comes back to a node.",
    )
    def chart(self, *, scene: Scene | None = None) -> Chart:
        """A `scene` of the geometric layers, from `Study.picture`, gives the nodes their labels."""
        return routes_chart(scene or self.embedding.scene(), self)


@reporting
def greedy_routes(
    layers: RoutingLayers | Embedding,
    source: Hashable = None,
    target: Hashable = None,
    *,
    seed: int = 0,
    progress: Progress | None = None,
) -> Routes:
    """The routes that `greedy_routing` takes between two nodes, with each number of layers.

    Parameters
    ----------
    layers
        The result of `routing_layers`, or an embedding.
    source, target
        The nodes' names. For one left out, an example is chosen, if possible one that layers help.
    seed
        Starts the search for an example.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Routes
        A path for each number of layers, and the fewest hops possible.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric
    renormalization", Nature Physics 14, 583 (2018), Appendix A.5 and Figure 5.

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.geometry.greedy_routes(nl.generate_s1(200, degree=20), 0, 1).names(0)[0]
    0
    """
    stack = as_layers(layers)
    network, example = stack[0], source is None and target is None
    start, end = (None if name is None else network.position(name) for name in (source, target))
    if start is None or end is None:
        start, end = _example_pair(stack, start, end, seed)
    source, target = network.names[[start, end]].tolist()
    if start == end:
        raise InputError(f"A route needs two different nodes, and both are {source!r}.")
    if network.components[start] != network.components[end]:
        raise Undefined(f"No path joins {source!r} and {target!r}.")
    ends = frozen([start], np.int32), frozen([end], np.int32)
    return Routes(
        embedding=stack.embeddings[0],
        source=start,
        target=end,
        paths=pair_paths(stack, *ends),
        shortest=int(shortest_hops(stack.table, *ends)[0]),
        example=example,
    )


def _example_pair(
    layers: RoutingLayers, source: int | None, target: int | None, seed: int
) -> tuple[int, int]:
    """Fill in the ends that are None. Of a few random tries, prefer a short route that needs the layers."""
    sources, targets = random_pairs(layers[0], EXAMPLE_TRIES, seed)
    given = target if source is None else source
    if given is not None:
        others = frozen(np.where(targets == given, sources, targets), np.int32)
        same = frozen(np.full(EXAMPLE_TRIES, given), np.int32)
        sources, targets = (others, same) if source is None else (same, others)
        if layers[0].components[given] != layers[0].components[others[0]]:
            return int(sources[0]), int(targets[0])
    alone, together = (forward(layers.table, sources, targets, depth)[0] for depth in (0, len(layers) - 1))
    best = np.lexsort((together, together == 1, alone != FAILED, together == FAILED))[0]
    return int(sources[best]), int(targets[best])
