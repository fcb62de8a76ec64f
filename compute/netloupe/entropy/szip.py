"""The length of a network's SZIP code (Choi and Szpankowski, IEEE Trans. Inf. Theory 58, 2012)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from netloupe.core.arrays import Counts, Indices
from netloupe.core.kernels import kernel
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, report, reporting
from netloupe.core.result import Result
from netloupe.core.seeds import derived_seed

# The slots of `Partition.totals`. The first four are the result.
B1_BITS, B1_ONES, B2_BITS, B2_ONES, WIDTHS, SINGLES, CELLS, POOLED, RANDOM = range(9)
# The columns of `Partition.cells`.
COLUMNS = 6
SIZE, POSITION, HEAD, TAIL, HITS, SPLIT = range(COLUMNS)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SzipCode(Result):
    """The lengths of the sequences B₁ and B₂, and how many of their bits are ones."""

    b1_bits: int
    b1_ones: int
    b2_bits: int
    b2_ones: int

    @property
    def length(self) -> float:
        """L = n·h(ones/n): the bits that an ideal order-0 arithmetic coder needs for both together."""
        bits, ones = self.b1_bits + self.b2_bits, self.b1_ones + self.b2_ones
        return float(sum(count * math.log2(bits / count) for count in (ones, bits - ones) if count))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([vars(self) | {"length": self.length}])


class Partition(NamedTuple):
    """The nodes not yet coded, in ordered cells.

    A cell's nodes are in `pool[HEAD:TAIL]`, among stale entries of nodes that have moved on. POSITION is
    the step at which its first node's turn comes, and `cell_at` maps that step back to the cell.
    """

    cell_of: Indices
    cell_at: Indices
    cells: Indices
    pool: Indices
    totals: Counts


@reporting
def szip_code(
    graph: NetworkLike, *, relabel: int | None = None, progress: Progress | None = None
) -> SzipCode:
    """Count the bits of a network's SZIP code in O(N + E), without writing them.

    Each step removes the first node of the first cell, writes its number of neighbours in each cell U in
    ⌈log₂(size of U + 1)⌉ bits (to B₂ if U is one node, else to B₁), and splits each cell, neighbours first.
    With n bits in all, and h the binary entropy::

        L = n·h(ones/n)

    Parameters
    ----------
    graph
        Any network. Direction and weights are ignored.
    relabel
        The code depends on the order of the nodes. Their own is used, unless this seeds a random one.
    progress
        Called as the work starts; raising from it stops the work.

    Returns
    -------
    SzipCode
        The counts of bits, and `length`, which is L.

    References
    ----------
    Choi and Szpankowski, "Compression of graphical structures", IEEE Trans. Inf. Theory 58 (2012), as used in
    "Networks Multiscale Entropy Analysis", Section 3.2 and Appendix A.1. L is the ideal length of their
    arithmetic code.

    Examples
    --------
    >>> import netloupe as nl
    >>> ring = nl.structure.generate_family("ring", 200)
    >>> nl.entropy.szip_code(ring).length > 0
    True
    """
    network = as_network(graph).simple
    if coding_bytes(network) > 2**20:  # For less, asking would take longer than the code.
        require_memory(coding_bytes(network), task="Compression", size=network.link_count)
    state = 0 if relabel is None else derived_seed(relabel, "szip") + 1
    report(0, "Compressing")
    return count_bits(network, state)


def coding_bytes(network: Network) -> int:
    """The memory that `count_bits` takes."""
    return 40 * network.node_count + 4 * network.link_count


def count_bits(network: Network, state: int) -> SzipCode:
    """`szip_code` for an undirected network. `state` seeds the order of the nodes; 0 keeps it."""
    nodes = network.node_count
    partition = Partition(
        cell_of=np.zeros(nodes, np.int32),
        cell_at=np.zeros(nodes + 1, np.int32),
        cells=np.zeros((nodes, COLUMNS), np.int32),
        pool=np.arange(nodes + network.link_count, dtype=np.int32),
        totals=np.array([0, 0, 0, 0, nodes.bit_length(), nodes == 1, 1, nodes, state], np.int64),
    )
    partition.cells[0, SIZE] = partition.cells[0, TAIL] = nodes
    with np.errstate(over="ignore"):  # The random generator wraps round, which warns if it is not compiled.
        _code_nodes(network.indptr, network.indices, *partition)
    b1_bits, b1_ones, b2_bits, b2_ones = partition.totals[:4].tolist()
    return SzipCode(b1_bits=b1_bits, b1_ones=b1_ones, b2_bits=b2_bits, b2_ones=b2_ones)


@kernel
def _width(size: int) -> int:
    """⌈log₂(size + 1)⌉, from the exponent of a float."""
    return max(int(np.float64(size).view(np.int64) >> 52) - 1022, 0)


@kernel
def _resize(cells: Indices, totals: Counts, cell: int, size: int) -> None:
    """Keep the sum of all cells' bit widths, so that cells without neighbours are never visited."""
    before, cells[cell, SIZE] = cells[cell, SIZE], size
    totals[WIDTHS] += _width(size) - _width(before)
    totals[SINGLES] += int(size == 1) - int(before == 1)


@kernel
def _draw_node(cell_of: Indices, cells: Indices, pool: Indices, totals: Counts, cell: int) -> int:
    """The cell's first node, or a uniform one, which is what a random relabelling would put first."""
    while True:
        head = chosen = cells[cell, HEAD]
        if totals[RANDOM]:
            totals[RANDOM] = (totals[RANDOM] * 6364136223846793005 + 1442695040888963407) or 1
            chosen += (((totals[RANDOM] >> 33) & 0x7FFFFFFF) * (cells[cell, TAIL] - head)) >> 31
        node = pool[chosen]
        pool[chosen] = pool[head]
        cells[cell, HEAD] += 1
        if cell_of[node] == cell:
            return int(node)


@kernel
def _write_and_split(cell_at: Indices, cells: Indices, totals: Counts, cell: int) -> None:
    """Count the ones of the cell's number of neighbours, and open a cell for them in front of it."""
    hits, size = int(np.int64(cells[cell, HITS])), cells[cell, SIZE]
    ones, digits = 0, hits
    while digits:
        ones, digits = ones + 1, digits & (digits - 1)
    totals[B2_ONES if size == 1 else B1_ONES] += ones
    cells[cell, HITS], cells[cell, SPLIT] = 0, cell
    if hits < size:
        front, position = totals[CELLS], cells[cell, POSITION]
        cells[cell, SPLIT] = front
        cells[front, POSITION], cells[cell, POSITION] = position, position + hits
        cell_at[position], cell_at[position + hits] = front, cell
        cells[front, HEAD] = cells[front, TAIL] = totals[POOLED]
        totals[POOLED] += hits
        totals[CELLS] += 1
        _resize(cells, totals, front, hits)
        _resize(cells, totals, cell, size - hits)


@kernel
def _code_nodes(
    indptr: Indices,
    indices: Indices,
    cell_of: Indices,
    cell_at: Indices,
    cells: Indices,
    pool: Indices,
    totals: Counts,
) -> None:
    for step in range(1, len(cell_of) + 1):
        first = int(np.int64(cell_at[step - 1]))
        node = _draw_node(cell_of, cells, pool, totals, first)
        cell_of[node] = -1
        _resize(cells, totals, first, cells[first, SIZE] - 1)
        if cells[first, SIZE]:
            cells[first, POSITION], cell_at[step] = step, first
        totals[B1_BITS] += totals[WIDTHS] - totals[SINGLES]
        totals[B2_BITS] += totals[SINGLES]

        for slot in range(indptr[node], indptr[node + 1]):
            if cell_of[indices[slot]] >= 0:
                cells[cell_of[indices[slot]], HITS] += 1
        for slot in range(indptr[node], indptr[node + 1]):
            neighbour = indices[slot]
            cell = int(np.int64(cell_of[neighbour]))
            if cell < 0:
                continue
            if cells[cell, HITS]:
                _write_and_split(cell_at, cells, totals, cell)
            front = cells[cell, SPLIT]
            if front != cell:
                cell_of[neighbour], pool[cells[front, TAIL]] = front, neighbour
                cells[front, TAIL] += 1
