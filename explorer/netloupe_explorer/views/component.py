"""The base of the few parts of the page that are written in JavaScript."""

from typing import ClassVar

from panel.custom import JSComponent

from netloupe_assets import page_file


class Component(JSComponent):
    _stylesheets: ClassVar[list[str]] = [page_file("page.css")]


def script(*names: str) -> str:
    return "".join(map(page_file, ("dom.js", *names)))
