"""The rule for schemes other than geometry, and for lists of networks.

They have no model that is self-similar by construction, so layer 0 itself is the upper reference.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.collapse.finding import (
    CONTRAST_DEVIATIONS,
    LEAST_CONTRAST,
    LEAST_EXCESS,
    LEAST_SHARE_KEPT,
    MARGIN,
    SMALL_DISTANCE,
    Finding,
    with_margin,
)
from netloupe.collapse.measures import Draw
from netloupe.core.arrays import Counts, Floats, Mask
from netloupe.core.result import Result
from netloupe.schemes.registry import SCHEMES
from netloupe.structure.curves.comparable import density
from netloupe.structure.curves.degree_curves import CURVE_NAMES, CurveName
from netloupe.structure.curves.distances import COLLAPSES_WITHIN
from netloupe.structure.layerwise import columns_by_layer

# The degree and neighbour-degree curves of any finite network drift, so a scheme's may go further than c(k).
_DEGREES_WITHIN = 0.55
# Dropping nodes disturbs c(k) less than merging them does.
_THRESHOLDS_WITHIN = 0.25
_MOST_GROWTH = 1.25
# To merge linked nodes keeps some triangles of any clustered network, so a pass needs this larger share.
_LEAST_SHARE_MERGED = 0.7
# Merging along links takes even the S¹ model's excess away, in a layer this small after a fall this large.
_SMALL_NODES, _SMALL_FALL = 70, 6
# After this fall, the earlier layers are evidence enough, and the small ones are not judged.
_AMPLE_FALL = 25
# Thresholding leaves the hubs. Even the S¹ model loses its excess once they are linked this densely, or once
# their degrees alone give this much more clustering than in layer 0.
_MOST_DENSITY, _MOST_CHANCE_GAINED = 0.15, 0.15
# A threshold is mild until the size has fallen by this factor. A pass needs this share kept at a mild one,
# and must go past a mild one that leaves over this many nodes.
_MILD_FALL, _LEAST_SHARE_MILD, _LARGE_LAYER = 3, 0.8, 300
# Thresholding moves the null's degree curves too. A pass allows the network's to move this many times as far.
_TIMES_NULL = 1.6
# With degrees that vary less than this, a threshold picks nodes much as chance would, and changes no scale.
_LEAST_DEGREE_VARIATION = 0.7
# Without triangles to follow, the curves must be this much closer to layer 0's than in any draw of the null.
_NULL_FACTOR, _NULL_GAP = 0.75, 0.03
_DEGREE_CURVES: tuple[CurveName, ...] = ("degree", "neighbour_degree")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SchemeEvidence(Result):
    """The numbers behind a verdict. The arrays hold a value for each layer, from layer 0.

    `network` and `null` are excess clustering, and `spread` its standard deviation. `distance` is that of
    c(k), and `degree_distance` the larger of the other two curves'. `overall` is the root mean square of the
    curves' distances, and `null_overall` the least that a draw of the null has. The excess can be judged only
    in the `usable` layers, and a `small` one may lose it by its size alone. Past `distance_limit` the network
    doesn't collapse. A pass also needs a distance within `drift_limit`, and `least_share` kept.
    """

    nodes: Counts
    network: Floats
    null: Floats
    spread: Floats
    compared: Mask
    usable: Mask
    small: Mask
    least_share: Floats
    degree_variation: float
    distance: float
    distance_limit: float
    drift_limit: float
    degree_distance: float
    degree_limit: float
    overall: float
    null_overall: float
    merges: bool
    snapshots: bool

    @property
    def clustered(self) -> bool:
        """Whether layer 0 has enough triangles, beyond chance, to follow them through the layers."""
        return bool(self.network[0] >= LEAST_EXCESS)

    @property
    def contrast(self) -> Floats:
        return np.asarray(self.network[0] - np.nan_to_num(self.null))

    @property
    def judged(self) -> Mask:
        """The layers in which the null's excess clustering can be told from layer 0's."""
        needed = np.maximum(LEAST_CONTRAST, CONTRAST_DEVIATIONS * self.spread)
        return np.asarray(self.clustered & self.usable & (self.contrast > needed))

    @property
    def limit(self) -> Floats:
        """Below this a layer has lost its clustering."""
        return self._level(LEAST_SHARE_KEPT)

    @property
    def share_kept(self) -> Floats:
        """1 at layer 0's excess and 0 at the null's. NaN in layers that are not judged."""
        return np.asarray(1 - (self.network[0] - self.network) / np.where(self.judged, self.contrast, np.nan))

    def to_frame(self) -> pd.DataFrame:
        return columns_by_layer(self, "network", "null", "limit", "judged", "share_kept")

    def finding(self) -> Finding:
        return with_margin(self._apply)

    @property
    def _thresholds(self) -> bool:
        return not (self.merges or self.snapshots)

    def _level(self, share_kept: float | Floats) -> Floats:
        return np.asarray(self.network[0] - (1 - share_kept) * self.contrast)

    def _apply(self, harshness: int) -> Finding:
        stretch = 1 + 2 * MARGIN * harshness
        if self.degree_distance * stretch > self.degree_limit:
            return Finding("degrees change")
        # Without triangles in layer 0, its c(k) is no measure for layers that have some.
        gained = not self.clustered and (self.network[self.compared] >= self.network[0] + LEAST_EXCESS).any()
        if self.distance * stretch > self.distance_limit:
            if gained and self.merges:
                return Finding("triangles appear")
            if self.clustered or gained or not self.snapshots:
                return Finding("curve moves")
        if self._thresholds and self.degree_variation < _LEAST_DEGREE_VARIATION * stretch:
            return Finding("even degrees")
        if self.clustered:
            return self._by_triangles(harshness, stretch)
        if self.overall * stretch + _NULL_GAP < _NULL_FACTOR * self.null_overall and not gained:
            return Finding("curves kept", int(np.flatnonzero(self.compared)[-1]))
        return Finding("null does as well")

    def _by_triangles(self, harshness: int, stretch: float) -> Finding:
        doubt = harshness * (self.spread + MARGIN * self.contrast)
        grown = self.usable & (self.network + doubt > _MOST_GROWTH * self.network[0] + 2 * self.spread)
        if grown.any() and not self.snapshots:
            return Finding("clustering grows", int(grown.argmax()))
        lost = self.judged & (self.network - doubt < self.limit)
        if lost.any() and self.small[lost].all():
            return Finding("lost in small layers", int(lost.argmax()))
        if lost.any():
            return Finding("clustering differs" if self.snapshots else "clustering lost", int(lost.argmax()))
        if not self.judged.any():
            return Finding("null does as well")
        weak = self.judged & (self.network - doubt < self._level(self.least_share))
        if weak.any():
            return Finding("partly kept", int(weak.argmax()))
        if self.distance * stretch > self.drift_limit:
            return Finding("curve drifts")
        last = int(np.flatnonzero(self.judged)[-1])
        if self._thresholds and self.overall * stretch > _TIMES_NULL * self.null_overall:
            return Finding("null does as well")
        if self._thresholds and self.nodes[last] > max(_LARGE_LAYER, self.nodes[0] / _MILD_FALL):
            return Finding("too little change")
        return Finding("clustering kept", last)


def weighed(observed: Draw, nulls: Sequence[Draw], scheme: str) -> SchemeEvidence:
    """A hierarchy's distances are pooled over its layers. Of a list of networks, the farthest one counts."""
    snapshots = scheme == "snapshots"
    merges = not snapshots and SCHEMES[scheme].merges
    along_links = merges and scheme != "groups"
    sizes = np.array([each.node_count for each in observed.curves.layers])
    small = along_links & (sizes < min(_SMALL_NODES, sizes[0] / _SMALL_FALL))
    compared = np.isin(range(len(observed.curves)), observed.curves.compared)
    allowance = 3 * observed.spread[compared if snapshots else 0].max()
    least_share = np.full(len(sizes), _LEAST_SHARE_MERGED if merges else LEAST_SHARE_KEPT)
    if merges or snapshots:
        powerless = small & (sizes < sizes[0] / _AMPLE_FALL)
    else:
        densities = [density(each.mean_degree, each.node_count) for each in observed.curves.layers]
        gained = observed.chance - observed.chance[0]
        powerless = np.greater(densities, _MOST_DENSITY) | (gained > _MOST_CHANCE_GAINED)
        least_share[sizes > sizes[0] / _MILD_FALL] = _LEAST_SHARE_MILD
    powerless[compared.argmax()] = False

    def distance(draw: Draw, name: CurveName) -> float:
        each = draw.distances[:, CURVE_NAMES.index(name)]
        return float(np.nanmax(each, initial=0)) if snapshots else draw.distance(name)

    def overall(draw: Draw) -> float:
        # Dropping nodes can't create triangles, so to stay free of them is a feat only for a merging scheme.
        distances = [distance(draw, name) for name in (CURVE_NAMES if merges else _DEGREE_CURVES)]
        return float(np.nan_to_num(np.sqrt(np.mean(np.square(distances))), posinf=0))

    return SchemeEvidence(
        nodes=sizes,
        network=observed.excess,
        null=pd.DataFrame([draw.excess for draw in nulls]).mean().to_numpy(),
        spread=observed.spread,
        compared=compared,
        usable=compared & ~powerless,
        small=small,
        least_share=least_share,
        degree_variation=observed.curves[0].degree_variation,
        distance=distance(observed, "clustering"),
        distance_limit=(COLLAPSES_WITHIN if merges or snapshots else _THRESHOLDS_WITHIN) + allowance,
        drift_limit=np.inf if scheme in ("groups", "snapshots") else SMALL_DISTANCE + allowance,
        degree_distance=max(distance(observed, name) for name in _DEGREE_CURVES),
        degree_limit=(COLLAPSES_WITHIN if snapshots else _DEGREES_WITHIN) + allowance,
        overall=overall(observed),
        null_overall=min(map(overall, nulls)),
        merges=merges,
        snapshots=snapshots,
    )
