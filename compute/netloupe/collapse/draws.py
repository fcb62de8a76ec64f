"""Running the collapse test: drawing references until the verdict is clear, and then the nulls."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from scipy import sparse

from netloupe.collapse import geometric_rule, scheme_rule
from netloupe.collapse.finding import Finding
from netloupe.collapse.geometric_references import GeometricReferences, measured_map
from netloupe.collapse.measures import LARGE, Draw, Step, measured, uncached
from netloupe.collapse.result import FEWEST_DRAWS, Collapse
from netloupe.collapse.scheme_references import SchemeReferences
from netloupe.collapse.snapshots import SnapshotReferences, named_snapshots, snapshot_faults, snapshot_notes
from netloupe.core.checks import checked_count
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.network import Network, NetworkLike
from netloupe.core.progress import Progress, report, reporting, reporting_to
from netloupe.core.seeds import checked_seed
from netloupe.geometry.fit.trust import map_trust
from netloupe.geometry.renormalization import Shell
from netloupe.structure.curves.comparable import Fault, layer_faults, not_compared, without_faults

Layers: TypeAlias = Hierarchy | Iterable[NetworkLike] | Mapping[str, NetworkLike]

# The draws of the model, and the maps of the network, that are added in each round.
_ROUNDS = ((3, 2), (2, 2), (3, 3))
_ROUNDS_IF_LARGE = ((1, 0), (0, 1))
_SHUFFLED_FOR_VERDICT = 2
# The most draws of its null that another scheme's verdict takes.
_NULLS_FOR_VERDICT, _NULLS_IF_LARGE = 5, 2
_TRUSTED_GRADES = ("good", "weak", "mesh", "doubtful coordinates")
# The verdict's part of the progress bar, if the nulls are drawn after it.
_VERDICT_SHARE = 0.3


@reporting
def curve_collapse(
    layers: Layers, *, draws: int | None = None, seed: int = 0, progress: Progress | None = None
) -> Collapse:
    """Test whether a network looks the same in all its layers, or whether several networks look alike.

    A layer's excess clustering is what it has beyond c₀, its mean clustering when rewired::

        x = (c − c₀)/(1 − c₀)

    The network's x is set between that of a self-similar reference and that of a null::

        share kept = (x − x_null)/(x_reference − x_null)

    The network is self-similar if its rescaled c(k) stays close to layer 0's, and it keeps a share of 0.55 or
    more in every layer that can be judged. For geometric layers, the reference is the S¹ model with the
    network's degrees and clustering, and the null is a shuffled circle. Any other scheme has its own null,
    and layer 0 as the reference. There, a network without triangles is judged by its curves alone.

    Cliques, and growth by local steps, keep their triangles too. So a geometric pass also needs about the
    model's share of links outside triangles, and a ν that is not far above the model's in::

        ⟨k⟩′ = r^ν⟨k⟩

    Parameters
    ----------
    layers
        Any `Hierarchy`, such as the result of `renormalize`, `layers_from` or `coarsen`. Or else snapshots
        or parcellations, as a list of networks or a dict by name; the largest then stands for layer 0.
    draws
        The number of draws of each null, for p-values and bands; 19 or more. The verdict doesn't depend on
        it. By default there are 19, and from 5,000 nodes up they are made only when `p_value`, `summary` or
        `band` needs them.
    seed
        Starts every random draw.
    progress
        Called as the work goes on, with the result so far; raising from it stops the work.

    Returns
    -------
    Collapse
        The verdict, in a word and in a sentence, and the numbers behind it.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric
    renormalization", Nature Physics 14, 583 (2018), for the curves and for ν. They judge the collapse by
    eye: x, the share kept and the limits are netloupe's own, and its method pages give their error rates.

    Examples
    --------
    >>> import netloupe as nl
    >>> collapse = nl.curve_collapse(nl.renormalize(nl.generate_s1(300, beta=3)))
    >>> collapse.verdict, collapse.p_value("shuffled")
    ('self-similar', 0.05)
    >>> snapshots = [nl.generate_s1(nodes, beta=3).network for nodes in (300, 600)]
    >>> nl.curve_collapse(snapshots).headline
    'Alike'
    """
    return tested(layers, draws, seed, uncached)


def tested(layers: Layers, draws: int | None, seed: int, step: Step) -> Collapse:
    """`curve_collapse`, with each piece of work passed to `step`."""
    count = FEWEST_DRAWS if draws is None else checked_count(draws, "draws", least=FEWEST_DRAWS)
    with _reporting_as("Measuring the layers", 0, None):
        collapse = replace(_begun(layers, checked_seed(seed), step), draws=count)
    references, large = collapse.references, collapse.curves[0].node_count >= LARGE
    with_nulls = bool(collapse.layers) and (draws is not None or not (large or collapse.finding))
    bar = _VERDICT_SHARE if with_nulls else 1
    if not collapse.finding and isinstance(references, GeometricReferences):
        collapse = _decided_by_model(collapse, references, _ROUNDS_IF_LARGE if large else _ROUNDS, step, bar)
    elif not collapse.finding:
        collapse = _decided_by_null(collapse, _NULLS_IF_LARGE if large else _NULLS_FOR_VERDICT, step, bar)
    return _with_nulls(collapse, step) if with_nulls else collapse


def _begun(layers: Layers, seed: int, step: Step) -> Collapse:
    """The network's own measurements. The result has a finding only if the test can't be made at all."""
    if not isinstance(layers, Hierarchy):
        return _begun_with_snapshots(layers, seed, step)
    faults = layer_faults(layers)
    compared = without_faults(len(layers), faults)
    references: GeometricReferences | SchemeReferences
    if isinstance(layers, Shell):
        embedding = layers.embeddings[0]
        references = GeometricReferences(embedding=embedding, r=layers.r, compared=compared, seed=seed)
        observed = step(measured_map, embedding, layers.r, compared)
    else:
        references = SchemeReferences(layers=layers, compared=compared, seed=seed)
        observed = step(measured, layers.layers, compared)
    # Other schemes take fractals and trees, many of which are bipartite.
    bipartite = (
        isinstance(layers, Shell) and not observed.curves[0].mean_clustering and _is_bipartite(layers[0])
    )
    return Collapse(
        observed=observed,
        references=references,
        finding=Finding("bipartite") if bipartite else _obstacle(observed, faults),
        left_out=(*layers.left_out, *not_compared(faults)),
    )


def _begun_with_snapshots(graphs: object, seed: int, step: Step) -> Collapse:
    named = named_snapshots(graphs)
    names, networks = tuple(named), tuple(named.values())
    faults = snapshot_faults(networks)
    compared = without_faults(len(networks), faults)
    observed = step(measured, networks, compared)
    observed = replace(observed, curves=replace(observed.curves, names=names[: len(observed.curves)]))
    return Collapse(
        observed=observed,
        references=SnapshotReferences(networks=networks, compared=compared, seed=seed),
        finding=_obstacle(observed, faults),
        left_out=(*snapshot_notes(named), *not_compared(faults, names)),
    )


def _obstacle(observed: Draw, faults: Mapping[int, Fault]) -> Finding | None:
    if observed.curves.compared:
        return Finding("too small") if np.isinf(observed.distance()) else None
    # The first layer that has changed enough is the one that came nearest to being judged.
    causes = sorted(faults.values(), key=lambda cause: cause == "too little change")
    return Finding(causes[0] if causes else "too little change")


def _is_bipartite(network: Network) -> bool:
    """Walks of odd and of even length then never meet, so each component's double cover falls in two."""
    links = network.matrix()
    cover = sparse.block_array([[None, links], [links, None]])
    components = sparse.csgraph.connected_components(cover, directed=False, return_labels=False)
    return bool(components == 2 * (network.components.max() + 1))


def _decided_by_model(
    collapse: Collapse,
    references: GeometricReferences,
    rounds: tuple[tuple[int, int], ...],
    step: Step,
    bar: float,
) -> Collapse:
    """Draw round after round while the verdict is marginal. The progress bar fills up to `bar`."""
    drawn: dict[str, tuple[Draw, ...]] = {"shuffled": (), "model": (), "map": ()}
    most = _SHUFFLED_FOR_VERDICT + sum(map(sum, rounds)) + 1

    def add(kind: str, count: int, message: str) -> None:
        for _ in range(count):
            with _reporting_as(message, bar * sum(map(len, drawn.values())) / most, collapse):
                drawn[kind] += (references.draw(kind, len(drawn[kind]), step),)

    add("shuffled", _SHUFFLED_FOR_VERDICT, "Shuffling the circle")
    for models, maps in rounds:
        add("model", models if references.can_refit else max(models, maps), "Drawing from the model")
        add("map", maps if references.can_refit else 0, "Embedding with another seed")
        own = (collapse.observed, *drawn["map"])
        evidence = geometric_rule.weighed(
            own, drawn["model"], drawn["shuffled"], map_varies=references.can_refit
        )
        finding = evidence.finding()
        if not finding.close_to:
            break

    grade = None
    if finding.verdict == "self-similar":
        with _reporting_as("Testing the map", bar * (most - 1) / most, collapse):
            grade = step(map_trust, references.embedding, seed=references.seed).grade
        if grade not in _TRUSTED_GRADES:
            finding = Finding("map not trusted", close_to="self-similar")
    return replace(
        collapse,
        finding=finding,
        evidence=evidence,
        fit_grade=grade,
        other_maps=drawn["map"],
        model=drawn["model"],
        shuffled=drawn["shuffled"],
    )


def _decided_by_null(collapse: Collapse, most: int, step: Step, bar: float) -> Collapse:
    """Further draws can only take a pass away, so the drawing stops at a clear failure."""
    (kind,) = collapse.nulls
    for number in range(most):
        collapse = _with_another(collapse, kind, step, bar * number / most)
        evidence = scheme_rule.weighed(collapse.observed, collapse.drawn(kind), collapse.scheme)
        finding = evidence.finding()
        if finding.verdict != "self-similar" and not finding.close_to:
            break
    if finding.verdict == "self-similar" and _swallowed_early(collapse):
        finding = Finding("giant supernode")
    return replace(collapse, finding=finding, evidence=evidence)


def _swallowed_early(collapse: Collapse) -> bool:
    """Whether a supernode takes over before the size has fallen fourfold. Until then only the rim merges."""
    references, curves = collapse.references, collapse.curves
    if not isinstance(references, SchemeReferences) or references.scheme == "groups":
        return False
    early = 4 * min(curves[layer].node_count for layer in collapse.layers) > curves[0].node_count
    return early and "giant supernode" in layer_faults(references.layers).values()


def _with_nulls(collapse: Collapse, step: Step) -> Collapse:
    """Make the remaining draws of each null, the cheap one first."""
    # A shuffled circle takes about a tenth of the time of a rewired network, which is embedded.
    shares = dict(zip(collapse.nulls, (0.1, 0.9) if len(collapse.nulls) > 1 else (1,), strict=True))
    for kind in collapse.nulls:
        while len(collapse.drawn(kind)) < collapse.draws:
            done = sum(share * len(collapse.drawn(each)) for each, share in shares.items()) / collapse.draws
            collapse = _with_another(collapse, kind, step, _VERDICT_SHARE + (1 - _VERDICT_SHARE) * done)
    return collapse


def _with_another(collapse: Collapse, kind: str, step: Step, fraction: float) -> Collapse:
    number = len(collapse.drawn(kind))
    message = f"{collapse.references.null_labels[kind].capitalize()}, draw {number + 1} of {collapse.draws}"
    with _reporting_as(message, fraction, collapse):
        draws = (*collapse.drawn(kind), collapse.references.draw(kind, number, step))
    return replace(collapse, shuffled=draws) if kind == "shuffled" else replace(collapse, rewired=draws)


def _reporting_as(message: str, fraction: float, so_far: Collapse | None) -> AbstractContextManager[None]:
    """Report the test's own progress, now and in place of whatever the steps inside the block report."""
    report(fraction, message, so_far)
    return reporting_to(lambda *_: report(fraction, message, so_far))
