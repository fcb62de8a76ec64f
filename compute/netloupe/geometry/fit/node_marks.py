"""Scatter plots with a point for each node."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from netloupe.charts.chart import Points
from netloupe.charts.palette import INK
from netloupe.core.arrays import Array
from netloupe.core.naming import node_labels
from netloupe.core.network import Network

ANGLE_TICKS = {0: "0", math.pi / 2: "π/2", math.pi: "π", 3 * math.pi / 2: "3π/2", math.tau: "2π"}
MOST_POINTS = 4000


def node_points(
    network: Network, x: Array, y: Array, labels: pd.Index | None, selection: Sequence[int]
) -> list[Points]:
    """All nodes, or the hubs and an even sample of the rest, with a ring round each selected one.

    `labels` and `selection` refer to the loaded network. A node without a finite x and y is left out.
    """
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    nodes = known[np.argsort(-network.degree[known], kind="stable")]
    if len(nodes) > MOST_POINTS:
        hubs = MOST_POINTS // 10
        rest = np.linspace(hubs, len(nodes) - 1, MOST_POINTS - hubs).astype(int)
        nodes = np.concatenate([nodes[:hubs], nodes[rest]])
    points = Points(
        x[nodes],
        y[nodes],
        size=4 if len(nodes) > 500 else 7,
        alpha=0.6,
        label="" if len(nodes) == len(x) else f"{len(nodes):,} of {len(x):,} nodes",
        hover={"": node_labels(network)[nodes] if labels is None else labels[network.origin[nodes]]},
        ids=network.origin[nodes],
    )
    selected = known[np.isin(network.origin[known], selection)]
    if not len(selected):
        return [points]
    ringed = selected[:: math.ceil(len(selected) / MOST_POINTS)]
    label = "selected" if len(ringed) == len(selected) else f"{len(ringed):,} of {len(selected):,} selected"
    return [points, Points(x[ringed], y[ringed], size=9, marker="ring", colour=INK, label=label)]
