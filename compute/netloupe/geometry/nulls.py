"""Maps in which the circle means nothing, to set beside a network's own."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from netloupe.core.errors import InputError
from netloupe.core.network import Network
from netloupe.core.progress import Progress, reporting, stage
from netloupe.core.seeds import derived_seed, random_stream
from netloupe.geometry.embedding.fitting import embed
from netloupe.geometry.model import Embedding, FitOptions
from netloupe.geometry.renormalization import AngleRule, Shell, renormalize
from netloupe.structure.nulls import rewired

NullKind = Literal["shuffled", "rewired", "degree"]
NULL_NAMES: dict[NullKind, str] = {
    "shuffled": "shuffled circle",
    "rewired": "rewired network",
    "degree": "degree-ordered circle",
}


@reporting
def null_embedding(
    embedding: Embedding, kind: NullKind, *, draw: int = 0, seed: int = 0, progress: Progress | None = None
) -> Embedding:
    """One draw of a null. Renormalize it to get the null's layers.

    Parameters
    ----------
    embedding
        The network's own map.
    kind
        "shuffled" deals the same angles to the nodes at random, and "degree" in order of degree. "rewired"
        swaps links at random, keeping degrees, and embeds the largest component afresh with the options of
        `embedding`: fitting angles to noise creates some collapse, and the null must have it too.
    draw, seed
        Which draw, and of which series.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Embedding
        The null's map.

    References
    ----------
    The nulls are netloupe's own: the paper on geometric renormalization has none.

    Examples
    --------
    >>> import netloupe as nl
    >>> shuffled = nl.geometry.null_embedding(nl.generate_s1(500), "shuffled")
    >>> nl.geometry.link_law(shuffled).agreement < 0.5
    True
    """
    if kind not in get_args(NullKind):
        raise InputError(f"There is no null {kind!r}: the nulls are {', '.join(get_args(NullKind))}.")
    if kind == "rewired":
        own_seed = derived_seed(seed, "null", kind, draw)
        with stage(0, 0.1):
            network = rewired(embedding.network, seed=own_seed)
        with stage(0.1, 1):
            return embedded_like(embedding, network, own_seed)
    order = random_stream(seed, "null", kind, draw).permutation(embedding.network.node_count)
    if kind == "degree":
        order = order[np.argsort(-embedding.network.degree[order], kind="stable")]
    theta = np.empty(len(order))
    theta[order] = np.sort(embedding.theta)
    return replace(embedding, theta=theta, options=None)


def null_shell(null: Embedding, kind: NullKind, r: int, angle_rule: AngleRule) -> Shell:
    """The layers of a null's map, which carry the null's name."""
    return replace(renormalize(null, r, angle_rule=angle_rule), null=NULL_NAMES[kind])


def embedded_like(embedding: Embedding, network: Network, seed: int) -> Embedding:
    """A fresh map of `network`, with the options that `embedding` was fitted with, or else the defaults."""
    options = embedding.options or FitOptions()
    return embed(network, seed=seed, beta=options.beta, effort=options.effort)
