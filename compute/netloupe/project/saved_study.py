"""A study that keeps the embedding that was saved with it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from netloupe.cache.keys import digest
from netloupe.core.progress import Progress, reporting
from netloupe.study import Settings, Study

if TYPE_CHECKING:
    from netloupe.geometry.model import Embedding

EMBEDDING_SETTINGS = ("seed", "beta", "effort", "refine", "links", "disparity")


@dataclass(frozen=True)
class SavedFit:
    """An embedding, with the settings and the given coordinates that it was made from."""

    embedding: Embedding
    settings: Settings
    coordinates: Embedding | None


class SavedStudy(Study):
    """The embedding is the saved one whenever all that it depends on is as it was."""

    _fit: SavedFit | None = None

    def keep(self, embedding: Embedding, settings: Settings) -> None:
        self._fit = SavedFit(embedding, settings, self.coordinates)

    @property
    def saved_fit(self) -> SavedFit | None:
        """It is kept while other settings are tried."""
        return self._fit if self._fit and self._fit.coordinates is self.coordinates else None

    @property
    def saved_embedding(self) -> Embedding | None:
        fit = self.saved_fit
        if fit and self.settings.differences(fit.settings).keys().isdisjoint(EMBEDDING_SETTINGS):
            return fit.embedding
        return None

    @reporting
    def embedding(self, *, progress: Progress | None = None) -> Embedding:
        return self.saved_embedding or super().embedding()

    def replace(self, **changes: Any) -> Self:
        study = super().replace(**changes)
        # A digest leaves out the attributes, so a node table doesn't cost the embedding.
        if study.network is self.network or digest(study.network) == digest(self.network):
            study._fit = self._fit
        return study
