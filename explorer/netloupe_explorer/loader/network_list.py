"""The Network list, and the dialog that renames, removes and forgets what is in it."""

from functools import partial

import panel as pn
import panel_material_ui as pmui

from netloupe import io
from netloupe.project.store import RETENTION_DAYS
from netloupe.project.workspace import Entry, unused_title
from netloupe_explorer.loader.parts import Work, dialog, paragraph, text_field
from netloupe_explorer.session.opening import Opening
from netloupe_explorer.session.start import Start
from netloupe_explorer.session.state import State
from netloupe_explorer.shell.controls import Button, Control

KEPT = (
    "Your networks with their files, tables, coordinates and settings, the pinned network, and Compare's "
    f"collection and snapshots are kept on the computer that runs netloupe, for {RETENTION_DAYS} days after "
    "your last visit. Other visitors can't see them. To keep them for good, use Export > Save project."
)
NOT_KEPT = (
    "This page keeps nothing after it is closed or reloaded. To keep your work, use Export > Save project."
)
FORGETTING = "This deletes all of your workspace, and the results computed for it. Back can't undo it."


class NetworkList(pn.viewable.Viewer):
    """The visitor's own networks, and then the samples."""

    def __init__(self, state: State, work: Work) -> None:
        super().__init__()
        self._state, self._work = state, work
        self._select = Control(
            "select",
            "Network",
            options={"Opening…": ""},
            value="",
            sizing_mode="stretch_width",
            margin=(10, 0, 4, 0),
        )
        self._select.param.watch(self._choose, "value")
        state.param.watch(self._follow, ["workspace", "study"])

    def __panel__(self) -> pn.viewable.Viewable:
        return self._select.__panel__()

    def _follow(self, *_: object) -> None:
        state = self._state
        if not state.study:
            return
        samples = {about.title: slug for slug, about in io.SAMPLES.items()}
        own: dict[str, str] = {}
        # The tour's network is on show without being in the workspace.
        entries = {entry.key: entry for entry in (*state.workspace.entries, state.entry)}
        for entry in entries.values():
            if entry.key not in io.SAMPLES:
                own[unused_title(entry.title, own | samples)] = entry.key
        self._select.param.update(options=own | samples, value=state.entry.key)

    def _choose(self, *_: object) -> None:
        state, key = self._state, self._select.value
        if not key or (state.study and key == state.entry.key):
            return
        if entry := state.workspace.get(key):
            state.switch(entry.key)
        elif key in io.SAMPLES:
            title = io.SAMPLES[key].title
            self._work.start(
                f"Opening {title}", lambda: Start.of_sample(key), lambda start: start.open(state, {})
            )
        # Until the network is open, the list names the one that is.
        state.soon(self._follow)


class WorkspaceDialog:
    def __init__(self, state: State, opening: Opening) -> None:
        self._state, self._opening = state, opening
        self._rows = pn.Column(sizing_mode="stretch_width", margin=(0, 0, 8, 0))
        self._listed: dict[str, pn.Row] = {}
        self._confirmation = pn.Row(
            paragraph(FORGETTING, align="center"),
            Button("Keep them", partial(self._ask, False)),
            Button("Delete them", self._forget, color="error"),
            sizing_mode="stretch_width",
            visible=False,
        )
        self._forgetting = Button("Forget my files", partial(self._ask, True), color="error", align="end")
        kept = paragraph(KEPT if opening.kept else NOT_KEPT)
        self.dialog = dialog("Workspace", self._rows, kept, self._forgetting, self._confirmation)
        self.dialog.param.watch(self._follow, "open")
        state.param.watch(self._follow, "workspace")

    def _follow(self, *_: object) -> None:
        """Rows are kept: a new one would miss the click that ends a renaming."""
        if not self.dialog.open:
            self._ask(False)
            return
        entries = self._state.workspace.entries
        rows = {entry.key: self._listed.get(entry.key) or self._row(entry) for entry in entries}
        if list(rows) != list(self._listed):
            self._listed, self._rows.objects = rows, list(rows.values())
        for entry in entries:
            name, remove = rows[entry.key]
            name.value, remove.description = entry.title, f"Remove {entry.title}"

    def _row(self, entry: Entry) -> pn.Row:
        state, network = self._state, entry.study.network
        facts = [f"{network.node_count:,} nodes", f"{network.link_count:,} links"]
        facts += [table.name for table in entry.origin.node_tables]
        facts += ["your coordinates"] * bool(entry.study.coordinates) + ["a sample"] * entry.is_sample
        name = text_field("Name", entry.title, helper_text=", ".join(facts), sizing_mode="stretch_width")
        name.param.watch(lambda event: state.rename(entry.key, event.new), "value")
        remove = pmui.Button(
            label="Remove",
            description=f"Remove {entry.title}",
            variant="text",
            on_click=lambda _: state.remove(entry.key),
            margin=(8, 0),
        )
        return pn.Row(name, remove, sizing_mode="stretch_width")

    def _ask(self, asking: bool) -> None:
        self._confirmation.visible, self._forgetting.visible = asking, not asking

    def _forget(self) -> None:
        self.dialog.open = False
        self._listed, self._rows.objects = {}, []
        self._opening.forget()
