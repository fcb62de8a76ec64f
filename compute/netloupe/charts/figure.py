"""Charts as matplotlib figures for print. HoloViews draws the marks; this adds what goes around them."""

import base64
import io
import textwrap
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from itertools import chain, product
from string import ascii_lowercase
from typing import Any

import holoviews as hv
import matplotlib as mpl
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from netloupe.charts.chart import Axis, Chart, Line, Mark, Panels, Points, Segments
from netloupe.charts.colour_bars import BAR_SPACING, add_colour_bars
from netloupe.charts.elements import MARKERS, POINTS_PER_PIXEL, PRINT
from netloupe.charts.fonts import keep_as_text
from netloupe.charts.overlay import load_backends, overlay
from netloupe.charts.text import printable
from netloupe.charts.ticks import axis_ticks

MILLIMETRES_PER_INCH = 25.4
# Text stays text in SVG and PDF, and is the same size in every figure.
STYLE = {
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.linewidth": 0.6,
}
SMALL_STYLE = STYLE | {
    "font.size": 6.5,
    "axes.titlesize": 7,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
}

# matplotlib's settings are global.
_drawing = threading.RLock()


def draw_into(axes: Any, chart: Chart, layer: int = 0) -> Any:
    """Draw one layer of a chart, with its legend and colour bars, into matplotlib axes."""
    chart = chart.at_layer(layer)
    _draw_marks(axes, chart)
    bars = chart.colour_bars()
    add_colour_bars(axes, bars)
    if bars and not chart.equal_aspect and not chart.x.crowded:
        _legend(axes, chart.legend(), loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=3)
    else:
        _legend(axes, chart.legend(), loc="center left", bbox_to_anchor=(1.02 + BAR_SPACING * len(bars), 0.5))
    keep_as_text(axes)
    _thin_labels(axes, chart)
    return axes


def figure_bytes(content: Chart | Panels, suffix: str, layer: int = 0, dpi: int = 300) -> bytes:
    """`suffix` is "svg", "pdf" or "png"."""
    file = io.BytesIO()
    if isinstance(content, Panels):
        with _styled(SMALL_STYLE):
            _panels_figure(content).savefig(file, format=suffix, dpi=dpi)
    else:
        with _styled(STYLE):
            figure = Figure(figsize=_inches(content))
            draw_into(figure.add_subplot(), content, layer)
            figure.savefig(file, format=suffix, dpi=dpi, bbox_inches="tight")
    return file.getvalue()


def figure_html(content: Chart | Panels, description: str) -> str:
    """The picture is a PNG inside the HTML, so that it shows offline and in a saved notebook."""
    png = base64.b64encode(figure_bytes(content, "png", dpi=110)).decode()
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{png}">'


def slide_png(chart: Chart) -> bytes:
    """A picture of 1280 by 720 pixels, whose frame is in the same place whatever its legend holds."""
    file = io.BytesIO()
    with _styled(STYLE):
        figure = Figure(figsize=(8, 4.5))
        draw_into(figure.add_axes((0.02, 0.02, 0.78, 0.91)), chart)
        figure.savefig(file, format="png", dpi=160, pil_kwargs={"compress_level": 0})
    return file.getvalue()


def _inches(chart: Chart) -> tuple[float, float]:
    """A wide picture, such as a map, gets about the area of a square one. A grid of words is wider."""
    if not chart.equal_aspect:
        return 5.6 if chart.is_grid else 4.6, 3.3
    (left, right), (bottom, top) = chart.ranges()
    stretch = min(max(abs((right - left) / (top - bottom)), 0.3), 3) ** 0.5
    return 4.6 * stretch, 4.6 / stretch


@contextmanager
def _styled(style: Mapping[str, Any]) -> Iterator[None]:
    with _drawing, mpl.rc_context(dict(style)):
        yield


def _draw_marks(axes: Any, chart: Chart, *, zoom: float = 1, most_ticks: int = 6) -> None:
    load_backends(["matplotlib"])
    marks = overlay(chart, ["matplotlib"], bare=True, zoom=zoom)
    # HoloViews turns pyplot's interactive mode off, and this block turns it back.
    with _drawing, pyplot.ioff():
        hv.Store.renderers["matplotlib"].get_plot(marks, fig=axes.figure, axis=axes)
    axes.set_aspect("equal" if chart.equal_aspect else "auto")
    sides = zip((axes.xaxis, axes.yaxis), (chart.x, chart.y), chart.ranges(), strict=True)
    for model, axis, span in sides:
        _set_ticks(model, axis, span, most_ticks)
    backing = {"facecolor": PRINT.paper, "alpha": 0.6, "edgecolor": "none", "pad": 0.5}
    for label in axes.texts:
        label.set(clip_on=True, bbox=backing if chart.equal_aspect else None)
    axes.spines["bottom"].set_visible(not chart.x.hidden)
    axes.spines["left"].set_visible(not chart.y.hidden)


def _thin_labels(axes: Any, chart: Chart) -> None:
    """Print is smaller than a screen. Of two names that would overlap, the earlier one stays."""
    axes.apply_aspect()
    names = axes.get_yticklabels() if chart.y.ticks and not chart.y.hidden else []
    for labels in (names, axes.texts if chart.equal_aspect else []):
        taken: list[Any] = []
        for label in labels:
            box = label.get_window_extent()
            label.set_visible(not box.count_overlaps(taken))
            taken += [box] * label.get_visible()


def _set_ticks(model: Any, axis: Axis, span: tuple[float, float], most: int) -> None:
    if axis.hidden:
        return
    ticks = axis_ticks(axis, span, most)
    slant = {"rotation": 35, "ha": "right"} if model.axis_name == "x" and axis.crowded else {}
    model.set_ticks(list(ticks), list(ticks.values()), **slant)
    model.set_ticks([], minor=True)
    model.axes.set(**{f"{model.axis_name}lim": span})


def _panels_figure(panels: Panels) -> Figure:
    rows, columns = len(panels.rows), max(map(len, panels.rows))
    width = panels.width / MILLIMETRES_PER_INCH
    entries, charts = panels.legend(), list(chain(*panels.rows))
    # A legend of a panel's own goes under it, in two columns.
    own_lines = 0 if entries else max(-(-len(chart.legend()) // 2) for chart in charts)
    shape = 1.02 if charts[0].equal_aspect else 0.65 if columns == 1 else max(0.85, 1.45 / width * columns)
    height = rows * (shape * width / columns + 0.14 * own_lines) + (0.35 if entries else 0.1)
    engine = ConstrainedLayoutEngine(w_pad=0.02, h_pad=0.03)
    figure = Figure(figsize=(width, height), layout=engine)
    narrow = panels.width / columns <= 40
    letters = map("".join, chain(ascii_lowercase, product(ascii_lowercase, repeat=2)))
    for row, in_row in enumerate(panels.rows):
        for column, chart in enumerate(in_row):
            axes = figure.add_subplot(rows, columns, row * columns + column + 1)
            _draw_marks(axes, chart, zoom=0.45 if narrow else 0.7, most_ticks=4 if narrow else 5)
            axes.set_title("")
            spanned = 1 if any(other.title for other in in_row if other is not chart) else columns
            _title_panel(axes, next(letters), chart.title, panels.width / columns, spanned)
            axes.tick_params(pad=1.5, width=0.5)
            axes.xaxis.labelpad = axes.yaxis.labelpad = 1.5
            add_colour_bars(axes, chart.colour_bars())
            below = (0.5, 0 if chart.x.hidden else -0.2)
            _legend(
                axes, {} if entries else chart.legend(), loc="upper center", bbox_to_anchor=below, ncols=2
            )
    legend_columns = _legend_columns(list(entries), panels.width)
    _legend(figure, entries, loc="outside lower center", ncols=legend_columns, columnspacing=1.2)
    keep_as_text(figure)
    if any(chart.equal_aspect or chart.y.ticks for chart in charts):
        engine.execute(figure)
        for axes, chart in zip(figure.axes, charts, strict=True):
            _thin_labels(axes, chart)
    return figure


def _title_panel(axes: Any, letter: str, title: str, width: float, spanned: int) -> None:
    """A title too long for a panel `width` millimetres wide is wrapped, or set above `spanned` panels."""
    title, room = printable(title), int((width - 8) / 1.3)
    if spanned == 1 or (width >= 50 and len(title) + 4 <= room):
        text = textwrap.fill(f"({letter}) {title}", room, max_lines=3, placeholder="…")
        axes.set_title(text, loc="left", pad=3)
        return
    # As the panel's own title it would push the next panel away, so blank lines keep room for it.
    lines = textwrap.wrap(title, room * spanned, max_lines=2, placeholder="…")
    own = axes.set_title("\n" * len(lines) + f"({letter})", loc="left", pad=3)
    axes.annotate("\n".join(lines), (0, 1), xycoords=own, va="top", size=own.get_size(), in_layout=False)


def _legend_columns(labels: Sequence[str], width: float) -> int:
    """As many as fit in `width` millimetres, spread evenly over the legend's rows."""
    entry_width = 9 + 1.2 * max(map(len, labels), default=0)
    rows = -(-len(labels) // max(int(width / entry_width), 1))
    return -(-len(labels) // max(rows, 1))


def _legend(holder: Any, entries: Mapping[str, Mark], **placing: Any) -> None:
    if entries:
        holder.legend(
            list(map(_handle, entries.values())), list(map(printable, entries)), frameon=False, **placing
        )


def _handle(mark: Mark) -> Any:
    colour = PRINT.colour(str(mark.colour))
    if isinstance(mark, Line):
        stroke: dict[str, Any] = {
            "linewidth": mark.width * POINTS_PER_PIXEL,
            "linestyle": mark.dash if mark.width else "none",
        }
        return Line2D([], [], color=colour, marker="o" if mark.dots else "", markersize=2.5, **stroke)
    if isinstance(mark, Points):
        face = "none" if mark.marker == "ring" else colour
        marker: dict[str, Any] = {"marker": MARKERS[mark.marker], "markerfacecolor": face, "markersize": 5}
        return Line2D([], [], color=colour, linestyle="none", **marker)
    if isinstance(mark, Segments):
        return Line2D([], [], color=colour)
    return Patch(facecolor=colour, alpha=mark.alpha)
