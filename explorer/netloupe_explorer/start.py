"""Something to open, with what the page shows about it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from netloupe import io
from netloupe.study import Study

if TYPE_CHECKING:
    from netloupe_explorer.state import State

FIRST_SAMPLE = "air-routes"


@dataclass(frozen=True)
class Start:
    """The arguments of `State.open`."""

    source: Study
    title: str
    sample: str | None = None
    colour_by: str | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    view: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of_sample(cls, slug: str) -> Start:
        about = io.SAMPLES[slug]
        return cls(Study(io.sample(slug)), about.title, slug, about.colour_by)

    def open(self, state: State, view: Mapping[str, Any], **settings: Any) -> None:
        state.open(**vars(self) | {"source": self.source.replace(**settings), "view": view})
