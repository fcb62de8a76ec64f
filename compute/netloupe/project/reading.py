"""A workspace from its manifest, in either version of the format."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from netloupe.core.errors import InputError
from netloupe.core.network import Network
from netloupe.geometry.model import HIGHEST_BETA, LOWEST_BETA
from netloupe.io.limits import check_limit, reading_as
from netloupe.io.options import read_options
from netloupe.io.sources import Upload
from netloupe.project.columns import hashable
from netloupe.project.origin import Origin, Reopened
from netloupe.project.parts import Contents, Part, typed
from netloupe.project.saved_study import SavedStudy
from netloupe.project.workspace import Entry, Workspace
from netloupe.project.writing import CONTENT, FORMAT, MANIFEST, VERSION
from netloupe.study import Settings

if TYPE_CHECKING:
    from netloupe.corpus.collection import Collection
    from netloupe.geometry.model import Embedding

Value = TypeVar("Value")


def read_manifest(content: bytes) -> dict[str, Any]:
    with _checking():
        manifest = json.loads(content)
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise InputError(f"This is not a netloupe project: its {MANIFEST} belongs to another program.")
        found = manifest.get("version")
        if type(found) is not int or found < 1:
            raise ValueError("its format version is not a whole number from 1")
        if found > VERSION:
            raise InputError(
                f"This project is in format version {found}, which is newer than this netloupe reads "
                f"(version {VERSION}). Upgrade netloupe to open it."
            )
        typed(manifest, "software", dict)
    return manifest


class Unpacker:
    """Reads all that it can. `problems` says what it could not, and `parts` what it read from which part."""

    def __init__(self, contents: Contents) -> None:
        self.problems: list[InputError] = []
        self.parts: list[tuple[str, object]] = []
        self._contents = contents
        self._known: dict[object, Any] = {}

    def workspace(self, manifest: dict[str, Any]) -> Workspace:
        with _checking():
            if manifest["version"] == 1:
                return Workspace().showing(self._only_entry(manifest))
            networks = typed(manifest, "networks", dict)
            check_limit(len(networks), "files")
            pinned = self._each(self._entry, [manifest["pinned"]] if manifest["pinned"] else [])
            return Workspace(
                entries=self._each(self._entry, networks.items()),
                current=typed(manifest, "current", str),
                pinned=pinned[0] if pinned else None,
                collection=self._collection(manifest["collection"]),
                series=dict(self._each(self._series, typed(manifest, "series", dict).items())),
                sources={key: tuple(map(str, names)) for key, names in manifest.get("sources", {}).items()},
                view=typed(manifest, "view", dict),
            )

    def _each(self, read: Callable[[Any], Value], records: Iterable[Any]) -> tuple[Value, ...]:
        values = []
        for record in records:
            try:
                with _checking():
                    values.append(read(record))
            except InputError as error:
                self.problems.append(error)
        return tuple(values)

    def _once(self, name: str, read: Callable[[], Value], *context: object) -> Value:
        """Entries that share a part share the object too."""
        if (name, *context) not in self._known:
            self._known[name, *context] = value = read()
            self.parts.append((name, value))
        known: Value = self._known[name, *context]
        return known

    def _only_entry(self, manifest: dict[str, Any]) -> Entry:
        def embedding(key: str) -> Embedding | None:
            return None if manifest[key] is None else Part(self._contents, manifest[key]).embedding(network)

        network = Part(self._contents, manifest["network"]).network()
        # Version 1 could hold a fixed β with which no map can be drawn. It gives way to a fitted one.
        beta = manifest["settings"].get("beta")
        if type(beta) in (int, float) and not LOWEST_BETA <= beta <= HIGHEST_BETA:
            manifest = manifest | {"settings": manifest["settings"] | {"beta": None}, "fitted": None}
        given = embedding("given")
        fitted = given if manifest["fitted"] == manifest["given"] else embedding("fitted")
        return Entry(
            key="saved.0",
            title=typed(manifest, "title", str),
            study=_study(manifest, network, given, fitted),
            view=typed(manifest, "view", dict),
        )

    def _entry(self, item: tuple[str, dict[str, Any]]) -> Entry:
        def embedding(role: str) -> Embedding | None:
            if (name := typed(record, role, str, optional=True)) is None:
                return None
            return self._once(
                name,
                lambda: Part.named(self._contents, name).embedding(network, others_too=role == "given"),
                network,
                role,
            )

        key, record = item
        network = self._network(record["network"])
        given = embedding("given")
        return Entry(
            key=str(key),
            title=typed(record, "title", str),
            study=_study(record, network, given, embedding("fitted")),
            origin=self._origin(record["origin"]),
            view=typed(record, "view", dict),
        )

    def _origin(self, record: dict[str, Any]) -> Origin:
        options = typed(record, "options", dict)
        if "node_table" in options:
            raise ValueError("a reading option names a file outside the project")
        read_options(options)
        return Origin(
            sample=typed(record, "sample", str, optional=True),
            file=None if record["file"] is None else self._file(record["file"]),
            options=options,
            model=typed(record, "model", dict, optional=True),
            generator="flower" if record.get("generator") == "flower" else "s1",
            true_coordinates=typed(record, "true_coordinates", bool),
            node_tables=tuple(map(self._file, record["node_tables"])),
            coordinates=None if record["coordinates"] is None else self._file(record["coordinates"]),
            thinning=dict(record.get("thinning", {})),
            paths=dict(record.get("paths", {})),
            project=None if record["project"] is None else self._reopened(record["project"]),
        )

    def _reopened(self, record: dict[str, Any]) -> Reopened:
        return Reopened(
            file=typed(record, "file", str),
            entry=typed(record, "entry", str),
            origin=self._origin(record["origin"]),
            settings=_settings(record["settings"]),
            same_coordinates=typed(record, "same_coordinates", bool),
        )

    def _network(self, name: str) -> Network:
        return self._once(name, lambda: Part.named(self._contents, name).network())

    def _file(self, record: list[str]) -> Upload:
        name, part = map(str, record)
        if (part, CONTENT) not in self._known:
            self._known[part, CONTENT] = self._contents.read(f"{part}/{CONTENT}")
        return self._once(part, lambda: Upload(name, self._known[part, CONTENT]), "file", name)

    def _series(self, item: tuple[str, list[list[str]]]) -> tuple[str, tuple[Upload, ...]]:
        if not item[1]:
            raise ValueError("a series of snapshots has no files")
        return item[0], tuple(map(self._file, item[1]))

    def _collection(self, record: dict[str, Any]) -> Collection | None:
        if record["example"] and not any(record[kind] for kind in ("members", "results", "domains")):
            return None
        from netloupe.corpus.collection import Collection, Member
        from netloupe.corpus.tables import DomainsTable, ResultsTable, read_domains, read_results

        def member(about: dict[str, Any]) -> Member:
            content = self._file(about["file"]) if "file" in about else self._network(about["network"])
            return Member(typed(about, "name", str), content, typed(about, "domain", str, optional=True))

        def results(about: list[str]) -> ResultsTable:
            return ResultsTable(file := self._file(about), read_results(file))

        def domains(about: list[str]) -> DomainsTable:
            return DomainsTable(file := self._file(about), read_domains(file))

        # Joining numbers any name that comes twice.
        return Collection() + Collection(
            self._each(member, record["members"].values()),
            self._each(results, record["results"].values()),
            self._each(domains, record["domains"].values()),
        )


def _settings(saved: dict[str, Any]) -> Settings:
    return Settings(**{name: hashable(value) for name, value in saved.items()})


def _study(
    record: dict[str, Any], network: Network, given: Embedding | None, fitted: Embedding | None
) -> SavedStudy:
    # Through Settings first, so that the file can name nothing else that a study takes.
    study = SavedStudy(network, coordinates=given, **vars(_settings(record["settings"])))
    if fitted:
        study.keep(fitted, _settings(record.get("fitted_with") or record["settings"]))
    return study


@contextmanager
def _checking() -> Iterator[None]:
    with reading_as("project"):
        try:
            yield
        except KeyError as error:
            raise ValueError(f"its description has no {error}") from error
