"""The Markov analyses, on the loaded network or on any layer."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable
from typing import TYPE_CHECKING, Any

from netloupe import markov
from netloupe.network import Network
from netloupe.progress import Progress, silent, within
from netloupe.runtime.cache import Cache
from netloupe.study.layers import LayerSteps

if TYPE_CHECKING:
    from netloupe.markov.generator import Side


class MarkovSteps(LayerSteps):
    def markov_network(
        self, layer: int = 0, *, direction: bool = True, weights: bool = True, progress: Progress = silent
    ) -> Network:
        """Layer 0 is the whole loaded network, and needs no embedding.

        In higher layers, the direction and weights that are kept add up between supernodes.
        """
        from netloupe.hierarchy import Hierarchy
        from netloupe.markov.generator import analysed_form

        network = self.network.bare
        if layer:
            network = self.step(Hierarchy.applied_to, self.layers(progress=progress), network, layer)
        return analysed_form(network, direction=direction, weights=weights)

    def markov_modes(
        self,
        layer: int = 0,
        *,
        count: int = 20,
        side: Side = "columns",
        balanced: bool = True,
        direction: bool = True,
        weights: bool = True,
        progress: Progress = silent,
    ) -> markov.Modes:
        network = self.markov_network(layer, direction=direction, weights=weights, progress=progress)
        side = "columns" if side == "rows" and not network.directed else side
        return self.step(markov.markov_modes, network, count, side=side, balanced=balanced, progress=progress)

    def markov_clusters(
        self,
        k: int | None = None,
        layer: int = 0,
        *,
        count: int = 20,
        side: Side = "columns",
        balanced: bool = True,
        direction: bool = True,
        weights: bool = True,
        progress: Progress = silent,
    ) -> markov.Clusters:
        """The dendrogram goes down to `count` groups, or `k` if that is more. Every `k` up to `count` shares
        one set of modes."""
        from netloupe.markov.clusters import check_cluster_count

        check_cluster_count(k, self.markov_network(layer, progress=progress))
        modes = self.markov_modes(
            layer,
            count=max(count, k or 0),
            side=side,
            balanced=balanced,
            direction=direction,
            weights=weights,
            progress=within(progress, 0, 0.85),
        )
        return self.step(
            markov.clusters_from_modes, modes, k, seed=self.settings.seed, progress=within(progress, 0.85, 1)
        )

    def renyi_spectra(
        self,
        orders: Iterable[float] = (1, 2, 3, 4),
        layer: int = 0,
        *,
        time: float = 1.0,
        separation: int | None = None,
        balanced: bool = False,
        direction: bool = True,
        weights: bool = True,
        sample: int | None = None,
        progress: Progress = silent,
    ) -> markov.Spectra:
        return self.step(
            markov.renyi_spectra,
            self.markov_network(layer, direction=direction, weights=weights, progress=progress),
            tuple(sorted(map(float, orders))),
            time=float(time),
            separation=separation,
            balanced=balanced,
            sample=sample,
            seed=self.settings.seed,
            progress=progress,
        )

    def markov_diffusion(
        self,
        source: Hashable | list[Hashable],
        layer: int = 0,
        *,
        time: float = 1.0,
        separation: int | None = None,
        side: Side = "columns",
        balanced: bool = False,
        direction: bool = True,
        weights: bool = True,
        progress: Progress = silent,
    ) -> markov.Diffusion:
        """Not cached: it takes about as long as reading an entry. Supernodes are named by their number."""
        network = self.markov_network(layer, direction=direction, weights=weights, progress=progress)
        return markov.markov_diffusion(
            network, source, time=time, separation=separation, side=side, balanced=balanced, progress=progress
        )


def cached_spectra(
    networks: Collection[Network],
    *,
    seed: int = 0,
    cache: Cache | None = None,
    progress: Progress = silent,
    **options: Any,
) -> list[markov.Spectra]:
    """`Study.renyi_spectra` of each network, so that adding a network computes only that one."""
    cache = cache or Cache()
    return [
        MarkovSteps(network, cache=cache, seed=seed).renyi_spectra(
            **options, progress=within(progress, place / len(networks), (place + 1) / len(networks))
        )
        for place, network in enumerate(networks)
    ]
