"""The specific heat of diffusion: its peaks are a network's scales, and a plateau gives a dimension."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from netloupe.charts.chart import Area, Axis, Chart, Line, Mark, Points
from netloupe.charts.method import charted
from netloupe.charts.palette import BLUE, ORANGE, PINK
from netloupe.charts.text import tick_text
from netloupe.core.arrays import Floats
from netloupe.core.checks import checked_number
from netloupe.core.network import NetworkLike
from netloupe.core.progress import Progress, reporting
from netloupe.core.result import Result
from netloupe.core.seeds import checked_seed
from netloupe.schemes.scales.dimension import Dimension
from netloupe.schemes.scales.estimate import TIMES_PER_DECADE, Estimate, estimated_heat
from netloupe.schemes.scheme import connected_part, one_or_several

# A peak stands out by this much, and by four standard errors.
PROMINENCE = 0.05
# With less entropy than this, so few modes are left that C shows only the finite size.
LEAST_ENTROPY = 1.5
# A peak marks the network's size if the entropy is that low at this many times its τ.
SOON_AFTER = 3
# On a plateau, the mean of C over any half of it is this close to the whole's.
DRIFT = 0.1
# C itself may swing by this share for each decade of plateau, since exact fractals oscillate.
SWING_PER_DECADE = 0.25
# After a lattice's plateau, the finite size raises C by a factor of 1.5. Shortcuts raise it far more.
MOST_RISE = 1.65
# The finite size lifts C by this factor out of a lattice's valley only once S has fallen to about d_s.
# Shortcuts do it while S is over this many times d_s, and then the valley's floor is too high as well.
LIFT, EARLY = 1.15, 1.6


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SpecificHeat(Result):
    """The entropy S, in nats, and the specific heat C at each τ, with C's standard error (0 where exact).

    `peaks` are times, and `ends_at_peak` says that the last is where heat has filled the network.
    `complete` is False when the longest times did not converge and are left out.
    """

    tau: Floats
    entropy: Floats
    heat: Floats
    error: Floats
    peaks: Floats
    ends_at_peak: bool
    dimension: Dimension
    complete: bool
    left_out: tuple[str, ...]
    seed: int

    @property
    def sentence(self) -> str:
        if span := self.dimension.span:
            said = (
                f"Heat spreads alike over a wide range of scales, with a spectral dimension of "
                f"{self.dimension.value:.2f}: the plateau runs from τ = {_time(span[0])} to {_time(span[1])}."
            )
        else:
            said = f"There is no spectral dimension. {self.dimension.reason}"
        peaks = ", ".join(f"τ = {_time(tau)}" for tau in self.peaks)
        if not self.complete:
            found = f" The peaks so far are at {peaks}." if peaks else ""
            return f"{said} Longer times than those shown would take too long to converge.{found}"
        if len(self.peaks) > 1:
            last = " The last marks only the network's size." * self.ends_at_peak
            return f"{said} The peaks are at {peaks}.{last}"
        if self.ends_at_peak:
            return f"{said} The one peak, at {peaks}, marks only the network's size."
        return f"{said} The one peak is at {peaks}." if peaks else said

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({name: getattr(self, name) for name in ("tau", "entropy", "heat", "error")})

    @charted(
        "heat",
        "Specific heat",
        guide="Heat spreads along the links for a time τ, and the specific heat C says how quickly detail is "
        "being lost at that time. A peak is a scale of the network, such as its communities; one just "
        "before C falls to 0 only marks its size. A plateau means that no scale stands out, and its height "
        "is half the spectral dimension: 1 for a ring, 2 for a flat lattice. The band is two standard "
        "errors.",
    )
    def chart(self) -> Chart:
        marks: list[Mark] = [
            Area.band(self.tau, self.heat - 2 * self.error, self.heat + 2 * self.error, colour=BLUE),
            Line(self.tau, self.heat, colour=BLUE, label="C(τ)"),
            Points(self.peaks, np.interp(self.peaks, self.tau, self.heat), colour=PINK, label="Peaks"),
        ]
        if self.dimension.span and self.dimension.value:
            level = [self.dimension.value / 2] * 2
            marks.append(Line(self.dimension.span, level, colour=ORANGE, dash="dashed", label="Plateau"))
        return Chart(
            title="Specific heat",
            sentence=self.sentence,
            x=Axis("Diffusion time τ", log=True),
            y=Axis("Specific heat C"),
            marks=marks,
            table=self.to_frame(),
        )


def _time(tau: float) -> str:
    return tick_text(float(f"{tau:.2g}"))


@reporting
def specific_heat(
    graph: NetworkLike, tau: Iterable[float] | None = None, *, seed: int = 0, progress: Progress | None = None
) -> SpecificHeat:
    """The entropy and specific heat of diffusion on the largest component, with every link counted as 1.

    Each eigenvalue λ of L = D − A has the weight p = exp(−τλ)/Σ exp(−τλ), and::

        S = −Σ p ln p,   C = −dS/d ln τ = τ²(⟨λ²⟩ − ⟨λ⟩²)

    Up to 1,000 nodes both are exact. Past that, they are estimated, with errors, from random probes.

    Parameters
    ----------
    graph
        The network.
    tau
        The times to list; by default 25 to each decade. The peaks and the plateau don't depend on them.
    seed
        Starts the probes.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    SpecificHeat
        The curves, the peaks, and the spectral dimension or the reason why there is none.

    References
    ----------
    Villegas, Gili, Caldarelli and Gabrielli, "Laplacian renormalization group for heterogeneous networks",
    Nature Physics 19, 445 (2023). The weights p are the eigenvalues of their Eq. 1.

    Examples
    --------
    >>> import networkx as nx
    >>> round(specific_heat(nx.cycle_graph(300)).dimension.value, 1)
    1.0
    """
    from scipy.signal import find_peaks

    network, seed = connected_part(graph).unweighted, checked_seed(seed)
    given = [] if tau is None else one_or_several(tau)
    extra = np.array([checked_number(each, "τ", 1e-12, 1e15) for each in given])
    usual, asked = estimated_heat(network, extra, seed)
    places, found = find_peaks(usual.heat, prominence=PROMINENCE)
    peaks = usual.tau[places[found["prominences"] > 4 * usual.error[places]]]
    entropy_left = np.interp(SOON_AFTER * peaks[-1:], usual.tau, usual.entropy)
    shown = usual if tau is None else asked
    return SpecificHeat(
        **shown._asdict(),
        peaks=peaks,
        ends_at_peak=bool((entropy_left < LEAST_ENTROPY).any()),
        dimension=_spectral_dimension(usual),
        left_out=network.left_out,
        seed=seed,
    )


def _spectral_dimension(estimate: Estimate) -> Dimension:
    plateau = _longest_plateau(estimate)
    if plateau is None:
        return Dimension(reason="The specific heat never stays level over a tenfold range of times.")
    start, stop = plateau
    heat, floor = estimate.heat, _valley_floor(estimate.heat, start, stop)
    level = float(heat[floor]) if floor else _flattest_level(heat[start : stop + 1])
    lifted_at = estimate.entropy[floor:][heat[floor:] > LIFT * level].max(initial=0) if floor else 0
    if heat[stop:].max() > MOST_RISE * level or lifted_at > EARLY * 2 * level:
        return Dimension(
            reason="The specific heat is level only at short times and then rises, as it does when "
            "shortcuts make a small world."
        )
    return Dimension(value=2 * level, span=(float(estimate.tau[start]), float(estimate.tau[stop])))


def _valley_floor(heat: Floats, start: int, stop: int) -> int | None:
    """The peaks on either side only add to C, so a plateau that is a single valley counts at its floor."""
    from scipy.signal import find_peaks

    valleys, peaks = (find_peaks(sign * heat[start : stop + 1])[0] for sign in (-1, 1))
    return start + int(valleys[0]) if len(valleys) == 1 and not len(peaks) else None


def _flattest_level(plateau: Floats) -> float:
    """A fractal's plateau oscillates and an open lattice's slopes: each counts at its flattest late part."""
    width = len(plateau) - 1
    halves = sliding_window_view(plateau[width // 4 :], width // 2)
    return float(halves[halves.std(axis=1).argmin()].mean())


def _longest_plateau(estimate: Estimate) -> tuple[int, int] | None:
    """Its first and last position, between the first peak and the time when few modes are left."""
    heat = estimate.heat[estimate.entropy >= LEAST_ENTROPY]
    falling = np.flatnonzero(np.diff(heat) < 0)
    if not len(falling):
        return None
    heat = heat[falling[0] :]
    for width in range(len(heat), TIMES_PER_DECADE, -1):
        windows = sliding_window_view(heat, width)
        relative = windows / windows.mean(axis=1, keepdims=True) - 1
        drift = np.abs(sliding_window_view(relative, width // 2, axis=1).mean(axis=2)).max(axis=1)
        drift[np.abs(relative).max(axis=1) > min(SWING_PER_DECADE * width / TIMES_PER_DECADE, 0.6)] = np.inf
        if drift.min() <= DRIFT:
            start = int(falling[0] + drift.argmin())
            return start, start + width - 1
    return None
