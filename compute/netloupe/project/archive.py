"""The project file: a whole workspace in one zip archive."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from netloupe.core.errors import InputError, NotConverged, Undefined
from netloupe.core.progress import Progress, part, reporting, stage
from netloupe.io.messages import naming
from netloupe.io.saving import write_file, zip_bytes
from netloupe.io.sources import Source, Upload, archive_members, load
from netloupe.project.columns import json_bytes
from netloupe.project.parts import Contents
from netloupe.project.reading import Unpacker, read_manifest
from netloupe.project.saved_study import SavedStudy
from netloupe.project.workspace import Entry, Workspace
from netloupe.project.writing import MANIFEST, Packed
from netloupe.study import Study

SUFFIX = ".netloupe"


@dataclass(frozen=True, kw_only=True)
class Project:
    """What a project file holds. `study`, `title` and `view` are of the network that was on show.

    Attributes
    ----------
    workspace : Workspace
        Every network, the pinned one, and Compare's collection and snapshots.
    software : dict
        The versions of netloupe and of the numeric libraries that wrote the file.
    """

    workspace: Workspace
    software: dict[str, str]

    @property
    def study(self) -> Study:
        return self.workspace.entry.study

    @property
    def title(self) -> str:
        return self.workspace.entry.title

    @property
    def view(self) -> dict[str, Any]:
        return self.workspace.whole_view


@reporting
def open_project(source: Source | bytes, *, progress: Progress | None = None) -> Project:
    """Open a .netloupe file.

    Each study takes its saved coordinates in place of fitting new ones, until a setting that they depend on
    is changed.

    Parameters
    ----------
    source : path, Upload or bytes
        The file, or its content.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Project

    Raises
    ------
    InputError
        If the file is damaged, or in a newer format.

    Examples
    --------
    >>> import netloupe as nl
    >>> content = nl.project.project_bytes(nl.Study(nl.io.sample("karate"), r=3), title="Club")
    >>> project = nl.open_project(content)
    >>> project.title, project.study.settings.r
    ('Club', 3)
    """
    file = Upload("project", source) if isinstance(source, bytes) else source
    with naming(file):
        files = archive_members(load(file))
        if not files or MANIFEST not in files:
            raise InputError(f"This is not a netloupe project, which is a zip archive with a {MANIFEST}.")
        manifest = read_manifest(files[MANIFEST]())
        unpacker = Unpacker(Contents(files))
        workspace = unpacker.workspace(manifest)
        if unpacker.problems:
            raise unpacker.problems[0]
        if not workspace.entries:
            raise InputError("The project has no networks.")
    return Project(workspace=workspace, software=manifest["software"])


@reporting
def save_project(
    study: Study | Workspace,
    path: str | os.PathLike[str],
    *,
    title: str = "",
    view: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a .netloupe file, in one step: a failed write leaves an older file whole.

    Parameters
    ----------
    study : Study or Workspace
        The file holds each network with its attributes, settings and coordinates, which are fitted now if
        they are not yet.
    path : path
        Its name ends in .netloupe.
    title : str, optional
        The name that the dashboard shows for a study.
    view : dict, optional
        Any of the dashboard's options for a study, in JSON's types.
    progress
        Called as the work goes on; raising from it stops the work.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import netloupe as nl
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     nl.save_project(nl.Study(nl.io.sample("karate")), pathlib.Path(folder, "club.netloupe"))
    """
    if Path(path).suffix.lower() != SUFFIX:
        raise InputError(f"A project file's name must end in {SUFFIX}, and {Path(path).name} does not.")
    write_file(path, project_bytes(study, title=title, view=view))


@reporting
def project_bytes(
    study: Study | Workspace,
    *,
    title: str = "",
    view: Mapping[str, Any] | None = None,
    fitted: bool = True,
    progress: Progress | None = None,
) -> bytes:
    """The content of the file that `save_project` writes.

    Parameters
    ----------
    study, title, view, progress
        As for `save_project`.
    fitted : bool
        If false, no coordinates are fitted for the file.

    Returns
    -------
    bytes

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.project.project_bytes(nl.Study(nl.io.sample("karate")), fitted=False)[:2]
    b'PK'
    """
    if isinstance(study, Study):
        workspace = Workspace().showing(Entry(key="saved.0", title=title, study=study, view=view or {}))
    elif isinstance(study, Workspace):
        workspace = study
    else:
        raise InputError(
            f"A project holds a Study, not a {type(study).__name__}. Use netloupe.Study(network)."
        )
    if not workspace.entries:
        raise InputError("A project needs at least one network.")
    entries = [*workspace.entries, *([workspace.pinned] if workspace.pinned else [])]
    for place, entry in enumerate(entries):
        with stage(0, 0.8), part(place, len(entries)):
            # A path would tell whoever gets the file about the sender's folders.
            origin = replace(entry.origin, paths={}, project=None)
            entries[place] = replace(
                entry, study=_fitted(entry.study) if fitted else entry.study, origin=origin
            )
    pinned = entries.pop() if workspace.pinned else None
    packed = Packed(replace(workspace, entries=tuple(entries), pinned=pinned, sources={}))
    files = {MANIFEST: json_bytes(packed.manifest, indent=2)}
    for folder, encode in packed.parts.items():
        files |= {f"{folder}/{name}": content for name, content in encode().items()}
    with stage(0.8, 1):
        return zip_bytes(files)


def _fitted(study: Study) -> Study:
    saved = SavedStudy(
        study.network, coordinates=study.coordinates, cache=study.cache, **vars(study.settings)
    )
    # A network that can't be embedded still has the other analyses to save.
    with contextlib.suppress(Undefined, NotConverged, InputError):
        saved.keep(study.embedding(), study.settings)
    return saved
