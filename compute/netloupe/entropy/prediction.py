"""Leave-one-out link prediction: where each link ranks when it is hidden, and the entropy of those ranks."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from netloupe.arrays import Counts, Floats, Indices, frozen
from netloupe.entropy.rank_kernels import ONE, Links, Row, common_worth, count_rows
from netloupe.errors import InputError, Undefined
from netloupe.memory import require_memory
from netloupe.network import Network, NetworkLike, as_network
from netloupe.progress import Progress, silent, within
from netloupe.result import Result
from netloupe.seeds import random_stream

Predictor = Literal["adamic_adar", "jaccard"]

PREDICTORS: dict[Predictor, str] = {"adamic_adar": "Adamic–Adar", "jaccard": "Jaccard"}
# Exact ranks follow every two-hop path, and a hub of degree k has k² of them.
EXACT_PATHS = 300_000_000
SAMPLED_PATHS = 40_000_000
SAMPLE_GROUPS = 4
MESSAGE = "Ranking hidden links"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinkRanks(Result):
    """Link i of `network.links()`, once hidden, ties for the ranks from `best[i]` to `worst[i]`.

    When `sampled`, ranks are estimates, and `error` is the standard error of `entropy`.
    """

    network: Network
    predictor: Predictor
    best: Counts
    worst: Counts
    sampled: bool
    error: float
    seed: int

    @cached_property
    def histogram(self) -> Floats:
        """The share of links in each of N//2 equal bins of rank. A link spreads evenly over its tie."""
        return frozen(_histogram(self.network, self.best, self.worst), np.float64)

    @property
    def entropy(self) -> float:
        """H = −Σ p log₂ p over the bins."""
        return _entropy(self.histogram)

    def to_frame(self) -> pd.DataFrame:
        sources, targets, _ = self.network.links()
        names = self.network.names
        return pd.DataFrame(
            {"source": names[sources], "target": names[targets], "best": self.best, "worst": self.worst}
        )


def link_ranks(
    graph: NetworkLike,
    predictor: Predictor = "adamic_adar",
    *,
    exact_paths: float = EXACT_PATHS,
    seed: int = 0,
    progress: Progress = silent,
) -> LinkRanks:
    """Hide each link in turn, score every unlinked pair of what remains, and find the link's rank.

    `adamic_adar` is Σ 1/ln k over common neighbours, and `jaccard` is |Γu ∩ Γv|/|Γu ∪ Γv|. The ranks are
    exact, in time Σk² and memory N + E. If Σk² exceeds `exact_paths`, they are estimated from the pairs
    of a sample of nodes.
    """
    network = as_network(graph).simple
    check_predictor(predictor)
    if reason := why_unranked(network):
        raise Undefined(reason)
    require_memory(260 * network.link_count, task="Link prediction", size=network.link_count)
    links, link_of_slot, link_level = _scored_links(network, predictor, within(progress, 0, 0.1))
    paths = float(np.sum(network.degree.astype(np.float64) ** 2))
    sampled, error = paths > exact_paths, 0.0
    stage = within(progress, 0.1, 1)
    if sampled:
        share = min(SAMPLED_PATHS, exact_paths) / paths
        counts, error = _sampled_counts(network, links, link_level, share, seed, stage)
    else:
        counts = _exact_counts(network, links, link_of_slot, link_level, stage)
    best, worst = _ties(network, counts, links.levels[link_level])
    return LinkRanks(
        network=network, predictor=predictor, best=best, worst=worst, sampled=sampled, error=error, seed=seed
    )


def check_predictor(predictor: str) -> None:
    if predictor not in PREDICTORS:
        raise InputError(f"The predictor must be 'adamic_adar' or 'jaccard', not {predictor!r}.")


def why_unranked(network: Network) -> str | None:
    """The reason that an undirected network has no link-prediction entropy, if there is one."""
    if not network.link_count:
        return "There are no links to predict."
    if network.node_count < 4:
        return "Link prediction needs at least 4 nodes, to have two bins of rank."
    if _candidates(network) == 1:
        return "Every pair is linked, so a hidden link has no rivals."
    return None


def _candidates(network: Network) -> int:
    """The unlinked pairs, and the hidden link."""
    return math.comb(network.node_count, 2) - network.link_count + 1


def _adamic_adar_worth(max_degree: int) -> Counts:
    """1/ln k as integers, for k from 0, such that two neighbours of degree 4 tie with one of degree 2."""
    degree = np.arange(2, max_degree + 1)
    # 2,520 is divisible by every exponent up to 10.
    worth = np.concatenate([[0, 0], np.rint(ONE / 2520 / np.log(degree)).astype(np.int64) * 2520])
    for exponent in range(2, 11):
        bases = degree[: math.isqrt(max_degree)]
        bases = bases[bases.astype(np.float64) ** exponent <= max_degree]
        worth[bases**exponent] = worth[bases] // exponent
    return worth


def _scored_links(
    network: Network, predictor: Predictor, progress: Progress
) -> tuple[Links, Indices, Counts]:
    """The kernels' view of the network, the link in each of its slots, and each link's level."""
    nodes, degree = network.node_count, network.degree
    worth, gain = np.ones(nodes, np.int64), np.zeros(nodes, np.int64)
    if predictor == "adamic_adar":
        table = _adamic_adar_worth(int(degree.max()))
        # A node with two links has no pair of neighbours left once it loses one.
        worth, gain = table[degree], np.where(degree > 2, table[degree - 1] - table[degree], 0)

    totals, linked_to = np.zeros(len(network.indices), np.int64), np.full(nodes, -1, np.int32)
    done = 0
    while done < nodes:
        progress(done / nodes, MESSAGE)
        done = common_worth(network.indptr, network.indices, worth, linked_to, totals, done)

    rows = np.repeat(np.arange(nodes), degree)
    forward = np.flatnonzero(rows < network.indices)
    backward = np.flatnonzero(rows > network.indices)
    backward = backward[np.argsort(network.indices[backward], kind="stable")]
    score = totals[forward] + totals[backward]
    if predictor == "jaccard":
        union = degree[rows[forward]] + degree[rows[backward]] - 2 - score
        score = (score / np.maximum(union, 1) * ONE).astype(np.int64)
    progress(1, MESSAGE)
    levels, link_level = np.unique(score, return_inverse=True)
    link_of_slot = np.empty(len(rows), np.int32)
    link_of_slot[forward] = link_of_slot[backward] = np.arange(len(score))
    progress(1, MESSAGE)
    order = np.argsort(rows * len(levels) + link_level[link_of_slot], kind="stable")
    link_of_slot = link_of_slot[order]
    indices = network.indices[order]
    links = Links(network.indptr, indices, score[link_of_slot], levels, worth, gain, predictor == "jaccard")
    return links, link_of_slot, link_level


def _count(network: Network, links: Links, nodes: Indices, corrections: Counts, progress: Progress) -> Counts:
    """Per level, the pairs in the rows of `nodes` that are above it, and at or above it.

    `corrections` receives the kernels' tally and steps. If it is empty, the rows are a sample.
    """
    size = network.node_count
    row = Row(np.zeros(size, np.int64), np.empty(size, np.int32), np.full(size, -1, np.int32))
    histogram, (tally, steps) = np.zeros(2 * len(links.levels) + 1, np.int64), corrections
    done = 0
    while done < len(nodes):
        progress(done / len(nodes), MESSAGE)
        done = count_rows(links, row, nodes, done, histogram, len(tally) > 0, tally, steps, network.indices)
    from_top = np.cumsum(histogram[::-1])[::-1]
    return np.column_stack([from_top[2::2], from_top[1::2]])


def _exact_counts(
    network: Network, links: Links, link_of_slot: Indices, link_level: Counts, progress: Progress
) -> Counts:
    corrections = np.zeros((2, len(link_of_slot) + 1, 2), np.int64)
    nodes = np.arange(network.node_count, dtype=np.int32)
    counts = _count(network, links, nodes, corrections, progress)[link_level]
    changes = corrections[0] + np.cumsum(corrections[1], axis=0)
    for column in range(2):
        counts[:, column] += np.bincount(link_of_slot, changes[:-1, column]).astype(np.int64)
    return counts


def _sampled_counts(
    network: Network, links: Links, link_level: Counts, share: float, seed: int, progress: Progress
) -> tuple[Counts, float]:
    """Estimate the counts from independent groups of rows, and the entropy's error from their spread.

    Hubs hold most of the high-scoring pairs, so nodes are grouped by degree in powers of two, and each
    band is sampled on its own. The removal's effect on other pairs, about one bin of rank, is left out.
    """
    band = np.frexp(network.degree)[1]
    bands = [np.flatnonzero(band == number).astype(np.int32) for number in np.unique(band[band > 0])]
    no_corrections = np.zeros((2, 0, 2), np.int64)
    estimates = np.zeros((SAMPLE_GROUPS, len(links.levels), 2))
    for group, estimate in enumerate(estimates):
        random = random_stream(seed, "rank sample", group)
        for number, members in enumerate(bands):
            size = min(len(members), max(4, round(share * len(members) / SAMPLE_GROUPS)))
            done = (group + number / len(bands)) / SAMPLE_GROUPS
            nodes = random.choice(members, size, replace=False)
            found = _count(network, links, nodes, no_corrections, within(progress, done, done))
            estimate += found * (len(members) / size / 2)

    repeats = np.bincount(link_level)
    entropies = [
        _entropy(
            _histogram(network, *_ties(network, np.rint(estimate).astype(np.int64), links.levels), repeats)
        )
        for estimate in estimates
    ]
    counts = np.rint(estimates.mean(axis=0)).astype(np.int64)[link_level]
    return counts, float(np.std(entropies, ddof=1) / math.sqrt(SAMPLE_GROUPS))


def _ties(network: Network, counts: Counts, score: Counts) -> tuple[Counts, Counts]:
    """A link without common neighbours ties with every pair that has none."""
    last = _candidates(network)
    return np.minimum(counts[:, 0] + 1, last), np.where(score > 0, np.minimum(counts[:, 1] + 1, last), last)


def _histogram(network: Network, best: Counts, worst: Counts, repeats: Counts | None = None) -> Floats:
    bins = network.node_count // 2
    scale = bins / _candidates(network)
    low, high = (best - 1) * scale, worst * scale
    first = np.minimum(low.astype(np.int64), bins - 1)
    last = np.clip(np.ceil(high).astype(np.int64) - 1, first, bins - 1)
    weight = np.ones(len(best)) if repeats is None else repeats
    # Ties inside one bin are added directly: their density is huge, and would swamp the running sum.
    density = np.where(last > first, weight / (high - low), 0)
    head = np.where(last > first, density * (first + 1 - low), weight)
    mass = np.bincount(first, head, bins) + np.bincount(last, density * (high - last), bins)
    spanning = density * (last > first + 1)
    mass += np.cumsum(np.bincount(first + 1, spanning, bins + 1)[:-1] - np.bincount(last, spanning, bins))
    return np.asarray(np.maximum(mass, 0) / weight.sum())


def _entropy(shares: Floats) -> float:
    shares = shares[shares > 0]
    return max(0.0, float(-shares @ np.log2(shares)))
