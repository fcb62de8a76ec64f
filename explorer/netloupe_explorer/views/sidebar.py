"""The choices that hold for every tab: colour, selection, the pinned network, r and the seed."""

import panel as pn
import panel_material_ui as pmui

from netloupe_explorer.plots.colouring import choices
from netloupe_explorer.state import State
from netloupe_explorer.views.base import stack
from netloupe_explorer.views.finder import Finder

FIELD = {"size": "small", "sizing_mode": "stretch_width", "margin": (8, 10)}


class Sidebar(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._following = False
        self._colour = pmui.Select(label="Colour by", **FIELD)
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
        self._colour.param.watch(self._changed, "value")
        for widget in self._settings.values():
            widget.param.watch(self._changed, "value")
        state.param.watch(self._follow, ["study", "colour_by", "pinned"])

    def __panel__(self) -> pn.viewable.Viewable:
        r, seed, angle_rule = self._settings.values()
        advanced = pmui.Details(
            angle_rule, title="Advanced", collapsed=True, sizing_mode="stretch_width", margin=(6, 10)
        )
        numbers = pn.Row(r, seed, sizing_mode="stretch_width")
        return stack(self._colour, Finder(self._state), numbers, self._pin, advanced)

    def _follow(self, *_: object) -> None:
        state = self._state
        options = choices(state.study.network, state.colour_by)
        if state.colour_by not in options.values():
            state.colour_by = "degree"
        self._following = True
        try:
            self._colour.param.update(options=options, value=state.colour_by)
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
            self._state.colour_by = self._colour.value
            self._state.configure(**values)

    def _toggle_pin(self, *_: object) -> None:
        state = self._state
        state.pinned = None if state.pinned else (state.title, state.study)
        if state.pinned:
            state.notify(
                f"Pinned {state.title}. Open another network, and its curves are drawn beside this one's."
            )
