"""The collapse verdict's error rates, stability and cost, and the speed of the flow's measures.

python -m benchmarks.collapse [--s1 [REPEATS]] [--false [REPEATS]] [--stability [EVERY]]
                              [--cost] [--six] [--large]
"""

import argparse
import contextlib
import math
import zlib
from collections import Counter
from functools import partial

import networkx as nx
import numpy as np

import netloupe as nl
from benchmarks import collapse_models as models
from benchmarks.harness import REFERENCE_DATA, peak_gigabytes, target, timed
from netloupe import geometry, structure

SIX = ("internet", "airports", "metabolic", "proteome", "music", "words")
# The verdicts' limits were set on lower seeds.
FIRST_SEED = 300


def judged(embedding, seed=0, name=""):
    return decided(nl.renormalize(embedding), seed, name)


def decided(layers, seed=0, name=""):
    """The default test, stopped before the draws for its p-values. A pass is printed if it has a `name`."""
    results = []

    def stop_when_decided(fraction, message, partial=None):
        if partial is not None and partial.verdict:
            results.append(partial)
            raise nl.Cancelled

    with contextlib.suppress(nl.Cancelled):
        results.append(nl.curve_collapse(layers, seed=seed, progress=stop_when_decided))
    if name and results[0].beats_nulls:
        print(f"  {name} {seed}: {results[0].headline}", flush=True)
    return results[0]


def trials(model, nodes, count):
    """Networks and seeds, none of which had a part in setting the limits."""
    for number in range(FIRST_SEED, FIRST_SEED + count):
        random = np.random.default_rng([zlib.crc32(model.__name__.encode()), nodes, number])
        # networkx's LFR generator gives up on some parameters, and some schemes find no layers.
        try:
            made = model(nodes, random)
        except (nx.ExceededMaxIterations, nl.Undefined):
            continue
        yield made, number


def passes(label, results, **goal):
    passed, marginal = sum(each.beats_nulls for each in results), sum(each.marginal for each in results)
    detail = (
        f"{passed} of {len(results)}, {marginal} marginal, {dict(Counter(each.cause for each in results))}"
    )
    target(f"{label} that pass, %", 100 * passed / len(results), **goal, detail=detail)


def s1_rates(repeats):
    sizes = ((150, 12), (220, 8), (300, 8), (500, 8), (1000, 4), (3000, 2), (10_000, 0.5), (20_000, 0.5))
    for nodes, count in sizes:
        drawn = list(trials(models.s1, nodes, math.ceil(count * repeats)))
        # A sparse network with a high β can fall into arcs, of which only the largest would be embedded.
        drawn = [(truth, seed) for truth, seed in drawn if truth.network.core.node_count >= 120]
        fitted = [judged(nl.embed(truth.network, seed=seed), seed) for truth, seed in drawn]
        passes(f"S¹ networks of {nodes:,} nodes", fitted, at_least=95)
        passes("  on their true coordinates", [judged(*each) for each in drawn[::2]])


def false_rates(repeats):
    for nodes, most in ((300, 15), (1000, 3), (5000, 3)):
        for name, weight in (("HELD_OUT", 1), ("CALIBRATION", 0.5)):
            count = math.ceil(weight * repeats / (4 if nodes > 1000 else 1))
            results = [
                judged(nl.embed(graph, seed=seed), seed, model.__name__)
                for model in getattr(models, name)
                for graph, seed in trials(model, nodes, count)
            ]
            passes(f"{name} networks of {nodes:,} nodes", results, at_most=most)


def real_networks(every):
    yield from ((name, nl.io.sample(name)) for name in ("air-routes", "c-elegans", "les-miserables"))
    files = [
        *sorted(REFERENCE_DATA.glob("geometry/networks/*.edges")),
        *sorted(REFERENCE_DATA.glob("schemes/connectome/*.edges.gz")),
        *sorted(REFERENCE_DATA.glob("entropy/icon/*.edges"))[1::every],
    ]
    yield from ((file.name, nl.read(file)) for file in files)


def stability(every):
    """Ten runs on each real network, each with another seed and another order of the nodes.

    Of the corpus, only one network in `every` is taken.
    """
    steady = []
    for name, network in sorted(real_networks(every), key=lambda named: named[1].link_count):
        results = []
        for seed in range(10):
            reordered = network.subnetwork(np.random.default_rng(seed).permutation(network.node_count))
            results.append(judged(nl.embed(reordered, seed=seed), seed))
        usual, count = Counter(each.verdict for each in results).most_common(1)[0]
        steady.append(count >= 9 or all(each.marginal for each in results if each.verdict != usual))
        print(f"  {name}: {dict(Counter(each.headline for each in results))}", flush=True)
    label = "Real networks with one verdict in 9 of 10 runs, or whose other verdicts are marginal, %"
    target(label, 100 * np.mean(steady), at_least=100, detail=f"{sum(steady)} of {len(steady)}")


def cost():
    networks = {
        "S¹, 10,000 nodes": nl.generate_s1(10_000).network,
        "S¹, 10,000 nodes, ⟨k⟩ = 40": nl.generate_s1(10_000, gamma=2.2, degree=40).network,
        "S¹, 50,000 nodes": nl.generate_s1(50_000, beta=3, degree=6).network,
        "Holme–Kim, 10,000 nodes": nl.as_network(nx.powerlaw_cluster_graph(10_000, 4, 0.9, seed=0)),
        "Internet": nl.io.sample("internet"),
    }
    judged(nl.embed(nl.generate_s1(500).network))
    for name, network in networks.items():
        embedding = timed(partial(nl.embed, network), repeats=2)
        test = timed(partial(nl.curve_collapse, nl.renormalize(embedding.value)))
        target(f"{name}: embeddings' time", test.cpu / embedding.cpu, at_most=5, detail=test.value.headline)


def six():
    folder = REFERENCE_DATA / "geometry"
    for name in SIX:
        network = nl.read(folder / "networks" / f"{name}.edges")
        maps = {
            "own": nl.embed(network),
            "published": nl.read_coordinates(folder / "published" / f"{name}.inf_coord", network),
        }
        for source, embedding in maps.items():
            result = judged(embedding)
            print(f"{name}, {source} map. {result.sentence} {result.details}", flush=True)


def synthetic():
    """The paper's Figure 3A, on the true coordinates. ⟨k⟩ = 6 is our choice."""
    model = nl.generate_s1(225_000, gamma=2.5, beta=1.5, degree=6)
    layers = nl.renormalize(model, depth=8)
    flow = geometry.degree_flow(layers)
    print(flow.to_frame().to_string(index=False), flow.sentence, flow.power_law.sentence, sep="\n")
    for depth in (4, 6, 8):
        clustering = flow.mean_clustering[: depth + 1]
        target(
            f"Largest change of clustering over {depth} layers, %",
            100 * np.abs(clustering / clustering[0] - 1).max(),
        )


def networkx_layers(model):
    """The same layers and mean clustering with networkx."""
    graph = model.network.to_networkx()
    graph = nx.relabel_nodes(
        graph, {node: place for place, node in enumerate(np.argsort(model.theta).tolist())}
    )
    while len(graph) >= 8:
        nx.average_clustering(graph)
        merged = nx.empty_graph(-(-len(graph) // 2))
        merged.add_edges_from((one // 2, other // 2) for one, other in graph.edges if one // 2 != other // 2)
        graph = merged


def measures(model):
    """Each measure's CPU seconds."""
    layers = nl.renormalize(model)
    steps = {
        "renormalize": partial(nl.renormalize, model),
        "curves": partial(structure.layer_curves, layers),
        "congruency": partial(geometry.congruency, layers),
        "rewiring": partial(structure.rewired, model.network),
        "power law": partial(structure.degree_power_law, model.network),
        "link lengths": partial(geometry.link_lengths, layers),
        "communities": partial(structure.community_flow, layers),
        "spectra": partial(structure.layer_spectra, layers),
    }
    return {name: timed(step).cpu for name, step in steps.items()}


def speed(sizes):
    model = nl.generate_s1(5_000)
    measures(model)
    ours = timed(lambda: structure.layer_curves(nl.renormalize(model)), repeats=3).cpu
    target(
        "Layers and curves, 5,000 nodes: times faster than networkx",
        timed(partial(networkx_layers, model)).cpu / ours,
    )
    ours = timed(partial(structure.rewired, model.network), repeats=3).cpu
    graph, swaps = model.network.to_networkx(), 10 * model.network.link_count
    plain = timed(partial(nx.double_edge_swap, graph, swaps, 10 * swaps, seed=0)).cpu
    target("Rewiring, 5,000 nodes: times faster than networkx", plain / ours)
    small, large = (measures(nl.generate_s1(size)) for size in sizes)
    for name in small:
        detail = f"{small[name]:.2f} s → {large[name]:.2f} s"
        target(
            f"{name}: time at {sizes[1]:,} nodes over {sizes[0]:,}",
            large[name] / small[name],
            at_most=15,
            detail=detail,
        )
    target("Peak memory, GB", peak_gigabytes())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--s1", type=int, nargs="?", const=4, help="how often S¹ networks pass")
    parser.add_argument("--false", type=int, nargs="?", const=5, help="how often other clustered ones do")
    parser.add_argument(
        "--stability", type=int, nargs="?", const=8, help="real networks, over seeds and orders"
    )
    parser.add_argument("--cost", action="store_true", help="the verdict's time, in embeddings")
    parser.add_argument("--six", action="store_true", help="the verdict on the paper's six networks")
    parser.add_argument("--large", action="store_true", help="scaling from 100,000 to a million nodes")
    options = parser.parse_args()
    if options.s1:
        s1_rates(options.s1)
    elif options.false:
        false_rates(options.false)
    elif options.stability:
        stability(options.stability)
    elif options.cost:
        cost()
    elif options.six:
        six()
    elif options.large:
        speed((100_000, 1_000_000))
    else:
        synthetic()
        speed((10_000, 100_000))


if __name__ == "__main__":
    main()
