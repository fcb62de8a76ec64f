"""Nodes that are far more active for a short time than they usually are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse, special

from netloupe.core.arrays import Counts, Floats
from netloupe.core.network import Network

LEAST_SNAPSHOTS = 5
# The chance of any false alarm in a whole series, if links are independent.
FALSE_ALARMS = 0.005
# Runs of up to this many snapshots are tested too, so that a short window can't split a burst into nothing.
LONGEST_RUN = 4
# The scatter is how much nodes vary, relative to independent links. Weights such as durations have long
# tails, so their limit is this many times the scatter.
LONG_TAIL = 2.0
# So do counts that come in clumps, as in conversations. Past this scatter, their limit rises this steeply.
ORDINARY_SCATTER, STEEPNESS = 1.1, 3.0
# A node absent from this share of the snapshots may be a visitor, and must also outdo the median node.
OFTEN_ABSENT = 1 / 3
# A burst must also be this many times the activity that is expected, and that of the median node.
TIMES_EXPECTED = 1.5
CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Burst:
    """The node at this position in a snapshot's network, with its `surprise` in standard deviations.

    A burst that lasts is listed in each of its snapshots.
    """

    snapshot: int
    node: int
    surprise: float


@dataclass(frozen=True, eq=False)
class Activity:
    """One measure of each node (row) in each snapshot (column).

    It adds up `weights`, or else links. `counts` says whether those are numbers of events.
    """

    values: sparse.csr_array
    weights: bool
    counts: bool


class _Run(NamedTuple):
    """Successive snapshots in which the node in this `row` of an activity stands out."""

    surprise: float
    row: int
    snapshots: range


def all_names(networks: Sequence[Network]) -> pd.Index:
    return networks[0].names.append([network.names for network in networks[1:]]).unique()


def activities(networks: Sequence[Network], names: pd.Index) -> Iterator[Activity]:
    """The number of links and their weight, outgoing and incoming."""
    rows = np.concatenate([names.get_indexer(network.names) for network in networks])
    columns = np.repeat(np.arange(len(networks)), [network.node_count for network in networks])
    weights = np.concatenate([network.matrix().data for network in networks])
    forms = [([network.unweighted for network in networks], 1.0, False, True)]
    if (weights != 1).any():
        counts = bool((weights % 1 == 0).all() and (weights == 1).mean() >= 0.2)
        forms.append((list(networks), 1.0 if counts else float(weights.mean()), True, counts))
    for some, unit, *kind in forms:
        for axis in (1, 0) if any(network.directed for network in networks) else (1,):
            values = np.concatenate([network.matrix().sum(axis=axis) for network in some]) / unit
            yield Activity(sparse.csr_array((values, (rows, columns)), (len(names), len(networks))), *kind)


def surprise(values: Floats, totals: Floats, length: int = 1) -> tuple[Floats, Floats]:
    """How far each of these rows of an activity departs from the other nodes' course over the snapshots.

    For each run of `length` snapshots, returns the signed root of the binomial deviance, which is about
    standard normal, and the activity that was expected.
    """
    others, own = np.maximum(totals - values, 0) + 0.5, values.sum(axis=1, keepdims=True)
    seen = _run_sums(values, length)
    expected = own * _run_sums(others, length) / others.sum(axis=1, keepdims=True)
    rest = np.maximum(own - seen, 0), np.maximum(own - expected, 1e-300)
    deviance = 2 * (special.rel_entr(seen, expected) + special.rel_entr(*rest))
    return np.sign(seen - expected) * np.sqrt(np.maximum(deviance, 0)), expected


def chance_limit(tests: int) -> float:
    """What none of so many standard normal values is likely to exceed."""
    return float(-special.ndtri(FALSE_ALARMS / tests))


def find_bursts(networks: Sequence[Network]) -> tuple[Burst, ...]:
    """The most surprising burst in each snapshot that has one, in order of time."""
    if len(networks) < LEAST_SNAPSHOTS:
        return ()
    names = all_names(networks)
    measures = list(activities(networks, names))
    by_chance = chance_limit(len(measures) * len(names) * len(networks))
    lengths = range(1, min(LONGEST_RUN, len(networks) // 2) + 1)
    runs = [run for activity in measures for length in lengths for run in _runs(activity, length, by_chance)]
    taken: dict[int, _Run] = {}
    for run in sorted(runs, key=lambda run: -run.surprise):
        if taken.keys().isdisjoint(run.snapshots):
            taken |= dict.fromkeys(run.snapshots, run)
    return tuple(
        Burst(snapshot, networks[snapshot].position(names[run.row]), run.surprise)
        for snapshot, run in sorted(taken.items())
        if names[run.row] in networks[snapshot].names
    )


def _runs(activity: Activity, length: int, by_chance: float) -> list[_Run]:
    """The runs of `length` snapshots whose most surprising busy node is beyond chance."""
    (nodes, snapshots), totals = activity.values.shape, activity.values.sum(axis=0)
    typical = _run_sums(_typical_activity(activity.values), length)
    two_highest, peaks = np.zeros((2, len(typical))), np.zeros(len(typical))
    leaders = np.zeros(len(typical), int)
    for first in range(0, nodes, rows := max(1, CELLS_AT_ONCE // snapshots)):
        values = activity.values[first : first + rows].toarray()
        scores, expected = surprise(values, totals, length)
        scores /= _own_spread(values, totals, scores.argmax(axis=1), length)
        seen, visitors = _run_sums(values, length), (values == 0).mean(axis=1) > OFTEN_ABSENT
        over_typical = 2 * special.kl_div(np.maximum(seen[visitors], typical), typical)
        uncapped = scores.copy()
        scores[visitors] = np.minimum(scores[visitors], np.sqrt(np.maximum(over_typical, 0)))
        # Visitors show how weights clump as well as any node does. In links, they would hide real bursts.
        scattered = uncapped if activity.weights else scores
        two_highest = np.partition(np.vstack([two_highest, scattered]), -2, axis=0)[-2:]
        scores[seen < TIMES_EXPECTED * np.maximum(expected, typical)] = 0
        leaders = np.where(scores.max(axis=0) > peaks, first + scores.argmax(axis=0), leaders)
        peaks = np.maximum(peaks, scores.max(axis=0))
    # The runner-up shows how much nodes vary, whether or not the leader has a burst.
    scatter = np.median(two_highest[0]) / max(-special.ndtri(min(1.7 / nodes, 0.5)), 0.5)
    rise = LONG_TAIL * scatter
    if activity.counts:
        rise = min(rise, 1 + STEEPNESS * (scatter - ORDINARY_SCATTER))
    limit = by_chance * max(1, rise)
    runs = []
    for start in np.flatnonzero(peaks > limit).tolist():
        row = int(leaders[start])
        core = _core(activity.values[[row]].toarray(), totals, range(start, start + length))
        runs.append(_Run(float(peaks[start] * by_chance / limit), row, core))
    return runs


def _core(values: Floats, totals: Floats, run: range) -> range:
    """The most surprising part of one node's run. A quiet snapshot beside a burst is no part of it."""
    scores = {length: surprise(values, totals, length)[0][0] for length in range(1, len(run) + 1)}
    parts = (range(start, stop) for start in run for stop in range(start + 1, run.stop + 1))
    return max(parts, key=lambda part: scores[len(part)][part.start])


def _typical_activity(values: sparse.csr_array) -> Floats:
    """In each snapshot, that of the median active node."""
    columns = values.tocsc()
    columns.eliminate_zeros()
    return np.array(
        [np.median(some) if len(some) else 0 for some in np.split(columns.data, columns.indptr[1:-1])]
    )


def _own_spread(values: Floats, totals: Floats, starts: Counts, length: int) -> Floats:
    """A node that is always erratic is judged against its own spread.

    That is measured outside its highest run, from `starts`, or a long burst would hide itself.
    """
    outside = np.arange(len(totals) - length)
    outside = outside + length * (outside >= starts[:, None])
    scores = surprise(np.take_along_axis(values, outside, axis=1), totals[outside])[0]
    departures = np.abs(scores - np.median(scores, axis=1, keepdims=True))
    return np.maximum(np.median(departures, axis=1, keepdims=True), 1)


def _run_sums(values: Floats, length: int) -> Floats:
    return np.asarray(sliding_window_view(values, length, axis=-1).sum(axis=-1))
