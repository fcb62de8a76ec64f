"""What every tab, and every section of one, is built from."""

import contextlib
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import panel as pn
import panel_material_ui as pmui
import param

from netloupe.charts.method import ChartMethod
from netloupe_explorer.session.state import State
from netloupe_explorer.shell.card import Card
from netloupe_explorer.shell.controls import PLACE
from netloupe_explorer.shell.icons import SLIDERS

WATCHED = [
    "study",
    "options",
    "layer",
    "selection",
    "colour_by",
    "pinned",
    "tab",
    "look",
    "loaded",
    "spotlight",
]
# Bokeh lets a layout shrink to the window's height, which makes the rows of a long tab overlap.
# Panel makes one as wide as its widgets would be in a single line, even if they wrap.
_FITTED = {"max-height": "none", "flex-shrink": "0", "min-width": "0"}


class View(param.Parameterized):
    """A subclass declares its options as params, builds its cards in `layout` and fills them in `refresh`.

    Options that hold plain values go into the URL and the project file under `key`; give one a negative
    `precedence` to keep it out. The Layer slider is hidden on a tab whose `uses_layer` is false, and
    the choice of scheme on one whose `uses_scheme` is false, which always shows the geometric layers.
    """

    tab: ClassVar[str]
    key: ClassVar[str]
    uses_layer: bool = True
    uses_scheme: ClassVar[bool] = True

    def __init__(self, state: State, **params: Any) -> None:
        super().__init__(**params)
        self.state = state
        self.cards: list[Card] = []
        self._own = [name for name in self.param if name != "name"]
        self._layout: pn.viewable.Viewable | None = None
        self._panel = stack()
        self._spotlit: list[Card] | None = None
        self._refresh_due = False
        self._take_options()
        state.param.watch(self._take_options, "options")
        state.param.watch(self._stop_if_closed, "tab")
        state.param.watch(self.request_refresh, WATCHED)
        if self._own:
            self.param.watch(self._give_options, self._own)

    def layout(self) -> pn.viewable.Viewable:
        """Build the widgets and cards. Called once."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Ask each card for what it should show now. Called, while the tab is open, after any change."""
        raise NotImplementedError

    def script(self) -> list[str]:
        """Lines of Python that give this view's numbers, from `nl` and `study`."""
        return []

    def __panel__(self) -> pn.viewable.Viewable:
        if self._layout is None:
            self._layout = self.layout()
            self._arrange()
            self.request_refresh()
        return self._panel

    def card(self, title: str, guide: str, **options: Any) -> Card:
        """A card of this view. `guide` says how to read it, with its formula."""
        self.cards.append(Card(self.state, title, guide, **options))
        return self.cards[-1]

    def chart_card(self, chart: ChartMethod[Any, ..., Any], *, hint: str = "", **options: Any) -> Card:
        """A card with the chart's own title and guide. `hint` says what a click on it does."""
        card = self.card(chart.title, f"{chart.guide} {hint}".strip(), **options)
        card.key = chart.name
        return card

    def request_refresh(self, *_: object) -> None:
        """Refresh once, after all of the present changes."""
        if not self._refresh_due:
            self._refresh_due = True
            self.state.soon(self._refresh_if_open)

    def _arrange(self) -> None:
        """The whole layout, or only the cards that a stop of the tour is about."""
        first = {card.key: card for card in reversed(self.cards)}
        cards = [first[key] for key in self.state.spotlight if key in first]
        if cards != self._spotlit:
            self._spotlit = cards
            # A plot can't be in two layouts, so the old one goes first.
            self._panel.clear()
            self._panel.append(_slide(cards) if cards else self._layout)

    def _refresh_if_open(self) -> None:
        self._refresh_due = False
        if self._layout is not None and self.state.study and self.state.tab == self.tab:
            self._arrange()
            self.refresh()
            for card in self.cards:
                self.state.soon(partial(self._restyle_if_open, card))

    def _restyle_if_open(self, card: Card) -> None:
        if self.state.tab == self.tab:
            card.restyle()

    def _stop_if_closed(self, *_: object) -> None:
        if self.state.tab != self.tab:
            for card in self.cards:
                card.suspend()

    def _saved(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self._own if (self.param[name].precedence or 0) >= 0}
        return {
            name: value
            for name, value in values.items()
            if _is_plain(value) and not isinstance(self.param[name], param.Event)
        }

    def _take_options(self, *_: object) -> None:
        chosen: Mapping[str, Any] = self.state.options.get(self.key, {})
        with param.parameterized.batch_call_watchers(self):
            for name in self._saved():
                # Options come from URLs and files too; param refuses those that don't fit.
                with contextlib.suppress(ValueError, TypeError):
                    setattr(self, name, chosen.get(name, type(self).param[name].default))

    def _give_options(self, *_: object) -> None:
        changed = {
            name: value for name, value in self._saved().items() if value != type(self).param[name].default
        }
        others = {key: values for key, values in self.state.options.items() if key != self.key}
        self.state.options = others | ({self.key: changed} if changed else {})
        self.request_refresh()


def _is_plain(value: object) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return value is None or isinstance(value, bool | int | float | str)


def filling(above: int, least: int = 340) -> str:
    """The height of a card that fills the window below `above` pixels of controls and headlines."""
    return f"max(100cqh - {above}px * var(--scale, 1), {least}px * var(--scale, 1))"


def grid(*cells: object, columns: int | str = 2, flows: bool = True) -> pn.Column:
    """Cards in equal columns, or in CSS columns such as "3fr 2fr".

    While presenting, they go two to a row if the grid `flows`.
    """
    widths = ["1fr"] * columns if isinstance(columns, int) else columns.split()
    template = " ".join(f"minmax(0, {width})" if width.endswith("fr") else width for width in widths)
    # The variables are set while presenting, and in a narrow window.
    display = "var(--flow, grid)" if flows else "grid"
    styles = {"display": display, "flex-flow": "row wrap", "gap": "8px", "align-items": "start"}
    styles["grid-template-columns"] = f"var(--one-column, {template})"
    layout = pn.Column(*cells, styles=styles | _FITTED, sizing_mode="stretch_width", margin=(0, 0, 8, 0))
    # Our `display` outranks the one by which Bokeh hides a layout.
    layout.stylesheets = layout.param.visible.rx.where([], [":host { display: none !important; }"])
    return layout


def _slide(cards: Sequence[Card]) -> pn.Column:
    """Plots side by side that fill the window, under a headline if there is one."""
    plots = sum(card.key != "headline" for card in cards)
    styles = {
        "display": "grid",
        "gap": "8px",
        "height": "calc(100cqh - 8px)",
        "grid-template": f"{'auto ' * (len(cards) - plots)}minmax(0, 1fr) / repeat({plots}, minmax(0, 1fr))",
        "--slide-height": "100%",
        "--unplaced": "auto",
    }
    return pn.Column(*cards, styles=styles | _FITTED, sizing_mode="stretch_width", margin=0)


def controls(*widgets: object, more: Sequence[object] = ()) -> pn.Row:
    """A row of widgets that wraps when the page is narrow. Those in `more` are behind a "More" button."""
    if more:
        toggle = pmui.Toggle(label="More", icon=SLIDERS, variant="outlined", **PLACE)
        folded = controls(*more)
        folded.param.update(visible=toggle.param.value, margin=0)
        widgets = *widgets, toggle, folded
    styles = {"flex-wrap": "wrap", "align-items": "center", "gap": "2px 4px"}
    return pn.Row(*widgets, styles=styles | _FITTED, sizing_mode="stretch_width", margin=(0, 0, 4, 0))


def stack(*parts: object) -> pn.Column:
    return pn.Column(*parts, styles=dict(_FITTED), sizing_mode="stretch_width", margin=0)
