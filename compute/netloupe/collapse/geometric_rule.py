"""The rule for geometric layers, which sets the network between the S¹ model and a shuffled circle."""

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
from netloupe.core.arrays import Floats, Mask
from netloupe.core.result import Result
from netloupe.structure.curves.distances import COLLAPSES_WITHIN
from netloupe.structure.layerwise import columns_by_layer

_MOST_GROWTH = 1.15
# The S¹ model's own c(k) moves where β is low, so the limit follows the model's distance, up to a point.
_PAST_MODEL, _MOST_DISTANCE = 0.08, 0.55
# For a pass, c(k) may move this many times as far as the model's.
_TIMES_MODEL = np.sqrt(2)
# Between S¹ networks, the first step's ν has about this standard deviation, times √nodes.
_GROWTH_SPREAD = 0.6
# For a pass, ν may exceed the model's by this much, and by two such deviations.
_GROWTH_PAST_MODEL = 0.045
# A pass needs this part of the model's local bridges, unless the shortfall is under this share of the links.
_LEAST_BRIDGES, _BRIDGE_GAP = 0.5, 0.02
# The model has the network's clustering unless no β gives that much. It may fall this far short.
_MOST_EXCESS_PAST_MODEL = 0.1


@dataclass(frozen=True, kw_only=True)
class Check:
    """A measurement of the network, the `limit` that its model sets, and the standard error between them."""

    value: float
    error: float
    limit: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GeometricEvidence(Result):
    """The numbers behind a verdict. The arrays hold a value for each layer, from layer 0.

    `network`, `model` and `shuffled` are mean excess clustering. `spread` is its standard deviation between
    draws of the model, and `error` the standard error of the network's place between the two references.
    `distance` is that of c(k), as a mean over the network's maps. Past `distance_limit` the network doesn't
    collapse, and past `drift_limit` it can't pass. Nor can it with `degree_growth`, which is ν in the first
    step, above its limit, or with `bridges`, the share of links in no triangle, below its limit.
    """

    network: Floats
    model: Floats
    shuffled: Floats
    spread: Floats
    error: Floats
    distance: float
    distance_error: float
    distance_limit: float
    drift_limit: float
    degree_growth: Check
    bridges: Check

    @property
    def contrast(self) -> Floats:
        return np.asarray(self.model - self.shuffled)

    @property
    def judged(self) -> Mask:
        """The layers in which the two references can be told apart."""
        return _judged(self, 0)

    @property
    def limit(self) -> Floats:
        """Below this a layer has lost its clustering. It gives way to the model's own spread, but never
        so far that the shuffled circle would pass."""
        usual = self.shuffled + LEAST_SHARE_KEPT * self.contrast
        return np.minimum(usual, np.maximum(self.model - 3 * self.spread, self.shuffled))

    @property
    def share_kept(self) -> Floats:
        """1 at the model and 0 at the shuffled circle. NaN in layers that are not judged."""
        return np.asarray((self.network - self.shuffled) / np.where(self.judged, self.contrast, np.nan))

    def to_frame(self) -> pd.DataFrame:
        return columns_by_layer(
            self, "network", "model", "shuffled", "error", "limit", "judged", "share_kept"
        )

    def finding(self) -> Finding:
        return with_margin(lambda harshness: _apply(self, harshness))


def weighed(
    maps: Sequence[Draw], models: Sequence[Draw], shuffled: Sequence[Draw], *, map_varies: bool
) -> GeometricEvidence:
    """The evidence from the network's own maps and the draws of its two references, one or more of each.

    Unless the `map_varies` with the seed, all the error is in the references.
    """
    spread = maps[0].spread
    excess, model = (pd.DataFrame([draw.excess for draw in draws]) for draws in (maps, models))
    variance, model_variance = (_variance_of_mean(each, spread) for each in (excess, model))
    distance, model_distance = (
        pd.Series([draw.distance() for draw in draws]).replace(np.inf, np.nan) for draws in (maps, models)
    )
    usual_distance = np.nan_to_num(model_distance.mean())
    allowed = min(usual_distance + _PAST_MODEL, _MOST_DISTANCE) + 3 * spread[0]
    return GeometricEvidence(
        network=excess.mean().to_numpy(),
        model=model.mean().to_numpy(),
        shuffled=np.mean([draw.excess for draw in shuffled], axis=0),
        spread=spread,
        error=np.sqrt(np.asarray(map_varies * variance + LEAST_SHARE_KEPT**2 * model_variance)),
        distance=float(distance.mean()),
        distance_error=float(np.sqrt(_variance_of_mean(distance, spread[0]))),
        distance_limit=float(max(COLLAPSES_WITHIN, allowed)),
        drift_limit=float(max(SMALL_DISTANCE, _TIMES_MODEL * usual_distance + 3 * spread[0])),
        degree_growth=_degree_growth(maps, models, fitted_alike=map_varies),
        bridges=_bridges(maps[0], models),
    )


def _degree_growth(maps: Sequence[Draw], models: Sequence[Draw], *, fitted_alike: bool) -> Check:
    """ν depends on how well the angles were fitted, so coordinates that were given have no limit."""
    own, model = (pd.Series([draw.degree_growth for draw in draws]) for draws in (maps, models))
    spread = _GROWTH_SPREAD / np.sqrt(maps[0].curves[0].node_count)
    return Check(
        value=float(own.mean()),
        error=float(np.sqrt(_variance_of_mean(own, 0) + _variance_of_mean(model, spread))),
        limit=float(model.mean() + _GROWTH_PAST_MODEL + 2 * spread) if fitted_alike else np.inf,
    )


def _bridges(observed: Draw, models: Sequence[Draw]) -> Check:
    model = pd.Series([draw.bridges for draw in models])
    # A count varies as its square root, and 2σ is about 1/√links.
    spread = 2 * observed.spread[0] * np.sqrt(model.mean())
    return Check(
        value=observed.bridges,
        error=float(np.sqrt(_variance_of_mean(model, spread))),
        limit=float(min(_LEAST_BRIDGES * model.mean(), model.mean() - _BRIDGE_GAP - 2 * spread)),
    )


def _variance_of_mean(draws: pd.Series | pd.DataFrame, usual_spread: float | Floats) -> Floats:
    """A few draws can agree by luck, so their spread is never taken as less than the usual one."""
    return np.asarray(np.fmax(draws.var(), np.square(usual_spread)) / len(draws))


def _apply(evidence: GeometricEvidence, harshness: int) -> Finding:
    network, model, original = evidence.network, evidence.model, evidence.network[0]
    if _moves_past(evidence.distance_limit, evidence, harshness):
        return Finding("curve moves")
    # No map or draw enters layer 0's excess, so it is the same for every seed.
    if original < LEAST_EXCESS:
        return Finding("few triangles")

    doubt = 2 * evidence.error
    # Fitted angles raise a sparse network's excess over the first layers, and the model shows by how much.
    ceiling = _MOST_GROWTH * max(original, np.nanmax(model)) + 2 * evidence.spread
    grown = network + harshness * doubt > ceiling
    if grown[1:].any():
        return Finding("clustering grows", 1 + int(grown[1:].argmax()))

    judged = _judged(evidence, harshness)
    lost = judged & (network - harshness * (doubt + MARGIN * evidence.contrast) < evidence.limit)
    if lost.any():
        return Finding("clustering lost", int(lost.argmax()))
    if not judged.any():
        return Finding("no contrast")
    return _unlike_model(evidence, harshness) or Finding("clustering kept", int(np.flatnonzero(judged)[-1]))


def _unlike_model(evidence: GeometricEvidence, harshness: int) -> Finding | None:
    """Cliques and growth by local steps keep their triangles too, but they leave other marks."""
    bridges, growth = evidence.bridges, evidence.degree_growth
    if evidence.network[0] - evidence.model[0] + harshness * evidence.spread[0] > _MOST_EXCESS_PAST_MODEL:
        return Finding("beyond the model")
    if bridges.value - harshness * 2 * bridges.error < bridges.limit:
        return Finding("few bridges")
    if _moves_past(evidence.drift_limit, evidence, harshness):
        return Finding("curve drifts")
    if growth.value + harshness * 2 * growth.error > growth.limit:
        return Finding("links stay apart")
    return None


def _moves_past(limit: float, evidence: GeometricEvidence, harshness: int) -> bool:
    return evidence.distance + harshness * 2 * (evidence.distance_error + MARGIN * limit) > limit


def _judged(evidence: GeometricEvidence, harshness: int) -> Mask:
    needed = np.maximum(LEAST_CONTRAST, CONTRAST_DEVIATIONS * evidence.spread)
    # The more layers are judged, the more chances the network has to fail.
    judged = evidence.contrast > needed * (1 - 3 * MARGIN * harshness)
    judged[0] = False
    return np.asarray(judged)
