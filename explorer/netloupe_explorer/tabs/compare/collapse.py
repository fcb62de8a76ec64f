"""The Compare tab's collapse test, for snapshots or parcellations of one system."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import panel as pn
import param

from netloupe.charts.chart import Chart
from netloupe.collapse import THINNING_LEVEL, Collapse
from netloupe.core.network import Network
from netloupe.corpus.study import CollectionStudy
from netloupe.geometry import generate_s1
from netloupe.structure.curves.degree_curves import LayerCurves
from netloupe_explorer.shell.card import Card, Content, Headline
from netloupe_explorer.shell.controls import Control
from netloupe_explorer.shell.view import controls, filling, grid, stack
from netloupe_explorer.tabs.compare.collection import Section, noted

GUIDE = (
    "Are these networks one shape at different sizes, as snapshots of a growing network or parcellations of "
    "one brain may be? Each one's curves are rescaled by its mean degree and laid over those of the largest. "
    "They are alike if the curves fall together, and do so better than those of randomly rewired copies."
)
EXAMPLE_SIZES, EXAMPLE_BETA = (200, 400, 800), 3
EXAMPLE = "This is an example: one geometric model at three sizes."
CURVES_HEIGHT = filling(225)


@cache
def _example() -> dict[str, Network]:
    """The collection's own example is too mixed to be snapshots of anything."""
    return {f"N = {nodes}": generate_s1(nodes, beta=EXAMPLE_BETA).network for nodes in EXAMPLE_SIZES}


def _all_at_once(chart: Chart) -> Chart:
    """There is no slider here to pick out one network's curve and band."""
    return replace(chart, marks=[replace(mark, layer=None) for mark in chart.marks])


class CollapseView(Section):
    key = "collapse"

    thin = param.Boolean(False, label="Thin networks that have weights")

    def layout(self) -> pn.viewable.Viewable:
        self.verdict = self.card("Do they look alike?", GUIDE, height="auto", span=2)
        self.clustering = self.chart_card(LayerCurves.clustering_chart, height=CURVES_HEIGHT)
        self.degree = self.chart_card(LayerCurves.degree_chart, height=CURVES_HEIGHT)
        self.excess = self.chart_card(Collapse.chart, lazy=True)
        self.distance = self.chart_card(Collapse.distance_chart, lazy=True)
        self._thinning = controls(Control.of(self.param.thin))
        return stack(
            self._thinning, grid(self.verdict, self.clustering, self.degree, self.excess, self.distance)
        )

    def refresh(self) -> None:
        study, example, disparity = self.collection_study(), self.is_example, self._disparity
        self._thinning.visible = not example

        def tested() -> Collapse:
            used = CollectionStudy(_example(), seed=study.seed, cache=study.cache) if example else study
            return used.collapse(disparity=disparity)

        def verdict() -> Content:
            found = tested()
            left_out = *found.left_out, *study.left_out()
            parts = [*[EXAMPLE] * example, found.sentence, found.next_step, *left_out]
            return Headline(found.headline, found.tone, " ".join(filter(None, parts)), found.details)

        def load(card: Card, draw: Callable[[Collapse], Chart]) -> None:
            card.load(lambda: noted(_all_at_once(draw(tested())), example), study, disparity)

        self.verdict.load(verdict, study, disparity)
        load(self.clustering, lambda found: found.curves.clustering_chart(nulls=found.null_curves()))
        load(self.degree, lambda found: found.curves.degree_chart())
        load(self.excess, Collapse.chart)
        load(self.distance, Collapse.distance_chart)

    def script(self) -> list[str]:
        example = [
            f"sizes, beta = {EXAMPLE_SIZES}, {EXAMPLE_BETA}",
            "models = {f'N = {nodes}': nl.generate_s1(nodes, beta=beta).network for nodes in sizes}",
            f"many = nl.corpus.CollectionStudy(models, seed={self.collection_study().seed})",
        ]
        return [
            *(example if self.is_example else self.collection_script()),
            f"collapse = many.collapse(disparity={self._disparity})",
            "print(collapse.sentence)",
            "print(collapse.details)",
        ]

    @property
    def _disparity(self) -> float | None:
        return THINNING_LEVEL if self.thin else None
