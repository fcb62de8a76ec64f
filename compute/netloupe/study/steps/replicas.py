"""The steps of replicas, their dynamics, and routing."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from netloupe import geometry, structure
from netloupe.core.errors import Undefined
from netloupe.core.progress import Progress, reporting, stage
from netloupe.study.steps.export import layer_attributes

if TYPE_CHECKING:
    from netloupe.core.network import Network
    from netloupe.structure.dynamics.order import ProcessName
    from netloupe.study import Study

FEWEST_COMPARED_NODES = 50


@reporting
def replica(study: Study, layer: int = 1, *, progress: Progress | None = None) -> geometry.Replica:
    """A layer, pruned to the original's mean degree."""
    with stage(0, 0.9):
        layers = study.geometric_layers()
    with stage(0.9, 1):
        return study.step(geometry.replica, layers, layer, seed=study.settings.seed)


@reporting
def replica_curves(study: Study, layer: int = 1, *, progress: Progress | None = None) -> structure.Curves:
    """The degree, neighbour-degree and clustering curves of a replica."""
    with stage(0, 0.9):
        network = study.replica(layer).network
    with stage(0.9, 1):
        return study.step(structure.degree_curves, network)


@reporting
def replica_comparison(
    study: Study, layer: int = 1, *, progress: Progress | None = None
) -> geometry.ReplicaComparison:
    """A replica's curves beside the original's."""
    with stage(0, 0.8):
        layers = study.replace(scheme="geometry").curves()
    with stage(0.8, 1):
        curves = study.replica_curves(layer)
    return geometry.ReplicaComparison(replica=study.replica(layer), curves=curves, layers=layers)


@reporting
def replicas(
    study: Study, layers: Sequence[int] | None = None, *, progress: Progress | None = None
) -> list[geometry.Replica]:
    """The replicas of these layers; by default, of layer 1 and all later ones with 50 nodes or more."""
    if layers is None:
        sizes = [network.node_count for network in study.geometric_layers().layers]
        layers = [1, *(n for n, size in enumerate(sizes) if n and size >= FEWEST_COMPARED_NODES)]
    with stage(1, 1):
        return [study.replica(layer) for layer in dict.fromkeys(layers)]


@reporting
def replica_network(study: Study, layer: int = 1, *, progress: Progress | None = None) -> Network:
    """A replica with the attributes that `layer_network` gives its layer."""
    copy, layers = study.replica(layer), study.geometric_layers()
    return copy.network.with_attributes(layer_attributes(study, layers, layer, copy.embedding))


@reporting
def dynamics(
    study: Study,
    process: ProcessName = "sis",
    layers: Sequence[int] | None = None,
    *,
    larger: bool = False,
    controls: Sequence[float] | None = None,
    runs: int | None = None,
    steps: int | None = None,
    progress: Progress | None = None,
) -> structure.OrderCurves:
    """A process ("ising", "sis" or "kuramoto") on the original and on `replicas(layers)`.

    `larger` adds the replicas of twice and four times the size.
    """
    with stage(0, 0):
        shell, replicas = study.geometric_layers(), study.replicas(layers)
        grown = study.growth().embeddings[1:] if larger else ()
    return study.step(
        geometry.replica_dynamics,
        shell,
        replicas,
        process,
        larger=grown,
        controls=None if controls is None else list(controls),
        runs=runs,
        steps=steps,
        seed=study.settings.seed,
    )


@reporting
def sharpening(
    study: Study, *, runs: int | None = None, progress: Progress | None = None
) -> geometry.Sharpening:
    """How the percolation transition sharpens with size, on smaller and larger replicas."""
    with stage(0, 0.2):
        embedding = study.embedding()
    with stage(0.2, 1):
        return study.step(geometry.size_sharpening, embedding, runs=runs, seed=study.settings.seed)


@reporting
def routing_layers(
    study: Study, depth: int = 8, *, progress: Progress | None = None
) -> geometry.RoutingLayers:
    """The layers of linked pairs that routing steers by. They don't depend on `r`."""
    with stage(0, 0.9):
        embedding = study.embedding()
    with stage(0.9, 1):
        return study.step(geometry.routing_layers, embedding, depth=depth)


@reporting
def routing(
    study: Study, *, pairs: int = 100_000, depth: int = 8, progress: Progress | None = None
) -> geometry.Routing:
    """Success and stretch of greedy routing with 0 to `depth` layers."""
    with stage(0, 0.2):
        layers = study.routing_layers(depth)
    with stage(0.2, 1):
        return study.step(geometry.greedy_routing, layers, pairs=pairs, seed=study.settings.seed)


@reporting
def routes(
    study: Study,
    source: Hashable = None,
    target: Hashable = None,
    *,
    depth: int = 8,
    progress: Progress | None = None,
) -> geometry.Routes:
    """The greedy routes between two named nodes, with 0 to `depth` layers; by default, of an example."""
    layers = study.routing_layers(depth)
    for name in (source, target):
        if name in study.network.names and name not in layers[0].names:
            raise Undefined(f"{name!r} is outside the embedded component, so it has no routes.")
    with stage(1, 1):
        return study.step(geometry.greedy_routes, layers, source, target, seed=study.settings.seed)
