"""The Markov analyses' automatic choices and error bars, on inputs whose answer is known.

The limits in the code were set on seeds below 100.
"""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score as agreement

import netloupe as nl
from benchmarks.harness import REFERENCE_DATA, target
from benchmarks.markov_models import grouped_networks, structureless_networks
from netloupe.markov import change_over_time, changed_nodes, network_distance, time_windows
from netloupe.structure.families import generate_family
from tests.markov.models import call_log, oriented

FIRST_SEED = 100
# Nodes, calls a day, days, the calls of the burst, and what makes the log harder.
CALL_LOGS = (
    (80, 500, 12, 40, ()),
    (30, 100, 8, 30, ()),
    (300, 400, 20, 25, ()),
    (60, 300, 5, 40, ()),
    (100, 600, 14, 60, ("uneven",)),
    (100, 600, 21, 50, ("rhythm",)),
    (80, 500, 12, 40, ("durations",)),
    (60, 300, 10, 40, ("conversations",)),
    (60, 300, 10, 60, ("turnover",)),
    (60, 300, 5, 60, ("conversations", "uneven", "rhythm")),
    (80, 500, 3, 40, ()),
    (30, 100, 3, 30, ()),
    (100, 600, 3, 50, ("rhythm",)),
    (60, 300, 8, 40, ("ragged",)),
)


def leiden(network: nl.Network) -> list[int]:
    import igraph
    import leidenalg

    graph = igraph.Graph(network.node_count, np.column_stack(network.undirected.links()[:2]).tolist())
    return list(leidenalg.find_partition(graph, leidenalg.ModularityVertexPartition, seed=0).membership)


def clusters_against_leiden(seeds: range) -> None:
    cases = [case for seed in seeds for case in grouped_networks(seed)]
    folder = REFERENCE_DATA / "markov"
    for name in ("football", "polblogs") if folder.is_dir() else ():
        network = nl.read(folder / f"{name}.edges")
        groups = pd.read_csv(folder / f"{name}.nodes.tsv", sep="\t", dtype=str, index_col="node")["group"]
        cases.append((name, network, groups.rename(str)[network.names].to_numpy()))
    rows = [
        (name, agreement(truth, nl.markov_clusters(network).labels), agreement(truth, leiden(network)))
        for name, network, truth in cases
    ]
    for name, (ours, peer) in pd.DataFrame(rows).groupby(0, sort=False).mean().iterrows():
        target(str(name), round(ours, 2), at_least=round(peer - 0.03, 2), detail=f"Leiden {peer:.2f}")


def networks_without_clusters(seeds: range) -> None:
    counts = [
        (name, nl.markov_clusters(build()).k)
        for seed in seeds
        for name, build in structureless_networks(seed).items()
    ]
    wrong = [name for name, k in counts if k > 1]
    detail = f"of {len(counts)}; wrong: {'; '.join(wrong) or 'none'}"
    target(
        "networks without clusters: share given none",
        1 - len(wrong) / len(counts),
        at_least=0.95,
        detail=detail,
    )


def bursts(seeds: range) -> None:
    for nodes, calls, days, burst, habits in CALL_LOGS:
        found, alarms = [], []
        for seed in seeds:
            day = (days - 1) * (seed % 2) if "ragged" in habits else seed % days
            change = change_over_time(
                time_windows(call_log(nodes, calls, days, burst, day, seed, habits=habits))
            )
            # A burst that opens the log has no step before it, so it is found at its end.
            at = change.sharpest + (not change.bursts or change.bursts[0].snapshot > 0)
            on_the_day = change.labels[at].startswith(f"2024-03-{day + 1:02}")
            found.append(change.unusual.any() and on_the_day and changed_nodes(change)["node"][0] == 0)
            alarms.append(
                change_over_time(
                    time_windows(call_log(nodes, calls, days, seed=seed, habits=habits))
                ).unusual.any()
            )
        name = ", ".join([f"{burst} calls among {calls} a day, {nodes} nodes", *habits])
        target(f"{name}: found", float(np.mean(found)), at_least=0.95)
        target("  quiet logs with an alarm", float(np.mean(alarms)), at_most=0.05)


def sampled_spectra(seeds: range) -> None:
    networks = {
        family: generate_family(family, 1_500) for family in ("scale_free", "random", "star", "grid", "tree")
    }
    networks["directed S¹"] = oriented(nl.generate_s1(1_500).network)
    for name, network in networks.items():
        whole, covered, bounded, ranked = nl.renyi_spectra(network), [], [], []
        for seed in seeds:
            some = nl.renyi_spectra(network, sample=128, seed=seed)
            for side in ("outgoing", "incoming"):
                low, high = some.band(2, side)
                truth = np.quantile(whole.curve(2, side), (np.arange(128) + 0.5) / 128)
                covered.append(np.mean((low - 1e-4 <= truth) & (truth <= high + 1e-4)))
            distance = network_distance(some, whole)
            bounded.append(distance.total <= distance.error + 1e-3)
            top = [spectra.to_frame()["outgoing_q2"][: some.sure_ranks] for spectra in (some, whole)]
            ranked.append(np.allclose(*top, atol=1e-3))
        target(f"{name}: coverage of the 95% band", float(np.mean(covered)), at_least=0.95)
        target("  distances within their error", float(np.mean(bounded)), at_least=0.95)
        target(
            "  sure ranks that are right",
            float(np.mean(ranked)),
            at_least=0.95,
            detail=f"{some.sure_ranks} of them",
        )


# Each check, with its number of seeds.
CHECKS = {
    "leiden": (clusters_against_leiden, 2),
    "no-clusters": (networks_without_clusters, 5),
    "bursts": (bursts, 20),
    "bands": (sampled_spectra, 10),
}


def check_default(name: str) -> None:
    check, seeds = CHECKS[name]
    check(range(FIRST_SEED, FIRST_SEED + seeds))
