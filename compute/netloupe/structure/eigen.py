"""The lowest eigenpairs of a network's Laplacian.

Every method here works on a block of vectors, since a single Lanczos vector misses the copies of a
repeated eigenvalue, and networks are full of those. Results are the same on every run.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from netloupe.core.arrays import Floats, Indices, frozen
from netloupe.core.checks import checked_count
from netloupe.core.errors import InputError
from netloupe.core.kernels import kernel
from netloupe.core.memory import require_memory
from netloupe.core.network import Network
from netloupe.core.progress import Progress, report, reporting
from netloupe.core.threads import one_blas_thread
from netloupe.numerics.block_solvers import MESSAGE, Deflation, block_lanczos, lobpcg, lobpcg_width
from netloupe.numerics.locality import renumbered
from netloupe.numerics.multigrid import Multigrid
from netloupe.numerics.products import Product, rescaled

PREPARING = "Preparing the eigensolver"
DENSE_NODES = 250
FACTORISED_NODES = 20_000
FACTORISED_CYCLES = 2_500
FACTORISED_FLOPS = 6e8
# Past this tolerance multigrid needs so few steps that only a tenth of those operations pay.
ROUGH = 0.01


class Eigenpairs(NamedTuple):
    """`vectors[:, i]` belongs to `values[i]`. Each vector's largest entry is positive."""

    values: Floats
    vectors: Floats


@reporting
def laplacian_eigenpairs(
    network: Network,
    count: int,
    *,
    mass: Floats | None = None,
    tolerance: float = 1e-4,
    progress: Progress | None = None,
) -> Eigenpairs:
    """The lowest non-zero eigenvalues of a network's Laplacian, and their eigenvectors.

    With L the Laplacian of the undirected network, weights included, and M a diagonal matrix::

        L x = λ M x,    xᵀ M x = 1

    Parameters
    ----------
    network
        A `Network`.
    count
        How many pairs to find. The zeros, one per component, are left out, so fewer may exist.
    mass
        The diagonal of M; by default 1. The nodes' strengths give the normalised Laplacian's eigenvalues.
    tolerance
        Bounds the relative residual in the energy norm. The eigenvalues' relative error is near its square.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Eigenpairs
        `values`, ascending, and `vectors`, with a column for each.

    References
    ----------
    Knyazev, "Toward the optimal preconditioned eigensolver" (2001), for large networks.

    Examples
    --------
    >>> import netloupe as nl
    >>> star = nl.structure.generate_family("star", 10)
    >>> nl.structure.laplacian_eigenpairs(star, 2).values.round(6).tolist()
    [1.0, 1.0]
    """
    count = checked_count(count, "eigenvectors")
    network, size = network.undirected, network.node_count
    mass = np.ones(size) if mass is None else np.asarray(mass, np.float64)
    if mass.shape != (size,) or not (mass > 0).all():
        raise InputError("Each node needs one positive mass.")
    report(0, PREPARING)
    rank = size - int(network.components.max()) - 1
    count = min(count, rank)
    if count == 0:
        return Eigenpairs(np.empty(0), np.empty((size, 0)))
    linked = np.flatnonzero(network.degree)
    if len(linked) < size:
        values, inner = laplacian_eigenpairs(
            network.subnetwork(linked), count, mass=mass[linked], tolerance=tolerance
        )
        vectors = np.zeros((size, count))
        vectors[linked] = inner
        return Eigenpairs(values, vectors)

    # With y = √M x the problem is an ordinary symmetric one.
    root, found = np.sqrt(mass), None
    if rank <= max(DENSE_NODES, 8 * count):
        require_memory(40 * size**2, task="A full spectrum", size=size, unit="nodes", power=2)
        values, vectors = np.linalg.eigh(_scaled_laplacian(network, root).toarray())
        found = values[size - rank :][:count], vectors[:, size - rank :][:, :count]
    elif _factorises_cheaply(network, FACTORISED_FLOPS / (10 if tolerance > ROUGH else 1)):
        found = _by_factorisation(network, root, count, rank, tolerance)
    values, vectors = found or _by_multigrid(network, root, count, tolerance)
    report(1, MESSAGE)
    vectors = vectors / root[:, None]
    for vector in vectors.T:
        vector *= np.sign(vector[first_largest(np.abs(vector))])
    return Eigenpairs(values, vectors)


def laplacian(adjacency: sparse.csr_array) -> sparse.csr_array:
    """D − W for a symmetric matrix of weights."""
    return sparse.diags_array(adjacency.sum(axis=1), format="csr") - adjacency


def first_largest(sizes: Floats) -> int:
    """The first entry near the largest, so that rounding doesn't choose between equal ones."""
    return int((sizes >= 0.999 * sizes.max()).argmax())


def _scaled_laplacian(network: Network, root: Floats) -> sparse.csr_array:
    matrix = laplacian(network.matrix())
    return matrix if (root == 1).all() else rescaled(matrix, 1 / root, 1 / root)


def _factorises_cheaply(network: Network, most_flops: float) -> bool:
    """Little fills in if there are few independent cycles, or if some order gives a narrow band."""
    if network.node_count > FACTORISED_NODES:
        return False
    if network.link_count - network.node_count <= FACTORISED_CYCLES:
        return True
    place = np.argsort(sparse.csgraph.reverse_cuthill_mckee(network.matrix(), symmetric_mode=True))
    linked = np.flatnonzero(network.degree)
    band = place[linked] - np.minimum.reduceat(place[network.indices], network.indptr[linked])
    return bool(np.sum(np.maximum(band, 0.0) ** 2) <= most_flops)


def _by_factorisation(
    network: Network, root: Floats, count: int, rank: int, tolerance: float
) -> tuple[Floats, Floats] | None:
    size, matrix = network.node_count, _scaled_laplacian(network, root)
    deflate = _null_space_remover(network.components, root)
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
    with one_blas_thread():
        found = block_lanczos(factors.solve, deflate, size, rank, count, tolerance=tolerance)
    return found and (1 / found[0] - shift, found[1])


def _by_multigrid(network: Network, root: Floats, count: int, tolerance: float) -> tuple[Floats, Floats]:
    size, width = network.node_count, lobpcg_width(count)
    require_memory(64 * size * width + 130 * network.link_count, task=MESSAGE, size=size, unit="nodes")
    local, place = renumbered(network)
    order = np.empty_like(place)
    order[place] = np.arange(size)
    root, column = root[order], root[order, None]
    multigrid = Multigrid(local.matrix(), width)

    def scaled(block: Floats, out: Floats) -> None:
        multigrid.solve(np.multiply(block, column, out=out), out)
        out *= column

    values, vectors = lobpcg(
        Product(_scaled_laplacian(local, root), threaded=True),
        count,
        precondition=multigrid.solve if (root == 1).all() else scaled,
        deflate=_null_space_remover(network.components[order], root),
        tolerance=tolerance,
    )
    return values, vectors[place]


def _null_space_remover(components: Indices, root: Floats) -> Deflation:
    """Project out the null vectors, which are `root` on one component and 0 elsewhere."""
    masses = np.bincount(components, root**2)
    entries, components = root / np.sqrt(masses)[components], frozen(components, np.int32)
    return lambda block: _project_out(components, entries, np.zeros((len(masses), block.shape[1])), block)


@kernel
def _project_out(components: Indices, entries: Floats, shares: Floats, block: Floats) -> Floats:
    size, width = block.shape
    for node in range(size):
        component, entry = components[node], entries[node]
        for column in range(width):
            shares[component, column] += entry * block[node, column]
    for node in range(size):
        component, entry = components[node], entries[node]
        for column in range(width):
            block[node, column] -= entry * shares[component, column]
    return block
