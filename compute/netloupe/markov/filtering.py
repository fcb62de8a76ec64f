"""The largest eigenpairs of a balanced, symmetric generator, by Chebyshev-filtered subspace iteration.

The spectrum is known to lie in [−2, 0], which makes a polynomial filter much cheaper than a method that
orthogonalises at every step. Working on a block finds every copy of a repeated eigenvalue. See Zhou, Saad,
Tiago and Chelikowsky (2006).
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from netloupe.arrays import Floats
from netloupe.markov.krylov import MESSAGE
from netloupe.markov.recurrence import Recurrence
from netloupe.memory import require_memory
from netloupe.progress import Progress
from netloupe.seeds import random_stream

MOST_STEPS = 20_000
MOST_DEGREE = 300
# As natural logarithms: how far the filter may favour one direction before the others lose accuracy, and
# how much it must at least favour the last wanted one.
MOST_GROWTH = 14.0
LEAST_GROWTH = 3.0


def filtered_eigenpairs(
    operator: Recurrence, equilibrium: Floats, count: int, tolerance: float, progress: Progress
) -> tuple[Floats, Floats]:
    """Up to `count` eigenvalues, falling, and their orthonormal vectors; fewer if the rest did not settle.

    `equilibrium` is the unit eigenvector of the eigenvalue 0.
    """
    size = len(equilibrium)
    width = -(-(count + max(3, count // 2)) // 8) * 8
    require_memory(48.0 * size * width, task=MESSAGE, size=size, unit="nodes")
    settled_values, settled = np.zeros(1), equilibrium[:, None]
    block = random_stream(0, "filter").random((size, width)) - 0.5
    steps, degree, done = 0, 4, 0.0
    while steps < MOST_STEPS:
        pause = partial(progress, done, MESSAGE)
        values, block, residuals = _ritz_pairs(operator, _without(block, settled), pause)
        wanted = count - len(settled_values)
        ready = int(np.logical_and.accumulate(residuals[:wanted] <= tolerance).sum())
        settled_values, settled = (
            np.r_[settled_values, values[:ready]],
            np.hstack([settled, block[:, :ready]]),
        )
        if ready == wanted:
            break
        shortfall = float(np.log(residuals[ready:wanted].max() / tolerance))
        done = max(done, 1 + shortfall / np.log(tolerance))
        degree, edge = _plan(values[ready], values[wanted - 1], values[-1], shortfall, 3 * degree)
        block = _filtered(operator, np.ascontiguousarray(block[:, ready:]), settled, degree, edge, pause)
        steps += degree
    return settled_values, settled


def _growth(value: float, edge: float) -> float:
    """The log of the factor by which each degree favours `value` over everything from −2 to `edge`."""
    return float(np.arccosh(1 + 2 * max(value - edge, 1e-14) / (2 + edge)))


def _plan(first: float, last_wanted: float, last: float, shortfall: float, limit: int) -> tuple[int, float]:
    """The next filter's degree, and the edge below which it damps."""
    degree = min(limit, MOST_DEGREE)
    # An eigenvalue with more copies than the block holds would sit on the edge, and gain nothing.
    margin = (2 + last_wanted) * (LEAST_GROWTH / degree) ** 2 / 4
    edge = min(last, last_wanted - margin)
    enough = (shortfall + 2) / _growth(last_wanted, edge)
    return max(2, int(min(degree, enough + 1, MOST_GROWTH / _growth(first, edge)))), edge


def _filtered(
    operator: Recurrence, block: Floats, settled: Floats, degree: int, edge: float, pause: Callable[[], None]
) -> Floats:
    centre, radius = (edge - 2) / 2, (edge + 2) / 2
    # Rounding brings the settled vectors back, and they grow fastest.
    purge_every = max(1, int(MOST_GROWTH / _growth(0, edge)))
    previous = np.zeros_like(block)
    for order in range(1, degree + 1):
        pause()
        gain = (1 if order == 1 else 2) / radius
        operator.step(block, previous, gain, -gain * centre, -1.0)
        block, previous = previous, block
        if order % purge_every == 0 and order < degree:
            block, previous = _without(block, settled), _without(previous, settled)
    return block


def _without(block: Floats, settled: Floats) -> Floats:
    block -= settled @ (settled.T @ block)
    return block


def _ritz_pairs(
    operator: Recurrence, block: Floats, pause: Callable[[], None]
) -> tuple[Floats, Floats, Floats]:
    """The best eigenvalues and vectors within the block's span, and their residuals."""
    for _ in range(3):
        pause()
        gram = block.T @ block
        scale = 1 / np.sqrt(gram.diagonal())
        lengths, axes = np.linalg.eigh(gram * scale * scale[:, None])
        unit = scale[:, None] * axes / np.sqrt(np.maximum(lengths, 1e-15))
        if lengths[0] > 1e-4:
            break
        block = block @ unit
    image = operator.times(block)
    pause()
    values, rotation = np.linalg.eigh(unit.T @ (block.T @ image) @ unit)
    values, rotation = values[::-1], unit @ rotation[:, ::-1]
    block = block @ rotation
    pause()
    image = image @ rotation
    image -= block * values
    return values, block, np.sqrt(np.einsum("ij,ij->j", image, image))
