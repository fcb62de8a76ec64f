"""The nodes at which a network changed most between two snapshots."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.charts.chart import Table
from netloupe.charts.method import charted
from netloupe.core.arrays import Counts, Floats, Indices, frozen
from netloupe.core.checks import checked_count
from netloupe.core.errors import Undefined
from netloupe.core.kernels import kernel
from netloupe.core.network import Network
from netloupe.core.progress import Progress, part, report, reporting
from netloupe.core.result import Result
from netloupe.markov.change.bursts import activities, all_names, chance_limit, surprise
from netloupe.markov.change.series import ROUNDING, Change, Step
from netloupe.markov.exponential import COLUMNS_AT_ONCE
from netloupe.markov.generator import SIDES, link_counts, markov_generator
from netloupe.markov.renyi.entropies import MESSAGE
from netloupe.markov.renyi.spectra import Spectra, renyi_spectra

# Nodes tried beyond those that are asked for, and in all as a share of the spectra's own sample.
SPARE_CANDIDATES = 12
SAMPLE_SHARE = 0.25


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NodeChanges(Result):
    """The nodes that changed most, in that order. `links` has a row for before and one for after.

    The first `by_activity` are there for their activity, and the rest for the `change` in their entropies.
    If the spectra are `sampled`, a rough estimate picked the rest.
    """

    names: pd.Index
    change: Floats
    links: Counts
    by_activity: int
    between: tuple[str, ...]
    sampled: bool

    @property
    def sentence(self) -> str:
        between = f"From {self.between[0]} to {self.between[1]}"
        if not len(self.names):
            return f"{between}, no node changed."
        lead = "no node's activity changed more than chance explains"
        if self.by_activity:
            lead = f"the activity of {self.names[0]} changed far more than chance explains"
        return f"{between}, {lead}." + " A rough estimate picked the other nodes listed." * self.sampled

    def to_frame(self) -> pd.DataFrame:
        before, after = self.links
        frame = pd.DataFrame({"node": self.names, "change": self.change})
        return frame.assign(
            links_before=before, links_after=after, beyond_chance=frame.index < self.by_activity
        )

    @charted(
        "changed-nodes",
        "Nodes that changed most",
        guide="First come the nodes whose activity changed beyond chance, in links or in weight. The rest "
        "follow by the change in how widely probability spreads from them: their own Rényi entropies.",
    )
    def table(self) -> Table:
        if not len(self.names):
            raise Undefined(self.sentence)
        frame = self.to_frame().rename(columns={"links_before": "links before", "links_after": "after"})
        frame["beyond chance"] = np.where(frame.pop("beyond_chance"), "yes", "")
        return Table(title="Nodes that changed most", sentence=self.sentence, table=frame)


@reporting
def changed_nodes(
    change: Change, step: int | None = None, count: int = 10, *, progress: Progress | None = None
) -> pd.DataFrame:
    """The nodes that changed most in one step, as a table.

    First come those whose activity changed beyond chance. The rest follow by the change in their own
    entropies, over orders and both sides::

        change = Σ |S_after − S_before|

    Parameters
    ----------
    change
        The result of `change_over_time`.
    step
        By default the `sharpest`.
    count
        The most nodes to list.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    pandas.DataFrame
        Each node with its change, its links before and after, and whether its activity is beyond chance.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.1, for the entropies. The test of activity is not theirs.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> change = nl.markov.change_over_time([nx.cycle_graph(60), nx.wheel_graph(60)])
    >>> nl.markov.changed_nodes(change)["node"].tolist()[0]
    0
    """
    return node_changes(change.around(step), count).to_frame()


@reporting
def node_changes(step: Step, count: int = 10, *, progress: Progress | None = None) -> NodeChanges:
    """`changed_nodes` as a result, with its sentence.

    Parameters
    ----------
    step
        From `Change.around`.
    count, progress
        As in `changed_nodes`.

    Returns
    -------
    NodeChanges

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.1, for the entropies. The test of activity is not theirs.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> change = nl.markov.change_over_time([nx.cycle_graph(60), nx.wheel_graph(60)])
    >>> nl.markov.node_changes(change.around()).by_activity
    1
    """
    count, pair = checked_count(count, "nodes"), step.spectra
    networks = [spectra.network for spectra in pair]
    names = all_names(networks)
    bursting = names.get_indexer([networks[snapshot].names[node] for snapshot, node in step.bursts])
    active = pd.unique(np.r_[bursting, _changed_in_activity(networks, names)])[:count]
    tried = np.arange(len(names))
    if sampled := pair[0].sampled or pair[1].sampled:
        before, after = (_rough_entropies(names, spectra) for spectra in pair)
        affordable = SAMPLE_SHARE * min(spectra.in_sample.sum() for spectra in pair) // COLUMNS_AT_ONCE
        blocks = math.ceil(max((count + SPARE_CANDIDATES) / COLUMNS_AT_ONCE, affordable))
        tried = np.argsort(-np.abs(after - before).sum(axis=0), kind="stable")[: blocks * COLUMNS_AT_ONCE]
    tried, entropies = pd.unique(np.r_[active, tried]), []
    for place, spectra in enumerate(pair):
        with part(place, 2):
            entropies.append(_entropies_of(names[tried], spectra))
    change = np.abs(entropies[1] - entropies[0]).sum(axis=0)
    standing = np.r_[np.full(len(active), np.inf), change[len(active) :]]
    most = np.argsort(-standing, kind="stable")[: min(count, (standing > ROUNDING).sum())]
    listed = names[tried[most]]
    links = [pd.Series(link_counts(each), each.names).reindex(listed, fill_value=0) for each in networks]
    return NodeChanges(
        names=listed,
        change=change[most],
        links=np.array(links, np.int64),
        by_activity=len(active),
        between=step.labels,
        sampled=sampled,
    )


def _changed_in_activity(networks: list[Network], names: pd.Index) -> Counts:
    """The positions in `names` of the nodes whose counts changed beyond chance, the most surprising first."""
    measures = [activity.values.toarray() for activity in activities(networks, names) if activity.counts]
    scores = np.max([np.abs(surprise(values, values.sum(axis=0))[0][:, 0]) for values in measures], axis=0)
    beyond = (scores > chance_limit(2 * len(measures) * len(names))).sum()
    return np.argsort(-scores, kind="stable")[:beyond]


def _entropies_of(names: pd.Index, spectra: Spectra) -> Floats:
    network = spectra.network
    present = names[network.names.get_indexer(names) >= 0]
    if spectra.sampled and len(present):
        spectra = renyi_spectra(
            network,
            spectra.orders,
            time=spectra.time,
            balanced=spectra.balanced,
            sample=present,
        )
    return _by_name(np.vstack([spectra.columns, spectra.rows]), network.names[spectra.nodes], names)


def _rough_entropies(names: pd.Index, spectra: Spectra) -> Floats:
    """Order 2 for each side and node, from the probability that stays or makes one jump.

    After a time of 1 there is too little of that, so the time stops there.
    """
    network, sides = spectra.network, []
    for side in SIDES[: 1 + network.directed]:
        report(0, MESSAGE)
        generator = markov_generator(network, side=side, balanced=spectra.balanced)
        flow, time = generator.flow, min(spectra.time, 1.0)
        links = frozen(flow.indptr, np.int32), frozen(flow.indices, np.int32), time * flow.data
        rates = time * generator.rates
        squares = _squares_within_a_jump(*links, np.column_stack([rates, np.exp(-rates)]))
        sides.append(-np.log(squares + 1 / network.node_count))
    return _by_name(np.array([sides[0], sides[-1]]), network.names, names)


def _by_name(entropies: Floats, present: pd.Index, names: pd.Index) -> Floats:
    places = present.get_indexer(names)
    return np.where(places >= 0, entropies[:, places], 0.0)


@kernel
def _squares_within_a_jump(indptr: Indices, indices: Indices, flow: Floats, nodes: Floats) -> Floats:
    """`nodes` holds each one's rate of leaving, and its chance of staying throughout."""
    squares = np.empty(len(nodes))
    for node in range(len(nodes)):
        rate, stays = nodes[node, 0], nodes[node, 1]
        total = stays**2
        for link in range(indptr[node], indptr[node + 1]):
            faster = nodes[indices[link], 0] - rate
            arrives = (stays - nodes[indices[link], 1]) / faster if abs(faster) > 1e-6 else stays
            total += (flow[link] * arrives) ** 2
        squares[node] = total
    return squares
