"""What one visitor has on show, shared by every tab, and the workspace behind it."""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import numpy as np
import param

from netloupe import io
from netloupe.charts.palette import Look
from netloupe.core.errors import InputError
from netloupe.core.network import Network
from netloupe.project.origin import Origin
from netloupe.project.workspace import Entry, Workspace, check_size, new_key, unused_title
from netloupe.study import Study
from netloupe_explorer.session.entries import (
    FIRST_SAMPLE,
    sample_entry,
    with_coordinates,
    with_coordinates_file,
)
from netloupe_explorer.session.history import History
from netloupe_explorer.session.saved_view import USUAL_VIEW, fitting, split_options
from netloupe_explorer.session.tasks import Schedule, Task
from netloupe_explorer.session.visitor_cache import VisitorCache

if TYPE_CHECKING:
    from netloupe.corpus.collection import Collection

RECORDED = ["study", "title", "layer", "selection", "colour_by", "options", "tab", "pinned", "collection"]


class State(param.Parameterized):
    """The params are the open entry's, spread out for widgets to watch. `workspace` records each change.

    Change it only on the page's thread. Work on other threads takes what it needs beforehand.
    """

    workspace: Workspace = param.Parameter(Workspace())
    study: Study = param.Parameter(doc="The open network with its settings; None only at the very start.")
    title: str = param.String(doc="The open network's name, which may be the user's own text.")
    sample: str | None = param.String(None, doc="The open sample's slug, unless the user has added to it.")
    layer: int = param.Integer(0, doc="The slider's layer, once it is released. Growth's are below 0.")
    selection: tuple[int, ...] = param.Parameter((), doc="Sorted positions in the loaded network.")
    colour_by: str = param.String("degree", doc="A key from `colour_choices`.")
    options: Mapping[str, Mapping[str, Any]] = param.Dict({}, doc="Each view's own choices, by its key.")
    pinned: tuple[str, Study] | None = param.Parameter(doc="A second network's title and study.")
    collection: Collection | None = param.Parameter(doc="Compare's networks; None for its example.")
    snapshots: tuple[io.Upload, ...] = param.Parameter((), doc="The files of the chosen series.")
    tab: str = param.String("Zoom")
    spotlight: tuple[str, ...] = param.Parameter((), doc="The only cards on show, by title, during the tour.")
    loaded: bool = param.Boolean(True, doc="False until the browser has drawn the page.")
    look: Look = param.Parameter(Look())
    cancel = param.Event(doc="Stops all of this visitor's work.")
    resume = param.Event(doc="Starts the cancelled work again.")

    entry: Entry
    """What is on show, once there is a `study`."""

    def __init__(self, soon: Schedule) -> None:
        super().__init__()
        self.soon = soon
        self.cache = VisitorCache()
        self.history = History()
        # The dashboard connects these to the browser. A notice stays until it is dismissed; news fades.
        self.notify: Callable[[str], None] = lambda message: None
        self.inform: Callable[[str], None] = lambda message: None
        self.work: Callable[[str, Callable[[], Any], Callable[[Any], None]], None] = self._work_unseen
        self.download: Callable[[str, Callable[[], bytes]], None] = lambda name, make: None
        self._tasks: WeakSet[Task] = WeakSet()
        self._passing = False
        self.param.watch(self._record, RECORDED)

    def task(self) -> Task:
        """A task that stops when the visitor leaves."""
        task = Task(self.soon)
        self._tasks.add(task)
        return task

    @property
    def busy(self) -> bool:
        return any(task.running for task in list(self._tasks))

    @property
    def compared(self) -> tuple[str, Study] | None:
        """The pinned network, unless a stop of the tour is on show."""
        return None if self.spotlight else self.pinned

    @property
    def file_stem(self) -> str:
        """The start of the name of each download."""
        return re.sub(r"\W+", "-", re.sub(r"\.[A-Za-z]\w*$", "", self.title).lower()).strip("-") or "network"

    def close(self) -> None:
        for task in list(self._tasks):
            task.cancel()

    # Adding to the workspace. Each raises `InputError`, and changes nothing, if there is nothing to show.

    def open(
        self,
        source: Network | Study,
        *,
        title: str,
        colour_by: str | None = None,
        origin: Origin | None = None,
        view: Mapping[str, Any] | None = None,
    ) -> None:
        """Add a network, or a study with its own settings, and show it. `view` is as `State.view` gives."""
        entry = Entry(
            title=title,
            study=source if isinstance(source, Study) else Study(source),
            origin=origin or Origin(),
            view={"colour_by": f"attribute:{colour_by}"} if colour_by else {},
        )
        self.add(Workspace().showing(entry), view)

    def add(self, other: Workspace, view: Mapping[str, Any] | None = None) -> None:
        """Add all that another workspace holds, and show what that shows."""
        for entry in other.entries:
            check_size(entry.study.network, entry.title)
        here = {"tab": self.tab} if self._passing else {}
        self._show(self.workspace.joined(self._with_own_cache(other)), here, other.whole_view, view or {})

    def take_up(self, kept: Workspace) -> None:
        """Begin from the workspace of an earlier visit. Whatever is already open joins it."""
        kept = self._with_own_cache(kept)
        self.history.clear()
        if self.study:
            self._show(kept.joined(self.workspace), self.view())
        else:
            self.workspace = kept

    def show_passing(self, entry: Entry, view: Mapping[str, Any]) -> None:
        """Show an entry without adding it, as the tour does, until `end_passing` or another is opened."""
        same = self.sample == entry.key and self.study.settings == entry.study.settings
        study = self.study if same else entry.study.replace(cache=self.cache)
        self._show(self.workspace, view, passing=replace(entry, study=study))

    def end_passing(self) -> None:
        if self._passing and self.workspace.entries:
            self._show(self.workspace)

    def add_to_collection(self, added: Collection, files: Iterable[str] = ()) -> None:
        """What is added takes the example's place, or joins the rest. `files` name those that gave it."""
        self._show(self.workspace.collecting(added, tuple(files)), passing=self._passing_entry)

    def add_snapshots(self, files: Iterable[io.Upload]) -> None:
        """Add a series of snapshots, and choose it."""
        added, series = tuple(sorted(files, key=lambda file: file.name)), self.workspace.series
        key = next((key for key in series if series[key] == added), secrets.token_hex(3))
        with param.parameterized.batch_call_watchers(self):
            self.workspace = replace(self.workspace, series={**series, key: added})
            self.choose("snapshots", series=key)
            self._record()

    # Changing the workspace.

    def switch(self, key: str, view: Mapping[str, Any] | None = None, **settings: Any) -> None:
        """Show an entry as it was left, but for the `view` and the settings given."""
        entry = self.workspace.find(key)
        study = entry.study.replace(**settings)
        if study.settings != entry.study.settings:
            entry = replace(entry, study=study)
        self._show(self.workspace.showing(entry), view or {})

    def rename(self, key: str, title: str) -> None:
        if (title := title.strip()) and (entry := self.workspace.get(key)) and title != entry.title:
            self._show(self.workspace.renamed(entry, title), passing=self._passing_entry)

    def remove(self, key: str) -> None:
        workspace = self.workspace.without(key)
        if not workspace.entries:
            workspace = self._with_own_cache(workspace.showing(sample_entry(FIRST_SAMPLE)))
        self._show(workspace, passing=self._passing_entry)

    def remove_snapshots(self, key: str) -> None:
        series = {other: files for other, files in self.workspace.series.items() if other != key}
        self._show(replace(self.workspace, series=series), passing=self._passing_entry)

    def revise(self, before: Entry, after: Entry) -> None:
        """Put an entry with another reading, node table or coordinates in the place of `before`."""
        check_size(after.study.network, after.title)
        if before.is_sample:
            taken = {entry.title for entry in self.workspace.entries}
            after = replace(after, title=unused_title(f"{after.title}, edited", taken))
        after = replace(after, key=new_key(before.key))
        self._show(self.workspace.showing(after, in_place_of=before.key))

    def go_to(self, step: int) -> None:
        """Return to the workspace as it was at one of the `history`'s steps."""
        if step in self.history:
            self._show(self.history.go_to(step))

    def reset(self) -> None:
        """Drop everything, beyond the reach of Back."""
        self.history.clear()
        self.cache = VisitorCache()
        self._show(self._with_own_cache(Workspace().showing(sample_entry(FIRST_SAMPLE))))

    # Changing the open network.

    def configure(self, **changes: Any) -> None:
        """Change the study's settings or coordinates."""
        try:
            study = self.study.replace(**changes)
        except InputError as error:
            self.notify(str(error))
            return
        if study.coordinates is not self.study.coordinates:
            origin = with_coordinates_file(self.entry.origin, None, study)
            self.revise(self.entry, replace(self.entry, study=study, origin=origin))
        elif study.settings != self.study.settings:
            self.study = study

    def bring_coordinates(self, file: io.Upload) -> None:
        """Read a coordinates file for the open network, and use it."""
        entry = self.entry
        self.task().start(
            lambda: with_coordinates(entry, file), lambda after: self.revise(entry, after), self.notify
        )

    def select(self, positions: Iterable[int]) -> None:
        self.selection = tuple(np.unique(np.fromiter(positions, int)).tolist())

    def choose(self, view: str, **values: Any) -> None:
        """Set some of a view's options, whether or not it has been opened yet."""
        self.options = {**self.options, view: {**self.options.get(view, {}), **values}}

    def view(self) -> dict[str, Any]:
        """What is on show, as JSON's types."""
        return {name: getattr(self, name) for name in USUAL_VIEW} | {"selection": list(self.selection)}

    def whole_workspace(self) -> Workspace:
        """For a project, which opens on what is on show even if that is only passing."""
        view = {"tab": self.tab, "options": split_options(self.options)[1]}
        return replace(self.workspace.showing(self.entry), view=view)

    def restore(self, view: Mapping[str, Any]) -> None:
        """Apply a saved view. It comes from a file or a URL, so whatever doesn't fit is passed over."""
        self.param.update(fitting(view, self.study.network.node_count, self.options))

    def _work_unseen(self, words: str, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self.task().start(work, done, self.notify)

    @property
    def _passing_entry(self) -> Entry | None:
        return self.entry if self._passing else None

    def _with_own_cache(self, workspace: Workspace) -> Workspace:
        def rebound(entry: Entry) -> Entry:
            return replace(entry, study=entry.study.replace(cache=self.cache))

        pinned = workspace.pinned and rebound(workspace.pinned)
        return replace(workspace, entries=tuple(map(rebound, workspace.entries)), pinned=pinned)

    def _show(self, workspace: Workspace, *views: Mapping[str, Any], passing: Entry | None = None) -> None:
        """Set every param in one batch, so that no watcher sees one network with another's choices."""
        self.entry, self._passing = passing or workspace.entry, passing is not None
        entry, pinned = self.entry, workspace.pinned
        values: dict[str, Any] = USUAL_VIEW | ({"tab": self.tab} if passing else {})
        for view in ({} if passing else workspace.view, entry.view, *views):
            values |= fitting(view, entry.study.network.node_count, values["options"])
        values |= {
            "workspace": workspace,
            "study": entry.study,
            "title": entry.title,
            "sample": entry.key if entry.is_sample else None,
            "pinned": pinned and (pinned.title, pinned.study),
            "collection": workspace.collection,
        }
        with param.parameterized.batch_call_watchers(self):
            self._update(values)
            self._record()

    def _update(self, values: Mapping[str, Any]) -> None:
        """param takes an object of a class that it doesn't know for changed, even if it is the same one."""
        self.param.update({name: value for name, value in values.items() if value != getattr(self, name)})

    def _record(self, *_: object) -> None:
        if not self.study:
            return
        own, shared = split_options(self.options)
        view = {"layer": self.layer, "selection": self.selection, "colour_by": self.colour_by, "options": own}
        self.entry = replace(self.entry, study=self.study, title=self.title, view=view)
        workspace = replace(self.workspace, pinned=self._pinned_entry())
        if self.collection is not workspace.collection:
            workspace = workspace.with_collection(self.collection)
        if not self._passing:
            workspace = replace(workspace.showing(self.entry), view={"tab": self.tab, "options": shared})
        self.history.record(workspace)
        series = workspace.series
        chosen = str(shared.get("snapshots", {}).get("series"))
        self._update({"workspace": workspace, "snapshots": series.get(chosen) or [(), *series.values()][-1]})

    def _pinned_entry(self) -> Entry | None:
        if not self.pinned:
            return None
        (title, study), recorded = self.pinned, self.workspace.pinned
        if recorded and recorded.study is study:
            return recorded
        return replace(self.entry, view={}) if study is self.study else Entry(title=title, study=study)
