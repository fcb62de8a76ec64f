"""Clusters, and clusters within clusters, from the slow modes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart, Extent, Table
from netloupe.charts.colouring import Colouring
from netloupe.charts.method import charted
from netloupe.charts.palette import GREY
from netloupe.core.arrays import Array, Floats, Indices
from netloupe.core.errors import InputError
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, reporting, stage
from netloupe.core.result import Result
from netloupe.markov.clusters import drawing
from netloupe.markov.clusters.from_modes import is_dense, shade_into_each_other
from netloupe.markov.clusters.grouping import checked_cluster_count, grouping_of, main_nodes, main_part
from netloupe.markov.clusters.levels import Finding
from netloupe.markov.clusters.nesting import dendrogram
from netloupe.markov.generator import Side, analysed_form, link_counts
from netloupe.markov.modes.slow_modes import MODES, Modes, markov_modes
from netloupe.markov.naming import LayerNodes, counted, shortened

NAME_LENGTH = 20
_WHY_NONE = {
    "random": "their links are no more grouped than those of a random network with the same degrees",
    "uniform": "as in a lattice, boundaries could be drawn anywhere equally well",
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Clusters(Result):
    """`labels` numbers each node's cluster from 0 to `k` − 1, the largest first.

    Small components are kept apart: each has a label of its own, from `k` on, and NaN in the `modes`.
    Without clusters, `k` is 1 and `finding` says why. `suggested` holds the number of clusters at each level
    that was found, `k` first; it is empty if `k` was given, or there are no clusters.

    The dendrogram is `order` and `cuts`: cutting that order of the nodes at the first j − 1 `cuts` gives j
    groups, and j = `k` gives these clusters. The small components come last in `order`.
    """

    modes: Modes
    labels: Indices
    k: int
    finding: Finding
    suggested: tuple[int, ...]
    order: Indices
    cuts: Indices
    names: tuple[str, ...]
    colours: tuple[str, ...]
    seed: int
    notes: tuple[str, ...]
    named_nodes: LayerNodes | None = None

    @property
    def nodes(self) -> LayerNodes:
        """What the charts call the nodes."""
        return self.named_nodes or LayerNodes(self.network)

    @property
    def network(self) -> Network:
        return self.modes.network

    @property
    def decay(self) -> Floats:
        return self.modes.decay

    @property
    def communities(self) -> list[set[Hashable]]:
        """Each cluster's node names, then each small component's."""
        names = self.network.names[np.argsort(self.labels, kind="stable")].to_numpy()
        return [set(some.tolist()) for some in np.split(names, np.cumsum(np.bincount(self.labels))[:-1])]

    @property
    def node_colours(self) -> Array:
        """Each node's cluster's colour; grey in small components."""
        return np.array([*self.colours, GREY])[np.minimum(self.labels, self.k)]

    @property
    def sentence(self) -> str:
        size = counted(int((self.labels < self.k).sum()), self.nodes.noun)
        if self.finding != "clusters":
            found = f"No clusters among these {size}: {_WHY_NONE[self.finding]}."
            found += " Choose a number of clusters to see the best split anyway."
        else:
            found = f"{size} in {counted(self.k, 'cluster')}."
        if others := sorted(self.suggested[1:]):
            found += f" They also group clearly into {' or '.join(map(str, others))}."
        # What concerns only the modes is said with them.
        return " ".join([found, *(note for note in self.notes if note not in self.modes.notes)])

    def members(self, cluster: int) -> Indices:
        """The positions of a cluster's nodes, those with most links first."""
        if not 0 <= cluster <= self.labels.max():
            raise InputError(f"There is no cluster {cluster}: the clusters are 0 to {self.k - 1}.")
        nodes = np.flatnonzero(self.labels == cluster).astype(np.int32)
        return nodes[np.argsort(-link_counts(self.network)[nodes], kind="stable")]

    def leaders(self, count: int) -> list[Array]:
        """The first `count` `members` of every cluster."""
        order = np.lexsort((-link_counts(self.network), self.labels))
        return [
            group[:count] for group in np.split(order, np.cumsum(np.bincount(self.labels)[: self.k]))[:-1]
        ]

    def level(self, groups: int) -> Indices:
        """Each node's group where the dendrogram has this many. Finer levels nest inside coarser ones."""
        if not 1 <= groups <= len(self.cuts) + 1:
            raise InputError(f"The dendrogram has 1 to {len(self.cuts) + 1} groups, not {groups}.")
        main, labels = self.labels < self.k, self.labels + (groups - self.k)
        rows = np.arange(main.sum())
        labels[self.order[rows]] = np.searchsorted(np.sort(self.cuts[: groups - 1]), rows, "right")
        labels[main] = _largest_first(labels[main])
        return labels

    def inside(self, cluster: int, k: int | None = None) -> "Clusters":
        """One cluster's nodes and the links among them, clustered afresh. Call it again to go further in."""
        members = np.sort(self.members(cluster))
        part = self.network.subnetwork(members)
        found = markov_clusters(part, k, side=self.modes.side, balanced=self.modes.balanced, seed=self.seed)
        return found.named_after(self.nodes.part(members))

    def renamed(self, names: Mapping[int, str]) -> Self:
        """With other names for some clusters, by their numbers."""
        return replace(self, names=self._changed(self.names, names))

    def recoloured(self, colours: Mapping[int, str]) -> Self:
        """With other colours, such as "#0072b2", for some clusters."""
        return replace(self, colours=self._changed(self.colours, colours))

    def named_after(self, nodes: LayerNodes) -> Self:
        """With these labels for the nodes. A cluster is named after its two best linked members, or after
        what most of its members share, as in "Brazil: São Paulo"."""
        # A supernode's label names several nodes already.
        leaders = self.leaders(2 if nodes.noun == "node" else 1)
        labels, names = iter(nodes.labels(np.concatenate(leaders))), []
        for some, shared in zip(leaders, nodes.shared_values(self.labels, self.k), strict=True):
            own = [shortened(next(labels), NAME_LENGTH) for _ in some]
            names.append(f"{shortened(shared, NAME_LENGTH)}: {own[0]}" if shared else ", ".join(own))
        return replace(self, names=tuple(names), named_nodes=nodes)

    def to_frame(self) -> pd.DataFrame:
        """The nodes in the dendrogram's order."""
        labels = self.labels[self.order]
        names = np.array([*self.names, drawing.APART], object)[np.minimum(labels, self.k)]
        return pd.DataFrame(
            {"node": self.network.names[self.order], "cluster": labels, "cluster_name": names}
        )

    @charted(
        "markov",
        "Slow eigenvectors",
        guide="Imagine probability spreading along the links. It evens out quickly inside a cluster and "
        "slowly between clusters, so the patterns that fade last reveal them. Each column is one such "
        "pattern (an eigenvector), and each row is a node or the mean of several. Nodes with the same "
        "stripes belong together. On the left are the clusters, and the tree that nests them.",
    )
    def chart(self, *, strip: Colouring | None = None, view: drawing.HeatmapView | None = None) -> Chart:
        """`strip`, such as `Study.colouring("country")`, is drawn beside the clusters' own colours."""
        return drawing.heatmap(self, strip, view or drawing.HeatmapView())

    @charted(
        "connection-matrix",
        "Connection matrix",
        guide="Each dot is a link, with the nodes in the heatmap's order. Clusters show as dense squares "
        "along the diagonal. Where nodes outnumber cells, a cell adds up several links.",
    )
    def matrix_chart(self, *, window: Extent | None = None) -> Chart:
        return drawing.connection_matrix(self, window)

    @charted(
        "markov-clusters",
        "Clusters",
        guide="Each cluster with its size. Until renamed, it is called after what it holds.",
    )
    def clusters_table(self) -> Table:
        """One row for each cluster, in the order of their numbers."""
        nodes, sizes = self.nodes, np.bincount(self.labels)[: self.k]
        frame = pd.DataFrame({"cluster": range(self.k), "name": self.names, "size": sizes})
        sentence = f"The largest holds {sizes[0] / len(self.labels):.0%} of the {nodes.noun}s."
        return Table(title="Clusters", sentence=sentence, table=frame)

    def members_table(self, cluster: int) -> Table:
        """Its index holds the nodes' positions."""
        nodes, network, members = self.nodes, self.network, self.members(cluster)
        links, outgoing = link_counts(network)[members], network.degree[members]
        frame = pd.DataFrame({nodes.noun: nodes.labels(members), "links": links}, members)
        if network.directed:
            frame = frame.assign(**{"out": outgoing, "in": links - outgoing})
        name = self.names[cluster] if cluster < self.k else "a small component"
        sentence = f"{len(members):,} of {counted(len(self.labels), nodes.noun)}."
        return Table(title=f"Members of {name}", sentence=sentence, table=frame)

    def _changed(self, values: tuple[str, ...], changes: Mapping[int, str]) -> tuple[str, ...]:
        if unknown := [cluster for cluster in changes if cluster not in range(self.k)]:
            raise InputError(f"There is no cluster {unknown[0]!r}: the clusters are 0 to {self.k - 1}.")
        return tuple(str(changes.get(cluster, value)) for cluster, value in enumerate(values))


@reporting
def markov_clusters(
    graph: NetworkLike,
    k: int | None = None,
    *,
    side: Side = "outgoing",
    balanced: bool = True,
    direction: bool = True,
    weights: bool = True,
    seed: int = 0,
    progress: Progress | None = None,
) -> Clusters:
    """Groups of nodes that probability is slow to leave.

    k-means groups the nodes by their entries in the `k` slowest modes. Single nodes then move to the
    neighbouring cluster that raises the Markov stability at time t, which to first order is::

        Σ_clusters (share of the weight inside) − (share of the strength)² / t

    Without `k`, the stability is maximised at a range of times too. Of all these partitions, the one that
    describes the links most briefly is kept, unless a random network or a lattice would give as good a one.

    Parameters
    ----------
    graph, side, balanced, direction, weights, progress
        As in `markov_modes`.
    k
        The number of clusters, up to 200, not counting small components. Only `k` modes are then found, so
        the dendrogram ends at the clusters.
    seed
        Starts every random draw.

    Returns
    -------
    Clusters
        `labels`, `communities`, the levels in `suggested`, and `inside` to go into a cluster.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.3. Delvenne, Yaliraki and Barahona, "Stability of graph
    communities across time scales", PNAS 107, 12755 (2010).

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.markov_clusters(nx.barbell_graph(5, 0)).labels.tolist()
    [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
    """
    loaded = as_network(graph)
    network = analysed_form(loaded, direction=direction, weights=weights)
    k = checked_cluster_count(k, network)
    with stage(0, 0.6):
        modes = markov_modes(main_part(network, k), k or MODES, side=side, balanced=balanced)
    with stage(0.6, 1):
        return clusters_of(network, modes, k, seed=seed).named_after(LayerNodes(loaded))


@reporting
def clusters_from_modes(
    modes: Modes, k: int | None = None, *, seed: int = 0, progress: Progress | None = None
) -> Clusters:
    """`markov_clusters` from modes that are already computed.

    Below the clusters, the dendrogram halves them until there is one group for each mode.

    Parameters
    ----------
    modes
        At least `k` of them. If the network has small components, they are computed again without those.
    k, seed, progress
        As in `markov_clusters`.

    Returns
    -------
    Clusters

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.3.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> modes = nl.markov.markov_modes(nx.ring_of_cliques(4, 5))
    >>> len(set(nl.markov.clusters_from_modes(modes, 2).level(4)))
    4
    """
    network = modes.network
    k = checked_cluster_count(k, network)
    if (main := main_part(network, k)) is not network:
        with stage(0, 0):
            modes = markov_modes(main, len(modes), side=modes.side, balanced=modes.balanced)
    return clusters_of(network, modes, k, seed=seed).named_after(LayerNodes(network))


def clusters_of(network: Network, modes: Modes, k: int | None, *, seed: int = 0) -> Clusters:
    """The clusters of a network, from the modes of its `main_part`. `named_after` gives them names."""
    with stage(0, 0.9):
        grouping = grouping_of(modes, k, seed)
    with stage(0.9, 1):
        order, cuts = dendrogram(modes, grouping.levels)
    main = main_nodes(network, k)
    apart = np.setdiff1d(np.arange(network.node_count), main, assume_unique=True)
    counts = [int(level.max()) + 1 for level in grouping.levels]
    count = counts.pop(grouping.chosen)
    labels = np.empty(network.node_count, np.int32)
    labels[main] = _largest_first(grouping.levels[grouping.chosen])
    labels[apart] = count + _largest_first(network.components[apart])
    notes = [*modes.notes, *_cautions(modes, grouping.levels[grouping.chosen], asked=bool(k))]
    if not grouping.firm:
        notes.insert(0, "Their boundaries are loose: another search would move many of them.")
    if len(apart):
        components = counted(labels.max() + 1 - count, "small component")
        notes.insert(0, f"Kept apart: {components}, with {counted(len(apart), 'node')}.")
        vectors = np.full((network.node_count, len(modes)), np.nan, modes.vectors.dtype)
        vectors[main] = modes.vectors
        modes = replace(modes, network=network, vectors=vectors)
    return Clusters(
        modes=modes,
        labels=labels,
        k=count,
        finding=grouping.finding,
        suggested=() if k or count == 1 else (count, *counts),
        order=np.r_[main[order], apart[np.argsort(labels[apart], kind="stable")]].astype(np.int32),
        cuts=cuts,
        names=(),
        colours=drawing.cluster_colours(count),
        seed=seed,
        notes=tuple(notes),
    )


def _cautions(modes: Modes, labels: Indices, *, asked: bool) -> list[str]:
    k, decay = int(labels.max()) + 1, modes.decay
    if asked and 1 < k < len(modes) and np.isclose(decay[k], decay[k - 1], rtol=1e-9, atol=0):
        return [f"Modes {k - 1} and {k} decay equally fast, so other sets of {k} clusters are as good."]
    similarities = modes.network.weighted and is_dense(modes.network)
    if similarities and 1 < k <= min(len(modes), MODES) and shade_into_each_other(modes, labels):
        return ["The clusters shade into each other, so read them as regions of a continuum."]
    return []


def _largest_first(labels: Indices) -> Indices:
    _, first, inverse, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes))).astype(np.int32)[inverse]
