"""What the Markov tab's work needs, taken on the page's thread and used off it."""

from dataclasses import dataclass
from typing import Any

from netloupe.markov import Clusters, Modes
from netloupe.progress import Progress
from netloupe.study import Study
from netloupe_explorer.plots.markov_nodes import LayerNodes


@dataclass(frozen=True)
class Request:
    """The choices that decide the modes and clusters."""

    study: Study
    layer: int
    k: int | None
    options: dict[str, Any]

    def nodes(self, progress: Progress) -> LayerNodes:
        return LayerNodes.clamped(self.study, self.layer, progress)

    def cluster_count(self, nodes: LayerNodes) -> int | None:
        """A coarse layer may have fewer nodes than the clusters asked for."""
        return self.k and min(self.k, self.study.markov_network(nodes.layer).node_count)

    def run(self, progress: Progress) -> tuple[LayerNodes, Modes, Clusters]:
        nodes = self.nodes(progress)
        modes = self.study.markov_modes(nodes.layer, **self.options, progress=progress)
        k = self.cluster_count(nodes)
        return nodes, modes, self.study.markov_clusters(k, nodes.layer, **self.options, progress=progress)
