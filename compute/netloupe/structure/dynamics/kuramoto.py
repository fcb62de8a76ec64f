"""Kuramoto oscillators, at all couplings together.

With z = e^(iθ) and the local field H = Σ_neighbours z, the equation is ż = iωz + σ(H − H̄z²)/2. While H stays
fixed its solution is a Möbius map of z, so each node in turn is advanced by that map. Hubs, which force an
explicit scheme to steps of 1/(σ k_max), are stable at any step, and locked states are exact.
"""

from collections.abc import Iterator

import numpy as np

from netloupe.arrays import Array, Floats, Indices
from netloupe.kernels import kernel
from netloupe.network import Network
from netloupe.structure.dynamics.process import Process, step_blocks

TIME_STEP = 0.25


def _run(network: Network, couplings: Floats, steps: int, random: np.random.Generator) -> Iterator[Floats]:
    frequencies = random.uniform(-0.5, 0.5, network.node_count)
    phases = random.uniform(0, 2 * np.pi, network.node_count)
    return integrate(network, couplings, steps, frequencies, phases)


def integrate(
    network: Network, couplings: Floats, steps: int, frequencies: Floats, phases: Floats
) -> Iterator[Floats]:
    """The coherence after each step, from these natural frequencies and starting phases."""
    count, lanes = network.node_count, len(couplings)
    # A node's row holds cos θ at each coupling, then sin θ.
    state = np.repeat(np.column_stack([np.cos(phases), np.sin(phases)]).astype(np.float32), lanes, axis=1)
    # The frame turns with the locked cluster, so that its field changes least within a step.
    turns = ((frequencies - frequencies.mean()) * TIME_STEP / 2).astype(np.float32)
    pulls = (couplings * TIME_STEP / 2).astype(np.float32)
    for block in step_blocks(steps, len(network.indices) + 8 * count):
        totals = np.zeros((block, 2 * lanes))
        _advance(network.indptr, network.indices, state, turns, pulls, totals)
        yield np.hypot(totals[:, :lanes], totals[:, lanes:]) / count


@kernel
def _advance(
    indptr: Indices, indices: Indices, state: Array, turns: Array, pulls: Array, totals: Floats
) -> None:
    width = state.shape[1]
    field = np.empty(width, np.float32)
    for step in range(len(totals)):
        for node in range(len(state)):
            for lane in range(width):
                field[lane] = 0
            link, stop = indptr[node], indptr[node + 1]
            # Four neighbours to a pass: the loop's set-up costs more than its additions.
            while link + 4 <= stop:
                a, b, c, d = indices[link], indices[link + 1], indices[link + 2], indices[link + 3]
                for lane in range(width):
                    field[lane] += (state[a, lane] + state[b, lane]) + (state[c, lane] + state[d, lane])
                link += 4
            for rest in range(link, stop):
                a = indices[rest]
                for lane in range(width):
                    field[lane] += state[a, lane]
            lanes, turn = len(pulls), turns[node]
            for lane in range(lanes):
                # Unsigned, or the check for a negative index keeps the loop from being vectorised.
                sine = np.uint64(lanes + lane)
                state[node, lane], state[node, sine] = _moebius(
                    state[node, lane],
                    state[node, sine],
                    turn,
                    pulls[lane] * field[lane],
                    pulls[lane] * field[sine],
                )
            for lane in range(width):
                totals[step, lane] += state[node, lane]


@kernel
def _moebius(x: Array, y: Array, turn: Array, pull_x: Array, pull_y: Array) -> tuple[Array, Array]:
    """z′ = z̄w²/|w|², with w = z + f·(i·turn·z + pull), f = tanh(√q)/√q and q = |pull|² − turn²."""
    one, third, half = np.float32(1), np.float32(1 / 3), np.float32(0.5)
    q = pull_x * pull_x + pull_y * pull_y - turn * turn
    # Agrees with f to first order in q and as q → ∞, and never overshoots the field.
    f = np.sqrt((one + third * q) / (one + q + third * q * q))
    w_x, w_y = x + f * (pull_x - turn * y), y + f * (pull_y + turn * x)
    # The first factor takes rounding errors back to the unit circle.
    scale = (one + half * (one - x * x - y * y)) / (w_x * w_x + w_y * w_y + np.float32(1e-30))
    square_x, square_y = (w_x * w_x - w_y * w_y) * scale, (w_x + w_x) * w_y * scale
    return x * square_x + y * square_y, x * square_y - y * square_x


KURAMOTO = Process(
    title="Kuramoto",
    control="coupling",
    order="coherence",
    steps=320,
    # Mean-field theory puts the threshold at (2/π)⟨k⟩/⟨k²⟩.
    span=lambda mean_degree, branching: (0.25 / branching, 8 / mean_degree),
    run=_run,
)
