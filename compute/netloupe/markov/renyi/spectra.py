"""Rényi entropies of the Markov matrix's columns, and the ranking of nodes that they give."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart, Table
from netloupe.charts.method import charted
from netloupe.core.arrays import Array, Floats, Indices, Mask
from netloupe.core.errors import InputError
from netloupe.core.network import Network, NetworkLike
from netloupe.core.progress import Progress, part, reporting, stage
from netloupe.core.result import Result
from netloupe.markov.exponential import Exponential
from netloupe.markov.generator import SIDES, Side, analysed_form, checked_side, markov_generator
from netloupe.markov.naming import LayerNodes
from netloupe.markov.renyi import drawing, sampling
from netloupe.markov.renyi.entropies import column_entropies
from netloupe.numerics.locality import renumbered

ORDERS = (1.0, 2.0, 3.0, 4.0)
LOWEST_ORDER = 0.1
TIE = 1e-9


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Spectra(Result):
    """`columns[i, n]` is the outgoing entropy of order `orders[i]`, in nats, of node `nodes[n]`.

    `rows` holds the incoming ones. `nodes` is every node unless the spectra are `sampled`. Then those
    `in_sample` make the curves, and the others are candidates for the extremes. The first `sure_ranks` of the
    ranking hold among all nodes, computed or not.
    """

    network: Network
    nodes: Indices
    in_sample: Mask
    sure_ranks: int
    orders: tuple[float, ...]
    columns: Floats
    rows: Floats
    time: float
    time_cap: float
    separation: int | None
    balanced: bool
    seed: int

    @property
    def sampled(self) -> bool:
        return int(self.in_sample.sum()) < self.network.node_count

    def entropies(self, order: float, side: Side = "outgoing") -> Floats:
        """One value for each of `nodes`."""
        if order not in self.orders:
            known = ", ".join(f"{known:g}" for known in self.orders)
            raise InputError(f"There is no spectrum of order {order:g}: the orders are {known}.")
        values = self.columns if checked_side(side) == "outgoing" else self.rows
        return np.asarray(values[self.orders.index(order)])

    def curve(self, order: float, side: Side = "outgoing") -> Floats:
        """The spectrum: the entropies, rising."""
        return np.sort(self.entropies(order, side)[self.in_sample])

    def band(self, order: float, side: Side = "outgoing") -> tuple[Floats, Floats]:
        """Below and above each point of `curve`, a 95% interval for the spectrum of all nodes.

        The limits are the sample's own values at binomial ranks; past its ends, the extremes of all `nodes`.
        """
        curve = self.curve(order, side)
        size = len(curve)
        share = (np.arange(size) + 0.5) / size
        reach = np.ceil(1.96 * np.sqrt(size * share * (1 - share) * (1 - size / self.network.node_count)))
        ranks = np.clip(np.arange(1, size + 1) + np.outer([-1, 1], reach), 0, size + 1).astype(int)
        values = self.entropies(order, side)
        limits = np.r_[values.min(), curve, values.max()]
        return limits[ranks[0]], limits[ranks[1]]

    def expansion(self, side: Side = "outgoing") -> Floats:
        """Row i is the spectrum of `orders[i]` minus that of the next order. No term is negative."""
        curves = np.array([self.curve(order, side) for order in self.orders])
        return np.maximum(curves[:-1] - curves[1:], 0)

    @property
    def ranking_orders(self) -> tuple[float, ...]:
        return _ranking_orders(self.orders)

    @property
    def ranks(self) -> Indices:
        """Each of `nodes`' rank, 1 for the highest entropy; nodes that nothing tells apart share a rank.

        Ties on the outgoing side are broken by the incoming one, and then by the next of `ranking_orders`.
        """
        ranks = np.zeros(len(self.nodes), np.int32)
        for order in self.ranking_orders:
            for side in SIDES:
                ranks = _split_ties(ranks, self.entropies(order, side))
        return ranks + 1

    def to_frame(self) -> pd.DataFrame:
        """The ranking, with every entropy."""
        values = {
            f"{side}_q{order:g}": self.entropies(order, side) for side in SIDES for order in self.orders
        }
        frame = pd.DataFrame({"rank": self.ranks, "node": self.network.names[self.nodes], **values})
        return frame.sort_values("rank", kind="stable", ignore_index=True)

    @property
    def ranking_sentence(self) -> str:
        order = drawing.order_name(self.ranking_orders[0])
        sentence = f"The nodes whose probability spreads most widely, by outgoing entropy of order {order}."
        if len(self.nodes) == self.network.node_count:
            return sentence
        among = f"{len(self.nodes):,} nodes that were computed"
        if self.sure_ranks:
            return f"{sentence} The first {self.sure_ranks:,} lead all nodes; later ranks are among {among}."
        return f"{sentence} The ranks are among {among}; others may be higher."

    @charted(
        "renyi",
        "Rényi spectra",
        guide="Let probability start on one node and spread for a time a. Its entropy S says how widely it "
        "has spread: exp(S) is about the number of nodes reached. Sorted over all starting nodes, these "
        "values are the network's fingerprint. The higher the order q, the more S depends on just the "
        "likeliest nodes. The outgoing side follows the links, and the incoming side goes against them.",
    )
    def chart(self, *, nodes: LayerNodes | None = None, selected: Array | None = None) -> Chart:
        return drawing.spectra_chart(self, nodes or LayerNodes(self.network), selected)

    @charted(
        "renyi-expansion",
        "Expansion in differences",
        guide="Each curve is the gap between the spectra of two successive orders. The gaps usually shrink, "
        "so the first few orders say most of what there is to say.",
    )
    def expansion_chart(self) -> Chart:
        return drawing.expansion_chart(self)

    @charted(
        "renyi-ranking",
        "Ranking",
        guide="A node ranks high if probability that starts on it soon covers many nodes. Ties are broken by "
        "the incoming side and then by other orders. Another order can rank the nodes differently.",
    )
    def ranking_table(self, *, nodes: LayerNodes | None = None) -> Table:
        """Its index holds the nodes' positions."""
        nodes, ranks = nodes or LayerNodes(self.network), self.ranks
        rows = np.argsort(ranks, kind="stable")
        frame = pd.DataFrame(
            {"rank": ranks[rows], nodes.noun: nodes.labels(self.nodes[rows])}, self.nodes[rows]
        )
        for side in drawing.distinct_sides(self):
            frame[side if self.network.directed else "entropy"] = self.entropies(
                self.ranking_orders[0], side
            )[rows]
        return Table(title="Ranking", sentence=self.ranking_sentence, table=frame)


@reporting
def renyi_spectra(
    graph: NetworkLike,
    orders: Iterable[float] = ORDERS,
    *,
    time: float = 1.0,
    separation: int | None = None,
    balanced: bool = False,
    direction: bool = True,
    weights: bool = True,
    sample: sampling.Sample = None,
    ranking: bool = True,
    seed: int = 0,
    progress: Progress | None = None,
) -> Spectra:
    """How widely probability spreads from each node, along the links and against them.

    For each column j of M = exp(aL), and each order q::

        S = ln(Σᵢ M[i, j]^q) / (1 − q)

    Parameters
    ----------
    graph, time, separation, balanced, direction, weights, progress
        As in `markov_matrix`.
    orders
        From 0.1 to `inf`. Order 1 is Shannon's entropy.
    sample
        How many nodes to compute, or their names. By default all; but past 6,000 nodes, or 2·10⁹ nodes
        times links, 64 to 512 at even steps along the order of strength.
    ranking
        When sampling, also search the whole network for the top of the ranking. It takes about as long again.
    seed
        For the sample and the search.

    Returns
    -------
    Spectra
        The sorted `curve` of each order and side, and the ranking in `to_frame()`.

    References
    ----------
    Johnson and Campbell, KDIR 2014, in words: section 1.6 for order 2, and section 2.1 for the higher orders.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.renyi_spectra(nx.star_graph(9)).to_frame()["node"].tolist()[0]
    0
    """
    chosen = _checked_orders(orders)
    network = analysed_form(graph, direction=direction, weights=weights)
    nodes = drawn = sampling.sampled_nodes(network, sample, seed)
    local, place = renumbered(network)
    sides = SIDES[: 1 + network.directed]
    generators = [markov_generator(local, side=side, balanced=balanced) for side in sides]
    time_cap = min(generator.time_cap for generator in generators)
    if separation is not None:
        time = min(time, time_cap)
    whole, ceilings = len(drawn) == network.node_count, np.full(network.node_count, np.inf)
    if not whole and not isinstance(sample, Iterable):
        nodes = np.union1d(nodes, sampling.extreme_nodes(network))
        if ranking:
            with stage(0, 0.2):
                ceilings = sampling.entropy_ceilings(generators[0], time, separation, seed)[place]
            nodes = np.union1d(nodes, np.argsort(-ceilings, kind="stable")[: len(drawn)]).astype(np.int32)
    # Orders below 1 magnify the smallest entries, so these must be right too.
    tolerance = (1e-13 if whole else 1e-6) ** (1 / min(chosen[0], 1))
    entropies = []
    for done, generator in enumerate(generators):
        exponential = Exponential(generator, time, separation, tolerance=tolerance, positive=chosen[0] < 1)
        with stage(0 if whole else 0.2, 1), part(done, len(generators)):
            entropies.append(np.maximum(column_entropies(exponential, place[nodes], chosen), 0) + 0.0)
    return Spectra(
        network=network,
        nodes=nodes,
        in_sample=np.isin(nodes, drawn),
        sure_ranks=_sure_ranks(entropies[0], chosen, np.delete(ceilings, nodes)),
        orders=chosen,
        columns=entropies[0],
        rows=entropies[-1],
        time=float(time),
        time_cap=time_cap,
        separation=separation,
        balanced=balanced,
        seed=seed,
    )


def _ranking_orders(orders: tuple[float, ...]) -> tuple[float, ...]:
    """The orders as the ranking consults them: 2, or the lowest if 2 is absent; higher; then lower."""
    first = orders.index(2) if 2 in orders else 0
    return orders[first:] + orders[:first]


def _sure_ranks(entropies: Floats, orders: tuple[float, ...], ceilings_of_the_rest: Floats) -> int:
    """Entropy falls as the order rises, so a ceiling on order 2 holds for higher orders too."""
    order = _ranking_orders(orders)[0]
    if order < 2 and len(ceilings_of_the_rest):
        return 0
    return int((entropies[orders.index(order)] > ceilings_of_the_rest.max(initial=-1)).sum())


def _checked_orders(orders: Iterable[float]) -> tuple[float, ...]:
    chosen = tuple(sorted({float(order) for order in orders}))
    if not chosen:
        raise InputError("Choose at least one Rényi order.")
    for order in chosen:
        if not order >= LOWEST_ORDER:
            raise InputError(f"A Rényi order must be {LOWEST_ORDER} or more, not {order:g}.")
    return chosen


def _split_ties(ranks: Indices, values: Floats) -> Indices:
    """Ranks from 0, with ties split by falling value. Values that differ only by rounding stay tied."""
    order = np.lexsort((-values, ranks))
    begins = np.r_[True, (np.diff(ranks[order]) > 0) | (np.diff(values[order]) < -TIE)]
    split = np.empty_like(ranks)
    split[order] = np.maximum.accumulate(np.where(begins, np.arange(len(ranks)), 0))
    return split
