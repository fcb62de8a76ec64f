"""One visitor's page: the sidebar, the header and the tabs, around one state."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any
from weakref import WeakSet

import pandas as pd
import panel as pn
import panel_material_ui as pmui
import param
from bokeh.document import Document
from bokeh.models import ColumnDataSource
from panel.util import edit_readonly

from netloupe.charts.palette import Look
from netloupe.core.memory import release_memory
from netloupe_explorer.loader.panel import Loader
from netloupe_explorer.session.opening import Opening
from netloupe_explorer.session.page_thread import PageThread
from netloupe_explorer.session.start import Start
from netloupe_explorer.session.state import State
from netloupe_explorer.shell.actions import Actions
from netloupe_explorer.shell.browser import Browser
from netloupe_explorer.shell.deck import Deck
from netloupe_explorer.shell.finder import Finder
from netloupe_explorer.shell.notices import Notices
from netloupe_explorer.shell.sidebar import Choices
from netloupe_explorer.shell.theme import PRESENTATION_SCALE, page_styles, theme_config
from netloupe_explorer.shell.tour import Tour

NARROW_WINDOW = 1080
RELEASE_PAUSES = (2, 4, 8, 16, 32)

_gone: WeakSet[State] = WeakSet()
_releasing = threading.Lock()

# This makes Bokeh import narwhals now. Later, scikit-learn may import it on another thread at the same
# moment, and the two imports deadlock.
ColumnDataSource.from_df(pd.DataFrame())


class Visit:
    """`page` opens on `start`, or on what `query` names. In a notebook, `document` is None."""

    def __init__(
        self, document: Document | None, query: Mapping[str, str], start: Start | None, **layout: Any
    ) -> None:
        self._thread = thread = PageThread(document)
        self.state = state = State(thread.soon)
        state.look, state.loaded = Look(dark=pn.config.theme == "dark"), False
        self._browser = browser = Browser(margin=0)
        notices = Notices(state, browser)
        opening = Opening(state, query, start, embedded=thread.embedded)
        loader = Loader(state, opening)
        tour = Tour(state)
        deck = Deck(state, thread, tour.__panel__())
        self._actions = Actions(state, deck, tour, browser)
        self.page = pmui.Page(
            title="netloupe",
            site_url="",
            header=[self._actions],
            sidebar=[loader, Choices(state), Finder(state)],
            main=[
                pn.Column(
                    deck,
                    notices,
                    browser,
                    opening.link,
                    loader.overlay,
                    self._actions.dialog,
                    sizing_mode="stretch_both",
                    margin=0,
                )
            ],
            sidebar_width=280,
            sidebar_resizable=False,
            theme_config=theme_config(),
            sx=page_styles(),
            **layout,
        )
        # Cards show their own progress. The page's would have Panel walk every model twice for each event.
        with edit_readonly(self.page):
            self.page.busy = False
        self.page.param.watch(self._restyle, "dark_theme")
        self._actions.param.watch(self._restyle, "presenting")
        self._actions.param.watch(self._place_sidebar, "presenting")
        browser.param.watch(self._follow_width, "window_width")
        self.on_leaving: Callable[[], None] = lambda: None
        thread.on_absence, thread.on_failure = self._stop_work, notices.notify
        thread.pulse = lambda: setattr(browser, "pulse", browser.pulse + 1)
        if thread.embedded:
            browser.param.watch(lambda _: self._begin(), "window_width")
        else:
            pn.state.onload(self._begin)
            pn.state.on_session_destroyed(lambda _: self.close())
        opening.begin()

    def close(self) -> None:
        """Stop the visitor's work, and give its memory back."""
        self._thread.close()
        self._stop_work()
        _gone.add(self.state)
        if _releasing.acquire(blocking=False):
            threading.Thread(target=_release, name="netloupe-release", daemon=True).start()

    def _stop_work(self) -> None:
        self.state.close()
        self.on_leaving()

    def _begin(self) -> None:
        self.state.soon(lambda: setattr(self.state, "loaded", True))
        self._thread.begin()

    def _restyle(self, *_: object) -> None:
        scale = PRESENTATION_SCALE if self._actions.presenting else 1
        self.state.look = replace(self.state.look, dark=self.page.dark_theme, scale=scale)
        self.page.sx = page_styles(presenting=self._actions.presenting)

    def _follow_width(self, event: param.parameterized.Event) -> None:
        """Only a change between wide and narrow overrules the visitor's own choice of sidebar."""
        if not event.old or (event.old > NARROW_WINDOW) != (event.new > NARROW_WINDOW):
            self.state.soon(self._place_sidebar)

    def _place_sidebar(self, *_: object) -> None:
        self.page.sidebar_open = not self._actions.presenting and self._browser.window_width > NARROW_WINDOW


def _release() -> None:
    """Visitors who leave together share this. One whose work is slow to stop is freed at a later try."""
    for pause in RELEASE_PAUSES:
        time.sleep(pause)
        release_memory()
        if not _gone:
            break
    _releasing.release()
