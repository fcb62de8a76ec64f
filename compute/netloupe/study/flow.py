"""Steps."""

from netloupe.study.layers import LayerSteps


class FlowSteps(LayerSteps):
    pass
