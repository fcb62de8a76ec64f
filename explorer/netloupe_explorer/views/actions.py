"""The header: the tour, presentation mode, and taking results away."""

import re
from html import escape
from typing import Any

import panel as pn
import panel_material_ui as pmui

from netloupe import io
from netloupe.network import Network
from netloupe.progress import Progress
from netloupe_explorer.script import python_script
from netloupe_explorer.state import State
from netloupe_explorer.views.deck import Deck
from netloupe_explorer.views.tour import Tour

BUTTON = {"variant": "text", "sx": {"color": "#fff"}, "margin": (0, 4), "align": "center"}
LAYER_FORMATS = {"This layer as GraphML": "graphml", "This layer as GEXF": "gexf", "This layer as CSV": "zip"}


def layer_bytes(network: Network, suffix: str, progress: Progress) -> bytes:
    """As CSV, a layer needs a second table for its coordinates and members."""
    if suffix == "zip":
        return io.tables_bytes(network, progress=progress)
    return io.network_bytes(network, suffix, progress=progress)


class Actions(pn.viewable.Viewer):
    def __init__(self, state: State, deck: Deck, tour: Tour) -> None:
        super().__init__()
        self._state, self._deck, self._tour = state, deck, tour
        self._exports = {
            "Save project": self._save_project,
            "Handout (HTML)": self._handout,
            "Copy as Python": self._copy_python,
        }
        self._title = pn.pane.HTML(align="center", sizing_mode="stretch_width", styles={"font-size": "15px"})
        self._code = pn.pane.HTML(sizing_mode="stretch_width")
        self._dialog = pmui.Dialog(
            self._code, title="Python for this view", close_on_click=True, show_close_button=True
        )
        self._dialog.param.update(width_option="md", width=0, sizing_mode="fixed", height=0)
        state.param.watch(self._show_title, ["title", "pinned"])

    def __panel__(self) -> pn.viewable.Viewable:
        state = self._state
        tour = pmui.Button(label="Tour", on_click=lambda _: setattr(self._tour, "step", 0), **BUTTON)
        present = pmui.Button(
            label="Present", on_click=lambda _: setattr(state, "presenting", not state.presenting), **BUTTON
        )
        state.param.watch(
            lambda event: setattr(present, "label", "Stop presenting" if event.new else "Present"),
            "presenting",
        )
        items = [{"label": label} for label in [*self._exports, *LAYER_FORMATS]]
        export = pmui.MenuButton(label="Export", items=items, on_click=self._export, **BUTTON)
        return pn.Row(
            self._title, tour, present, export, self._dialog, styles={"flex": "1", "width": "100%"}, margin=0
        )

    @property
    def _stem(self) -> str:
        return re.sub(r"\W+", "-", re.sub(r"\.\w+$", "", self._state.title).lower()).strip("-") or "network"

    def _show_title(self, *_: object) -> None:
        state = self._state
        text = state.title + (f" · pinned: {state.pinned[0]}" if state.pinned else "")
        style = "white-space: nowrap; overflow: hidden; text-overflow: ellipsis; max-width: 50vw; color: #fff"
        self._title.param.update(object=f'<div style="{style}">{escape(text)}</div>', disable_math=True)

    def _export(self, item: Any) -> None:
        if not self._state.study:
            return
        if item["label"] in LAYER_FORMATS:
            self._save_layer(LAYER_FORMATS[item["label"]])
        else:
            self._exports[item["label"]]()

    def _save_project(self) -> None:
        study, title, view = self._state.study, self._state.title, self._state.view()

        def make(progress: Progress) -> bytes:
            from netloupe.project import project_bytes

            return project_bytes(study, title=title, view=view, progress=progress)

        self._state.download(f"{self._stem}.netloupe", make)

    def _handout(self) -> None:
        study, title, colour_by = self._state.study, self._state.title, self._state.colour_by

        def make(progress: Progress) -> bytes:
            from netloupe_explorer.report import report_html

            return report_html(study, title=title, colour_by=colour_by, progress=progress).encode()

        self._state.download(f"{self._stem}.html", make)

    def _save_layer(self, suffix: str) -> None:
        study, layer = self._state.study, self._state.layer

        def make(progress: Progress) -> bytes:
            network = study.layer_network(layer, progress=progress)
            return layer_bytes(network, suffix, progress)

        self._state.download(f"{self._stem}-layer-{layer}.{suffix}", make)

    def _copy_python(self) -> None:
        view = self._deck.open_view
        code = python_script(self._state, view.script() if view else [], f"{self._stem}.netloupe")
        self._code.param.update(
            object=f'<pre style="white-space: pre-wrap">{escape(code)}</pre>', disable_math=True
        )
        self._dialog.open = True
        self._deck.copy(code)
