"""A chart as one lasting Bokeh plot, whose data is replaced in place."""

from collections.abc import Callable
from typing import Any

import numpy as np
from bokeh import events, models

from netloupe.charts.chart import Axis, Chart, Extent
from netloupe.charts.palette import INK, MUTED, Look
from netloupe.charts.picture.marks import Nodes
from netloupe.core.arrays import Array
from netloupe_assets import page_file
from netloupe_explorer.render.batches import KINDS, Batch, Columns, batches, same_columns
from netloupe_explorer.render.glyphs import FONT, glyph, highlight, overlay, recolour
from netloupe_explorer.render.hover_light import HoverLight

Span = tuple[float, float]
HOVER = '<div style="white-space: pre-line; max-width: 26em; font-size: 12px; color: #1c1c1c">{}</div>'
# From here on Bokeh would write 2.000e+5, and the labels would overlap.
LONG_NUMBER = 1e5
SHORT_LABELS = 'return tick.toLocaleString("en", {notation: "compact", maximumSignificantDigits: 8})'


class LivePlot:
    """`scrub.js` switches layers in the browser, by the names given here to plots, filters and renderers."""

    def __init__(
        self,
        chart: Chart,
        look: Look,
        layer: int = 0,
        *,
        on_pick: Callable[[list[int]], None] | None = None,
        box: bool = False,
        zoom: bool = False,
    ) -> None:
        self._look, self._layer, self._shape = look, layer, _shape(chart)
        self._columns: dict[Batch, Columns] = {}
        self._renderers: dict[Batch, list[Any]] = {}
        self._ranges = chart.ranges()
        # Renderers share what they can, since Bokeh walks all the page's models at many a change.
        self._current = models.GroupFilter(
            column_name="layer", group=str(layer), name="layer-filter", syncable=False
        )
        self._all_rows, self._policy = models.AllIndices(), models.UnionRenderers()
        self._glide = models.CustomJS(code="globalThis.netloupe.glide(cb_obj)")
        self._hover = models.HoverTool(tooltips=HOVER.format("@hover"), renderers=[], visible=False, limit=1)
        self._light = HoverLight(self._hover, look) if on_pick or zoom else None
        self._merging: list[Any] = []
        # Bokeh keeps an aspect only with ranges that follow data, so they follow two unseen corners.
        self._corners = models.GlyphRenderer(
            data_source=models.ColumnDataSource(), glyph=models.Scatter(x="x", y="y", size=0, line_color=None)
        )
        self.figure = self._frame(chart)
        self._axes = [self._axis(chart.x, "below"), self._axis(chart.y, "left")]
        self.figure.toolbar.tools = [self._hover]
        self.interactive = bool(on_pick or box or zoom or chart.equal_aspect)
        self._pickers = self._tools(chart, on_pick, box) if self.interactive else []
        self._set_ranges()
        self.update(chart)

    def suits(self, chart: Chart, look: Look) -> bool:
        # A picture's ranges keep the user's zoom, which means nothing in another frame.
        framed_alike = not chart.equal_aspect or chart.ranges() == self._ranges
        return look == self._look and _shape(chart) == self._shape and framed_alike

    @property
    def window(self) -> Extent | None:
        """What the user has zoomed or panned to, if anything."""
        x, y = self.figure.x_range, self.figure.y_range
        window = x.start, x.end, y.start, y.end
        return window if np.isfinite(window).all() and not self.shows_all(window) else None

    def shows_all(self, window: Extent) -> bool:
        for shown, whole in zip((window[:2], window[2:]), self._ranges, strict=True):
            tolerance = 1e-3 * abs(whole[1] - whole[0])
            if min(shown) > min(whole) + tolerance or max(shown) < max(whole) - tolerance:
                return False
        return True

    def update(self, chart: Chart, *, morph: bool = False) -> None:
        """Send only the batches that changed. The user's zoom stays unless the chart's ranges change."""
        before, self._ranges = self._ranges, chart.ranges()
        if before != self._ranges:
            self._set_ranges()
        for model, axis in zip(self._axes, (chart.x, chart.y), strict=True):
            _label(model, axis, slanted=axis is chart.x)
        fresh = batches(chart, self._look)
        for batch, columns in fresh.items():
            if batch not in self._renderers:
                self._renderers[batch] = self._add(batch, columns)
                if batch.kind == "labels" and chart.is_grid:
                    self._renderers[batch][0].glyph.background_fill_color = None
            elif not same_columns(columns, self._columns[batch]):
                renderer = self._renderers[batch][0]
                recolour(renderer.glyph, columns)
                gliding = morph and batch.kind in ("line", "dots")
                renderer.data_source.data = columns | (
                    self._starts(batch, columns, before) if gliding else {}
                )
        self._columns = fresh
        self._renderers = {batch: self._renderers[batch] for batch in fresh}
        if not self._merging and any(isinstance(mark, Nodes) and mark.merges_to for mark in chart.marks):
            self._merging = [overlay("points", self._look, "merging")]
        if self._light:
            self._light.follow(chart, self.figure)
        self._arrange()

    def _arrange(self) -> None:
        order = sorted(self._renderers, key=lambda batch: (KINDS.index(batch.kind), batch.layer or 0))
        drawn = [renderer for batch in order for renderer in self._renderers[batch]]
        lit = self._light.renderers if self._light else []
        self.figure.renderers = [self._corners, *drawn, *self._merging, *lit]
        self._hover.renderers = [
            self._renderers[batch][0] for batch in order if "hover" in self._columns[batch]
        ]
        pickable = [batch for batch in order if (np.asarray(self._columns[batch].get("id", -1)) >= 0).any()]
        for tool in self._pickers:
            tool.renderers = [self._renderers[batch][0] for batch in pickable]
        shown = {renderer for group in self._renderers.values() for renderer in group}
        self.figure.toolbar.tools = [
            tool for tool in self.figure.toolbar.tools if tool.name != "heatmap" or tool.renderers[0] in shown
        ]

    def _add(self, batch: Batch, columns: Columns) -> list[Any]:
        source = models.ColumnDataSource(columns, selection_policy=self._policy)
        plain = {"data_source": source, "selection_glyph": None, "nonselection_glyph": None}
        view = models.CDSView(filter=self._all_rows)
        renderer = models.GlyphRenderer(glyph=glyph(batch.kind, self._look), view=view, **plain)
        recolour(renderer.glyph, columns)
        if batch.layer is not None:
            renderer.update(
                name="one-layer", tags=[batch.layer], visible=batch.layer == self._layer, syncable=False
            )
        if batch.kind == "heatmap":
            names = models.CustomJSHover(args={"source": source}, code=page_file("heatmap_hover.js"))
            hover = models.HoverTool(name="heatmap", renderers=[renderer], visible=False)
            hover.update(tooltips=HOVER.format("@image{cell}"), formatters={"@image": names})
            self.figure.add_tools(hover)
        if batch.kind not in ("line", "dots"):
            return [renderer]
        source.js_on_change("data", self._glide)
        view = models.CDSView(filter=self._current)
        return [
            renderer,
            models.GlyphRenderer(glyph=highlight(batch.kind), view=view, **plain),
        ]

    def _starts(self, batch: Batch, columns: Columns, before: tuple[Span, Span]) -> Columns:
        """The old points' places on the screen, in the new ranges' units."""
        old, starts = self._columns[batch], {}
        if len(old["x"]) != len(columns["x"]) or list(map(np.size, old["x"])) != list(
            map(np.size, columns["x"])
        ):
            return {}
        for side, name in enumerate("xy"):
            spans = before[side], self._ranges[side], self._shape[side][0]
            moved = [
                _carried(values, *spans) for values in (old[name] if batch.kind == "line" else [old[name]])
            ]
            starts[f"from_{name}"] = moved if batch.kind == "line" else moved[0]
        return starts

    def _frame(self, chart: Chart) -> Any:
        figure = models.Plot(
            name="picture" if chart.equal_aspect else "curves",
            sizing_mode="stretch_both",
            styles={"width": "100%", "height": "100%"},
            background_fill_color=None,
            border_fill_color=None,
            outline_line_color=None,
            min_border=4,
            min_border_right=10,
            toolbar_location=None,
            match_aspect=chart.equal_aspect,
            lod_threshold=None,
            context_menu=None,
        )
        for name, axis in (("x", chart.x), ("y", chart.y)):
            following = {"renderers": [self._corners], "range_padding": 0}
            span = models.DataRange1d(**following) if chart.equal_aspect else models.Range1d()
            scale = models.LogScale() if axis.log else models.LinearScale()
            figure.update(**{f"{name}_range": span, f"{name}_scale": scale})
        return figure

    def _set_ranges(self) -> None:
        self._corners.data_source.data = {"x": list(self._ranges[0]), "y": list(self._ranges[1])}
        for model, (start, end) in zip((self.figure.x_range, self.figure.y_range), self._ranges, strict=True):
            if isinstance(model, models.DataRange1d):
                model.flipped = bool(start > end)
            else:
                model.update(
                    start=float(start), end=float(end), reset_start=float(start), reset_end=float(end)
                )

    def _axis(self, axis: Axis, side: str) -> Any:
        if axis.hidden:
            return None
        ink, muted = self._look.colour(INK), self._look.colour(MUTED)
        model = (models.LogAxis if axis.log else models.LinearAxis)(
            axis_label_text_font=FONT,
            axis_label_text_font_size=f"{12 * self._look.scale}px",
            axis_label_text_font_style="normal",
            axis_label_text_color=ink,
            axis_label_standoff=3,
            major_label_text_font=FONT,
            major_label_text_font_size=f"{11 * self._look.scale}px",
            major_label_text_color=muted,
            axis_line_color=muted,
            major_tick_line_color=muted,
            major_tick_in=0,
            major_tick_out=4,
            minor_tick_line_color=None,
        )
        model.ticker.desired_num_ticks = 5
        if axis.whole and not axis.log:
            model.ticker.min_interval = 1
        if axis.log:
            model.formatter = models.CustomJSTickFormatter(code=page_file("log_labels.js"))
            model.ticker = models.CustomJSTicker(major_code=page_file("log_ticks.js"))
        elif max(map(abs, self._ranges[side == "left"])) >= LONG_NUMBER:
            model.formatter = models.CustomJSTickFormatter(code=SHORT_LABELS)
        if axis.ticks is not None:
            model.ticker = models.FixedTicker()
            model.major_label_policy = (
                models.NoOverlap(min_distance=1) if not axis.log else models.AllLabels()
            )
        self.figure.add_layout(model, side)
        lines = {"grid_line_color": ink, "grid_line_alpha": 0.08}
        self.figure.add_layout(models.Grid(axis=model, dimension=int(side == "left"), **lines))
        return model

    def _tools(self, chart: Chart, on_pick: Callable[[list[int]], None] | None, box: bool) -> list[Any]:
        # Inside the frame the toolbar takes the clicks under it, which only a round picture can spare.
        self.figure.update(toolbar_location="right", toolbar_inner=chart.equal_aspect)
        # A chart whose rows are picked by box keeps all its columns in view.
        along = {"dimensions": "height" if box else "both"}
        pan, wheel = models.PanTool(**along), models.WheelZoomTool(maintain_focus=False, **along)
        pickers = [models.TapTool(visible=False), models.LassoSelectTool(continuous=False)] if on_pick else []
        boxes = [models.BoxSelectTool(renderers=[])] if box else []
        self.figure.toolbar = models.Toolbar(
            tools=[pan, wheel, *pickers, *boxes, models.ResetTool(), self._hover],
            active_drag=boxes[0] if box else pan,
            # Elsewhere the wheel scrolls the page until the tool is switched on.
            active_scroll=wheel if chart.equal_aspect else None,
            logo=None,
            autohide=True,
            stylesheets=[":host(.bk-inner) { background-color: transparent; }"],
        )
        if on_pick:
            self.figure.on_event(events.SelectionGeometry, lambda event: self._picked(event, on_pick))
        return pickers

    def _picked(self, event: Any, on_pick: Callable[[list[int]], None]) -> None:
        if not event.final or event.geometry["type"] == "rect":
            return
        ids: list[int] = []
        for renderer in self._pickers[0].renderers:
            source = renderer.data_source
            ids += [int(source.data["id"][row]) for row in sorted(source.selected.indices)]
            source.selected.indices = []
        ids = [each for each in ids if each >= 0]
        # Of several marks under a click, the last is the one on top.
        on_pick(ids[-1:] if event.geometry["type"] == "point" else ids)


def _shape(chart: Chart) -> tuple[tuple[bool, ...], ...]:
    """What can't be changed in place."""
    return (
        *((axis.log, axis.hidden, axis.whole, axis.ticks is None) for axis in (chart.x, chart.y)),
        (chart.equal_aspect,),
    )


def _label(model: Any, axis: Axis, slanted: bool) -> None:
    if model is None:
        return
    # Bokeh reads a bare string between dollar signs as TeX.
    if not model.axis_label or model.axis_label.text != axis.label:
        model.axis_label = models.PlainText(axis.label)
    ticks = {float(place): str(text) for place, text in (axis.ticks or {}).items()}
    if ticks != {place: label.text for place, label in model.major_label_overrides.items()}:
        model.ticker.ticks = list(ticks)
        model.major_label_overrides = {place: models.PlainText(text) for place, text in ticks.items()}
        model.major_label_orientation = 0.6 if slanted and axis.crowded else "horizontal"


def _carried(values: Array, source: Span, target: Span, log: bool) -> Array:
    with np.errstate(all="ignore"):
        if log:
            return np.exp(_carried(np.log(values), tuple(np.log(source)), tuple(np.log(target)), log=False))
        return target[0] + (values - source[0]) * (target[1] - target[0]) / (source[1] - source[0])
