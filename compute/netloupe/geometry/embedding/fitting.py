"""Embedding a network in the S¹ model."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from netloupe.arrays import Floats, Indices
from netloupe.errors import InputError
from netloupe.geometry.embedding.annealing import Annealer
from netloupe.geometry.embedding.hidden_degrees import fitted_pulls
from netloupe.geometry.embedding.inverse_temperature import beta_for_clustering
from netloupe.geometry.embedding.levels import Level
from netloupe.geometry.embedding.tour import toured
from netloupe.geometry.ensemble import UniformCircle
from netloupe.geometry.model import Effort, Embedding, FitOptions, checked_beta, on_circle
from netloupe.geometry.placement import placed_on
from netloupe.memory import require_memory
from netloupe.network import Network, NetworkLike, as_network
from netloupe.progress import Progress, silent, within
from netloupe.seeds import random_stream
from netloupe.structure.clustering import mean_clustering

FEWEST_NODES = 5
_BYTES_PER_NODE, _BYTES_PER_LINK = 700, 200
_PREVIEW_LINKS = 50_000
_SECONDS_PER_PREVIEW = 1.0
# Angles are searched under a β in this range. Below it the likelihood is too flat to hold nodes in
# place, and above it too rugged to move them.
_SEARCH_BETAS = 1.5, 3.0
_HOT, _COLD = 0.8, 0.05


@dataclass(frozen=True)
class _Budget:
    tours: int
    sweeps: int


_BUDGETS = {"standard": _Budget(tours=1, sweeps=14), "thorough": _Budget(tours=8, sweeps=100)}


def embed(
    graph: NetworkLike,
    *,
    seed: int = 0,
    beta: float | None = None,
    effort: Effort = "standard",
    start: Embedding | None = None,
    progress: Progress = silent,
) -> Embedding:
    """Coordinates for the largest component, taken as undirected and unweighted, in the S¹ model.

    The model links a pair with p = 1/(1 + χ^β), χ = RΔθ/(μκκ′). β gives the network's mean clustering,
    unless it is fixed; the angles maximise the likelihood; and κ gives each node's degree. These are the
    definitions of García-Pérez, Allard, Serrano and Boguñá, New J. Phys. 21, 123033 (2019).

    A "thorough" fit tries several orders and anneals for longer. With `start`, its angles are refined
    where they lie, and its β is kept unless `beta` is given. On large networks `progress` is handed
    the map so far, as an `Embedding` with κ equal to the degree.
    """
    network = _embeddable(as_network(graph))
    if effort not in get_args(Effort):
        raise InputError(f"The effort must be 'standard' or 'thorough', not {effort!r}.")
    options = FitOptions(seed=seed, beta=beta, effort=effort, refined=start is not None)
    random = random_stream(seed, "embedding")
    if start is not None:
        start = placed_on(start, network)
        network, beta = start.network, start.beta if beta is None else beta
    if beta is None:
        progress(0, "Fitting β to the clustering")
        beta = beta_for_clustering(
            network.degree, mean_clustering(network, progress=within(progress, 0, 0.05))
        )
    unplaced = _unplaced(network, checked_beta(beta), options)
    theta = _angles(unplaced, start, _BUDGETS[effort], random, within(progress, 0.05, 0.85))
    return _with_hidden_degrees(replace(unplaced, theta=theta), within(progress, 0.85, 1))


def _embeddable(network: Network) -> Network:
    size = network.node_count * _BYTES_PER_NODE + network.link_count * _BYTES_PER_LINK
    require_memory(size, task="Embedding", size=network.link_count)
    core = network.core
    if core.node_count < FEWEST_NODES:
        has = "This network has" if core.node_count == network.node_count else "The largest component has"
        raise InputError(
            f"An embedding needs {FEWEST_NODES} or more connected nodes. {has} {core.node_count}."
        )
    return core


def _reachable_degree(network: Network) -> float:
    """The mean degree, short of the complete graph's, which no finite μ gives."""
    return min(network.mean_degree, network.node_count - 1.5)


def _unplaced(network: Network, beta: float, options: FitOptions) -> Embedding:
    nodes, mean_degree = network.node_count, _reachable_degree(network)
    return Embedding(
        network=network,
        kappa=network.degree.astype(np.float64),
        theta=np.zeros(nodes),
        beta=beta,
        mu=UniformCircle(nodes, beta).mu(np.full(nodes, mean_degree), mean_degree),
        circle_radius=nodes / math.tau,
        options=options,
    )


def _with_hidden_degrees(embedding: Embedding, progress: Progress) -> Embedding:
    order = np.argsort(embedding.theta, kind="stable")
    position = embedding.theta[order] * embedding.circle_radius
    pull = np.empty(len(order))
    pull[order] = fitted_pulls(position, embedding.kappa[order], embedding.beta, progress)
    return replace(embedding, kappa=pull ** (1 / max(1, embedding.beta)) / math.sqrt(embedding.mu))


class _Reporter:
    """Repeats the current stage between short pieces of work, and hands over a map now and then."""

    def __init__(self, unplaced: Embedding, progress: Progress) -> None:
        self._unplaced, self._progress = unplaced, progress
        self._fraction, self._message = 0.0, ""
        self._previewed = -math.inf if unplaced.network.link_count >= _PREVIEW_LINKS else math.inf

    def stage(self, fraction: float, message: str) -> None:
        self._fraction, self._message = fraction, message
        self.tick()

    def tick(self) -> None:
        self._progress(self._fraction, self._message)

    def preview(self, theta: Callable[[], Floats]) -> None:
        if time.monotonic() - self._previewed > _SECONDS_PER_PREVIEW:
            self._progress(self._fraction, self._message, replace(self._unplaced, theta=theta()))
            self._previewed = time.monotonic()


def _angles(
    unplaced: Embedding,
    start: Embedding | None,
    budget: _Budget,
    random: np.random.Generator,
    progress: Progress,
) -> Floats:
    network, reporter = unplaced.network, _Reporter(unplaced, progress)
    reporter.stage(0, "Ordering the nodes")
    beta = min(max(unplaced.beta, _SEARCH_BETAS[0]), _SEARCH_BETAS[1])
    mu = UniformCircle(network.node_count, beta).mu(unplaced.kappa, _reachable_degree(network))
    root_reach = math.sqrt(mu) * unplaced.kappa
    level = _finest_level(network, root_reach)
    annealer = Annealer(level, root_reach, beta, random, reporter.tick)

    def tour(number: int) -> Indices:
        reporter.stage(0.5 * number / budget.tours, "Ordering the nodes")
        radius = unplaced.circle_radius
        position = toured(
            level, random, reporter.tick, lambda so_far: reporter.preview(lambda: so_far() / radius)
        )
        site = annealer.sites_of(position / radius)
        # Tours are compared once their nodes have settled.
        for _ in range(3 if budget.tours > 1 else 0):
            annealer.sweep(site, _COLD)
        return site

    if start is not None:
        site = annealer.sites_of(start.theta)
    else:
        site = min(map(tour, range(budget.tours)), key=annealer.cost) if budget.tours > 1 else tour(0)
    for done, temperature in enumerate(np.linspace(_HOT, _COLD, budget.sweeps)):
        reporter.stage(0.5 + 0.5 * done / budget.sweeps, "Raising the likelihood")
        annealer.sweep(site, temperature)
        reporter.preview(lambda: annealer.angles_of(site))
    # Nodes that share a site get distinct angles, so that their order on the circle is defined.
    return on_circle(annealer.angles_of(site, random.random(len(site))))


def _finest_level(network: Network, root_reach: Floats) -> Level:
    rough = root_reach.astype(np.float32)
    reach = np.repeat(rough, network.degree) * rough[network.indices]
    # Writable copies, as the coarser levels' arrays are: numba would compile each kernel twice.
    return Level(
        network.indptr.copy(), network.indices.copy(), np.ones_like(reach), reach, np.ones(len(rough))
    )
