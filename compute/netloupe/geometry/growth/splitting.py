"""How a node's hidden degree and angle are shared between its two children."""

import math
from dataclasses import dataclass, replace

import numpy as np

from netloupe.core.arrays import Floats, Indices
from netloupe.core.progress import report
from netloupe.geometry.model import on_circle

# The S1 parameterization jumps at α = 1, which these avoid.
ALPHAS = np.r_[np.geomspace(0.03, 0.95, 22), np.linspace(1.06, 1.96, 6)]
FITTED_SHARES = np.r_[np.linspace(0.05, 0.95, 19), 0.98, 0.99]
TABLE_SHARES = 1 / (1 + np.exp(-np.linspace(-6, 6, 61)))
GRID_POINTS = 64
GOLDEN_RATIO = (1 + 5**0.5) / 2
_SPLITS_PER_BATCH = 20_000


@dataclass(frozen=True)
class StableLaw:
    """A stable law of z, skewed fully to the right. `standard` holds its quantiles at scale 1, location 0."""

    alpha: float
    scale: float
    location: float
    standard: Floats

    @classmethod
    def fitted(cls, z: Floats) -> "StableLaw":
        """The law whose quantiles have the least relative error. Maximum likelihood would take minutes."""
        observed, fits = np.asarray(np.quantile(z, FITTED_SHARES)), []
        for alpha in ALPHAS:
            terms = (
                np.array([standard_quantiles(alpha, FITTED_SHARES, 4_000), np.ones(len(observed))]) / observed
            )
            norms = np.linalg.norm(terms, axis=1)
            scale, location = np.linalg.lstsq(terms.T / norms, np.ones(len(observed)))[0] / norms
            fits.append((np.sum((scale * terms[0] + location * terms[1] - 1) ** 2), alpha, scale, location))
        _, alpha, scale, location = min(fits)
        # When all z are equal, the best scale is 0.
        return cls(
            alpha, max(scale, 1e-6 * z.min()), location, standard_quantiles(alpha, TABLE_SHARES, 60_000)
        )

    def of_children(self, branching: float) -> "StableLaw":
        """The law of which `branching` draws add up to this one."""
        scale = self.scale / branching ** (1 / self.alpha)
        return replace(self, scale=scale, location=self.location / branching)

    def log_density(self, z: Floats) -> Floats:
        """Interpolated between the quantiles, and falling as a power of z beyond the last."""
        middles = (self.standard[1:] + self.standard[:-1]) / 2
        table = np.log(np.diff(TABLE_SHARES) / np.diff(self.standard))
        standard = (z - self.location) / self.scale
        density, beyond = np.interp(standard, middles, table, left=table.min() - 30), standard > middles[-1]
        density[beyond] -= (1 + self.alpha) * np.log(standard[beyond] / middles[-1])
        return np.asarray(density)


def standard_quantiles(alpha: float, shares: Floats, draws: int) -> Floats:
    """By Chambers, Mallows and Stuck's formula, with an even lattice in place of its two random numbers.

    SciPy's quantiles take an integral for each point, and its sampler took 40% of a growth to 20,000 nodes.
    """
    points = np.arange(draws) + 0.5
    angle, wait = np.pi * (points / draws - 0.5), -np.log(points * GOLDEN_RATIO % 1)
    skew = np.arctan(np.tan(np.pi * alpha / 2))
    turned = alpha * angle + skew
    sample = np.sin(turned) / (np.cos(skew) * np.cos(angle)) ** (1 / alpha)
    sample *= (np.cos(angle - turned) / wait) ** (1 / alpha - 1)
    return np.asarray(np.sort(sample)[(shares * draws).astype(int)])


def smaller_parts(z: Floats, least: float, law: StableLaw, random: np.random.Generator) -> Floats:
    """The smaller child's x, with density ∝ f(x) f(z − x) from `least` to z/2; z/2 if that is less."""
    parts, steps = z / 2, (np.arange(GRID_POINTS) + 0.5) / GRID_POINTS
    free = np.flatnonzero(parts > least)
    for first in range(0, len(free), _SPLITS_PER_BATCH):
        report(first / len(free), "Splitting nodes")
        nodes = free[first : first + _SPLITS_PER_BATCH]
        span = np.log(parts[nodes] / least)
        # The grid is even in ln x, so each cell's probability has a factor x.
        log_ratio = span[:, None] * steps
        x = least * np.exp(log_ratio)
        log_mass = law.log_density(x) + law.log_density(z[nodes, None] - x) + log_ratio
        mass = np.exp(log_mass - log_mass.max(axis=1, keepdims=True)).cumsum(axis=1)
        cell = (mass < random.random((len(nodes), 1)) * mass[:, -1:]).sum(axis=1)
        parts[nodes] = least * np.exp(span * (cell + random.random(len(nodes))) / GRID_POINTS)
    return parts


def children_z(z: Floats, split: Indices, law: StableLaw, random: np.random.Generator) -> Floats:
    """Each node's z after the split, followed by the z of the second children of `split`."""
    least = z.min() * (0.4 if law.alpha > 1 else 2 ** (-1 / law.alpha))
    smaller = smaller_parts(z[split], least, law, random)
    larger, swapped = z[split] - smaller, random.random(len(split)) < 0.5
    children = np.append(z, np.where(swapped, smaller, larger))
    children[split] = np.where(swapped, larger, smaller)
    return children


def children_angles(theta: Floats, split: Indices, random: np.random.Generator) -> Floats:
    """In the order of `children_z`. No child passes the middle of the gap to the next node."""
    order = np.argsort(theta, kind="stable")
    ahead = np.diff(theta[order], append=theta[order[0]] + math.tau)
    gaps = np.empty((2, len(theta)))
    gaps[:, order] = np.roll(ahead, 1), ahead
    room = np.minimum(math.tau / (len(theta) + len(split)), gaps[:, split] / 2)
    left, right = room * random.random(room.shape)
    children = np.append(theta, theta[split] + right)
    children[split] -= left
    return on_circle(children)
