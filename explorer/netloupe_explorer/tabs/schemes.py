"""The Schemes tab: which way of changing scale suits the network, its own scales, and its weights."""

from functools import partial

import panel as pn
import param

from netloupe.charts.chart import Chart
from netloupe.schemes import BoxCounts, SchemeComparison, SpecificHeat, WeightCurves
from netloupe.study import Study
from netloupe_explorer.shell.card import Headline
from netloupe_explorer.shell.controls import Control
from netloupe_explorer.shell.view import View, controls, filling, grid, stack

_LARGE = filling(150, least=400)
_ANSWER_GUIDE = (
    "There are several ways to zoom out of a network, and each keeps some things and loses others. One is "
    "named only if it clearly keeps more than every other, without pouring the network into one supernode."
)
_WEIGHT_CHARTS = (
    WeightCurves.chart,
    WeightCurves.strength_chart,
    WeightCurves.strength_degree_chart,
    WeightCurves.disparity_chart,
)


class SchemesView(View):
    tab, key = "Schemes", "schemes"

    shrinkage = param.Selector(
        default=0,
        objects={"Automatic": 0, "Half the size": 2, "A quarter": 4, "An eighth": 8, "A sixteenth": 16},
        label="Compare at",
    )
    rule = param.Selector(
        default="max", objects={"Maximum": "max", "Sum": "sum"}, label="A merged link weighs"
    )

    @property
    def uses_layer(self) -> bool:  # type: ignore[override]
        """Only the weights' curves have layers."""
        return bool(self.state.study) and self.state.study.network.weighted

    def layout(self) -> pn.viewable.Viewable:
        self.answer = self.card("The schemes", _ANSWER_GUIDE, height="auto")
        self.comparison = self.chart_card(
            SchemeComparison.chart,
            height=_LARGE,
            hint="Click a row to make the layers by that scheme.",
            on_pick=self.choose_scheme,
        )
        self.heat = self.chart_card(SpecificHeat.chart, height=_LARGE)
        self.boxes = self.chart_card(BoxCounts.chart, height=380, lazy=True)
        self.weights = {chart: self.chart_card(chart, height=380, lazy=True) for chart in _WEIGHT_CHARTS}
        first, *others = self.weights.values()
        self._rule = Control.of(self.param.rule, width=190)
        self._more_weights = grid(*others, columns=3)
        return stack(
            controls(Control.of(self.param.shrinkage)),
            grid(self.answer, columns=1),
            grid(self.comparison, self.heat),
            grid(stack(), controls(self._rule)),
            grid(self.boxes, first),
            self._more_weights,
        )

    def refresh(self) -> None:
        study, rule = self.state.study, self.rule
        # Only the weights follow the chosen scheme.
        common = study.network, study.coordinates, study.replace(scheme="geometry").settings
        compare = partial(_compared, study, self.shrinkage)
        self.answer.load(lambda: _headline(compare()), common, self.shrinkage)
        self.comparison.load(lambda: compare().chart(), common, self.shrinkage)
        self.heat.load(lambda: study.specific_heat().chart(), common)
        self.boxes.load(lambda: study.box_counts().chart(), common)
        self._rule.visible = self._more_weights.visible = study.network.weighted
        for chart, card in self.weights.items():
            card.load(partial(study.chart, chart.name, rule=rule), study, rule)

    def script(self) -> list[str]:
        size = f"nodes=study.geometric_network().node_count // {self.shrinkage}" if self.shrinkage else ""
        lines = [
            f"print(study.scheme_comparison({size}).to_frame())",
            "print(study.specific_heat().to_frame())",
            "print(study.box_counts().to_frame())",
        ]
        weights = f"print(study.weight_curves({self.rule!r}).sentence)"
        return [*lines, weights] if self.state.study.network.weighted else lines

    def choose_scheme(self, rows: list[int]) -> None:
        if rows and isinstance(chart := self.comparison.content, Chart):
            table = chart.table() if callable(chart.table) else chart.table
            self.state.configure(scheme=table["scheme"][rows[0]])


def _compared(study: Study, shrinkage: int) -> SchemeComparison:
    return study.scheme_comparison(
        nodes=study.geometric_network().node_count // shrinkage if shrinkage else None
    )


def _headline(comparison: SchemeComparison) -> Headline:
    return Headline(comparison.headline, "good" if comparison.best else "mixed", comparison.conditions)
