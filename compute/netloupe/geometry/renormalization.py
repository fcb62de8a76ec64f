"""Geometric renormalization: zooming out along the S¹ circle."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from netloupe.charts.picture.layout import Layout, Style
from netloupe.core.arrays import Array, Floats, Indices
from netloupe.core.errors import InputError
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.memory import require_memory
from netloupe.core.progress import Progress, part, report, reporting
from netloupe.geometry.model import Embedding

AngleRule = Literal["mean", "power"]

FEWEST_NODES = 8


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Shell(Hierarchy):
    """The layers of a geometric renormalization, each with its coordinates.

    From layer 1 on, supernodes are numbered by angle, and a link's weight is the sum of those it merges,
    where a link without a weight counts as 1.
    """

    embeddings: tuple[Embedding, ...]
    r: int
    angle_rule: AngleRule

    def own_layouts(self, style: Style) -> list[Layout]:
        return [embedding.layout(style) for embedding in self.embeddings]

    def node_columns(self, layer: int) -> dict[str, Array]:
        embedding = self.embeddings[layer]
        return {"kappa": embedding.kappa, "theta": embedding.theta, "radius": embedding.disc_radius}

    def to_frame(self) -> pd.DataFrame:
        return super().to_frame().assign(mu=[embedding.mu for embedding in self.embeddings])


@reporting
def renormalize(
    embedding: Embedding,
    r: int = 2,
    *,
    angle_rule: AngleRule = "mean",
    depth: int | None = None,
    progress: Progress | None = None,
) -> Shell:
    """Merge blocks of `r` consecutive nodes on the circle, again and again.

    Blocks start at θ = 0, equal angles keep the order of the nodes, and the last block may be smaller.
    Two supernodes are linked if any of their members are, and the weights of those links add. With
    b = max(β, 1), the paper's equations (C10) to (C15) are::

        κ′ = (Σκ^b)^(1/b),   R′ = R/r,   μ′ = μ/r^min(β, 1),   β′ = β

    Parameters
    ----------
    embedding
        Coordinates from `embed`, `read_coordinates` or `generate_s1`.
    r
        The number of nodes in a block.
    angle_rule
        "mean" gives θ′ = Σθκ^b/Σκ^b. "power" gives the paper's θ′ = (Σ(θκ)^b/Σκ^b)^(1/b), which depends on
        where zero is.
    depth
        The number of steps. By default they go on while 8 nodes are left.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Shell
        Each layer's network and coordinates, and each node's supernode in it.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), Eqs. C10 to C15. Their form for β < 1 is not the paper's.

    Examples
    --------
    >>> import netloupe as nl
    >>> layers = nl.renormalize(nl.generate_s1(400), depth=2)
    >>> [layer.node_count for layer in layers.layers]
    [400, 200, 100]
    """
    _check(embedding, r, angle_rule, depth)
    network = embedding.network
    steps = _step_count(network.node_count, r, depth)
    # A layer may keep all the links, until it has too few pairs for them.
    links = sum(
        min(network.link_count, (network.node_count / int(r) ** (step + 1)) ** 2 / 2) for step in range(steps)
    )
    needed = 24 * links + 80 * network.link_count + 4 * (steps + 16) * network.node_count
    require_memory(needed, task="Renormalization", size=network.link_count)
    embeddings = [embedding]
    membership = [np.arange(network.node_count, dtype=np.int32)]
    for step in range(steps):
        supernode = angular_rank(embeddings[-1].theta) // r
        with part(step, steps):
            report(0, f"Merging layer {step + 1} of {steps}")
            embeddings.append(merge_blocks(embeddings[-1], supernode, r, angle_rule))
        membership.append(supernode[membership[-1]])
    return Shell(
        layers=tuple(layer.network for layer in embeddings),
        membership=tuple(membership),
        embeddings=tuple(embeddings),
        r=int(r),
        angle_rule=angle_rule,
    )


def angular_rank(theta: Floats) -> Indices:
    """Each node's place on the circle, counted from θ = 0. Equal angles keep their order."""
    rank = np.empty(len(theta), np.int32)
    rank[np.argsort(theta, kind="stable")] = np.arange(len(theta))
    return rank


def merge_blocks(fine: Embedding, supernode: Indices, r: float, angle_rule: AngleRule = "mean") -> Embedding:
    """One step, for any blocks that are numbered by angle, stop at θ = 0 and hold `r` nodes on average."""
    count = int(supernode.max()) + 1
    power = max(fine.beta, 1)
    # Relative to the block's largest κ, so that κ^β can't overflow at large β.
    largest = _block_maximum(fine.kappa, supernode, count)
    weight = (fine.kappa / largest[supernode]) ** power
    total = np.bincount(supernode, weight)
    exponent = power if angle_rule == "power" else 1
    theta = (np.bincount(supernode, weight * fine.theta**exponent) / total) ** (1 / exponent)
    # Rounding must not carry a supernode past its neighbour, or the steps would no longer compose.
    first, last = -_block_maximum(-fine.theta, supernode, count), _block_maximum(fine.theta, supernode, count)
    return Embedding(
        network=fine.network.contracted(supernode, count),
        kappa=largest * total ** (1 / power),
        theta=np.clip(theta, first, last),
        beta=fine.beta,
        mu=fine.mu / r ** min(fine.beta, 1),
        circle_radius=fine.circle_radius / r,
    )


def _block_maximum(values: Floats, supernode: Indices, count: int) -> Floats:
    maximum = np.full(count, -np.inf)
    np.maximum.at(maximum, supernode, values)
    return maximum


def _step_count(node_count: int, r: int, depth: int | None) -> int:
    if r >= node_count:
        raise InputError(f"r = {r} would merge all {node_count:,} nodes into one. Choose a smaller r.")
    fewest = FEWEST_NODES if depth is None else 2
    steps = 1
    while -(-node_count // int(r) ** (steps + 1)) >= fewest:
        steps += 1
    return steps if depth is None else min(steps, depth)


def _check(embedding: object, r: object, angle_rule: str, depth: int | None) -> None:
    if not isinstance(embedding, Embedding):
        raise InputError(
            f"Renormalization needs coordinates, not a {type(embedding).__name__}. "
            "Get them from netloupe.embed or netloupe.read_coordinates."
        )
    if not isinstance(r, int | np.integer) or r < 2:
        raise InputError(f"The block size r must be a whole number, 2 or more, not {r!r}.")
    if angle_rule not in get_args(AngleRule):
        raise InputError(f"The angle rule must be 'mean' or 'power', not {angle_rule!r}.")
    if depth is not None and (not isinstance(depth, int | np.integer) or depth < 0):
        raise InputError(f"The depth must be a whole number, 0 or more, not {depth!r}.")
