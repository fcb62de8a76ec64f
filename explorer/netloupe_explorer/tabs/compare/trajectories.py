"""The Compare tab's entropy section: trajectories, clusters and regressions over the collection."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import param

from netloupe import io
from netloupe.charts.chart import Chart, Table
from netloupe.charts.method import ChartMethod
from netloupe.core.errors import InputError
from netloupe.entropy import Corpus, Regressions, TrajectoryClusters
from netloupe.entropy.comparison.drawing import MARKERS
from netloupe.entropy.comparison.results_table import SIZE_CLASSES
from netloupe.entropy.measures import MEASURES
from netloupe_explorer.shell.card import Card
from netloupe_explorer.shell.controls import Button, Control
from netloupe_explorer.shell.view import controls, filling, grid, stack
from netloupe_explorer.tabs.compare.collection import Section, noted
from netloupe_explorer.tabs.entropy import CoarseningOptions

EMPTY = "The collection is empty. Drop network files or a zip above, or add the samples or some models."
OPENS = "Click a network to open it."


class CorpusView(Section, CoarseningOptions):
    key = "corpus"

    measure = param.Selector(objects={title: name for name, title in MEASURES.items()}, label="Entropy")
    size = param.Selector(
        objects={"All sizes": ""} | {size: size for size in SIZE_CLASSES}, label="Size class"
    )
    clusters = param.Integer(3, bounds=(2, len(MARKERS)), label="Clusters, k")
    predictor = param.Selector(objects={MEASURES[name]: name for name in list(MEASURES)[1:]}, label="Predict")
    model = param.Selector(objects={"All scales": -1, "Full size only": 0}, label="From")

    def layout(self) -> pn.viewable.Viewable:
        self._asking = self.state.task()

        def card(chart: ChartMethod[Any, ..., Any], **options: Any) -> Card:
            hint = OPENS if "on_pick" in options else ""
            return self.chart_card(chart, hint=hint, **{"height": 330, "lazy": True} | options)

        def select(name: str, width: int) -> Control:
            return Control.of(self.param[name], width=width)

        open_row = partial(self._open, after_failures=True)
        self.by_domain = card(Corpus.chart, height=filling(330), lazy=False)
        self.by_size = card(Corpus.sizes_chart, height=filling(330), lazy=False)
        self.networks = card(Corpus.table, height=210, span=2, lazy=False, on_pick=open_row)
        self.scatter = card(TrajectoryClusters.chart, on_pick=self._open)
        self.composition = card(TrajectoryClusters.composition_table)
        self.scores = card(Regressions.chart)
        self.predictions = card(Regressions.predictions_chart, on_pick=self._open)
        self.residuals = card(Regressions.residuals_chart, on_pick=self._open)
        self.coefficients = card(Regressions.coefficients_table, height=320, span=3)
        save = Button("Save results", self._save)
        return stack(
            controls(select("measure", 180), select("size", 180), save, more=self.option_widgets()),
            grid(self.by_domain, self.by_size, self.networks),
            controls(Control.of(self.param.clusters, width=110)),
            grid(self.scatter, self.composition),
            controls(select("predictor", 180), select("model", 160)),
            grid(self.scores, self.predictions, self.residuals, self.coefficients, columns=3),
        )

    def refresh(self) -> None:
        try:
            corpus = self._corpus()
        except InputError as error:
            for card in self.cards:
                card.show(str(error))
            return
        study, options, example = self.collection_study(), self._batch_options(), self.is_example
        clusters = partial(study.clusters, self.clusters, **options)
        fits = partial(study.regressions, self.predictor, **options)

        def load(card: Card, result: partial[Any], chart: Callable[..., Any], **choices: object) -> None:
            card.load(
                lambda: noted(chart(result(), **choices), example), study, options, result.args, choices
            )

        load(self.by_domain, corpus, Corpus.chart, measure=self.measure, size=self.size)
        load(self.by_size, corpus, Corpus.sizes_chart, measure=self.measure)
        load(self.networks, corpus, Corpus.table, example=example)
        load(self.scatter, clusters, TrajectoryClusters.chart)
        load(self.composition, clusters, TrajectoryClusters.composition_table)
        load(self.scores, fits, Regressions.chart)
        load(self.predictions, fits, Regressions.predictions_chart, model=self.model)
        load(self.residuals, fits, Regressions.residuals_chart, model=self.model)
        load(self.coefficients, fits, Regressions.coefficients_table)

    def script(self) -> list[str]:
        """Clusters and regressions are left out unless the page has them, since they need enough networks."""
        grouping = f"print(many.clusters({self.clusters}, **options).composition_table().table)"
        fitting = f"print(many.regressions({self.predictor!r}, **options).chart().table)"
        return [
            *self.collection_script(),
            f"options = {self._batch_options()!r}",
            "print(many.trajectories(**options).table().table)",
            *[grouping] * isinstance(self.composition.content, Table),
            *[fitting] * isinstance(self.scores.content, Chart),
        ]

    def _batch_options(self) -> dict[str, Any]:
        return {**self.coarsening_options(), "order": self.order}

    def _corpus(self) -> partial[Corpus]:
        """A function that gives the trajectories, for a task to call."""
        study = self.collection_study()
        if not study.collection:
            raise InputError(EMPTY)
        return partial(study.trajectories, **self._batch_options())

    def _open(self, places: list[int], after_failures: bool = False) -> None:
        def show(corpus: Corpus) -> None:
            if 0 <= (place := places[0] - len(corpus.failures) * after_failures) < len(corpus):
                self.collection_panel.open(corpus.names[place], tab="Entropy")

        if places:
            corpus = self._corpus()
            self._asking.start(corpus, show, self.state.notify)

    def _save(self) -> None:
        try:
            corpus = self._corpus()
        except InputError as error:
            self.state.notify(str(error))
        else:
            name = "example-entropy-results.csv" if self.is_example else "entropy-results.csv"
            self.state.download(name, lambda: io.csv_bytes(corpus().to_frame()))
