"""Mini-me replicas: renormalized layers pruned back to the original's mean degree."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netloupe.core.arrays import Floats, Mask
from netloupe.core.checks import checked_count
from netloupe.core.errors import InputError, Undefined
from netloupe.core.memory import require_memory
from netloupe.core.network import Network
from netloupe.core.progress import Progress, report, reporting, reporting_to
from netloupe.core.result import Result
from netloupe.core.seeds import random_stream
from netloupe.geometry.model import Embedding
from netloupe.geometry.renormalization import Shell
from netloupe.structure.dynamics.order import OrderCurves, ProcessName, order_curves

DEGREE_TOLERANCE = 0.1
# Supernodes at one angle have χ = 0, and no μ could prune their link.
SMALLEST_CHI = 1e-12


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Replica(Result):
    """A layer's nodes and coordinates with some of its links. Its μ is the layer's times `mu_factor`."""

    embedding: Embedding
    layer: int
    mu_factor: float
    original_mean_degree: float
    layer_mean_degree: float
    seed: int

    @property
    def network(self) -> Network:
        return self.embedding.network

    @property
    def pruned(self) -> bool:
        """False when the layer was no denser than the original, and so is kept whole."""
        return self.network.mean_degree < self.layer_mean_degree

    @property
    def isolated(self) -> int:
        return int(np.count_nonzero(self.network.degree == 0))

    @property
    def label(self) -> str:
        return f"Replica of layer {self.layer}" if self.pruned else f"Layer {self.layer}, unpruned"

    @property
    def summary(self) -> str:
        if not self.pruned:
            return (
                f"No pruning applies: layer {self.layer} has {self.layer_mean_degree:.2f} links per node, "
                f"and is no denser than the original, which has {self.original_mean_degree:.2f}."
            )
        count = self.network.node_count
        return (
            f"Pruning takes layer {self.layer} from {self.layer_mean_degree:.2f} links per node to "
            f"{self.network.mean_degree:.2f} (original: {self.original_mean_degree:.2f}), and isolates "
            f"{self.isolated:,} of its {count:,} nodes ({self.isolated / count:.1%})."
        )

    def to_frame(self) -> pd.DataFrame:
        row = {
            "layer": self.layer,
            "nodes": self.network.node_count,
            "links": self.network.link_count,
            "mean_degree": self.network.mean_degree,
            "layer_mean_degree": self.layer_mean_degree,
            "original_mean_degree": self.original_mean_degree,
            "mu_factor": self.mu_factor,
            "isolated": self.isolated,
            "pruned": self.pruned,
        }
        return pd.DataFrame([row])


@reporting
def replica(shell: Shell, layer: int, *, seed: int = 0, progress: Progress | None = None) -> Replica:
    """A smaller network like the original: a layer, pruned to the original's mean degree.

    With p_new the model's link probability at hμ in place of μ, each link is kept with probability::

        p_new/p = (1 + χ^β)/(1 + χ^β/h^b),   b = max(β, 1)

    h is solved so that ⟨k⟩ is within 0.1 of the original's. A layer that is no denser than the original is
    returned whole.

    Parameters
    ----------
    shell
        The result of `renormalize`.
    layer
        The layer to prune.
    seed
        Starts every random draw.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Replica
        The pruned `network`, with its coordinates.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), Figures 4 and 13.

    Examples
    --------
    >>> import netloupe as nl
    >>> copy = nl.geometry.replica(nl.renormalize(nl.generate_s1(1000, beta=1.5)), 2)
    >>> copy.network.node_count, abs(copy.network.mean_degree - copy.original_mean_degree) < 0.1
    (250, True)
    """
    if not isinstance(shell, Shell):
        raise InputError(
            f"A replica is made from netloupe.renormalize's layers, not a {type(shell).__name__}."
        )
    layer = checked_count(layer, "steps up to the layer", least=0)
    shell.check_layer(layer)
    random = random_stream(seed, "replica", layer)
    source, original = shell.embeddings[layer], shell[0].simple.mean_degree
    network = source.network.simple
    require_memory(80 * network.link_count, task="A replica", size=network.link_count)
    wanted = round(original * network.node_count / 2)
    first, second, _ = network.links()
    mu_factor = 1.0
    if wanted < network.link_count:
        _check_reachable(wanted, network.node_count, original, layer)
        log_odds = source.beta * np.log(np.maximum(source.chi(first, second), SMALLEST_CHI))
        shift, chances = _keep_chances(log_odds, wanted)
        mu_factor = float(np.exp(-shift / max(source.beta, 1)))
        report(0.9, "Pruning the links")
        kept = _systematic_sample(chances, wanted, random)
        first, second = first[kept], second[kept]
    pruned = Network.from_links(first, second, names=network.names)
    return Replica(
        embedding=Embedding(
            network=replace(pruned, origin=network.origin, left_out=shell.left_out),
            kappa=source.kappa,
            theta=source.theta,
            beta=source.beta,
            mu=source.mu * mu_factor,
            circle_radius=source.circle_radius,
        ),
        layer=layer,
        mu_factor=mu_factor,
        original_mean_degree=original,
        layer_mean_degree=network.mean_degree,
        seed=seed,
    )


@reporting
def replica_dynamics(
    shell: Shell,
    replicas: Iterable[Replica],
    process: ProcessName,
    *,
    larger: Iterable[Embedding] = (),
    controls: ArrayLike | None = None,
    runs: int | None = None,
    steps: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> OrderCurves:
    """A process on the original network and on its replicas, at the same controls.

    Each is reduced to its largest component, since nodes cut off by pruning can't take part.

    Parameters
    ----------
    shell
        The result of `renormalize`.
    replicas
        Replicas of its layers.
    larger
        Larger replicas, such as the later `embeddings` of `grow`.
    process, controls, runs, steps, seed, progress
        As in `netloupe.structure.order_curves`, which has the equations.

    Returns
    -------
    OrderCurves
        The original's curve first.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), Figures 4 and 13.

    Examples
    --------
    >>> import netloupe as nl
    >>> shell = nl.renormalize(nl.generate_s1(400, beta=1.5))
    >>> nl.geometry.replica_dynamics(shell, [nl.geometry.replica(shell, 1)], "sis", runs=2).labels
    ('Original', 'Replica of layer 1')
    """
    whole = {"Original": (0, by_angle(shell.embeddings[0]))}
    whole |= {copy.label: (copy.layer, copy.network) for copy in replicas}
    whole |= {f"Replica of layer −{step}": (-step, by_angle(each)) for step, each in enumerate(larger, 1)}
    layers = tuple(layer for layer, _ in whole.values())

    def with_layers(curves: OrderCurves) -> OrderCurves:
        return replace(curves, layers=layers, layer_count=len(shell))

    def passed_on(fraction: float, message: str, so_far: object = None, /) -> None:
        report(fraction, message, with_layers(so_far) if isinstance(so_far, OrderCurves) else None)

    networks = {label: network.core for label, (_, network) in whole.items()}
    with reporting_to(passed_on):
        return with_layers(
            order_curves(networks, process, controls=controls, runs=runs, steps=steps, seed=seed)
        )


def by_angle(embedding: Embedding) -> Network:
    """The network in the order of the circle, as replicas are. Neighbours are then close in memory too."""
    return embedding.network.simple.subnetwork(np.argsort(embedding.theta, kind="stable"))


def _check_reachable(links: int, nodes: int, mean_degree: float, layer: int) -> None:
    if not links or abs(2 * links / nodes - mean_degree) > DEGREE_TOLERANCE:
        raise Undefined(
            f"Layer {layer} has only {nodes} nodes, so no number of links gives ⟨k⟩ within "
            f"{DEGREE_TOLERANCE} of {mean_degree:.2f}."
        )


def _keep_chances(log_odds: Floats, wanted: int) -> tuple[float, Floats]:
    """The shift s of ln χ^β at which p_new/p = (1 + χ^β)/(1 + e^s χ^β) sums to `wanted`, and those ratios."""
    from scipy import special

    # With e^s = 1 + e^t, a ratio is a logistic function of t, and Newton's method takes a few steps.
    log_unlikely = special.log_expit(log_odds)
    low, high = -log_unlikely.max() - 40, -log_unlikely.min() + 40
    t = float(-np.quantile(log_unlikely[:: 1 + len(log_odds) // 10_000], wanted / len(log_odds)))
    while True:
        report(0.5, "Lowering μ to the original's mean degree")
        chances = special.expit(-t - log_unlikely)
        total = chances.sum()
        if abs(total - wanted) <= 1e-9 * wanted or high - low < 1e-12:
            return float(np.logaddexp(0, t)), chances
        low, high = (t, high) if total > wanted else (low, t)
        t += (total - wanted) / max(total - chances @ chances, 1e-9)
        if not low < t < high:
            t = (low + high) / 2


def _systematic_sample(chances: Floats, wanted: int, random: np.random.Generator) -> Mask:
    """Keep each link with its own chance and `wanted` in all, which independent draws would miss.

    The chances are laid end to end in random order, and a comb with unit spacing is dropped on them.
    """
    order = random.permutation(len(chances))
    ends = np.cumsum(chances[order])
    teeth = (random.random() + np.arange(wanted)) * (ends[-1] / wanted)
    kept = np.zeros(len(chances), bool)
    kept[order[np.searchsorted(ends[:-1], teeth, side="right")]] = True
    return kept
