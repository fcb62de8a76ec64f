"""One pair's greedy routes on the disc."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart, Labels, Mark, Points
from netloupe.charts.palette import BLUE, GREY, INK, ORANGE
from netloupe.charts.picture.marks import link_line
from netloupe.core.naming import node_labels

if TYPE_CHECKING:
    from netloupe.charts.picture.scene import Scene
    from netloupe.geometry.routing.routes import Routes

TITLE = "Two routes"
MOST_HOPS_DRAWN = 2000


def routes_chart(scene: Scene, routes: Routes) -> Chart:
    """The route by the original map alone, and the route by all layers, on layer 0 of `scene`."""
    layout, deepest = scene.layout(), len(routes.paths) - 1
    labels, x, y = node_labels(scene.layers.loaded)[scene.layers.hierarchy[0].origin], layout.x, layout.y
    ways = {"Original map": (0, ORANGE, 5.0)} | (
        {f"{deepest} layer{'s' * (deepest > 1)}": (deepest, BLUE, 2.5)} if deepest else {}
    )
    marks: list[Mark] = []
    frames = []
    for label, (layers, colour, width) in ways.items():
        path = routes.paths[layers]
        frames.append(
            pd.DataFrame({"layers": layers, "hop": range(len(path)), "node": routes.network.names[path]})
        )
        path = path[: MOST_HOPS_DRAWN + 1]
        hover = {"": labels[path], "hop": np.arange(len(path))}
        marks.append(link_line(layout, path[:-1], path[1:], colour=colour, width=width, label=label))
        marks.append(Points(x[path], y[path], colour=colour, size=2 * width + 3, hover=hover, ids=path))
    ends = np.array([routes.source, routes.target])
    marks.append(Points(x[ends[:1]], y[ends[:1]], marker="ring", size=16, colour=INK, label="From"))
    marks.append(Points(x[ends[1:]], y[ends[1:]], marker="star", size=16, colour=INK, label="To"))
    # Names lean inwards, and away from each other, so that they stay inside the picture.
    for end, lift in zip(ends, (0.07, -0.07) if y[ends[0]] >= y[ends[1]] else (-0.07, 0.07), strict=True):
        height = np.clip(y[end] + lift, -1.02, 1.02)
        marks.append(Labels([x[end]], [height], [labels[end]], align="right" if x[end] > 0 else "left"))
    outcomes = f"With the original map it {_outcome(routes, 0)}"
    if deepest:
        outcomes += f"; with layers it {_outcome(routes, deepest)}"
    if max(len(routes.paths[0]), len(routes.paths[deepest])) > MOST_HOPS_DRAWN + 1:
        outcomes += f". Only a route's first {MOST_HOPS_DRAWN:,} hops are drawn"
    pair = "An example: " * routes.example + f"{labels[routes.source]} to {labels[routes.target]}"
    chart = scene.painted(
        title=TITLE,
        sentence=f"{pair}. Fewest hops: {routes.shortest}. {outcomes}.",
        colours=GREY,
    )
    faded = [replace(mark, alpha=0.45) if isinstance(mark, Points) else mark for mark in chart.marks]
    return replace(chart, marks=[*faded, *marks], table=pd.concat(frames, ignore_index=True))


def _outcome(routes: Routes, layers: int) -> str:
    hops = len(routes.paths[layers]) - 1
    return f"{'takes' if routes.delivered(layers) else 'fails after'} {hops} hop{'s' * (hops != 1)}"
