"""The dashboard in a notebook."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import panel as pn
import param
from bokeh.settings import settings
from panel.custom import JSComponent
from panel_material_ui.base import BUNDLE_PATH, CDN_DIST

from netloupe.study import Study
from netloupe_assets import page_file
from netloupe_explorer.dashboard import EXTENSIONS, Unstyled
from netloupe_explorer.session.start import Start
from netloupe_explorer.session.visit import Visit

if TYPE_CHECKING:
    from netloupe.core.network import NetworkLike


class Arrival(JSComponent):
    """Tells the kernel when the browser has shown a cell's output."""

    shown = param.Boolean(False)

    _esm = page_file("arrival.js")


class Explorer(pn.viewable.Viewer):
    """A dashboard that a notebook shows as a cell's output."""

    def __init__(self, start: Start, height: int) -> None:
        super().__init__()
        self._start, self._height = start, height
        self._visits: list[Visit] = []

    def __panel__(self) -> pn.viewable.Viewable:
        arrival = Arrival(margin=0)
        frame = pn.Column(arrival, height=self._height, sizing_mode="stretch_width", margin=0)
        arrival.param.watch(lambda _: frame.append(self._page()), "shown")
        return frame

    def stop(self) -> None:
        """Stop the dashboard's work. What it shows stays as it is."""
        while self._visits:
            self._visits.pop().close()

    def _page(self) -> pn.viewable.Viewable:
        """It comes after the cell's first output, which ignores `_send_scripts` and is saved."""
        self._visits.append(visit := Visit(None, {}, self._start, height=self._height, design=Unstyled))
        return visit.page


def explore(graph: NetworkLike | Study, *, title: str = "Network", height: int = 760) -> Explorer:
    """Open the dashboard on a network or a study, in a notebook.

    It talks to the kernel through the notebook's own connection, so it opens no port, and works where the
    kernel is on another machine.

    Parameters
    ----------
    graph : Network, networkx graph or Study
        What to show. A study keeps its settings and coordinates.
    title : str
        The network's name in the header.
    height : int
        The dashboard's height in pixels.

    Returns
    -------
    Explorer
        Make it a cell's last value to show it. Its ``stop()`` ends its work.
    """
    study = graph if isinstance(graph, Study) else Study(graph)
    _send_scripts()
    return Explorer(Start(study, title), height)


def _send_scripts() -> None:
    """Put the page's scripts into the cell's output, so that it works offline.

    Every Material widget would carry its own copy of their 1.4 MB script, which overwhelms the notebook's
    connection. So the widgets name it by its public address, and the browser is given it once, for that.
    """
    from IPython.display import display_javascript

    pn.extension(*EXTENSIONS, inline=True)
    settings.resources = "cdn"
    arguments = json.dumps([CDN_DIST, BUNDLE_PATH.read_text(encoding="utf-8")])
    display_javascript(f"{page_file('provide.js')}provideModule(...{arguments})", raw=True)
