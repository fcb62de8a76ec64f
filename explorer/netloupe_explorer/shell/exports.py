"""What each item of the Export menu makes. Each takes what is on show at the click, and works in a task."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import TYPE_CHECKING

import netloupe as nl
from netloupe.core.network import Network
from netloupe.project.workspace import unused_title
from netloupe_explorer.session.state import State
from netloupe_explorer.shell.shown import Shown
from netloupe_explorer.shell.view import View

if TYPE_CHECKING:
    from netloupe.study.methods import Methods

LAYER_FORMATS = {"GraphML": "graphml", "GEXF": "gexf", "CSV": "zip"}
FIGURE_FORMATS = ("pdf", "svg", "png")

ShowTexts = Callable[[str, str, Mapping[str, str], Mapping[str, Callable[[], None]]], None]


def layer_bytes(network: Network, suffix: str) -> bytes:
    """As CSV, a layer needs a second table for its coordinates and members."""
    return nl.io.tables_bytes(network) if suffix == "zip" else nl.io.network_bytes(network, suffix)


class Exports:
    """`items` has each action by its label. `show` is `TextDialog.show`."""

    def __init__(self, state: State, open_view: Callable[[], View | None], show: ShowTexts) -> None:
        self._state, self._open_view, self._show = state, open_view, show
        self.items: dict[str, Callable[[], None]] = {
            "Save project": self._project,
            "Handout (HTML)": self._handout,
            **{f"Collapse figure ({kind.upper()})": partial(self._figure, kind) for kind in FIGURE_FORMATS},
            "Animation (GIF)": self._animation,
            "Methods paragraph": self._methods,
            "Copy as Python": self._script,
            **{f"This layer as {name}": partial(self._layer, kind) for name, kind in LAYER_FORMATS.items()},
        }

    def _project(self) -> None:
        workspace = self._state.whole_workspace()
        self._state.download(f"{self._state.file_stem}.netloupe", lambda: nl.project.project_bytes(workspace))

    def _handout(self) -> None:
        study, title, view = self._state.study, self._state.title, self._state.view()

        def make() -> bytes:
            from netloupe_explorer.report import report_html

            return report_html(study, title=title, view=view).encode()

        self._state.download(f"{self._state.file_stem}.html", make)

    def _figure(self, suffix: str) -> None:
        state = self._state
        rows = {state.title: state.study}
        if state.pinned and state.pinned[1] is not state.study:
            title, pinned = state.pinned
            changes = pinned.settings.differences(state.study.settings) if title == state.title else {}
            title = ", ".join([title, *(f"{name} = {value}" for name, value in changes.items())])
            if changes or pinned.network is not state.study.network:
                rows[unused_title(title, rows)] = pinned

        def make() -> bytes:
            from netloupe.figures.saving import export_bytes

            return export_bytes(nl.collapse_figure(rows), suffix)

        state.download(f"{self._stem()}-collapse.{suffix}", make)

    def _animation(self) -> None:
        shown = Shown.of(self._state)

        def make() -> bytes:
            from netloupe.figures.saving import export_bytes

            return export_bytes(shown.scene().chart(), "gif")

        self._state.download(f"{self._stem(shown.null)}-layers.gif", make)

    def _layer(self, suffix: str) -> None:
        shown, layer = Shown.of(self._state), self._state.layer
        name = f"{self._stem(shown.null)}-{'grown-' if layer < 0 else ''}layer-{abs(layer)}.{suffix}"
        self._state.download(name, lambda: layer_bytes(shown.layer_network(layer), suffix))

    def _stem(self, null: str | None = None) -> str:
        """Names the scheme, unless it is the usual one, and the null."""
        scheme = self._state.study.settings.scheme
        words = [self._state.file_stem, scheme != "geometry" and scheme, null and f"null-{null}"]
        return "-".join(word for word in words if word)

    def _methods(self) -> None:
        state = self._state
        study, title, view = state.study, state.title, state.view()

        def write() -> Methods:
            from netloupe_explorer.report.chosen import Chosen

            return Chosen(study, view).methods()

        def show(methods: Methods) -> None:
            listed = "".join(f"<li>{escape(str(reference))}</li>" for reference in methods.references)
            markup = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in methods.paragraphs)
            markup += (
                f"<h3>References</h3><ul>{listed}</ul><h3>BibTeX</h3><pre>{escape(methods.bibtex)}</pre>"
            )
            texts = {
                "Copy all": str(methods),
                "Copy the text": "\n\n".join(methods.paragraphs),
                "Copy the BibTeX": methods.bibtex,
            }
            self._show(f"Methods for {title}", markup, texts, {})

        state.work("Writing the methods", write, show)

    def _script(self) -> None:
        from netloupe_explorer.script import python_script

        view = self._open_view()
        script = python_script(self._state, view.script() if view else [])
        saving = {"Save the project that it opens": self._project} if script.needs_project else {}
        self._show("Python for this view", f"<pre>{escape(script.text)}</pre>", {"Copy": script.text}, saving)
