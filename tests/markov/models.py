"""Networks with a known answer, and the plain dense definitions to test against."""

from types import SimpleNamespace

import numpy as np
from scipy import sparse

from netloupe.core.network import Network, as_network


def dense_generator(network, side="outgoing", balanced=False):
    flows = network.matrix().toarray().T if side in ("outgoing", "columns") else network.matrix().toarray()
    count = len(flows)
    if balanced:
        flows = flows + 0.1 * flows.sum() / count / (count - 1) * (1 - np.eye(count))
        flows /= flows.sum(axis=0)
    generator = flows - np.diag(flows.sum(axis=0))
    return generator * count / -np.trace(generator)


def dense_entropies(matrix, order):
    matrix = np.maximum(matrix, 0)
    if order == 1:
        return -(matrix * np.log(np.where(matrix > 0, matrix, 1))).sum(axis=0)
    if order == np.inf:
        return -np.log(matrix.max(axis=0))
    return np.log((matrix**order).sum(axis=0)) / (1 - order)


def planted(nodes, shares, degree=16, directed=False, seed=0):
    """`shares[k]` of the links stay inside one of k groups. Node i is in group i % k."""
    random = np.random.default_rng(seed)
    sources, targets = random.integers(nodes, size=(2, nodes * degree // 2))
    groups = random.choice(list(shares), len(sources), p=list(shares.values()))
    targets = (targets - targets % groups + sources % groups) % nodes
    return Network.from_links(sources, targets, names=nodes, directed=directed)


def union(*graphs):
    return as_network(sparse.block_diag([as_network(graph).matrix() for graph in graphs]))


def oriented(network, seed=0):
    """Random directions and weights; some links go both ways."""
    random = np.random.default_rng(seed)
    sources, targets, _ = network.links()
    ends = random.permuted(np.array([sources, targets]), axis=0)
    ends = np.hstack([ends, ends[::-1, random.random(len(sources)) < 0.4]])
    return Network.from_links(
        *ends, random.lognormal(size=ends.shape[1]), names=network.node_count, directed=True
    )


def call_log(nodes, calls, days=12, burst=0, day=0, seed=0, *, habits=()):
    """`calls` random calls a day, and `burst` more from node 0 on one `day`, counted from 1 March 2024.

    `habits` make it harder: "uneven" callers, a daily and weekly "rhythm", "durations" as weights,
    "conversations" of several calls, a "turnover" of the callers, and "ragged" ends, at noon.
    """
    uneven, rhythm = "uneven" in habits, "rhythm" in habits
    random = np.random.default_rng(seed)
    pull = random.lognormal(size=nodes) if uneven else np.ones(nodes)
    sources, targets = random.choice(nodes, (2, calls * days), p=pull / pull.sum())
    volume = np.where(rhythm & (np.arange(days) % 7 > 4), 0.5, 1)
    hours = random.beta(4, 3, calls * days) if rhythm else random.random(calls * days)
    times = random.choice(days, calls * days, p=volume / volume.sum()) + hours
    if "turnover" in habits:
        sources, targets = (ends // 2 + (times / days * nodes / 2).astype(int) for ends in (sources, targets))
    if "conversations" in habits:
        repeats = random.geometric(1 / 3, len(times) // 3)
        sources, targets, times = (each[: len(repeats)].repeat(repeats) for each in (sources, targets, times))
    first, last = (0.5, days - 0.5) if "ragged" in habits else (0, days)
    sources, targets, times = (each[(first <= times) & (times < last)] for each in (sources, targets, times))
    times = np.r_[times, random.uniform(max(day, first), min(day + 1, last), burst)]
    sources, targets = (
        np.r_[sources, np.zeros(burst, int)],
        np.r_[targets, random.integers(nodes, size=burst)],
    )
    return SimpleNamespace(
        network=Network.from_links(sources, targets, names=nodes, directed=True),
        sources=sources,
        targets=targets,
        weights=np.ceil(60 * random.lognormal(size=len(times))) if "durations" in habits else None,
        times=np.datetime64("2024-03-01", "us") + (times * 86_400e6).astype("m8[us]"),
    )
