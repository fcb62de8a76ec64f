"""Hidden degrees at which each node expects the degree that it has, given the angles."""

import numpy as np

from netloupe.arrays import Floats
from netloupe.geometry.ensemble import Classes, UniformCircle
from netloupe.geometry.pairs import pair_sums
from netloupe.progress import Progress, within

_MOST_ROUNDS = 20


def fitted_pulls(position: Floats, degree: Floats, beta: float, progress: Progress) -> Floats:
    """Each node's pull w, for nodes at sorted positions on a circle of unit density."""
    nodes = len(degree)
    classes = Classes.of(degree)
    uniform = UniformCircle(nodes, beta).log_pulls(classes.value, classes.count)
    start = np.interp(np.log(degree), np.log(classes.value), uniform)
    log_pull, wanted = start, np.minimum(degree, nodes - 1.5)
    power = max(1, beta)
    for done in range(_MOST_ROUNDS):
        stage = within(progress, done / _MOST_ROUNDS, (done + 1) / _MOST_ROUNDS)
        sums = pair_sums(position, np.exp(log_pull), nodes, beta, progress=stage)
        shortfall = np.log(wanted / sums.degree)
        if np.mean(np.abs(shortfall)) < 0.01:
            break
        # Newton's step for one node alone, damped because its partners move as well.
        slope = np.maximum(sums.variance / sums.degree, 0.3 / power)
        log_pull = log_pull + np.clip(0.7 * shortfall / slope, -power, power)
        log_pull = np.clip(log_pull, start - 5 * power, start + 5 * power)
    return np.exp(log_pull)
