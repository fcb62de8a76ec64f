"""One step of a three-term recurrence on a block of vectors, the inner loop of every series here."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from netloupe.arrays import Floats, Indices, frozen
from netloupe.kernels import kernel
from netloupe.threads import map_threads, thread_count

DENSE_SHARE = 0.15
THREADED_ENTRIES = 500_000


class Recurrence:
    """Steps with the matrix A = `matrix` + `left` `right`ᵀ. `threaded` shares large steps among cores."""

    def __init__(
        self, matrix: sparse.csr_array, left: Floats, right: Floats, *, threaded: bool = False
    ) -> None:
        size = matrix.shape[0]
        self.matrix, self.left, self.right = matrix, frozen(left, np.float64), right
        self._has_rank_one = bool(right.any())
        self._dense = matrix.toarray() if size > 100 and matrix.nnz > DENSE_SHARE * size**2 else None
        self._rows = frozen(matrix.indptr, np.int32), frozen(matrix.indices, np.int32)
        self._values = frozen(matrix.data, np.float64)
        parts = thread_count() if threaded and matrix.nnz > THREADED_ENTRIES else 1
        bounds = np.searchsorted(matrix.indptr, np.arange(parts) * matrix.nnz / parts).tolist()
        self._parts = list(pairwise([*bounds, size]))

    def step(self, current: Floats, other: Floats, gain: float, keep: float = 0.0, back: float = 0.0) -> None:
        """`other` becomes gain·A·current + keep·current + back·other."""
        shared = self.right @ current if self._has_rank_one else np.zeros(current.shape[1])
        if self._dense is not None:
            product = self._dense @ current + np.outer(self.left, shared)
            other[:] = gain * product + keep * current + back * other
            return

        def rows(part: tuple[int, int]) -> None:
            _step(*self._rows, self._values, self.left, shared, current, other, *part, gain, keep, back)

        if len(self._parts) == 1:
            rows(self._parts[0])
        else:
            list(map_threads(rows, self._parts))

    def sweep(self, rates: Floats, step: float, right: Floats, solution: Floats) -> float:
        """One Gauss-Seidel sweep for (I − step·A) solution = right, where A is a generator with these `rates`
        and no rank-one term. The result bounds the sum of any column's absolute errors."""
        return float(
            _sweep(*self._rows, self._values, frozen(rates, np.float64), step, right, solution).max()
        )

    def times(self, block: Floats) -> Floats:
        product = np.zeros_like(block)
        self.step(block, product, 1.0)
        return product


@kernel
def _step(
    indptr: Indices,
    indices: Indices,
    values: Floats,
    left: Floats,
    shared: Floats,
    current: Floats,
    other: Floats,
    first: int,
    last: int,
    gain: float,
    keep: float,
    back: float,
) -> None:
    for node in range(first, last):
        share, row = gain * left[node], other[node]
        for column in range(len(row)):
            row[column] = back * row[column] + keep * current[node, column] + share * shared[column]
        _add_neighbours(indptr, indices, values, node, gain, current, row)


@kernel
def _sweep(
    indptr: Indices,
    indices: Indices,
    values: Floats,
    rates: Floats,
    step: float,
    right: Floats,
    solution: Floats,
) -> Floats:
    width = right.shape[1]
    residual, left_over = np.empty(width), np.zeros(width)
    for node in range(len(rates)):
        for column in range(width):
            residual[column] = right[node, column] - solution[node, column]
        _add_neighbours(indptr, indices, values, node, step, solution, residual)
        staying = 1 / (1 + step * rates[node])
        for column in range(width):
            solution[node, column] += staying * residual[column]
            left_over[column] += (1 - staying) * abs(residual[column])
    return left_over


@kernel
def _add_neighbours(
    indptr: Indices, indices: Indices, values: Floats, node: int, gain: float, block: Floats, row: Floats
) -> None:
    # Positions are unsigned, which spares a test for negative ones at every access.
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    link, end = np.uint64(indptr[node]), np.uint64(indptr[node + 1])
    # Four links at a time, so that the row is loaded and stored less often.
    while link + four <= end:
        a, b = np.uint32(indices[link]), np.uint32(indices[link + one])
        c, d = np.uint32(indices[link + two]), np.uint32(indices[link + three])
        wa, wb = gain * values[link], gain * values[link + one]
        wc, wd = gain * values[link + two], gain * values[link + three]
        for column in range(len(row)):
            row[column] += (wa * block[a, column] + wb * block[b, column]) + (
                wc * block[c, column] + wd * block[d, column]
            )
        link += four
    while link < end:
        a, wa = np.uint32(indices[link]), gain * values[link]
        for column in range(len(row)):
            row[column] += wa * block[a, column]
        link += one


@kernel
def add_multiple(total: Floats, weight: float, term: Floats) -> None:
    """`total += weight * term`, without a temporary copy."""
    flat_total, flat_term = total.ravel(), term.ravel()
    for entry in range(len(flat_total)):
        flat_total[entry] += weight * flat_term[entry]
