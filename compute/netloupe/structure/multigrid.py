"""An approximate inverse of a Laplacian in linear time and memory, by aggregation multigrid."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from netloupe.arrays import Floats
from netloupe.progress import Progress
from netloupe.seeds import random_stream

COARSEST_NODES = 200
DAMPING = 0.7
# Piecewise constant vectors have too much energy, so the coarse correction falls short by about this.
OVERCORRECTION = 1.6


class Level(NamedTuple):
    relax: sparse.csr_array  # One damped Jacobi sweep with no right-hand side, I − ωD⁻¹L.
    step: Floats  # ω/D, as a column.
    restrict: sparse.csr_array  # The coarse residual that is left after one sweep from zero.
    prolong: sparse.csr_array


class Multigrid:
    """Each level merges nodes along their strongest links, and smooths what the merge can't represent."""

    def __init__(self, adjacency: sparse.csr_array, progress: Progress) -> None:
        self.levels: list[Level] = []
        self.graphs = [adjacency]
        pause = partial(progress, 0, "Preparing the eigensolver")
        while adjacency.nnz and adjacency.shape[0] > COARSEST_NODES:
            merge = sparse.eye_array(adjacency.shape[0], format="csr")
            coarse = adjacency
            while coarse.nnz and coarse.nnz > adjacency.nnz / 3.5:
                pause()
                groups = _strongest_link_groups(coarse, pause)
                pause()
                merge, coarse = merge @ groups, _without_loops(groups.T.tocsr() @ (coarse @ groups))
            pause()
            self.levels.append(_level(adjacency, merge))
            adjacency = coarse
            self.graphs.append(adjacency)
        # Once every component is a single node, the Laplacian and its pseudo-inverse are both zero.
        self.coarsest = adjacency
        if adjacency.nnz:
            dense = adjacency.toarray()
            self.coarsest = np.linalg.pinv(np.diag(dense.sum(axis=1)) - dense, rcond=1e-12, hermitian=True)

    def solve(self, block: Floats, pause: Callable[[], None], depth: int = 0) -> Floats:
        """One W-cycle for L x = `block`. It calls `pause` between its larger steps."""
        if depth == len(self.levels):
            return np.asarray(self.coarsest @ block)
        level = self.levels[depth]
        pause()
        coarse_block = level.restrict @ block
        correction = self.solve(coarse_block, pause, depth + 1)
        if depth + 1 < len(self.levels):
            graph = self.graphs[depth + 1]
            coarse_block += graph @ correction - correction * (DAMPING / self.levels[depth + 1].step)
            correction += self.solve(coarse_block, pause, depth + 1)
        smoothed = level.step * block
        pause()
        solution: Floats = level.relax @ (smoothed + level.prolong @ correction)
        solution += smoothed
        return solution


def _level(adjacency: sparse.csr_array, merge: sparse.csr_array) -> Level:
    strength = adjacency.sum(axis=1)
    step = DAMPING / np.where(strength > 0, strength, 1.0)
    identity = sparse.eye_array(len(step), format="csr")
    relax = sparse.diags_array(step, format="csr") @ adjacency + (1 - DAMPING) * identity
    return Level(relax, step[:, None], (relax @ merge).T.tocsr(), OVERCORRECTION * merge)


def _strongest_link_groups(adjacency: sparse.csr_array, pause: Callable[[], None]) -> sparse.csr_array:
    """Nodes × groups, after each node joins its closest neighbour. A node without links joins none."""
    size, degree = adjacency.shape[0], np.diff(adjacency.indptr)
    linked = np.flatnonzero(degree)
    rows = np.repeat(np.arange(size, dtype=np.int32), degree)
    strength, noise = adjacency.sum(axis=1), random_stream(0, "multigrid").random(size)
    # Symmetric noise breaks a lattice's ties; without it every node would point the same way.
    closeness = adjacency.data / (strength[rows] + strength[adjacency.indices])
    closeness *= 1 + 0.01 * ((noise[rows] + noise[adjacency.indices]) % 1)
    pause()
    best = np.repeat(np.maximum.reduceat(closeness, adjacency.indptr[linked]), degree[linked])
    chosen = np.flatnonzero(closeness == best)
    forest = sparse.coo_array((np.ones(len(chosen)), (rows[chosen], adjacency.indices[chosen])), (size, size))
    labels = sparse.csgraph.connected_components(forest, directed=False)[1]
    groups = np.unique(labels[linked], return_inverse=True)[1]
    return sparse.csr_array((np.ones(len(linked)), (linked, groups)), (size, groups.max() + 1))


def _without_loops(matrix: sparse.csr_array) -> sparse.csr_array:
    matrix.data[matrix.indices == np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))] = 0
    matrix.eliminate_zeros()
    return matrix
