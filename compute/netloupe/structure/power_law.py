"""The exponent γ of the degree distribution's tail, and whether a power law fits it at all."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import zeta

from netloupe.core.arrays import Counts, Floats
from netloupe.core.network import NetworkLike, as_network
from netloupe.core.progress import Progress, report, reporting
from netloupe.core.result import Result
from netloupe.core.seeds import checked_seed, random_stream

FEWEST_TAIL_NODES = 50
# The third largest degree must be this many times the cut-off: a hub or two are not a tail.
NARROWEST_TAIL = 3
STEEPEST_TAIL = 6.0
REJECTED_BELOW = 0.05
# A law that misplaces this share of the nodes, as with two kinds of node, is not even roughly right.
FARTHEST_FIT = 0.25

_EXPONENT_STEP = 0.01
_EXPONENTS = np.arange(1.05, 15, _EXPONENT_STEP)
_CUT_OFFS = np.unique(np.round(1.15 ** np.arange(64))).astype(np.int64)
_TABULATED_DEGREES = 2_000
_DRAWS = 99
# √n times the Kolmogorov–Smirnov distance. A fitted law that holds is nearly always closer.
_CLEAR_DEPARTURE = 1.0


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PowerLaw(Result):
    """P(k) ∝ k^−γ for k ≥ `cut_off`. Without a heavy tail `gamma` is None, and `sentence` says why.

    `gamma_error` is a standard error. It covers the choice of cut-off and, where the law holds only in the
    tail, the bias from the bends below it and among the hubs.
    """

    gamma: float | None = None
    gamma_error: float | None = None
    cut_off: int | None = None
    tail_nodes: int | None = None
    ks_distance: float | None = None
    p_value: float | None = None
    sentence: str
    seed: int

    @property
    def fits(self) -> bool:
        return self.p_value is not None and self.p_value >= REJECTED_BELOW

    def to_frame(self) -> pd.DataFrame:
        columns = ("gamma", "gamma_error", "cut_off", "tail_nodes", "ks_distance", "p_value", "fits")
        return pd.DataFrame([{name: getattr(self, name) for name in columns}])


class _Tail(NamedTuple):
    ks_distance: float
    gamma: float
    gamma_error: float
    cut_off: int
    nodes: int


@reporting
def degree_power_law(graph: NetworkLike, *, seed: int = 0, progress: Progress | None = None) -> PowerLaw:
    """The exponent of the degree distribution's tail, and whether a power law fits it.

    γ is fitted by discrete maximum likelihood, above the cut-off with the least Kolmogorov–Smirnov distance::

        P(k) = k^−γ/ζ(γ, k_min)   for k ≥ k_min

    The p-value is the share of 99 samples from the fitted law, each fitted afresh, that lie as far from
    their own fit.

    Parameters
    ----------
    graph
        Direction and weights are ignored.
    seed
        Starts every random draw.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    PowerLaw
        Its `gamma` is None for fewer than 50 linked nodes, and for degrees without a heavy tail or far
        from any power law.

    References
    ----------
    Clauset, Shalizi and Newman, "Power-law distributions in empirical data" (2009).

    Examples
    --------
    >>> import netloupe as nl
    >>> law = nl.structure.degree_power_law(nl.generate_s1(3000, gamma=2.5).network)
    >>> abs(law.gamma - 2.5) < 2 * law.gamma_error
    True
    """
    degree, seed = as_network(graph).undirected.degree, checked_seed(seed)
    degrees, counts = np.unique(degree[degree > 0].astype(np.int64), return_counts=True)
    log_norms = np.log(zeta(_EXPONENTS, _CUT_OFFS[:, None]))
    tails = _tails(degrees, counts, log_norms)
    if not tails:
        reason = f"a fit needs {FEWEST_TAIL_NODES} linked nodes, and there are {counts.sum()}"
        return PowerLaw(sentence=f"No power law fits: {reason}.", seed=seed)
    tail = min(tails)
    third_largest = np.partition(degree, -3)[-3]
    if third_largest < NARROWEST_TAIL * tail.cut_off or tail.gamma > STEEPEST_TAIL:
        return PowerLaw(sentence="No power law fits: the degrees have no heavy tail.", seed=seed)
    if tail.ks_distance > FARTHEST_FIT:
        return PowerLaw(sentence="No power law fits: the degrees are nothing like one.", seed=seed)
    refits = []
    for draw in range(_DRAWS):
        report(draw / _DRAWS, "Testing the power law")
        sample = _sample(degrees, counts, tail, random_stream(seed, "power law", draw))
        refits.append(min(_tails(*sample, log_norms)))
    p_value = (1 + sum(refit.ks_distance >= tail.ks_distance for refit in refits)) / (1 + _DRAWS)
    scatter = math.sqrt(np.mean([(refit.gamma - tail.gamma) ** 2 for refit in refits]))
    error = math.hypot(max(scatter, tail.gamma_error), _bend_bias(tail, tails, math.sqrt(degree.sum())))
    digits = max(2, math.ceil(-math.log10(error)))
    fit = f"γ = {tail.gamma:.{digits}f} ± {error:.{digits}f} for k ≥ {tail.cut_off}"
    return PowerLaw(
        gamma=tail.gamma,
        gamma_error=error,
        cut_off=tail.cut_off,
        tail_nodes=tail.nodes,
        ks_distance=tail.ks_distance,
        p_value=p_value,
        sentence=f"A power law fits the degrees, with {fit} (p = {p_value:.2f})."
        if p_value >= REJECTED_BELOW
        else f"No pure power law fits the degrees (p = {p_value:.2f}); the nearest has {fit}.",
        seed=seed,
    )


def _bend_bias(tail: _Tail, tails: list[_Tail], structural_cut_off: float) -> float:
    """How far γ is typically off where the lowest degrees depart from the law, and 0 where they follow it.

    Such degrees approach the law as k^−γ (1 + a/k). With Poisson noise on hidden degrees a = γ(γ − 1)/2, and
    preferential attachment has the same size with the other sign. To first order that moves the estimate by
    a(γ − 1)²/(γ² k_min). Hubs bend away too, past the structural cut-off k_s = √(⟨k⟩N), and the part of the
    tail that lies there is worth (γ − 1)(k_min/k_s)^(γ − 1).
    """
    whole = max(tails, key=lambda each: (each.nodes, each.cut_off))
    if whole.ks_distance * math.sqrt(whole.nodes) < _CLEAR_DEPARTURE:
        return 0.0
    slope = tail.gamma - 1
    from_hubs = slope * math.pow(min(tail.cut_off / structural_cut_off, 1), slope)
    return slope**3 / (2 * tail.gamma * tail.cut_off) + from_hubs


def _tails(degrees: Counts, counts: Counts, log_norms: Floats) -> list[_Tail]:
    """A fit for each cut-off that leaves enough nodes. The best is the least."""
    tails = []
    for cut_off, log_norm in zip(_CUT_OFFS, log_norms, strict=True):
        first = np.searchsorted(degrees, cut_off)
        if counts[first:].sum() < FEWEST_TAIL_NODES:
            break
        tails.append(_fit_tail(degrees[first:], counts[first:], int(cut_off), log_norm))
    return tails


def _fit_tail(degrees: Counts, counts: Counts, cut_off: int, log_norm: Floats) -> _Tail:
    nodes = int(counts.sum())
    gamma, error = _likeliest_exponent(nodes * log_norm + _EXPONENTS * (counts @ np.log(degrees)))
    norm = zeta(gamma, cut_off)
    model_from = zeta(gamma, degrees) / norm
    model_above = model_from - degrees**-gamma / norm
    above = 1 - np.cumsum(counts) / nodes
    # Both sides of each step, since the model keeps falling where no degree is observed.
    distance = max(np.abs(above - model_above).max(), np.abs(above + counts / nodes - model_from).max())
    return _Tail(float(distance), gamma, error, cut_off, nodes)


def _likeliest_exponent(cost: Floats) -> tuple[float, float]:
    """γ and its standard error, from a parabola through the negative log-likelihood at `_EXPONENTS`.

    The nearest of them won't do: in a large tail, half a step is enough to reject a true power law.
    """
    best = 1 + int(np.argmin(cost[1:-1]))
    before, at, after = cost[best - 1 : best + 2].tolist()
    curvature = before - 2 * at + after
    steps = min(max((before - after) / (2 * curvature), -1), 1)
    return float(_EXPONENTS[best]) + steps * _EXPONENT_STEP, _EXPONENT_STEP / math.sqrt(curvature)


def _sample(
    degrees: Counts, counts: Counts, tail: _Tail, random: np.random.Generator
) -> tuple[Counts, Counts]:
    """As many nodes again: like the observed ones below the cut-off, and from the fitted law above it."""
    body = degrees < tail.cut_off
    table = np.arange(tail.cut_off, tail.cut_off + _TABULATED_DEGREES)
    law = tail.nodes * table**-tail.gamma / zeta(tail.gamma, tail.cut_off)
    # multinomial gives whatever probability is left to its last class, the degrees past the table.
    drawn = random.multinomial(counts.sum(), np.concatenate([counts[body], law, [0]]) / counts.sum())
    far = np.minimum((table[-1] + 0.5) * (1 + random.pareto(tail.gamma - 1, drawn[-1])) + 0.5, 2.0**53)
    far_degrees, far_counts = np.unique(far.astype(np.int64), return_counts=True)
    values = np.concatenate([degrees[body], table, far_degrees])
    tally = np.concatenate([drawn[:-1], far_counts])
    return values[tally > 0], tally[tally > 0]
