"""The workspace after each of a visitor's steps, for Back."""

from dataclasses import replace

from netloupe.project.workspace import Workspace
from netloupe_explorer.session.saved_view import valid_options, written_options

MOST_STEPS = 50


class History:
    """A step is any change but one of layer, colouring, selection or what a view shows."""

    def __init__(self) -> None:
        self.step = 0
        self._workspaces: dict[int, Workspace] = {}

    def __contains__(self, step: object) -> bool:
        return step in self._workspaces

    def record(self, workspace: Workspace) -> None:
        last = self._workspaces.get(self.step)
        if last and _outline(last) != _outline(workspace):
            self.step += 1
            recent = range(self.step - MOST_STEPS, self.step)
            self._workspaces = {step: each for step, each in self._workspaces.items() if step in recent}
        self._workspaces[self.step] = workspace

    def go_to(self, step: int) -> Workspace:
        """Going back keeps the networks and snapshots that were opened since, so that it loses no file."""
        workspace, present = self._workspaces[step], self._workspaces[self.step]
        if step < self.step:
            series = {**workspace.series, **present.series}
            sources = {key: names for key, names in present.sources.items() if key in series}
            workspace = replace(
                workspace.with_entries_of(present), series=series, sources=sources | dict(workspace.sources)
            )
        self.step, self._workspaces[step] = step, workspace
        return workspace

    def clear(self) -> None:
        self._workspaces = {}


def _outline(workspace: Workspace) -> tuple[object, ...]:
    return (
        workspace.current,
        [
            (entry.key, entry.title, entry.study, written_options(valid_options(entry.view)))
            for entry in workspace.entries
        ],
        workspace.pinned and workspace.pinned.study,
        workspace.collection,
        list(workspace.series),
        workspace.view.get("tab"),
    )
