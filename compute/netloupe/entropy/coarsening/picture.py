"""The coarsened network. Each supernode stays where its leading member is on the hyperbolic disc."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart
from netloupe.charts.method import charted
from netloupe.charts.picture.scene import Scene
from netloupe.core.result import Result
from netloupe.entropy.coarsening.hierarchy import scales_of
from netloupe.entropy.scales import percent

TITLE = "Coarsened network"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CoarsenedNetwork(Result):
    """The layers that an entropy trajectory measures, with their places on the disc."""

    scene: Scene

    def to_frame(self) -> pd.DataFrame:
        return self.scene.to_frame()

    @charted(
        "coarsened-network",
        TITLE,
        guide="The network at the chosen scale. Unless another scheme is chosen, nodes are merged where that "
        "least changes how something would spread over the network. Each merged node, or supernode, stands "
        "where its best linked member does on the disc.",
    )
    def chart(self, *, layer: int | None = None, selection: Sequence[int] = ()) -> Chart:
        """By default the coarsest layer. A pick reports its supernodes."""
        layers = self.scene.layers.hierarchy
        layer = len(layers) - 1 if layer is None else layer
        layers.check_layer(layer)
        kept, layout = layers.membership[layer] >= 0, self.scene.layout(layer)
        network, supernode = layers[layer], layers.membership[layer][kept]
        sentence = f"At {percent(scales_of(layers)[layer])}: {network.node_count:,} nodes"
        sentence += f" and {network.link_count:,} links."
        if (largest := np.bincount(supernode).max()) > 1:
            sentence += f" The largest supernode holds {largest:,}."
        table = {"node": layers[0].names[kept], "supernode": supernode}
        table |= {"x": layout.x[supernode], "y": layout.y[supernode]}
        chart = self.scene.chart(only=layer, selection=selection).at_layer(layer)
        return replace(chart, title=TITLE, sentence=sentence, table=pd.DataFrame(table))
