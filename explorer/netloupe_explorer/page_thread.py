"""Running callbacks where they may change a visitor's page."""

import asyncio
import contextlib
import queue
from collections.abc import Callable, Iterator
from typing import Any

import panel as pn
from panel.io import document as writing
from panel.io.state import set_curdoc

LONGEST_REST_SECONDS = 0.1
RESEND_SECONDS = 0.1


class PageThread:
    """Callbacks from any thread run in order, under the document's lock."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self._due: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._ready = self._closed = False
        self._rest_until = 0.0
        self._loop = asyncio.get_running_loop()
        with set_curdoc(document):
            pn.state.onload(self._loaded)
            pn.state.on_session_destroyed(self._close)

    def soon(self, callback: Callable[[], None]) -> None:
        if self._closed:
            return
        self._due.put(callback)
        # Asked from another thread while the document is held, Bokeh can lose a callback.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._wake)

    async def run_while(self, busy: Callable[[], bool], seconds: float) -> None:
        """For a caller that holds the document's lock, before the browser has the page."""
        deadline = self._loop.time() + seconds
        while (busy() or not self._due.empty()) and self._loop.time() < deadline:
            if self._due.empty():
                await asyncio.sleep(0.003)
            else:
                self._run(self._due.get())

    def _loaded(self) -> None:
        self._ready = True
        self._wake()

    def _close(self, _: object) -> None:
        """Panel keeps one closed document for good, whose queued work and unsent models hold user data."""
        self._closed, self._due = True, queue.SimpleQueue()
        self._document.models.flush_synced()

    def _wake(self) -> None:
        # A browser that is still building the page would miss changes.
        # Once the visitor has left, the document takes no more callbacks.
        if self._ready:
            with contextlib.suppress(AttributeError, RuntimeError):
                self._document.add_next_tick_callback(self._run_next)

    def _run_next(self) -> None:
        if self._due.empty():
            return
        began = self._loop.time()
        if began < self._rest_until:
            self._loop.call_at(self._rest_until, self._wake)
            return
        callback = self._due.get()
        if not self._due.empty():
            self._wake()
        try:
            self._run(callback)
        finally:
            # After slow work the browser's messages get a turn, since they may make the queued work needless.
            now = self._loop.time()
            self._rest_until = now + min((now - began) / 2, LONGEST_REST_SECONDS)

    def _run(self, callback: Callable[[], None]) -> None:
        with self.changing():
            callback()
        self._loop.call_later(RESEND_SECONDS, self._send_stranded)

    def _send_stranded(self) -> None:
        """A message that Panel queues just as it finishes sending another would wait for the next one."""
        document = self._document
        if not self._closed and document in writing._WRITE_MSGS:
            if document not in writing._WRITE_BLOCK:
                writing._WRITE_BLOCK[document] = True
                writing._dispatch_write_task(document, writing._dispatch_msgs, document)
            self._loop.call_later(RESEND_SECONDS, self._send_stranded)

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """The changes made inside go as one message, or as none while the browser has yet to get the page.

        Bokeh would send each by itself, and list all the page's models for each.
        """
        with set_curdoc(self._document), pn.io.hold(self._document):
            yield
