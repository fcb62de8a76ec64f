"""The entropy and specific heat of diffusion at each τ, with the specific heat's standard error."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from netloupe.core.arrays import Floats
from netloupe.core.memory import require_memory
from netloupe.core.network import Network
from netloupe.core.progress import report, reporting_to, stage
from netloupe.core.seeds import random_stream
from netloupe.core.threads import map_threads, one_blas_thread
from netloupe.numerics.locality import renumbered
from netloupe.schemes.scales.spectrum import Points, Probes
from netloupe.structure.eigen import laplacian, laplacian_eigenpairs

EXACT_UP_TO = 1_000
MODES = 32
# Large networks get fewer modes, so that nodes × modes stays below this.
MODE_ENTRIES = 10_000_000
PROBES_PER_BLOCK = 32
MOST_BLOCKS = 128
FEWEST_STEPS, MOST_STEPS = 20, 1000
STANDARD_ERROR = 0.007
# With fewer, the standard error would itself be too uncertain to stop on.
FEWEST_SAMPLES = 16
# The first block's recurrences grow by this factor until C changes by less than the first error. Further
# blocks stop at the length that came within the second, and so many pools measure what that leaves out.
LENGTHENING, QUADRATURE_ERROR, SHORT_ERROR, SHIFT_POOLS = 1.25, 0.002, 0.02, 4
# The most multiplications in the products with L: for the first block of probes, and for further blocks.
FIRST_WORK, FURTHER_WORK = 2e11, 2e10
TIMES_PER_DECADE = 25


class Estimate(NamedTuple):
    tau: Floats
    entropy: Floats
    heat: Floats
    error: Floats
    complete: bool


def estimated_heat(network: Network, extra: Floats, seed: int) -> tuple[Estimate, Estimate]:
    """At the default times and at `extra`, for a connected, unweighted network.

    Times past the first that has not converged are left out.
    """
    network, size = renumbered(network)[0], network.node_count
    if size <= EXACT_UP_TO:
        values, modes = np.linalg.eigvalsh(laplacian(network.matrix()).toarray())[1:], None
    else:
        count = max(1, min(MODES, MODE_ENTRIES // size))
        needed = (8 * count + 28 * PROBES_PER_BLOCK) * size + 60 * network.link_count
        require_memory(needed, task="The specific heat", size=size, unit="nodes")
        with stage(0, 0.5):
            values, modes = laplacian_eigenpairs(network, count, tolerance=0.02)
    usual = _default_times(network, values[0])
    tau = np.append(usual, extra)
    if modes is None:
        moments, error, longest = _with_zero(values).moments(tau), 0 * tau, np.inf
    else:
        with stage(0.5, 1), one_blas_thread():
            samples, longest = _Sampler(network, values, modes, tau, seed).samples()
        moments, error = samples.mean(axis=0), _error(samples, tau)
    table = np.array([tau, *_entropy_and_heat(moments, tau), error])
    first, second = (
        Estimate._make([*part[:, part[0] < longest], bool((part[0] < longest).all())])
        for part in np.hsplit(table, [len(usual)])
    )
    return first, second


@dataclass(frozen=True)
class _Sampler:
    """Adds each probe's view of the rest of the spectrum to the lowest eigenpairs, `values` and `modes`."""

    network: Network
    values: Floats
    modes: Floats
    tau: Floats
    seed: int

    def samples(self) -> tuple[Floats, float]:
        """Each pool's `Points.moments`, and the first τ at which they have not converged."""
        step_work = PROBES_PER_BLOCK * (len(self.network.indices) + 5 * len(self.modes))
        first = self._probes(0)
        with stage(0, 0):
            short, full, longest = self._lengths(first, min(MOST_STEPS, FIRST_WORK / step_work))
            samples = self._moments(first.points(full))
            # Stopping short moves every pool's moments by nearly the same amount, so that is added back.
            shift = np.mean(samples[:SHIFT_POOLS] - self._moments(first.points(short, SHIFT_POOLS)), axis=0)
        most = min(MOST_BLOCKS, int(FURTHER_WORK / (short * step_work)))
        blocks, done = len(samples) * np.arange(1, most + 1), 0.0
        # How many blocks it takes is not known, so progress follows the error.
        with reporting_to(lambda _, message, partial=None, /: report(done, message)):
            for points in map_threads(lambda block: self._probes(block).points(short), blocks.tolist()):
                samples = np.concatenate([samples, self._moments(points) + shift])
                error = _error(samples, self.tau)[self.tau < longest].max(initial=0)
                error += error / np.sqrt(2 * len(samples))  # The standard error's own standard error.
                if error <= STANDARD_ERROR and len(samples) >= FEWEST_SAMPLES:
                    break
                done = (STANDARD_ERROR / max(error, STANDARD_ERROR)) ** 2
        return samples, longest

    def _lengths(self, probes: Probes, most_steps: float) -> tuple[int, int, float]:
        """Lengthen the recurrences until C no longer changes in one pool.

        Gives the steps that come within `SHORT_ERROR`, all the steps, and the first τ that has not converged.
        """
        steps, tau, heats = FEWEST_STEPS, self.tau, {}
        before, lowest_before = np.full(len(tau), np.inf), np.inf
        while True:
            [points] = probes.points(steps, pools=1)
            heats[steps] = heat = _entropy_and_heat(self._moments([points])[0], tau)[1]
            # While the lowest point still falls, C at times far beyond it is wrong, however steady.
            lowest = points.values[0]
            unseen = (tau * lowest > 10) & (tau * self.values[-1] < 5) & (lowest < 0.99 * lowest_before)
            longest = tau[unseen | (np.abs(heat - before) > QUADRATURE_ERROR)].min(initial=np.inf)
            if longest == np.inf or (steps > FEWEST_STEPS and LENGTHENING * steps > most_steps):
                break
            steps, before, lowest_before = int(LENGTHENING * steps), heat, lowest
        off = {length: abs(each - heat)[tau < longest].max(initial=0) for length, each in heats.items()}
        return min(length for length in off if off[length] <= SHORT_ERROR), steps, float(longest)

    def _probes(self, block: int) -> Probes:
        random = random_stream(self.seed, "specific heat", block)
        return Probes(self.network, self.modes, PROBES_PER_BLOCK, random)

    def _moments(self, points: list[Points]) -> Floats:
        known = _with_zero(self.values).moments(self.tau)
        return np.array([known + each.moments(self.tau) for each in points])


def _with_zero(values: Floats) -> Points:
    return Points(np.append(0, values), np.ones(len(values) + 1))


def _default_times(network: Network, slowest: float) -> Floats:
    """From before heat leaves a typical node until after it has evened out everywhere."""
    first, last = np.log10([0.01 / network.mean_degree, 30 / slowest]) * TIMES_PER_DECADE
    return np.asarray(10 ** (np.arange(np.floor(first), np.ceil(last) + 1) / TIMES_PER_DECADE))


def _entropy_and_heat(moments: Floats, tau: Floats) -> tuple[Floats, Floats]:
    total, first, second = np.moveaxis(moments, -2, 0)
    mean = first / total
    return np.log(total) + tau * mean, tau**2 * np.maximum(second / total - mean**2, 0)


def _error(samples: Floats, tau: Floats) -> Floats:
    """The jackknife's standard error of the specific heat, over the pools of probes."""
    others = (samples.sum(axis=0) - samples) / (len(samples) - 1)
    return np.asarray(_entropy_and_heat(others, tau)[1].std(axis=0) * np.sqrt(len(samples) - 1))
