"""The error rates of the collapse verdict under the other schemes, and on lists of networks.

python -m benchmarks.collapse_schemes [SCHEME ...] [--repeats N] [--nodes N ...]

Each case makes what `curve_collapse` takes, from a size and a random generator.
"""

import argparse
import math
from functools import partial

import networkx as nx
import numpy as np

import netloupe as nl
from benchmarks import collapse_models as models
from benchmarks.collapse import decided, passes, trials
from netloupe.schemes import SCHEMES, Options
from netloupe.structure.flowers import flower


def fractal_flower(nodes, random):
    u = int(random.choice([2, 3]))
    return flower(u, u, round(math.log(1.5 * nodes, 2 * u) + 0.3))


def pseudofractal(nodes, random):
    """Dorogovtsev, Goltsev and Mendes's web, which is the (1, 2)-flower."""
    return flower(1, 2, round(math.log(1.5 * nodes, 3)) + int(random.integers(2)))


def random_tree(nodes, random):
    return nx.random_labeled_tree(nodes, seed=models.seed_from(random))


def preferential_tree(nodes, random):
    return nx.barabasi_albert_graph(nodes, 1, seed=models.seed_from(random))


def triangular_lattice(nodes, random):
    rows = round(math.sqrt(nodes) * random.uniform(0.7, 1))
    return nx.triangular_lattice_graph(rows, 2 * nodes // rows)


def scale_free_s1(nodes, random):
    return _s1(nodes, random, gamma=random.uniform(2.2, 3), beta=random.choice([1.5, 2, 2.5, 3, 5])).network


def strongly_geometric_s1(nodes, random):
    return _s1(nodes, random, gamma=random.uniform(2.3, 3.5), beta=random.uniform(2.5, 6)).network


def _s1(nodes, random, **parameters):
    return nl.generate_s1(nodes, degree=random.uniform(6, 14), seed=models.seed_from(random), **parameters)


def under(scheme, *graphs):
    """The cases in which each model's networks get a scheme's default layers."""

    def case(model):
        def layers(nodes, random):
            return SCHEMES[scheme].layers(nl.as_network(model(nodes, random)), Options())

        layers.__name__ = model.__name__
        return layers

    return tuple(map(case, graphs))


def _uneven_runs(order, random):
    """Groups of nodes that follow each other in `order`, with 2 to 8 members on average."""
    groups = np.empty(len(order), int)
    groups[order] = np.cumsum(
        random.random(len(order)) < 1 / random.integers(2, 1 + min(8, len(order) // 60))
    )
    return groups.tolist()


def sectors(nodes, random):
    truth = _s1(nodes, random, gamma=random.uniform(2.2, 4), beta=random.uniform(2, 5))
    return nl.layers_from(truth.network, _uneven_runs(np.argsort(truth.theta), random))


def random_groups(nodes, random):
    return nl.layers_from(scale_free_s1(nodes, random), _uneven_runs(random.permutation(nodes), random))


def groups_by_degree(nodes, random):
    network = scale_free_s1(nodes, random)
    return nl.layers_from(network, _uneven_runs(np.argsort(network.degree), random))


def communities_of(*graphs):
    """The cases in which the groups are each model's own small communities, as a user might find them."""

    def case(model):
        def layers(nodes, random):
            graph = model(nodes, random)
            found = nx.community.louvain_communities(
                graph, resolution=nodes / 60, seed=models.seed_from(random)
            )
            return nl.layers_from(graph, found)

        layers.__name__ = model.__name__
        return layers

    return tuple(map(case, graphs))


def _s1_series(nodes, random, *changes):
    shared = {
        "gamma": random.uniform(2.3, 4),
        "beta": random.uniform(1.8, 5),
        "degree": random.uniform(6, 14),
    }
    return [
        nl.generate_s1(
            round(nodes * random.uniform(0.5, 2)), seed=models.seed_from(random), **shared | change
        ).network
        for change in changes
    ]


def one_s1_model(nodes, random):
    return _s1_series(nodes, random, {}, {}, {})


def growing_network(nodes, random):
    graph = nx.powerlaw_cluster_graph(
        2 * nodes, int(random.integers(2, 6)), random.uniform(0.5, 1), models.seed_from(random)
    )
    return [graph.subgraph(range(size)) for size in (nodes // 2, nodes, 2 * nodes)]


def points_in_a_square(nodes, random):
    degree = random.uniform(8, 16)
    return [
        nx.random_geometric_graph(size, math.sqrt(degree / size / math.pi), seed=models.seed_from(random))
        for size in (nodes // 2, nodes, 2 * nodes)
    ]


def other_beta(nodes, random):
    return _s1_series(nodes, random, {"beta": 4}, {"beta": 4}, {"beta": 1.4})


def other_gamma(nodes, random):
    return _s1_series(nodes, random, {"gamma": 2.2}, {"gamma": 2.2}, {"gamma": 6})


def one_rewired(nodes, random):
    first, second, third = one_s1_model(nodes, random)
    return [first, second, nl.structure.rewired(third)]


def all_rewired(nodes, random):
    return list(map(nl.structure.rewired, one_s1_model(nodes, random)))


def random_graphs(nodes, random):
    return [
        nx.gnm_random_graph(size, 4 * size, seed=models.seed_from(random)) for size in (nodes, nodes, nodes)
    ]


def unrelated_models(nodes, random):
    return [model(nodes, random) for model in random.choice(models.CALIBRATION, 3, replace=False)]


def by_models(cases_of, positives, undecided, negatives=()):
    """A scheme's cases. The `undecided` models are counted apart, since a pass may be right for them."""
    calibration, held_out = (
        [model for model in group if model not in undecided]
        for group in ((*models.UNSTRUCTURED, *models.CALIBRATION), models.HELD_OUT)
    )
    return positives, (*negatives, *cases_of(*calibration)), cases_of(*held_out), cases_of(*undecided)


def by_default_layers(scheme, positives, undecided=models.NESTED):
    return by_models(partial(under, scheme), under(scheme, *positives), undecided)


TREES = (random_tree, preferential_tree)
# For each scheme: cases that should pass, cases that set the limits and should not, held-out ones that should
# not, and those with no known answer.
CASES = {
    "groups": by_models(communities_of, (sectors,), models.NESTED, (random_groups, groups_by_degree)),
    # In a growing network the best linked nodes are the oldest, so thresholding does give back its own past.
    "degree": by_default_layers("degree", (scale_free_s1, pseudofractal), models.GROWN),
    "boxes": by_default_layers("boxes", (fractal_flower, *TREES, triangular_lattice, pseudofractal)),
    "laplacian": by_default_layers("laplacian", (fractal_flower, *TREES, triangular_lattice)),
    "spectral": by_default_layers(
        "spectral", (*TREES, triangular_lattice, pseudofractal, strongly_geometric_s1)
    ),
    "snapshots": (
        (one_s1_model, growing_network, points_in_a_square),
        (other_beta, other_gamma, one_rewired, all_rewired, random_graphs),
        (unrelated_models,),
        (),
    ),
}


def rates(scheme, nodes, repeats):
    positives, *others = CASES[scheme]
    for case in positives:
        results = [decided(*trial) for trial in trials(case, nodes, 4 * repeats)]
        passes(f"{scheme}, {nodes:,} nodes: {case.__name__}", results)
    few = {"at_most": 3 if nodes >= 1000 else 15}
    goals = {"calibration negatives": few, "held-out negatives": few, "grown networks": {}}
    for (name, goal), cases in zip(goals.items(), others, strict=True):
        if cases:
            count = repeats * max(20 // len(cases), 1)
            results = [
                decided(*trial, name=case.__name__) for case in cases for trial in trials(case, nodes, count)
            ]
            passes(f"{scheme}, {nodes:,} nodes: {name}", results, **goal)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schemes", nargs="*", default=list(CASES))
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--nodes", type=int, nargs="+", default=[300, 1000])
    options = parser.parse_args()
    for scheme in options.schemes:
        for nodes in options.nodes:
            rates(scheme, nodes, options.repeats)


if __name__ == "__main__":
    main()
