"""The layers of the chosen scheme, their curves and their test."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from netloupe import geometry, schemes, structure
from netloupe.cache.keys import Call
from netloupe.core.errors import InputError
from netloupe.core.progress import Progress, report, reporting, reporting_to, stage

if TYPE_CHECKING:
    from netloupe.collapse import Collapse
    from netloupe.core.hierarchy import Hierarchy
    from netloupe.geometry.nulls import NullKind
    from netloupe.schemes.scheme import Options
    from netloupe.study import Study


@reporting
def layers(study: Study, *, progress: Progress | None = None) -> Hierarchy:
    """The layers of the chosen scheme. Only "geometry" needs an embedding."""
    if study.settings.scheme == "geometry":
        return study.geometric_layers()
    with stage(0, 0):
        network, options = study.thinned_network(), study.scheme_options()
    return study.step(study.scheme.layers, network, options)


@reporting
def geometric_layers(study: Study, *, progress: Progress | None = None) -> geometry.Shell:
    """The embedding, renormalized by `r`, whatever the scheme."""
    with stage(0, 0.9):
        embedding = study.embedding()
    with stage(0.9, 1):
        return study.step(
            geometry.renormalize, embedding, study.settings.r, angle_rule=study.settings.angle_rule
        )


def scheme_options(study: Study) -> Options:
    """Only what the scheme reads, so that no other change misses the cache."""
    from netloupe.schemes.groups import groupings

    return schemes.Options(
        r=study.settings.r,
        seed=study.settings.seed,
        groups=groupings(study.network, study.settings.groups if study.scheme.needs == "groups" else ()),
        embedding=study.embedding() if study.scheme.needs == "embedding" else None,
    )


def null_kinds(study: Study) -> tuple[NullKind, ...]:
    """What `null_layers` takes under the chosen scheme."""
    if study.settings.scheme == "geometry":
        return "shuffled", "rewired", "degree"
    return (cast("NullKind", study.scheme.null.name),)


@reporting
def null_layers(study: Study, kind: NullKind | None = None, *, progress: Progress | None = None) -> Hierarchy:
    """The first draw of the scheme's null. Geometry has three: "rewired", "shuffled" and "degree"."""
    from netloupe.collapse.scheme_references import null_layers

    if study.settings.scheme == "geometry":
        return study.geometric_null_layers(kind or "rewired")
    null = study.scheme.null
    if kind not in (None, null.name):
        raise InputError(f"The null of the scheme {study.scheme.name!r} is {null.name!r}, not {kind!r}.")
    with stage(0, 0.5):
        layers = study.layers()
    with stage(0.5, 1):
        return study.step(null_layers, layers, 0, study.settings.seed)


@reporting
def geometric_null_layers(
    study: Study, kind: NullKind, *, progress: Progress | None = None
) -> geometry.Shell:
    """The geometric layers of a null's first draw: "shuffled", "rewired" or "degree"."""
    from netloupe.geometry.nulls import null_shell

    with stage(0, 0.5):
        embedding = study.embedding()
    with stage(0.5, 0.9):
        null = study.step(geometry.null_embedding, embedding, kind, seed=study.settings.seed)
    with stage(0.9, 1):
        return study.step(null_shell, null, kind, study.settings.r, study.settings.angle_rule)


@reporting
def curves(
    study: Study, *, null: NullKind | None = None, progress: Progress | None = None
) -> structure.LayerCurves:
    """The three curves of every layer, or of a null's layers."""
    layers = _layers_first(study, null)
    with stage(0.8, 1):
        return study.step(structure.layer_curves, layers)


@reporting
def congruency(
    study: Study, *, null: NullKind | None = None, progress: Progress | None = None
) -> geometry.Congruency:
    """The share of linked pairs against χ in every geometric layer, or in a null's."""
    with stage(0, 0.8):
        layers = study.geometric_null_layers(null) if null else study.geometric_layers()
    with stage(0.8, 1):
        return study.step(geometry.congruency, layers)


@reporting
def communities(study: Study, layer: int = 0, *, progress: Progress | None = None) -> structure.Communities:
    """The Louvain partition of a layer, with every link counted as 1."""
    layers = _layers_first(study, None)
    layers.check_layer(layer)
    with stage(0.8, 1):
        return study.step(structure.louvain_communities, layers[layer].simple, seed=study.settings.seed)


@reporting
def collapse(study: Study, *, draws: int | None = None, progress: Progress | None = None) -> Collapse:
    """`curve_collapse` of the layers. Each draw is cached, and `progress` gets the result so far."""
    from netloupe.collapse.draws import curve_collapse, tested

    # The embedding's partial results are not what a caller of this method expects.
    with reporting_to(lambda fraction, message, partial=None, /: report(0, message)):
        layers = study.layers()
    whole = Call(curve_collapse, layers, draws=draws, seed=study.settings.seed)
    if known := study.cache.peek(whole):
        return known
    collapse = tested(layers, draws, study.settings.seed, study.step)
    study.cache.put(whole, collapse)
    return collapse


def _layers_first(study: Study, null: NullKind | None) -> Hierarchy:
    """The network's layers or a null's, as the first and longer part of a step."""
    with stage(0, 0.8):
        return study.layers() if null is None else study.null_layers(null)
