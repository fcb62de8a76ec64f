"""The Ising ferromagnet, by heat-bath sweeps at all temperatures together."""

from collections.abc import Iterator

import numpy as np

from netloupe.arrays import Array, Floats, Indices
from netloupe.kernels import kernel
from netloupe.network import Network
from netloupe.structure.dynamics.process import Process, step_blocks


def _run(network: Network, temperatures: Floats, steps: int, random: np.random.Generator) -> Iterator[Floats]:
    count = network.node_count
    spins = np.ones((count, len(temperatures)), np.int8)
    half_temperatures = (temperatures / 2).astype(np.float32)
    for sweeps in step_blocks(steps, len(network.indices) + 4 * count):
        # A draw of exactly 0 has no logarithm.
        uniform = random.random((sweeps, count), np.float32).clip(2.0**-25)
        totals = np.zeros((sweeps, len(temperatures)), np.int32)
        noise = np.log(uniform / (1 - uniform))
        _sweep(network.indptr, network.indices, spins, half_temperatures, noise, totals)
        yield np.abs(totals) / count


@kernel
def _sweep(
    indptr: Indices, indices: Indices, spins: Array, half_temperatures: Array, noise: Array, totals: Indices
) -> None:
    """A spin in the field h turns up with probability 1/(1 + e^(−2h/T)): when 2h/T exceeds logistic noise.

    The temperatures lie side by side in memory, so that one pass over the links serves them all.
    """
    lanes = spins.shape[1]
    field = np.empty(lanes, np.int32)
    for sweep in range(noise.shape[0]):
        total = totals[sweep]
        for node in range(len(spins)):
            for lane in range(lanes):
                field[lane] = 0
            link, stop = indptr[node], indptr[node + 1]
            # Four neighbours to a pass: the loop's set-up costs more than its additions.
            while link + 4 <= stop:
                a, b, c, d = indices[link], indices[link + 1], indices[link + 2], indices[link + 3]
                for lane in range(lanes):
                    field[lane] += spins[a, lane] + spins[b, lane] + spins[c, lane] + spins[d, lane]
                link += 4
            for rest in range(link, stop):
                a = indices[rest]
                for lane in range(lanes):
                    field[lane] += spins[a, lane]
            draw = noise[sweep, node]
            for lane in range(lanes):
                spin = 1 if np.float32(field[lane]) > half_temperatures[lane] * draw else -1
                spins[node, lane] = spin
                total[lane] += spin


ISING = Process(
    title="Ising",
    control="temperature",
    order="magnetisation",
    steps=300,
    # Mean-field theory puts the transition at ⟨k²⟩/⟨k⟩, and sparse lattices order below ⟨k⟩/2.
    span=lambda mean_degree, branching: (mean_degree / 10, 2 * branching),
    run=_run,
)
