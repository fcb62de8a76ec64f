"""The degree distribution, neighbour degree and clustering of one network, against degree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack, get_args

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart
from netloupe.charts.method import charted
from netloupe.core.arrays import Array, Counts, Floats
from netloupe.core.errors import InputError, Undefined
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, reporting
from netloupe.core.result import Result
from netloupe.structure.clustering import local_clustering
from netloupe.structure.curves.comparable import layer_faults, without_faults
from netloupe.structure.layerwise import layer_part, stacked_by_layer

CurveName = Literal["degree", "neighbour_degree", "clustering"]
CURVE_NAMES: tuple[CurveName, ...] = get_args(CurveName)


def curve_index(name: CurveName) -> int:
    if name not in CURVE_NAMES:
        raise InputError(f"There is no curve {name!r}: the curves are {', '.join(CURVE_NAMES)}.")
    return CURVE_NAMES.index(name)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Curve(Result):
    """Points (x, y) in order of x, and the number of nodes behind each."""

    x: Floats
    y: Floats
    nodes: Counts

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"x": self.x, "y": self.y, "nodes": self.nodes})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Curves(Result):
    """The three raw curves of one network, and the moments that rescale them."""

    degree: Curve
    neighbour_degree: Curve
    clustering: Curve
    node_count: int
    mean_degree: float
    mean_square_degree: float
    mean_clustering: float

    @property
    def degree_variation(self) -> float:
        """The standard deviation of the degrees over their mean. A heavy tail makes it large."""
        if not self.mean_degree:
            return 0.0
        return float(np.sqrt(max(self.mean_square_degree / self.mean_degree**2 - 1, 0)))

    def curve(self, name: CurveName, *, rescaled: bool = True) -> Curve:
        """One curve. Rescaling divides k by ⟨k⟩, and multiplies the neighbour degree by ⟨k⟩/⟨k²⟩."""
        raw = (self.degree, self.neighbour_degree, self.clustering)[curve_index(name)]
        if not (rescaled and self.mean_degree):
            return raw
        factor = self.mean_degree / self.mean_square_degree if name == "neighbour_degree" else 1
        return Curve(x=raw.x / self.mean_degree, y=raw.y * factor, nodes=raw.nodes)

    def to_frame(self) -> pd.DataFrame:
        raw = [self.curve(name, rescaled=False) for name in CURVE_NAMES]
        rescaled = [self.curve(name) for name in CURVE_NAMES]
        columns: dict[str, list[Array]] = {
            "curve": [np.repeat(name, len(curve.x)) for name, curve in zip(CURVE_NAMES, raw, strict=True)],
            "k": [curve.x for curve in raw],
            "value": [curve.y for curve in raw],
            "k_rescaled": [curve.x for curve in rescaled],
            "value_rescaled": [curve.y for curve in rescaled],
            "nodes": [curve.nodes for curve in raw],
        }
        return pd.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()})


@reporting
def degree_curves(graph: NetworkLike, *, progress: Progress | None = None) -> Curves:
    """P(K ≥ k), the mean neighbour degree knn(k) and the mean clustering c(k), in half-octave bins of k.

    The distribution is read at each bin's lowest degree. The other two are means over the bin's nodes, placed
    at their geometric mean degree; c(k) starts at k = 2. Direction and weights are ignored.

    Parameters
    ----------
    graph
        A `Network`, a networkx graph or an adjacency matrix.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Curves
        The three curves, raw or rescaled.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), Figures 2 and 6, for the three curves. The bins are netloupe's own.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.structure.degree_curves(nx.complete_graph(5)).clustering.y.tolist()
    [1.0]
    """
    network = as_network(graph)
    if not network.link_count:
        raise Undefined("The network has no links, so it has no degree curves.")
    return curves_of(network)


def curves_of(layer: Network) -> Curves:
    """`degree_curves`, but empty for a layer without links, such as one that is a single supernode."""
    network = layer.simple
    degree = network.degree.astype(np.float64)
    clustering = local_clustering(network)
    neighbour_degree = network.matrix() @ degree / np.maximum(degree, 1)
    linked, open_to_triangles = degree > 0, degree > 1
    return Curves(
        degree=_share_at_least(degree[linked], network.node_count),
        neighbour_degree=_binned_mean(degree[linked], neighbour_degree[linked]),
        clustering=_binned_mean(degree[open_to_triangles], clustering[open_to_triangles]),
        node_count=network.node_count,
        mean_degree=network.mean_degree,
        mean_square_degree=float(np.mean(degree**2)),
        mean_clustering=float(clustering.sum() / max(open_to_triangles.sum(), 1)),
    )


def _half_octave(degree: Floats) -> Counts:
    return np.asarray(2 * np.log2(degree), np.int64)


def _share_at_least(degree: Floats, node_count: int) -> Curve:
    ordered = np.sort(degree)
    _, first, nodes = np.unique(_half_octave(ordered), return_index=True, return_counts=True)
    return Curve(x=ordered[first], y=(len(ordered) - first) / node_count, nodes=nodes)


def _binned_mean(degree: Floats, values: Floats) -> Curve:
    bins = _half_octave(degree)
    nodes = np.bincount(bins)
    used = nodes > 0
    return Curve(
        x=np.exp(np.bincount(bins, np.log(degree))[used] / nodes[used]),
        y=np.bincount(bins, values)[used] / nodes[used],
        nodes=nodes[used],
    )


class CurveOptions(TypedDict, total=False):
    """How a curve is drawn.

    `rescaled`, true by default, divides k by ⟨k⟩. `nulls` adds a band for each null's draws, as given by
    `Collapse.null_curves`. `pinned` adds another network's curves, under a title.
    """

    rescaled: bool
    nulls: "Mapping[str, Sequence[LayerCurves]]"
    pinned: "tuple[str, LayerCurves] | None"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LayerCurves(Result):
    """The curves of each layer of a hierarchy. If the layers are those of a null, `null` is its name.

    `compared` lists the layers that can be compared with layer 0. Snapshots have `names`.
    """

    layers: tuple[Curves, ...]
    compared: tuple[int, ...] = ()
    null: str = ""
    names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.layers)

    def __getitem__(self, layer: int) -> Curves:
        return self.layers[layer]

    def to_frame(self) -> pd.DataFrame:
        return self.named(stacked_by_layer(curves.to_frame() for curves in self.layers))

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table with a `layer` column, and with each snapshot's `name` if these are snapshots."""
        return table.assign(name=[self.names[layer] for layer in table["layer"]]) if self.names else table

    @charted(
        "degree-distribution",
        "Degree distribution",
        guide="How common are well-linked nodes? Each line is a layer, and shows the share of its nodes that "
        "have k links or more. Rescaled, k is divided by the layer's mean degree ⟨k⟩, so that layers of any "
        "density can be compared. Lines that fall on layer 0's mean that the layers look alike. Dotted "
        "layers can't be judged, mostly because they are too small or too nearly complete.",
    )
    def degree_chart(self, **options: Unpack[CurveOptions]) -> Chart:
        return self._chart("degree", options)

    @charted(
        "neighbour-degree",
        "Neighbour degree",
        guide="Do hubs link to other hubs? Each line is a layer, and shows knn(k), the mean degree of the "
        "neighbours of a node with k links. A falling line means that hubs link mostly to small nodes. "
        "Rescaled, it is multiplied by ⟨k⟩/⟨k²⟩, which makes it 1 where degree plays no part in who links.",
    )
    def neighbour_degree_chart(self, **options: Unpack[CurveOptions]) -> Chart:
        return self._chart("neighbour_degree", options)

    @charted(
        "clustering",
        "Clustering",
        guide="Are a node's neighbours linked to each other? Each line is a layer, and shows c(k), the share "
        "of pairs of neighbours that are linked, for nodes with k links. In a self-similar network the "
        "rescaled lines fall on layer 0's. A band holds 90% of a null's draws at the current layer.",
    )
    def clustering_chart(self, **options: Unpack[CurveOptions]) -> Chart:
        return self._chart("clustering", options)

    def _chart(self, name: CurveName, options: CurveOptions) -> Chart:
        # The drawing needs the distances between curves, and their module needs this one.
        from netloupe.structure.curves.charts import curve_chart

        return curve_chart(self, name, **options)


@reporting
def layer_curves(hierarchy: Hierarchy, *, progress: Progress | None = None) -> LayerCurves:
    """`degree_curves` of every layer.

    Parameters
    ----------
    hierarchy
        Layers from `renormalize`, `coarsen` or any other scheme.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    LayerCurves
        Each layer's curves, with a chart of each kind of curve.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), Figures 2 and 6.

    Examples
    --------
    >>> import netloupe as nl
    >>> curves = nl.structure.layer_curves(nl.renormalize(nl.generate_s1(400)))
    >>> curves[1].node_count
    200
    """
    if not hierarchy[0].link_count:
        raise Undefined("The network has no links, so it has no degree curves.")
    measured = []
    for layer, network in enumerate(hierarchy.layers):
        with layer_part(hierarchy, layer):
            measured.append(curves_of(network))
    compared = without_faults(len(hierarchy), layer_faults(hierarchy))
    return LayerCurves(layers=tuple(measured), compared=compared, null=hierarchy.null)
