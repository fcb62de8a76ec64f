"""Which nodes diffusion joins, without forming K = exp(−τL).

K_ij ≥ min(K_ii, K_jj) holds if it holds against either diagonal entry. So each column of K can be tested by
itself: heat is put on node i, and i joins every node that ends up at least as warm. Chebyshev polynomials of
L give a block of columns, at several τ at once.
"""

from functools import cache, partial

import numpy as np
from scipy import special
from scipy.sparse import csgraph

from netloupe.core.arrays import Floats, Indices
from netloupe.core.errors import TooLarge
from netloupe.core.kernels import kernel
from netloupe.core.memory import require_memory
from netloupe.core.network import Network
from netloupe.core.progress import report, sharing_progress, stage
from netloupe.core.threads import map_threads, thread_count

TRUNCATION = 1e-12
# At long times all entries are equal but for rounding, which must not decide a join.
TIE = 1e-7
BLOCK = 64
# Blocks run side by side only while their columns fit in this together.
SHARED_BYTES = 10**9
# Past this many multiplications, each column is computed on its source's surroundings alone.
EXACT_WORK = 6e10
# Past this many, which take about ten minutes of CPU time, a τ is refused.
MOST_WORK = 1e13
# A multiplication takes this many times as long in a single column as in a block.
SINGLE_COST = 8
# A hub has over this many times the mean degree. Its distant joins matter once this share of nodes is left.
HUB, FEW_LEFT = 2, 1 / 3
# The surroundings double from this many nodes, until a sample of sources lacks under this share of K_ii.
SURROUNDINGS, SAMPLED, MOST_SHORTFALL = 256, 64, 0.02


class OutOfReach(TooLarge):
    """Heat has spread over so much of a large network that following it would take too long."""


def diffusion_partitions(network: Network, times: Floats) -> tuple[list[Indices], bool]:
    """The supernodes of a connected network at each τ, and whether whole columns of K were used."""
    size, degree = network.node_count, network.degree
    # K_ii ≥ exp(−kτ) and K_ij ≤ (1 − exp(−kτ))/k, so column i joins nothing before τ = ln(1 + k)/k.
    order = csgraph.depth_first_order(network.matrix(), 0, return_predecessors=False)
    sources = order[(np.log1p(degree) / degree <= times.max())[order]].astype(np.int32)
    columns = _Columns(network, times)
    affordable = int(EXACT_WORK / columns.work(size))
    near = size if len(sources) <= affordable else columns.nodes_needed(sources)
    parents = columns.forests(sources, near)
    partitions = _components(parents, size)
    if near < size and partitions[0].max() < FEW_LEFT * size:
        # By now the hubs are so cool that they join distant nodes too, so the largest get whole columns.
        largest = sources[np.argsort(-degree[sources], kind="stable")[: affordable // 2]]
        with stage(1, 1):
            of_hubs = columns.forests(largest[degree[largest] > HUB * network.mean_degree], size)
        partitions = _components(np.hstack([parents, of_hubs]), size)
    return partitions, near == size


def _components(parents: Indices, size: int) -> list[Indices]:
    children = np.arange(parents.shape[1]) % size
    return [Network.from_links(children, parent, names=size).components for parent in parents]


class _Columns:
    """Columns of K at each of `times`, which rise."""

    def __init__(self, network: Network, times: Floats) -> None:
        self._network, self._times, degree = network, times, network.degree
        # No eigenvalue of L exceeds a node's degree plus its neighbours' mean degree.
        self._half_range = float((degree + network.unweighted.matrix() @ degree / degree).max() / 2)
        self._coefficients = cache(lambda half_range: _chebyshev_coefficients(times * half_range))
        self._message = f"Diffusing among {network.node_count:,} nodes"

    def work(self, near: int) -> float:
        """The multiplications for one column on this many nodes."""
        steps = len(self._coefficients(min(self._half_range, near)))
        return steps * near * (self._network.mean_degree + len(self._times))

    def forests(self, sources: Indices, near: int) -> Indices:
        """What these columns join. Each τ has a row, with each thread's union-find forest side by side."""
        size, times = self._network.node_count, len(self._times)
        width = BLOCK if near == size else 1
        thread_bytes = 8 * size * (width * (times + 2) + 4 * times)
        threads = max(1, min(thread_count(), SHARED_BYTES // thread_bytes))
        needed = 150 * self._network.link_count + threads * thread_bytes
        require_memory(needed, task="Diffusion", size=size, unit="nodes")

        def forest(thread: int) -> Indices:
            parents, place = np.tile(np.arange(size, dtype=np.int32), (times, 1)), np.full(size, -1, np.int32)
            for first in range(thread * width, len(sources), threads * width):
                report(first / len(sources), self._message)
                _join_warmer(*self._heat(sources[first : first + width], near, place), parents)
            return parents

        return np.hstack(list(map_threads(sharing_progress(forest, threads), range(threads))))

    def nodes_needed(self, sources: Indices) -> int:
        """How many nodes round each source heat must be followed on: all, if that costs no more."""
        size, near, most = self._network.node_count, SURROUNDINGS, MOST_WORK / len(sources)
        own_heat = cache(partial(self._own_heat, sources[:: -(-len(sources) // SAMPLED)]))
        while SINGLE_COST * self.work(near) < min(self.work(size), most):
            # Heat that is lost can only lower K_ii, which is never below 1/N.
            wider = np.maximum(own_heat(4 * near), 1 / size)
            if np.mean(own_heat(near) / wider) >= 1 - MOST_SHORTFALL:
                return near
            near *= 2
        if self.work(size) <= most:
            return size
        raise OutOfReach(
            f"By τ = {self._times[-1]:.3g}, heat has spread too far to be followed from each of {size:,} "
            "nodes. Take several steps with a shorter τ, or choose another scheme."
        )

    def _own_heat(self, sources: Indices, near: int) -> Floats:
        """Each source's K_ii at the last time."""
        place, own = np.full(self._network.node_count, -1, np.int32), []
        for source in sources[:, None]:
            report(0, self._message)
            own.append(self._heat(source, near, place)[0][-1, 0])
        return np.array(own)

    def _heat(self, sources: Indices, near: int, place: Indices) -> tuple[Floats, Indices]:
        """The columns on about `near` nodes round the sources, as `_diffused` gives them, and those nodes."""
        network, steps = self._network, len(self._coefficients(self._half_range))
        most = min(network.node_count, near + 4 * int(network.degree[sources[0]]))
        nodes, ends, indptr, indices = _surroundings(
            network.indptr, network.indices, sources, most, steps, place
        )
        degree = network.degree[nodes]
        # No eigenvalue exceeds twice the largest degree. Rounding that up leaves few sets of coefficients.
        half_range = min(self._half_range, 2.0 ** int(degree.max()).bit_length())
        return _diffused(indptr, indices, degree, ends, half_range, self._coefficients(half_range)), nodes


def _chebyshev_coefficients(spans: Floats) -> Floats:
    """exp(−s(1 − x)) = Σ c_k T_k(x) on [−1, 1]: a row for each k, and a column for each s."""
    orders = np.arange(int(20 + 8 * np.sqrt(spans.max())))[:, None]
    coefficients = special.ive(orders, spans) * np.where(orders, 2, 1)
    return np.asarray(coefficients[coefficients.max(axis=1) > TRUNCATION])


@kernel
def _surroundings(
    indptr: Indices, indices: Indices, sources: Indices, most: int, steps: int, place: Indices
) -> tuple[Indices, Indices, Indices, Indices]:
    """The `most` nodes nearest to the sources, how many lie within each distance, and their links as CSR.

    A hub with more links than that is left out. It would pass its heat on to nodes outside, and its large
    eigenvalue would call for many more polynomials. `place` is −1 everywhere, before and after.
    """
    nodes, ends = np.empty(most, np.int32), np.empty(steps, np.int32)
    count, done = len(sources), 0
    for position in range(count):
        nodes[position], place[sources[position]] = sources[position], position
    for distance in range(steps):
        ends[distance] = count
        while done < ends[distance] and count < most:
            for neighbour in indices[indptr[nodes[done]] : indptr[nodes[done] + 1]]:
                if (
                    place[neighbour] < 0
                    and count < most
                    and indptr[neighbour + 1] - indptr[neighbour] <= most
                ):
                    nodes[count], place[neighbour] = neighbour, count
                    count += 1
            done += 1
    nodes = nodes[:count]
    starts, filled = np.zeros(count + 1, np.int32), 0
    links = np.empty((indptr[nodes + 1] - indptr[nodes]).sum(), np.int32)
    for position in range(count):
        for neighbour in indices[indptr[nodes[position]] : indptr[nodes[position] + 1]]:
            if place[neighbour] >= 0:
                links[filled] = place[neighbour]
                filled += 1
        starts[position + 1] = filled
    place[nodes] = -1
    return nodes, ends, starts, links


@kernel
def _diffused(
    indptr: Indices, indices: Indices, degree: Indices, ends: Indices, half_range: float, coefficients: Floats
) -> Floats:
    """heat[time, node·width + source], from the first nodes. Heat that leaves these nodes is lost."""
    width, (steps, times) = ends[0], coefficients.shape
    # A last row of zeros stands in for the neighbours that a node lacks.
    current, previous = np.zeros((len(degree) + 1, width)), np.zeros((len(degree) + 1, width))
    heat, zeros = np.zeros((times, len(degree) * width)), np.uint32(len(degree))
    for source in range(width):
        current[source, source] = 1
        heat[:, source * width + source] = coefficients[0]
    for step in range(1, steps):
        # T₁ = x T₀, and then T_k = 2x T_(k−1) − T_(k−2), with x = 1 − L/half_range.
        factor = min(step, 2) / half_range
        for node in range(ends[step]):
            staying, stop = factor * (half_range - degree[node]), indptr[node + 1]
            for source in range(width):
                previous[node, source] = staying * current[node, source] - previous[node, source]
            # Four neighbours at a time, since reading and writing the sums takes most of the time.
            for link in range(indptr[node], stop, 4):
                a = np.uint32(indices[link])
                b = np.uint32(indices[link + 1]) if link + 1 < stop else zeros
                c = np.uint32(indices[link + 2]) if link + 2 < stop else zeros
                d = np.uint32(indices[link + 3]) if link + 3 < stop else zeros
                for source in range(width):
                    inflow = current[a, source] + current[b, source] + current[c, source] + current[d, source]
                    previous[node, source] += factor * inflow
        current, previous = previous, current
        term = current[: ends[step]].ravel()
        for time in range(times):
            total, coefficient = heat[time], coefficients[step, time]
            if coefficient > TRUNCATION:
                for entry in range(len(term)):
                    total[entry] += coefficient * term[entry]
    return heat


@kernel
def _join_warmer(heat: Floats, nodes: Indices, parents: Indices) -> None:
    """`parents[time]` is a union-find forest of the supernodes."""
    width = heat.shape[1] // len(nodes)
    for time in range(len(heat)):
        columns, parent = heat[time].reshape(len(nodes), width), parents[time]
        # A source whose heat has all leaked away joins nothing.
        level = np.maximum(np.diag(columns[:width]) * (1 - TIE), 100 * TRUNCATION)
        for node in range(len(nodes)):
            for source in range(width):
                if columns[node, source] >= level[source]:
                    root = _root(parent, nodes[source])
                    parent[_root(parent, nodes[node])] = root


@kernel
def _root(parent: Indices, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node
