"""The schemes' speed beside plain methods and a peer, their memory, and the dimensions' calibration.

python -m benchmarks.schemes heat|supernodes|growth [--nodes 5000] [--network power]
python -m benchmarks.schemes boxes PATH_TO_PeterTKovacs/boxes
python -m benchmarks.schemes dimensions [--seed 0]
python -m benchmarks.schemes large WORK [--nodes 1000000]
"""

import argparse
import importlib
import sys
from math import log
from pathlib import Path

import networkx as nx
import numpy as np
from scipy import linalg
from scipy.sparse import csgraph

import netloupe as nl
from benchmarks.harness import REFERENCE_DATA, peak_gigabytes, target, timed
from netloupe import schemes
from netloupe.core.threads import one_blas_thread
from netloupe.structure.flowers import flower


def reference(name):
    ends = np.loadtxt(REFERENCE_DATA / "geometry" / "networks" / f"{name}.edges", dtype=int)
    return nl.Network.from_links(ends[:, 0], ends[:, 1], names=int(ends.max()) + 1).core


def ratio(name, ours, theirs, at_least):
    target(name, theirs.cpu / ours.cpu, at_least=at_least, detail=f"{ours.cpu:.3g} s for {theirs.cpu:.3g} s")


MODELS = {
    "s1": lambda nodes: nl.generate_s1(nodes).network,
    "scale-free": lambda nodes: nx.barabasi_albert_graph(nodes, 3, seed=0),
    "small-world": lambda nodes: nx.watts_strogatz_graph(nodes, 6, 0.1, seed=0),
    "tree": lambda nodes: nx.barabasi_albert_graph(nodes, 1, seed=0),
    "ring": nx.cycle_graph,
    "torus": lambda nodes: nx.grid_graph([round(nodes ** (1 / 3))] * 3, periodic=True),
}


def with_laplacian(nodes, name):
    network = nl.as_network(MODELS[name](nodes)).core if name in MODELS else reference(name)
    return f"{name}, {network.node_count:,}", network, csgraph.laplacian(network.matrix().toarray())


def heat(nodes, network):
    name, network, dense = with_laplacian(nodes, network)
    ours = timed(lambda: schemes.specific_heat(network), 3)
    theirs = timed(lambda: np.linalg.eigvalsh(dense))
    detail = f"{ours.wall:.3g} s for {theirs.wall:.3g} s"
    target(f"C(τ), {name}: in wall time on every core", theirs.wall / ours.wall, at_least=20, detail=detail)
    # Between products BLAS's other threads spin, which would count as CPU time.
    with one_blas_thread():
        ours = timed(lambda: schemes.specific_heat(network), 3)
        theirs = timed(lambda: np.linalg.eigvalsh(dense))
    tau, values = ours.value.tau, theirs.value
    p = np.exp(-np.outer(tau, values))
    p /= p.sum(axis=1, keepdims=True)
    error = np.abs(ours.value.heat - tau**2 * (p @ values**2 - (p @ values) ** 2)).max()
    ratio(f"C(τ), {name}: speed-up over dense eigenvalues", ours, theirs, 20)
    target(f"C(τ), {name}: largest error", error, at_most=0.02)


def supernodes(nodes, network):
    name, network, dense = with_laplacian(nodes, network)

    def dense_supernodes():
        kernel = linalg.expm(-2 * dense)
        return csgraph.connected_components(kernel >= np.minimum.outer(*[kernel.diagonal()] * 2))[0]

    ours, theirs = timed(lambda: schemes.laplacian_layers(network, 2), 2), timed(dense_supernodes)
    ratio(f"Supernodes at τ = 2, {name}: speed-up over expm", ours, theirs, 10)
    target(
        f"Supernodes, {name}: difference in number", abs(ours.value[1].node_count - theirs.value), at_most=0
    )


def boxes(peer_path):
    sys.path.insert(0, str(peer_path))
    memb, peer_network = (getattr(importlib.import_module(f"boxes.{n}"), n) for n in ("memb", "network"))
    roads = reference("minnesota_roads")
    ours = timed(lambda: schemes.box_counts(roads), 3)

    def peer():
        # One table of distances serves every radius, which is the peer's best case.
        shared = peer_network(nx.from_scipy_sparse_array(roads.matrix()))
        return [memb(shared, radius, boxing=True) for radius in ours.value.radius.tolist()]

    theirs = timed(peer)
    ratio("Box counts at all radii, Minnesota roads: speed-up", ours, theirs, 100)
    difference = np.abs(ours.value.boxes - theirs.value)
    worst = (np.maximum(difference - 1, 0) / theirs.value).max()
    target("Box counts: largest relative difference beyond one box", worst, at_most=0.02)
    target("Box counts: difference, summed over radii", difference.sum() / sum(theirs.value), at_most=0.02)


def growth(nodes):
    """The baseline only visits all pairs to inflate, a row at a time in NumPy; ours does the whole job."""
    original = nl.generate_s1(nodes)
    ours = timed(lambda: nl.grow(original, 4 * nodes), 2)

    def all_pairs():
        random = np.random.default_rng(0)
        for layer in ours.value.embeddings[1:]:
            everyone = np.arange(layer.network.node_count)
            for node in everyone[1:]:
                np.flatnonzero(random.random(node) < layer.link_probability(node, everyone[:node]))

    ratio(f"Growth from {nodes:,} to {4 * nodes:,}: speed-up over all pairs", ours, timed(all_pairs), 10)
    drift = abs(ours.value.network.mean_degree / original.network.mean_degree - 1)
    target("Growth: relative change of ⟨k⟩", drift, at_most=0.05)


def known_dimensions(seed):
    """Name, network, spectral and box dimension. None means that there is none, and NaN that any will do."""
    for size in 40, 150, 700, 5000:
        yield f"Ring {size}", nx.cycle_graph(size), 1, 1
    yield "Path 800", nx.path_graph(800), 1, 1
    for sides in (
        (12, 12),
        (20, 20),
        (28, 28),
        (45, 45),
        (40, 70),
        (100, 100),
        (10,) * 3,
        (16,) * 3,
        (24,) * 3,
    ):
        yield f"Torus {sides}", nx.grid_graph(sides, periodic=True), len(sides), len(sides)
    yield "Grid (60, 60)", nx.grid_graph((60, 60)), 2, 2
    for u, v, generations in (
        (2, 2, range(4, 8)),
        (2, 3, (4, 5, 6)),
        (3, 3, (3, 4, 5)),
        (2, 4, (4, 5)),
        (3, 4, (4, 5)),
        (4, 4, (4,)),
    ):
        for generation in generations:
            dimensions = 2 * log(u + v) / log(u * v), log(u + v) / log(u)
            yield f"Flower {u, v, generation}", flower(u, v, generation), *dimensions
    yield "Flower (1, 3, 6)", flower(1, 3, 6), 2 * log(4) / log(3), None
    yield "Preferential tree", nx.barabasi_albert_graph(3000, 1, seed=seed), 2, None
    yield "Ternary tree", nx.balanced_tree(3, 7), np.nan, None
    yield "Uniform random tree", nx.random_labeled_tree(2000, seed=seed), 4 / 3, 2
    for size in 300, 800, 1500, 3000:
        for k, p in (4, 0.02), (4, 0.05), (10, 0.05), (6, 0.1), (8, 0.1), (4, 0.3):
            yield f"Small world {size, k, p}", nx.watts_strogatz_graph(size, k, p, seed=seed), None, None
        for k in 2, 4:
            yield f"Random {size, k}", nx.gnm_random_graph(size, size * k // 2, seed=seed), None, None
        yield f"Scale-free {size}", nx.barabasi_albert_graph(size, 2, seed=seed), None, None
    yield "Clique", nx.complete_graph(50), None, None


def dimensions(seed):
    for name, graph, *truths in known_dimensions(seed):
        cells = []
        for measure, truth in zip((schemes.specific_heat, schemes.box_counts), truths, strict=True):
            found = measure(graph).dimension.value
            wrong = found is not None and (truth is None or abs(found / truth - 1) > 0.1)
            cells.append(f"{found or np.nan:5.2f} for {truth or np.nan:4.2f} {'WRONG' if wrong else '':5}")
        print(f"{name:<32}", *cells, flush=True)


def large(work, nodes):
    """One piece of work in each process, so that the peak memory is its own."""
    truth = nl.generate_s1(nodes // 4 if work == "growth" else nodes)
    network, sector = truth.network, (truth.theta * nodes / 60).astype(int)

    def weights():
        first, second, _ = network.links()
        weighted = nl.Network.from_links(first, second, 1 + (first + second) % 9, names=nodes)
        return schemes.weight_curves(weighted, nl.renormalize(truth))

    works = {
        "heat": lambda: schemes.specific_heat(network),
        "groups": lambda: schemes.layers_from(network, sector, sector // 100),
        "degree": lambda: schemes.degree_layers(network),
        "weights": weights,
        "growth": lambda: nl.grow(truth, nodes),
        "laplacian": lambda: schemes.laplacian_layers(network),
        "boxes": lambda: schemes.box_counts(network),
        "spectral": lambda: nl.Study(network, scheme="spectral").layers(),
        "comparison": lambda: schemes.compare_schemes(truth),
    }
    seconds = timed(works[work]).cpu
    target(f"{work}, {nodes:,} nodes: peak GB", peak_gigabytes(), at_most=6, detail=f"{seconds:.3g} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)

    def command(function, nodes=None):
        own = commands.add_parser(function.__name__)
        own.set_defaults(function=function)
        if nodes:
            own.add_argument("--nodes", type=int, default=nodes)
        return own

    for function in heat, supernodes:
        command(function, 5000).add_argument(
            "--network", default="s1", help=f"{', '.join(MODELS)}, or a reference network."
        )
    command(growth, 5000)
    command(boxes).add_argument("peer_path", type=Path, help="A checkout of PeterTKovacs/boxes.")
    command(dimensions).add_argument("--seed", type=int, default=0)
    works = ["heat", "groups", "degree", "weights", "growth", "laplacian", "boxes", "spectral", "comparison"]
    command(large, 1_000_000).add_argument("work", choices=works)
    options = vars(parser.parse_args())
    options.pop("function")(**options)


if __name__ == "__main__":
    main()
