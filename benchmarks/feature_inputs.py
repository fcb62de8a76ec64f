"""Kinds of network that stress different things. Nodes are shuffled, so their order gives nothing away."""

import numpy as np

import netloupe as nl


def mesh(size, random):
    """A road map: a square grid with a fifth of its links gone, and a few diagonals."""
    side = round(size**0.5)
    grid = np.arange(side * side).reshape(side, side)
    ways = [
        (grid[:, :-1], grid[:, 1:], 0.8),
        (grid[:-1], grid[1:], 0.8),
        (grid[:-1, :-1], grid[1:, 1:], 0.15),
    ]
    ends = [
        np.array([one.ravel(), other.ravel()])[:, random.random(one.size) < kept] for one, other, kept in ways
    ]
    return np.hstack(ends)


def dense(size, random):
    """About 5 × `size` links, which join a fifth of all pairs: points in a square, linked when near."""
    points = random.random((round((50 * size) ** 0.5), 2))
    sources, targets = np.triu_indices(len(points), 1)
    distance = np.hypot(*(points[sources] - points[targets]).T)
    linked = random.random(len(distance)) < 1 / (1 + (distance / 0.25) ** 4)
    return np.array([sources[linked], targets[linked]])


def hub(size, random):
    """One node linked to all the others, which have about one more link each."""
    spokes = [np.zeros(size - 1, int), np.arange(1, size)]
    return np.hstack([spokes, random.integers(1, size, (2, size // 2))])


def components(size, random):
    """A tenth of the nodes in one component, and the rest in ones of about five. Each grows by triangles."""
    nodes = np.arange(size)
    starts = (nodes == 0) | ((nodes >= size // 10) & (random.random(size) < 0.2))
    first = np.maximum.accumulate(nodes * starts)
    parent = first + (random.random(size) * (nodes - first)).astype(int)
    return np.hstack([[nodes, parent], np.array([nodes, parent[parent]])[:, random.random(size) < 0.5]])


def directed(size, random):
    """Random links, with heavy-tailed in-degrees; `network` gives them log-normal weights."""
    return np.array([random.integers(size, size=5 * size), (size * random.random(5 * size) ** 2).astype(int)])


def s1(size, random):
    return np.array(nl.generate_s1(size, gamma=2.6, beta=2, degree=10, seed=1).network.links()[:2])


KINDS = {kind.__name__: kind for kind in (s1, mesh, dense, hub, components, directed)}


def network(kind, size):
    random = np.random.default_rng(size)
    ends = KINDS[kind](size, random)
    count = int(ends.max()) + 1
    weights = random.lognormal(size=ends.shape[1]).round(3) + 0.001 if kind == "directed" else None
    ends = random.permutation(count)[ends]
    return nl.Network.from_links(*ends, weights, names=count, directed=kind == "directed")


def thinned(whole, seed):
    """The network without a random twentieth of its links, as something to compare it with."""
    sources, targets, weights = whole.links()
    kept = np.random.default_rng(seed).random(len(sources)) > 0.05
    weights = weights[kept] if whole.weighted else None
    return nl.Network.from_links(
        sources[kept], targets[kept], weights, names=whole.names, directed=whole.directed
    )
