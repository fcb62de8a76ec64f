"""The embedding's steps."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from netloupe import geometry
from netloupe.core.errors import InputError
from netloupe.core.network import Network
from netloupe.core.progress import Progress, reporting, stage
from netloupe.structure.thinning import disparity_filter, either_direction, mutual_links, weighted_core

if TYPE_CHECKING:
    from netloupe.geometry.model import Embedding
    from netloupe.study import Study


@reporting
def thinning_stages(study: Study, *, progress: Progress | None = None) -> dict[str, Network]:
    """The network as loaded, and after each step that the settings apply before embedding."""
    network = study.network.bare
    stages = {"As loaded": network}
    if network.directed and study.settings.links == "mutual":
        stages["Mutual links"] = network = study.step(mutual_links, network)
    elif network.directed:
        stages["Either direction"] = network = study.step(either_direction, network)
    if study.settings.disparity is not None:
        network = study.step(disparity_filter, network, study.settings.disparity)
        stages[f"Disparity filter at {study.settings.disparity:g}"] = network
    return stages | {"Largest component": study.step(weighted_core, network)}


def thinning_counts(study: Study) -> pd.DataFrame:
    """For each of `thinning_stages`, its links and the nodes that have any."""
    rows = []
    for step, network in study.thinning_stages().items():
        linked = network.degree > 0
        linked[network.indices] = True
        rows.append((step, int(linked.sum()), network.link_count))
    return pd.DataFrame(rows, columns=["step", "nodes", "links"])


def thinned_network(study: Study) -> Network:
    """The last stage that still has every node. Coordinates files are read against it."""
    return list(study.thinning_stages().values())[-2]


@reporting
def geometric_network(study: Study, *, progress: Progress | None = None) -> Network:
    """The form that is embedded: thinned as the settings say, undirected, and its largest component."""
    return study.thinning_stages()["Largest component"]


@reporting
def embedding(study: Study, *, progress: Progress | None = None) -> Embedding:
    """The given coordinates, refined if the settings ask for it, or else a fit from scratch."""
    with stage(0, 0):
        settings, start, network = (
            study.settings,
            _given_coordinates(
                study,
            ),
            study.geometric_network(),
        )
    if start is None and settings.refine:
        raise InputError("There are no coordinates to refine. Give some, or turn refining off.")
    if start is not None and not settings.refine:
        if settings.beta in (None, start.beta):
            return start
        return study.step(geometry.with_beta, start, settings.beta)
    return study.step(
        geometry.embed,
        network,
        seed=settings.seed,
        beta=settings.beta,
        effort=settings.effort,
        start=start,
    )


@reporting
def fit_evidence(study: Study, *, progress: Progress | None = None) -> geometry.FitEvidence:
    """How well the model, at the embedding's coordinates, gives the network back."""
    with stage(0, 0.6):
        embedding = study.embedding()
    with stage(0.6, 1):
        return study.step(geometry.fit_evidence, embedding, seed=study.settings.seed)


@reporting
def map_trust(study: Study, *, progress: Progress | None = None) -> geometry.Trust:
    """How far the embedding can be trusted, by a second fit with some links hidden."""
    with stage(0, 0.5):
        embedding = study.embedding()
    with stage(0.5, 1):
        return study.step(geometry.map_trust, embedding, seed=study.settings.seed)


@reporting
def map_uncertainty(
    study: Study, *, maps: int = 8, progress: Progress | None = None
) -> geometry.MapUncertainty:
    """Each node's spread over other seeds' maps, each supernode's stability, and a range for β."""
    r, rule = study.settings.r, study.settings.angle_rule
    with stage(0, 0.1):
        layers = study.step(geometry.renormalize, study.embedding(), r, angle_rule=rule)
    with stage(0.1, 1):
        return study.step(geometry.map_uncertainty, layers, maps=maps, seed=study.settings.seed)


def _given_coordinates(study: Study) -> Embedding | None:
    """Coordinates come with the links they were made for, which need not be this study's."""
    from netloupe.geometry.model import check_embedding
    from netloupe.geometry.placement import kept_or_placed

    if study.coordinates is None:
        return None
    check_embedding(study.coordinates, "A study's `coordinates` argument")
    *_, thinned, core = study.thinning_stages().values()
    return study.step(kept_or_placed, study.coordinates, thinned, core)
