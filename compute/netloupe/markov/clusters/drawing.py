"""The eigenvector heatmap with its dendrogram, and the connection matrix in the same order."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from netloupe.charts.chart import Axis, Boxes, Chart, Column, Extent, Heatmap, Line, Mark, Segments
from netloupe.charts.colouring import Colouring
from netloupe.charts.palette import CATEGORICAL, INK, MUTED, Scale, blended
from netloupe.core.arrays import Array
from netloupe.markov.modes.slow_modes import ENTRY_SCALE
from netloupe.markov.naming import LayerNodes, shortened

if TYPE_CHECKING:
    from netloupe.markov import Clusters, Modes

Rows = tuple[int, int]

ROWS_IN_VIEW = 500
MATRIX_CELLS = 160
NAMED_ROWS = 45
# Names on the node axis stand at least this share of its length apart.
NAME_SPACING = 1 / 42
APART = "small components"
MATRIX_PALETTE = ("#6baed6", "#4f97cf", "#4a7fc7", "#6468bf", "#8b55b0", "#b5468f", "#d84a63", "#f06b32")
# As shares of the heatmap's own width.
TREE_WIDTH, STRIP_WIDTH = 0.2, 0.04


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatmapView:
    """Each mode is faded by ``|exp(aλ)|`` at a = `time`, `mode` is outlined, and `selected` nodes are marked.

    The node axis spans the rows in `frame`; `window` is where the user has zoomed, and gets the detail.
    """

    time: float = 0.0
    mode: int | None = None
    selected: Array | None = None
    frame: Rows | None = None
    window: Rows | None = None


def cluster_colours(count: int) -> tuple[str, ...]:
    """The palette, then lighter and darker shades of it in turn, so that no two clusters share a colour."""
    colours = list(CATEGORICAL)
    for round_ in range(-(-count // len(CATEGORICAL)) - 1):
        towards, step = ("#ffffff", "#000000")[round_ % 2], 45 - 3 * (round_ // 2)
        colours += [blended((colour, towards), 101)[step] for colour in CATEGORICAL]
    return tuple(colours[:count])


def first_shown_mode(modes: Modes) -> int:
    """Mode 0 is left out when it is the same at every node."""
    return int(len(modes) > 1 and bool(np.nanstd(modes.vectors[:, 0].real) < 1e-9))


def rows_between(first: float, second: float, count: int) -> Rows:
    """The rows that a span of the node axis touches: at least one."""
    start = int(np.clip(np.floor(min(first, second)), 0, count - 1))
    return start, int(np.clip(np.ceil(max(first, second)), start + 1, count))


def heatmap(clusters: Clusters, strip: Colouring | None, view: HeatmapView) -> Chart:
    """Nodes × modes, with the dendrogram and the clusters on the left."""
    modes, nodes, mode, selected = clusters.modes, clusters.nodes, view.mode, view.selected
    order, first, last = clusters.order, first_shown_mode(modes), len(modes) - 1
    frame = view.frame or (0, len(order))
    window = view.window or frame
    edges, size = _bins(window, len(order), ROWS_IN_VIEW)
    entries = modes.coordinates()[:, first:]
    means = _bin_means(entries, order, edges) * modes.weights(view.time)[first:]
    left, right, width = first - 0.5, last + 0.5, last + 1 - first
    step, names = STRIP_WIDTH * width, _bin_names(nodes, order, edges)
    headings = [_mode_name(modes, number) for number in range(first, last + 1)]
    extent = (left, right, edges[0], edges[0] + size * len(means))
    marks: list[Mark] = [Heatmap(means, extent, ENTRY_SCALE, rows=names, columns=headings)]
    bounds = _cluster_bounds(clusters)
    firsts, tips = order[bounds[:-1]], left - (2.3 if strip else 1.15) * step
    titles = np.array([*clusters.names, APART], object)[np.minimum(clusters.labels[firsts], clusters.k)]
    hover = {"": titles, f"{nodes.noun}s": np.diff(bounds)}
    marks.append(_strip(tips, step, bounds, colour=clusters.node_colours[firsts], hover=hover))
    if strip:
        middles = order[(edges[:-1] + edges[1:] - 1) // 2]
        marks.append(
            _strip(
                left - 1.15 * step, step, edges, nodes.colours(strip)[middles], {"": nodes.labels(middles)}
            )
        )
    root = tips - TREE_WIDTH * width
    marks += _dendrogram(clusters, root, tips)
    inner = bounds[1:-1]
    marks.append(Segments(inner * 0 + left, inner, inner * 0 + right, inner, colour="#1c1c1c", alpha=0.5))
    if selected is not None and len(selected):
        marks.append(_selection_strip(np.isin(order, selected), edges, right + 0.2 * step, 0.6 * step))
    if mode is not None and first <= mode <= last:
        sides = np.array([mode - 0.5, mode + 0.5])
        marks.append(Segments(sides, [0, 0], sides, [len(order)] * 2, colour="#1c1c1c", width=1.5))
    if window[1] - window[0] <= NAMED_ROWS:
        rows = np.arange(edges[0], edges[-1])
        ticks = dict(zip(rows + 0.5, map(shortened, nodes.labels(order[rows])), strict=True))
    else:
        ticks = _cluster_ticks(bounds, titles, window)
    mode_ticks = {float(number): str(number) for number in range(first, last + 1, -(-width // 10))}
    table = pd.DataFrame(entries, columns=headings, copy=False)
    table.insert(0, "cluster_name", clusters.to_frame()["cluster_name"].to_numpy()[np.argsort(order)])
    table.insert(0, "cluster", clusters.labels)
    table.insert(0, "row", np.argsort(order))
    table.insert(0, nodes.noun, modes.network.names)
    return Chart(
        title="Slow eigenvectors",
        sentence=clusters.sentence
        + (f" The second strip and the legend show {strip.label}." if strip else ""),
        x=Axis(
            "Pattern (mode), slowest to fade first", range=(root - 0.3 * step, right + step), ticks=mode_ticks
        ),
        y=Axis("", range=(frame[1], frame[0]), ticks=ticks),
        marks=marks,
        table=table,
        keys=strip.keys if strip else {},
        scales=strip.scales if strip else (),
    )


def connection_matrix(clusters: Clusters, window: Extent | None) -> Chart:
    """C[i, j], the weight of the link from j to i, summed over cells where there are many nodes."""
    network, nodes, order = clusters.network, clusters.nodes, clusters.order
    count, place = len(order), np.argsort(order)
    x0, x1, y0, y1 = window or (0, count, 0, count)
    (across, width), (down, height) = (
        _bins(rows_between(*span, count), count, MATRIX_CELLS, margin=0.25) for span in ((x0, x1), (y0, y1))
    )
    links = network.matrix().tocoo()
    columns, rows = (place[links.row] - across[0]) // width, (place[links.col] - down[0]) // height
    shape = len(down) - 1, len(across) - 1
    seen = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    sums = np.bincount((rows * shape[1] + columns)[seen], links.data[seen], shape[0] * shape[1]).reshape(
        shape
    )
    logs = np.log10(sums, out=np.full(shape, np.nan), where=sums > 0)
    # The faintest quarter of the cells share one colour, which leaves the palette to those that matter.
    low, high = np.quantile(logs[sums > 0], [0.25, 1]).round(1) + 0.0 if sums.any() else (0, 0)
    label = f"{'Weight' if network.weighted else 'Links'} (powers of ten)"
    scale = Scale(label, float(low), float(high if high > low else low + 1), MATRIX_PALETTE)
    arrow = ("to ", "from ") if network.directed else ("", "")
    heatmap = Heatmap(
        logs,
        (across[0], across[0] + width * shape[1], down[0], down[0] + height * shape[0]),
        scale,
        rows=[arrow[0] + name for name in _bin_names(nodes, order, down)],
        columns=[arrow[1] + name for name in _bin_names(nodes, order, across)],
    )
    outlines = [
        Line([a, b, b, a, a], [a, a, b, b, a], colour=INK, width=1)
        for a, b in pairwise(_cluster_bounds(clusters).tolist())
    ]
    clustered, k = clusters.labels[links.row] < clusters.k, clusters.k
    ends = clusters.labels[links.col[clustered]] * k + clusters.labels[links.row[clustered]]
    between = np.bincount(ends, links.data[clustered], k**2).reshape(k, k)
    inside, amount = np.trace(between) / between.sum(), "weight is" if network.weighted else "links are"
    table = pd.DataFrame(between).add_prefix("from cluster ").rename_axis("to cluster").reset_index()
    return Chart(
        title="Connection matrix",
        sentence=f"{inside:.0%} of the {amount} inside clusters."
        if k > 1
        else "There are no clusters to outline.",
        x=Axis(f"{arrow[1]}{nodes.noun}".capitalize(), range=(0, count)),
        y=Axis(f"{arrow[0]}{nodes.noun}".capitalize(), range=(count, 0)),
        marks=[heatmap, *outlines],
        table=table,
    )


def _cluster_ticks(bounds: Array, titles: Array, window: Rows) -> dict[float, str]:
    """The names that fit, those of the largest clusters first."""
    ticks: dict[float, str] = {}
    visible = np.clip(bounds, *window)
    for run in np.argsort(-np.diff(visible), kind="stable")[: (np.diff(visible) > 0).sum()]:
        middle = float(visible[run] + visible[run + 1]) / 2
        if all(abs(middle - other) >= NAME_SPACING * (window[1] - window[0]) for other in ticks):
            ticks[middle] = shortened(titles[run], 32)
    return dict(sorted(ticks.items()))


def _mode_name(modes: Modes, mode: int) -> str:
    frequency = modes.frequency[mode]
    return f"mode {mode}" + (" (real part)" if frequency > 0 else " (imaginary part)" if frequency else "")


def _cluster_bounds(clusters: Clusters) -> Array:
    """The rows at which clusters begin and end. The small components count as one more."""
    ends = [0, (clusters.labels < clusters.k).sum(), len(clusters.order)]
    return np.union1d(clusters.cuts[: clusters.k - 1], ends)


def _bins(window: Rows, count: int, most: int, margin: float = 0.5) -> tuple[Array, int]:
    """The edges and size of equal bins, at most `most` in the window. They reach past it, for panning."""
    span = window[1] - window[0]
    size, extra = -(-span // most), int(margin * span)
    start, stop = max(window[0] - extra, 0), min(window[1] + extra, count)
    return np.minimum(np.arange(start, stop + size, size), count), size


def _bin_means(entries: Array, order: Array, edges: Array) -> Array:
    return np.array([entries[order[start:stop]].mean(axis=0) for start, stop in pairwise(edges.tolist())])


def _bin_names(nodes: LayerNodes, order: Array, edges: Array) -> list[str]:
    return [
        f"{name} and {size - 1:,} more" if size > 1 else name
        for name, size in zip(nodes.labels(order[edges[:-1]]), np.diff(edges).tolist(), strict=True)
    ]


def _strip(left: float, width: float, edges: Array, colour: Array, hover: Mapping[str, Column]) -> Boxes:
    sides = np.full(len(edges) - 1, left)
    return Boxes(sides, sides + width, edges[1:], edges[:-1], colour=colour, hover=hover)


def _selection_strip(chosen: Array, edges: Array, left: float, width: float) -> Segments:
    rows = np.flatnonzero(np.add.reduceat(chosen[: edges[-1]], edges[:-1]))
    # A tick keeps a single thin row visible, and a bar joins the rows when they are high.
    y, x = (edges[rows] + edges[rows + 1]) / 2, np.full(len(rows), left)
    ticks, bars = [x, y, x + width, y], [x + width / 2, edges[rows], x + width / 2, edges[rows + 1]]
    x0, y0, x1, y1 = np.hstack([ticks, bars])
    return Segments(x0, y0, x1, y1, colour=INK, width=3, label="selected")


def _dendrogram(clusters: Clusters, root: float, tips: float) -> list[Mark]:
    """The split into j + 1 groups is drawn at the decay of mode j, so a gap shows as long branches. With more
    groups than modes, it is drawn at the logarithm of j + 1."""
    decay = clusters.decay
    if len(decay) <= len(clusters.cuts) or not decay.any():
        decay = np.log1p(np.arange(len(clusters.cuts) + 1))
    places = root + (tips - root) * (0.04 + 0.9 * decay / (decay.max() or 1))
    # Each group's rows, with the x at which its branch begins and whether it lies above the clusters.
    growing = {(0, int((clusters.labels < clusters.k).sum())): (root, True)}
    lines: dict[bool, list[tuple[float, float, float, float]]] = {True: [], False: []}
    for split, cut in enumerate(clusters.cuts.tolist(), 1):
        start, stop = next(rows for rows in growing if rows[0] < cut < rows[1])
        (begins, bold), x, middle = growing.pop((start, stop)), places[split], (start + stop) / 2
        above = split < clusters.k
        lines[bold].append((begins, middle, x, middle))
        lines[above].append((x, (start + cut) / 2, x, (cut + stop) / 2))
        growing[start, cut] = growing[cut, stop] = x, above
    for (start, stop), (begins, bold) in growing.items():
        lines[bold].append((begins, (start + stop) / 2, tips, (start + stop) / 2))
    marks: list[Mark] = []
    for bold, some in lines.items():
        x0, y0, x1, y1 = np.reshape(some, (-1, 4)).T
        marks.append(Segments(x0, y0, x1, y1, colour=INK if bold else MUTED, width=1.6 if bold else 0.8))
    return marks
