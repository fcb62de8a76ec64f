"""One visitor's page: the sidebar, the header's actions and the tabs, around one state."""

import logging
import sys
import threading

import panel as pn
from panel.custom import Child, Children
from panel.io.resources import LOCAL_DIST

from netloupe.memory import release_memory
from netloupe_assets import page_file
from netloupe_explorer.opening import Opening
from netloupe_explorer.page_thread import PageThread
from netloupe_explorer.plots.palette import Look
from netloupe_explorer.start import Start
from netloupe_explorer.state import State
from netloupe_explorer.views.actions import Actions
from netloupe_explorer.views.component import Component
from netloupe_explorer.views.deck import Deck
from netloupe_explorer.views.finder import Finder
from netloupe_explorer.views.loader import Loader
from netloupe_explorer.views.sidebar import Choices
from netloupe_explorer.views.tour import Tour

# Bokeh warns of every change that was on its way to a tab as it closed.
logging.getLogger("bokeh.server.views.ws").setLevel(logging.ERROR)

# The page's thread takes turns with the computing ones, many times for each answer.
sys.setswitchinterval(0.001)

RELEASE_AFTER_SECONDS = 3
STYLES = page_file("page.css") + page_file("forms.css")
SCRIPTS = "\n".join(
    page_file(f"{name}.js")
    for name in (
        *("dom", "scrub", "upload", "receipt", "frame", "header", "tour", "deck", "pages", "caption"),
        *("loader", "table", "choices", "finder", "drop", "control", "button"),
    )
)

_release_due = threading.Lock()


class Frame(Component):
    """It never changes, because Panel walks all of a component's children whenever it does."""

    header = Child()
    sidebar = Children()
    main = Children()


def dashboard(start: Start | None = None) -> Frame:
    """Build the page for the current session. It opens on `start`, unless the address names something."""
    document = pn.state.curdoc
    query = {name: values[0].decode(errors="replace") for name, values in pn.state.session_args.items()}
    state = State(PageThread(document).soon)
    state.look, state.loaded = Look(dark=query.pop("theme", "") == "dark"), False
    document.template = page_file("page.html")
    document.template_variables.update(dark=state.look.dark, looks=[Look(), Look(dark=True)])
    document.template_variables.update(scripts=SCRIPTS, styles=STYLES)
    # Panel sets this only once the page is built, and until then points every stylesheet at its CDN.
    document.template_variables["dist_url"] = LOCAL_DIST
    opening = Opening(state, query, start)
    deck = Deck(state, on_token=opening.identify)
    opening.on_address = lambda address: setattr(deck, "query", address)
    tour = Tour(state)
    frame = Frame(
        header=Actions(state, deck, tour),
        sidebar=[Loader(state, start.receipt if start else None).__panel__(), Choices(state), Finder(state)],
        main=[tour, deck, deck.body],
        sizing_mode="stretch_both",
    )
    pn.state.onload(lambda: state.soon(lambda: setattr(state, "loaded", True)))
    pn.state.on_session_destroyed(lambda _: _leave(state))
    # The work waits until the HTML is on its way, and then runs while the browser loads its scripts.
    state.soon(opening.begin)
    return frame


def _leave(state: State) -> None:
    """Visitors who leave together cost one release, once their work has stopped and Panel has let go."""
    state.close()

    def release() -> None:
        _release_due.release()
        release_memory()

    if _release_due.acquire(blocking=False):
        timer = threading.Timer(RELEASE_AFTER_SECONDS, release)
        timer.daemon = True
        timer.start()
