"""Which scheme suits a network: each one shrinks it to the same size, and what it keeps is measured."""

from collections.abc import Iterable

import numpy as np

from netloupe import geometry
from netloupe.core.arrays import Floats
from netloupe.core.checks import checked_count
from netloupe.core.errors import NotConverged, TooLarge, Undefined
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, part, reporting, stage
from netloupe.geometry.model import Embedding
from netloupe.schemes.groups import GROUPS, Partition, groupings
from netloupe.schemes.registry import SCHEMES, scheme_named
from netloupe.schemes.scheme import Grouping, Options, Scheme, connected_part
from netloupe.schemes.scorecard import SchemeComparison, Score
from netloupe.structure.clustering import mean_clustering
from netloupe.structure.communities.partitions import louvain_communities
from netloupe.structure.curves.comparable import FEWEST_NODES
from netloupe.structure.curves.degree_curves import CURVE_NAMES, degree_curves
from netloupe.structure.curves.distances import comparable_depth, curve_distance
from netloupe.structure.eigen import laplacian_eigenpairs
from netloupe.structure.nulls import rewired

SHRINKAGE = 4
SLOW_MODES = 9
# The original's excess clustering must be this large, and this many times the noise of a mean over nodes.
LEAST_EXCESS, EXCESS_OVER_NOISE = 0.02, 1.5
# Random links have a modularity too, so the original's must exceed a rewired copy's by this much.
LEAST_EXCESS_MODULARITY = 0.05


@reporting
def compare_schemes(
    graph: NetworkLike | Embedding,
    *,
    nodes: int | None = None,
    groups: Partition | None = None,
    schemes: Iterable[str] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> SchemeComparison:
    """Shrink the largest component to one size by every scheme, and measure what each keeps.

    Parameters
    ----------
    graph
        The network, or an `Embedding` of it, which saves fitting one. Direction and weights are ignored.
    nodes
        The size. By default a quarter of the network's, or the number of `groups` if that is 30 or more.
    groups
        A partition of your own, in any form that `layers_from` takes, to compare with the rest.
    schemes
        The names of the schemes to compare; all by default.
    seed
        Starts every random draw.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    SchemeComparison
        For each scheme: the mean distance of the three rescaled curves, the shares kept of the excess
        clustering and of the modularity, the mean relative error of the nine lowest non-zero Laplacian
        eigenvalues, and the largest supernode's share of the nodes.

    References
    ----------
    The comparison is netloupe's own. Each scheme's function names its source.

    Examples
    --------
    >>> import netloupe as nl
    >>> compare_schemes(nl.generate_s1(400), schemes=["geometry", "boxes"]).to_frame()["scheme"].tolist()
    ['geometry', 'boxes']
    """
    embedding = graph if isinstance(graph, Embedding) else None
    network = (graph.network if isinstance(graph, Embedding) else as_network(graph)).as_loaded
    own = groupings(network, [] if groups is None else [groups])
    names = None if schemes is None else (schemes,) if isinstance(schemes, str) else tuple(schemes)
    return compared(network, Options(seed=seed, groups=own, embedding=embedding), nodes, names)


def compared(
    loaded: Network, options: Options, nodes: int | None, names: tuple[str, ...] | None
) -> SchemeComparison:
    """`options.groups` are partitions of `loaded`. With an embedding, its network is the one compared."""
    chosen = [scheme_named(name) for name in dict.fromkeys(names or SCHEMES)]
    chosen = [scheme for scheme in chosen if names or options.groups or scheme.needs != "groups"]
    network, options = _common_network(loaded, options)
    if network.node_count < 2 * FEWEST_NODES:
        raise Undefined(f"A comparison needs {2 * FEWEST_NODES} connected nodes, not {network.node_count}.")
    if nodes is None:
        nodes = _default_size(network, options)
    nodes = checked_count(nodes, "nodes to compare at", least=2, most=network.node_count - 1)
    with part(0, len(chosen) + 1):
        judge = _Original(network, options.seed)
    scores, absent = [], {}
    for done, scheme in enumerate(chosen, 1):
        with part(done, len(chosen) + 1):
            try:
                scores.append(judge.score(scheme, scheme.at_size(network, nodes, options)))
            except (Undefined, TooLarge, NotConverged) as reason:
                absent[scheme.name] = str(reason)
    if not scores:
        raise Undefined(f"No scheme reaches {nodes:,} nodes. {' '.join(absent.values())}")
    return SchemeComparison(
        nodes=nodes,
        original_nodes=network.node_count,
        scores=tuple(scores),
        absent=absent,
        left_out=network.left_out,
        seed=options.seed,
    )


def _default_size(network: Network, options: Options) -> int:
    """That of the first groups whose number allows the measures, since only they can't be resized."""
    sizes = [layer.node_count for layer in GROUPS.layers(network, options).layers] if options.groups else []
    usual = max(network.node_count // SHRINKAGE, FEWEST_NODES)
    return next((size for size in sizes if FEWEST_NODES <= size < network.node_count), usual)


def _common_network(loaded: Network, options: Options) -> tuple[Network, Options]:
    """One connected, unweighted network for all schemes, with the groups and coordinates of its nodes."""
    embedding = options.embedding
    network = connected_part(embedding.network if embedding else loaded).unweighted
    if embedding:
        embedding = geometry.placed_on(embedding, network)
        network = embedding.network
    position, groups = loaded.names.get_indexer(network.names), []
    for grouping in options.groups:
        group = grouping.group[position]
        present = np.unique(group[group >= 0])
        renumbered = np.where(group < 0, -1, np.searchsorted(present, group)).astype(np.int32)
        groups.append(Grouping(title=grouping.title, group=renumbered, names=grouping.names[present]))
    return network, Options(r=options.r, seed=options.seed, groups=tuple(groups), embedding=embedding)


class _Original:
    """Holds the original's measures, and sets a layer's beside them."""

    def __init__(self, network: Network, seed: int) -> None:
        self.seed = seed
        self.curves = degree_curves(network)
        null = rewired(network, seed=seed)
        own, by_chance = (louvain_communities(each, seed=seed).modularity for each in (network, null))
        self.modularity = own if own - by_chance >= LEAST_EXCESS_MODULARITY else np.nan
        self.eigenvalues = laplacian_eigenpairs(network, SLOW_MODES, tolerance=0.01).values
        excess = mean_clustering(network) - mean_clustering(null)
        least = max(LEAST_EXCESS, EXCESS_OVER_NOISE / np.sqrt(network.node_count))
        self.excess = excess if excess >= least else np.nan

    def score(self, scheme: Scheme, layers: Hierarchy) -> Score:
        layer, supernode = layers[1].simple, layers.membership[1]
        if not layer.link_count:
            raise Undefined("It leaves no links.")
        sizes = np.bincount(supernode[supernode >= 0]).astype(np.float64)
        with stage(1, 1):
            curves, modularity = degree_curves(layer), louvain_communities(layer, seed=self.seed).modularity
            distances = [curve_distance(self.curves, curves, name) for name in CURVE_NAMES]
            excess = mean_clustering(layer) - mean_clustering(rewired(layer, seed=self.seed))
            comparable = comparable_depth(layers.layers) == 1
            return Score(
                scheme=scheme.name,
                nodes=layer.node_count,
                curve_distance=float(np.mean(distances)) if comparable else np.nan,
                clustering_kept=excess / self.excess,
                modularity_kept=modularity / self.modularity,
                eigenvalue_error=self._eigenvalue_error(layers[1], sizes) if scheme.merges else np.nan,
                largest_share=float(sizes.max() / len(supernode)) if scheme.merges else np.nan,
            )

    def _eigenvalue_error(self, layer: Network, sizes: Floats) -> float:
        """Links weigh as many as they merge, and a supernode holds as much heat as its members."""
        values = laplacian_eigenpairs(layer, SLOW_MODES, mass=sizes, tolerance=0.01).values
        return float(np.mean(np.abs(values / self.eigenvalues[: len(values)] - 1)))
