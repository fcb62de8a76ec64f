"""The slow eigenvectors of the generator."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.charts.chart import Area, Axis, Boxes, Chart, Mark, Points, Table
from netloupe.charts.method import charted
from netloupe.charts.palette import BLUE, CYCLIC, DIVERGING, GREY, INK, ORANGE, Scale
from netloupe.core.arrays import Array, Floats
from netloupe.core.checks import checked_count
from netloupe.core.errors import InputError, NotConverged, Undefined
from netloupe.core.network import Network, NetworkLike
from netloupe.core.progress import Progress, report, reporting
from netloupe.core.result import Result
from netloupe.markov.disc import Disc, largest_bars
from netloupe.markov.generator import Side, analysed_form, markov_generator
from netloupe.markov.modes.arnoldi import MESSAGE
from netloupe.markov.modes.solvers import slow_eigenpairs
from netloupe.markov.modes.tidying import approximation_note, fix_repeated_bases, split_false_pairs
from netloupe.markov.naming import LayerNodes, counted, rounded
from netloupe.numerics.locality import renumbered
from netloupe.structure.eigen import first_largest

MODES = 20
MOST_MODES = 200
LEADING_NODES = 30
# Modes have a root mean square of 1. A few extreme nodes must not wash the rest out.
ENTRY_SCALE = Scale("Pattern's value", -2, 2, DIVERGING)
PHASE_SCALE = Scale("Phase", -np.pi, np.pi, CYCLIC)
FAINT_MAGNITUDE = 0.1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Modes(Result):
    """`vectors[:, m]` is a left eigenvector of L, and of every M = exp(aL), for `eigenvalues[m]`.

    Mode 0 is an equilibrium, and later modes decay faster. Each has a root mean square of 1, with nodes
    weighted by outflow when `balanced`, and its largest entry is real and positive. Both arrays are complex
    only if some flow circulates; a complex mode is followed by its conjugate. `converged` is false if
    there are fewer modes than were asked for.
    """

    network: Network
    eigenvalues: Array
    vectors: Array
    side: Side
    balanced: bool
    converged: bool
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.eigenvalues)

    @property
    def decay(self) -> Floats:
        """−Re λ: a mode's weight falls by e in the time 1/decay."""
        return np.asarray(np.abs(np.minimum(self.eigenvalues.real, 0.0)))

    @property
    def frequency(self) -> Floats:
        """Im λ, in radians per unit of a."""
        return np.asarray(self.eigenvalues.imag)

    def weights(self, time: float) -> Floats:
        """|exp(aλ)|: what is left of each mode at a = `time`."""
        return np.exp(-time * self.decay)

    def coordinates(self, count: int | None = None) -> Floats:
        """The first `count` modes as real columns: a complex pair gives its real and its imaginary part."""
        vectors, frequency = self.vectors[:, :count], self.frequency[:count]
        if not frequency.any():
            return np.asarray(vectors.real)
        return np.where(frequency < 0, -vectors.imag, vectors.real) * np.where(frequency, np.sqrt(2), 1)

    def mode(self, mode: int) -> Array:
        """One mode's value at each node; real unless it circulates."""
        if not 0 <= mode < len(self):
            raise InputError(f"There is no mode {mode}: the modes are 0 to {len(self) - 1}.")
        return self.vectors[:, mode] if self.frequency[mode] else self.vectors[:, mode].real

    def leading_nodes(self, mode: int, count: int = 10) -> pd.DataFrame:
        """The nodes where a mode is largest, by position: its value, or magnitude and phase in radians."""
        values = self.mode(mode)
        nodes = np.argsort(-np.abs(values).round(9), kind="stable")[:count]
        nodes = nodes[~np.isnan(values[nodes])]
        values = values[nodes]
        parts = (
            {"magnitude": np.abs(values), "phase": np.angle(values).round(12) + 0.0}
            if self.frequency[mode]
            else {"value": values}
        )
        return pd.DataFrame({"node": self.network.names[nodes], **parts}, nodes)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"mode": range(len(self)), "decay": self.decay, "frequency": self.frequency})

    def mode_sentence(self, mode: int) -> str:
        decay, frequency = self.decay[mode], abs(self.frequency[mode])
        if not decay:
            return "This pattern is an equilibrium: it never fades."
        fades = f"fades in a time of about {rounded(1 / decay)}"
        if frequency:
            return f"This pattern circulates, with frequency {rounded(frequency)}, and {fades}."
        return f"Probability stays apart between the red and the blue nodes; the difference {fades}."

    @charted(
        "eigenvalues",
        "Eigenvalues",
        guide="Each point is a mode: a pattern over the nodes that fades as probability spreads. Its "
        "eigenvalue λ says how fast. In a directed network a pattern may also circulate as it fades. Where a "
        "few modes are much slower than the rest, the network has that many clear clusters.",
    )
    def chart(self, *, k: int | None = None, mode: int | None = None) -> Chart:
        """The first `k` modes are set apart, and `mode` is circled. A pick reports the mode."""
        numbers, decay, directed = np.arange(len(self)), self.decay, self.network.directed
        k = len(self) if k is None or k < 2 else k
        x, y = (-decay, self.frequency) if directed else (numbers, decay)
        hover = {"mode": numbers, "decay": decay} | ({"frequency": self.frequency} if directed else {})
        marks: list[Mark] = []
        slow = "slowest" if k < len(self) else ""
        for some, colour, label in ((numbers[k:], GREY, "faster"), (numbers[:k], BLUE, slow)):
            if len(some):
                shown = {key: column[some] for key, column in hover.items()}
                marks.append(Points(x[some], y[some], colour=colour, label=label, ids=some, hover=shown))
        sentence = f"The {len(self)} slowest patterns fade at rates from 0 to {rounded(decay[-1])}."
        if k < len(self):
            sentence = (
                f"The clearer the {k} clusters are, the wider the gap after the {k} slowest patterns. Here "
                f"the rate of fading goes from {rounded(decay[k - 1])} to {rounded(decay[k])}."
            )
            reach = max(np.abs(y).max(), decay.max() / 10, 1e-3) * 1.1
            along, across = decay[[k - 1, k - 1, k, k]], np.array([0, 1, 1, 0])
            corners = (-along, reach * (2 * across - 1)) if directed else (across * numbers[-1], along)
            marks.append(Area(*corners, colour=ORANGE, label="gap"))
        if mode is not None:
            marks.append(Points(x[[mode]], y[[mode]], marker="ring", size=15, colour=INK))
        return Chart(
            title="Eigenvalues",
            sentence=" ".join([sentence, *self.notes]),
            x=Axis("Faster fading ← real part of λ" if directed else "Mode", whole=not directed),
            y=Axis("Frequency of circulation" if directed else "Rate of fading"),
            marks=marks,
            table=self.to_frame(),
        )

    @charted(
        "mode",
        "Mode on the disc",
        guide="One slowly fading pattern, drawn on the network. Probability is slow to pass between the red "
        "and the blue nodes. A pattern that circulates is coloured by its phase, and grey where faint.",
    )
    def disc_chart(self, *, mode: int = 1, disc: Disc | None = None, selected: Array | None = None) -> Chart:
        """On a `disc`, with nodes that the modes don't cover in grey; or else as bars for the leaders."""
        own = self.mode(mode)
        if disc is None:
            lengths, label = (np.abs(own), "magnitude") if self.frequency[mode] else (own, "value")
            colours = ENTRY_SCALE.colours(1.5 * np.sign(lengths))
            return largest_bars(
                self.network, lengths, colours, label, f"Mode {mode}", self.mode_sentence(mode)
            )
        values = np.full(disc.nodes.whole.node_count, np.nan, own.dtype)
        values[self.network.origin] = own
        if self.frequency[mode]:
            scale, hover = PHASE_SCALE, {"magnitude": np.abs(values), "phase": np.angle(values)}
            colours = scale.colours(np.where(hover["magnitude"] < FAINT_MAGNITUDE, np.nan, hover["phase"]))
        else:
            scale, hover, colours = ENTRY_SCALE, {"value": values}, ENTRY_SCALE.colours(values)
        circled = np.zeros(0, int) if selected is None else selected
        return disc.painted(
            f"Mode {mode} on the disc", self.mode_sentence(mode), colours, scale, hover, circled
        )

    @charted(
        "fading",
        "Modes fading",
        guide="How much of each pattern is left after probability has spread for a time a. Those that last "
        "longest separate the clusters.",
    )
    def fading_chart(self, *, time: float = 1.0, mode: int | None = None) -> Chart:
        numbers, weights = np.arange(len(self)), self.weights(time)
        colours, hover = np.where(numbers == mode, ORANGE, BLUE), {"mode": numbers, "weight": weights}
        return Chart(
            title="Modes fading",
            sentence=f"At time a = {time:g}, {(weights > 0.5).sum()} of these {len(self)} patterns still "
            "have over half their strength.",
            x=Axis("Mode", whole=True),
            y=Axis("Share left", range=(0, 1.04)),
            marks=[Boxes.bars(numbers, weights, colour=colours, ids=numbers, hover=hover)],
            table=self.to_frame().assign(weight=weights),
            keys={} if mode is None else {"chosen mode": ORANGE, "others": BLUE},
        )

    @charted(
        "leading-nodes",
        "Leading nodes",
        guide="The nodes where the chosen pattern is strongest. One that sits on just a handful of nodes "
        "marks a dangling piece of the network, and not a cluster.",
    )
    def leading_table(self, *, mode: int = 1, nodes: LayerNodes | None = None) -> Table:
        """Its index holds the nodes' positions."""
        nodes, frame = nodes or LayerNodes(self.network), self.leading_nodes(mode, LEADING_NODES)
        frame["node"] = nodes.labels(frame.index)
        squares = np.abs(self.mode(mode)) ** 2
        spread = round(np.nansum(squares) ** 2 / np.nansum(squares**2))
        sentence = f"This pattern is spread over about {counted(spread, nodes.noun)}."
        return Table(title=f"Leading {nodes.noun}s of mode {mode}", sentence=sentence, table=frame)


@reporting
def markov_modes(
    graph: NetworkLike,
    count: int = MODES,
    *,
    side: Side = "outgoing",
    balanced: bool = True,
    direction: bool = True,
    weights: bool = True,
    progress: Progress | None = None,
) -> Modes:
    """The patterns over the nodes that fade most slowly as probability spreads.

    They are the left eigenvectors of the generator L with the largest real parts::

        vᵀ L = λ vᵀ

    Parameters
    ----------
    graph, side, direction, weights
        As in `markov_generator`.
    count
        The number of modes, up to 200.
    balanced
        True by default here. Where there are hubs, the slow modes of the paper's literal generator sit on
        a few dangling nodes.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Modes
        If only the first modes converge, those. On a large directed network, modes whose eigenvalues crowd
        together may be approximate. Its `notes` say so in both cases.

    Raises
    ------
    NotConverged
        If no mode but the equilibria converges.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.3, which has no numbered equation.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.markov.markov_modes(nx.cycle_graph(4), balanced=False).decay.round(6).tolist()
    [0.0, 1.0, 1.0, 2.0]
    """
    count = checked_count(count, "modes", most=MOST_MODES)
    network = analysed_form(graph, direction=direction, weights=weights)
    report(0, MESSAGE)
    local, place = renumbered(network)
    generator = markov_generator(local, side=side, balanced=balanced)
    if not network.link_count:
        raise Undefined("The network has no links, so nothing flows and it has no modes.")
    count = min(count, network.node_count)
    values, vectors = slow_eigenpairs(generator, count)
    notes = approximation_note(generator, values[:count], vectors)
    if len(values) < count:
        cause = "the eigenvalues lie too close together, or are too sensitive to rounding"
        if not values.any():
            hint = " Ignoring direction usually helps." if network.directed else ""
            raise NotConverged(f"The eigensolver did not converge: {cause}.{hint}")
        notes.append(f"Only {len(values)} of {count} modes converged: after those, {cause}.")
    split_false_pairs(values, vectors)
    root, vectors = np.sqrt(generator.mass / generator.mass.sum())[place], vectors.take(place, axis=0)
    notes += fix_repeated_bases(values, vectors, root, count)
    values, vectors = values[:count], vectors[:, :count]
    if not values.imag.any():
        values, vectors = values.real, vectors.real
    for mode in vectors.T:
        mode /= np.linalg.norm(mode * root) * np.sign(mode[first_largest(np.abs(mode))])
    return Modes(
        network=network,
        eigenvalues=values,
        vectors=vectors,
        side=generator.side,
        balanced=balanced,
        converged=len(values) == count,
        notes=tuple(notes),
    )
