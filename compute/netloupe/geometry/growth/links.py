"""The links of a finer layer, in time near its numbers of nodes and links.

A pair's odds of a link are w = χ^−β, and inflating μ multiplies all odds by one factor, the gain.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from netloupe.core.arrays import Floats, Indices
from netloupe.core.network import Network
from netloupe.core.progress import report
from netloupe.geometry.generator import draw_network
from netloupe.geometry.model import Embedding

# Odds are kept between this and its inverse, since nodes at one angle have χ = 0.
MOST_ODDS = 1e100
_LINKS_PER_BATCH = 500_000


def odds(fine: Embedding, first: Indices, second: Indices) -> Floats:
    limit = MOST_ODDS ** (1 / fine.beta) if fine.beta > 1 else MOST_ODDS
    return np.asarray(np.clip(fine.chi(first, second), 1 / limit, limit) ** -fine.beta)


def inherited_links(coarse: Network, fine: Embedding, split: Indices, random: np.random.Generator) -> Network:
    """Siblings link by the model. So do the children of linked parents, given that one pair of them does.

    A node keeps its position, and the second children of `split` follow.
    """
    younger = np.full(coarse.node_count, -1, np.int32)
    younger[split] = coarse.node_count + np.arange(len(split))
    linked = random.random(len(split)) * (1 + 1 / odds(fine, split, younger[split])) < 1
    ends = [(split[linked], younger[split[linked]])]
    sources, targets, _ = coarse.links()
    for start in range(0, len(sources), _LINKS_PER_BATCH):
        report(start / len(sources), "Handing links down")
        one, other = sources[start : start + _LINKS_PER_BATCH], targets[start : start + _LINKS_PER_BATCH]
        first = np.array([one, one, younger[one], younger[one]])
        second = np.array([other, younger[other], other, younger[other]])
        exists, chance = (first >= 0) & (second >= 0), np.zeros(first.shape)
        chance[exists] = 1 / (1 + 1 / odds(fine, first[exists], second[exists]))
        # Choose which of the four pairs is the first to link. Those after it are then independent.
        none_before = np.cumprod(np.vstack([np.ones(len(one)), 1 - chance[:-1]]), axis=0)
        by_then = np.cumsum(chance * none_before, axis=0)
        leading = (by_then < random.random(len(one)) * by_then[-1]).sum(axis=0)
        pair = np.arange(4)[:, None]
        drawn = (pair == leading) | ((pair > leading) & (random.random(chance.shape) < chance))
        ends.append((first[drawn], second[drawn]))
    return Network.from_links(*np.hstack(ends), names=fine.network.node_count)


def without_isolated(
    fine: Embedding, coarse: Network, parent: Indices, random: np.random.Generator
) -> Network:
    """Give each child that inherited nothing one of the links that it could have had, chosen by its odds."""
    size = len(parent)
    alone = np.flatnonzero((fine.network.degree == 0) & (coarse.degree[parent] > 0))
    children = sparse.csr_array((np.ones(size), (parent, np.arange(size))))
    relatives = coarse.unweighted.matrix() + sparse.eye_array(coarse.node_count, format="csr")
    pairs = (relatives[parent[alone]] @ children).tocoo()
    first, second = alone[pairs.row].astype(np.int32), pairs.col
    wait = np.where(first == second, np.inf, random.exponential(size=len(first)) / odds(fine, first, second))
    chosen = wait == _least_at_each(first, wait, size)[first]
    return _with_links(fine.network, first[chosen], second[chosen])


def with_link_count(fine: Embedding, wanted: int, random: np.random.Generator) -> Embedding:
    """Raise or lower μ, adding or removing links as the model would, until there are `wanted`."""
    missing = wanted - fine.network.link_count
    if not missing:
        return fine
    network, gain = _inflated(fine, missing, random) if missing > 0 else _pruned(fine, wanted, random)
    return replace(fine, network=network, mu=fine.mu * gain ** (1 / max(fine.beta, 1)))


def _inflated(fine: Embedding, missing: int, random: np.random.Generator) -> tuple[Network, float]:
    """At gain g, an unlinked pair links with probability (p_g − p)/(1 − p) = (g − 1)w/(1 + gw).

    A draw from the model with odds `extra`·w holds every pair that links by g = 1 + `extra`. Each gets the
    gain at which it would link, and the earliest are taken.
    """
    network, power = fine.network, max(fine.beta, 1)
    # The number of links grows about as μ, which is the gain's root.
    extra = (1.1 + 1.1 * missing / max(network.link_count, 1)) ** power - 1
    while True:
        drawn = draw_network(replace(fine, mu=fine.mu * extra ** (1 / power)), int(random.integers(2**31)))
        first, second = sparse.triu(drawn.matrix() > network.matrix()).nonzero()
        w = odds(fine, first, second)
        level = random.random(len(w)) / (1 + 1 / (extra * w))
        gain = (1 + level / w) / (1 - level)
        if np.count_nonzero(gain <= 1 + extra) >= missing:
            taken = np.argpartition(gain, missing - 1)[:missing]
            return _with_links(network, first[taken], second[taken]), float(gain[taken].max())
        extra *= 1.5**power


def _pruned(fine: Embedding, wanted: int, random: np.random.Generator) -> tuple[Network, float]:
    """At gain g < 1, a link stays with probability p_g/p. Each node's most lasting link goes last."""
    first, second, _ = fine.network.links()
    share, size = random.random(len(first)), fine.network.node_count
    gain = share / (1 + odds(fine, first, second) * (1 - share))
    least = _least_at_each(np.append(first, second), np.tile(gain, 2), size)
    spare = (gain > least[first]) & (gain > least[second])
    kept = np.lexsort((gain, spare))[:wanted]
    reached = gain[kept[-1]] if wanted else 1.0
    return Network.from_links(first[kept], second[kept], names=size), float(reached)


def _least_at_each(nodes: Indices, values: Floats, size: int) -> Floats:
    least = np.full(size, np.inf)
    np.minimum.at(least, nodes, values)
    return least


def _with_links(network: Network, first: Indices, second: Indices) -> Network:
    both = network.matrix() + Network.from_links(first, second, names=network.node_count).matrix()
    return replace(network, indptr=both.indptr, indices=both.indices)
