"""The two iterations behind `eigen`: block Lanczos for an inverse, and LOBPCG for everything else."""

from collections.abc import Callable
from functools import partial

import numpy as np

from netloupe.arrays import Floats
from netloupe.errors import NotConverged
from netloupe.memory import require_memory
from netloupe.progress import Progress
from netloupe.seeds import random_stream

Operator = Callable[[Floats], Floats]
Preconditioner = Callable[[Floats, Callable[[], None]], Floats]

MESSAGE = "Finding eigenvectors"
MAX_ITERATIONS = 3000
LANCZOS_WIDTH = 3


def block_lanczos(
    multiply: Operator,
    deflate: Operator,
    size: int,
    rank: int,
    count: int,
    *,
    tolerance: float,
    progress: Progress,
    width: int = LANCZOS_WIDTH,
) -> tuple[Floats, Floats] | None:
    """The largest eigenpairs of a positive operator on the `rank` dimensions that `deflate` keeps.

    None if they are too crowded to separate without a restart.
    """
    limit = min(rank - width, 10 * count + 40 * width) // width * width
    basis, projected = np.empty((limit, size)), np.zeros((limit, limit))
    random = random_stream(0, "lanczos")
    block = _orthonormal(deflate(random.standard_normal((size, width))))
    for step, end in enumerate(range(width, limit + 1, width)):
        progress(end / limit, MESSAGE)
        basis[end - width : end] = block.T
        known = basis[:end]
        image = deflate(multiply(block))
        overlap = known @ image
        projected[end - width : end, :end] = overlap.T
        image -= known.T @ overlap
        if end >= 4 * count and step % 2 == 0:
            values, rotation = np.linalg.eigh(projected[:end, :end])
            values, rotation = values[: -count - 1 : -1], rotation[:, : -count - 1 : -1]
            last = rotation[-width:]
            if (np.sum(last * (image.T @ image @ last), axis=0) <= (tolerance * values) ** 2).all():
                if width < count and _may_hide_copies(values, width, tolerance):
                    return block_lanczos(
                        multiply,
                        deflate,
                        size,
                        rank,
                        count,
                        tolerance=tolerance,
                        progress=progress,
                        width=count,
                    )
                return values, known.T @ rotation
        block = _orthonormal(image, floor=1e-10 * np.abs(overlap).max())
        if block.shape[1] < width:  # The space is invariant, as on a star: go on in fresh directions.
            block = np.hstack([block, random.standard_normal((size, width - block.shape[1]))])
        block = _orthonormal(deflate(block - known.T @ (known @ block)))
        if block.shape[1] < width:
            break
    return None


def _may_hide_copies(descending: Floats, width: int, tolerance: float) -> bool:
    """A block finds at most `width` copies of a value. More would displace the values after them."""
    first, last = descending[: 1 - width], descending[width - 1 :]
    return bool(((first - last <= tolerance * first) & (last - descending[-1] > 1e-9 * last)).any())


def lobpcg(
    multiply: Operator,
    size: int,
    count: int,
    *,
    precondition: Preconditioner | None = None,
    deflate: Operator = lambda block: block,
    tolerance: float,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """The smallest eigenpairs, by Knyazev's locally optimal block preconditioned conjugate gradients.

    The basis is kept orthonormal, as Hetmaniuk and Lehoucq advise, so nearly dependent directions do no
    harm. A few spare vectors speed up the last wanted one. `precondition` approximates the inverse.
    """
    width = count + max(2, count // 3)
    require_memory(100 * size * width, task=MESSAGE, size=size, unit="nodes")
    basis = _orthonormal(deflate(random_stream(0, "lobpcg").standard_normal((size, width))))
    images = multiply(basis)
    projected = basis.T @ images
    search = search_images = np.empty((size, 0))
    done, norm = 0.0, 0.0
    for _ in range(MAX_ITERATIONS):
        pause = partial(progress, done, MESSAGE)
        values, rotation = np.linalg.eigh(projected)
        norm = max(norm, np.abs(values).max())
        rotation = _with_last_step(rotation, width)
        projected = rotation.T @ projected @ rotation
        basis = _combined(basis, search, rotation)
        pause()
        images = _combined(images, search_images, rotation)
        pause()

        residuals = images[:, :width] - basis[:, :width] * values[:width]
        if precondition is None:
            search, scale = residuals, np.full(width, norm**2)
        else:
            search, scale = precondition(residuals, pause), np.abs(values[:width])
        errors = np.sqrt(np.abs(np.einsum("ij,ij->j", residuals, search)) / np.maximum(scale, 1e-300))
        worst = errors[:count].max()
        if worst <= tolerance:
            return values[:count], basis[:, :count]
        done = max(done, np.log(worst) / np.log(tolerance))

        del residuals, search_images
        if (errors <= tolerance).any():
            search = search[:, errors > tolerance]
        search = _new_directions(basis, search, deflate, pause)
        pause()
        search_images = multiply(search)
        pause()
        across = basis.T @ search_images
        projected = np.block([[projected, across], [across.T, search.T @ search_images]])
    raise NotConverged(
        f"The eigenvectors did not settle in {MAX_ITERATIONS:,} steps: the residual is {worst:.1e}, "
        f"and {tolerance:.0e} is needed."
    )


def _new_directions(basis: Floats, search: Floats, deflate: Operator, pause: Callable[[], None]) -> Floats:
    """An orthonormal basis of what `search` adds. Where much cancels, rounding calls for a second pass."""
    for _ in range(2):
        pause()
        overlap = basis.T @ search
        search = deflate(search - basis @ overlap)
        transform, independence = _normaliser(search)
        search = search @ transform
        if independence > 1e-3 and np.abs(overlap @ transform).max(initial=0) < 10:
            break
    return search


def _with_last_step(rotation: Floats, width: int) -> Floats:
    """The best `width` Ritz vectors, then the rest of the space that they share with the previous ones."""
    others = rotation[:, width:]
    if not others.size:
        return rotation
    return np.hstack([rotation[:, :width], others @ np.linalg.qr(others[:width].T)[0]])


def _combined(first: Floats, second: Floats, rotation: Floats) -> Floats:
    combined = first @ rotation[: first.shape[1]]
    combined += second @ rotation[first.shape[1] :]
    return combined


def _orthonormal(block: Floats, floor: float = 0.0) -> Floats:
    """An orthonormal basis of the columns, without those that are dependent or shorter than `floor`."""
    return block @ _normaliser(block, floor)[0]


def _normaliser(block: Floats, floor: float = 0.0) -> tuple[Floats, float]:
    """The matrix that makes the columns orthonormal, and how independent they were, from 0 to 1."""
    gram = block.T @ block
    lengths = np.sqrt(gram.diagonal())
    scale = (lengths > floor) / np.maximum(lengths, 1e-150)
    values, rotation = np.linalg.eigh(gram * scale * scale[:, None])
    kept = values > 1e-12
    return scale[:, None] * rotation[:, kept] / np.sqrt(values[kept]), float(values.min(initial=1))
