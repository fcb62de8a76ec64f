"""The Markov tab: slow modes and their clusters, with sections on time and on Rényi spectra."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import panel as pn

from netloupe.charts.chart import Chart, Extent, Table
from netloupe.charts.method import ChartMethod
from netloupe.core.arrays import Array
from netloupe.markov import Clusters, Diffusion, Modes, Spectra
from netloupe.markov.clusters.drawing import HeatmapView, Rows, rows_between
from netloupe.markov.naming import LayerNodes
from netloupe_explorer.shell.card import Card, Content
from netloupe_explorer.shell.controls import Button, Control
from netloupe_explorer.shell.view import controls, filling, grid, stack
from netloupe_explorer.tabs.markov_choices import MarkovChoices, Request, keywords
from netloupe_explorer.tabs.markov_controls import ClusterControls, Offer, trail

HEATMAP_HINT = (
    "Click a cluster's colour to choose it, or a column to see its pattern below. Drag to select rows, and "
    "zoom in to read their names."
)
TOP_HEIGHT = filling(62, least=480)


class MarkovView(MarkovChoices):
    def layout(self) -> pn.viewable.Viewable:
        self._selecting, self._offering = self.state.task(), self.state.task()
        self._shown: Request | None = None
        self._frame: Rows | None = None
        self._window: Extent | None = None
        self._matrix_window: Extent | None = None
        self._zoom = Button("Zoom to selection", self.zoom, outlined=False)
        self._directed = [Control.of(self.param.side, width=130), Control.of(self.param.direction)]
        self._weighted = Control.of(self.param.weights)
        self.chooser = chooser = ClusterControls(self, self.choose_cluster)
        self._make_cards()
        modes = Control.of(self.param.balanced, width=125), Control.of(self.param.count, width=80)
        more = [chooser.colour, chooser.strip, *modes, *self._directed, self._weighted, self._zoom]
        cut = Control.of(self.param.separation, width=180), Control.of(self.param.spread_balanced, width=150)
        return stack(
            controls(chooser.count, chooser.cluster, chooser.name, chooser.enter, chooser.leave, more=more),
            grid(self.heatmap, self.members, columns="5fr 2fr", flows=False),
            grid(self.matrix, self.eigenvalues, self.disc, self.leading),
            controls(Control.of(self.param.time, "slider", width=330), more=cut),
            grid(self.spread, self.fading),
            controls(Control.of(self.param.orders), Control.of(self.param.spectra_time, width=130)),
            grid(self.spectra, self.expansion, self.ranking, columns="3fr 2fr 2fr"),
        )

    def _make_cards(self) -> None:
        below: dict[str, Any] = {"height": 420, "lazy": True}
        on_disc, on_mode = {"on_pick": self._pick_on_disc} | below, {"on_pick": self._pick_mode} | below
        self.heatmap = self.chart_card(
            Clusters.chart,
            hint=HEATMAP_HINT,
            height=TOP_HEIGHT,
            on_click=self._click_heatmap,
            on_box=self._select_rows,
            on_zoom=self._zoom_heatmap,
        )
        self.members = self.chart_card(
            Clusters.clusters_table,
            hint="Click a row to choose it.",
            height=TOP_HEIGHT,
            on_pick=self._pick_row,
        )
        self.matrix = self.chart_card(Clusters.matrix_chart, on_zoom=self._zoom_matrix, **below)
        self.eigenvalues = self.chart_card(Modes.chart, hint="Click a point to choose its mode.", **on_mode)
        self.disc = self.chart_card(Modes.disc_chart, hint="Click or lasso to select.", **on_disc)
        self.leading = self._node_table(Modes.leading_table, **below)
        self.spread = self.chart_card(Diffusion.chart, hint="Click a node to start there.", **on_disc)
        self.fading = self.chart_card(Modes.fading_chart, hint="Click a bar to choose its mode.", **on_mode)
        self.spectra = self.chart_card(Spectra.chart, **below)
        self.expansion = self.chart_card(Spectra.expansion_chart, **below)
        self.ranking = self._node_table(Spectra.ranking_table, whole_layer=True, **below)

    def _node_table(
        self, table: ChartMethod[Any, ..., Table], whole_layer: bool = False, **options: Any
    ) -> Card:
        def pick(rows: list[int]) -> None:
            self._select_listed(card, rows, whole_layer)

        card = self.chart_card(table, hint="Click a row to select its node.", on_pick=pick, **options)
        return card

    def refresh(self) -> None:
        self._notice_changes()
        request, network = self._request(), self.state.study.network
        for widget in self._directed:
            widget.visible = network.directed
        self._weighted.visible = network.weighted or bool(request.layer)
        label = "Show all rows" if self._frame else "Zoom to selection"
        self._zoom.param.update(label=label, disabled=not (self._frame or self.state.selection))
        self.chooser.show()
        self._load_clusters(request)
        self._load_spread(request)
        self._load_spectra(request)

    def _notice_changes(self) -> None:
        """A cluster's number means nothing among other clusters, so what refers to one is dropped."""
        before, now = self._shown, replace(self._request(), names=(), colours=())
        if now == before:
            return
        same_start = before is None or _start_of(before) == _start_of(now)
        same_network = before is not None and before.study.network is now.study.network
        if before and same_network and not same_start and now.inside == before.inside:
            self.inside, now = "", replace(now, inside=())
        self.chooser.reset(same_network=same_start and before is not None and before.inside == now.inside)
        self._shown, self._frame, self._window = now, None, None
        self._selecting.cancel()
        self._offering.cancel()

    def zoom(self) -> None:
        """Stretch the heatmap's selected rows over its height, or go back to all rows."""
        request, selection = self._request(), self.state.selection

        def rows() -> Rows | None:
            clusters = request.clusters()
            chosen = np.flatnonzero(np.isin(clusters.order, clusters.nodes.holding(selection)))
            if not len(chosen):
                return None
            margin = 10 * (len(chosen) == 1)
            return rows_between(chosen[0] - margin, chosen[-1] + 1 + margin, len(clusters.order))

        def show(frame: Rows | None) -> None:
            self._frame, self._window = frame, None
            self.request_refresh()

        if self._frame:
            show(None)
        else:
            self._selecting.start(rows, show, self.state.notify)

    def script(self) -> list[str]:
        request, offer = self._request(), self.chooser.offered
        arguments = {"k": request.k, "layer": request.layer, "inside": list(request.inside)} | request.options
        arguments = offer.arguments if offer.request == request else arguments
        layer, selection = arguments["layer"], list(self.state.selection)
        source = f"nodes.names_holding({selection}) or None" if selection else "None"
        orders = ", ".join("float('inf')" if order == "inf" else order for order in self.orders or ["2"])
        chosen = self.chooser.chosen
        table = "clusters_table()" if chosen is None else f"members_table({chosen})"
        return [
            f"clusters = study.markov_clusters({keywords(arguments)})",
            *[f"clusters = clusters.renamed({offer.own_names!r})"] * bool(offer.own_names),
            "print(clusters.sentence)",
            f"print(clusters.{table}.table)",
            "print(clusters.modes.to_frame())",
            "",
            f"nodes = study.markov_nodes({layer})",
            f"spread = study.markov_diffusion({source}, {layer}, {keywords(self._spread_options())})",
            "print(spread.summary(nodes))",
            f"spectra = study.renyi_spectra([{orders}], {layer}, {keywords(self._spectra_options())})",
            "print(spectra.ranking_table(nodes=nodes).table)",
        ]

    def _load_clusters(self, request: Request) -> None:
        selection, time, asked, listed = self.state.selection, self.time, self.mode, self.chooser.chosen
        frame, window, matrix_window = self._frame, self._window, self._matrix_window
        study, strip = request.study, self.chooser.strip_key()

        def load(card: Card, draw: Callable[[Clusters, int], Content], *more: object, **then: Any) -> None:
            def work() -> Content:
                clusters = request.clusters()
                return draw(clusters, min(asked, len(clusters.modes) - 1))

            card.load(work, request, *more, **then)

        def heatmap(clusters: Clusters, mode: int) -> Content:
            view = HeatmapView(
                time=time,
                mode=mode,
                selected=clusters.nodes.holding(selection),
                frame=frame,
                window=window and rows_between(*window[2:], len(clusters.order)),
            )
            chart = clusters.chart(strip=None if strip == "none" else study.colouring(strip), view=view)
            where = f"Inside {' › '.join(trail(request))}: " if request.inside else ""
            return replace(chart, sentence=where + chart.sentence)

        def members(clusters: Clusters, _: int) -> Content:
            return clusters.clusters_table() if listed is None else clusters.members_table(listed)

        def on_disc(clusters: Clusters, mode: int) -> Content:
            disc = study.markov_disc(request.shown_layer())
            return clusters.modes.disc_chart(mode=mode, disc=disc, selected=disc.nodes.holding(selection))

        def offer() -> None:
            self._offering.start(lambda: Offer.of(request), self.chooser.offer, self.state.notify)

        load(self.heatmap, heatmap, strip, time, asked, selection, frame, window)
        load(self.members, members, listed, then=offer)
        load(self.matrix, lambda found, _: found.matrix_chart(window=matrix_window), matrix_window)
        load(self.eigenvalues, lambda found, mode: found.modes.chart(k=found.k, mode=mode), asked)
        load(self.disc, on_disc, asked, selection)
        load(self.leading, lambda found, mode: found.modes.leading_table(mode=mode, nodes=found.nodes), asked)
        load(self.fading, lambda found, mode: found.modes.fading_chart(time=time, mode=mode), time, asked)

    def _load_spread(self, request: Request) -> None:
        study, selection, options = request.study, self.state.selection, self._spread_options()

        def work() -> Content:
            disc = study.markov_disc(layer := request.shown_layer())
            sources = disc.nodes.names_holding(selection) or None
            return study.markov_diffusion(sources, layer, **options).chart(disc=disc)

        self.spread.load(work, study, request.layer, selection, options)

    def _load_spectra(self, request: Request) -> None:
        study, selection, options = request.study, self.state.selection, self._spectra_options()
        orders = sorted(map(float, self.orders))

        def load(card: Card, draw: Callable[[Spectra, LayerNodes], Content], *more: object) -> None:
            def work() -> Content:
                layer = request.shown_layer()
                return draw(study.renyi_spectra(orders, layer, **options), study.markov_nodes(layer))

            card.load(work, study, request.layer, orders, options, *more)

        def curves(spectra: Spectra, nodes: LayerNodes) -> Content:
            return spectra.chart(nodes=nodes, selected=nodes.holding(selection))

        load(self.spectra, curves, selection)
        load(self.expansion, lambda spectra, _: spectra.expansion_chart())
        load(self.ranking, lambda spectra, nodes: spectra.ranking_table(nodes=nodes))

    def _select(self, choose: Callable[[Request], Array]) -> None:
        """Select the loaded nodes that `choose` gives. It may compute, so it runs off the page's thread."""
        request = self._request()
        self._selecting.start(lambda: choose(request), self.state.select, self.state.notify)

    def _select_listed(self, card: Card, rows: list[int], whole_layer: bool = False) -> None:
        """For a table whose index holds node positions."""

        def members(request: Request) -> Array:
            if whole_layer:
                return request.study.markov_nodes(request.shown_layer()).members(listed)
            return request.clusters().nodes.members(listed)

        if isinstance(card.content, Table):
            listed = card.content.table.index[rows].to_numpy()
            self._select(members)

    def _select_cluster(self, choose: Callable[[Clusters], int]) -> None:
        """Select a cluster's nodes, and list them beside the heatmap."""
        request = self._request()

        def work() -> tuple[int, Array]:
            clusters = request.clusters()
            cluster = choose(clusters)
            return cluster, clusters.nodes.members(clusters.members(cluster))

        def done(found: tuple[int, Array]) -> None:
            self.chooser.chosen = found[0]
            self.state.select(found[1])
            self.request_refresh()

        self._selecting.start(work, done, self.state.notify)

    def _click_heatmap(self, x: float, y: float) -> None:
        def cluster_at(clusters: Clusters) -> int:
            return int(clusters.labels[clusters.order[rows_between(y, y, len(clusters.order))[0]]])

        chart = self.heatmap.content
        if isinstance(chart, Chart) and x >= min(chart.x.ticks or [0]) - 0.5:
            self._pick_mode([round(x)])
        else:
            self._select_cluster(cluster_at)

    def _select_rows(self, box: Extent) -> None:
        def rows(request: Request) -> Array:
            clusters = request.clusters()
            return clusters.nodes.members(clusters.order[slice(*rows_between(*box[2:], len(clusters.order)))])

        self._select(rows)

    def _pick_mode(self, modes: list[int]) -> None:
        if modes:
            self.mode = modes[0]

    def _pick_row(self, rows: list[int]) -> None:
        if self.chooser.chosen is None:
            self.choose_cluster(rows[0] if rows else None)
        else:
            self._select_listed(self.members, rows)

    def choose_cluster(self, cluster: int | None) -> None:
        if cluster is not None:
            self._select_cluster(lambda _: cluster)
        else:
            self.chooser.chosen = None
            self.state.select([])
            self.request_refresh()

    def _pick_on_disc(self, points: list[int]) -> None:
        def chosen(request: Request) -> Array:
            disc = request.study.markov_disc(request.shown_layer())
            return disc.nodes.members(disc.shown[points])

        self._select(chosen)

    def _zoom_heatmap(self, window: Extent | None) -> None:
        self._window = window
        self.request_refresh()

    def _zoom_matrix(self, window: Extent | None) -> None:
        self._matrix_window = window
        self.request_refresh()


def _start_of(request: Request) -> tuple[object, ...]:
    """What decides the outermost clusters, apart from their number."""
    options = {name: value for name, value in request.options.items() if name != "count"}
    study = request.study
    layers = (study.settings, study.coordinates) if request.layer else study.settings.seed
    return study.network, layers, request.layer, options
