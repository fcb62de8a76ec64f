"""Links as a raster of opacities."""

import threading
from itertools import product

import numpy as np
import pandas as pd
from scipy import ndimage

from netloupe.charts.chart import Extent
from netloupe.core.arrays import Array

PIXELS = 720
FAINTEST = 0.16
# Up to this many links are drawn thicker.
FEW_LINKS = 1500
# A picture of more links than this looks the same as one of an even sample.
MOST_LINKS = 200_000
# Datashader takes seconds to import and compile in every process, so it draws only more links than this.
DATASHADER_FROM = 100_000

# Datashader compiles on first use; threads that arrive together would each do so.
_drawing = threading.Lock()


def sampled(count: int) -> slice:
    """Every link, or an even sample of about `MOST_LINKS`."""
    return slice(None, None, count // MOST_LINKS + 1)


def path_density(x: Array, y: Array, extent: Extent) -> Array:
    """Opacities, from 0 to 255, for one path per row of `x` and `y`. Row 0 of the image is at the bottom."""
    # Twice the size and then halved smooths the lines, without datashader's slower antialiasing.
    counts = _crossings(x, y, extent, 2)
    counts = ndimage.maximum_filter(counts, 2) if len(x) <= FEW_LINKS else counts
    crossings = (counts[::2, ::2] + counts[1::2, ::2] + counts[::2, 1::2] + counts[1::2, 1::2]) / 2
    drawn = crossings[crossings > 0]
    if not drawn.size:
        return np.zeros(crossings.shape, np.uint8)
    # A lone link is plain in a sparse picture and faint in a crowded one, where bundles should stand out.
    lone = max(FAINTEST, 0.7 * (1 - drawn.size / crossings.size) ** 6)
    bundled = np.log(np.maximum(crossings, 1)) / np.log(max(float(np.quantile(drawn, 0.995)), 4))
    opacity = lone * np.minimum(crossings, 1) + (1 - lone) * np.minimum(bundled, 1) ** 1.5
    return np.asarray(255 * opacity, np.uint8)


def dominant_groups(x: Array, y: Array, groups: Array, extent: Extent) -> Array:
    """For each pixel of `path_density`, the group that has most paths through it or beside it."""
    winner = np.zeros(_shape(extent, 0.5), np.uint8)
    most = np.zeros(winner.shape, np.float32)
    for group in np.unique(groups):
        counts = _crossings(x[groups == group], y[groups == group], extent, 0.5).astype(np.float32)
        # A finer line can touch pixels that this one just misses, so each count spills a little.
        counts += ndimage.maximum_filter(counts, 3) / 100
        winner[counts > most] = group
        most = np.maximum(most, counts)
    return winner.repeat(2, axis=0).repeat(2, axis=1)


def blank(extent: Extent) -> Array:
    """A clear raster of the size that `path_density` gives."""
    return np.zeros(_shape(extent, 1), np.uint8)


def stamp_dots(image: Array, x: Array, y: Array, values: Array | int, extent: Extent) -> None:
    """Set a dot of two by two pixels at each point."""
    rows, columns = (
        np.clip(np.rint((along - low) / (high - low) * size).astype(int) - 1, 0, size - 2)
        for along, (low, high), size in zip((y, x), (extent[2:], extent[:2]), image.shape, strict=True)
    )
    for down, across in product((0, 1), repeat=2):
        image[rows + down, columns + across] = values


def _shape(extent: Extent, scale: float) -> tuple[int, int]:
    """Rows and columns of square pixels, about as many as in a square of `PIXELS`, times `scale` each way."""
    stretch = np.clip((extent[1] - extent[0]) / (extent[3] - extent[2]), 0.1, 10) ** 0.5
    return int(2 * scale * round(PIXELS / 2 / stretch)), int(2 * scale * round(PIXELS / 2 * stretch))


def _crossings(x: Array, y: Array, extent: Extent, scale: float) -> Array:
    rows, columns = _shape(extent, scale)
    if len(x) <= DATASHADER_FROM:
        from netloupe.charts.crossings import count_crossings

        across, up = (x - extent[0]) / (extent[1] - extent[0]), (y - extent[2]) / (extent[3] - extent[2])
        counts = np.zeros((rows, columns), np.uint32)
        count_crossings(across * columns, up * rows, counts)
        return counts
    return _datashaded(x, y, extent, rows, columns)


def compile_ahead() -> None:
    """Do now the compiling that the first picture of a large network would wait for."""
    diagonal = np.array([[0.0, 1.0]])
    path_density(diagonal, diagonal, (0.0, 1.0, 0.0, 1.0))
    _datashaded(diagonal, diagonal, (0.0, 1.0, 0.0, 1.0), 2, 2)


def _datashaded(x: Array, y: Array, extent: Extent, rows: int, columns: int) -> Array:
    x_gaps, y_gaps = (np.c_[path, np.full(len(path), np.nan)].astype(np.float64).ravel() for path in (x, y))
    with _drawing:
        import datashader

        canvas = datashader.Canvas(columns, rows, x_range=extent[:2], y_range=extent[2:])
        counts = canvas.line(pd.DataFrame({"x": x_gaps, "y": y_gaps}), "x", "y", datashader.count())
    return np.asarray(counts)
