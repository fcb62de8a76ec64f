"""The renormalization's steps."""

from netloupe.study.embedding import EmbeddingSteps


class LayerSteps(EmbeddingSteps):
    pass
