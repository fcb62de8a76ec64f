"""The Compare tab's section on change over time."""

from collections.abc import Callable
from typing import Any

import panel as pn
import param

from netloupe import io
from netloupe.core.errors import InputError, Undefined
from netloupe.corpus.study import CollectionStudy
from netloupe.markov import Change, NodeChanges, Snapshots, example_series
from netloupe_explorer.loader.drop import FileDrop
from netloupe_explorer.loader.reading_options import page_style, page_words
from netloupe_explorer.shell.card import Content
from netloupe_explorer.shell.controls import Control
from netloupe_explorer.shell.view import controls, filling, grid, stack
from netloupe_explorer.tabs.compare.collection import SpectraSection, noted
from netloupe_explorer.tabs.markov_choices import keywords

LISTED_NODES = 20
HEIGHT = filling(110, least=420)


class ChangeView(SpectraSection):
    key = "change"

    source = param.Selector(
        objects={"An example": "example", "Dropped files": "files", "The collection": "collection"},
        label="Snapshots",
    )
    time = param.String(label="Time column")
    window = param.String(label="Window")
    answers = param.List(
        [], item_type=str, doc="Reading options that the user was asked for, as option=value."
    )
    step = param.Integer(None, precedence=-1)

    def layout(self) -> pn.viewable.Viewable:
        self._asked: tuple[object, ...] = ()
        # What the work has found so far: the `Change`, or a question about the file.
        self._found: list[Change | io.Ambiguous] = []
        self.rates = self.chart_card(
            Change.chart, hint="Click a step to list its nodes.", height=HEIGHT, on_pick=self._pick
        )
        self.nodes = self.chart_card(NodeChanges.table, height=HEIGHT)
        self._answer = Control("select", "Read it as", width=240, visible=False)
        self._answer.param.watch(self._take_answer, "value")
        self._timed = [
            Control.of(self.param.time, width=130, placeholder="automatic"),
            Control.of(self.param.window, width=130, placeholder="10, or 1 day"),
        ]
        row = controls(
            FileDrop("Drop snapshots, or an edge list with times", self.take_files, multiple=True, width=280),
            Control.of(self.param.source, width=190),
            *self._timed,
            self._answer,
            more=self.switches(),
        )
        return stack(row, grid(self.rates, self.nodes, columns="3fr 2fr"))

    def take_files(self, files: list[io.Upload]) -> None:
        self.state.add_snapshots(files)
        self.param.update(source="files", time="", window="", answers=[])
        self.request_refresh()

    def refresh(self) -> None:
        self.show_collection(self.source == "collection")
        for widget in self._timed:
            widget.visible = self.source == "files" and len(self.state.snapshots) == 1
        read, depends_on = self._reader()
        study = self.collection_study()
        options = self.spectra_options()
        if (depends_on, options, study.seed) != self._asked:
            self._asked, self._found, self.step = (depends_on, options, study.seed), [], None
            self._answer.visible = False
            self.nodes.show("These follow from the rate of change.")
        found, step, example = self._found, self.step, self._shows_example

        def rates() -> Content:
            if not found:
                found.append(_change(study, read, options))
            if isinstance(found[0], io.Ambiguous):
                return f"{found[0].file}: {found[0].question} Choose under “Read it as”."
            return noted(found[0].chart(step=step), example)

        self.rates.load(rates, self._asked, step, then=self._follow_up)

    def _follow_up(self) -> None:
        if not self._found:
            return
        found = self._found[0]
        if isinstance(found, io.Ambiguous):
            choices = {meaning: value for value, meaning in found.choices.items()}
            self._answer.param.update(options={"Choose…": ""} | choices, value="", visible=True)
            return
        study, step, example = self.collection_study(), self.step, self._shows_example
        self.nodes.load(
            lambda: noted(study.node_changes(found, step, LISTED_NODES).table(), example), found, step
        )

    def script(self) -> list[str]:
        seed = self.collection_study().seed
        if self.source == "collection":
            reading = [*self.collection_script(), "snapshots = many.snapshots()"]
        elif self.source == "files":
            _, time, window, answers = self._file_choices()
            reading = [
                f"many = nl.corpus.CollectionStudy(snapshot_files, seed={seed}, reading={answers!r})",
                f"snapshots = many.snapshots(time={time!r}, window={window!r})",
            ]
        else:
            reading = [
                f"many = nl.corpus.CollectionStudy(seed={seed})",
                "snapshots = nl.markov.example_series()",
            ]
        return [
            *reading,
            f"change = many.change(snapshots, {keywords(self.spectra_options())})",
            "print(change.sentence)",
            "print(change.to_frame())",
            f"print(many.node_changes(change, {self.step}, {LISTED_NODES}).sentence)",
        ]

    @property
    def _shows_example(self) -> bool:
        return bool(self.source == "example" or (self.source == "collection" and self.is_example))

    def _file_choices(self) -> tuple[tuple[io.Upload, ...], str | None, str | None, dict[str, str]]:
        """A time column and a window mean something only for a single file."""
        files, answers = self.state.snapshots, dict(answer.partition("=")[::2] for answer in self.answers)
        time, window = (text.strip() if len(files) == 1 else "" for text in (self.time, self.window))
        return files, time or None, window or None, answers

    def _reader(self) -> tuple[Callable[[], Snapshots], object]:
        """How to get the snapshots, and what they depend on."""
        if self.source == "collection":
            study = self.collection_study()
            return study.snapshots, study
        if self.source == "files":
            choices = self._file_choices()
            return lambda: _read_files(*choices), choices
        return example_series, None

    def _take_answer(self, event: Any) -> None:
        if event.new and self._found and isinstance(question := self._found[0], io.Ambiguous):
            self.answers = [*self.answers, f"{question.option}={event.new}"]

    def _pick(self, steps: list[int]) -> None:
        if steps:
            self.step = steps[0]


def _change(
    study: CollectionStudy, read: Callable[[], Snapshots], options: dict[str, Any]
) -> Change | io.Ambiguous:
    try:
        snapshots = read()
    except io.Ambiguous as question:
        return question
    except io.ReadingError as error:
        raise InputError(page_words(error)) from error
    return study.change(snapshots, **options)


def _read_files(
    files: tuple[io.Upload, ...], time: str | None, window: str | None, answers: dict[str, str]
) -> Snapshots:
    if not files:
        raise Undefined("Drop a file for each snapshot, a zip of them, or one edge list with a time column.")
    study = CollectionStudy(files, reading=answers, style=page_style)
    if len(study.collection.members) == 1 or time or window:
        return study.snapshots(time=time, window=window)
    try:
        return study.snapshots(strict=True)
    except io.Ambiguous:
        raise
    except InputError:
        # Unlike a question, an unreadable file has no answer, so it is left out and named.
        return study.snapshots()
