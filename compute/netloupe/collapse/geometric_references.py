"""Drawing what a network's geometric layers are compared with."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, cast

import numpy as np

from netloupe.collapse.bridges import bridge_share
from netloupe.collapse.measures import Draw, Step, measured, uncached
from netloupe.core.network import Network
from netloupe.core.seeds import derived_seed
from netloupe.geometry.embedding.inverse_temperature import inferred_beta
from netloupe.geometry.fit.drawn_like import drawn_like
from netloupe.geometry.model import Embedding
from netloupe.geometry.nulls import NULL_NAMES, NullKind, embedded_like, null_embedding
from netloupe.geometry.placement import placed_on
from netloupe.geometry.renormalization import angular_rank

# A sparse model with a high β falls into arcs. Its largest one stands for it only if it is about as large as
# the network.
_LEAST_CORE_SHARE = 0.75


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GeometricReferences:
    """The source of draws for one map, each merged by `r` and measured in the layers that are `compared`."""

    scheme: ClassVar[str] = "geometry"
    null_labels: ClassVar[dict[str, str]] = {
        "shuffled": NULL_NAMES["shuffled"],
        "rewired": NULL_NAMES["rewired"],
    }

    embedding: Embedding
    r: int
    compared: tuple[int, ...]
    seed: int

    @property
    def can_refit(self) -> bool:
        """Whether another seed would give another map. It would not if the coordinates were given."""
        options = self.embedding.options
        return options is not None and not options.refined

    def draw(self, kind: str, number: int, step: Step = uncached) -> Draw:
        """One draw of "map", "model" or a null. Its map is a step, so that another r can reuse it."""
        if kind == "map":
            embedding = step(another_map, self.embedding, number, self.seed)
        elif kind == "model":
            embedding = step(model_embedding, self.embedding, number, self.seed)
        else:
            embedding = step(
                null_embedding, self.embedding, cast(NullKind, kind), draw=number, seed=self.seed
            )
        return step(measured_map, embedding, self.r, self.compared)


def another_map(embedding: Embedding, draw: int, seed: int) -> Embedding:
    """The same network, embedded with another seed."""
    return embedded_like(embedding, embedding.network, derived_seed(seed, "another map", draw))


def model_embedding(embedding: Embedding, draw: int, seed: int) -> Embedding:
    """A network that is self-similar by construction and otherwise like this one, with a map like this one.

    It is drawn from the S¹ model with the network's degrees and clustering. If `embedding` was fitted, so is
    the model's map. If its coordinates were given, the model keeps its true ones.
    """
    network, own_seed = embedding.network, derived_seed(seed, "model", draw)
    # The map's own κ and β are not used, since they vary with the seed, and may have been set by hand.
    truth = drawn_like(network, inferred_beta(network), own_seed)
    core = truth.network.core
    if network.components.any() or core.node_count < _LEAST_CORE_SHARE * network.node_count:
        return truth
    return embedded_like(embedding, core, own_seed) if embedding.options else placed_on(truth, core)


def measured_map(embedding: Embedding, r: int, compared: tuple[int, ...]) -> Draw:
    draw = measured(_merged_layers(embedding, r), compared)
    return replace(draw, bridges=bridge_share(embedding.network))


def _merged_layers(embedding: Embedding, r: int) -> Iterator[Network]:
    """The networks of `renormalize`, one at a time: a null's links hardly merge, so its layers are large."""
    network, place = embedding.network, angular_rank(embedding.theta)
    yield network
    while network.node_count > r:
        network = network.contracted(place // r, math.ceil(network.node_count / r))
        place = np.arange(network.node_count, dtype=np.int32)
        yield network
