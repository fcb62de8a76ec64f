"""What the collapse test measures in one stack of layers, whether the network's own or a reference's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import ParamSpec, Protocol, TypeVar

import numpy as np

from netloupe.core.arrays import Floats
from netloupe.core.network import Network
from netloupe.structure.clustering import chance_clustering
from netloupe.structure.curves.degree_curves import (
    CURVE_NAMES,
    CurveName,
    LayerCurves,
    curve_index,
    curves_of,
)
from netloupe.structure.curves.distances import (
    COLLAPSES_WITHIN,
    collapse_distances,
    pooled_distance,
    tail_shrunk,
)

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# From this many nodes up a draw is dear and varies little, so few are made, and the nulls wait to be asked.
LARGE = 5_000
# In a nearly complete layer both c and its chance value are close to 1, and the excess would be 0/0.
_LEAST_ROOM = 0.15
# Between draws of the S¹ model, a layer's excess clustering has about this standard deviation, times √links.
_SPREAD = 0.6


class Step(Protocol):
    """Calls a function. A study's `step` does so through its cache."""

    def __call__(
        self, function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Value: ...


def uncached(
    function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    return function(*args, **kwargs)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Draw:
    """The curves of one stack of layers, `distances[layer − 1, curve]` from layer 0, and `excess[layer]`.

    The excess clustering is (c − c₀)/(1 − c₀), where c is the layer's mean clustering and c₀, in
    `chance`, is what it would have if rewired. Layers that the stack lacks hold NaN, and so do the distances
    of those that are not compared. `bridges` is layer 0's `bridge_share`, which only the geometric test
    measures.
    """

    curves: LayerCurves
    distances: Floats
    chance: Floats
    excess: Floats
    bridges: float = np.nan

    @property
    def spread(self) -> Floats:
        """The standard deviation that each layer's excess clustering is expected to have, from its size."""
        links = [layer.node_count * layer.mean_degree / 2 for layer in self.curves.layers]
        return np.asarray(_SPREAD / np.sqrt(np.maximum(links, 1)))

    @property
    def degree_growth(self) -> float:
        """ν of the first step, in ⟨k⟩′ = r^ν⟨k⟩. It is 1 if no links merge."""
        before, after = self.curves[0], self.curves[1]
        shrinkage = before.node_count / after.node_count
        return float(np.log(after.mean_degree / before.mean_degree) / np.log(shrinkage))

    def distance(self, name: CurveName = "clustering", layer: int | None = None) -> float:
        """At one layer, or pooled over the layers. ∞ where the curve has too few nodes."""
        column = self.distances[:, curve_index(name)]
        distance = pooled_distance(self.curves, column) if layer is None else float(column[layer - 1])
        return np.inf if np.isnan(distance) else distance

    def drifting(self) -> dict[CurveName, int]:
        """The curves that move away from layer 0's, each with the first layer at which it has."""
        moved = dict(zip(CURVE_NAMES, (self.distances > COLLAPSES_WITHIN).T, strict=True))
        moved["degree"] |= tail_shrunk(self.curves) & np.isfinite(self.distances[:, 0])
        return {name: 1 + int(layers.argmax()) for name, layers in moved.items() if layers.any()}


def measured(networks: Iterable[Network], compared: tuple[int, ...]) -> Draw:
    """Measure layer 0 and those up to the last that is `compared`. They may be made one at a time."""
    depth = max(compared, default=0)
    layers, (clustering, chance) = [], np.full((2, depth + 1), np.nan)
    for layer, network in enumerate(islice(networks, depth + 1)):
        layers.append(curves_of(network))
        if network.link_count:
            clustering[layer] = layers[-1].mean_clustering
            chance[layer] = chance_clustering(network.simple.degree)
    excess = (clustering - chance) / np.maximum(1 - chance, _LEAST_ROOM)
    curves = LayerCurves(layers=tuple(layers), compared=compared)
    distances = np.full((depth, len(CURVE_NAMES)), np.nan)
    rows = [layer - 1 for layer in compared if layer < len(curves)]
    distances[rows] = collapse_distances(curves)[rows]
    return Draw(curves=curves, distances=distances, chance=chance, excess=excess)
