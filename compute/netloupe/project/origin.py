"""Where a workspace's network came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from netloupe.io.sources import Upload
    from netloupe.study import Settings


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Enough to read a network in another way, or to make it again in a script.

    Attributes
    ----------
    sample : str or None
        The key of a bundled sample.
    file : Upload or None
        The file as it was given, which was read with `options`.
    model : dict or None
        The arguments of the `generator`. With `true_coordinates`, the study takes those that were drawn.
    node_tables : tuple of Upload
        In the order in which they were added.
    coordinates : Upload or None
        The file that the study's coordinates were read from, while its `thinning` settings were these.
    paths : dict
        How a command line gave each file, by the file's name. It is empty for one that came inside another.
    project : Reopened or None
        The project file that the network was opened from.
    """

    sample: str | None = None
    file: Upload | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    model: Mapping[str, Any] | None = None
    generator: Literal["s1", "flower"] = "s1"
    true_coordinates: bool = False
    node_tables: tuple[Upload, ...] = ()
    coordinates: Upload | None = None
    thinning: Mapping[str, Any] = field(default_factory=dict)
    paths: Mapping[str, str] = field(default_factory=dict)
    project: Reopened | None = None

    @property
    def files(self) -> list[Upload]:
        return [file for file in (self.file, *self.node_tables, self.coordinates) if file]


@dataclass(frozen=True, kw_only=True)
class Reopened:
    """A network as a project file has it, which tells what the user has changed since.

    Attributes
    ----------
    file : str
        The project file's name.
    entry : str
        What `Workspace.find` knows the network by. It is empty for the network that the project opens on.
    same_coordinates : bool
        Whether the given coordinates, if any, are still the project's.
    """

    file: str
    entry: str
    origin: Origin
    settings: Settings
    same_coordinates: bool = True
