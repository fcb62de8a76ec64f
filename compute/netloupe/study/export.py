"""Steps."""

from netloupe.study.layers import LayerSteps


class ExportSteps(LayerSteps):
    pass
