"""The network whose nodes are networks, with reference families as landmarks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from netloupe.charts.chart import Chart, Table
from netloupe.charts.method import charted
from netloupe.core.arrays import Floats
from netloupe.core.errors import InputError
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, report, reporting, stage
from netloupe.core.result import Result
from netloupe.core.seeds import derived_seed
from netloupe.markov.distance import drawing
from netloupe.markov.distance.pairwise import (
    comparable_spectra,
    curve_distances,
    sampling_error,
    sorted_curves,
)
from netloupe.markov.renyi.spectra import Spectra
from netloupe.structure.families import MIN_NODES, generate_family

FAMILIES = ("tree", "ring", "star", "clique", "clustered", "scale-free", "random", "grid")
# A family with several models is as near as the nearest of them.
MODELS = {"random": ("random", "random regular"), "ring": ("ring", "ring lattice"), "grid": ("grid", "torus")}
# The models that have a mean degree, and the least at which each deserves its name.
LEAST_MEAN_DEGREE = {"clustered": 4, "scale-free": 2, "random": 2, "random regular": 3, "ring lattice": 4}
MOST_REFERENCE_NODES = 512
MOST_NETWORKS = 2_000
YOURS = "yours"


class Reference(NamedTuple):
    family: str
    model: str
    nodes: int
    mean_degree: int = 0

    @property
    def name(self) -> str:
        degree = f", degree {self.mean_degree}" if self.mean_degree else ""
        return f"{self.model} ({self.nodes} nodes{degree})"

    def build(self, seed: int) -> Network:
        import networkx as nx

        if self.family == "clique":
            return Network.from_links(*np.triu_indices(self.nodes, 1), names=self.nodes)
        if self.model == "random regular":
            regular = nx.random_regular_graph(
                self.mean_degree, self.nodes // 2 * 2, derived_seed(seed, "regular")
            )
            return as_network(regular)
        if self.model == "torus":
            return as_network(nx.grid_2d_graph(*[round(self.nodes**0.5)] * 2, periodic=True))
        if self.model == "ring lattice":
            return as_network(nx.circulant_graph(self.nodes, range(1, self.mean_degree // 2 + 1)))
        family = self.family.replace("-", "_")
        return generate_family(family, self.nodes, mean_degree=self.mean_degree or 2, seed=seed)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MetaNetwork(Result):
    """The `distances` among the networks given, then the references. `kinds` is "yours" or a family.

    `to_families[i, f]` is network i's distance to the member of `FAMILIES[f]` that matches its size and
    mean degree. `errors` is each network's share of a distance's sampling error.
    """

    names: tuple[str, ...]
    kinds: tuple[str, ...]
    distances: Floats
    errors: Floats
    to_families: Floats
    orders: tuple[float, ...]
    seed: int

    @property
    def network(self) -> Network:
        """Every pair linked with the weight exp(−distance), and the attribute `kind`."""
        pairs = np.triu_indices(len(self.names), 1)
        weights, kinds = np.exp(-self.distances[pairs]), np.array(self.kinds, object)
        return Network.from_links(*pairs, weights, names=self.names, attributes={"kind": kinds})

    def nearest_references(self, count: int = 3) -> pd.DataFrame:
        """For each network given, its nearest families in order."""
        rows = [
            (name, rank, FAMILIES[family], distances[family])
            for name, distances in zip(self.names, self.to_families, strict=False)
            for rank, family in enumerate(np.argsort(distances, kind="stable")[:count], 1)
        ]
        return pd.DataFrame(rows, columns=["network", "rank", "family", "distance"])

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.distances, pd.Index(self.names, name="network"), self.names)

    @charted(
        "meta-network",
        "Meta-network",
        guide="Each point is a whole network, and networks on which probability spreads alike lie close "
        "together. Lines lead to each one's two nearest. Diamonds are model networks, as landmarks. A flat "
        "map can only approximate the distances.",
    )
    def chart(self, *, label: str = "Networks compared") -> Chart:
        """`label` is the legend's word for the networks given. A pick reports positions in `names`."""
        return drawing.map_chart(self, label)

    @charted(
        "distances",
        "Distances",
        guide="A cell says how differently probability spreads on two networks: it is the gap between their "
        "Rényi spectra. Their sizes may differ. Equal networks are at 0, but so are a few that differ.",
    )
    def distance_chart(self) -> Chart:
        return drawing.distance_chart(self)

    @charted(
        "nearest-references",
        "Nearest references",
        guide="Each network's distance to models of about its size (at most 512 nodes) and mean degree: a "
        "tree, a ring, a star, a clique, a grid, and clustered, scale-free and random networks. The models "
        "have no direction or weights. Nearest need not mean near: a distance over 1 is no match.",
    )
    def references_table(self) -> Table:
        return drawing.references_table(self)


@reporting
def meta_network(
    networks: Mapping[str, NetworkLike | Spectra],
    *,
    references: bool = True,
    seed: int = 0,
    progress: Progress | None = None,
) -> MetaNetwork:
    """The network whose nodes are networks.

    With d the `network_distance`, each pair is linked with::

        weight = exp(−d)

    Parameters
    ----------
    networks
        Networks, or their spectra, by name.
    references
        Also compare each with model networks of about its size (at most 512 nodes) and mean degree. Those
        that are some network's nearest join the meta-network, as does the closest of each other family.
    seed
        For the models, and the sampling of large networks.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    MetaNetwork
        The `distances`, the `nearest_references()`, and the `network` itself.

    References
    ----------
    Johnson and Campbell, KDIR 2014, section 2.2, which gives the weight in words.

    Examples
    --------
    >>> import networkx as nx, netloupe as nl
    >>> nl.markov.meta_network({"mine": nx.star_graph(30)}).nearest_references(1)["family"].tolist()
    ['star']
    """
    if not 1 <= len(networks) <= MOST_NETWORKS:
        raise InputError(f"A meta-network takes 1 to {MOST_NETWORKS:,} networks, not {len(networks):,}.")
    with stage(0, 0.5):
        spectra = comparable_spectra(networks.values(), seed)
    curves = [sorted_curves(one) for one in spectra]
    names, kinds = [str(name) for name in networks], [YOURS] * len(spectra)
    to_families = np.empty((len(spectra), 0))
    if references:
        with stage(0.5, 0.8):
            to_families, landmarks = _landmarks(spectra, curves, seed)
        for reference, curve in landmarks.items():
            name = reference.name
            while name in names:
                name += " reference"
            names.append(name)
            kinds.append(reference.family)
            curves.append(curve)
    distances = np.zeros((len(curves), len(curves)))
    for row, curve in enumerate(curves):
        report(0.8 + 0.2 * (row / len(curves)) ** 2, "Comparing spectra")
        for column in range(row):
            distances[row, column] = curve_distances(curve, curves[column]).sum()
    errors = np.zeros(len(curves))
    errors[: len(spectra)] = [sampling_error(one) for one in spectra]
    return MetaNetwork(
        names=tuple(names),
        kinds=tuple(kinds),
        distances=distances + distances.T,
        errors=errors,
        to_families=to_families,
        orders=spectra[0].orders,
        seed=seed,
    )


def _landmarks(
    spectra: list[Spectra], curves: list[Floats], seed: int
) -> tuple[Floats, dict[Reference, Floats]]:
    options = [_matching_references(one.network) for one in spectra]
    distinct = sorted({reference for row in options for reference in row})
    built = comparable_spectra([spectra[0], *(reference.build(seed) for reference in distinct)], seed)
    curve_of = dict(zip(distinct, map(sorted_curves, built[1:]), strict=True))
    matched, distances = [], np.empty((len(spectra), len(FAMILIES)))
    for place, (curve, row) in enumerate(zip(curves, options, strict=True)):
        to = {reference: curve_distances(curve, curve_of[reference]).sum() for reference in row}
        nearest = {reference.family: reference for reference in sorted(row, key=lambda each: -to[each])}
        matched.append([nearest[family] for family in FAMILIES])
        distances[place] = [to[reference] for reference in matched[-1]]
    shown = {row[family] for row, family in zip(matched, distances.argmin(axis=1), strict=True)}
    shown |= {matched[row][family] for family, row in enumerate(distances.argmin(axis=0))}
    in_order = sorted(shown, key=lambda reference: (FAMILIES.index(reference.family), reference))
    return distances, {reference: curve_of[reference] for reference in in_order}


def _matching_references(network: Network) -> list[Reference]:
    """Size and mean degree go to the nearest step of a ladder, so that similar networks share references."""
    nodes = int(np.clip(_on_ladder(network.node_count, 2), MIN_NODES, MOST_REFERENCE_NODES))
    mean_degree = min(_on_ladder(max(network.mean_degree, 1), 3), nodes // 2)
    degrees = {model: max(least, mean_degree) for model, least in LEAST_MEAN_DEGREE.items()}
    return [
        Reference(family, model, nodes, degrees.get(model, 0))
        for family in FAMILIES
        for model in MODELS.get(family, (family,))
    ]


def _on_ladder(value: float, steps_per_doubling: int) -> int:
    return round(float(2 ** (np.round(np.log2(value) * steps_per_doubling) / steps_per_doubling)))
