"""One step of a three-term recurrence on a block of vectors, the inner loop of every series here."""

from itertools import pairwise
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from scipy import sparse

from netloupe.arrays import Array, Floats, Indices, frozen
from netloupe.kernels import kernel
from netloupe.threads import map_threads, thread_count

DENSE_SHARE = 0.15
THREADED_ENTRIES = 500_000
LINKS_AHEAD = 16


class Recurrence:
    """Steps with the matrix A = `matrix` + `left` `right`ᵀ. `threaded` shares large steps among cores.

    Blocks hold a vector in each column, in single or double precision.
    """

    def __init__(
        self, matrix: sparse.csr_array, left: Floats, right: Floats, *, threaded: bool = False
    ) -> None:
        size = matrix.shape[0]
        self._left, self._right = frozen(left, np.float64), right
        self._has_rank_one = bool(right.any())
        self._dense = matrix.toarray() if size > 100 and matrix.nnz > DENSE_SHARE * size**2 else None
        # The kernels look ahead, also from the last link.
        padded = np.pad(matrix.indices, (0, LINKS_AHEAD))
        self._rows = (
            frozen(matrix.indptr, np.int32),
            frozen(padded, np.int32),
            frozen(matrix.data, np.float64),
        )
        parts = thread_count() if threaded and matrix.nnz > THREADED_ENTRIES else 1
        bounds = np.searchsorted(matrix.indptr, np.arange(parts) * matrix.nnz / parts).tolist()
        self._parts = list(pairwise([*bounds, size]))

    def step(self, current: Array, other: Array, gain: float, keep: float = 0.0, back: float = 0.0) -> None:
        """`other` becomes gain·A·current + keep·current + back·other."""
        shared = np.zeros(current.shape[1], current.dtype)
        if self._has_rank_one:
            shared = self._right.astype(current.dtype, copy=False) @ current
        if self._dense is not None:
            product = self._dense @ current + np.outer(self._left, shared)
            other[:] = gain * product + keep * current + back * other
            return
        factors = np.array([gain, keep, back], current.dtype)

        def rows(part: tuple[int, int]) -> None:
            _step(*self._rows, self._left, shared, current, other, *part, factors)

        if len(self._parts) == 1:
            rows(self._parts[0])
        else:
            list(map_threads(rows, self._parts))

    def sweep(self, rates: Floats, step: float, right: Floats, solution: Floats) -> float:
        """One Gauss-Seidel sweep for (I − step·A) solution = right; A is a sparse generator with these
        `rates`. The result bounds the sum of any column's absolute errors."""
        return float(_sweep(*self._rows, frozen(rates, np.float64), step, right, solution).max())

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
    shared: Array,
    current: Array,
    other: Array,
    first: int,
    last: int,
    factors: Array,
) -> None:
    gain, keep, back = factors[0], factors[1], factors[2]
    for node in range(first, last):
        share, row, own = other.dtype.type(gain * left[node]), other[node], current[node]
        for column in range(len(row)):
            row[column] = back * row[column] + keep * own[column] + share * shared[column]
        _add_neighbours(indices, values, indptr[node], indptr[node + 1], gain, current, row)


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
        _add_neighbours(indices, values, indptr[node], indptr[node + 1], step, solution, residual)
        staying = 1 / (1 + step * rates[node])
        for column in range(width):
            solution[node, column] += staying * residual[column]
            left_over[column] += (1 - staying) * abs(residual[column])
    return left_over


@kernel
def add_multiple(total: Floats, weight: float, term: Floats) -> None:
    """`total += weight * term`, without a temporary copy."""
    flat_total, flat_term = total.ravel(), term.ravel()
    for entry in range(len(flat_total)):
        flat_total[entry] += weight * flat_term[entry]


@intrinsic  # type: ignore[untyped-decorator]
def _add_neighbours(
    _: Any, indices: Any, values: Any, start: Any, stop: Any, gain: Any, block: Any, row: Any
) -> Any:
    """row += gain · Σ values[link] · block[indices[link]], over the links from `start` to `stop`.

    On a large network this waits on memory. It is written for LLVM because numba can neither fetch rows
    ahead nor keep the sums in vector registers, which together make it about twice as fast.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        neighbours, weights, rows, out = (
            context.make_array(signature.args[place])(context, builder, arguments[place])
            for place in (0, 1, 5, 6)
        )
        number, whole, flag = context.get_value_type(block.dtype), cgutils.intp_t, cgutils.int32_t
        width, column = builder.extract_value(rows.shape, 1), whole(0)
        hint = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        prefetch = cgutils.get_or_insert_function(builder.module, hint, "llvm.prefetch.p0")

        def entry(link: Any, column: Any) -> Any:
            neighbour = builder.zext(builder.load(builder.gep(neighbours.data, [link])), whole)
            return builder.gep(rows.data, [builder.add(builder.mul(neighbour, width), column)])

        def add_to(total: Any, factor: Any, vector: Any) -> None:
            kind = vector.type
            first = builder.insert_element(kind(None), factor, flag(0))
            spread = builder.shuffle_vector(first, first, ir.VectorType(flag, kind.count)(None))
            total = builder.bitcast(total, kind.as_pointer())
            builder.store(
                builder.fadd(builder.load(total, align=4), builder.fmul(spread, vector)), total, align=4
            )

        # As many columns as possible go 32 at a time, the rest in smaller groups.
        for lanes in (32, 16, 8, 1):
            kind = ir.VectorType(number, lanes)
            groups = builder.udiv(builder.sub(width, column), whole(lanes))
            total = cgutils.alloca_once(builder, kind)
            with cgutils.for_range(builder, groups) as group:
                here = builder.add(column, builder.mul(group.index, whole(lanes)))
                builder.store(kind(None), total)
                with cgutils.for_range(builder, arguments[3], start=arguments[2]) as link:
                    ahead = builder.bitcast(
                        entry(builder.add(link.index, whole(LINKS_AHEAD)), here), cgutils.voidptr_t
                    )
                    for offset in range(0, lanes * block.dtype.bitwidth // 8 + 1, 64):
                        builder.call(
                            prefetch, [builder.gep(ahead, [whole(offset)]), flag(0), flag(3), flag(1)]
                        )
                    weight = builder.load(builder.gep(weights.data, [link.index]))
                    vector = builder.load(
                        builder.bitcast(entry(link.index, here), kind.as_pointer()), align=4
                    )
                    add_to(total, context.cast(builder, weight, types.float64, block.dtype), vector)
                add_to(builder.gep(out.data, [here]), arguments[4], builder.load(total))
            column = builder.add(column, builder.mul(groups, whole(lanes)))

    return types.void(indices, values, types.intp, types.intp, block.dtype, block, row), build
