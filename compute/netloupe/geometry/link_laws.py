"""Congruency: whether pairs are linked as often as the S¹ model says."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from netloupe.charts.chart import Axis, Chart, Line
from netloupe.charts.layers import layer_scale, positive, titled
from netloupe.charts.method import charted
from netloupe.charts.palette import INK, MUTED
from netloupe.core.arrays import Array, Counts, Floats
from netloupe.core.memory import require_memory
from netloupe.core.progress import Progress, report, reporting
from netloupe.core.result import Result
from netloupe.geometry.model import Embedding
from netloupe.geometry.pairs.histogram import (
    CELL_COUNT,
    CELL_LOG_CHI,
    CELLS_PER_UNIT,
    cell_of,
    log_chi,
    pair_histogram,
)
from netloupe.geometry.renormalization import Shell
from netloupe.structure.curves.charts import layer_lines
from netloupe.structure.layerwise import layer_part, stacked_by_layer

_CELLS_PER_BIN = CELLS_PER_UNIT // 2
_FEWEST_PAIRS_DRAWN = 10


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinkLaw(Result):
    """Pairs and links of one map in bins of χ, a factor √e wide, beside the links that the model expects.

    Links are counted exactly. `pairs_error` is the standard error of `pairs`, 0 where all were counted.
    `log_partition` is ln Z = Σ_pairs ln(1 + χ^−β). It has a standard error for the same reason, and
    `expected_links_error` is that of the sum of `expected_links`.
    """

    chi: Floats
    pairs: Floats
    pairs_error: Floats
    links: Counts
    expected_links: Floats
    expected_links_error: float
    beta: float
    log_partition: float
    log_partition_error: float

    @property
    def linked_share(self) -> Floats:
        return np.asarray(self.links / self.pairs)

    @property
    def model_share(self) -> Floats:
        """The mean of 1/(1 + χ^β) over each bin's pairs."""
        return np.asarray(self.expected_links / self.pairs)

    @property
    def sampled(self) -> bool:
        return bool(self.pairs_error.any())

    @property
    def agreement(self) -> float:
        """Σ min(links, expected)/Σ max(links, expected) over the bins: 1 when the law holds in every bin."""
        both = np.stack([self.links, self.expected_links])
        return float(both.min(axis=0).sum() / both.max(axis=0).sum())

    def to_frame(self) -> pd.DataFrame:
        columns = ("chi", "pairs", "pairs_error", "links", "linked_share", "model_share")
        return pd.DataFrame({name: getattr(self, name) for name in columns})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Congruency(Result):
    """The link law of each layer. If the layers are those of a null, `null` is its name."""

    layers: tuple[LinkLaw, ...]
    null: str = ""

    def __len__(self) -> int:
        return len(self.layers)

    def __getitem__(self, layer: int) -> LinkLaw:
        return self.layers[layer]

    @property
    def sentence(self) -> str:
        law = self.layers[0]
        sampled = " Far pairs are sampled." if law.sampled else ""
        return f"Layer 0 shows {law.agreement:.0%} agreement with the law for β = {law.beta:.2f}.{sampled}"

    def to_frame(self) -> pd.DataFrame:
        return stacked_by_layer(law.to_frame() for law in self.layers)

    @charted(
        "congruency",
        "Congruency",
        guide="Are close nodes linked as often as the model says? Each line is a layer, and shows the share "
        "of pairs that are linked against their effective distance χ = RΔθ/(μκκ′): the arc between them, "
        "shortened for hubs. The model says 1/(1 + χᵝ) in every layer, which is the dashed line.",
    )
    def chart(self, *, pinned: "tuple[str, Congruency] | None" = None) -> Chart:
        """`pinned` adds another network's layer 0, under a title."""
        points = [_drawn_points(law) for law in self.layers]
        marks = layer_lines(points, judged=range(len(self)))
        chi, share = (np.concatenate(side) for side in zip(*points, strict=True))
        # Far to the left every share is 1, and far to the right a bin holds no link.
        widest = chi[share > 0].max(initial=10)
        grid = np.geomspace(max(chi.min(initial=0.1), 1e-2), widest, 60)
        law = expit(-self[0].beta * np.log(grid))
        marks.append(Line(grid, law, colour=INK, dash="dashed", width=1.5, label="Model"))
        table = self.to_frame()
        if pinned:
            title, others = pinned
            chi, linked = _drawn_points(others[0])
            marks.append(Line(chi, positive(linked), colour=MUTED, dash="dotted", width=1.5, label=title))
            table = pd.concat([table.assign(network="open"), others.to_frame().assign(network=title)])
        return Chart(
            title=titled("Congruency", self.null),
            sentence=self.sentence,
            x=Axis("Effective distance χ", log=True, range=(grid[0], 1.5 * widest)),
            y=Axis("Share linked", log=True, range=(share[share > 0].min(initial=0.1) / 3, 2)),
            marks=marks,
            table=table,
            scales=[layer_scale(len(self))],
        )


@reporting
def link_law(embedding: Embedding, *, progress: Progress | None = None) -> LinkLaw:
    """The share of pairs that are linked, against their effective distance χ.

    The S¹ model expects the share::

        p = 1/(1 + χ^β)

    Past 2,000 nodes, the number of far pairs is estimated from a stratified sample.

    Parameters
    ----------
    embedding
        A network with its coordinates.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    LinkLaw
        The pairs, the links and the expected links in each bin of χ.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), Figures 3A and 7.

    Examples
    --------
    >>> import netloupe as nl
    >>> nl.geometry.link_law(nl.generate_s1(500)).agreement > 0.9
    True
    """
    network = embedding.network
    require_memory(80 * (network.link_count + network.node_count), task="Congruency", size=network.link_count)
    histogram = pair_histogram(embedding)
    sources, targets, _ = network.links()
    report(1, "Counting links by distance")
    links = _binned(np.bincount(cell_of(log_chi(embedding, sources, targets)), minlength=CELL_COUNT))
    # A sample can miss a bin that a link proves is not empty.
    pairs = np.maximum(_binned(histogram.pairs), links)
    energy = embedding.beta * CELL_LOG_CHI
    chance, log_term = expit(-energy), np.logaddexp(0, -energy)
    used = pairs > 0
    return LinkLaw(
        chi=np.exp(_binned(CELL_LOG_CHI) / _CELLS_PER_BIN)[used],
        pairs=pairs[used],
        pairs_error=np.sqrt(_binned(histogram.variance))[used],
        links=links[used],
        expected_links=_binned(histogram.pairs * chance)[used],
        expected_links_error=float(np.sqrt(histogram.variance @ chance**2)),
        beta=embedding.beta,
        log_partition=float(histogram.pairs @ log_term),
        log_partition_error=float(np.sqrt(histogram.variance @ log_term**2)),
    )


@reporting
def congruency(layers: Shell, *, progress: Progress | None = None) -> Congruency:
    """`link_law` of every layer. If renormalization maps the model into itself, they all follow one curve.

    Parameters
    ----------
    layers
        The result of `renormalize`.
    progress
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Congruency
        Each layer's link law.

    References
    ----------
    García-Pérez, Boguñá and Serrano, "Multiscale unfolding of real networks by geometric renormalization",
    Nature Physics 14, 583 (2018), Figures 3A and 7.

    Examples
    --------
    >>> import netloupe as nl
    >>> laws = nl.geometry.congruency(nl.renormalize(nl.generate_s1(500)))
    >>> laws[1].agreement > 0.7
    True
    """
    laws = []
    for layer, embedding in enumerate(layers.embeddings):
        with layer_part(layers, layer):
            laws.append(link_law(embedding))
    return Congruency(layers=tuple(laws), null=layers.null)


def sampling_note(subject: str, values: Floats, errors: Floats) -> str:
    """A sentence to append where a sum over each layer's pairs is an estimate; else nothing."""
    sampled = errors > 0
    if not sampled.any():
        return ""
    share = np.max(errors[sampled] / values[sampled])
    return f" Far pairs are sampled, with errors in {subject} up to {max(share, 1e-4):.2%}."


def _drawn_points(law: LinkLaw) -> tuple[Floats, Floats]:
    enough = law.pairs >= min(_FEWEST_PAIRS_DRAWN, law.pairs.max(initial=0))
    return law.chi[enough], law.linked_share[enough]


def _binned(cells: Array) -> Array:
    return np.asarray(cells.reshape(-1, _CELLS_PER_BIN).sum(axis=1))
