"""A network as the generator of a continuous Markov process."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from netloupe.core.arrays import Floats, Indices
from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.numerics.products import rescaled

Side = Literal["outgoing", "incoming", "columns", "rows"]
SIDES: tuple[Side, Side] = ("outgoing", "incoming")
_SAME_SIDE: dict[Side, Side] = {"columns": "outgoing", "rows": "incoming"}

BACKGROUND_SHARE = 0.1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Generator:
    """The matrix L, whose columns sum to 0 and whose trace is −N, kept sparse.

    Probability flows from node j to another node i at the rate L[i, j] = `flow[j, i] + background[j]`.
    On an undirected network the process is reversible, with an equilibrium proportional to `mass`.
    """

    network: Network
    flow: sparse.csr_array
    background: Floats
    mass: Floats
    side: Side
    balanced: bool

    @property
    def node_count(self) -> int:
        return self.network.node_count

    @property
    def symmetric(self) -> bool:
        return not (self.network.directed or self.balanced)

    @cached_property
    def rates(self) -> Floats:
        """The rate at which probability leaves each node, −L[j, j]."""
        rates: Floats = self.flow.sum(axis=1) + (self.node_count - 1) * self.background
        return rates

    @cached_property
    def local(self) -> sparse.csr_array:
        """The sparse part of the transpose: Lᵀ = `local` + `background` 1ᵀ."""
        return sparse.csr_array(self.flow - sparse.diags_array(self.rates + self.background))

    @cached_property
    def strong_components(self) -> Indices:
        """Each node's set of mutually reachable nodes. Links only lead to equal or lower numbers."""
        labels: Indices = sparse.csgraph.connected_components(self.flow, connection="strong")[1]
        return labels

    @property
    def time_cap(self) -> float:
        """The largest a for which the series of exp(aL), cut after any term, is a Markov matrix."""
        fastest = self.rates.max()
        return float(1 / fastest) if fastest else np.inf

    def drift(self, values: Floats) -> Floats:
        """Lᵀ `values`, for one vector or for columns. Left eigenvectors of L are its eigenvectors."""
        result: Floats = self.local @ values
        if self.balanced:
            result += np.multiply.outer(self.background, values.sum(axis=0))
        return result

    def toarray(self) -> Floats:
        """L as a dense matrix."""
        count = self.node_count
        require_memory(16.0 * count**2, task="A dense generator", size=count, unit="nodes", power=2)
        dense: Floats = self.local.toarray().T + self.background
        return dense


def checked_side(side: Side) -> Side:
    """One of `SIDES`. They are also known by the sums of C that they use: "columns" and "rows"."""
    if side not in (*SIDES, *_SAME_SIDE):
        raise InputError(f"The side must be 'outgoing' or 'incoming', not {side!r}.")
    return _SAME_SIDE.get(side, side)


def link_counts(network: Network) -> Indices:
    """Each node's number of links, outgoing and incoming together."""
    incoming = np.bincount(network.indices, minlength=network.node_count) if network.directed else 0
    return np.asarray(network.degree + incoming, np.int32)


def analysed_form(graph: NetworkLike, *, direction: bool, weights: bool) -> Network:
    """The network without whichever of direction and weights is switched off."""
    network = as_network(graph).bare
    if not direction:
        network = network.undirected
    return network if weights else network.unweighted


def markov_generator(
    graph: NetworkLike,
    *,
    side: Side = "outgoing",
    balanced: bool = False,
    direction: bool = True,
    weights: bool = True,
) -> Generator:
    """A network as the generator L of a continuous Markov process.

    With C[i, j] the weight of the link from j to i, and c such that the trace of L is −N::

        L[i, j] = c C[i, j]  for i ≠ j,    L[j, j] = −c Σᵢ C[i, j]

    The paper's C is the transpose of this one, so its columns are the incoming side here.

    Parameters
    ----------
    graph
        A `Network`, a networkx graph or an adjacency matrix. Without links, L = 0.
    side
        "outgoing": probability follows the links. "incoming": it flows against them.
    balanced
        First link every pair weakly, by a tenth of the mean strength per node, and scale each node's
        outflow to 1.
    direction, weights
        Set either to False to ignore it.

    Returns
    -------
    Generator
        L in sparse form; `toarray()` gives the matrix.

    References
    ----------
    Johnson and Campbell, "Mathematical foundations of networks supporting cluster identification", KDIR 2014,
    277-285, section 1.6, which gives the recipe in words.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.markov.markov_generator(nx.DiGraph(["ab"])).toarray().tolist()
    [[-2.0, 0.0], [2.0, 0.0]]
    """
    side = checked_side(side)
    network = analysed_form(graph, direction=direction, weights=weights)
    count = network.node_count
    flow = network.matrix()
    if side == "incoming" and network.directed:
        flow = flow.T.tocsr()
    background, mass = np.zeros(count), np.ones(count)
    if flow.nnz:
        # Dividing by the largest weight first keeps the sum finite.
        values = flow.data / flow.data.max()
        values *= count / values.sum()
        flow = sparse.csr_array((values, flow.indices, flow.indptr), flow.shape)
        if balanced:
            mass = flow.sum(axis=1) + BACKGROUND_SHARE
            flow = rescaled(flow, 1 / mass)
            background = BACKGROUND_SHARE / (count - 1) / mass
    return Generator(
        network=network, flow=flow, background=background, mass=mass, side=side, balanced=balanced
    )
