"""What each step of the flow integrates out: the short links, and their part of the partition function."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.arrays import Floats
from netloupe.errors import Undefined
from netloupe.geometry.link_laws import Congruency, congruency, sampling_note
from netloupe.geometry.model import Embedding, angle_between
from netloupe.geometry.pair_histogram import log_chi, log_reach
from netloupe.geometry.renormalization import Shell, angular_rank
from netloupe.progress import Progress, silent
from netloupe.result import Result
from netloupe.structure.layerwise import columns_by_layer


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinkLengths(Result):
    """The angular length, in layer 0, of the original links that still join two supernodes in each layer."""

    surviving_share: Floats
    mean: Floats
    lower_quartile: Floats
    median: Floats
    upper_quartile: Floats

    @property
    def sentence(self) -> str:
        last = len(self.mean) - 1
        return (
            f"{self.surviving_share[last]:.0%} of the links survive to layer {last}. Their mean length is "
            f"{self.mean[last]:.2g} rad, against {self.mean[0]:.2g} rad for all links."
        )

    def to_frame(self) -> pd.DataFrame:
        return columns_by_layer(self, "surviving_share", "mean", "lower_quartile", "median", "upper_quartile")


def link_lengths(layers: Shell, *, progress: Progress = silent) -> LinkLengths:
    """Δθ of the links whose ends lie in different supernodes, by layer, for as long as any do."""
    theta = layers.embeddings[0].theta
    sources, targets, _ = layers[0].links()
    lengths = angle_between(theta[sources], theta[targets])
    rows = []
    for layer, supernode in enumerate(layers.membership):
        progress(layer / len(layers), "Measuring links")
        surviving = lengths[supernode[sources] != supernode[targets]]
        if len(surviving):
            rows.append(
                [len(surviving) / len(lengths), surviving.mean(), *np.percentile(surviving, [25, 50, 75])]
            )
    if not rows:
        raise Undefined("The network has no links to measure.")
    share, mean, lower, median, upper = np.transpose(rows)
    return LinkLengths(
        surviving_share=share, mean=mean, lower_quartile=lower, median=median, upper_quartile=upper
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartitionFunction(Result):
    """ln Z of each layer, and for each step the part that it integrates out, the pairs inside blocks.

    `unit_spacing` is that part with nodes taken as evenly spaced: for r = 2, the paper's (N/2) ln ζ.
    `log_partition_error` is the standard error in layers whose far pairs are sampled, and else 0.
    """

    log_partition: Floats
    log_partition_error: Floats
    inside_blocks: Floats
    unit_spacing: Floats

    @property
    def remainder(self) -> Floats:
        """ln Z − inside − ln Z′ for each step: 0 if the first-order equations were exact."""
        return np.asarray(self.log_partition[:-1] - self.inside_blocks - self.log_partition[1:])

    @property
    def sentence(self) -> str:
        whole = self.log_partition[0]
        return (
            f"The first step integrates out {self.inside_blocks[0] / whole:.0%} of ln Z, layer 1 keeps "
            f"{self.log_partition[1] / whole:.0%}, and the equations miss {self.remainder[0] / whole:.0%}."
        ) + sampling_note("ln Z", self.log_partition, self.log_partition_error)

    def to_frame(self) -> pd.DataFrame:
        return columns_by_layer(
            self, "log_partition", "log_partition_error", "inside_blocks", "unit_spacing", "remainder"
        )


def partition_function(
    layers: Shell, *, laws: Congruency | None = None, progress: Progress = silent
) -> PartitionFunction:
    """ln Z = Σ_pairs ln(1 + χ^−β) by layer. Pass `laws=congruency(layers)` if it is already computed."""
    if len(layers) < 2:
        raise Undefined("The flow of ln Z needs two layers or more, and there is only layer 0.")
    laws = laws or congruency(layers, progress=progress)
    inside, unit_spacing = np.transpose(
        [_inside_blocks(embedding, layers.r, progress) for embedding in layers.embeddings[:-1]]
    )
    return PartitionFunction(
        log_partition=np.array([law.log_partition for law in laws.layers]),
        log_partition_error=np.array([law.log_partition_error for law in laws.layers]),
        inside_blocks=inside,
        unit_spacing=unit_spacing,
    )


def _inside_blocks(embedding: Embedding, r: int, progress: Progress) -> Floats:
    order = np.argsort(angular_rank(embedding.theta)).astype(np.int32)
    place_in_block = np.arange(len(order)) % r
    reach = log_reach(embedding)
    sums = np.zeros(2)
    for gap in range(1, r):
        progress(1, "Summing the pairs inside blocks")
        places = np.flatnonzero(place_in_block[:-gap] + gap < r)
        first, second = order[places], order[places + gap]
        distances = np.stack([log_chi(embedding, first, second), np.log(gap) - reach[first] - reach[second]])
        sums += np.logaddexp(0, -embedding.beta * distances).sum(axis=1)
    return sums
