"""A Python script that gives the numbers on show."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from netloupe.io.sources import Upload
from netloupe.project.archive import SUFFIX
from netloupe.project.saved_study import SavedStudy
from netloupe.project.workspace import COLLECTION, Entry, Workspace
from netloupe.study import Settings
from netloupe_explorer.session.state import State

SAVE_FIRST = "# Export > Save project writes this file. Save it before you change anything."


@dataclass(frozen=True)
class Script:
    """With `needs_project`, it opens a project that the user has yet to save."""

    text: str
    needs_project: bool


class _NoSource(Exception):
    """No file that the user has gives this."""


def python_script(state: State, view_lines: Sequence[str]) -> Script:
    """The lines of a view, after those that define the names which they use.

    Those are `study`, the open network with its settings; `networks`, Compare's collection unless it is the
    example; and `snapshot_files`.
    """
    tree = ast.parse("\n".join(view_lines or ["study"]))
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    workspace, entry = state.workspace, state.entry
    series = next((key for key, files in workspace.series.items() if files == state.snapshots), "")
    project = f"nl.open_project({state.file_stem + SUFFIX!r}).workspace"
    wanted: list[tuple[Iterator[str], list[str]]] = []
    if "study" in used:
        saved = [f"saved = {project}.find({entry.key!r}).study"]
        saved += [f"study = {_new_study('saved.network', entry, coordinates='saved.coordinates')}"]
        wanted.append((_study_lines(entry, workspace), saved))
    if "networks" in used and state.collection is not None:
        wanted.append((_collection_lines(workspace), [f"networks = {project}.collection"]))
    if "snapshot_files" in used:
        wanted.append((_series_lines(workspace, series), []))
    opening, needs_project = [], False
    for from_files, from_project in wanted:
        try:
            opening += list(from_files)
        except _NoSource:
            opening += [SAVE_FIRST, *from_project]
            needs_project = True
    return Script("\n".join(["import netloupe as nl", "", *opening, *view_lines, ""]), needs_project)


def _study_lines(entry: Entry, workspace: Workspace) -> Iterator[str]:
    study, origin, reopened = entry.study, entry.origin, entry.origin.project
    files = _FileNames(entry, workspace)
    if reopened:
        place = f"find({reopened.entry!r})" if reopened.entry else "entry"
        yield f"saved = nl.open_project({reopened.file!r}).workspace.{place}"
    elif origin.model is not None and origin.generator == "s1":
        yield f"model = {_call('nl.generate_s1', **_literals(origin.model))}"

    network = _network(entry, files)
    if network != "saved.study.network":
        yield f"network = {network}"
        network = "network"

    inherited = reopened is not None and reopened.same_coordinates
    if reopened and inherited and isinstance(study, SavedStudy) and study.saved_embedding:
        changes = {"network": network} if network == "network" else {}
        changes |= _literals(study.settings.differences(reopened.settings))
        yield f"study = {_call('saved.study.replace', **changes) if changes else 'saved.study'}"
    elif study.coordinates is None:
        yield f"study = {_new_study(network, entry)}"
    elif inherited or origin.true_coordinates:
        given = "saved.study.coordinates" if reopened else "model"
        yield f"study = {_new_study(network, entry, coordinates=given)}"
    elif origin.coordinates:
        thinning = Settings(**origin.thinning).differences(Settings())
        links = f"{_call('nl.Study', network, **_literals(thinning))}.thinned_network()"
        yield f"coordinates = nl.read_coordinates({files[origin.coordinates]}, {links})"
        yield f"study = {_new_study(network, entry, coordinates='coordinates')}"
    else:
        raise _NoSource


class _FileNames:
    """The Python for each of an entry's files: its path, or its place in the project that it came in."""

    def __init__(self, entry: Entry, workspace: Workspace) -> None:
        self._paths = entry.origin.paths
        self._latest = {file.name: file for each in (entry, *workspace.entries) for file in each.origin.files}
        self._inherited: dict[Upload | None, str] = {}
        if reopened := entry.origin.project:
            saved = reopened.origin
            self._inherited = {saved.file: "file", saved.coordinates: "coordinates"}
            self._inherited |= {table: f"node_tables[{at}]" for at, table in enumerate(saved.node_tables)}

    def __getitem__(self, file: Upload) -> str:
        if file in self._inherited:
            return f"saved.origin.{self._inherited[file]}"
        # A later file of the same name is most likely an edit, which has replaced this one on the disk.
        if self._latest[file.name] != file or not (path := self._paths.get(file.name, file.name)):
            raise _NoSource
        return repr(path)


def _network(entry: Entry, files: _FileNames) -> str:
    origin, saved = entry.origin, entry.origin.project and entry.origin.project.origin
    if saved and (saved.options, saved.node_tables) == (origin.options, origin.node_tables):
        return "saved.study.network"
    tables = ", ".join(files[table] for table in origin.node_tables)
    keywords = {"node_table": f"[{tables}]"} if tables else {}
    if origin.file:
        return _call("nl.read", files[origin.file], **_literals(origin.options), **keywords)
    if saved:
        source = "saved.study.network"
    elif origin.sample:
        source = f"nl.io.sample({origin.sample!r})"
    elif origin.model is None:
        raise _NoSource
    elif origin.generator == "flower":
        source = _call("nl.structure.flower", **_literals(origin.model))
    else:
        source = "model.network"
    return _call("nl.read", source, **keywords) if tables else source


def _collection_lines(workspace: Workspace) -> Iterator[str]:
    if COLLECTION not in workspace.sources:
        raise _NoSource
    sources = (
        f"nl.open_project({name!r}).workspace.collection" if name.lower().endswith(SUFFIX) else repr(name)
        for name in workspace.sources[COLLECTION]
    )
    yield f"networks = nl.corpus.collect([{', '.join(sources)}])"


def _series_lines(workspace: Workspace, key: str) -> Iterator[str]:
    if key in workspace.sources:
        yield f"snapshot_files = nl.open_project({workspace.sources[key][0]!r}).workspace.series[{key!r}]"
    else:
        yield f"snapshot_files = {[file.name for file in workspace.series.get(key, ())]!r}"


def _new_study(network: str, entry: Entry, **keywords: str) -> str:
    return _call("nl.Study", network, **keywords, **_literals(entry.study.settings.differences(Settings())))


def _call(function: str, /, *arguments: str, **keywords: str) -> str:
    return f"{function}({', '.join([*arguments, *(f'{name}={value}' for name, value in keywords.items())])})"


def _literals(values: Mapping[str, object]) -> dict[str, str]:
    return {name: repr(value) for name, value in values.items() if name.isidentifier()}
