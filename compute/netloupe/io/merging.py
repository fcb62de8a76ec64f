"""From the links as listed to a network: signs, loops, repeats and direction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.core.network import Network
from netloupe.core.progress import report
from netloupe.io.limits import check_limit
from netloupe.io.links import Links
from netloupe.io.messages import Ambiguous
from netloupe.io.options import ReadOptions


@dataclass(frozen=True, kw_only=True)
class Merged:
    network: Network
    direction_reason: str
    loops: int
    repeats: int


def merge_links(links: Links, options: ReadOptions) -> Merged:
    """Build the network. `links` is left without the loops and the links that were dropped."""
    count = len(links.names)
    check_limit(len(links.sources), "links")
    if not count:
        raise InputError("The network has no nodes.")
    require_memory(60 * len(links.sources), task="Merging links", size=len(links.sources))
    report(0, "Merging links")
    if options.unweighted or options.repeated == "count":
        links.weights, links.account.weight = None, None
    loops = links.sources == links.targets
    if loops.any():
        links.keep(~loops)
    _apply_sign_rule(links, options.negative)
    matrix = _listed_matrix(links, options.repeated)
    report(0.5, "Finding the direction")
    if links.directed if options.directed is None else options.directed:
        directed, reason, mirrored = *_direction(links, options, False, one_way=False), False
    else:
        both, mirrored = _both_ways(matrix)
        one_way = both.nnz == 2 * matrix.nnz
        directed, reason = _direction(links, options, mirrored, one_way)
        if not directed:
            pairs_merge = not (mirrored or one_way) and options.repeated not in ("sum", "count")
            matrix = _undirected_matrix(links, options.repeated) if pairs_merge else both
    weighted = matrix.dtype != bool and bool((matrix.data != 1).any())
    if weighted and not np.isfinite(matrix.data).all():
        raise InputError("The weights of a repeated link add up to more than a number can hold.")
    # A copy, since names that are a slice of a table would keep all its cells alive.
    names = pd.Index(pa.concat_arrays([links.names]).to_pandas())
    network = Network(
        indptr=matrix.indptr,
        indices=matrix.indices,
        weights=matrix.data if weighted else None,
        names=names if links.typed_names is None else links.typed_names,
        directed=directed,
        origin=np.arange(count, dtype=np.int32),
        attributes=links.attributes,
    )
    listings = 2 if mirrored and not directed else 1
    repeats = max(len(links.sources) - listings * network.link_count, 0)
    return Merged(network=network, direction_reason=reason, loops=int(loops.sum()), repeats=repeats)


def _apply_sign_rule(links: Links, negative: str | None) -> None:
    if links.weights is None:
        return
    below = links.weights < 0
    if below.any():
        if negative is None:
            row = int(below.argmax())
            where = f" on line {links.lines[row]:,}" if links.lines is not None else ""
            raise Ambiguous(
                f"{below.sum():,} of {len(below):,} weights are negative, the first {links.weights[row]:g}"
                f"{where}, and the analyses need positive ones.",
                "negative",
                {
                    "drop": "leave those links out",
                    "absolute": "use absolute values",
                    "unweighted": "keep all links, without weights",
                },
            )
        fate = {"drop": "are left out", "absolute": "take their absolute value", "unweighted": "are kept"}
        links.account.notes.append(f"Links of negative weight {fate[negative]}: {below.sum():,}.")
        links.weights = np.abs(links.weights)
        if negative == "drop":
            links.keep(~below)
    zero = links.weights == 0
    if zero.all() and len(zero):
        links.account.notes.append("Every weight is 0, so the links are read without weights.")
        links.weights, links.account.weight = None, None
    elif zero.any():
        links.account.notes.append(f"Entries of weight 0 are not links, and are left out: {zero.sum():,}.")
        links.keep(~zero)
    if below.any() and negative == "unweighted":
        links.weights, links.account.weight = None, None


def _both_ways(matrix: sparse.csr_array) -> tuple[sparse.csr_array, bool]:
    """The links without their direction, and whether each was listed both ways."""
    transposed = matrix.T.tocsr()
    mirrored = is_symmetric(matrix, transposed)
    return matrix.maximum(transposed) if mirrored else matrix + transposed, mirrored


def _listed_matrix(links: Links, repeats: str) -> sparse.csr_array:
    """Sources in rows, with the repeats of each ordered pair merged. Booleans when there are no weights."""
    rows, columns, values = links.sources, links.targets, links.weights
    if values is None:
        values = np.ones(len(rows), float if repeats == "count" else bool)
    elif repeats != "sum":
        merged = pd.Series(values).groupby([rows, columns], sort=False).agg(repeats)
        rows, columns, values = *map(merged.index.get_level_values, (0, 1)), merged.to_numpy()
    return sparse.coo_array((values, (rows, columns)), (len(links.names),) * 2).tocsr()


def _undirected_matrix(links: Links, repeats: str) -> sparse.csr_array:
    low, high = np.minimum(links.sources, links.targets), np.maximum(links.sources, links.targets)
    upper = _listed_matrix(
        Links(sources=low, targets=high, weights=links.weights, names=links.names), repeats
    )
    return upper + upper.T


def is_symmetric(matrix: sparse.csr_array, transposed: sparse.csr_array) -> bool:
    """Up to rounding, in single precision too: a computed matrix is rarely symmetric to the last bit."""
    same_links = all(
        np.array_equal(getattr(matrix, at), getattr(transposed, at)) for at in ("indptr", "indices")
    )
    if matrix.dtype == bool or not matrix.nnz:
        return same_links
    sizes = np.abs(matrix.data)
    # An entry that should be 0 may be so on one side only.
    noise = 1e-14 * sizes.max()
    if not same_links and sizes.min() >= noise:
        return False
    if (sizes % 1 == 0).all():
        return same_links and np.array_equal(matrix.data, transposed.data)
    if same_links:
        return np.allclose(matrix.data, transposed.data, rtol=1e-6, atol=1e-7 * np.median(sizes))
    return bool(abs(matrix - transposed).max() < noise)


def _direction(links: Links, options: ReadOptions, mirrored: bool, one_way: bool) -> tuple[bool, str]:
    if options.directed is not None:
        return options.directed, "as you chose"
    if links.directed is not None:
        return links.directed, "as the file states"
    if one_way and links.from_matrix and len(links.sources):
        if not links.triangle_is_undirected or 0 < np.count_nonzero(links.sources < links.targets) < len(
            links.sources
        ):
            return True, "as the matrix is not symmetric"
        return False, "as only one triangle of the matrix is filled"
    if one_way:
        return False, "as no pair is listed both ways"
    if mirrored:
        return False, "as every pair is listed both ways" + (
            " with equal weights" * (links.weights is not None)
        )
    return True, "as some pairs are listed both ways, and others one way or with unequal weights"
