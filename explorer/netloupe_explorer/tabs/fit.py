"""The Fit tab: how the network is embedded, and how far to trust the map."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import panel as pn
import param

from netloupe import io
from netloupe.charts.chart import Chart, Table
from netloupe.core.errors import InputError
from netloupe.core.naming import node_labels
from netloupe.geometry.fit.evidence import FitEvidence
from netloupe.geometry.fit.grades import Grade
from netloupe.geometry.fit.trust import Trust
from netloupe.geometry.fit.uncertainty import MapUncertainty
from netloupe.geometry.model import HIGHEST_BETA, LOWEST_BETA, checked_beta
from netloupe.study import Study
from netloupe_explorer.loader.drop import FileDrop
from netloupe_explorer.shell.card import Card, Headline
from netloupe_explorer.shell.controls import Button, Control
from netloupe_explorer.shell.view import View, controls, filling, grid, stack
from netloupe_explorer.tabs.script_lines import printed

_LARGE = filling(215)
_SMALL = 340
_DOWNLOADS: dict[str, tuple[str, Callable[..., bytes]]] = {
    "Coordinates (.inf_coord)": ("coordinates.inf_coord", io.coordinates_bytes),
    "Coordinates (.csv)": ("coordinates.csv", io.coordinates_table_bytes),
    "Links for Mercator (.edges)": ("coordinates.edges", io.mercator_edges_bytes),
}
_TONES: dict[Grade, Literal["good", "mixed", "bad", "unknown"]] = {
    "good": "good",
    "untested": "unknown",
    "none": "bad",
    "poor coordinates": "bad",
}
_TRUST_GUIDE = (
    "A fit puts linked nodes close together even in a random network, so that alone proves little. The test "
    "is to hide a tenth of the links, fit a second map to the rest, and see whether the hidden links come "
    "out short too. β above 1 means a strong geometry, from 0.5 to 1 a weak one, and below 0.5 none."
)
_EMBEDDED_GUIDE = (
    "The model takes one connected network without directions or weights, and this is what is left after "
    "each step. Mutual keeps the pairs that are linked both ways. The disparity filter keeps the links that "
    "carry an unusually large share of a node's weight; a lower α keeps fewer."
)
_BETA_GUIDE = (
    "β is inferred from how clustered the network is, and clustering varies by chance. The range comes from "
    "drawing networks like this one from the model, and inferring β again from each."
)
_SELECT = "Click a dot to select its node."
_NOT_MEASURED = (
    "Another seed gives a map that fits as well, but with other supernodes. Turn on “Measure the "
    "uncertainty” to see by how much. It takes about ten times as long as one map."
)


class FitView(View):
    """Its controls show the study's settings, which every geometric tab shares."""

    tab, key = "Fit", "fit"
    uses_layer = uses_scheme = False

    uncertainty = param.Boolean(False, label="Measure the uncertainty")

    def layout(self) -> pn.viewable.Viewable:
        nodes: dict[str, Any] = {"hint": _SELECT, "on_pick": self.state.select}
        below: dict[str, Any] = {"height": _SMALL, "lazy": True}
        self.trust = self.card("How far to trust the map", _TRUST_GUIDE, height="auto")
        self.second = self.chart_card(Trust.chart, height=_LARGE, **nodes)
        self.curves = {
            FitEvidence.clustering_chart: self.chart_card(FitEvidence.clustering_chart, height=_LARGE),
            FitEvidence.degree_chart: self.chart_card(FitEvidence.degree_chart, **below),
            FitEvidence.neighbour_degree_chart: self.chart_card(FitEvidence.neighbour_degree_chart, **below),
        }
        self.expected = self.chart_card(FitEvidence.expected_degree_chart, **below, **nodes)
        self.embedded = self.card("What is embedded", _EMBEDDED_GUIDE, height=_SMALL)
        self.beta = self.card("The map's uncertainty", _BETA_GUIDE, height="auto")
        self.spread = self.chart_card(MapUncertainty.spread_chart, height=_SMALL, **nodes)
        self.stability = self.chart_card(MapUncertainty.stability_chart, height=_SMALL)
        self._measured = grid(self.spread, self.stability)
        clustering, *others = self.curves.values()
        return stack(
            self._controls(),
            grid(self.trust, columns=1),
            grid(self.second, clustering),
            controls(Control.of(self.param.uncertainty)),
            grid(self.beta, columns=1),
            self._measured,
            grid(self.embedded, self.expected, *others),
        )

    def _controls(self) -> pn.viewable.Viewable:
        efforts = {"Standard": "standard", "Thorough": "thorough"}
        directions = {"Either direction": "either", "Mutual only": "mutual"}
        self._widgets = {
            "beta": Control("text", "Fixed β", placeholder="inferred", width=96),
            "effort": Control("select", "Effort", options=efforts, width=120),
            "links": Control("select", "Links", options=directions, width=150),
            "disparity": Control("text", "Disparity α", placeholder="off", width=100),
            "refine": Control("switch", "Refine"),
        }
        for name, widget in self._widgets.items():
            widget.param.watch(partial(self._on_change, name), "value")
        self._drop = FileDrop("Bring coordinates", self.state.bring_coordinates, width=190)
        self._discard = Button("Discard", self._on_discard, outlined=False)
        download = Button("Download", self._on_download, _DOWNLOADS)
        beta, *settings = self._widgets.values()
        return controls(beta, self._drop, download, more=[*settings, self._discard])

    def refresh(self) -> None:
        study, selection = self.state.study, self.state.selection
        self._show_settings()
        self.trust.load(lambda: _headline(study.map_trust()), study)
        self.embedded.load(partial(_embedded_table, study), study)
        for chart, card in self.curves.items():
            card.load(partial(_drawn, study.fit_evidence, chart), study)
        by_node: list[tuple[Card, Callable[..., Any], Callable[..., Chart]]] = [
            (self.second, study.map_trust, Trust.chart),
            (self.expected, study.fit_evidence, FitEvidence.expected_degree_chart),
        ]
        self._measured.visible = self.uncertainty
        if self.uncertainty:
            by_node.append((self.spread, study.map_uncertainty, MapUncertainty.spread_chart))
            self.stability.load(partial(_drawn, study.map_uncertainty, MapUncertainty.stability_chart), study)
            self.beta.load(lambda: study.map_uncertainty().beta_sentence, study)
        else:
            for card in self.beta, self.spread, self.stability:
                card.show(_NOT_MEASURED)
        for card, step, node_chart in by_node:
            card.load(partial(_drawn_by_node, study, selection, step, node_chart), study, selection)

    def script(self) -> list[str]:
        lines = [
            "trust = study.map_trust()",
            "print(trust.advice)",
            "print(trust.reason)",
            "print(trust.details)",
        ]
        lines += printed("trust", Trust.chart)
        lines += [
            "evidence = study.fit_evidence()",
            *printed("evidence", *self.curves, FitEvidence.expected_degree_chart),
        ]
        fixed = self.state.study.settings.beta is not None
        lines.append(f"print(study.embedding().describe({'beta_fixed=True' * fixed}))")
        if self.uncertainty:
            lines += ["uncertainty = study.map_uncertainty()", "print(uncertainty.beta_sentence)"]
            lines += printed("uncertainty", MapUncertainty.spread_chart, MapUncertainty.stability_chart)
        return lines

    def _shown(self, name: str) -> object:
        value = getattr(self.state.study.settings, name)
        return value if name not in ("beta", "disparity") else "" if value is None else f"{value:.10g}"

    def _show_settings(self) -> None:
        study, widgets = self.state.study, self._widgets
        for name, widget in widgets.items():
            widget.value = self._shown(name)
        given = study.coordinates is not None
        widgets["links"].visible = study.network.directed
        widgets["disparity"].visible = study.network.weighted
        widgets["effort"].disabled = given and not study.settings.refine
        widgets["refine"].visible = self._discard.visible = given
        self._drop.param.update(label="Replace coordinates" if given else "Bring coordinates", problem="")

    def _on_change(self, name: str, event: Any) -> None:
        if event.new == self._shown(name):
            return
        try:
            value = _typed_number(name, event.new) if name in ("beta", "disparity") else event.new
        except InputError as error:
            self.state.notify(str(error))
        else:
            self.state.configure(**{name: value})
        # A refused value gives way to the one in force.
        self.request_refresh()

    def _on_discard(self) -> None:
        self.state.configure(coordinates=None, refine=False)

    def _on_download(self, item: str) -> None:
        study, (name, encode) = self.state.study, _DOWNLOADS[item]
        self.state.download(name, lambda: encode(study.embedding()))


def _typed_number(name: str, text: str) -> float | None:
    if not text.strip():
        return None
    try:
        # Neither setting reaches a thousand, so a comma is a decimal mark.
        value = float(text.replace(",", "."))
    except ValueError:
        wanted = (
            f"β must be from {LOWEST_BETA:g} to {HIGHEST_BETA:g}"
            if name == "beta"
            else "α must be between 0 and 1"
        )
        raise InputError(f"{wanted}, or empty, not {text!r}.") from None
    return checked_beta(value) if name == "beta" else value


def _headline(trust: Trust) -> Headline:
    return Headline(trust.advice, _TONES.get(trust.grade, "mixed"), trust.reason, details=trust.details)


def _drawn(step: Callable[..., Any], chart: Callable[..., Chart]) -> Chart:
    return chart(step())


def _drawn_by_node(
    study: Study,
    selection: tuple[int, ...],
    step: Callable[..., Any],
    chart: Callable[..., Chart],
) -> Chart:
    return chart(step(), labels=node_labels(study.network), selection=selection)


def _embedded_table(study: Study) -> Table:
    """The counts matter most when too little is left to embed, so they show with that reason."""
    counts = study.thinning_counts().set_axis(["Step", "Linked nodes", "Links"], axis=1)
    try:
        sentence = study.embedding().describe(beta_fixed=study.settings.beta is not None)
    except InputError as error:
        sentence = str(error)
    return Table(title="What is embedded", sentence=sentence, table=counts)
