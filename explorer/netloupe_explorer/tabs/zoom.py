"""The Zoom tab: the verdict, the picture of the layers, and their curves."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import panel as pn
import param

from netloupe.charts.chart import Chart
from netloupe.charts.layers import with_layers_below
from netloupe.charts.method import charts_of
from netloupe.charts.picture.layout import numeric_attributes
from netloupe.collapse import FEWEST_DRAWS, THINNING_LEVEL, Collapse
from netloupe.collapse.measures import LARGE
from netloupe.geometry.link_laws import Congruency
from netloupe.structure.communities.agreement import Agreement
from netloupe.structure.curves.degree_curves import LayerCurves
from netloupe.study import Study
from netloupe_explorer.shell.card import Headline
from netloupe_explorer.shell.controls import Button, Control
from netloupe_explorer.shell.shown import Shown, usual_position
from netloupe_explorer.shell.view import View, controls, grid, stack
from netloupe_explorer.tabs.zoom_picture import Picture

if TYPE_CHECKING:
    from netloupe.geometry.nulls import NullKind

PICTURES = {"Hyperbolic disc": "disc", "S¹ circle": "circle", "Map": "map"}
GEOMETRIC_NULLS = {
    "Null: shuffled circle": "shuffled",
    "Null: rewired, re-embedded": "rewired",
    "Null: ordered by degree": "degree",
}
OTHER_NULLS = {"Null: groups at random": "shuffled", "Null: rewired links": "rewired"}
# The verdict, the controls and the two large plots fill the window, unless it is very tall.
FIRST_SCREEN = "min(100cqh - 4px, 62cqw + 130px)"
SMALL_PLOT_PIXELS = 340

VERDICT_GUIDE = (
    "A network is self-similar if it still looks like itself as you zoom out, layer by layer. The test asks "
    "whether the layers' curves stay in place, and whether they do so better than those of a null: a random "
    "stand-in that has nothing special to keep. A marginal case is so near a limit that another seed may "
    "give another verdict."
)


class ZoomView(View):
    tab, key = "Zoom", "zoom"

    picture = param.Selector(objects=PICTURES)
    rescaled = param.Selector(default=True, objects={"Raw axes": False, "Rescaled": True}, label="Axes")
    shown = param.Selector(objects={"This network": "network"} | GEOMETRIC_NULLS, label="Layers of")
    bands = param.Boolean(True, label="Null bands")
    across = param.String("", doc="With `up`, the map's attributes, if they are not the usual ones.")
    up = param.String("")

    def layout(self) -> pn.viewable.Viewable:
        self._collapse: tuple[Study, Collapse] | None = None
        self._offered_for: Study | None = None
        self._tested: Study | None = None
        self.verdict = self.card("Verdict", VERDICT_GUIDE, height="auto")
        self._picture = Picture(self)
        # The colours may depend on the Markov tab's options.
        self.state.param.watch(self.request_refresh, "options")
        self.disc = self._picture.card
        self.curves = {
            name: self.chart_card(chart, height=SMALL_PLOT_PIXELS, morph=True)
            for name, chart in charts_of(LayerCurves).items()
        }
        self.excess = self.chart_card(Collapse.chart, height=SMALL_PLOT_PIXELS)
        below: dict[str, Any] = {"height": 400, "lazy": True}
        self.congruency = self.chart_card(Congruency.chart, **below)
        self.distances = self.chart_card(Collapse.distance_chart, **below)
        self.agreement = self.chart_card(Agreement.chart, **below)
        self._thin = Button("Thin the network", lambda: self.state.configure(disparity=THINNING_LEVEL))
        self._thin.visible = False
        self._style, self._null = (
            Control.of(self.param.picture, "segments"),
            Control.of(self.param.shown, width=220),
        )
        self._axes = [Control.of(self.param[name], "select", visible=False) for name in ("across", "up")]
        small = [card for name, card in self.curves.items() if name != "clustering"]
        self._large = grid(self.disc, self.curves["clustering"])
        self._large.stylesheets = [":host { align-self: stretch !important; height: auto !important; }"]
        for card in self._large:
            card.styles = card.styles | {"min-height": f"{SMALL_PLOT_PIXELS}px"}
        options = controls(
            self._style,
            Control.of(self.param.rescaled, "segments"),
            self._null,
            self._thin,
            more=[Control.of(self.param.bands), *self._axes],
        )
        self._first_screen = stack(self.verdict, options, self._large)
        self._fit_first_screen()
        return stack(
            self._first_screen,
            grid(*small, self.excess, columns=3),
            grid(self.distances, self._picture.all_layers, self.congruency, self.agreement),
        )

    def refresh(self) -> None:
        state = self.state
        study, pinned, rescaled = state.study, state.compared, self.rescaled
        self._offer_what_acts()
        shown = Shown.of(state)
        self._picture.load(shown)
        self._fit_first_screen()
        if not state.loaded:
            return
        self._load_test(shown.null)
        known, grown = self._known(study) if self.bands else None, state.layer < 0 and shown.can_grow
        for name, card in self.curves.items():
            asked = study, name, shown.null, rescaled, known, pinned, grown
            card.load(partial(_curve_chart, *asked), *asked)
        self._picture.load_all_layers(shown)
        if study.settings.scheme == "geometry":
            self.congruency.load(
                partial(_congruency_chart, study, shown.null, pinned), study, shown.null, pinned
            )
        self.agreement.load(lambda: study.agreement().chart(), study)

    def script(self) -> list[str]:
        shown = Shown.of(self.state)
        null = f"null={shown.null!r}" if shown.null else ""
        lines = ["print(study.collapse().sentence)", f"print(study.curves({null}).to_frame())"]
        if shown.study.settings.scheme == "geometry":
            lines.append(f"print(study.congruency({null}).to_frame())")
        options = {"null": shown.null, "position": shown.position, "grown": self.state.layer < 0}
        given = "".join(f", {name}={value!r}" for name, value in options.items() if value)
        return [
            *lines,
            f"picture = study.picture({shown.style!r}, colour_by={shown.colours.key!r}{given})",
            f"print(picture.to_frame().query('layer == {self.state.layer}'))",
        ]

    def _fit_first_screen(self) -> None:
        """The picture stands beside the large curve, or a wide one has the screen to itself."""
        wide = self._picture.is_wide
        self._large.styles = self._large.styles | {
            "display": "grid",
            "grid-template-columns": "minmax(0, 1fr)"
            if wide
            else "var(--one-column, repeat(2, minmax(0, 1fr)))",
            "grid-template-rows": "1fr" if wide else "var(--stacked-rows, 1fr)",
            "--slide-height": "100%",
        }
        self._first_screen.styles = self._first_screen.styles | {
            "display": "grid",
            "grid-template": "auto auto 1fr / minmax(0, 1fr)",
            "gap": "2px",
            "min-height": f"calc({FIRST_SCREEN} + {(SMALL_PLOT_PIXELS + 8) * wide}px)",
        }

    def _offer_what_acts(self) -> None:
        """The map if nodes have two numbers, and the nulls of the chosen scheme."""
        study = self.state.study
        geometric = study.settings.scheme == "geometry"
        if study is not self._offered_for:
            self._offered_for, numbers = study, numeric_attributes(study.network)
            self._style.options = {
                text: style for text, style in PICTURES.items() if style != "map" or numbers[1:]
            }
            nulls = GEOMETRIC_NULLS if geometric else OTHER_NULLS
            self._null.options = {"This network": "network"} | {
                text: kind for text, kind in nulls.items() if kind in study.null_kinds()
            }
            for control, usual in zip(self._axes, usual_position(study.network) or (), strict=False):
                control.options = {name: "" if name == usual else name for name in numbers}
            self.congruency.__panel__().visible = geometric
        if self.picture not in self._style.options.values():
            self.picture = "disc"
        if self.shown not in self._null.options.values():
            self.shown = "network"
        for control in self._axes:
            control.visible = self.picture == "map"

    def _load_test(self, null: NullKind | None) -> None:
        study = self.state.study

        def verdict(collapse: Collapse) -> Headline:
            self.state.soon(partial(self._keep, study, collapse))
            return _headline(collapse, null)

        def distances(collapse: Collapse) -> Chart:
            self.state.soon(partial(self._keep, study, collapse))
            return collapse.distance_chart()

        def tested() -> None:
            self._tested = study
            self.request_refresh()

        self.verdict.load(lambda: verdict(study.collapse()), study, null, preview=verdict, then=tested)
        self.excess.load(
            lambda: study.collapse().chart(),
            study,
            preview=lambda collapse: collapse.chart() if collapse.evidence else None,
        )
        self.distances.load(lambda: distances(study.collapse(draws=FEWEST_DRAWS)), study, preview=distances)
        known = self._known(study)
        # A large network's verdict comes without the nulls' draws. The bands get them from this card.
        if known and known.evidence and known.curves[0].node_count >= LARGE and self.bands:
            self.distances.reveal()
        if self._tested is study:
            self._picture.grow_ahead()
        too_dense = bool(known and known.cause in ("too dense", "no contrast"))
        self._thin.visible = too_dense and study.network.weighted and study.settings.disparity is None

    def _known(self, study: Study) -> Collapse | None:
        return self._collapse[1] if self._collapse and self._collapse[0] is study else None

    def _keep(self, study: Study, collapse: Collapse) -> None:
        """Hold the test so far. Redrawing the curves after every draw would get in the way of scrubbing."""
        held = self._known(study)
        if study is self.state.study and (held is None or _stage(collapse) > _stage(held)):
            self._collapse = study, collapse
            self.request_refresh()


def _headline(collapse: Collapse, null: NullKind | None) -> Headline:
    subject = "This verdict is on the real network, not on the null shown below." if null else ""
    sentence = " ".join(filter(None, [subject, collapse.sentence, collapse.next_step]))
    return Headline(collapse.headline, collapse.tone, sentence, collapse.details)


def _stage(collapse: Collapse) -> tuple[int, ...]:
    """Rises each time that the test has enough that is new for the curves to be drawn again."""
    *quick, slow = (len(collapse.drawn(kind)) for kind in collapse.nulls)
    return bool(collapse.verdict), quick == [collapse.draws], slow // 10, collapse.complete


def _curve_chart(
    study: Study,
    name: str,
    null: NullKind | None,
    rescaled: bool,
    collapse: Collapse | None,
    pinned: tuple[str, Study] | None,
    grown: bool,
) -> Chart:
    other = (pinned[0], pinned[1].curves()) if pinned else None
    nulls = collapse.null_curves() if collapse else {}
    chart: Chart = charts_of(LayerCurves)[name](
        study.curves(null=null), rescaled=rescaled, nulls=nulls, pinned=other
    )
    if not grown:
        return chart
    finer: Chart = charts_of(LayerCurves)[name](study.growth().curves, rescaled=rescaled)
    return with_layers_below(chart, finer)


def _congruency_chart(study: Study, null: NullKind | None, pinned: tuple[str, Study] | None) -> Chart:
    other = (pinned[0], pinned[1].congruency()) if pinned else None
    return study.congruency(null=null).chart(pinned=other)
