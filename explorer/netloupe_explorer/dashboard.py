"""One visitor's page: the sidebar, the header's actions and the tabs, around one state."""

import logging
import sys
from dataclasses import replace

import panel as pn
import panel_material_ui as pmui
from bokeh.themes import Theme
from panel.io.resources import LOCAL_DIST
from panel.util import edit_readonly

from netloupe_explorer.opening import Opening
from netloupe_explorer.page_thread import PageThread
from netloupe_explorer.plots.palette import INK, MUTED, Look
from netloupe_explorer.start import Start
from netloupe_explorer.state import State
from netloupe_explorer.views.actions import Actions
from netloupe_explorer.views.deck import Deck
from netloupe_explorer.views.loader import Loader
from netloupe_explorer.views.sidebar import Sidebar
from netloupe_explorer.views.tour import Tour

# Bokeh warns of every change that was on its way to a tab as it closed.
logging.getLogger("bokeh.server.views.ws").setLevel(logging.ERROR)

# The page's thread takes turns with the computing ones, many times for each answer.
sys.setswitchinterval(0.001)

PRESENTATION_SCALE = 1.3
THEME = {
    name: {
        "palette": {"primary": {"main": Look(dark=name == "dark").accent}},
        "typography": {"fontSize": 12.5, "button": {"textTransform": "none"}},
        "components": {
            "MuiToggleButton": {"styleOverrides": {"root": {"whiteSpace": "nowrap", "padding": "4px 10px"}}}
        },
    }
    for name in ("light", "dark")
}
COMPACT = {
    "& .MuiToolbar-root": {"minHeight": "48px"},
    "& .header": {"background": "#17324d", "color": "#fff"},
}


def dashboard(start: Start | None = None) -> pmui.Page:
    """Build the page for the current session. It opens on `start`, unless the address names something."""
    document = pn.state.curdoc
    # Naming these types keeps the page from restyling, model by model, plots that are styled already.
    document.theme = Theme(json={"attrs": {"Axis": {}, "Grid": {}, "Plot": {}}})
    # Panel sets this only once the page is built, and until then points every stylesheet at its CDN.
    document.template_variables["dist_url"] = LOCAL_DIST
    state = State(PageThread(document).soon)
    query = {name: values[0].decode(errors="replace") for name, values in pn.state.session_args.items()}
    opening = Opening(state, query, start)
    deck = Deck(state, on_token=opening.identify)
    opening.on_address = lambda address: setattr(deck, "query", address)
    tour = Tour(state)
    page = pmui.Page(
        title="netloupe",
        header=[Actions(state, deck, tour).__panel__()],
        sidebar=[Loader(state, start.receipt if start else None).__panel__(), Sidebar(state).__panel__()],
        main=[pn.Column(tour, deck, deck.body, sizing_mode="stretch_both", margin=0)],
        sidebar_width=280,
        sidebar_resizable=False,
        busy_indicator=None,
        theme_config=THEME,
    )

    # The page follows the whole server's busy flag, and Panel walks all its models at every flip.
    with edit_readonly(page):
        page.busy = False

    def restyle(*_: object) -> None:
        look = state.look = replace(state.look, dark=page.dark_theme)
        colours = {"ink": look.colour(INK), "muted": look.colour(MUTED), "paper": look.paper}
        colours |= {"line": "#8884", "accent": look.accent}
        page.sx = COMPACT | {f"--{name}": colour for name, colour in colours.items()}

    def present(*_: object) -> None:
        page.sidebar_open = not state.presenting
        state.look = replace(state.look, scale=PRESENTATION_SCALE if state.presenting else 1)

    restyle()
    page.param.watch(restyle, "dark_theme")
    state.param.watch(present, "presenting")
    pn.state.on_session_destroyed(lambda _: state.close())
    opening.begin()
    return page
