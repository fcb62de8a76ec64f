"""Steps."""

from netloupe.study.layers import LayerSteps


class EntropySteps(LayerSteps):
    pass
