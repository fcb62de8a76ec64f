"""The steps that follow a quantity from layer to layer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from netloupe import geometry, structure
from netloupe.core.progress import Progress, part, reporting, stage

if TYPE_CHECKING:
    from netloupe.study import Study


@reporting
def degree_flow(study: Study, *, progress: Progress | None = None) -> geometry.DegreeFlow:
    """⟨k⟩ and clustering by layer, ν measured and predicted, γ and the phase."""
    from netloupe.geometry.flow.phases import degree_flow_from

    with stage(0, 0.6):
        layers = study.geometric_layers()
    with stage(0.6, 0.7):
        curves = study.replace(scheme="geometry").curves()
    with stage(0.7, 0.9):
        laws = study.congruency()
    with stage(0.9, 1):
        power_law = study.step(structure.degree_power_law, layers[0], seed=study.settings.seed)
    return degree_flow_from(layers, curves, laws, power_law)


@reporting
def community_flow(study: Study, *, progress: Progress | None = None) -> structure.CommunityFlow:
    """Modularity by layer, and how well each layer's communities describe the original."""
    from netloupe.structure.communities.flow import community_flow_from

    with stage(0, 0.5):
        layers = study.geometric_layers()
    partitions = []
    for layer in range(len(layers)):
        with stage(0.5, 0.9), part(layer, len(layers)):
            partitions.append(study.replace(scheme="geometry").communities(layer))
    with stage(0.9, 1):
        return study.step(community_flow_from, layers, tuple(partitions))


@reporting
def link_lengths(study: Study, *, progress: Progress | None = None) -> geometry.LinkLengths:
    """The angular length of the links that survive to each layer."""
    with stage(0, 0.9):
        layers = study.geometric_layers()
    with stage(0.9, 1):
        return study.step(geometry.link_lengths, layers)


@reporting
def partition_function(study: Study, *, progress: Progress | None = None) -> geometry.PartitionFunction:
    """ln Z by layer, and the part that each step integrates out."""
    with stage(0, 0.9):
        laws = study.congruency()
    with stage(0.9, 1):
        return study.step(geometry.partition_function, study.geometric_layers(), laws=laws)


@reporting
def spectra(study: Study, *, progress: Progress | None = None) -> structure.LayerSpectra:
    """Adjacency and Laplacian spectra, diffusion time and synchronizability of every layer."""
    with stage(0, 0.3):
        layers = study.geometric_layers()
    spectra = []
    for layer, network in enumerate(layers.layers):
        with stage(0.3, 1), part(layer, len(layers)):
            spectra.append(study.step(structure.network_spectra, network, seed=study.settings.seed))
    return structure.LayerSpectra(layers=tuple(spectra))


@reporting
def phase_maps(study: Study, *, progress: Progress | None = None) -> geometry.PhaseMaps:
    """The flow of generated networks over (γ, β). It depends on the seed alone, not on this network."""
    return study.step(geometry.phase_maps, seed=study.settings.seed)
