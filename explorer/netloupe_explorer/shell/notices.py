"""Messages at the foot of the page, where they show on every tab and with the sidebar closed."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param

from netloupe_explorer.session.state import State
from netloupe_explorer.session.tasks import Task
from netloupe_explorer.shell.browser import Browser

FLOATING = {
    "position": "fixed",
    "z-index": "2000",
    "inset": "auto 0 20px",
    "align-items": "center",
    "pointer-events": "none",
}
ALERT = {
    "maxWidth": "min(46em, 90vw)",
    "pointerEvents": "auto",
    "boxShadow": 4,
    "color": "#fff",
    "&.MuiAlert-colorWarning": {"background": "#a84000"},
    "&.MuiAlert-colorInfo": {"background": "#0b66b3"},
    "& .MuiAlertTitle-root": {"fontWeight": 400, "overflowWrap": "anywhere", "margin": "1px 0 8px"},
}
# A problem this recent may be about the very network or tab that is opening.
RECENT_SECONDS = 5
CANCEL = {"color": "#fff", "borderColor": "#fff"}


class Notices(pn.viewable.Viewer):
    """A problem stays until it is closed, replaced, or left for another network or tab. News fades by itself.

    Work that belongs to no card, such as a download, shows its progress here, with Cancel.
    """

    def __init__(self, state: State, browser: Browser) -> None:
        super().__init__()
        self._state, self._browser = state, browser
        self._loop = asyncio.get_running_loop()
        self._problem, self._news = (
            pmui.Alert(
                severity=kind, variant="filled", closeable=True, visible=False, sx=ALERT, align="center"
            )
            for kind in ("warning", "info")
        )
        self._tasks: set[Task] = set()
        cancel = pmui.Button(label="Cancel", variant="outlined", sx=CANCEL, margin=0, on_click=self._cancel)
        self._working = pmui.Alert(
            objects=[cancel], severity="info", variant="filled", visible=False, sx=ALERT, align="center"
        )
        self._notified_at = 0.0
        state.param.watch(self._move_on, ["study", "tab"])
        state.notify, state.inform = self.notify, self.inform
        state.work, state.download = self.work, self.download

    def __panel__(self) -> pn.Column:
        alerts = self._working, self._news, self._problem
        return pn.Column(*alerts, styles=FLOATING, margin=0, sizing_mode="stretch_width")

    def notify(self, text: str) -> None:
        _say(self._news, "")
        _say(self._problem, text)
        self._notified_at = self._loop.time()

    def inform(self, text: str) -> None:
        def fade() -> None:
            if self._news.title == text:
                _say(self._news, "")

        _say(self._news, text)
        self._loop.call_later(3 + 0.06 * len(text), self._state.soon, fade)

    def work(self, words: str, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        def report(fraction: float, message: str, _: object) -> None:
            _say(self._working, f"{words}: {message} ({fraction:.0%})")

        def finish(then: Callable[[Any], None], outcome: object) -> None:
            self._tasks.discard(task)
            if not self._tasks:
                _say(self._working, "")
            then(outcome)

        self._tasks.add(task := self._state.task())
        task.start(work, partial(finish, done), partial(finish, self.notify), report)

    def download(self, name: str, make: Callable[[], bytes]) -> None:
        self.work(f"Making {name}", make, partial(self._browser.save, name))

    def _move_on(self, *events: param.parameterized.Event) -> None:
        opening = any(event.old is None for event in events)
        if not opening and self._loop.time() > self._notified_at + RECENT_SECONDS:
            _say(self._problem, "")

    def _cancel(self, *_: object) -> None:
        while self._tasks:
            self._tasks.pop().cancel()
        _say(self._working, "")


def _say(alert: pmui.Alert, text: str) -> None:
    """An alert's title is plain text, where its body would be Markdown."""
    alert.param.update(title=text, visible=bool(text), closed=False)
