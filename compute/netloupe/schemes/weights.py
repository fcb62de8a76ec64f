"""Weights through the layers: their distribution, and the nodes' strength and disparity."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from netloupe.charts.chart import Axis, Chart, Line, Mark
from netloupe.charts.layers import layer_scale
from netloupe.charts.method import charted
from netloupe.charts.palette import MUTED, layer_colours
from netloupe.charts.text import cell_text
from netloupe.core.arrays import Array, Floats, Indices
from netloupe.core.errors import InputError, Undefined
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, report, reporting
from netloupe.core.result import Result
from netloupe.core.seeds import random_stream
from netloupe.structure.curves.degree_curves import Curve
from netloupe.structure.curves.distances import comparable_depth
from netloupe.structure.layerwise import stacked_by_layer

Rule = Literal["max", "sum"]

# A spread that changes by less than this share is called steady.
STEADY = 0.15
RULE_NAMES = {"max": "maximum", "sum": "sum"}
# Each curve's title and axes.
CURVES = {
    "weight": ("Weights", "Weight, w/⟨w⟩", "Share of links at least so heavy"),
    "strength": ("Strengths", "Strength, s/⟨s⟩", "Share of nodes at least so strong"),
    "strength_by_degree": ("Strength against degree", "Degree, k/⟨k⟩", "Strength, s/⟨s⟩"),
    "disparity": ("Disparity", "Degree, k", "Disparity, Σ(w/s)²"),
}
# The field of `LayerWeights` that sums up a curve, and how it reads.
_FINDINGS = {
    "strength": ("top_strength", "The strongest node has {} times the mean strength."),
    "strength_by_degree": ("strength_exponent", "Strength grows as the degree to the power {}."),
    "disparity": ("unevenness", "On average, a node's disparity is {} times that of equal weights."),
}
_NULL_GUIDE = " There is one line per layer. Dashed lines are the same layers with the weights shuffled."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LayerWeights(Result):
    """One layer's curves, named as in `CURVES`.

    `variation` is the weights' standard deviation over their mean. `top_strength` is the greatest s/⟨s⟩,
    `strength_exponent` the slope of ln s against ln k, and `unevenness` the mean of kΣ(w/s)².
    """

    curves: dict[str, Curve]
    links: int
    mean_weight: float
    variation: float
    max_weight: float
    mean_strength: float
    top_strength: float
    strength_exponent: float
    unevenness: float

    def to_frame(self) -> pd.DataFrame:
        frames = {name: curve.to_frame() for name, curve in self.curves.items()}
        return pd.concat(frames, names=["curve"]).reset_index(0).rename(columns={"nodes": "count"})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WeightCurves(Result):
    """The weights of each layer that has links, and of the null. Layers up to `depth` can be compared."""

    layers: tuple[LayerWeights, ...]
    shuffled: tuple[LayerWeights, ...]
    rule: Rule
    depth: int
    seed: int

    @property
    def _last(self) -> int:
        return min(max(self.depth, 1), len(self.layers) - 1)

    @property
    def sentence(self) -> str:
        if not (last := self._last):
            return "No layer but the first has any links to weigh."
        before, after = self.layers[0].variation, self.layers[last].variation
        change = "are about as uneven" if abs(after - before) <= STEADY * before else "are more even"
        change = "are more uneven" if after > (1 + STEADY) * before else change
        return (
            f"Under the {RULE_NAMES[self.rule]}, the weights {change} after zooming out. Their standard "
            f"deviation over their mean goes from {before:.2f} to {after:.2f} in layer {last}, or to "
            f"{self.shuffled[last].variation:.2f} if they are shuffled first."
        )

    def to_frame(self) -> pd.DataFrame:
        names = ("links", "mean_weight", "variation", "max_weight", "mean_strength", "strength_exponent")
        table = {name: [getattr(layer, name) for layer in self.layers] for name in names}
        null = [layer.variation for layer in self.shuffled]
        return pd.DataFrame({"layer": range(len(self.layers)), **table, "shuffled_variation": null})

    def curves(self) -> pd.DataFrame:
        """Every point of every curve, and of the null's."""
        own, null = (
            stacked_by_layer(each.to_frame() for each in side) for side in (self.layers, self.shuffled)
        )
        return pd.concat([own.assign(shuffled=False), null.assign(shuffled=True)], ignore_index=True)

    @charted(
        "weights",
        "Weights",
        guide="The share of links that weigh at least a given multiple of the mean. Lines that fall on each "
        "other mean that the weights look alike at every scale." + _NULL_GUIDE,
    )
    def chart(self) -> Chart:
        return self._chart("weight")

    @charted(
        "strengths",
        "Strengths",
        guide="A node's strength is the total weight of its links. This is the share of nodes with at least "
        "a given multiple of the mean strength." + _NULL_GUIDE,
    )
    def strength_chart(self) -> Chart:
        return self._chart("strength")

    @charted(
        "strength-degree",
        "Strength against degree",
        guide="The mean strength of nodes with a given number of links. A line steeper than its dashed twin "
        "means that hubs have heavier links, as well as more." + _NULL_GUIDE,
    )
    def strength_degree_chart(self) -> Chart:
        return self._chart("strength_by_degree")

    @charted(
        "disparity",
        "Disparity",
        guide="How unevenly a node's strength is spread over its k links: 1/k if they weigh the same, and "
        "near 1 if one of them carries it all." + _NULL_GUIDE,
    )
    def disparity_chart(self) -> Chart:
        return self._chart("disparity")

    def _finding(self, name: str) -> str:
        """What a curve shows in layer 0 and in the last comparable layer, beside the null."""
        last = self._last
        if name == "weight" or not last:
            return self.sentence
        measure, opening = _FINDINGS[name]
        sides = self.layers[0], self.layers[last], self.shuffled[last]
        first, own, null = (cell_text(round(getattr(each, measure), 2)) for each in sides)
        return f"{opening.format(first)} In layer {last} it is {own}, or {null} with the weights shuffled."

    def _chart(self, name: str) -> Chart:
        marks: list[Mark] = []
        for layer, colour in enumerate(layer_colours(len(self.layers))):
            own, null = self.layers[layer].curves[name], self.shuffled[layer].curves[name]
            marks.append(Line(null.x, null.y, colour=colour, dash="dashed", width=1, alpha=0.5, layer=layer))
            marks.append(Line(own.x, own.y, colour=colour, dots=True, layer=layer))
        marks.append(Line([], [], colour=MUTED, dash="dashed", label="Shuffled weights"))
        (title, x, y), table = CURVES[name], self.curves()
        return Chart(
            title=title,
            sentence=self._finding(name),
            x=Axis(x, log=True),
            y=Axis(y, log=True),
            marks=marks,
            table=table[table["curve"] == name],
            scales=[layer_scale(len(self.layers))],
        )


@reporting
def weight_curves(
    graph: NetworkLike,
    layers: Hierarchy,
    *,
    rule: Rule = "max",
    seed: int = 0,
    progress: Progress | None = None,
) -> WeightCurves:
    """The distributions of weight and strength in every layer, and strength and disparity against degree.

    The weights are those of `weighted_layer`. A node's strength and disparity are::

        s = Σ w,   Y = Σ (w/s)²

    Parameters
    ----------
    graph
        The weighted network. The weights of a pair's two directions add.
    layers
        Its layers, by any scheme.
    rule
        A merged link weighs the "max" or the "sum" of the links that it replaces.
    seed
        Starts the null, which shuffles the weights among the links of layer 0.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    WeightCurves
        The curves and moments of each layer, and of the null's.

    References
    ----------
    Zheng, García-Pérez, Boguñá and Serrano, "Geometric renormalization of weighted networks",
    Communications Physics 7, 97 (2024).

    Examples
    --------
    >>> import netloupe as nl
    >>> network = nl.io.sample("les-miserables")
    >>> table = weight_curves(network, nl.schemes.degree_layers(network)).to_frame()
    >>> table["mean_weight"].round(2).unique().tolist()
    [3.23]
    """
    first, second, weights = _weighted_links(graph, layers, rule)
    shuffled = random_stream(seed, "shuffled weights").permutation(weights)
    own, null = [], []
    for layer, supernode in enumerate(layers.membership):
        report(layer / len(layers), f"Weighing layer {layer}")
        if not layers[layer].link_count:
            break
        ends, merged = _merged(supernode[first], supernode[second], [weights, shuffled], rule)
        own.append(_measured(ends, merged[0], layers[layer].node_count))
        null.append(_measured(ends, merged[1], layers[layer].node_count))
    depth = comparable_depth(layers.layers)
    return WeightCurves(layers=tuple(own), shuffled=tuple(null), rule=rule, depth=depth, seed=seed)


def weighted_layer(graph: NetworkLike, layers: Hierarchy, layer: int, *, rule: Rule = "max") -> Network:
    """A layer whose links weigh the maximum or the sum of those they merge, scaled to keep the mean weight.

    Parameters
    ----------
    graph, layers, rule
        As in `weight_curves`.
    layer
        Which layer.

    Returns
    -------
    Network
        The layer, undirected and weighted.

    References
    ----------
    Zheng, García-Pérez, Boguñá and Serrano, "Geometric renormalization of weighted networks", Communications
    Physics 7, 97 (2024).

    Examples
    --------
    >>> import netloupe as nl
    >>> network = nl.io.sample("karate")
    >>> weighted_layer(network, nl.schemes.layers_from(network, "club"), 1)
    Network(2 nodes, 1 links, undirected, weighted)
    """
    first, second, weights = _weighted_links(graph, layers, rule)
    layers.check_layer(layer)
    supernode = layers.membership[layer]
    ends, (merged,) = _merged(supernode[first], supernode[second], [weights], rule)
    return Network.from_links(ends[0], ends[1], merged, names=layers[layer].names)


def check_weights(network: Network, rule: str) -> None:
    if rule not in get_args(Rule):
        raise InputError(f"The rule must be 'max' or 'sum', not {rule!r}.")
    if not network.weighted or not network.link_count:
        raise Undefined("The network has no weights to follow. Open one whose links have them.")


def _weighted_links(graph: NetworkLike, layers: Hierarchy, rule: str) -> tuple[Indices, Indices, Floats]:
    """The links of layer 0, which may be a thinned part of the network, with the network's weights."""
    if not isinstance(layers, Hierarchy):
        raise InputError(f"Weights follow layers, such as renormalize's, not a {type(layers).__name__}.")
    network = as_network(graph).undirected
    check_weights(network, rule)
    require_memory(160 * network.link_count, task="Following the weights", size=network.link_count)
    position = network.names.get_indexer(layers[0].names)
    first, second, _ = layers[0].undirected.links()
    weights = network.matrix()[position[first], position[second]]
    if (position < 0).any() or not weights.all():
        raise InputError("These layers are another network's: they have nodes or links that this one lacks.")
    return first, second, weights


def _merged(
    first: Indices, second: Indices, weightings: list[Floats], rule: str
) -> tuple[Indices, list[Floats]]:
    """The distinct pairs of supernodes, and their weights under each weighting of the links."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    between = np.flatnonzero((low >= 0) & (low < high))
    pairs = (low[between].astype(np.int64) << 32) + high[between]
    order = np.argsort(pairs)
    starts, links = np.flatnonzero(np.diff(pairs[order], prepend=-1)), between[order]
    merged = []
    for weights in weightings:
        values = (np.maximum if rule == "max" else np.add).reduceat(weights[links], starts)
        merged.append(values * (weights.mean() / values.mean()) if len(values) else values)
    return np.array([low[links[starts]], high[links[starts]]]), merged


def _measured(ends: Indices, weights: Floats, size: int) -> LayerWeights:
    relative = weights / weights.mean()
    degree, strength, squares = (
        np.bincount(ends.ravel(), np.tile(relative**power, 2), size) for power in range(3)
    )
    linked = degree > 0
    rescaled = strength[linked] / strength.mean()
    disparity = squares[linked] / strength[linked] ** 2
    curves = {
        "weight": _share_at_least(relative),
        "strength": _share_at_least(rescaled),
        "strength_by_degree": _binned_mean(degree[linked] / degree.mean(), rescaled),
        "disparity": _binned_mean(degree[linked], disparity),
    }
    return LayerWeights(
        curves=curves,
        links=len(weights),
        mean_weight=float(weights.mean()),
        variation=float(relative.std()),
        max_weight=float(weights.max()),
        mean_strength=float(2 * weights.sum() / size),
        top_strength=float(rescaled.max()),
        strength_exponent=_exponent(degree[linked], rescaled),
        unevenness=float(np.mean(degree[linked] * disparity)),
    )


def _exponent(x: Array, y: Floats) -> float:
    return float(np.polyfit(np.log(x), np.log(y), 1)[0]) if np.ptp(x) else np.nan


def _half_octave(values: Floats) -> Indices:
    return np.asarray(2 * np.log2(values / values.min()), np.int32)


def _share_at_least(values: Floats) -> Curve:
    ordered = np.sort(values)
    _, first, counts = np.unique(_half_octave(ordered), return_index=True, return_counts=True)
    return Curve(x=ordered[first], y=1 - first / len(ordered), nodes=counts)


def _binned_mean(x: Array, y: Floats) -> Curve:
    _, bins, counts = np.unique(_half_octave(x), return_inverse=True, return_counts=True)
    return Curve(
        x=np.exp(np.bincount(bins, np.log(x)) / counts), y=np.bincount(bins, y) / counts, nodes=counts
    )
