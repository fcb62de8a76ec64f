"""The Flow tab: what changes, and what stays, from layer to layer."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import panel as pn
import param

from netloupe.charts.chart import Chart
from netloupe.charts.method import ChartMethod
from netloupe.geometry.flow.integrated_links import LinkLengths
from netloupe.geometry.flow.partition import PartitionFunction
from netloupe.geometry.flow.phase_maps import MAP_TITLES, PhaseMaps, Quantity
from netloupe.geometry.flow.phases import DegreeFlow
from netloupe.geometry.generator import generate_s1
from netloupe.project import Origin
from netloupe.structure.communities.flow import CommunityFlow
from netloupe.structure.spectra import LayerSpectra
from netloupe.study import Study
from netloupe_explorer.shell.card import Card, Headline
from netloupe_explorer.shell.controls import Control
from netloupe_explorer.shell.view import View, controls, filling, grid, stack
from netloupe_explorer.tabs.script_lines import printed

GENERATED_NODES = 2_000
_LARGE = filling(140)
_SMALL = 340

# Each card's chart, and the method of `Study` that gives its result. The first two open the tab.
_CHARTS: dict[ChartMethod[Any, ..., Chart], str] = {
    DegreeFlow.mean_degree_chart: "degree_flow",
    DegreeFlow.phase_chart: "degree_flow",
    DegreeFlow.mean_clustering_chart: "degree_flow",
    CommunityFlow.chart: "community_flow",
    LinkLengths.chart: "link_lengths",
    PartitionFunction.chart: "partition_function",
    LayerSpectra.adjacency_chart: "spectra",
    LayerSpectra.laplacian_chart: "spectra",
    LayerSpectra.dynamics_chart: "spectra",
}
_ANSWER_GUIDE = (
    "Merging nodes also merges their links. If few links fall inside the blocks, each supernode has more "
    "than its members had, and the layers grow denser. If most do, the layers thin out to a ring."
)
_GENERATES = f"Click in the plane to add a generated network of {GENERATED_NODES:,} nodes with that γ and β."
_TONES: dict[bool | None, Literal["good", "mixed", "unknown"]] = {
    True: "good",
    False: "mixed",
    None: "unknown",
}


class FlowView(View):
    tab, key = "Flow", "flow"
    uses_scheme = False

    mapped = param.Selector(
        default="diffusion_time",
        objects={title: quantity for quantity, title in MAP_TITLES.items() if quantity != "mean_degree"},
        label="Map over (γ, β)",
    )
    shown = param.Selector(
        default=0,
        objects={f"Value at layer {layer}": layer for layer in range(4)} | {"Flow exponent": -1},
        label="Map shows",
    )

    def layout(self) -> pn.viewable.Viewable:
        self._generating = self.state.task()
        self.answer = self.card("The flow", _ANSWER_GUIDE, height="auto")
        mean_degree, phase, *others = _CHARTS
        self.charts: dict[ChartMethod[Any, ..., Chart], Card] = {
            mean_degree: self.chart_card(mean_degree, height=_LARGE),
            phase: self.chart_card(
                phase,
                height=_LARGE,
                hint=_GENERATES,
                on_click=lambda x, y: self.generate(self.charts[phase], x, y),
            ),
            **{chart: self.chart_card(chart, height=_SMALL, lazy=True) for chart in others},
        }
        self.nu_map, self.spectral_map = self._map_card(PhaseMaps.chart.title), self._map_card("Spectral map")
        choices = controls(Control.of(self.param.mapped, width=270), Control.of(self.param.shown, width=190))
        cards = list(self.charts.values())
        return stack(
            grid(self.answer, columns=1),
            grid(*cards[:6]),
            grid(*cards[6:], columns=3),
            grid(stack(), choices),
            grid(self.nu_map, self.spectral_map),
        )

    def _map_card(self, title: str) -> Card:
        guide = f"{PhaseMaps.chart.guide} {_GENERATES}"
        card: Card = self.card(
            title, guide, height=380, lazy=True, on_click=lambda x, y: self.generate(card, x, y)
        )
        return card

    def refresh(self) -> None:
        study = self.state.study
        self.answer.load(lambda: _headline(study.degree_flow()), study)
        for chart, card in self.charts.items():
            card.load(partial(_chart_of, study, _CHARTS[chart], chart), study)
        maps: tuple[tuple[Card, Quantity, int | None], ...] = (
            (self.nu_map, "mean_degree", None),
            (self.spectral_map, self.mapped, self._mapped_layer),
        )
        for card, quantity, layer in maps:
            draw = partial(PhaseMaps.chart, quantity=quantity, layer=layer)
            work = partial(_chart_of, study, "phase_maps", draw)
            card.load(work, study.settings.seed, quantity, layer, preview=draw)

    def script(self) -> list[str]:
        lines = []
        for step in dict.fromkeys(_CHARTS.values()):
            lines.append(f"{step} = study.{step}()")
            lines += printed(step, *(chart for chart in _CHARTS if _CHARTS[chart] == step))
            lines.append(f"print({step}.to_frame())")
        return [
            *lines,
            "print(degree_flow.power_law.sentence)",
            "maps = study.phase_maps()",
            *printed("maps", PhaseMaps.chart, quantity="mean_degree", layer=None),
            *printed("maps", PhaseMaps.chart, quantity=self.mapped, layer=self._mapped_layer),
        ]

    @property
    def _mapped_layer(self) -> int | None:
        return None if self.shown < 0 else int(self.shown)

    def generate(self, card: Card, gamma: float, beta: float) -> None:
        """Add an S¹ network with the γ and β clicked in this card. A click outside its plane does nothing."""
        if not isinstance(card.content, Chart):
            return
        (left, right), (bottom, top) = card.content.ranges()
        if not (left <= gamma <= right and bottom <= beta <= top):
            return
        gamma, beta = round(gamma, 2), round(beta, 2)
        state, settings = self.state, self.state.study.settings
        title = f"S¹ model, γ = {gamma:g}, β = {beta:g}"

        arguments: dict[str, Any] = {
            "nodes": GENERATED_NODES,
            "gamma": gamma,
            "beta": beta,
            "seed": settings.seed,
        }
        origin = Origin(model=arguments, true_coordinates=True)

        def work() -> Study:
            model = generate_s1(**arguments)
            return Study(model.network, coordinates=model, seed=settings.seed, r=settings.r)

        state.inform(f"Generating: {title}.")
        self._generating.start(
            work, lambda study: state.open(study, title=title, origin=origin), state.notify
        )


def _headline(flow: DegreeFlow) -> Headline:
    return Headline(
        flow.headline, _TONES[flow.follows_prediction], flow.trend_sentence, details=flow.power_law.sentence
    )


def _chart_of(study: Study, step: str, chart: Callable[[Any], Chart]) -> Chart:
    return chart(getattr(study, step)())
