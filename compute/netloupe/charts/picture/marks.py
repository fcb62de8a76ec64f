"""The marks of one layout: its links and small nodes as a raster, its larger nodes, and their labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from netloupe.charts.chart import Axis, Column, Density, Extent, Labels, Line, Mark, Points, Segments
from netloupe.charts.links import blank, dominant_groups, path_density, sampled, stamp_dots
from netloupe.charts.palette import MUTED, Look
from netloupe.charts.picture.layout import Layout
from netloupe.core.arrays import Array

MOST_PATH_POINTS = 1_200_000
# A raster has 256 colours, and a dot is either clear or opaque.
MOST_DOT_COLOURS = 128
MOST_LABELS = 14
LONGEST_LABEL = 18
# A letter's box, as a share of the picture's width, generous enough for a small screen and large type.
LETTER_WIDTH, LETTER_HEIGHT = 0.018, 0.052
LETTER_PIXELS = 26


@dataclass(frozen=True, eq=False)
class Nodes(Points):
    """A layer's nodes, with what a pointer needs.

    `lit(id)` gives the marks that light up a node. `nearest(x, y, reach)` gives the id of a node that is
    drawn in the raster, if there is one so near.
    """

    lit: Callable[[int], Sequence[Mark]] = field(kw_only=True)
    nearest: Callable[[float, float, float], int | None] = field(kw_only=True)


def frame_axes(layout: Layout) -> tuple[Axis, Axis]:
    return Axis(range=layout.frame[:2], hidden=True), Axis(range=layout.frame[2:], hidden=True)


def outline() -> Line:
    turn = np.linspace(0, 2 * np.pi, 181)
    return Line(np.cos(turn), np.sin(turn), colour=MUTED, width=1, alpha=0.3)


def raster(
    layout: Layout, window: Extent, groups: Array | None, dots: tuple[Array, Array, Array], dot_opacity: int
) -> tuple[Array, Array | None]:
    """Each pixel's opacity and group, for the links and for `dots`, which are x, y and group.

    A link takes the group of the end that has fewer links, so a hub's links show where they lead.
    """
    sources, targets, _ = layout.network.links()
    inside = layout.inside(window)
    if len(sources) > MOST_PATH_POINTS / 24 and (near := inside[sources] | inside[targets]).any():
        # The sample is spent on links with an end in view.
        sources, targets = sources[near], targets[near]
    sources, targets = sources[sampled(len(sources))], targets[sampled(len(targets))]
    points = int(np.clip(MOST_PATH_POINTS // max(len(sources), 1), 6, 32))
    paths = layout.link_paths(sources, targets, points)
    opacity, pixel_groups = path_density(paths.real, paths.imag, window), None
    x, y, dot_groups = dots
    stamp_dots(opacity, x, y, dot_opacity, window)
    if groups is not None:
        degree = layout.network.degree
        link_groups = groups[np.where(degree[sources] <= degree[targets], sources, targets)]
        pixel_groups = dominant_groups(paths.real, paths.imag, link_groups, window)
        stamp_dots(pixel_groups, x, y, dot_groups, window)
    return opacity, pixel_groups


def coloured_dots(layout: Layout, nodes: Array, colours: Array) -> Density:
    """Nodes as dots in a raster, each in the nearest of the commonest colours."""
    palette, kind, counts = np.unique(colours, return_inverse=True, return_counts=True)
    channels = np.array([list(bytes.fromhex(Look().colour(colour)[1:])) for colour in palette])
    kept = np.argsort(-counts, kind="stable")[:MOST_DOT_COLOURS]
    nearest = np.abs(channels[:, None] - channels[kept]).sum(axis=2).argmin(axis=1)
    opacity, groups = blank(layout.frame), blank(layout.frame)
    stamp_dots(opacity, layout.x[nodes], layout.y[nodes], 255, layout.frame)
    stamp_dots(groups, layout.x[nodes], layout.y[nodes], nearest[kind], layout.frame)
    return Density(opacity, layout.frame, groups=groups, palette=tuple(palette[kept].tolist()))


def link_line(layout: Layout, sources: Column, targets: Column, **line: Any) -> Line:
    """A few links as one mark."""
    points = int(np.clip(20_000 // max(len(sources), 1), 12, 40))
    paths = layout.link_paths(np.asarray(sources, int), np.asarray(targets, int), points)
    joined = np.c_[paths, np.full(len(paths), complex(np.nan, np.nan))].ravel()
    return Line(joined.real, joined.imag, **line)


def segments(starts: Array, ends: Array, **style: Any) -> Segments:
    """Straight lines between complex positions."""
    return Segments(starts.real, starts.imag, ends.real, ends.imag, **style)


def shown_nodes(layout: Layout, window: Extent, most: int) -> Array:
    """The hubs in view and an even sample of the rest, ordered so that hubs are drawn on top."""
    nodes = np.flatnonzero(layout.inside(window))
    nodes = nodes[np.argsort(layout.network.degree[nodes], kind="stable")]
    if len(nodes) <= most:
        return nodes
    hubs = most // 2
    others = np.linspace(0, len(nodes) - hubs - 1, most - hubs).astype(int)
    return np.concatenate([nodes[others], nodes[-hubs:]])


def corner_label(lines: Sequence[str], frame: Extent, layer: int) -> Labels:
    """At the top left, which a round picture leaves free. A map has it at the bottom."""
    left, right, bottom, top = frame
    step = 0.038 * max(top - bottom, (right - left) / 2)
    first = top - 0.6 * step if np.isclose(right - left, top - bottom) else bottom + (len(lines) - 0.4) * step
    heights = first - step * np.arange(len(lines))
    return Labels([left + step / 8] * len(lines), heights, lines, "left", colour=MUTED, layer=layer)


def spaced_labels(
    texts: Sequence[str],
    layout: Layout,
    nodes: Array,
    sizes: Array,
    window: Extent,
    others: Labels | None = None,
    **style: Any,
) -> Labels:
    """The first few that touch neither each other nor `others`: above their nodes, or inside the circle."""
    span = window[1] - window[0]
    height = LETTER_HEIGHT * span * min(((window[3] - window[2]) / span) ** 0.75, 1)
    letter = LETTER_WIDTH / LETTER_HEIGHT * height
    before = zip(others.x, others.y, others.text, strict=True) if others else ()
    taken = [(x, y, letter * len(text) / 2, text) for x, y, text in before]
    placed: list[tuple[float, float, float, str]] = []
    for whole_text, across, up, size in zip(texts, layout.x[nodes], layout.y[nodes], sizes, strict=True):
        clear = height * (0.45 + size / 2 / LETTER_PIXELS)
        text = whole_text if len(whole_text) <= LONGEST_LABEL else whole_text[: LONGEST_LABEL - 1] + "…"
        half = letter * len(text) / 2
        if layout.style == "circle":
            across, up = across * (1 - half - clear + 0.45 * height), up * (1 - clear)
        else:
            up = up + clear if up + clear + height / 2 < window[3] else up - clear
        across = np.clip(across, window[0] + half, window[1] - half)
        free = all(
            abs(across - other[0]) > half + other[2] or abs(up - other[1]) > height
            for other in taken + placed
        )
        if text and free and np.isfinite(up) and len(placed) < MOST_LABELS:
            placed.append((across, up, half, text))
    xs, ys, _, names = zip(*placed, strict=True) if placed else [()] * 4
    return Labels(xs, ys, names, **style)
