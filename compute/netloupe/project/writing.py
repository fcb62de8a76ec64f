"""A workspace as a manifest and parts. A part is a folder that is named after its content."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import pandas as pd

from netloupe.cache.keys import NUMERIC_LIBRARIES, digest
from netloupe.core.arrays import Array
from netloupe.core.errors import InputError
from netloupe.core.network import Network
from netloupe.io.sources import Source, Upload, load
from netloupe.project.columns import column_file, json_bytes, plain
from netloupe.project.origin import Origin
from netloupe.project.saved_study import SavedStudy
from netloupe.project.workspace import Entry, Workspace

if TYPE_CHECKING:
    from netloupe.corpus.collection import Collection, Member
    from netloupe.geometry.model import Embedding

FORMAT = "netloupe project"
VERSION = 2
MANIFEST = "project.json"
ABOUT, CONTENT = "about.json", "content"
PART_KINDS = ("networks", "coordinates", "files")

Files = dict[str, bytes]

# Each network, embedding and file is encoded for its name only once, however often a workspace is saved.
part_names: WeakKeyDictionary[object, str] = WeakKeyDictionary()


class Packed:
    """`manifest` is in JSON's types. `parts` has, for each folder that it names, a function for its files."""

    def __init__(self, workspace: Workspace) -> None:
        self.parts: dict[str, Callable[[], Files]] = {}
        pinned = workspace.pinned
        self.manifest: dict[str, Any] = plain(
            {
                "format": FORMAT,
                "version": VERSION,
                "software": software_versions(),
                "current": workspace.current,
                "networks": {entry.key: self._entry(entry) for entry in workspace.entries},
                "pinned": pinned and [pinned.key, self._entry(pinned)],
                "collection": self._collection(workspace.collection),
                "series": {key: list(map(self._file, files)) for key, files in workspace.series.items()},
                "sources": workspace.sources,
                "view": workspace.view,
            }
        )

    def _part(self, kind: str, value: Any, encode: Callable[[Any], Files]) -> str:
        if name := part_names.get(value):
            self.parts.setdefault(name, lambda: encode(value))
            return name
        files = encode(value)
        contents = digest({file: hashlib.sha256(content).hexdigest() for file, content in files.items()})
        name = part_names[value] = f"{kind}/{contents[:32]}"
        self.parts[name] = lambda: files
        return name

    def _entry(self, entry: Entry) -> dict[str, Any]:
        study = entry.study
        fit = study.saved_fit if isinstance(study, SavedStudy) else None
        return {
            "title": entry.title,
            "network": self._part("networks", study.network, _network_files),
            "settings": asdict(study.settings),
            "given": study.coordinates and self._part("coordinates", study.coordinates, _coordinates_files),
            "fitted": fit and self._part("coordinates", fit.embedding, _coordinates_files),
            "fitted_with": fit and asdict(fit.settings),
            "origin": self._origin(entry.origin),
            "view": entry.view,
        }

    def _origin(self, origin: Origin) -> dict[str, Any]:
        project = origin.project
        return vars(origin) | {
            "project": project
            and vars(project) | {"origin": self._origin(project.origin), "settings": vars(project.settings)},
            "file": origin.file and self._file(origin.file),
            "node_tables": list(map(self._file, origin.node_tables)),
            "coordinates": origin.coordinates and self._file(origin.coordinates),
        }

    def _file(self, source: Source) -> list[str]:
        file = source if isinstance(source, Upload) else load(source)
        return [file.name, self._part("files", file, lambda file: {CONTENT: file.data})]

    def _collection(self, collection: Collection | None) -> dict[str, Any]:
        if collection is None:
            return {"example": True, "members": {}, "results": {}, "domains": {}}
        lists: dict[str, list[Any]] = {
            "members": list(map(self._member, collection.members)),
            "results": [self._file(table.file) for table in collection.results],
            "domains": [self._file(table.file) for table in collection.domain_tables],
        }
        keyed = {kind: {digest(item)[:16]: item for item in items} for kind, items in lists.items()}
        return {"example": False, **keyed}

    def _member(self, member: Member) -> dict[str, Any]:
        about = {"name": member.name, "domain": member.domain}
        if isinstance(member.content, Network):
            return about | {"network": self._part("networks", member.content, _network_files)}
        return about | {"file": self._file(member.content)}


@cache
def software_versions() -> dict[str, str]:
    """The versions of netloupe and of the libraries that its numbers depend on."""
    return {name: version(name) for name in ("netloupe", *NUMERIC_LIBRARIES)}


def _network_files(network: Network) -> Files:
    files: Files = {}
    attributes = {
        name: _column(files, f"attribute-{place}", values)
        for place, (name, values) in enumerate(network.attributes.items())
    }
    about = _nodes_and_links(files, network) | {"attributes": attributes}
    return {ABOUT: json_bytes(about, indent=2)} | files


def _coordinates_files(embedding: Embedding) -> Files:
    files: Files = {}
    about = _nodes_and_links(files, embedding.network) | {
        "kappa": _column(files, "kappa", embedding.kappa),
        "theta": _column(files, "theta", embedding.theta),
        "beta": float(embedding.beta),
        "mu": float(embedding.mu),
        "circle_radius": float(embedding.circle_radius),
        "options": embedding.options and asdict(embedding.options),
    }
    return {ABOUT: json_bytes(about, indent=2)} | files


def _nodes_and_links(files: Files, network: Network) -> dict[str, Any]:
    names = network.names
    if names.dtype == object and len({repr(plain(name)) for name in names}) < len(names):
        raise InputError(
            "Two nodes would be saved under one name. Name the nodes by text, numbers or tuples."
        )
    sources, targets, weights = network.links()
    return {
        "names": _column(files, "names", names if names.dtype == "str" else names.to_numpy()),
        "directed": network.directed,
        "sources": _column(files, "sources", sources),
        "targets": _column(files, "targets", targets),
        "weights": _column(files, "weights", weights) if network.weighted else None,
        "left_out": network.left_out,
    }


def _column(files: Files, stem: str, values: Array | pd.Index) -> str:
    suffix, content = column_file(values)
    files[stem + suffix] = content
    return stem + suffix
