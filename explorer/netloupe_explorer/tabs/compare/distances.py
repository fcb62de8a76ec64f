"""The Compare tab's section on distances: the meta-network, nearest references, and any pair's spectra."""

from collections.abc import Callable

import panel as pn
import param

from netloupe.charts.chart import Chart, Table
from netloupe.core.errors import InputError
from netloupe.markov import Distance, MetaNetwork, network_distance
from netloupe.markov.clusters.drawing import rows_between
from netloupe.markov.distance.drawing import matrix_order
from netloupe_explorer.shell.card import Card, Content
from netloupe_explorer.shell.controls import Button
from netloupe_explorer.shell.view import controls, filling, grid, stack
from netloupe_explorer.tabs.compare.collection import SpectraSection, noted
from netloupe_explorer.tabs.markov_choices import keywords

PAIRING = "Click a network to compare its spectra with its nearest neighbour's."


class DistancesView(SpectraSection):
    key = "distances"

    pair = param.Tuple((0, 1), precedence=-1, doc="Two positions in the collection.")

    def layout(self) -> pn.viewable.Viewable:
        self._asking = self.state.task()
        self.map = self.chart_card(MetaNetwork.chart, hint=PAIRING, height=filling(110), on_pick=self._pick)
        self.matrix = self.chart_card(
            MetaNetwork.distance_chart,
            hint="Click a cell to see the two spectra.",
            height=filling(110),
            on_click=self._click_matrix,
        )
        self.nearest = self.chart_card(MetaNetwork.references_table, hint=PAIRING, on_pick=self._pick)
        self.spectra = self.chart_card(Distance.chart)
        button = Button("Open the meta-network", self.open)
        return stack(
            controls(button, *self.switches()), grid(self.map, self.matrix, self.nearest, self.spectra)
        )

    def refresh(self) -> None:
        study, options, pair, example = (
            self.collection_study(),
            self.spectra_options(),
            self.pair,
            self.is_example,
        )

        def load(card: Card, draw: Callable[[MetaNetwork], Chart | Table]) -> None:
            def work() -> Content:
                drawn = draw(study.meta_network(**options))
                return noted(drawn, example, *study.left_out(), *study.guessed() * (card is self.map))

            card.load(work, study, options, example)

        def spectra() -> Content:
            named = study.spectra(**options)
            first, second = (list(named)[place % len(named)] for place in pair)
            if first == second:
                return "Click a cell of the distances to compare two networks."
            return noted(network_distance(named[first], named[second]).chart(names=(first, second)), example)

        load(self.map, lambda meta: meta.chart(label="Example networks" if example else "Your networks"))
        load(self.matrix, MetaNetwork.distance_chart)
        load(self.nearest, MetaNetwork.references_table)
        self.spectra.load(spectra, study, options, pair)

    def script(self) -> list[str]:
        return [
            *self.collection_script(),
            f"meta = many.meta_network({keywords(self.spectra_options())})",
            "print(meta.distance_chart().table)",
            "print(meta.references_table().table)",
        ]

    def open(self) -> None:
        """Show the meta-network in the other tabs, like any network."""

        def show(meta: MetaNetwork) -> None:
            try:
                self.state.open(meta.network, title="Meta-network", colour_by="kind", view={"tab": "Markov"})
            except InputError as error:
                self.state.notify(str(error))

        self._with_meta(show)

    def _with_meta(self, act: Callable[[MetaNetwork], None]) -> None:
        study, options = self.collection_study(), self.spectra_options()
        self._asking.start(lambda: study.meta_network(**options), act, self.state.notify)

    def _pick(self, picked: list[int]) -> None:
        """Pair a network with its nearest in the collection."""

        def choose(meta: MetaNetwork) -> None:
            count = len(meta.to_families)
            if picked and picked[0] < count > 1:
                others = (other for other in range(count) if other != picked[0])
                self.pair = picked[0], min(others, key=meta.distances[picked[0]].__getitem__)

        self._with_meta(choose)

    def _click_matrix(self, x: float, y: float) -> None:
        def choose(meta: MetaNetwork) -> None:
            order = matrix_order(meta)
            self.pair = tuple(int(order[rows_between(at, at, len(order))[0]]) for at in (y, x))

        self._with_meta(choose)
