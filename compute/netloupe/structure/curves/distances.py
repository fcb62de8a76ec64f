"""How far a layer's rescaled curves lie from the original's."""

from collections.abc import Sequence

import numpy as np

from netloupe.core.arrays import Floats, Mask
from netloupe.core.network import Network
from netloupe.structure.curves.comparable import FEWEST_NODES, MOST_DENSITY, density
from netloupe.structure.curves.degree_curves import CURVE_NAMES, CurveName, Curves, LayerCurves

# Two curves fall on each other if they are within a factor of √2, which is as wide as the bins are in k.
COLLAPSES_WITHIN = 0.35
FEWEST_NODES_IN_BIN = 5
# Added before the logarithm, so that a bin without triangles is far from one with many, but not infinitely.
FLOOR = 1e-3
_HALF_BIN = np.log(2) / 4


def curve_distance(original: Curves, layer: Curves, name: CurveName) -> float:
    """How far one of a layer's rescaled curves lies from the original's.

    With y₀ the original's curve, interpolated on log axes, and n the number of nodes in each of the layer's
    bins::

        distance² = Σ n ln²((y + ε)/(y₀ + ε)) / Σ n

    ε is 0.001, or for c(k) what one triangle adds to the smaller of the two bins, if that is more.
    Bins of fewer than 5 nodes are left out, and so are those beyond the original's range of k/⟨k⟩.

    Parameters
    ----------
    original, layer
        Results of `degree_curves`.
    name
        "degree", "neighbour_degree" or "clustering".

    Returns
    -------
    float
        The distance, or NaN if either curve has no bin of 5 nodes.

    References
    ----------
    The distance is netloupe's own. The paper on geometric renormalization judges the collapse by eye.

    Examples
    --------
    >>> import netloupe as nl
    >>> curves = nl.structure.degree_curves(nl.generate_s1(400).network)
    >>> round(nl.structure.curve_distance(curves, curves, "clustering"), 6)
    0.0
    """
    x0, y0, _, least0 = _points(original, name)
    x, y, nodes, least = _points(layer, name)
    if not len(x0) or not len(x):
        return np.nan
    beyond = np.abs(x - x.clip(x0[0], x0[-1]))
    # Narrow distributions, such as a lattice's, may not overlap at all. Then the nearest bin stands in.
    compared = beyond <= max(_HALF_BIN, beyond.min())
    floor = np.maximum(least, np.exp(np.interp(x, x0, np.log(least0))))
    expected = np.exp(np.interp(x, x0, np.log(y0 + FLOOR))) - FLOOR
    gaps = np.log((y + floor) / (expected + floor))
    return float(np.sqrt(np.average(gaps[compared] ** 2, weights=nodes[compared])))


def collapse_distances(curves: LayerCurves) -> Floats:
    """`curve_distance` from layer 0, for every other layer and every curve.

    Parameters
    ----------
    curves
        The result of `layer_curves`.

    Returns
    -------
    numpy.ndarray
        A row for each of layers 1, 2, ..., and columns for degree, neighbour degree and clustering.

    References
    ----------
    The distance is netloupe's own. The paper on geometric renormalization judges the collapse by eye.

    Examples
    --------
    >>> import netloupe as nl
    >>> curves = nl.structure.layer_curves(nl.renormalize(nl.generate_s1(400), depth=2))
    >>> nl.structure.collapse_distances(curves).shape
    (2, 3)
    """
    rows = [[curve_distance(curves[0], layer, name) for name in CURVE_NAMES] for layer in curves.layers[1:]]
    return np.reshape(rows, (-1, len(CURVE_NAMES)))


def pooled_distance(curves: LayerCurves, distances: Floats) -> float:
    """The mean of the distances of layers 1, 2, ... that have one, each weighted by its number of nodes.

    Small layers then can't outvote large ones. That matters: a shuffled circle's c(k) first falls and then
    rises with density, so at one depth it passes through the original's by accident.
    """
    known = np.flatnonzero(np.isfinite(distances))
    if not len(known):
        return np.nan
    return float(np.average(distances[known], weights=[curves[row + 1].node_count for row in known.tolist()]))


def tail_shrunk(curves: LayerCurves) -> Mask:
    """Whether the degrees of each of layers 1, 2, ... vary much less than layer 0's.

    A distance weighs bins by their nodes, so it hardly sees the tail of the degree distribution.
    """
    variation = np.array([layer.degree_variation for layer in curves.layers])
    return np.asarray(variation[1:] < variation[0] * np.exp(-COLLAPSES_WITHIN))


def comparable_depth(layers: Sequence[Network | Curves]) -> int:
    """How many layers in a row, after layer 0, are large and sparse enough to compare with it."""
    for layer, each in enumerate(layers):
        if each.node_count < FEWEST_NODES or density(each.mean_degree, each.node_count) > MOST_DENSITY:
            return max(layer - 1, 0)
    return len(layers) - 1


def _points(curves: Curves, name: CurveName) -> tuple[Floats, Floats, Floats, Floats]:
    """ln x, y and the nodes of each bin that has enough, and the least y that the bin can tell from 0."""
    curve = curves.curve(name)
    kept = curve.nodes >= FEWEST_NODES_IN_BIN
    nodes, k = curve.nodes[kept].astype(np.float64), curves.curve(name, rescaled=False).x[kept]
    one_triangle = 2 / (nodes * k * (k - 1)) if name == "clustering" else np.zeros(len(k))
    return np.log(curve.x[kept]), curve.y[kept], nodes, np.maximum(FLOOR, one_triangle)
