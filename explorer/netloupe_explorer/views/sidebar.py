"""The choices that hold for every tab: colour, selection, the pinned network, r and the seed."""

from typing import Any, ClassVar

import panel as pn
import panel_material_ui as pmui
import param

from netloupe_assets import page_file
from netloupe_explorer.plots.colouring import choices
from netloupe_explorer.state import State
from netloupe_explorer.views.base import stack
from netloupe_explorer.views.component import Component, script
from netloupe_explorer.views.finder import Finder

FIELD = {"size": "small", "sizing_mode": "stretch_width", "margin": (8, 10)}


class ColourBy(Component):
    choices = param.List()
    chosen = param.String()

    _esm = script("colour_by.js")
    _stylesheets: ClassVar[list[str]] = [page_file("page.css"), page_file("loader.css")]

    def __init__(self, state: State) -> None:
        super().__init__(sizing_mode="stretch_width", margin=(0, 10, 4, 10))
        self._state = state
        state.param.watch(self._follow, ["study", "colour_by"])

    def _follow(self, *_: object) -> None:
        state = self._state
        offered = choices(state.study.network, state.colour_by)
        if state.colour_by not in offered.values():
            state.colour_by = "degree"
        self.param.update(choices=[list(choice) for choice in offered.items()], chosen=state.colour_by)

    def _handle_msg(self, message: Any) -> None:
        if any(key == message.get("key") for _, key in self.choices):
            self._state.colour_by = message["key"]


class Sidebar(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._following = False
        self._colour = ColourBy(state)
        self._settings = {
            "r": pmui.IntInput(label="Block size r", start=2, value=2, **FIELD),
            "seed": pmui.IntInput(label="Seed", start=0, value=0, **FIELD),
            "angle_rule": pmui.Select(
                label="A supernode's angle",
                options={"Weighted mean": "mean", "Power mean (paper)": "power"},
                **FIELD,
            ),
        }
        self._pin = pmui.Button(
            label="Pin to compare", variant="outlined", on_click=self._toggle_pin, **FIELD
        )
        for widget in self._settings.values():
            widget.param.watch(self._changed, "value")
        state.param.watch(self._follow, ["study", "pinned"])

    def __panel__(self) -> pn.viewable.Viewable:
        r, seed, angle_rule = self._settings.values()
        advanced = pmui.Details(
            angle_rule, title="Advanced", collapsed=True, sizing_mode="stretch_width", margin=(6, 10)
        )
        numbers = pn.Row(r, seed, sizing_mode="stretch_width")
        return stack(self._colour, Finder(self._state), numbers, self._pin, advanced)

    def _follow(self, *_: object) -> None:
        state = self._state
        self._following = True
        try:
            for name, widget in self._settings.items():
                widget.value = getattr(state.study.settings, name)
        finally:
            self._following = False
        self._pin.label = "Unpin" if state.pinned else "Pin to compare"

    def _changed(self, *_: object) -> None:
        if not self._following and self._state.study:
            values = {
                name: widget.value for name, widget in self._settings.items() if widget.value is not None
            }
            self._state.configure(**values)

    def _toggle_pin(self, *_: object) -> None:
        state = self._state
        state.pinned = None if state.pinned else (state.title, state.study)
        if state.pinned:
            state.notify(
                f"Pinned {state.title}. Open another network, and its curves are drawn beside this one's."
            )
