"""A chart as a HoloViews object."""

import importlib
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import holoviews as hv

from netloupe.charts.chart import Axis, Chart, Line, Panels, Points, Table
from netloupe.charts.elements import Styled, dimension, elements, legend_entry
from netloupe.charts.palette import Scale
from netloupe.charts.text import cell_text, printable
from netloupe.charts.ticks import axis_ticks

Backend = Literal["bokeh", "matplotlib"]
BOTH: tuple[Backend, ...] = ("bokeh", "matplotlib")
_MODULES = {"bokeh": "holoviews.plotting.bokeh", "matplotlib": "holoviews.plotting.mpl"}
# Beside the plot, a layout's next panel would cover it.
_LEGEND_BELOW = {"frameon": False, "loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": 2}


def to_holoviews(content: Chart | Table, layer: int | None = None) -> Any:
    """An `Overlay` styled for Bokeh and for matplotlib; a `HoloMap` if it has layers and none is chosen."""
    load_backends(BOTH)
    if isinstance(content, Table):
        return hv.Table(
            content.table.map(cell_text).rename(columns=cell_text), label=printable(content.title)
        )
    if layer is not None or not content.layers:
        return overlay(content.at_layer(layer or 0), BOTH)
    frames = {each: overlay(content.at_layer(each), BOTH) for each in content.layers}
    return hv.HoloMap(frames, kdims="Layer")


def to_layout(panels: Panels) -> Any:
    load_backends(BOTH)
    layout = hv.Layout([overlay(chart, BOTH) for charts in panels.rows for chart in charts])
    return layout.cols(max(map(len, panels.rows))).opts(backend="bokeh", shared_axes=False)


def load_backends(backends: Sequence[Backend]) -> None:
    """Register them without `hv.extension`, which would change the user's choice of backend."""
    for backend in backends:
        importlib.import_module(_MODULES[backend])


def overlay(chart: Chart, backends: Sequence[Backend], *, bare: bool = False, zoom: float = 1) -> Any:
    """All of the chart's marks. A `bare` one has no legend and no colour bars, for the caller to place."""
    across, up = dimension(chart.x.label, "x"), dimension(chart.y.label, "y")
    if across == up:
        up = hv.Dimension(f"{up.name} (y)", label=f"{up.label} ")
    parts = [styled for mark in chart.back_to_front() for styled in elements(mark, across, up, zoom)]
    if not bare:
        parts += _legend_entries(chart, across, up)
    # An overlay needs an element to take its axes from.
    parts = parts or [Styled(hv.Curve([], across, up), {}, {})]
    joined = hv.Overlay([_with_style(part, backends, in_legend=not bare) for part in parts])
    own = {
        "bokeh": _for_bokeh(chart),
        "matplotlib": _for_matplotlib(chart, [] if bare else chart.colour_bars()),
    }
    legend: dict[Backend, dict[str, Any]] = {
        "bokeh": {"legend_position": "right"},
        "matplotlib": {"legend_position": "best", "legend_opts": _LEGEND_BELOW},
    }
    for backend in backends:
        frame = _frame(chart) | own[backend]
        joined.opts(
            backend=backend, show_legend=bool(chart.legend()) and not bare, **frame, **legend[backend]
        )
        if not bare:
            # `*` makes a new overlay, which takes these from its elements.
            joined.get(0).opts(backend=backend, **frame)
    return joined


def _with_style(part: Styled, backends: Sequence[Backend], in_legend: bool) -> Any:
    element = part.element
    if element.label and element.get_dimension(element.label):
        # With matplotlib, HoloViews would put the dimension's values in place of such a label.
        element = element.relabel(f"{element.label} ")
    for backend in backends:
        element.opts(backend=backend, show_legend=in_legend and bool(element.label), **getattr(part, backend))
    return element


def _legend_entries(chart: Chart, across: Any, up: Any) -> list[Styled]:
    own = [mark for mark in chart.marks if isinstance(mark, Line | Points) and len(mark.x)]
    return [
        legend_entry(label, mark, across, up) for label, mark in chart.legend().items() if mark not in own
    ]


def _frame(chart: Chart) -> dict[str, Any]:
    # HoloViews fills in a title's braces.
    options: dict[str, Any] = {"title": printable(chart.title).replace("{", "{{").replace("}", "}}")}
    for name, axis, span in zip("xy", (chart.x, chart.y), chart.ranges(), strict=True):
        options |= {
            f"{name}lim": tuple(sorted(span)),
            f"{name}label": printable(axis.label),
            f"log{name}": axis.log,
            f"invert_{name}axis": bool(span[0] > span[1]),
        }
        if axis.hidden:
            options[f"{name}axis"] = None
        elif _has_fixed_ticks(axis):
            options[f"{name}ticks"] = list(axis_ticks(axis, span).items())
    return options | {"xrotation": 35 if chart.x.crowded else 0}


def _has_fixed_ticks(axis: Axis) -> bool:
    """The libraries' own ticks follow a zoom, but suit only a plain linear axis."""
    return axis.log or axis.whole or axis.ticks is not None


def _for_bokeh(chart: Chart) -> dict[str, Any]:
    size = {"frame_width": 420, "frame_height": 420 if chart.equal_aspect else 290}
    return size | {"hooks": [partial(_finish_bokeh, chart.colour_bars())]}


def _for_matplotlib(chart: Chart, bars: Sequence[Scale]) -> dict[str, Any]:
    return {
        "aspect": "equal" if chart.equal_aspect else 1.4,
        "fig_inches": (5, 5 if chart.equal_aspect else 3.6),
        "show_frame": False,
        "hooks": [partial(_finish_matplotlib, chart, bars)],
    }


def _finish_bokeh(bars: Sequence[Scale], plot: Any, _: object) -> None:
    from bokeh.models import ColorBar, LinearColorMapper, PlainText

    # WebGL can hang a machine without a GPU.
    plot.state.output_backend = "canvas"
    if plot.state.sizing_mode == "fixed" and plot.state.width is None:
        # The frame has a size of its own, and Bokeh would warn that the figure has none.
        plot.state.sizing_mode = None
    # The hook runs again for each frame of a HoloMap.
    for scale in bars[len(plot.state.select(ColorBar)) :]:
        colours = LinearColorMapper(scale.palette, low=scale.limits[0], high=scale.limits[1])
        bar = ColorBar(color_mapper=colours, title=PlainText(printable(scale.label)), width=10)
        plot.state.add_layout(bar, "right")
    # Bokeh reads a bare string between dollar signs as TeX.
    for axis in plot.state.axis:
        axis.major_label_overrides = {
            place: PlainText(text) if isinstance(text, str) else text
            for place, text in axis.major_label_overrides.items()
        }
        if isinstance(axis.axis_label, str) and "$" in axis.axis_label:
            axis.axis_label = PlainText(axis.axis_label)


def _finish_matplotlib(chart: Chart, bars: Sequence[Scale], plot: Any, _: object) -> None:
    from netloupe.charts.colour_bars import add_colour_bars
    from netloupe.charts.fonts import keep_as_text

    axes = plot.handles["axis"]
    for model, axis in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        if _has_fixed_ticks(axis):
            model.set_tick_params(which="minor", label1On=False)
    if not axes.child_axes:
        add_colour_bars(axes, bars)
    keep_as_text(axes)
