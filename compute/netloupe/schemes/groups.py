"""Layers from the user's own groups, such as countries, sectors or brain regions."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd

from netloupe.core.arrays import Array, Indices
from netloupe.core.errors import InputError, Undefined
from netloupe.core.hierarchy import Hierarchy
from netloupe.core.memory import require_memory
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, reporting
from netloupe.core.seeds import random_stream
from netloupe.schemes.scheme import Grouping, Null, Options, Scheme, merged

Partition: TypeAlias = str | Mapping[Any, Any] | Iterable[Any]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GroupLayers(Hierarchy):
    """Supernodes are named after their groups. `ungrouped` counts each layer's nodes that have no group."""

    named_supernodes: ClassVar[bool] = True

    titles: tuple[str, ...]
    ungrouped: tuple[int, ...]

    @property
    def left_out(self) -> tuple[str, ...]:
        alone = [
            f"Nodes with no {title} stay on their own: {nodes:,} of {self[0].node_count:,}."
            for title, nodes in zip(self.titles, self.ungrouped, strict=True)
            if nodes
        ]
        return (*super().left_out, *alone)

    def to_frame(self) -> pd.DataFrame:
        return super().to_frame().assign(groups=self.titles, ungrouped=self.ungrouped)


@reporting
def layers_from(graph: NetworkLike, *partitions: Partition, progress: Progress | None = None) -> GroupLayers:
    """One layer for each partition: a group becomes a supernode, linked to another if any members are.

    Layers come in the order given, and need not nest. Direction is ignored and weights add. A node with no
    group stays on its own, since pooling such nodes would invent a hub.

    Parameters
    ----------
    graph
        The network.
    *partitions
        Each is an attribute's name, a dict or Series from node to group, a list with every node's group,
        or a list of sets of nodes.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    GroupLayers
        The layers, with supernodes named after the groups.

    References
    ----------
    The groups are the user's. Supernodes are linked by the rule of García-Pérez, Boguñá and Serrano,
    "Multiscale unfolding of real networks by geometric renormalization", Nature Physics 14, 583 (2018).

    Examples
    --------
    >>> import netloupe as nl
    >>> layers = layers_from(nl.io.sample("air-routes"), "country", "continent")
    >>> "France" in layers[1].names and "Europe" in layers[2].names
    True
    """
    network = as_network(graph)
    return _layers(network, Options(groups=groupings(network, partitions)))


def groupings(network: Network, partitions: Iterable[Partition]) -> tuple[Grouping, ...]:
    """Partitions in any form that `layers_from` takes, as `Options.groups`."""
    return tuple(_grouping(network, partition, layer) for layer, partition in enumerate(partitions, 1))


def as_attributes(network: Network, groups: Partition | Sequence[Partition]) -> tuple[Network, list[str]]:
    """The network with an attribute for each partition in `groups`, and those attributes' names."""
    names = []
    for layer, partition in enumerate(_each_partition(network, groups), 1):
        if isinstance(partition, str):
            names.append(partition)
            continue
        grouping = _grouping(network, partition, layer)
        values = np.append(grouping.names.to_numpy(object), np.array([None]))[grouping.group]
        titles = chain([grouping.title], (f"{grouping.title} ({copy})" for copy in count(2)))
        names.append(next(t for t in titles if np.array_equal(network.attributes.get(t, values), values)))
        network = network.with_attributes({names[-1]: values})
    return network, names


def _each_partition(network: Network, groups: Partition | Sequence[Partition]) -> Sequence[Partition]:
    """A list holds partitions, unless it can only be one itself: sets of nodes, or every node's label."""
    if not isinstance(groups, list | tuple):
        return [groups]
    labels = len(groups) == network.node_count and all(map(pd.api.types.is_scalar, groups))
    if labels and not all(each in network.attributes for each in groups):
        return [groups]
    return [groups] if all(isinstance(each, Set) for each in groups) else groups


def _grouping(network: Network, partition: Partition, layer: int) -> Grouping:
    title = partition if isinstance(partition, str) else getattr(partition, "name", None) or f"group {layer}"
    codes, values = pd.factorize(_values(network, partition))
    # Groups are told apart by their names, so 7, 7.0 and "7 " are one group. A blank name is none.
    same_name, names = pd.factorize(pd.Index([_name(value) or None for value in values], dtype="str"))
    if not len(names):
        raise InputError(f"No node of the network has a value for {title!r}.")
    return Grouping(title=str(title), group=np.append(same_name, -1)[codes].astype(np.int32), names=names)


def _name(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).strip()


def _values(network: Network, partition: Partition) -> Array:
    """Each node's group, with a missing value where it has none."""
    if isinstance(partition, str):
        if partition not in network.attributes:
            known = ", ".join(network.attributes) or "none"
            raise InputError(f"The nodes have no attribute {partition!r}. Their attributes: {known}.")
        return _checked_labels(network.attributes[partition])
    if isinstance(partition, pd.Series) and not partition.index.is_unique:
        raise InputError(f"Node {partition.index[partition.index.duplicated()][0]!r} is listed twice.")
    if hasattr(partition, "items"):
        return _by_name(network, dict(partition.items()))
    if not isinstance(partition, Iterable) or isinstance(partition, Set):
        raise InputError(
            "Groups are an attribute's name, a dict from node to group, a list with every node's group, "
            f"or a list of sets of nodes, not {partition!r:.40}."
        )
    items = list(partition)
    if items and all(isinstance(item, Set | list) for item in items):
        return _by_name(network, _numbered_sets(items))
    if len(items) != network.node_count:
        raise InputError(f"There are {len(items):,} group labels for {network.node_count:,} nodes.")
    return _checked_labels(items)


def _by_name(network: Network, group_of: Mapping[Any, Any]) -> Array:
    """A file's node 7 may have been read as "7", so a name also matches by its text."""
    by_text = {str(node): group for node, group in group_of.items()}
    return _checked_labels([group_of.get(name, by_text.get(str(name))) for name in network.names.tolist()])


def _checked_labels(labels: Sequence[Any] | Array) -> Array:
    values: Array = pd.Series(labels, dtype=object).to_numpy()
    if not all(map(pd.api.types.is_hashable, values)):
        raise InputError("Each node needs one group, and some have a list or a set of them.")
    return values


def _numbered_sets(sets: Sequence[Collection[Any]]) -> dict[Any, int]:
    group_of: dict[Any, int] = {}
    for number, members in enumerate(sets):
        for node in members:
            if group_of.setdefault(node, number) != number:
                raise InputError(f"Node {node!r} is in two groups of one partition.")
    return group_of


def _supernodes(network: Network, grouping: Grouping) -> tuple[Indices, pd.Index]:
    supernode, alone = grouping.group.copy(), np.flatnonzero(grouping.group < 0)
    supernode[alone] = len(grouping.names) + np.arange(len(alone))
    own_names = [f"{name} (no {grouping.title})" for name in network.names[alone]]
    return supernode, grouping.names.append(pd.Index(own_names, dtype="str"))


def _layers(network: Network, options: Options) -> GroupLayers:
    if not options.groups:
        known = ", ".join(network.attributes)
        raise InputError("Say which groups to merge" + (f": the attributes are {known}." if known else "."))
    needed = (80 + 24 * len(options.groups)) * network.link_count
    require_memory(needed, task="Merging groups", size=network.link_count)
    partitions, names = zip(*(_supernodes(network, each) for each in options.groups), strict=True)
    (first, *coarse), membership = merged(network.undirected, partitions)
    return GroupLayers(
        layers=(first, *(replace(layer, names=own) for layer, own in zip(coarse, names, strict=True))),
        membership=membership,
        titles=("node", *(each.title for each in options.groups)),
        ungrouped=(0, *(int((each.group < 0).sum()) for each in options.groups)),
    )


def _at_size(network: Network, nodes: int, options: Options) -> Hierarchy:
    layers = _layers(network, options)
    for grouping, layer in zip(options.groups, layers.layers[1:], strict=True):
        if layer.node_count == nodes:
            return _layers(network, Options(groups=(grouping,)))
    sizes = " or ".join(f"{layer.node_count:,}" for layer in layers.layers[1:])
    raise Undefined(f"Groups can't be resized, and these give {sizes} nodes.")


def _dealt_at_random(layers: Hierarchy, seed: int) -> Hierarchy:
    """One permutation serves every layer, so that groups that nest still do."""
    order = random_stream(seed, "dealt groups").permutation(layers[0].node_count)
    dealt, membership = merged(layers[0], (supernode[order] for supernode in layers.membership[1:]))
    return Hierarchy(layers=dealt, membership=membership)


GROUPS = Scheme(
    name="groups",
    title="Your groups",
    description="Nodes that share a value, such as a country, become one supernode.",
    layers=_layers,
    at_size=_at_size,
    null=Null(
        name="shuffled",
        description="The nodes are dealt at random into groups of the same sizes.",
        supports="These groups keep the network's shape better than random groups of the same sizes.",
        draw=_dealt_at_random,
    ),
    kinds=(GroupLayers,),
    needs="groups",
)
