"""The Entropy tab: how compressible and how predictable the network stays as it is coarsened."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import panel as pn
import param

from netloupe.charts.chart import Chart
from netloupe.core.errors import InputError, Undefined
from netloupe.core.naming import member_positions
from netloupe.core.progress import report, reporting_to
from netloupe.entropy import BesideGeometry, CoarsenedNetwork, CoarseningQuality, FamilyComparison, Trajectory
from netloupe.entropy.coarsening.hierarchy import MAX_EIGENVECTORS
from netloupe.entropy.scales import parse_scales, percent
from netloupe_explorer.shell.card import Headline
from netloupe_explorer.shell.controls import Control
from netloupe_explorer.shell.shown import ChosenColours
from netloupe_explorer.shell.view import View, controls, filling, grid, stack
from netloupe_explorer.tabs.script_lines import printed

_LARGE = filling(200)
QUESTION = "Is there order in the network?"
ANSWER_GUIDE = (
    "An orderly network can be written down in few bits. This one is compared, at every scale, with copies "
    "whose links are shuffled while each node keeps its number of links. If it needs fewer bits than they "
    "do, its links follow a pattern. If it doesn't, there may still be a pattern that compression can't use."
)
TONES: dict[str | None, Literal["good", "mixed", "bad", "unknown"]] = {
    "every scale": "good",
    "some scales": "mixed",
    "none": "bad",
    None: "unknown",
}


class CoarseningOptions(param.Parameterized):
    """The choices that this tab shares with the Compare tab."""

    scales = param.String("80, 60, 40, 20", label="Scales, % of nodes")
    family = param.Selector(objects={"Neighbourhoods": "neighbourhoods", "Edges": "edges"}, label="Contract")
    eigenvectors = param.Integer(10, bounds=(2, MAX_EIGENVECTORS), label="Modes kept, K")
    order = param.Selector(objects={"Random orders": "relabelled", "File order": "file"}, label="Node order")

    def option_widgets(self) -> list[pn.viewable.Viewable]:
        return [
            Control.of(self.param.scales, width=170),
            Control.of(self.param.family, width=160),
            Control.of(self.param.eigenvectors, width=120),
            Control.of(self.param.order, width=150),
        ]

    def coarsening_options(self) -> dict[str, Any]:
        """Raises `InputError` if the scales can't be read."""
        return {"scales": parse_scales(self.scales), "family": self.family, "eigenvectors": self.eigenvectors}


class EntropyView(View, CoarseningOptions):
    """Under the default scheme the tab has the paper's scales, and a slider of its own for them.

    Under any other it follows the scheme's layers and the Layer slider.
    """

    tab, key = "Entropy", "entropy"

    kept = param.Number(1.0, bounds=(0, 1), doc="The scale on show; the nearest one measured is taken.")

    @property
    def uses_layer(self) -> bool:  # type: ignore[override]
        return bool(self.state.study) and self.state.study.settings.scheme != "geometry"

    def layout(self) -> pn.viewable.Viewable:
        self._picking = self.state.task()
        self._scales: tuple[float, ...] = (1.0,)
        self._slider = Control("slider", "Scale", options={"100%": 1.0}, value=1.0, width=330)
        self._slider.param.watch(lambda event: setattr(self, "kept", event.new), "value")

        to_scale: dict[str, Any] = {"hint": "Click a point to see that scale.", "on_pick": self._show_layer}
        self.answer = self.card(QUESTION, ANSWER_GUIDE, height="auto")
        self.trajectory = self.chart_card(Trajectory.chart, height=_LARGE, **to_scale)
        self.network = self.chart_card(
            CoarsenedNetwork.chart,
            hint="Click or lasso to select members in every tab.",
            height=_LARGE,
            on_pick=self._select,
        )
        self.prediction = self.chart_card(Trajectory.prediction_chart, lazy=True, **to_scale)
        self.ranks = self.chart_card(Trajectory.ranks_chart, lazy=True)
        self.families = self.chart_card(FamilyComparison.chart, lazy=True)
        self.geometric = self.chart_card(BesideGeometry.chart, lazy=True)
        self.eigenvalues = self.chart_card(CoarseningQuality.chart, lazy=True)
        self.table = self.chart_card(
            Trajectory.table, hint="Click a row to see that scale.", lazy=True, on_pick=self._show_layer
        )
        scales, *others = self.option_widgets()
        self._spectral_controls = controls(self._slider, scales, more=others)
        self._scheme_controls = controls(self.option_widgets()[-1])
        self._spectral_cards = grid(self.families, self.eigenvalues)
        return stack(
            self._spectral_controls,
            grid(self.answer, columns=1),
            grid(self.trajectory, self.network),
            self._scheme_controls,
            grid(self.ranks, self.prediction),
            self._spectral_cards,
            grid(self.geometric, self.table, columns=1),
        )

    def refresh(self) -> None:
        self._spectral_controls.visible = self._spectral_cards.visible = spectral = not self.uses_layer
        self._scheme_controls.visible = not spectral
        try:
            options = self._options()
        except InputError as error:
            for card in self.cards:
                card.show(str(error))
            return
        if spectral:
            self._follow_scales(options["scales"])
        state, order, chosen = self.state, self.order, self._layer
        study, pinned, colours, selection = (
            state.study,
            state.compared,
            ChosenColours.of(state),
            state.selection,
        )
        request = study, options, order

        def measured(**more: Any) -> Trajectory:
            return study.entropy_trajectory(**options, **more, order=order)

        def layer() -> int:
            """The slider may still be on a layer that only the last scheme had."""
            return min(chosen, len(study.entropy_layers(**options)) - 1)

        def trajectory() -> Chart:
            own, beside = measured(), None
            # The pinned network's partial results must not be previewed as this one's.
            with (
                reporting_to(lambda done, message, _=None, /: report(done, message)),
                suppress(InputError, Undefined),
            ):
                if pinned:
                    other = pinned[1].replace(scheme=study.settings.scheme, groups=study.settings.groups)
                    beside = pinned[0], other.entropy_trajectory(**options, order=order, rewirings=0)
            return replace(own.chart(layer=layer(), beside=beside), sentence=own.regime.sentence)

        def network() -> Chart:
            coarsened = study.coarsened_network(**options, colour_by=colours.colouring())
            return coarsened.chart(layer=layer(), selection=selection)

        def prediction() -> Chart:
            # Asking for the copies by number has their H* measured too, whatever the network's size.
            return measured(rewirings=len(measured().rewired)).prediction_chart()

        self.answer.load(lambda: _headline(measured()), request)
        self.trajectory.load(trajectory, request, chosen, pinned, preview=_unfinished_chart)
        self.network.load(network, study, options, chosen, colours, selection)
        self.prediction.load(prediction, request)
        self.ranks.load(lambda: measured(rewirings=0).ranks_chart(layer=layer()), request, chosen)
        self.geometric.load(lambda: study.entropy_beside_geometry(**options, order=order).chart(), request)
        self.table.load(lambda: measured().table(), request)
        if spectral:
            self.families.load(lambda: study.family_comparison(**options, order=order).chart(), request)
            self.eigenvalues.load(
                lambda: study.coarsening_quality(**options).chart(layer=chosen), request, chosen
            )

    def script(self) -> list[str]:
        options = [f"{name}={value!r}" for name, value in self._options().items()]
        ordered = ", ".join([*options, f"order={self.order!r}"])
        lines = [
            f"trajectory = study.entropy_trajectory({ordered})",
            "print(trajectory.structure.sentence)",
            "print(trajectory.regime.sentence)",
            "print(trajectory.to_frame())",
            *printed("trajectory", Trajectory.ranks_chart, layer=self._layer),
            f"banded = study.entropy_trajectory({ordered}, rewirings=len(trajectory.rewired))",
            *printed("banded", Trajectory.prediction_chart),
            f"print(study.entropy_beside_geometry({ordered}).sentence)",
        ]
        if not self.uses_layer:
            lines.append(f"print(study.family_comparison({ordered}).sentence)")
            lines.append(f"quality = study.coarsening_quality({', '.join(options)})")
            lines += printed("quality", CoarseningQuality.chart, layer=self._layer)
        return lines

    def _options(self) -> dict[str, Any]:
        return {} if self.uses_layer else self.coarsening_options()

    @property
    def _layer(self) -> int:
        if self.uses_layer:
            return max(int(self.state.layer), 0)
        return int(np.abs(np.array(self._scales) - self.kept).argmin())

    def _follow_scales(self, scales: tuple[float, ...]) -> None:
        changed, self._scales = scales != self._scales, scales
        options = {"options": {percent(scale): scale for scale in scales}} if changed else {}
        self._slider.param.update(**options, value=scales[self._layer])

    def _show_layer(self, layers: list[int]) -> None:
        if layers and self.uses_layer:
            self.state.layer = layers[0]
        elif layers and layers[0] < len(self._scales):
            self.kept = self._scales[layers[0]]

    def _select(self, supernodes: list[int]) -> None:
        study, options, layer = self.state.study, self._options(), self._layer

        def members() -> Any:
            return member_positions(study.entropy_layers(**options), layer, supernodes)

        def done(positions: Any) -> None:
            if self.state.study is study:
                self.state.select(positions)

        self._picking.start(members, done, self.state.notify)


def _headline(trajectory: Trajectory) -> Headline:
    structure = trajectory.structure
    return Headline(structure.headline, TONES[structure.name], structure.sentence)


def _unfinished_chart(so_far: Trajectory) -> Chart:
    return replace(so_far.chart(), sentence="Still measuring: the band of the rewired copies is to come.")
