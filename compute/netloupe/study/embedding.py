"""The embedding's steps."""

from netloupe.study.base import StudyBase


class EmbeddingSteps(StudyBase):
    pass
