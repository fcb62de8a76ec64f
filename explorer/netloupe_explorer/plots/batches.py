"""A chart's marks as columns of data, grouped so that few renderers draw them all."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from netloupe.arrays import Array
from netloupe_explorer.plots.chart import (
    Area,
    Boxes,
    Chart,
    Column,
    Density,
    Heatmap,
    Labels,
    Line,
    Mark,
    Points,
    Segments,
)
from netloupe_explorer.plots.html import cell_text
from netloupe_explorer.plots.palette import Look

Columns = dict[str, Any]

# From back to front.
KINDS = ("density", "heatmap", "area", "boxes", "segments", "line", "dots", "points", "labels")
MOST_HOVER_DOTS = 200
OTHER_LAYERS_ALPHA = 0.5


class Batch(NamedTuple):
    """`layer` is set when the batch is drawn only for that layer. `number` tells images apart."""

    kind: str
    layer: int | None = None
    number: int = 0


def batches(chart: Chart, look: Look) -> dict[Batch, Columns]:
    parts: dict[Batch, list[Columns]] = defaultdict(list)
    for mark in chart.marks:
        for kind, columns in _columns(mark, chart, look):
            batch = Batch(kind, None if isinstance(mark, Line) else mark.layer)
            while kind in ("density", "heatmap") and batch in parts:
                batch = batch._replace(number=batch.number + 1)
            parts[batch].append(columns)
    return {
        batch: {name: _joined([part[name] for part in group]) for name in group[0]}
        for batch, group in parts.items()
    }


def same_columns(first: Columns, second: Columns) -> bool:
    return first.keys() == second.keys() and all(_same(first[name], second[name]) for name in first)


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second, equal_nan=first.dtype.kind == "f")
    if first and isinstance(first[0], np.ndarray):
        return len(first) == len(second) and all(map(_same, first, second))
    return bool(first == second)


def _joined(pieces: list[Any]) -> Any:
    return (
        np.concatenate(pieces)
        if isinstance(pieces[0], np.ndarray)
        else [item for piece in pieces for item in piece]
    )


def _columns(mark: Mark, chart: Chart, look: Look) -> Iterator[tuple[str, Columns]]:
    x, y = mark.coordinates()
    match mark:
        case Line():
            layer = "" if mark.layer is None else str(mark.layer)
            style = {"width": [mark.width], "bold": [mark.width and mark.width + 1.5], "dash": [mark.dash]}
            fade = 1 if mark.layer is None else OTHER_LAYERS_ALPHA
            yield "line", {"x": [x], "y": [y], "layer": [layer]} | style | _paint(mark, 1, look, fade)
            if mark.dots or mark.label or layer:
                # Unseen dots carry the line's hover.
                step = 1 if mark.dots else len(x) // MOST_HOVER_DOTS + 1
                x, y = x[::step], y[::step]
                dots = {"x": x, "y": y, "layer": [layer] * len(x), "size": np.full(len(x), 5.0 * mark.dots)}
                hover = _hover(mark.label, {chart.x.label: x, chart.y.label: y}, len(x))
                yield "dots", dots | {"hover": hover} | _paint(mark, len(x), look, fade)
        case Points():
            paint, ring = _paint(mark, len(x), look), mark.marker == "ring"
            to_x, to_y = mark.merges_to or (x, y)
            yield (
                "points",
                paint
                | _picks(mark, len(x), {chart.x.label: x, chart.y.label: y})
                | {
                    "x": x,
                    "y": y,
                    "to_x": np.asarray(to_x, np.float32),
                    "to_y": np.asarray(to_y, np.float32),
                    "size": np.broadcast_to(np.asarray(mark.size, np.float32), len(x)),
                    "marker": ["circle" if ring else mark.marker] * len(x),
                    "fill": paint["alpha"] * (not ring),
                    "edge": paint["alpha"] * ring,
                },
            )
        case Labels():
            text = {"text": [str(text) for text in mark.text], "align": [mark.align] * len(x)}
            yield "labels", {"x": x, "y": y} | text | _paint(mark, len(x), look)
        case Area():
            yield "area", {"x": [x], "y": [y]} | _paint(mark, 1, look)
        case Segments():
            count = len(x) // 2
            yield (
                "segments",
                _corners(x, y) | {"width": np.full(count, mark.width)} | _paint(mark, count, look),
            )
        case Boxes():
            count = len(x) // 2
            picks = _picks(mark, count, {chart.y.label: y[count:]})
            yield "boxes", _corners(x, y) | picks | _paint(mark, count, look)
        case Density():
            yield "density", _image(mark) | {"alpha": [mark.alpha], "colour": [look.colour(mark.colour)]}
        case Heatmap():
            names = {"rows": mark.rows, "columns": mark.columns}
            listed = {side: [[] if given is None else list(map(str, given))] for side, given in names.items()}
            scale = [[mark.scale.label, mark.scale.low, mark.scale.high, list(mark.scale.palette)]]
            yield (
                "heatmap",
                _image(mark) | listed | {"extent": [list(map(float, mark.extent))], "scale": scale},
            )


def _paint(mark: Mark, count: int, look: Look, fade: float = 1) -> Columns:
    one = isinstance(mark.colour, str)
    colours = (
        [look.colour(str(mark.colour))] * count
        if one
        else list(map(look.colour, np.asarray(mark.colour).tolist()))
    )
    return {"colour": colours, "alpha": np.full(count, mark.alpha * fade, np.float32)}


def _picks(mark: Points | Boxes, count: int, values: Mapping[str, Column]) -> Columns:
    ids = np.full(count, -1) if mark.ids is None else mark.ids
    hover = _hover("", mark.hover, count) if mark.hover else _hover(mark.label, values, count)
    return {"id": np.asarray(ids, np.int32), "hover": hover}


def _hover(heading: str, values: Mapping[str, Column], count: int) -> list[str]:
    lines = [[heading] * count] if heading else []
    for name, column in values.items():
        prefix = f"{name}: " if name else ""
        cells = column.tolist() if hasattr(column, "tolist") else column
        lines.append([prefix + cell_text(value) for value in cells])
    return ["\n".join(parts) for parts in zip(*lines, strict=True)]


def _corners(x: Array, y: Array) -> Columns:
    (x0, x1), (y0, y1) = np.split(x, 2), np.split(y, 2)
    return {"x0": x0, "x1": x1, "y0": y0, "y1": y1}


def _image(mark: Density | Heatmap) -> Columns:
    x0, x1, y0, y1 = map(float, mark.extent)
    upright = mark.values[:: 1 if y1 > y0 else -1, :: 1 if x1 > x0 else -1]
    values = np.ascontiguousarray(upright, np.uint8 if isinstance(mark, Density) else np.float32)
    return {
        "image": [values],
        "x": [min(x0, x1)],
        "y": [min(y0, y1)],
        "dw": [abs(x1 - x0)],
        "dh": [abs(y1 - y0)],
    }
