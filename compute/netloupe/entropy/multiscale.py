"""Measuring a `Trajectory`: the network at every scale, and then its rewired copies."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from netloupe.core.checks import checked_count
from netloupe.core.errors import InputError
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, part, report, reporting, reporting_to, sharing_progress, stage
from netloupe.core.seeds import derived_seed
from netloupe.core.threads import map_threads
from netloupe.entropy.coarsening.hierarchy import Coarsening, Family, coarsen, scales_of
from netloupe.entropy.link_prediction.ranks import PREDICTORS, Predictor, check_predictor
from netloupe.entropy.measures import Order, check_order, compression_entropy, prediction_entropy
from netloupe.entropy.rewiring import FEWEST_COPIES, MOST_COPIES, default_copies, ranks_cheaply
from netloupe.entropy.scales import SCALES
from netloupe.entropy.trajectory import SPECTRAL, Trajectory
from netloupe.structure.nulls import rewired

FEWEST_NODES = 4
# Larger networks' copies are measured one at a time, to save memory.
MOST_LINKS_SIDE_BY_SIDE = 500_000

# Makes one measurement, as `run(function, *arguments)`. A study gives its cached `step`.
Run = Callable[..., Any]


@reporting
def entropy_trajectory(
    graph: NetworkLike | Hierarchy,
    scales: Iterable[float] = SCALES,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    predictors: Iterable[Predictor] = tuple(PREDICTORS),
    order: Order = "relabelled",
    rewirings: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Trajectory:
    """How compressible and how predictable a network stays as it is coarsened, beside rewired copies of it.

    At each scale, with L the length of the SZIP code and H the entropy of hidden links' ranks::

        L* = L / ⟨L of G(n, m)⟩        H* = H / ⟨H of G(n, m)⟩

    Parameters
    ----------
    graph
        Any network; direction and weights are ignored. Given a `Hierarchy`, such as `renormalize` returns,
        its layers are measured instead. Only an unweighted `Coarsening` then gets rewired copies;
        `Study(graph, scheme=...).entropy_trajectory()` has them for every scheme.
    scales, family, eigenvectors
        As for `coarsen`.
    predictors
        Any of "adamic_adar" and "jaccard". With none, only L* is measured.
    order
        As for `compression_entropy`.
    rewirings
        How many copies are rewired and then coarsened: 0, or at least 3. By default 12 for a small network,
        down to 3 for a large one; and their H* is measured only if that is quick.
    seed
        Starts every random draw.
    progress
        Called as the work goes on, with the trajectory so far; raising from it stops the work.

    Returns
    -------
    Trajectory
        The entropies by scale. `structure` reads them against the copies, and `regime` names their shape.

    References
    ----------
    "Networks Multiscale Entropy Analysis", Sections 3.1 to 3.4. The equations are in Section 3.4, without
    numbers. The rewired copies are netloupe's addition.

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.entropy_trajectory(nl.structure.generate_family("grid", 400)).structure.name
    'every scale'
    >>> nl.entropy_trajectory(nl.structure.generate_family("random", 400)).structure.name
    'none'
    """
    predictors = checked_choices(predictors, order, rewirings)
    if not isinstance(graph, Hierarchy):
        with stage(0, 0.1):
            graph = coarsen(measurable(as_network(graph)), scales, family=family, eigenvectors=eigenvectors)
    with stage(0.1, 1):
        return measure_hierarchy(graph, predictors, order, rewirings, seed, _directly)


def measurable(network: Network) -> Network:
    """The form that entropy is measured on, if there is anything to measure."""
    if network.node_count < FEWEST_NODES:
        raise InputError(
            f"An entropy trajectory needs at least {FEWEST_NODES} nodes, and this network has "
            f"{network.node_count}."
        )
    if not network.link_count:
        raise InputError("An entropy trajectory needs links, and this network has none.")
    return network.simple


def checked_choices(
    predictors: Iterable[Predictor] | None, order: str, rewirings: int | None = None
) -> tuple[Predictor, ...]:
    """The distinct predictors; both if None."""
    named: Iterable[Any] = [predictors] if isinstance(predictors, str) else predictors or ()
    chosen = tuple(PREDICTORS if predictors is None else dict.fromkeys(named))
    for predictor in chosen:
        check_predictor(predictor)
    check_order(order)
    if rewirings not in (None, 0):
        checked_count(rewirings, "rewired copies, if not 0,", least=FEWEST_COPIES, most=MOST_COPIES)
    return chosen


def measure_hierarchy(
    layers: Hierarchy,
    predictors: tuple[Predictor, ...],
    order: Order,
    rewirings: int | None,
    seed: int,
    run: Run,
    copy: Callable[[tuple[Predictor, ...], int], Trajectory] | None = None,
) -> Trajectory:
    """`entropy_trajectory` of layers that are already made.

    `copy(predictors, number)` measures one rewired copy. A `Coarsening` needs none: it can be made again.
    """
    network = layers[0]
    if isinstance(layers, Coarsening) and not network.weighted:
        copy = partial(
            run, _coarsened_copy, network, layers.scales, layers.family, layers.eigenvectors, order, seed
        )
    if copy is None or rewirings == 0:
        return _measure_layers(layers, predictors, order, seed, run)
    count = default_copies(network) if rewirings is None else int(rewirings)
    with part(0, count + 1):
        trajectory = _measure_layers(layers, predictors, order, seed, run)
    if rewirings is None and not ranks_cheaply(network):
        predictors = ()
    each = map_threads if network.link_count <= MOST_LINKS_SIDE_BY_SIDE else map
    with stage(1 / (count + 1), 1), _showing(trajectory, "Measuring the rewired copies"):
        copies = tuple(each(sharing_progress(partial(copy, predictors), count), range(count)))
    return replace(trajectory, rewired=copies)


def measure_copy(
    network: Network,
    make_layers: Callable[[Network], Hierarchy],
    predictors: tuple[Predictor, ...],
    order: Order,
    seed: int,
    number: int,
) -> Trajectory:
    """The rewired copy of this `number`. It gets the network's own seed, and so the same G(n, m)."""
    with stage(0, 0.2):
        copy = rewired(network, seed=derived_seed(seed, "rewired", number))
    with stage(0.2, 0.5):
        layers = make_layers(copy)
    with stage(0.5, 1):
        return _measure_layers(layers, predictors, order, seed, _directly)


def _coarsened_copy(
    network: Network,
    scales: tuple[float, ...],
    family: Family,
    eigenvectors: int,
    order: Order,
    seed: int,
    predictors: tuple[Predictor, ...],
    number: int,
) -> Trajectory:
    make_layers = partial(coarsen, scales=scales, family=family, eigenvectors=eigenvectors)
    return measure_copy(network, make_layers, predictors, order, seed, number)


def _measure_layers(
    hierarchy: Hierarchy, predictors: tuple[Predictor, ...], order: Order, seed: int, run: Run
) -> Trajectory:
    """L* at every layer first, since it is quick, then each predictor."""
    layers = [layer.simple for layer in hierarchy.layers]
    work = np.cumsum([0, *(layer.link_count + 1 for layer in layers)])

    def at_every_layer(function: Callable[..., object], **options: object) -> tuple[Any, ...]:
        found = []
        for number, layer in enumerate(layers):
            with stage(*work[number : number + 2] / work[-1]):
                found.append(run(function, layer, seed=seed, **options))
        return tuple(found)

    with part(0, 1 + len(predictors)):
        compression = at_every_layer(compression_entropy, order=order)
    trajectory = Trajectory(
        method=SPECTRAL if isinstance(hierarchy, Coarsening) else "Given layers",
        scales=scales_of(hierarchy),
        nodes=tuple(layer.node_count for layer in layers),
        links=tuple(layer.link_count for layer in layers),
        compression=compression,
        prediction={},
        order=order,
        seed=seed,
        left_out=layers[0].left_out,
    )
    for done, predictor in enumerate(predictors, 1):
        with part(done, 1 + len(predictors)), _showing(trajectory, "Ranking hidden links"):
            entropies = at_every_layer(prediction_entropy, predictor=predictor)
        trajectory = replace(trajectory, prediction={**trajectory.prediction, predictor: entropies})
    return trajectory


def _directly(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    return function(*arguments, **options)


def _showing(so_far: Trajectory, message: str) -> AbstractContextManager[None]:
    """Reports inside the block carry this message, and this trajectory as the result so far."""
    return reporting_to(lambda fraction, _message, _partial=None, /: report(fraction, message, so_far))
