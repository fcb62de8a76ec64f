"""A card's table."""

from collections.abc import Callable
from html import escape

import pandas as pd
import panel as pn

from netloupe.charts.text import cell_text
from netloupe_assets import page_file
from netloupe_explorer.render.html import MOST_ROWS

WRAP_AT = 40
SHORT = 16
LETTER_PIXELS = 8


def tabulator(on_pick: Callable[[list[int]], None] | None) -> pn.widgets.Tabulator:
    """An empty table that fills its card. `on_pick` gets the position of a clicked row."""
    widget = pn.widgets.Tabulator(
        disabled=True,
        selectable=False,
        sortable=False,
        show_index=False,
        pagination=None,
        layout="fit_columns",
        theme="simple",
        sizing_mode="stretch_both",
        margin=0,
        css_classes=["pickable"] if on_pick else [],
        stylesheets=[page_file("table.css")],
    )
    if on_pick:
        widget.on_click(lambda event: on_pick([event.row]))
    return widget


def fill(widget: pn.widgets.Tabulator, table: pd.DataFrame) -> None:
    """Show the first rows as text. Fields are numbered, since Tabulator reads a dot in a name as a path."""
    fields = [f"column_{number}" for number in range(table.shape[1])]
    rows = [list(map(cell_text, row)) for row in table.head(MOST_ROWS).itertuples(index=False)]
    texts = pd.DataFrame(rows, columns=fields, dtype=object)
    headings = dict(zip(fields, map(cell_text, table.columns), strict=True))
    sides = {
        field: "right" if kind.kind in "iuf" else "left"
        for field, kind in zip(fields, table.dtypes, strict=True)
    }
    # Each column's share of the width follows its longest text, up to the length at which that wraps.
    lengths = {field: min(max(map(len, [headings[field], *texts[field]])), WRAP_AT) + 3 for field in fields}
    widths: dict[str, int | str] = {
        field: f"{100 * length // sum(lengths.values())}%" for field, length in lengths.items()
    }
    # Beside long texts, a share could be too narrow for a number or a one-word heading.
    if any(lengths[field] > SHORT and sides[field] == "left" for field in fields):
        widths = {
            field: LETTER_PIXELS * length
            for field, length in lengths.items()
            if length <= SHORT or sides[field] == "right"
        }
    widget.param.update(
        value=texts,
        # Titles are HTML, while the "textarea" formatter escapes its cells and wraps them.
        titles={field: escape(heading) for field, heading in headings.items()},
        formatters={field: {"type": "textarea"} for field in fields},
        widths=widths,
        text_align=sides,
        header_align=sides,
    )
