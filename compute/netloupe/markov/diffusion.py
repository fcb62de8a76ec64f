"""The Markov matrix, and probability spreading from chosen nodes."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart
from netloupe.charts.method import charted
from netloupe.charts.palette import BLUE, Scale
from netloupe.core.arrays import Floats, Indices
from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike
from netloupe.core.progress import Progress, reporting, stage
from netloupe.core.result import Result
from netloupe.markov.disc import Disc, largest_bars
from netloupe.markov.exponential import COLUMNS_AT_ONCE, Exponential
from netloupe.markov.generator import Side, analysed_form, markov_generator
from netloupe.markov.naming import LayerNodes, counted, rounded
from netloupe.numerics.locality import renumbered

# Of all the probability together.
TOLERANCE = 1e-10
SHOWN_DECADES = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Diffusion(Result):
    """Where probability that started evenly on `sources` is at `time`.

    With a number of degrees of `separation`, `time` is at most `time_cap`.
    """

    network: Network
    sources: Indices
    probability: Floats
    time: float
    time_cap: float
    separation: int | None
    side: Side
    balanced: bool

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame({"node": self.network.names, "probability": self.probability})
        return frame.sort_values("probability", ascending=False, kind="stable", ignore_index=True)

    def summary(self, nodes: LayerNodes | None = None) -> str:
        start = self._start(nodes)
        left = round(100 * (1 - self.probability[self.sources].sum()), 6) + 0.0
        cut = cut_sentence(self.time, self.time_cap, self.separation)
        return f"At a = {rounded(self.time)}, {rounded(left)}% of the probability has left {start}.{cut}"

    def _start(self, nodes: LayerNodes | None) -> str:
        nodes, sources = nodes or LayerNodes(self.network), self.sources
        return nodes.labels(sources)[0] if len(sources) == 1 else f"{len(sources):,} selected {nodes.noun}s"

    @charted(
        "spreading",
        "Probability spreading",
        guide="Probability starts on the selected nodes, or else on the one with the heaviest links, and "
        "flows along the links like ink in water. In one unit of time a it leaves the average node once. "
        "Grey nodes hold next to none. With n degrees of separation it moves at most n links.",
    )
    def chart(self, *, disc: Disc | None = None) -> Chart:
        """On a `disc`, such as `Study.markov_disc()`; or else as bars, for the nodes that hold most."""
        probability, start = self.probability, self._start(disc.nodes if disc else None)
        title = f"Probability spreading from {start}, at a = {rounded(self.time)}"
        if disc is None:
            colours = np.full(len(probability), BLUE)
            return largest_bars(self.network, probability, colours, "probability", title, self.summary())
        lowest = min(-SHOWN_DECADES, -np.ceil(np.log10(len(probability))) - 1)
        scale = Scale("Probability (powers of ten)", lowest, 0)
        # Where the series is cut, any probability at all is news: it shows how far the steps reach.
        reached = probability > (0 if self.separation else 10.0**lowest)
        colours = scale.colours(np.log10(probability, out=np.full(len(probability), np.nan), where=reached))
        sentence, hover = self.summary(disc.nodes), {"probability": probability}
        return disc.painted(title, sentence, colours, scale, hover, self.sources)


def cut_sentence(time: float, time_cap: float, separation: int | None) -> str:
    """What degrees of separation do to a result, as the end of its caption."""
    if separation is None:
        return ""
    cap = f", which caps a at {rounded(time_cap)}" if time >= time_cap else ""
    return f" The series is cut after {counted(separation, 'step')}{cap}."


@reporting
def markov_diffusion(
    graph: NetworkLike,
    source: Hashable | list[Hashable],
    *,
    time: float = 1.0,
    separation: int | None = None,
    side: Side = "outgoing",
    balanced: bool = False,
    direction: bool = True,
    weights: bool = True,
    progress: Progress | None = None,
) -> Diffusion:
    """Where probability goes that starts on chosen nodes.

    With L the generator::

        p(a) = exp(aL) p(0)

    Parameters
    ----------
    source
        The name of the node to start from, or a list of names that share the probability evenly.
    graph, time, separation, side, balanced, direction, weights, progress
        As in `markov_matrix`.

    Returns
    -------
    Diffusion
        Each node's probability, to within 10⁻¹⁰ in all.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 1.5, which gives the flow in words.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.markov.markov_diffusion(nx.path_graph("ab"), "a", time=50).probability.round(6).tolist()
    [0.5, 0.5]
    """
    network = analysed_form(graph, direction=direction, weights=weights)
    sources = source_positions(network, source)
    return diffusion_from(network, sources, time=time, separation=separation, side=side, balanced=balanced)


def source_positions(network: Network, source: Hashable | list[Hashable]) -> Indices:
    names = source if isinstance(source, list) else [source]
    if not names:
        raise InputError("Name at least one node to start from.")
    return np.unique([network.position(name) for name in names]).astype(np.int32)


def diffusion_from(
    network: Network,
    sources: Indices,
    *,
    time: float = 1.0,
    separation: int | None = None,
    side: Side = "outgoing",
    balanced: bool = False,
) -> Diffusion:
    """`markov_diffusion` from the nodes at these positions."""
    local, place = renumbered(network)
    generator = markov_generator(local, side=side, balanced=balanced)
    exponential = Exponential(generator, time, separation, tolerance=TOLERANCE)
    spread = exponential.of_groups(place[sources, None])
    return Diffusion(
        network=network,
        sources=sources,
        probability=spread[place, 0],
        time=exponential.time,
        time_cap=generator.time_cap,
        separation=separation,
        side=generator.side,
        balanced=balanced,
    )


@reporting
def markov_matrix(
    graph: NetworkLike,
    *,
    time: float = 1.0,
    separation: int | None = None,
    side: Side = "outgoing",
    balanced: bool = False,
    direction: bool = True,
    weights: bool = True,
    progress: Progress | None = None,
) -> Floats:
    """The dense Markov matrix, whose column j says where probability that started on node j lies.

    With L the generator::

        M = exp(aL) = I + aL + (aL)²/2! + …

    Parameters
    ----------
    graph, side, balanced, direction, weights
        As in `markov_generator`.
    time
        a. In one unit, probability leaves the average node once.
    separation
        Keep only this many powers of L, so that probability moves at most this many links. Such a series
        has negative entries unless ``a·max|Lᵢᵢ| ≤ 1``, so `time` is capped there.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    numpy.ndarray
        M, with N × N entries.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 1.6, where the equation has no number.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.markov.markov_matrix(nx.path_graph(3)).sum(axis=0).round(6).tolist()
    [1.0, 1.0, 1.0]
    """
    generator = markov_generator(graph, side=side, balanced=balanced, direction=direction, weights=weights)
    count = generator.node_count
    require_memory(8.0 * count**2, task="A dense Markov matrix", size=count, unit="nodes", power=2)
    exponential = Exponential(generator, time, separation)
    if exponential.is_quicker_whole:
        return exponential.whole()
    matrix = np.empty((count, count))
    for first in range(0, count, COLUMNS_AT_ONCE):
        nodes = np.arange(first, min(first + COLUMNS_AT_ONCE, count), dtype=np.int32)
        with stage(first / count, (nodes[-1] + 1) / count):
            matrix[:, nodes] = exponential.of_nodes(nodes)
    return matrix
