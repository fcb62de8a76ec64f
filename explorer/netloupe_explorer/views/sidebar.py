"""The choices that hold for every tab: colour, r, the seed, the selection and the pinned network."""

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


class Choices(Component):
    colourings = param.List()
    colour_by = param.String()
    r = param.Integer(2)
    seed = param.Integer(0)

    _esm = script("choices.js")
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
        colourings = [list(choice) for choice in offered.items()]
        self.param.update(colourings=colourings, colour_by=state.colour_by, **state.lasting_settings())

    def _handle_msg(self, message: Any) -> None:
        match message:
            case {"name": "colour_by", "value": str(key)} if self._state.study:
                self._state.colour_by = key
            case {"name": "r" | "seed" as name, "value": int(value)} if self._state.study:
                self._state.configure(**{name: value})


class Sidebar(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        rules = {"Weighted mean": "mean", "Power mean (paper)": "power"}
        self._angle_rule = pmui.Select(label="A supernode's angle", options=rules, **FIELD)
        self._pin = pmui.Button(
            label="Pin to compare", variant="outlined", on_click=self._toggle_pin, **FIELD
        )
        self._angle_rule.param.watch(self._choose_rule, "value")
        state.param.watch(self._follow, ["study", "pinned"])

    def __panel__(self) -> pn.viewable.Viewable:
        advanced = pmui.Details(
            self._angle_rule, title="Advanced", collapsed=True, sizing_mode="stretch_width", margin=(6, 10)
        )
        return stack(Choices(self._state), Finder(self._state), self._pin, advanced)

    def _follow(self, *_: object) -> None:
        self._angle_rule.value = self._state.study.settings.angle_rule
        self._pin.label = "Unpin" if self._state.pinned else "Pin to compare"

    def _choose_rule(self, event: Any) -> None:
        if self._state.study:
            self._state.configure(angle_rule=event.new)

    def _toggle_pin(self, *_: object) -> None:
        state = self._state
        state.pinned = None if state.pinned else (state.title, state.study)
        if state.pinned:
            state.notify(
                f"Pinned {state.title}. Open another network, and its curves are drawn beside this one's."
            )
