"""The steps of the multiscale entropy analysis.

`scales` are shares of the nodes, by default 1, 0.8, 0.6, 0.4 and 0.2. `predictors` default to both.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from netloupe import entropy
from netloupe.core.errors import InputError
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.progress import Progress, part, reporting, stage

if TYPE_CHECKING:
    from netloupe.charts.colouring import Colouring
    from netloupe.entropy.coarsening.hierarchy import Family
    from netloupe.entropy.link_prediction.ranks import Predictor
    from netloupe.entropy.measures import Order
    from netloupe.study import Study


@reporting
def coarsening(
    study: Study,
    scales: Iterable[float] | None = None,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    progress: Progress | None = None,
) -> entropy.Coarsening:
    """The network, without direction or weights, coarsened to each scale."""
    from netloupe.entropy.multiscale import measurable

    network, scales = measurable(study.network), entropy.checked_scales(scales)
    return study.step(entropy.coarsen, network, scales, family=family, eigenvectors=eigenvectors)


@reporting
def coarsening_quality(
    study: Study,
    scales: Iterable[float] | None = None,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    progress: Progress | None = None,
) -> entropy.CoarseningQuality:
    """How well each scale keeps the lowest Laplacian modes."""
    with stage(0, 0.3):
        layers = study.coarsening(scales, family=family, eigenvectors=eigenvectors)
    with stage(0.3, 1):
        return study.step(entropy.coarsening_quality, layers)


@reporting
def entropy_trajectory(
    study: Study,
    scales: Iterable[float] | None = None,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    predictors: Iterable[Predictor] | None = None,
    order: Order = "relabelled",
    rewirings: int | None = None,
    progress: Progress | None = None,
) -> entropy.Trajectory:
    """L* and H* along the scheme's layers, beside those of rewired copies.

    Under the default scheme, or with `scales`, the layers are the entropy paper's `coarsening`.
    """
    from netloupe.entropy.multiscale import checked_choices, measure_hierarchy
    from netloupe.schemes.trajectory import scheme_trajectory

    predictors, scheme = checked_choices(predictors, order, rewirings), study.settings.scheme
    with stage(0, 0.1):
        layers = study.entropy_layers(scales, family=family, eigenvectors=eigenvectors)
    with stage(0.1, 1):
        if scheme == "geometry" or not _unset(scales, family, eigenvectors):
            return measure_hierarchy(layers, predictors, order, rewirings, study.settings.seed, study.step)
        return scheme_trajectory(
            layers, scheme, study.scheme_options(), predictors, order, rewirings, study.step
        )


@reporting
def entropy_layers(
    study: Study,
    scales: Iterable[float] | None = None,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    progress: Progress | None = None,
) -> Hierarchy:
    """The layers that `entropy_trajectory` measures."""
    scheme = study.settings.scheme
    if scheme != "geometry" and _unset(scales, family, eigenvectors):
        return study.layers()
    if scheme not in ("geometry", "spectral"):
        raise InputError(
            f"Scales, family and eigenvectors are for spectral coarsening, not the scheme {scheme!r}."
        )
    return study.coarsening(scales, family=family, eigenvectors=eigenvectors)


@reporting
def coarsened_network(
    study: Study,
    scales: Iterable[float] | None = None,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    colour_by: str | Colouring | None = None,
    progress: Progress | None = None,
) -> entropy.CoarsenedNetwork:
    """The `entropy_layers` on the disc, coloured as in `picture`."""
    with stage(0, 0.5):
        layers = study.entropy_layers(scales, family=family, eigenvectors=eigenvectors)
    with stage(0.5, 1):
        return entropy.CoarsenedNetwork(scene=study.picture(layers=layers, colour_by=colour_by))


@reporting
def geometric_entropy(
    study: Study,
    *,
    predictors: Iterable[Predictor] | None = None,
    order: Order = "relabelled",
    progress: Progress | None = None,
) -> entropy.Trajectory:
    """L* and H* along the geometric layers, whatever the scheme."""
    from netloupe.entropy.multiscale import checked_choices, measure_hierarchy

    predictors = checked_choices(predictors, order)
    with stage(0, 0.5):
        layers = study.geometric_layers()
    with stage(0.5, 1):
        trajectory = measure_hierarchy(layers, predictors, order, 0, study.settings.seed, study.step)
    return replace(trajectory, method="Geometry")


@reporting
def entropy_beside_geometry(
    study: Study,
    scales: Iterable[float] | None = None,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    order: Order = "relabelled",
    progress: Progress | None = None,
) -> entropy.BesideGeometry:
    """`geometric_entropy` and `entropy_trajectory` together."""
    with stage(0, 0.5):
        other = study.entropy_trajectory(
            scales, family=family, eigenvectors=eigenvectors, order=order, rewirings=0
        )
    with stage(0.5, 1):
        return entropy.BesideGeometry(geometric=study.geometric_entropy(order=order), other=other)


@reporting
def family_trajectories(
    study: Study,
    scales: Iterable[float] | None = None,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    order: Order = "relabelled",
    progress: Progress | None = None,
) -> dict[str, entropy.Trajectory]:
    """L* of the paper's four model families at this network's size, and of a random network as dense."""
    models, scales = (*entropy.FIGURE_FAMILIES, "random"), entropy.checked_scales(scales)
    network, found = study.network.simple, {}
    for done, model in enumerate(models):
        with part(done, len(models)):
            found[model] = study.step(
                entropy.family_trajectory,
                model,
                network.node_count,
                scales,
                mean_degree=network.mean_degree,
                contraction=family,
                eigenvectors=eigenvectors,
                order=order,
                seed=study.settings.seed,
            )
    return found


@reporting
def family_comparison(
    study: Study,
    scales: Iterable[float] | None = None,
    *,
    family: Family = "neighbourhoods",
    eigenvectors: int = 10,
    order: Order = "relabelled",
    progress: Progress | None = None,
) -> entropy.FamilyComparison:
    """L* along the `coarsening`, beside the `family_trajectories`, and the nearest, if any is near."""
    from netloupe.entropy.families import compare_families

    scales = entropy.checked_scales(scales)
    with stage(0, 0.3):
        own = study.replace(scheme="geometry").entropy_trajectory(
            scales, family=family, eigenvectors=eigenvectors, predictors=(), order=order, rewirings=0
        )
    with stage(0.3, 1):
        models = study.family_trajectories(scales, family=family, eigenvectors=eigenvectors, order=order)
    with stage(1, 1):
        return study.step(compare_families, study.network.simple, own, models)


def _unset(scales: Iterable[float] | None, family: Family, eigenvectors: int) -> bool:
    """Whether the caller made no choice about the spectral coarsening."""
    return scales is None and (family, eigenvectors) == ("neighbourhoods", 10)
