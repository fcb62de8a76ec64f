"""The meta-network as a map, a matrix and a table of nearest families."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from netloupe.charts.chart import Axis, Chart, Heatmap, Labels, Mark, Points, Segments, Table
from netloupe.charts.palette import BLUE, INK, MUTED, ORANGE, SEQUENTIAL, Scale
from netloupe.core.arrays import Array
from netloupe.core.errors import Undefined
from netloupe.markov.naming import rounded, shortened

if TYPE_CHECKING:
    from netloupe.markov import MetaNetwork

DRAWN_LINKS = 2
NAMED_TICKS = 30
# Two draws of one model, of 100 nodes or more, lie well within this distance of each other.
NEAR = 1.0
# The room that a letter and a line of a label take, as shares of the plot.
LETTER, LINE = 0.0135, 0.05


def map_chart(meta: MetaNetwork, given: str) -> Chart:
    """Classical scaling places the networks. A pick reports positions in `meta.names`."""
    count, names = len(meta.names), np.array(meta.names, object)
    if count < 2:
        raise Undefined("A map needs two networks or more.")
    centred = meta.distances**2 - np.mean(meta.distances**2, axis=0)
    spreads, axes = np.linalg.eigh((centred.mean(axis=1, keepdims=True) - centred) / 2)
    places = axes[:, :-3:-1] * np.sqrt(np.maximum(spreads[:-3:-1], 0))
    x, y = (places * np.sign(places[np.abs(places).argmax(axis=0), [0, 1]])).T
    nearest = np.argsort(meta.distances + np.diag(np.full(count, np.inf)), axis=1)[:, :DRAWN_LINKS]
    ends = np.repeat(np.arange(count), nearest.shape[1]), nearest.ravel()
    marks: list[Mark] = [
        Segments(x[ends[0]], y[ends[0]], x[ends[1]], y[ends[1]], colour=MUTED, alpha=0.45, label="2 nearest")
    ]
    own = np.arange(count) < len(meta.to_families)
    for some, label, colour in ((own, given, BLUE), (~own, "References", ORANGE)):
        ids = np.flatnonzero(some)
        hover = {
            "": names[ids],
            "nearest": names[nearest[ids, 0]],
            "at": meta.distances[ids, nearest[ids, 0]],
        }
        marks.append(
            Points(
                x[ids],
                y[ids],
                marker="circle" if some is own else "diamond",
                size=10,
                label=label,
                colour=colour,
                hover=hover,
                ids=ids,
            )
        )
    (left, right), (bottom, top) = (_padded(values, share) for values, share in ((x, 0.14), (y, 0.1)))
    texts = np.array([shortened(text) for text in np.where(own, names, meta.kinds)], object)
    named, above = _uncrowded((x - left) / (right - left), (y - bottom) / (top - bottom), texts)
    lifted = y[named] + above * 0.7 * LINE * (top - bottom)
    marks.append(Labels(x[named], lifted, texts[named], colour=np.where(own[named], INK, MUTED)))
    kept = spreads[-2:].sum() / (np.abs(spreads).sum() or 1)
    return Chart(
        title="Meta-network",
        sentence=f"Close networks have a similar structure. The map shows {kept:.0%} of the differences.",
        x=Axis("Direction of greatest difference", range=(left, right)),
        y=Axis("Next direction", range=(bottom, top)),
        marks=marks,
        table=pd.DataFrame({"network": names, "kind": meta.kinds, "x": x, "y": y}),
    )


def matrix_order(meta: MetaNetwork) -> Array:
    """The networks given, with near ones side by side."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    count = len(meta.to_families)
    if count < 3:
        return np.arange(count)
    return np.asarray(leaves_list(linkage(meta.distances[np.triu_indices(count, 1)], "average")))


def distance_chart(meta: MetaNetwork) -> Chart:
    order = matrix_order(meta)
    if len(order) < 2:
        raise Undefined("Add a second network to see the distances between them.")
    distances, names = meta.distances[np.ix_(order, order)], [meta.names[each] for each in order]
    one, other = np.unravel_index(
        (distances + np.diag(np.full(len(order), np.inf))).argmin(), distances.shape
    )
    scale = Scale("Distance", 0, float(distances.max()) or 1, SEQUENTIAL[::-1])
    named = len(order) <= NAMED_TICKS
    rows = {row + 0.5: f"{shortened(name, 24)}  {row + 1}" for row, name in enumerate(names)} if named else {}
    columns = {row + 0.5: str(row + 1) for row in range(len(order))} if named else {}
    return Chart(
        title="Distances",
        sentence=f"The closest are {names[one]} and {names[other]}, at {rounded(distances[one, other])}.",
        x=Axis("Network", range=(0, len(order)), ticks=columns),
        y=Axis("" if named else "Network", range=(len(order), 0), ticks=rows),
        marks=[Heatmap(distances, (0, len(order), 0, len(order)), scale, rows=names, columns=names)],
        table=meta.to_frame().reset_index(allow_duplicates=True),
    )


def references_table(meta: MetaNetwork) -> Table:
    """One row for each of the networks given, in order."""
    nearest = meta.nearest_references(2)
    cells = nearest["family"] + nearest["distance"].map(" ({:.2f})".format)
    frame = pd.DataFrame(cells.to_numpy().reshape(-1, 2), columns=["nearest", "next"])
    first = nearest[nearest["rank"] == 1]
    near = (first["distance"] < NEAR).to_numpy()
    frame.insert(0, "resembles", np.where(near, first["family"], "none"))
    frame.insert(0, "network", meta.names[: len(frame)])
    sentence = (
        f"A network resembles a model if their distance is under {NEAR:g}. "
        f"That holds for {near.sum():,} of these {len(frame):,}."
    )
    return Table(title="Nearest references", sentence=sentence, table=frame)


def _padded(values: Array, share: float) -> tuple[float, float]:
    margin = share * (float(np.ptp(values)) or 1)
    return float(values.min()) - margin, float(values.max()) + margin


def _uncrowded(x: Array, y: Array, texts: Array) -> tuple[Array, Array]:
    """The points whose labels fit, in order of priority, and whether each goes above (1) or below (−1)."""
    half = np.array([LETTER * len(text) / 2 for text in texts])
    taken = [(across, up, LETTER / 2, LINE / 4) for across, up in zip(x, y, strict=True)]
    placed = {}
    for point in range(len(texts)):
        boxes = np.array(taken)
        beside = np.abs(boxes[:, 0] - x[point]) < boxes[:, 2] + half[point]
        beside[point] = False
        for side in (1, -1):
            height = y[point] + side * 0.7 * LINE
            if not (beside & (np.abs(boxes[:, 1] - height) < boxes[:, 3] + 0.4 * LINE)).any():
                placed[point] = side
                taken.append((x[point], height, half[point], LINE / 2))
                break
    return np.array(list(placed), int), np.array(list(placed.values()), int)
