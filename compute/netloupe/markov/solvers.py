"""Choosing and running the eigensolver that suits a generator.

Everything here is about Q = Lᵀ, whose eigenvectors are the left eigenvectors of L.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from netloupe.arrays import Array, Floats, Indices
from netloupe.errors import NotConverged
from netloupe.kernels import kernel
from netloupe.markov.filtering import filtered_eigenpairs
from netloupe.markov.generator import Generator
from netloupe.markov.krylov import MESSAGE, Problem, leading_subspace
from netloupe.markov.recurrence import Recurrence
from netloupe.memory import require_memory
from netloupe.progress import Progress
from netloupe.structure.eigen import laplacian_eigenpairs

DENSE_NODES = 500
DENSE_FALLBACK_NODES = 1_200
FACTORISED_NODES = 5_000
MESH_DEPTH = 60
# In units of √N. A plane's rings stay below this, and a solid's don't.
MESH_WIDTH = 3.5
FINE_NODES = 10_000
UNEVEN_STRENGTH = 1.2

Eigenpairs = tuple[Array, Array]


def tolerance_for(generator: Generator) -> float:
    """The residual |Qv − λv| allowed for a unit vector."""
    return 1e-8 if generator.node_count <= FINE_NODES else 1e-5


def slow_eigenpairs(generator: Generator, count: int, progress: Progress) -> Eigenpairs:
    """The eigenvalues with the largest real part, in that order, and their vectors as columns.

    There may be more than `count`, and there are fewer if the rest did not settle.
    """
    size = generator.node_count
    equilibria = _equilibria(generator, count, progress)
    zeros = equilibria.shape[1]
    if zeros >= count:
        return np.zeros(zeros), equilibria
    if size <= max(DENSE_NODES, 8 * count):
        values, vectors = _dense(generator)
    elif generator.network.directed:
        factorise = _is_mesh(generator) or (not generator.balanced and size <= FACTORISED_NODES)
        problem = _inverted(generator) if factorise else _direct(generator)
        values, vectors = _by_krylov(generator, problem, equilibria, count, progress)
        if len(values) < count and size <= DENSE_FALLBACK_NODES:
            values, vectors = _dense(generator)
    elif not generator.balanced:
        decays, vectors = laplacian_eigenpairs(
            generator.network,
            count - zeros,
            tolerance=1e-6 if size <= FINE_NODES else 1e-2,
            progress=progress,
        )
        scale = generator.rates.sum() / generator.network.matrix().sum()
        return np.r_[np.zeros(zeros), -scale * decays], np.hstack([equilibria, vectors])
    else:
        values, vectors = _reversible(generator, equilibria, count, progress)
    values[:zeros], vectors[:, :zeros] = 0, equilibria
    return values, vectors


def _reversible(generator: Generator, equilibria: Floats, count: int, progress: Progress) -> Eigenpairs:
    """On a mesh whose nodes differ in strength, each slow mode sits on a well-linked patch. The eigenvalues
    then stay apart however large it is, and filtering beats a factorisation."""
    low, high = np.quantile(generator.mass, [0.1, 0.9])
    is_mesh = _is_mesh(generator)
    if not is_mesh or (generator.node_count > FINE_NODES and high > UNEVEN_STRENGTH * low):
        values, vectors = _by_filtering(generator, count, progress)
        if len(values) >= count or not is_mesh:
            return values, vectors
    return _by_krylov(generator, _inverted(generator), equilibria, count, progress)


def _equilibria(generator: Generator, count: int, progress: Progress) -> Floats:
    """Modes of the eigenvalue 0, at most `count`. There is one for each set of nodes that probability never
    leaves, largest first: each node's chance of ending there."""
    if generator.balanced:
        return np.ones((generator.node_count, 1))
    flow = generator.flow
    part = generator.strong_components
    parts = part.max() + 1
    sources = np.repeat(part, np.diff(flow.indptr))
    leaks = np.bincount(sources[sources != part[flow.indices]], minlength=parts) > 0
    inflow = np.bincount(part[flow.indices], flow.data, parts)
    first_node = np.unique(part, return_index=True)[1]
    closed = np.lexsort((first_node, -inflow, -np.bincount(part), leaks))[: min(count, (~leaks).sum())]
    chances: Floats = (part[:, None] == closed).astype(np.float64)
    passing = np.flatnonzero(leaks[part])
    if len(passing):
        jumps = sparse.diags_array(1 / generator.rates[passing]) @ flow[passing]
        system = sparse.eye_array(len(passing)) - jumps[:, passing]
        direct = len(passing) <= FACTORISED_NODES or _is_mesh(generator)
        chances[passing] = np.clip(_solved(system, jumps @ chances, direct, progress), 0, 1)
    return chances


def _solved(system: sparse.csr_array, right: Floats, direct: bool, progress: Progress) -> Floats:
    if direct:
        return _factorised(system)(right)
    solution = np.empty_like(right)
    for column in range(right.shape[1]):
        solution[:, column], failed = sparse.linalg.gcrotmk(
            system, right[:, column], rtol=1e-10, maxiter=300, m=10, callback=lambda _: progress(0, MESSAGE)
        )
        if failed:
            raise NotConverged("The eigensolver did not converge: probability reaches the sinks too slowly.")
    return solution


def _factorised(matrix: sparse.csr_array) -> Callable[[Floats], Floats]:
    """A solver for a diagonally dominant matrix, which needs no pivoting."""
    size = matrix.shape[0]
    require_memory(300.0 * matrix.nnz, task=MESSAGE, size=size, unit="nodes")
    factors = sparse.linalg.splu(
        matrix.tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        relax=1,
        options={"SymmetricMode": True},
    )
    solve: Callable[[Floats], Floats] = factors.solve
    return solve


def _is_mesh(generator: Generator) -> bool:
    """Long and thin, like a ring, a lattice or a road map. The slow eigenvalues of these crowd together,
    which defeats polynomial methods, but their matrices factorise with little fill."""
    network = generator.network.undirected
    widest = int(MESH_WIDTH * np.sqrt(network.node_count))
    return _depth_if_narrow(network.indptr, network.indices, widest) > MESH_DEPTH


@kernel
def _depth_if_narrow(indptr: Indices, indices: Indices, widest: int) -> int:
    """The most rings around the first node of any component; 0 as soon as one has over `widest` nodes."""
    size = len(indptr) - 1
    seen, queue = np.zeros(size, np.bool_), np.empty(size, np.int32)
    deepest = 0
    for first in range(size):
        if seen[first]:
            continue
        seen[first], queue[0] = True, first
        start, stop, depth = 0, 1, 0
        while start < stop:
            if stop - start > widest:
                return 0
            end = stop
            for place in range(start, stop):
                for link in range(indptr[queue[place]], indptr[queue[place] + 1]):
                    if not seen[indices[link]]:
                        seen[indices[link]], queue[end] = True, indices[link]
                        end += 1
            start, stop, depth = stop, end, depth + 1
        deepest = max(deepest, depth)
    return deepest


def _root_mass(generator: Generator) -> Floats:
    """With y = √mass · v, an undirected network's problem is symmetric."""
    return np.ones(generator.node_count) if generator.network.directed else np.sqrt(generator.mass)


def _dense(generator: Generator) -> Eigenpairs:
    root = _root_mass(generator)
    matrix = generator.toarray().T * root[:, None] / root
    if not generator.network.directed:
        values, vectors = np.linalg.eigh(matrix)
        return _slowest_first(values, vectors / root[:, None])
    # With upstream nodes first the matrix is block triangular, and rounding can't couple the blocks.
    order = np.argsort(-generator.strong_components, kind="stable")
    values, vectors = np.linalg.eig(matrix[np.ix_(order, order)])
    return _slowest_first(values, vectors[np.argsort(order)])


def _by_filtering(generator: Generator, count: int, progress: Progress) -> Eigenpairs:
    root, matrix = _root_mass(generator), generator.local.copy()
    matrix.data *= np.repeat(root, np.diff(matrix.indptr)) / root[matrix.indices]
    operator = Recurrence(matrix, generator.background * root, 1 / root, threaded=True)
    equilibrium = root / np.linalg.norm(root)
    values, vectors = filtered_eigenpairs(operator, equilibrium, count, tolerance_for(generator), progress)
    return _slowest_first(values, vectors / root[:, None])


def _direct(generator: Generator) -> Problem:
    tolerance = tolerance_for(generator) * (1 if generator.balanced else 1e-2)

    def apply(vector: Floats) -> Floats:
        # Adding the identity leaves less of the previous vector to cancel.
        return generator.drift(vector) + vector

    return Problem(apply, np.real, lambda values: np.full(len(values), tolerance))


def _inverted(generator: Generator) -> Problem:
    """(σ − Q)⁻¹, for a shift σ just above every eigenvalue but 0. Its largest eigenvalues are the nearest."""
    size, root = generator.node_count, _root_mass(generator)
    floor = size * generator.background.min()
    shift = 1e-9 + 1e-7 * floor - floor
    solve = _factorised(shift * sparse.eye_array(size) - generator.local)
    # Sherman and Morrison's formula adds the background.
    response = solve(generator.background)
    response /= 1 - response.sum()

    def apply(vector: Floats) -> Floats:
        solution = solve(vector / root)
        return np.asarray(root * (solution + response * solution.sum()))

    return Problem(apply, np.abs, lambda values: 1e-9 * np.abs(values))


def _by_krylov(
    generator: Generator, problem: Problem, equilibria: Floats, count: int, progress: Progress
) -> Eigenpairs:
    root = _root_mass(generator)[:, None]
    known = np.linalg.qr(root * equilibria)[0].T
    basis = leading_subspace(problem, known, count - len(known), progress).T
    projected = basis.T @ (root * generator.drift(basis / root))
    values, rotation = np.linalg.eig(projected) if generator.network.directed else np.linalg.eigh(projected)
    values, rotation = _slowest_first(values, rotation)
    values, rotation = values[:count], np.ascontiguousarray(rotation[:, :count])
    # Seen as pairs of real columns, a complex product needs no complex copy of the basis.
    vectors = (basis @ rotation.view(np.float64)).view(rotation.dtype)
    vectors /= root
    if generator.network.directed and not generator.balanced:
        trusted = max(len(known), _genuine_count(generator, values, vectors))
        return values[:trusted], vectors[:, :trusted]
    return values, vectors


def _genuine_count(generator: Generator, values: Array, vectors: Array) -> int:
    """How many of the first pairs are right. Along one-way chains a small residual doesn't show that, but a
    true eigenvalue also belongs to one strong component by itself."""
    part, inside = generator.strong_components, generator.local.copy()
    inside.data *= np.repeat(part, np.diff(inside.indptr)) == part[inside.indices]
    for place, (value, vector) in enumerate(zip(values, vectors.T, strict=True)):
        residuals = np.bincount(part, np.abs(inside @ vector - value * vector) ** 2)
        if not (residuals < 1e-10 * np.bincount(part, np.abs(vector) ** 2)).any():
            return place
    return len(values)


def _slowest_first(values: Array, vectors: Array) -> Eigenpairs:
    """Sorted by decay. A complex pair stays together, with the positive frequency first."""
    partner = np.arange(len(values)) - (values.imag < 0)
    order = np.lexsort((-values.imag, partner, np.abs(values.imag).round(9), -values.real.round(12)))
    return values[order], vectors[:, order]
