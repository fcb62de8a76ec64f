"""Steps."""

from netloupe.study.layers import LayerSteps


class ReplicaSteps(LayerSteps):
    pass
