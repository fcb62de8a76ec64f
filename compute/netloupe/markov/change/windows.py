"""Snapshots, from a list of timed links or from a sequence of files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pandas as pd

from netloupe.core.arrays import Array, Floats, Indices
from netloupe.core.errors import InputError, TooLarge
from netloupe.core.network import Network
from netloupe.core.progress import Progress, report, reporting
from netloupe.core.result import Result
from netloupe.core.seeds import random_stream
from netloupe.markov.change.bursts import find_bursts

MOST_WINDOWS = 2_000
MOST_DISTINCT_TIMES = 200
LEAST_WINDOWS = 10
LEAST_LINKS_PER_TIME = 5
USUAL_WINDOWS = 60
# The automatic window holds this many links for each node, if that leaves enough windows to compare.
LINKS_PER_NODE, ENOUGH_WINDOWS = 2, 7
LINKS_PER_WINDOW = 20
# Whole days keep the daily rhythm out of the comparison, so they are preferred up to this many.
MOST_DAYS = 400
_SECONDS = {"s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3_600, "hour": 3_600}
_SECONDS |= {"d": 86_400, "day": 86_400, "w": 604_800, "week": 604_800}
_MONTHS = {"month": 1, "quarter": 3, "y": 12, "year": 12}
_USUAL = ["1 second", "10 seconds", "1 minute", "10 minutes", "1 hour", "6 hours"]
_USUAL += ["1 day", "1 week", "1 month", "1 year"]


class Timed(Protocol):
    """Links with times, as `netloupe.io.read_timed_links` gives them."""

    @property
    def network(self) -> Network: ...
    @property
    def sources(self) -> Indices: ...
    @property
    def targets(self) -> Indices: ...
    @property
    def weights(self) -> Floats | None: ...
    @property
    def times(self) -> Array: ...


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Snapshots(Result):
    """A network for each window that has links. `times` are in the `unit` that rates will have.

    `window` is a window's length, where the `labels` give only its start.
    """

    networks: tuple[Network, ...]
    labels: tuple[str, ...]
    times: Floats
    unit: str
    notes: tuple[str, ...]
    window: str = ""

    def to_frame(self) -> pd.DataFrame:
        sizes = [(network.node_count, network.link_count) for network in self.networks]
        return pd.DataFrame(sizes, columns=["nodes", "links"]).assign(start=self.labels, time=self.times)


@reporting
def time_windows(
    links: Timed, window: float | str | None = None, *, progress: Progress | None = None
) -> Snapshots:
    """Cut timed links into one network for each window of time.

    A network has the nodes active in its window, and repeated links add up. A first or last window that the
    data only partly fills is left out, since it would look like a change, unless it holds a node's burst.

    Parameters
    ----------
    links
        From `netloupe.io.read_timed_links`.
    window
        A number if the times are numbers; for dates, text such as "6 hours", "1 day" or "1 month". By default
        each distinct time is a snapshot. If there are over 200, or they are too sparse, a round window is
        chosen: a day, for dates that span from a week to 400 days.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Snapshots
        For `change_over_time`.

    Examples
    --------
    >>> import netloupe as nl
    >>> calls = nl.io.Upload("calls.csv", b"from,to,time\\na,b,1\\nb,c,1\\na,c,2\\n")
    >>> nl.markov.time_windows(nl.io.read_timed_links(calls)).labels
    ('1', '2')
    """
    times, dated = links.times, links.times.dtype.kind == "M"
    distinct = np.unique(times)
    if len(distinct) < 2:
        raise InputError("All links have the same time, so there is nothing to compare.")
    notes, partial = [], []
    # Times that few links share are moments of events, and not names of snapshots.
    if window is None and len(distinct) <= np.clip(
        len(times) / LEAST_LINKS_PER_TIME, LEAST_WINDOWS, MOST_DISTINCT_TIMES
    ):
        starts, place = distinct, np.searchsorted(distinct, times)
        kept = np.arange(len(starts))
        moments = (starts - starts[0]) / np.timedelta64(1, "D") if dated else starts
        unit = "day" if dated else "unit of time"
    else:
        window = _round_window(distinct, len(times), links.network.node_count) if window is None else window
        edges = (_date_edges if dated else _number_edges)(distinct[0], distinct[-1], str(window))
        starts, place = edges[:-1], np.searchsorted(edges, times, "right") - 1
        counts = np.bincount(place, minlength=len(starts))
        if empty := int((counts == 0).sum()):
            notes.append(f"Windows without links are skipped: {empty:,}.")
        kept, partial = np.flatnonzero(counts), _partly_filled(edges, distinct, counts)
        moments, unit = np.arange(len(starts)), f"window of {window}"
    order = np.argsort(place, kind="stable")
    bounds = np.searchsorted(place[order], np.arange(len(starts) + 1))
    networks = []
    for number in kept:
        report(number / len(starts), "Cutting the links into windows")
        networks.append(_snapshot(links, order[bounds[number] : bounds[number + 1]]))
    # The test for bursts allows for each window's traffic, so it is fair to a partly filled one.
    bursting = {kept[burst.snapshot] for burst in find_bursts(networks)} if partial else set()
    for end in partial:
        name = "last" if end else "first"
        if kept[end] in bursting:
            notes.append(f"The data only partly fills the {name} window, which is kept for its burst.")
        else:
            notes.append(f"The {name} window is left out: the data only partly fills it.")
            kept = np.delete(kept, end)
            del networks[end]
    if len(kept) < 2:
        raise InputError(f"A window of {window} leaves fewer than 2 snapshots. Choose a shorter one.")
    labels = (
        pd.DatetimeIndex(starts[kept]).astype(str) if dated else [f"{start:.12g}" for start in starts[kept]]
    )
    return Snapshots(
        networks=tuple(networks),
        labels=tuple(labels),
        times=np.asarray(moments[kept], np.float64),
        unit=unit,
        notes=tuple(notes),
        window="" if window in (None, "1 day") else str(window),
    )


def _snapshot(links: Timed, rows: Array) -> Network:
    active, ends = np.unique(np.r_[links.sources[rows], links.targets[rows]], return_inverse=True)
    return Network.from_links(
        ends[: len(rows)],
        ends[len(rows) :],
        np.ones(len(rows)) if links.weights is None else links.weights[rows],
        names=links.network.names[active],
        directed=links.network.directed,
    )


def _round_window(distinct: Array, links: int, nodes: int) -> str:
    span = distinct[-1] - distinct[0]
    if distinct.dtype.kind == "M":
        counts = {
            window: span / np.diff(_date_edges(distinct[0], distinct[0], window))[0] for window in _USUAL
        }
        if ENOUGH_WINDOWS - 1 < counts["1 day"] <= min(MOST_DAYS, links / LEAST_LINKS_PER_TIME):
            return "1 day"
    else:
        lengths = np.outer(10 ** (np.floor(np.log10(span)) + np.arange(-2, 1)), [1, 2, 5]).ravel()
        counts = {f"{length:.12g}": span / length for length in lengths}
    most = np.clip(links / max(LINKS_PER_WINDOW, LINKS_PER_NODE * nodes), LEAST_WINDOWS, USUAL_WINDOWS)
    enough = [window for window, count in counts.items() if count > ENOUGH_WINDOWS - 1] or list(counts)[:1]
    return next((window for window in enough if counts[window] <= most), enough[-1])


def _count_windows(span: float, window: str) -> int:
    if span >= MOST_WINDOWS:
        raise TooLarge(f"A window of {window} gives over {MOST_WINDOWS:,} snapshots. Choose a longer one.")
    return int(span + 1e-9) + 1


def _number_edges(first: float, last: float, window: str) -> Array:
    length = float(pd.to_numeric(window.strip(), errors="coerce"))
    if not 0 < length < np.inf:
        raise InputError(f"The times are numbers, so the window must be a number above 0, not {window!r}.")
    edges = first + length * np.arange(_count_windows((last - first) / length, window) + 1)
    # To 15 digits, 3 × 0.1 is the 0.3 in the file.
    return np.array([first, *(float(f"{edge:.15g}") for edge in edges[1:])])


def _date_edges(first: np.datetime64, last: np.datetime64, window: str) -> Array:
    parts = re.fullmatch(r"([1-9]\d{0,7})? *([a-z]+?)s?", window.strip().lower())
    if not parts or parts[2] not in _SECONDS | _MONTHS:
        raise InputError(
            "The times are dates, so the window needs a whole number and a unit, such as 30 minutes, 6 "
            f"hours, 1 day, 2 weeks or 1 month, not {window!r}."
        )
    count, unit = int(parts[1] or 1), parts[2]
    if unit in _MONTHS:
        length, start, end = count * _MONTHS[unit], first.astype("M8[M]"), last.astype("M8[M]")
        start -= start.astype(int) % _MONTHS[unit]
    else:
        length, start, end = count * _SECONDS[unit], first.astype("M8[s]"), last.astype("M8[s]")
        start -= start.astype(int) % 86_400 % min(length, 86_400)
    steps = np.arange(_count_windows((end - start).astype(int) / length, window) + 1)
    return np.asarray(start + length * steps).astype("M8[us]")


def _partly_filled(edges: Array, distinct: Array, counts: Array) -> list[int]:
    """The end windows that the data covers less than nine tenths of, and that are short of links too."""
    tick = np.median(np.diff(distinct))
    covered = {
        0: (edges[1] - distinct[0] + tick) / (edges[1] - edges[0]),
        -1: (distinct[-1] + tick - edges[-2]) / (edges[-1] - edges[-2]),
    }
    usual = np.median(counts[counts > 0])
    return [end for end, share in covered.items() if share < 0.9 and counts[end] < 0.9 * usual]


def file_sequence(networks: Mapping[str, Network]) -> Snapshots:
    """Named networks as snapshots, one unit of time apart.

    Parameters
    ----------
    networks
        Names in alphabetical order, as folders and shells list them, are put in the order of the numbers in
        them. Any other order is taken to be meant.

    Returns
    -------
    Snapshots
        For `change_over_time`.

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.markov.file_sequence(dict.fromkeys(["week10", "week2"], nl.io.sample("karate"))).labels
    ('week2', 'week10')
    """
    names = list(networks)
    if names in (sorted(names), sorted(names, key=str.casefold)):
        names.sort(key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold()))
    return Snapshots(
        networks=tuple(networks[name] for name in names),
        labels=tuple(names),
        times=np.arange(len(names), dtype=np.float64),
        unit="step",
        notes=(),
    )


def example_series(seed: int = 0) -> Snapshots:
    """24 hours of random traffic among 300 hosts. In hour 15, host 7 calls each of them five times.

    Parameters
    ----------
    seed
        Starts every random draw.

    Returns
    -------
    Snapshots
        For `change_over_time`.

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.markov.example_series().labels[15]
    '15:00'
    """
    hosts, calls, hours = 300, 1_500, 24
    names = [f"host {host}" for host in range(hosts)]
    networks = {}
    for hour in range(hours):
        sources, targets = random_stream(seed, "traffic", hour).integers(hosts, size=(2, calls))
        if hour == 15:
            scanned = np.repeat(np.arange(hosts), 5)
            sources, targets = np.r_[sources, np.full(len(scanned), 7)], np.r_[targets, scanned]
        networks[f"{hour:02}:00"] = Network.from_links(
            sources, targets, np.ones(len(sources)), names=names, directed=True
        )
    note = "This is an example: made-up traffic among 300 hosts, one of which scans the rest at 15:00."
    return replace(file_sequence(networks), unit="hour", notes=(note,))
