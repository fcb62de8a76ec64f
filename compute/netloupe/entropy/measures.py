"""The two entropies of one network, each divided by that of random networks of the same size."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Literal

import numpy as np
import pandas as pd

from netloupe.core.arrays import Floats
from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, report, reporting, stage
from netloupe.core.result import Result
from netloupe.core.seeds import derived_seed, random_stream
from netloupe.core.threads import map_threads, thread_count
from netloupe.entropy.link_prediction.ranks import Predictor, check_predictor, link_ranks, why_unranked
from netloupe.entropy.szip import coding_bytes, count_bits
from netloupe.numerics.locality import renumbered
from netloupe.numerics.uncertainty import error_of_mean
from netloupe.structure.families import random_network

Order = Literal["relabelled", "file"]

MEASURES = {"compression": "L*", "adamic_adar": "H* (Adamic–Adar)", "jaccard": "H* (Jaccard)"}
RELABELLINGS, REFERENCES = 16, 10
# Past this many links, random networks differ by under 0.1%, so fewer are drawn. So are fewer orders, if
# the first ones agree; on a lattice they never do.
MANY_LINKS, FEWER_RELABELLINGS, FEWER_REFERENCES = 250_000, 4, 2
AGREEMENT = 0.002
THREADED_LINKS = 20_000
# Past this many nodes, following links waits on memory so much that renumbering pays.
RENUMBERED_NODES = 150_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CompressionEntropy(Result):
    """The SZIP length in bits under each order of the nodes, and of each random network."""

    lengths: Floats
    random_lengths: Floats
    order: Order
    seed: int

    @property
    def bits(self) -> float:
        return float(self.lengths.mean())

    @property
    def undefined(self) -> str | None:
        if self.random_lengths.any():
            return None
        return "Random networks of this size need no bits, so there is nothing to compare with."

    @property
    def normalised(self) -> float:
        """L*, which can exceed 1."""
        return math.nan if self.undefined else self.bits / float(self.random_lengths.mean())

    @property
    def spread(self) -> float:
        """The standard deviation of L* over the orders."""
        if self.undefined:
            return math.nan
        return float(self.lengths.std(ddof=min(1, len(self.lengths) - 1)) / self.random_lengths.mean())

    @property
    def normalised_error(self) -> float:
        """The standard error of L*, from the few orders and the few random networks that are drawn."""
        if self.undefined:
            return math.nan
        errors = error_of_mean(self.lengths), self.normalised * error_of_mean(self.random_lengths)
        return math.hypot(*errors) / float(self.random_lengths.mean())

    def to_frame(self) -> pd.DataFrame:
        columns = ("normalised", "spread", "bits", "normalised_error")
        return pd.DataFrame([{name: getattr(self, name) for name in columns}])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PredictionEntropy(Result):
    """H in bits, from the share of hidden links in each bin of rank. NaN if `undefined` gives a reason.

    `error` is the standard error of `bits` when the ranks are `sampled`, and `random_error` that of
    `random_bits` when random networks are drawn.
    """

    predictor: Predictor
    seed: int
    histogram: Floats
    bits: float = math.nan
    random_bits: float = math.nan
    sampled: bool = False
    error: float = 0.0
    random_error: float = 0.0
    undefined: str | None = None

    @property
    def normalised(self) -> float:
        """H*."""
        return self.bits / self.random_bits if self.random_bits else math.nan

    @property
    def normalised_error(self) -> float:
        """The standard error of H*."""
        if not self.random_bits:
            return math.nan
        return math.hypot(self.error, self.normalised * self.random_error) / self.random_bits

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([{"normalised": self.normalised, "bits": self.bits, "error": self.error}])


@reporting
def compression_entropy(
    graph: NetworkLike, *, order: Order = "relabelled", seed: int = 0, progress: Progress | None = None
) -> CompressionEntropy:
    """How many bits a network needs, as a share of what random networks of its size need.

    With L the length of `szip_code`::

        L* = L / ⟨L of G(n, m)⟩

    Parameters
    ----------
    graph
        Any network. Direction and weights are ignored.
    order
        L depends on the order of the nodes. "relabelled" takes the mean over 16 random orders, and "file"
        takes the order given, as the paper does.
    seed
        Draws the orders and the random networks.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    CompressionEntropy
        L* as `normalised`, with its standard error and its `spread` over the orders.

    References
    ----------
    "Networks Multiscale Entropy Analysis", Section 3.2. The equation is in Section 3.4, without a number.

    Examples
    --------
    >>> import netloupe as nl
    >>> round(nl.entropy.compression_entropy(nl.structure.generate_family("random", 1000)).normalised, 1)
    1.0
    """
    network = as_network(graph).simple
    check_order(order)
    links = network.link_count
    # Each thread codes one network, and may first have to draw it.
    each = coding_bytes(network) + 40 * links
    require_memory(each * min(thread_count(), RELABELLINGS), task="Compression", size=links)
    large = links > MANY_LINKS
    if order != "file":
        network = _quick_to_follow(network)
    states = (random_stream(seed, "szip").integers(2**62, size=RELABELLINGS) + 1).tolist()

    def lengths(draw: Callable[[int], tuple[Network, int]], draws: range) -> Floats:
        each = map_threads if links > THREADED_LINKS else map
        found = []
        for code in each(lambda number: count_bits(*draw(number)), draws):
            found.append(code.length)
            report(len(found) / len(draws), "Compressing")
        return np.array(found)

    def own_draw(number: int) -> tuple[Network, int]:
        return network, 0 if order == "file" else states[number]

    with stage(0, 0.2):
        own = lengths(own_draw, range(1 if order == "file" else FEWER_RELABELLINGS))
    if order != "file" and not (large and own.std() <= AGREEMENT * own.mean()):
        with stage(0.2, 0.5):
            own = np.r_[own, lengths(own_draw, range(FEWER_RELABELLINGS, RELABELLINGS))]
    with stage(0.5, 1):
        references = range(FEWER_REFERENCES if large else REFERENCES)
        random = lengths(lambda number: (_reference(network.node_count, links, seed, number), 0), references)
    return CompressionEntropy(lengths=own, random_lengths=random, order=order, seed=seed)


@reporting
def prediction_entropy(
    graph: NetworkLike,
    predictor: Predictor = "adamic_adar",
    *,
    seed: int = 0,
    progress: Progress | None = None,
) -> PredictionEntropy:
    """How hard a network's hidden links are to guess, beside those of random networks of its size.

    With p the share of hidden links in each of N//2 equal bins of `link_ranks`::

        H = −Σ p log₂ p        H* = H / ⟨H of G(n, m)⟩

    Parameters
    ----------
    graph
        Any network. Direction and weights are ignored.
    predictor
        "adamic_adar" or "jaccard".
    seed
        Draws the random networks, and the sample if ranks are estimated.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    PredictionEntropy
        H* as `normalised`, and H as `bits`.

    References
    ----------
    "Networks Multiscale Entropy Analysis", Section 3.3. H is in Appendix A.2 and H* in Section 3.4, without
    numbers.

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.entropy.prediction_entropy(nl.structure.generate_family("cliques", 400)).normalised < 0.2
    True
    """
    network = as_network(graph).simple
    check_predictor(predictor)
    result = partial(PredictionEntropy, predictor=predictor, seed=seed)
    if reason := why_unranked(network):
        return result(histogram=np.empty(0), undefined=reason)
    network = _quick_to_follow(network)
    ranks = link_ranks(network, predictor, seed=derived_seed(seed, "ranks"))
    if random_ranks_are_uniform(network.node_count, network.link_count):
        random = np.log2([network.node_count // 2])
    else:
        with stage(1, 1):
            random = np.array(random_prediction_bits(network.node_count, network.link_count, predictor, seed))
    return result(
        histogram=ranks.histogram,
        bits=ranks.entropy,
        random_bits=float(random.mean()),
        random_error=error_of_mean(random),
        sampled=ranks.sampled,
        error=ranks.error,
    )


def random_ranks_are_uniform(nodes: int, links: int) -> bool:
    """Whether H of G(n, m) is within 1% of log₂(N//2).

    A link hidden from G(n, m) is like any unlinked pair, so its rank is uniform. H falls short only by the
    noise of a finite histogram, which matters in small networks and in nearly complete ones.
    """
    return nodes >= 128 and math.comb(nodes, 2) - links >= 8 * nodes


@lru_cache(maxsize=1_024)
def random_prediction_bits(nodes: int, links: int, predictor: Predictor, seed: int) -> tuple[float, ...]:
    """H of each random network. A small network's rewired copies ask for the same few sizes many times."""
    draws = (_reference(nodes, links, seed, draw) for draw in range(REFERENCES))
    return tuple(link_ranks(draw, predictor).entropy for draw in draws)


def check_order(order: str) -> None:
    if order not in ("relabelled", "file"):
        raise InputError(f"The order of the nodes must be 'relabelled' or 'file', not {order!r}.")


def _quick_to_follow(network: Network) -> Network:
    """For the measures that don't depend on the nodes' order."""
    return renumbered(network)[0] if network.node_count > RENUMBERED_NODES else network


def _reference(nodes: int, links: int, seed: int, draw: int) -> Network:
    return random_network(nodes, links, random_stream(seed, "reference", draw))
