"""The Replicas tab: smaller copies of the network, processes on them, and routing."""

from collections.abc import Callable
from functools import partial

import panel as pn
import param

from netloupe.charts.chart import Chart
from netloupe.geometry.replica_comparison import ReplicaComparison
from netloupe.geometry.sharpening import Sharpening
from netloupe.structure.dynamics.order import BANDS_GUIDE, PROCESSES, OrderCurves, ProcessName
from netloupe.study import Study
from netloupe_explorer.shell.card import Headline
from netloupe_explorer.shell.controls import Button, Control
from netloupe_explorer.shell.exports import layer_bytes
from netloupe_explorer.shell.view import View, controls, filling, grid, stack
from netloupe_explorer.tabs.replicas_routing import RoutingView
from netloupe_explorer.tabs.script_lines import printed

_LARGE = filling(190)
_SMALL = 340
_FORMATS = {"GraphML": "graphml", "GEXF": "gexf", "CSV tables": "zip"}
_REPLICA_GUIDE = (
    "A replica is a small network that should behave like the original, so that costly simulations can run "
    "on it instead. It is a layer, with links pruned until a node has as many on average as in the original. "
    "The Layer slider chooses the layer."
)
_LINES_GUIDE = "Each coloured line is a replica, dashed if it is larger; a good one follows the original."


class ReplicasView(View):
    tab, key = "Replicas", "replicas"
    uses_scheme = False

    larger = param.Boolean(False, label="Simulate on larger replicas too")
    runs = param.Selector(default=0, objects={"Automatic": 0, "10": 10, "30": 30, "100": 100}, label="Runs")

    def layout(self) -> pn.viewable.Viewable:
        self.answer = self.card("The replica", _REPLICA_GUIDE, height="auto")
        self.curves = {
            chart: self.chart_card(chart, height=height)
            for chart, height in (
                (ReplicaComparison.degree_chart, _LARGE),
                (ReplicaComparison.neighbour_degree_chart, _SMALL),
                (ReplicaComparison.clustering_chart, _SMALL),
            )
        }
        self.processes = {
            name: self.card(
                f"{process.title} {process.order}",
                f"{process.guide} {_LINES_GUIDE} {BANDS_GUIDE}",
                height=_LARGE if name == "sis" else _SMALL,
                lazy=name != "sis",
            )
            for name, process in PROCESSES.items()
        }
        self.sizes = {
            chart: self.chart_card(chart, height=420, lazy=True)
            for chart in (Sharpening.chart, Sharpening.giant_chart)
        }
        self.routing = RoutingView(self.state)
        section = self.routing.__panel__()
        self.cards += self.routing.cards
        degree, *other_curves = self.curves.values()
        return stack(
            controls(
                Button("Download replica", self._download, _FORMATS),
                Control.of(self.param.larger),
                more=[Control.of(self.param.runs, width=130)],
            ),
            grid(self.answer, columns=1),
            grid(degree, self.processes["sis"]),
            grid(*self.sizes.values()),
            grid(*other_curves, self.processes["ising"], self.processes["kuramoto"]),
            section,
        )

    def refresh(self) -> None:
        study, layer, runs = self.state.study, self._layer, self.runs or None
        self.answer.load(partial(_compared, study, layer, _headline), study, layer)
        for chart, card in self.curves.items():
            card.load(partial(_compared, study, layer, chart), study, layer)
        for size_chart, card in self.sizes.items():
            card.load(partial(_sharpening, study, size_chart), study)
        for process, card in self.processes.items():
            work = partial(_simulated, study, process, runs, self.larger)
            card.load(work, study, runs, self.larger, preview=_preview)

    def script(self) -> list[str]:
        options = ", larger=True" * self.larger + f", runs={self.runs}" * bool(self.runs)
        lines = [f"replica = study.replica_comparison({self._layer})", "print(replica.sentence)"]
        lines += printed("replica", *self.curves)
        lines += ["sharpening = study.sharpening()", *printed("sharpening", *self.sizes)]
        for name in PROCESSES:
            lines += [
                f"{name} = study.dynamics({name!r}{options})",
                f"print({name}.sentence)",
                f"print({name}.to_frame())",
            ]
        return lines + self.routing.script()

    @property
    def _layer(self) -> int:
        """Layer 0's replica is the original itself, so layer 1's stands in."""
        return max(self.state.layer, 1)

    def _download(self, item: str) -> None:
        study, layer, suffix = self.state.study, self._layer, _FORMATS[item]

        self.state.download(
            f"replica-of-layer-{layer}.{suffix}",
            lambda: layer_bytes(study.replica_network(layer), suffix),
        )


def _compared(
    study: Study, layer: int, show: Callable[[ReplicaComparison], Chart | Headline]
) -> Chart | Headline:
    top = len(study.geometric_layers()) - 1
    return show(study.replica_comparison(min(layer, top)))


def _headline(comparison: ReplicaComparison) -> Headline:
    return Headline(comparison.headline, "good" if comparison.resembles else "mixed", comparison.sentence)


def _sharpening(study: Study, chart: Callable[[Sharpening], Chart]) -> Chart:
    return chart(study.sharpening())


def _simulated(study: Study, process: ProcessName, runs: int | None, larger: bool) -> Chart:
    return study.dynamics(process, larger=larger, runs=runs).chart()


def _preview(so_far: object) -> Chart | None:
    return so_far.chart() if isinstance(so_far, OrderCurves) else None
