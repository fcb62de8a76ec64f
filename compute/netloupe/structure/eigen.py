"""The extreme eigenpairs of sparse symmetric matrices.

Every method here works on a block of vectors, since a single Lanczos vector misses the copies of a
repeated eigenvalue, and networks are full of those. Results are the same on every run.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from netloupe.arrays import Floats, Indices
from netloupe.errors import InputError
from netloupe.memory import require_memory
from netloupe.network import Network
from netloupe.progress import Progress, silent
from netloupe.structure.block_solvers import Operator, block_lanczos, lobpcg
from netloupe.structure.multigrid import Multigrid

DENSE_NODES = 250
FACTORISED_NODES = 20_000
FACTORISED_CYCLES = 2_500
FACTORISED_FLOPS = 6e8


class Eigenpairs(NamedTuple):
    """`vectors[:, i]` belongs to `values[i]`. Each vector's largest entry is positive."""

    values: Floats
    vectors: Floats


def smallest_eigenpairs(
    matrix: Any, count: int, *, tolerance: float = 1e-6, progress: Progress = silent
) -> Eigenpairs:
    """The `count` smallest eigenvalues, ascending, with orthonormal vectors.

    `matrix` is symmetric: anything with `shape` that multiplies a block of columns with `@`. Residuals
    are within `tolerance` of the matrix's norm. For a Laplacian, `laplacian_eigenpairs` is much faster.
    """
    return _extreme_eigenpairs(lambda block: matrix @ block, matrix.shape[0], count, tolerance, progress)


def largest_eigenpairs(
    matrix: Any, count: int, *, tolerance: float = 1e-6, progress: Progress = silent
) -> Eigenpairs:
    """The `count` largest eigenvalues, descending. See `smallest_eigenpairs`."""
    values, vectors = _extreme_eigenpairs(
        lambda block: -(matrix @ block), matrix.shape[0], count, tolerance, progress
    )
    return Eigenpairs(-values, vectors)


def laplacian_eigenpairs(
    network: Network,
    count: int,
    *,
    mass: Floats | None = None,
    tolerance: float = 1e-4,
    progress: Progress = silent,
) -> Eigenpairs:
    """The `count` smallest non-zero solutions of L x = λ M x, ascending, with xᵀ M x = 1.

    L is the Laplacian of the undirected network, with its weights. M is diagonal, with the positive
    entries `mass` (default 1); the nodes' strengths give the normalised Laplacian's eigenvalues. The
    zeros, one per component, are left out, so fewer than `count` pairs may exist. `tolerance` bounds the
    relative residual in the energy norm, and the eigenvalues' relative error is near its square.
    """
    network = network.undirected
    size, components = network.node_count, network.components
    zeros = int(components.max()) + 1
    count = min(_checked(count), size - zeros)
    mass = np.ones(size) if mass is None else np.asarray(mass, np.float64)
    if mass.shape != (size,) or not (mass > 0).all():
        raise InputError("Each node needs one positive mass.")
    if count == 0:
        return Eigenpairs(np.empty(0), np.empty((size, 0)))
    if not network.degree.all():
        linked = np.flatnonzero(network.degree)
        values, inner = laplacian_eigenpairs(
            network.subnetwork(linked), count, mass=mass[linked], tolerance=tolerance, progress=progress
        )
        vectors = np.zeros((size, count))
        vectors[linked] = inner
        return Eigenpairs(values, vectors)

    # With y = √M x the problem is an ordinary symmetric one.
    root = np.sqrt(mass)
    matrix = laplacian(network.matrix())
    matrix.data /= np.repeat(root, np.diff(matrix.indptr)) * root[matrix.indices]
    if _is_small(size - zeros, count):
        values, vectors = _full_spectrum(lambda block: matrix @ block, size)
        values, vectors = values[zeros : zeros + count], vectors[:, zeros : zeros + count]
    else:
        deflate = _null_space_remover(components, root)
        found = None
        if _factorises_cheaply(network):
            found = _by_factorisation(matrix, count, deflate, size - zeros, tolerance, progress)
        values, vectors = found or _by_multigrid(network, matrix, root, count, deflate, tolerance, progress)
    return Eigenpairs(values, _with_fixed_signs(vectors / root[:, None]))


def laplacian(adjacency: sparse.csr_array) -> sparse.csr_array:
    """D − W for a symmetric matrix of weights."""
    return sparse.diags_array(adjacency.sum(axis=1), format="csr") - adjacency


def _extreme_eigenpairs(
    multiply: Operator, size: int, count: int, tolerance: float, progress: Progress
) -> Eigenpairs:
    count = min(_checked(count), size)
    if _is_small(size, count):
        values, vectors = _full_spectrum(multiply, size)
    else:
        values, vectors = lobpcg(multiply, size, count, tolerance=tolerance, progress=progress)
    return Eigenpairs(values[:count], _with_fixed_signs(vectors[:, :count]))


def _full_spectrum(multiply: Operator, size: int) -> tuple[Floats, Floats]:
    require_memory(40 * size**2, task="A full spectrum", size=size, unit="nodes", power=2)
    return np.linalg.eigh(multiply(np.eye(size)))


def _factorises_cheaply(network: Network) -> bool:
    """Little fills in if there are few independent cycles, or if some order gives a narrow band."""
    if network.node_count > FACTORISED_NODES:
        return False
    if network.link_count - network.node_count <= FACTORISED_CYCLES:
        return True
    place = np.argsort(sparse.csgraph.reverse_cuthill_mckee(network.matrix(), symmetric_mode=True))
    linked = np.flatnonzero(network.degree)
    band = place[linked] - np.minimum.reduceat(place[network.indices], network.indptr[linked])
    return bool(np.sum(np.maximum(band, 0.0) ** 2) <= FACTORISED_FLOPS)


def _by_factorisation(
    matrix: sparse.csr_array, count: int, deflate: Operator, rank: int, tolerance: float, progress: Progress
) -> tuple[Floats, Floats] | None:
    size = matrix.shape[0]
    shift = 1e-14 * matrix.data.max()
    factors = sparse.linalg.splu(
        (matrix + sparse.eye_array(size, format="csr") * shift).T,
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        relax=1,
        panel_size=4,
        options={"SymmetricMode": True},
    )
    tolerance = min(tolerance, 1e-4)  # With exact solves, the last digits come almost free.
    found = block_lanczos(factors.solve, deflate, size, rank, count, tolerance=tolerance, progress=progress)
    return found and (1 / found[0] - shift, found[1])


def _by_multigrid(
    network: Network,
    matrix: sparse.csr_array,
    root: Floats,
    count: int,
    deflate: Operator,
    tolerance: float,
    progress: Progress,
) -> tuple[Floats, Floats]:
    multigrid = Multigrid(network.matrix(), progress)
    column = root[:, None]

    def scaled(block: Floats, pause: Callable[[], None]) -> Floats:
        return column * multigrid.solve(column * block, pause)

    return lobpcg(
        lambda block: matrix @ block,
        len(root),
        count,
        precondition=multigrid.solve if (root == 1).all() else scaled,
        deflate=deflate,
        tolerance=tolerance,
        progress=progress,
    )


def _null_space_remover(components: Indices, root: Floats) -> Operator:
    """Project out the null vectors, which are `root` on one component and 0 elsewhere."""
    entries = root / np.sqrt(np.bincount(components, root**2))[components]
    if not components.any():
        column = entries[:, None]
        return lambda block: block - np.dot(column, (entries @ block)[None])
    null = sparse.csr_array((entries, components, np.arange(len(root) + 1)))
    transposed = null.T
    return lambda block: block - null @ (transposed @ block)


def _checked(count: int) -> int:
    if count < 1:
        raise InputError(f"The number of eigenvectors must be at least 1, not {count}.")
    return count


def _is_small(size: int, count: int) -> bool:
    return size <= max(DENSE_NODES, 8 * count)


def _with_fixed_signs(vectors: Floats) -> Floats:
    # The first entry near the largest, so that rounding doesn't choose between equal and opposite ones.
    magnitude = np.abs(vectors)
    leading = (magnitude >= 0.999 * magnitude.max(axis=0)).argmax(axis=0)
    signed: Floats = vectors * np.sign(vectors[leading, np.arange(vectors.shape[1])])
    return signed
