"""A plot as plain data, which the page, the handout and the exports each draw in their own way.

All text in a chart is plain text: whatever draws it does the escaping.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import pandas as pd

from netloupe.charts.palette import BLUE, INK, Look, Scale
from netloupe.core.arrays import Array
from netloupe.core.errors import InputError

Column: TypeAlias = "Array | Sequence[Any] | pd.Index | pd.Series"
Extent: TypeAlias = tuple[float, float, float, float]
"""x at the first and last column's outer edges, then y at the first and last row's."""


@dataclass(frozen=True)
class Axis:
    """`range` defaults to the data's; give it high to low to flip the axis.

    `ticks` names positions. A `whole` axis counts something, and has ticks only at whole numbers.
    """

    label: str = ""
    log: bool = False
    range: tuple[float, float] | None = None
    ticks: Mapping[float, str] | None = None
    hidden: bool = False
    whole: bool = False

    @property
    def crowded(self) -> bool:
        """Whether the named ticks are too long to stand side by side."""
        return sum(map(len, (self.ticks or {}).values())) > 40


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """`label` puts the mark in the legend.

    A `Line` with a `layer` is always drawn, and stands out when that layer is the current one. Any other
    mark with a `layer` is drawn only then.
    """

    label: str = ""
    colour: "str | Column" = BLUE
    alpha: float = 1.0
    layer: int | None = None

    def coordinates(self) -> tuple[Array, Array]:
        """Every x and every y that the mark reaches."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class _Placed(Mark):
    x: Column
    y: Column

    def coordinates(self) -> tuple[Array, Array]:
        return np.asarray(self.x, float), np.asarray(self.y, float)


@dataclass(frozen=True, eq=False)
class Line(_Placed):
    """NaN breaks the line. A `width` of 0 leaves just the dots."""

    width: float = 2
    dash: Literal["solid", "dashed", "dotted"] = "solid"
    dots: bool = False


@dataclass(frozen=True, eq=False)
class Points(_Placed):
    """`size` is a diameter in pixels. `hover` is columns by heading; `ids` are what a pick reports."""

    size: "float | Column" = 7
    marker: Literal["circle", "ring", "square", "diamond", "triangle", "star"] = "circle"
    hover: Mapping[str, Column] = field(default_factory=dict)
    ids: "Column | None" = None
    # Where each point goes in the next layer, for the animated merge.
    merges_to: tuple[Column, Column] | None = None


@dataclass(frozen=True, eq=False)
class Labels(_Placed):
    text: Column
    align: Literal["left", "center", "right"] = "center"
    colour: "str | Column" = field(default=INK, kw_only=True)


@dataclass(frozen=True, eq=False)
class Area(_Placed):
    """A filled polygon."""

    alpha: float = field(default=0.2, kw_only=True)

    @classmethod
    def band(cls, x: Column, low: Column, high: Column, **style: Any) -> Self:
        """The area between two curves, such as an error band."""
        table = np.array([x, low, high], float)
        x, low, high = table[:, np.isfinite(table).all(axis=0)]
        return cls(np.r_[x, x[::-1]], np.r_[low, high[::-1]], **style)


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    x0: Column
    y0: Column
    x1: Column
    y1: Column
    width: float = 1

    def coordinates(self) -> tuple[Array, Array]:
        return np.r_[self.x0, self.x1].astype(float), np.r_[self.y0, self.y1].astype(float)


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Rectangles: bars, histograms and strips."""

    left: Column
    right: Column
    bottom: Column
    top: Column
    hover: Mapping[str, Column] = field(default_factory=dict)
    ids: "Column | None" = None

    @classmethod
    def bars(cls, x: Column, height: Column, width: float = 0.8, **style: Any) -> Self:
        centre = np.asarray(x, float)
        return cls(centre - width / 2, centre + width / 2, np.zeros(len(centre)), height, **style)

    def coordinates(self) -> tuple[Array, Array]:
        return np.r_[self.left, self.right].astype(float), np.r_[self.bottom, self.top].astype(float)


@dataclass(frozen=True, eq=False)
class _Image(Mark):
    values: Array
    extent: Extent

    def coordinates(self) -> tuple[Array, Array]:
        return np.array(self.extent[:2], float), np.array(self.extent[2:], float)


@dataclass(frozen=True, eq=False)
class Heatmap(_Image):
    """`values[row, column]`, with NaN left clear. Hovering shows the names in `rows` and `columns`."""

    scale: Scale
    rows: "Column | None" = None
    columns: "Column | None" = None


@dataclass(frozen=True, eq=False)
class Density(_Image):
    """A raster of `uint8` opacities, such as links drawn by datashader.

    It has one `colour`, unless `groups` gives each pixel's position in `palette`.
    """

    colour: str = field(default=INK, kw_only=True)
    groups: Array | None = field(default=None, kw_only=True)
    palette: tuple[str, ...] = field(default=(), kw_only=True)

    def indexed(self, look: Look) -> tuple[Array, Array]:
        """Each pixel's row in a table of at most 256 colours, and that table: red, green, blue, opacity."""
        colours = [self.colour] if self.groups is None else self.palette
        steps = min(256 // len(colours), 64)
        opacities = np.linspace(0, 255 * self.alpha, steps).round().astype(int)
        channels = [bytes.fromhex(look.colour(colour)[1:]) for colour in colours]
        table = np.array([(*colour, opacity) for colour in channels for opacity in opacities], np.uint8)
        rows = np.rint(np.arange(256) * (steps - 1) / 255).astype(np.uint8)[self.values]
        # Clear pixels share one row, which makes a PNG much smaller.
        return (rows if self.groups is None else np.where(rows, rows + steps * self.groups, 0)), table


_BACK_TO_FRONT = (Density, Heatmap, Area, Boxes, Segments, Line, Points, Labels)


@dataclass(frozen=True, eq=False, kw_only=True)
class Chart:
    """`sentence` says what the numbers show, and `table`, or what it returns, downloads as CSV.

    `keys` and `scales` add legend entries beyond the marks' own labels and the heatmaps' scales.
    """

    title: str
    sentence: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    table: pd.DataFrame | Callable[[], pd.DataFrame]
    keys: Mapping[str, str] = field(default_factory=dict)
    scales: Sequence[Scale] = ()
    equal_aspect: bool = False

    def with_marks(self, *marks: Mark) -> "Chart":
        return replace(self, marks=[*self.marks, *marks])

    def titled(self, network: str) -> "Chart":
        """The same chart, with a network's name before its title."""
        return replace(self, title=f"{network}: {self.title}")

    @property
    def layers(self) -> list[int]:
        """The layers that have marks of their own, which are drawn one layer at a time."""
        own = {mark.layer for mark in self.marks if not isinstance(mark, Line)}
        return sorted(layer for layer in own if layer is not None)

    def at_layer(self, layer: int) -> "Chart":
        """What is on screen at this layer, with the same ranges. A picture of one layer names it."""
        if not self.layers:
            return self
        if self.equal_aspect and not (first := min(self.layers[0], 0)) <= layer <= self.layers[-1]:
            raise InputError(f"There is no layer {layer}: the layers are {first} to {self.layers[-1]}.")
        marks = [mark for mark in self.marks if isinstance(mark, Line) or mark.layer in (None, layer)]
        pictured = any(mark.layer is not None and not isinstance(mark, Line) for mark in marks)
        title = f"{self.title}, layer {layer}" if pictured and self.equal_aspect else self.title
        marks = [mark if isinstance(mark, Line) else replace(mark, layer=None) for mark in marks]
        x, y = self.ranges()
        return replace(self.zoomed((*x, *y)), title=title, marks=marks)

    def zoomed(self, window: Extent) -> "Chart":
        """The same chart, showing only this window."""
        return replace(self, x=replace(self.x, range=window[:2]), y=replace(self.y, range=window[2:]))

    def back_to_front(self) -> list[Mark]:
        return [mark for kind in _BACK_TO_FRONT for mark in self.marks if isinstance(mark, kind)]

    def plot(self, *, layer: int | None = None, ax: Any = None) -> Any:
        """The chart as a HoloViews object, or drawn into the matplotlib axes `ax`; see `Result.plot`."""
        if ax is not None:
            from netloupe.charts.figure import draw_into

            return draw_into(ax, self, layer or 0)
        from netloupe.charts.overlay import to_holoviews

        return to_holoviews(self, layer)

    def legend(self) -> dict[str, Mark]:
        """One mark for each label, with a single colour."""
        entries: dict[str, Mark] = {}
        for mark in self.marks:
            if mark.label and isinstance(mark.colour, str):
                entries.setdefault(mark.label, mark)
        return entries | {label: Points([], [], colour=colour) for label, colour in self.keys.items()}

    @property
    def is_grid(self) -> bool:
        """Whether it is a grid of words, with neither axes nor the fixed shape of a picture."""
        return self.x.hidden and self.y.hidden and not self.equal_aspect

    def colour_bars(self) -> list[Scale]:
        own = [mark.scale for mark in self.marks if isinstance(mark, Heatmap) and mark.scale.label]
        return list(dict.fromkeys([*own, *self.scales]))

    def ranges(self) -> tuple[tuple[float, float], tuple[float, float]]:
        padding = 0 if any(isinstance(mark, Heatmap) for mark in self.marks) else 0.05
        x, y = (
            axis.range or _span([mark.coordinates()[side] for mark in self.marks], axis.log, padding)
            for side, axis in enumerate((self.x, self.y))
        )
        return x, y


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """Numbers shown as rows in place of a plot. A pick reports the row's position."""

    title: str
    sentence: str
    table: pd.DataFrame

    def plot(self, *, layer: int | None = None, ax: Any = None) -> Any:
        """The rows as a HoloViews table."""
        if ax is not None:
            raise InputError(f"{self.title} is a table, which can't be drawn into axes.")
        from netloupe.charts.overlay import to_holoviews

        return to_holoviews(self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Panels:
    """Rows of charts as one figure, `width` millimetres wide, with lettered panels and a shared legend."""

    rows: Sequence[Sequence[Chart]]
    width: float

    def legend(self) -> dict[str, Mark]:
        """Empty if a label or a symbol means different things in two panels, which then keep their own."""
        legends = [chart.legend() for chart in chain(*self.rows)]
        entries = {label: mark for legend in legends for label, mark in legend.items()}
        for legend in legends:
            own = {_symbol(mark) for mark in legend.values()}
            for label, mark in entries.items():
                if _symbol(mark) != _symbol(legend[label]) if label in legend else _symbol(mark) in own:
                    return {}
        return entries

    def plot(self) -> Any:
        """The panels as a HoloViews `Layout`."""
        from netloupe.charts.overlay import to_layout

        return to_layout(self)

    def _repr_html_(self) -> str:
        from netloupe.charts.figure import figure_html

        return figure_html(self, "A figure of several panels")


def _symbol(mark: Mark) -> tuple[object, ...]:
    return type(mark), mark.colour, getattr(mark, "dash", None), getattr(mark, "marker", None)


def _span(columns: list[Array], log: bool, padding: float) -> tuple[float, float]:
    values = np.concatenate([[], *columns])
    values = np.log10(values[values > 0]) if log else values
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    margin = (high - low) * padding if high - low > 1e-9 * abs(high) else 0.5
    low, high = float(low - margin), float(high + margin)
    return (10**low, 10**high) if log else (low, high)
