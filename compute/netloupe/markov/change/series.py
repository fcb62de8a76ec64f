"""How fast a network's structure changes from one snapshot to the next."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netloupe.charts.chart import Axis, Chart, Line, Mark, Points, Segments
from netloupe.charts.method import charted
from netloupe.charts.palette import BLUE, INK, ORANGE, RED
from netloupe.core.arrays import Floats, Mask
from netloupe.core.errors import InputError
from netloupe.core.network import NetworkLike
from netloupe.core.progress import Progress, report, reporting, stage
from netloupe.core.result import Result
from netloupe.markov.change.bursts import LEAST_SNAPSHOTS, Burst, find_bursts
from netloupe.markov.change.windows import Snapshots
from netloupe.markov.distance.pairwise import comparable_spectra, network_distance
from netloupe.markov.naming import counted, shortened
from netloupe.markov.renyi.spectra import Spectra

LEAST_STEPS = 5
DEVIATIONS = 6
TIMES_USUAL = 2.5
# The median absolute deviation times this estimates a normal distribution's standard deviation.
MAD_TO_DEVIATION = 1.4826
ROUNDING = 1e-6
RULE = (
    "A step is unusual if one node's burst of activity starts or ends there, or if the whole structure "
    f"changes over {TIMES_USUAL} times as much as it usually does."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Change(Result):
    """Step i goes from snapshot i to i + 1. `errors` bound the sampling error of `distances`.

    `bursts` are the snapshots in which one node is far more active than usual. Rates are per `unit`.
    `window` is a snapshot's length, where the `labels` give only its start.
    """

    spectra: tuple[Spectra, ...]
    labels: tuple[str, ...]
    times: Floats
    distances: Floats
    errors: Floats
    bursts: tuple[Burst, ...]
    unit: str
    notes: tuple[str, ...]
    window: str = ""

    @property
    def rates(self) -> Floats:
        return self.distances / np.diff(self.times)

    @property
    def threshold(self) -> float | None:
        """The rate above which the change of structure is unusual. None if the steps are too few."""
        if len(self.rates) < LEAST_STEPS:
            return None
        median = np.median(self.rates)
        deviation = MAD_TO_DEVIATION * np.median(np.abs(self.rates - median))
        return float(max(TIMES_USUAL * _usual(self.rates), median + DEVIATIONS * deviation))

    @property
    def restructured(self) -> Mask:
        """The steps over the `threshold`. The distance must stand out too, from the others and from its
        error, or a short interval would turn noise into an event."""
        far = self.distances > np.maximum(TIMES_USUAL * _usual(self.distances), self.errors + ROUNDING)
        return np.asarray((self.rates > (np.inf if self.threshold is None else self.threshold)) & far)

    @property
    def burst_steps(self) -> dict[int, Hashable]:
        """The steps at which a burst starts or ends, each with the name of its node."""
        during = {burst.snapshot: self._name(burst) for burst in self.bursts}
        ends = {at: name for at, name in during.items() if during.get(at + 1) != name}
        starts = {at - 1: name for at, name in during.items() if during.get(at - 1) != name}
        return {step: name for step, name in sorted((ends | starts).items()) if 0 <= step < len(self.rates)}

    @property
    def unusual(self) -> Mask:
        return np.asarray(self.restructured | np.isin(np.arange(len(self.rates)), list(self.burst_steps)))

    @property
    def sharpest(self) -> int:
        """The step at which the strongest burst starts. Without a burst, the first step within a fifth of
        the highest rate; unusual ones come first."""
        if self.bursts:
            peak = max(self.bursts, key=lambda burst: burst.surprise).snapshot
            return max((step for step in self.burst_steps if step < peak), default=min(self.burst_steps))
        rates = self.rates * self.unusual if self.unusual.any() else self.rates
        return int((rates >= 0.8 * rates.max()).argmax())

    @property
    def sentence(self) -> str:
        steps, parts = len(self.rates), []
        if self.bursts:
            burst = max(self.bursts, key=lambda burst: burst.surprise)
            when = f"the window of {self.window} from " * bool(self.window) + self.labels[burst.snapshot]
            parts.append(f"{self._name(burst)} is far more active than usual in {when}.")
        if flagged := np.array(self.labels[1:])[self.unusual].tolist():
            first = ", ".join(flagged[:3]) + (", …" if len(flagged) > 3 else ".")
            parts.append(f"Unusual: {len(flagged):,} of {steps:,} steps, leading to {first}")
        elif len(self.labels) < LEAST_SNAPSHOTS:
            parts.append(f"With {counted(steps, 'step')}, there are too few to call any unusual.")
        elif self.threshold is None:
            parts.append(f"No node has a burst. {steps} steps are too few to judge the change of structure.")
        else:
            parts.append(f"Nothing unusual happens in these {steps:,} steps.")
        return " ".join([*parts, *self.notes])

    def checked_step(self, step: int | None) -> int:
        """`step`, or the `sharpest`."""
        if step is not None and step not in range(len(self.rates)):
            raise InputError(f"There is no step {step}: the steps are 0 to {len(self.rates) - 1}.")
        return self.sharpest if step is None else int(step)

    def around(self, step: int | None = None) -> "Step":
        """One step, by default the `sharpest`, for `node_changes`."""
        step = self.checked_step(step)
        bursts = [burst for burst in self.bursts if burst.snapshot in (step, step + 1)]
        bursts.sort(key=lambda burst: -burst.surprise)
        return Step(
            self.spectra[step : step + 2],
            self.labels[step : step + 2],
            tuple((burst.snapshot - step, burst.node) for burst in bursts if step in self.burst_steps),
        )

    def to_frame(self) -> pd.DataFrame:
        later, bursts = [spectra.network for spectra in self.spectra[1:]], self.burst_steps
        return pd.DataFrame(
            {
                "from": self.labels[:-1],
                "to": self.labels[1:],
                "nodes": [network.node_count for network in later],
                "links": [network.link_count for network in later],
                "distance": self.distances,
                "error": self.errors,
                "rate": self.rates,
                "unusual": self.unusual,
                "burst": [str(bursts.get(step, "")) for step in range(len(later))],
            }
        )

    @charted(
        "change",
        "Rate of change",
        guide="Each point compares a snapshot with the one before: the distance between their Rényi spectra, "
        f"divided by the time between them. More traffic along the same links is no change. {RULE} One node "
        "hardly moves the whole structure, so a burst can lie under the dashed threshold.",
    )
    def chart(self, *, step: int | None = None) -> Chart:
        """A step stands at the time of its later snapshot, and `step` is circled. A pick reports a step."""
        x, rates, labels = self.times[1:], self.rates, np.array(self.labels, object)
        hover = {"from": labels[:-1], "to": labels[1:], "rate": rates}
        burst = np.isin(np.arange(len(x)), list(self.burst_steps))
        marks: list[Mark] = [Line(x, rates, width=1.5)]
        for some, label, colour in (
            (~self.unusual, "Usual", BLUE),
            (self.unusual & ~burst, "Structure changes", RED),
            (burst, "A burst starts or ends", ORANGE),
        ):
            if len(ids := np.flatnonzero(some)):
                shown = {name: column[ids] for name, column in hover.items()}
                marks.append(
                    Points(x[ids], rates[ids], label=label, colour=colour, size=9, hover=shown, ids=ids)
                )
        chosen = [self.checked_step(step)]
        marks.append(
            Points(x[chosen], rates[chosen], marker="ring", size=17, colour=INK, label="Chosen step")
        )
        if (errors := self.errors / np.diff(self.times)).any():
            marks.append(
                Segments(x, np.maximum(rates - errors, 0), x, rates + errors, label="Sampling error")
            )
        if self.threshold is not None:
            level = [self.threshold] * 2
            marks.append(Line(x[[0, -1]], level, colour=RED, dash="dashed", width=1, label="Threshold"))
        named = np.arange(0, len(x), -(-len(x) // 8))
        return Chart(
            title="Rate of change",
            sentence=self.sentence,
            x=Axis("Snapshot", ticks={float(x[each]): shortened(labels[each + 1], 22) for each in named}),
            y=Axis(f"Distance per {self.unit}"),
            marks=marks,
            table=self.to_frame(),
        )

    def _name(self, burst: Burst) -> Hashable:
        name: Hashable = self.spectra[burst.snapshot].network.names[[burst.node]].tolist()[0]
        return name


@dataclass(frozen=True, eq=False)
class Step:
    """The snapshots before and after. `bursts` holds which of the two has one, and its node's position."""

    spectra: tuple[Spectra, ...]
    labels: tuple[str, ...]
    bursts: tuple[tuple[int, int], ...]


@reporting
def change_over_time(
    snapshots: Snapshots | Sequence[NetworkLike | Spectra],
    *,
    times: ArrayLike | None = None,
    labels: Sequence[Hashable] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Change:
    """How fast a network changes from each snapshot to the next, and which steps are unusual.

    With d the `network_distance`::

        rate[i] = d(snapshot[i], snapshot[i + 1]) / (time[i + 1] − time[i])

    One node hardly moves that rate, so each node's activity is also tested against its own other snapshots.

    Parameters
    ----------
    snapshots
        The result of `time_windows` or `file_sequence`; or networks, or their spectra, in order. They need
        not have the same nodes.
    times
        Rising numbers, by default 0, 1, 2, …
    labels
        A name for each snapshot.
    seed
        For the sampling of large networks' spectra.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Change
        The `rates`, the `unusual` steps and the `bursts`.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.1, which gives the rate in words. The test of activity is not
    theirs.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> days = [nx.cycle_graph(30)] * 4 + [nx.wheel_graph(30)] + [nx.cycle_graph(30)] * 4
    >>> nl.markov.change_over_time(days).burst_steps
    {3: 0, 4: 0}
    """
    unit, notes, window = "step" if times is None else "unit of time", tuple[str, ...](), ""
    if isinstance(snapshots, Snapshots):
        times, labels = snapshots.times if times is None else times, labels or snapshots.labels
        unit, notes, window, snapshots = snapshots.unit, snapshots.notes, snapshots.window, snapshots.networks
    count = len(snapshots)
    if count < 2:
        raise InputError(f"Change over time needs at least 2 snapshots, not {count}.")
    moments = np.arange(count, dtype=np.float64) if times is None else np.asarray(times)
    if moments.dtype.kind not in "iuf" or moments.shape != (count,) or not (np.diff(moments * 1.0) > 0).all():
        raise InputError(f"The times must be {count} rising numbers, one for each snapshot.")
    if labels is not None and len(labels) != count:
        raise InputError(f"There are {len(labels)} labels for {count} snapshots.")
    with stage(0, 0.95):
        spectra = comparable_spectra(snapshots, seed)
    report(0.95, "Comparing snapshots")
    steps = [network_distance(spectra[step], spectra[step + 1]) for step in range(count - 1)]
    return Change(
        spectra=tuple(spectra),
        labels=tuple(f"{moment:.12g}" for moment in moments) if labels is None else tuple(map(str, labels)),
        times=moments.astype(np.float64),
        distances=np.array([step.total for step in steps]),
        errors=np.array([step.error for step in steps]),
        bursts=find_bursts([one.network for one in spectra]),
        unit=unit,
        notes=notes,
        window=window,
    )


def _usual(values: Floats) -> float:
    """The median; or in a long series the upper quintile, so that what comes every weekend is usual."""
    return float(np.quantile(values, 0.8, method="lower") if len(values) >= 12 else np.median(values))
