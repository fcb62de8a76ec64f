"""The Laplacian's spectrum as weighted points, enough for any sum of the form Σ f(λ) exp(−τλ).

The lowest modes, which decide long times, are found one by one. Random probes orthogonal to them give the
rest by Lanczos quadrature.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from netloupe.core.arrays import Array, Floats, Indices
from netloupe.core.kernels import kernel
from netloupe.core.network import Network
from netloupe.core.progress import report

MESSAGE = "Estimating the spectrum"
# A probe whose next vector is this short has met every eigenvalue that it can see.
EXHAUSTED = 1e-5
# So many probes count as one long vector and share a recurrence, which leaves fewer matrices to diagonalise.
POOLED = 4


class Points(NamedTuple):
    """`weights[i]` eigenvalues lie at `values[i]`."""

    values: Floats
    weights: Floats

    def moments(self, tau: Floats) -> Floats:
        """Σ exp(−τλ), Σ λ exp(−τλ) and Σ λ² exp(−τλ): a row for each, and a column for each τ."""
        powers = self.weights * self.values ** np.arange(3)[:, None]
        # Exponents are clipped because subnormal numbers are slow.
        return np.asarray(powers @ np.exp(-np.minimum(np.outer(self.values, tau), 600)))


class Probes:
    """Lanczos recurrences from a block of random sign vectors, orthogonal to the constant and to `modes`.

    Vectors are in single precision, which halves the memory traffic, and their products in double.
    """

    def __init__(self, network: Network, modes: Floats, count: int, random: np.random.Generator) -> None:
        size = network.node_count
        bits = np.unpackbits(random.integers(256, size=(size, count // 8), dtype=np.uint8), axis=1)
        start = bits - np.ones(size) @ bits / size
        start -= modes @ (modes.T @ start)
        self._network = network
        # A last row of zeros stands in for the neighbours that a node lacks.
        self._vectors, self._previous = np.zeros((2, size + 1, count), np.float32)
        self._vectors[:size] = start
        self._eigenvalue_count = size - modes.shape[1] - 1
        self._diagonal: list[Floats] = []
        # The vectors are not normalised in place, which would take another pass.
        self._lengths = [np.full(count, np.inf), np.sqrt(_pooled(np.einsum("ij,ij->j", start, start)))]

    def points(self, steps: int, pools: int | None = None) -> list[Points]:
        """The remaining eigenvalues as the first `pools`, or all, see them after this many steps."""
        for step in range(len(self._diagonal), steps):
            report(step / steps, MESSAGE)
            self._step()
        diagonals, besides = np.transpose(self._diagonal[:steps]), np.transpose(self._lengths[2 : steps + 1])
        found = []
        for diagonal, beside in zip(diagonals[::POOLED][:pools], besides[::POOLED][:pools], strict=True):
            length = 1 + np.isfinite(beside).sum()
            values, vectors = linalg.eigh_tridiagonal(diagonal[:length], beside[: length - 1])
            found.append(Points(np.maximum(values, 0), self._eigenvalue_count * vectors[0] ** 2))
        return found

    def _step(self) -> None:
        links, (before, now) = (self._network.indptr, self._network.indices), self._lengths[-2:]
        diagonal, length = _lanczos_step(*links, self._vectors, self._previous, now, before)
        self._diagonal.append(diagonal)
        self._lengths.append(length)
        self._vectors, self._previous = self._previous, self._vectors


@kernel
def _lanczos_step(
    indptr: Indices, indices: Indices, vectors: Array, previous: Array, lengths: Floats, before: Floats
) -> tuple[Floats, Floats]:
    """Overwrite `previous` with the next vectors. Gives the new diagonal entries, and the new lengths.

    `lengths` are those of `vectors`, and `before` those of `previous`. An exhausted probe's is infinite.
    """
    size, width = len(indptr) - 1, vectors.shape[1]
    scale, back = (
        (1 / lengths).astype(np.float32),
        np.where(lengths < np.inf, lengths / before, 0).astype(np.float32),
    )
    products, squares, zeros = np.zeros(width), np.zeros(width), np.uint32(size)
    row = np.empty(width, np.float32)
    for node in range(size):
        stop = indptr[node + 1]
        degree = np.float32(stop - indptr[node])
        for probe in range(width):
            row[probe] = degree * vectors[node, probe]
        # Four neighbours at a time, since reading and writing the sums takes most of the time.
        for link in range(indptr[node], stop, 4):
            a = np.uint32(indices[link])
            b = np.uint32(indices[link + 1]) if link + 1 < stop else zeros
            c = np.uint32(indices[link + 2]) if link + 2 < stop else zeros
            d = np.uint32(indices[link + 3]) if link + 3 < stop else zeros
            for probe in range(width):
                row[probe] -= vectors[a, probe] + vectors[b, probe] + vectors[c, probe] + vectors[d, probe]
        for probe in range(width):
            onward = scale[probe] * row[probe] - back[probe] * previous[node, probe]
            previous[node, probe] = onward
            products[probe] += onward * vectors[node, probe]
    diagonal = _pooled(products) / lengths
    along = (diagonal / lengths).astype(np.float32)
    for node in range(size):
        for probe in range(width):
            onward = previous[node, probe] - along[probe] * vectors[node, probe]
            previous[node, probe] = onward
            squares[probe] += onward * onward
    squares = _pooled(squares)
    return diagonal, np.where(squares < EXHAUSTED**2, np.inf, np.sqrt(squares))


@kernel
def _pooled(values: Floats) -> Floats:
    return np.repeat(values.reshape(-1, POOLED).sum(axis=1) / POOLED, POOLED)
