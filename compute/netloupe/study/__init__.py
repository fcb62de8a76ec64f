"""One network with its settings, and every analysis of it."""

from __future__ import annotations

from collections.abc import Callable, Sized
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any, ParamSpec, Self, TypeVar, cast

from netloupe import schemes
from netloupe.cache.cache import Cache
from netloupe.cache.keys import Call
from netloupe.core.errors import InputError
from netloupe.core.network import NetworkLike, as_network
from netloupe.core.progress import Progress, report, reporting_to
from netloupe.study import steps
from netloupe.study.catalogue import entries
from netloupe.study.settings import Settings

if TYPE_CHECKING:
    from netloupe.geometry.model import Embedding
    from netloupe.schemes.scheme import Scheme

__all__ = ["Settings", "Study"]

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Study:
    """One network with its settings. Each method computes its result on first use, and only once.

    A study never changes; `replace` gives another. Its analyses are the functions in `study.steps`.

    Parameters
    ----------
    network
        Whatever `as_network` takes.
    coordinates
        An embedding to use, in place of a fresh one.
    cache
        By default, the one that the dashboard and the command line use.
    settings
        The fields of `Settings`. `groups` takes whatever `layers_from` does, and chooses the scheme "groups"
        if no other is given. A partition becomes a node attribute, so that it is saved with the network.

    Examples
    --------
    >>> import netloupe as nl
    >>> study = nl.Study(nl.io.sample("les-miserables"))
    >>> study.layers()[1].node_count, study.replace(r=4).layers()[1].node_count
    (39, 20)
    """

    def __init__(
        self,
        network: NetworkLike,
        *,
        coordinates: Embedding | None = None,
        cache: Cache | None = None,
        **settings: Any,
    ) -> None:
        known = [field.name for field in fields(Settings)]
        if unknown := sorted(settings.keys() - known):
            raise InputError(f"There is no setting {unknown[0]!r}. The settings are {', '.join(known)}.")
        self.network = as_network(network).as_loaded
        self.coordinates = coordinates
        if _any(groups := settings.pop("groups", None)):
            from netloupe.schemes.groups import as_attributes

            self.network, settings["groups"] = as_attributes(self.network, groups)
            settings.setdefault("scheme", "groups")
        self.settings = Settings(**settings)
        self.cache = cache or Cache()

    def replace(self, **changes: Any) -> Self:
        """The same study with other settings, coordinates or network. It shares this one's cache."""
        current: dict[str, Any] = {
            "network": self.network,
            "coordinates": self.coordinates,
            "cache": self.cache,
        }
        settings = asdict(self.settings)
        if "groups" in changes and (self.settings.scheme == "groups" or _any(changes["groups"])):
            del settings["scheme"]
        return type(self)(**(current | settings | changes))

    def step(
        self, function: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Value:
        """`function(*args, **kwargs)` through the cache. A `progress` keyword is passed on, not keyed."""
        with reporting_to(cast(Progress, kwargs.get("progress") or report)):
            return self.cache.run(Call(function, *args, **kwargs))

    @property
    def scheme(self) -> Scheme:
        """The chosen scheme, with its title, its description and its null."""
        return schemes.SCHEMES[self.settings.scheme]

    @classmethod
    def chart_names(cls) -> list[str]:
        """The names that `chart` and `plot` take."""
        return [entry.name for entry in entries(cls)]

    def __repr__(self) -> str:
        return f"Study({self.network!r}, {self.settings!r})"

    # The picture
    picture = steps.pictures.picture
    colouring = steps.pictures.colouring

    # The embedding
    thinning_stages = steps.embedding.thinning_stages
    thinning_counts = steps.embedding.thinning_counts
    thinned_network = steps.embedding.thinned_network
    geometric_network = steps.embedding.geometric_network
    embedding = steps.embedding.embedding
    fit_evidence = steps.embedding.fit_evidence
    map_trust = steps.embedding.map_trust
    map_uncertainty = steps.embedding.map_uncertainty

    # Layers, their curves and the collapse test
    layers = steps.layers.layers
    geometric_layers = steps.layers.geometric_layers
    scheme_options = steps.layers.scheme_options
    null_kinds = steps.layers.null_kinds
    null_layers = steps.layers.null_layers
    geometric_null_layers = steps.layers.geometric_null_layers
    curves = steps.layers.curves
    congruency = steps.layers.congruency
    communities = steps.layers.communities
    collapse = steps.layers.collapse

    # The flow
    degree_flow = steps.flow.degree_flow
    community_flow = steps.flow.community_flow
    link_lengths = steps.flow.link_lengths
    partition_function = steps.flow.partition_function
    spectra = steps.flow.spectra
    phase_maps = steps.flow.phase_maps

    # Replicas, dynamics and routing
    replica = steps.replicas.replica
    replica_curves = steps.replicas.replica_curves
    replica_comparison = steps.replicas.replica_comparison
    replicas = steps.replicas.replicas
    replica_network = steps.replicas.replica_network
    dynamics = steps.replicas.dynamics
    sharpening = steps.replicas.sharpening
    routing_layers = steps.replicas.routing_layers
    routing = steps.replicas.routing
    routes = steps.replicas.routes

    # Multiscale entropy
    coarsening = steps.entropy.coarsening
    coarsening_quality = steps.entropy.coarsening_quality
    entropy_trajectory = steps.entropy.entropy_trajectory
    entropy_layers = steps.entropy.entropy_layers
    coarsened_network = steps.entropy.coarsened_network
    geometric_entropy = steps.entropy.geometric_entropy
    entropy_beside_geometry = steps.entropy.entropy_beside_geometry
    family_trajectories = steps.entropy.family_trajectories
    family_comparison = steps.entropy.family_comparison

    # Markov clusters
    markov_network = steps.markov.markov_network
    markov_nodes = steps.markov.markov_nodes
    markov_disc = steps.markov.markov_disc
    markov_modes = steps.markov.markov_modes
    markov_clusters = steps.markov.markov_clusters
    renyi_spectra = steps.markov.renyi_spectra
    markov_diffusion = steps.markov.markov_diffusion

    # Other schemes, the network's own scales, weights and growth
    scheme_comparison = steps.schemes.scheme_comparison
    specific_heat = steps.schemes.specific_heat
    box_counts = steps.schemes.box_counts
    weight_curves = steps.schemes.weight_curves
    growth = steps.schemes.growth
    grown_network = steps.schemes.grown_network

    # Across methods
    agreement = steps.agreement.agreement

    # Layers to take away
    layer_network = steps.export.layer_network
    membership = steps.export.membership

    # Figures and the methods paragraph
    chart = steps.figures.chart
    plot = steps.figures.plot
    methods = steps.figures.methods


def _any(groups: object) -> bool:
    return groups is not None and not (isinstance(groups, Sized) and len(groups) == 0)
