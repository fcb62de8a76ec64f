"""Layers as networks to take away."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from netloupe.progress import Progress, silent
from netloupe.study.layers import LayerSteps

if TYPE_CHECKING:
    from netloupe.arrays import Array, Counts
    from netloupe.geometry.model import Embedding
    from netloupe.network import Network

MESSAGE = "Gathering the layer"


class ExportSteps(LayerSteps):
    def layer_network(self, layer: int, *, progress: Progress = silent) -> Network:
        """A layer with the loaded network's direction, and with its weights added up.

        Nodes have the attributes `kappa`, `theta` and `radius`. Those of layer 0 keep their own too.
        Supernodes have `members`, a JSON list of names with the best linked first, `member_count`, and
        the first member as `label`.
        """
        shell = self.layers(progress=progress)
        shell.check_layer(layer)
        inside = self.network.subnetwork(self._loaded_positions())
        progress(1, MESSAGE)
        # Some settings thin the network before it is embedded, and the layers hold only what they kept.
        kept = inside.matrix().multiply(shell[0].simple.matrix()).tocsr()
        network = inside.with_matrix(kept, directed=inside.directed, weighted=inside.weighted, note="")
        progress(1, MESSAGE)
        if layer:
            network = network.contracted(shell.membership[layer], shell[layer].node_count)
        return replace(
            network,
            origin=np.arange(network.node_count, dtype=np.int32),
            left_out=(),
            attributes=self._layer_attributes(shell.embeddings[layer], layer, progress),
        )

    def membership(self, *, progress: Progress = silent) -> pd.DataFrame:
        """Each embedded node's name, and its supernode in every layer."""
        shell = self.layers(progress=progress)
        supernodes = {f"layer_{layer}": shell.membership[layer] for layer in range(1, len(shell))}
        return pd.DataFrame({"name": shell[0].names, **supernodes})

    def _loaded_positions(self) -> Counts:
        return np.asarray(self.network.names.get_indexer(self.layers()[0].names))

    def _layer_attributes(self, embedding: Embedding, layer: int, progress: Progress) -> dict[str, Array]:
        place = {"kappa": embedding.kappa, "theta": embedding.theta, "radius": embedding.disc_radius}
        progress(1, MESSAGE)
        if not layer:
            own, positions = self.network.attributes, self._loaded_positions()
            return {f"file {name}" if name in place else name: own[name][positions] for name in own} | place
        shell = self.layers()
        order = np.lexsort((-shell[0].degree, shell.membership[layer]))
        counts = np.bincount(shell.membership[layer])
        starts = np.cumsum(counts) - counts
        names = [str(name) for name in shell[0].names[order].tolist()]
        progress(1, MESSAGE)
        quoted = list(map(json.JSONEncoder(ensure_ascii=False).encode, names))
        progress(1, MESSAGE)
        members = [
            f"[{', '.join(quoted[start : start + count])}]"
            for start, count in zip(starts.tolist(), counts.tolist(), strict=True)
        ]
        leaders = np.array([names[start] for start in starts], object)
        return {"label": leaders, **place, "member_count": counts, "members": np.array(members, object)}
