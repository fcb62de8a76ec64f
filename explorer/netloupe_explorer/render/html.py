"""Legends and tables as HTML, with all text escaped. `page.css` styles them."""

from html import escape

import pandas as pd

from netloupe.charts.chart import Area, Boxes, Chart, Line, Mark, Points, Segments
from netloupe.charts.palette import Look, Scale
from netloupe.charts.text import cell_text

MOST_ROWS = 300


def legend_html(chart: Chart, look: Look) -> str:
    keys = (_key(label + _first_layer(chart, label), mark, look) for label, mark in chart.legend().items())
    return "".join([*map(_bar, chart.colour_bars()), *keys])


def table_html(table: pd.DataFrame) -> str:
    numeric = [' class="number"' if kind.kind in "iuf" else "" for kind in table.dtypes]

    def cells(tag: str, values: tuple[object, ...]) -> str:
        return "".join(
            f'<{tag}{align} dir="auto">{escape(cell_text(value))}</{tag}>'
            for align, value in zip(numeric, values, strict=True)
        )

    shown = table.head(MOST_ROWS).itertuples(index=False)
    rows = "".join(f'<tr data-row="{row}">{cells("td", values)}</tr>' for row, values in enumerate(shown))
    more = f"<p>The first {MOST_ROWS} of {len(table):,} rows. The CSV has all.</p>" * (len(table) > MOST_ROWS)
    heading = cells("th", tuple(table.columns))
    return f"<table><thead><tr>{heading}</tr></thead><tbody>{rows}</tbody></table>{more}"


def _first_layer(chart: Chart, label: str) -> str:
    """One legend serves every layer on the slider, so it says when a band is not drawn from the start."""
    marks = [mark for mark in chart.marks if mark.label == label]
    if not all(isinstance(mark, Area) for mark in marks):
        return ""
    first = min((mark.layer or 0 for mark in marks), default=0)
    return f", from layer {first}" if first > 0 else ""


def _key(label: str, mark: Mark, look: Look) -> str:
    shape = "circle"
    if isinstance(mark, Line) and mark.width:
        shape = f"line {mark.dash}"
    elif isinstance(mark, Points):
        shape = mark.marker
    elif isinstance(mark, Area | Boxes):
        shape = "square"
    elif isinstance(mark, Segments):
        shape = "line solid"
    style = escape(f"color: {look.colour(str(mark.colour))}; opacity: {max(mark.alpha, 0.35):.2f}")
    return f'<span class="key"><i class="{shape}" style="{style}"></i><bdi>{escape(label)}</bdi></span>'


def _bar(scale: Scale) -> str:
    stops = escape(", ".join(scale.palette[:: max(1, len(scale.palette) // 12)]))
    bar = f'<i class="bar" style="background: linear-gradient(to right, {stops})"></i>'
    low, high = (
        f"{value:,.0f}" if abs(value) >= 100 else f"{value:.2g}" for value in (scale.low, scale.high)
    )
    return f'<span class="key"><bdi>{escape(scale.label)}</bdi> {low}{bar}{high}</span>'
