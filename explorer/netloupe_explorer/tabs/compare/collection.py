"""The Compare tab's collection of networks, and the base of the sections that read it."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any, TypeVar

import panel as pn
import param

from netloupe.charts.chart import Chart, Table
from netloupe.core.errors import InputError
from netloupe.core.network import Network
from netloupe.corpus.collection import Collection, collect, family_members, sample_members
from netloupe.corpus.study import CollectionStudy
from netloupe.entropy import FIGURE_FAMILIES
from netloupe.io.sources import Upload
from netloupe.project.origin import Origin
from netloupe.project.workspace import COLLECTION
from netloupe.structure.families import FAMILIES, MIN_NODES
from netloupe_explorer.loader.drop import FileDrop
from netloupe_explorer.loader.parts import Work
from netloupe_explorer.loader.reading_options import page_style
from netloupe_explorer.session.state import State
from netloupe_explorer.shell.controls import Button, Control
from netloupe_explorer.shell.text import html_pane
from netloupe_explorer.shell.view import View, controls, stack
from netloupe_explorer.tabs.compare.contents import ContentsDialog
from netloupe_explorer.tabs.compare.gathering import EXAMPLE_MODELS, EXAMPLE_SAMPLES, add, add_files, example

MOST_NODES, MOST_COPIES = 20_000, 20
MOST_PROBLEMS_SHOWN = 3
EXAMPLE = "This is an example of samples and models. It gives way to the networks that you add."

Drawn = TypeVar("Drawn", bound=Chart | Table)


def noted(drawn: Drawn, example: bool, *notes: str) -> Drawn:
    """An example says so in its title, and so in its download."""
    title = f"{drawn.title} (example)" if example else drawn.title
    return replace(drawn, title=title, sentence=" ".join([drawn.sentence, *notes]))


class CollectionPanel(pn.viewable.Viewer):
    """It takes only uploads and networks, never a path: a visitor can't read the server's disk."""

    section = param.String(doc="The key of the section on show.")
    unused_by = param.String(doc="The key of a section that isn't using the collection, which hides there.")

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._work, self._opening = state, Work(state), state.task()
        self._study: tuple[object, CollectionStudy] | None = None
        self._status = html_pane(align="center", styles={"flex": "1 1 220px"})
        self._contents = ContentsDialog(state)
        self._listing = Button("", self._contents.show)
        self._models = self._model_form()
        state.param.watch(self._describe, "collection")
        self._describe()

    @property
    def collection(self) -> Collection:
        return example() if self._state.collection is None else self._state.collection

    def __panel__(self) -> pn.viewable.Viewable:
        state, work = self._state, self._work
        additions: dict[str, Callable[[], None]] = {
            "The open network": self.add_open_network,
            "The samples": lambda: add(state, work, lambda: collect(sample_members())),
            "Models…": lambda: setattr(self._models, "visible", True),
        }
        row = controls(
            FileDrop("Drop networks, a zip, domains or results", self.add_files, multiple=True, width=290),
            Button("Add", lambda item: additions[item](), additions),
            self._status,
        )
        used = stack(row, self._models, work)
        self.param.watch(
            lambda *_: setattr(used, "visible", self.section != self.unused_by), ["section", "unused_by"]
        )
        self._listing.widget.align = "start"
        return pn.Row(self._listing, used, self._contents.overlay, sizing_mode="stretch_width", margin=0)

    def study(self) -> CollectionStudy:
        """The collection with the page's seed. It is the same object until one of those changes."""
        collection, seed, cache = wanted = self.collection, self._state.study.settings.seed, self._state.cache
        if self._study is None or self._study[0] != wanted:
            self._study = wanted, CollectionStudy(collection, seed=seed, cache=cache, style=page_style)
        return self._study[1]

    def add_files(self, files: list[Upload]) -> None:
        add_files(self._state, self._work, files)

    def add_families(self, families: list[str], nodes: int, copies: int) -> None:
        seed = self._state.study.settings.seed
        if not families:
            self._state.notify("Choose at least one family.")
            return
        self._models.visible = False
        add(self._state, self._work, lambda: collect(family_members(families, nodes, copies, seed=seed)))

    def add_open_network(self) -> None:
        named = {self._state.title: self._state.study.network}
        # One network is there to be compared with the example, so it doesn't replace it.
        add(self._state, self._work, lambda: collect(named), keep_example=True)

    def open(self, name: str, tab: str) -> None:
        """Show a network of the collection in the other tabs, and go to `tab`."""
        state = self._state
        member = next((member for member in self.collection.members if member.name == name), None)
        if member is None:
            state.notify(f"{name} is only a row of results. Add its file to open it.")
            return
        origin = self._origin(member.content) if isinstance(member.content, Upload) else Origin()
        for entry in state.workspace.entries:
            if entry.study.network is member.content or (origin.file and entry.origin == origin):
                state.switch(entry.key, {"tab": tab})
                return

        def show(network: Network) -> None:
            try:
                state.open(network, title=name, origin=origin, view={"tab": tab})
            except InputError as error:
                state.notify(str(error))

        self._opening.start(member.network, show, state.notify)

    def _origin(self, file: Upload) -> Origin:
        """A file that came in a zip or a project has no path that a script could read."""
        loose = file.name in self._state.workspace.sources.get(COLLECTION, ())
        return Origin(file=file, paths={} if loose else {file.name: ""})

    def _model_form(self) -> pn.Column:
        labels = {family.label: name for name, family in FAMILIES.items()}
        families = Control(
            "toggles",
            "Families",
            options=labels,
            value=list(FIGURE_FAMILIES),
            sizing_mode="stretch_width",
            sx={"flexWrap": "wrap"},
        )
        nodes = Control("integer", "Nodes", value=1000, limits=[MIN_NODES, MOST_NODES], width=100)
        copies = Control("integer", "Of each", value=5, limits=[1, MOST_COPIES], width=80)
        generate = Button("Generate", lambda: self.add_families(families.value, nodes.value, copies.value))
        close = Button("Close", lambda: setattr(form, "visible", False), outlined=False)
        form = stack(families, controls(nodes, copies, generate, close))
        form.visible = False
        return form

    def _describe(self, *_: object) -> None:
        collection, is_example = self.collection, self._state.collection is None
        self._listing.label = f"{'Example' if is_example else 'Collection'} ({len(collection.names):,})"
        problems = collection.problems()
        if (more := len(problems) - MOST_PROBLEMS_SHOWN) > 0:
            problems[MOST_PROBLEMS_SHOWN:] = [f"There are {more:,} more such problems."]
        text = EXAMPLE if is_example else " ".join(problems)
        self._status.param.update(
            object=f'<p class="sentence" role="note">{escape(text)}</p>', visible=bool(text)
        )


class Section(View):
    """A part of the Compare tab. It refreshes when the collection changes, and only while it is on show."""

    tab = "Compare"

    def __init__(self, state: State, panel: CollectionPanel, **params: Any) -> None:
        self.collection_panel = panel
        super().__init__(state, **params)
        panel.param.watch(self.request_refresh, "section")
        state.param.watch(self.request_refresh, ["collection", "snapshots"])

    @property
    def is_example(self) -> bool:
        return self.state.collection is None

    def collection_study(self) -> CollectionStudy:
        return self.collection_panel.study()

    def collection_script(self) -> list[str]:
        """Lines of Python that make `many`, the same study as `collection_study`."""
        gathering = [
            "# The example. For your own networks, give their folder, zip or files in its place.",
            f"networks = nl.corpus.sample_members({EXAMPLE_SAMPLES!r})",
            f"networks += nl.corpus.family_members{EXAMPLE_MODELS!r}",
        ]
        return [
            *gathering * self.is_example,
            f"many = nl.corpus.CollectionStudy(networks, seed={self.collection_study().seed})",
        ]

    def show_collection(self, shown: bool) -> None:
        """A section that is not using the collection hides its controls."""
        self.collection_panel.unused_by = "" if shown else self.key

    def request_refresh(self, *_: object) -> None:
        if self.collection_panel.section == self.key:
            super().request_refresh()


class SpectraSection(Section):
    """A section that compares Rényi spectra, with or without direction and weights."""

    direction = param.Boolean(True)
    weights = param.Boolean(True)

    def switches(self) -> list[pn.viewable.Viewable]:
        return [Control.of(self.param.direction), Control.of(self.param.weights)]

    def spectra_options(self) -> dict[str, Any]:
        """The keywords for `CollectionStudy.spectra`."""
        return {"direction": self.direction, "weights": self.weights, "ranking": False}
