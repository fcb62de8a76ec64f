"""Steps."""

from netloupe.study.layers import LayerSteps


class MarkovSteps(LayerSteps):
    pass
