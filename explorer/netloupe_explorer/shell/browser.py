"""Errands that only the browser can run."""

from typing import ClassVar
from uuid import uuid4

import param
from panel.custom import JSComponent

from netloupe_assets import page_file

STYLES = """
h1 { position: fixed; width: 1px; height: 1px; margin: 0; overflow: hidden; clip-path: inset(50%); }
.lost { position: fixed; z-index: 3000; inset: 0 0 auto; box-sizing: border-box; min-height: 48px; margin: 0;
  padding: 14px 24px; font: 15px Roboto, sans-serif; text-align: center; color: #fff; background: #b3261e; }
"""


class Browser(JSComponent):
    """Saves files, copies text, and reconnects. It is unseen while connected."""

    window_width = param.Integer()
    errand = param.Dict({}, doc="A file to save or a text to copy. The browser empties it afterwards.")
    pulse = param.Integer(doc="Changed only so that a message is sent.")

    _esm = "\n".join(map(page_file, ("widgets.js", "browser.js")))
    _stylesheets: ClassVar[list[str]] = [STYLES]

    def save(self, name: str, content: bytes) -> None:
        self._ask(file=name, content=content)

    def copy(self, text: str) -> None:
        self._ask(copy=text)

    def _ask(self, **errand: object) -> None:
        """The id tells the errand from an equal one before it."""
        self.errand = errand | {"id": uuid4().hex}
