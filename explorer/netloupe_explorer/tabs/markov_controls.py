"""The Markov tab's controls for choosing, naming and entering clusters."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from netloupe.charts.palette import CATEGORICAL
from netloupe_explorer.shell.controls import Button, Control
from netloupe_explorer.tabs.markov_choices import MarkovChoices, Request

USUAL_COUNTS = (*range(2, 31), 40, 50, 60, 80, 100, 150, 200)
_COLOUR_NAMES = "Blue, Orange, Green, Pink, Sky, Red, Violet, Olive, Teal, Purple, Sand, Brown"
COLOURS = dict(zip(_COLOUR_NAMES.split(", "), CATEGORICAL, strict=True))


@dataclass(frozen=True)
class Offer:
    """What the controls and the script need to know of the clusters on show."""

    names: tuple[str, ...] = ()
    colours: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    levels: tuple[int, ...] = ()
    request: Request | None = None
    arguments: dict[str, Any] = field(default_factory=dict)
    own_names: dict[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, request: Request) -> "Offer":
        clusters = request.clusters()
        keys, asked = tuple(request.style_keys(clusters)), (request.arguments(), request.own_names(clusters))
        return cls(clusters.names, clusters.colours, keys, clusters.suggested, request, *asked)


def trail(request: Request) -> tuple[str, ...]:
    """The names of the clusters that were entered."""
    steps = enumerate(request.inside)
    names = [(request.outermost(depth).clusters().names, cluster) for depth, (_, cluster) in steps]
    return tuple(some[cluster] if cluster < len(some) else "a small component" for some, cluster in names)


class ClusterControls:
    """`chosen` is the cluster that they act on; `on_choose` gets one that the user picks here."""

    def __init__(self, view: MarkovChoices, on_choose: Callable[[int | None], None]) -> None:
        self._view, self.offered, self._levels = view, Offer(), tuple[int, ...]()
        self.chosen: int | None = None
        self._showing = False
        self.count = Control("select", "Clusters", options={"Automatic": 0}, value=0, width=140)
        self.cluster = Control("select", "Look at", options={"All clusters": None}, width=230)
        self.enter = Button("Go inside", self._go_inside)
        self.leave = Button("Back out", self._back_out, outlined=False)
        self.name = Control("text", "Name", value="", width=210)
        self.colour = Control("select", "Colour", options=COLOURS, width=105)
        self.strip = Control("select", "Compare with", options={"Nothing": "none"}, value="none", width=160)
        self._on_edit(self.count, lambda k: setattr(view, "clusters", k))
        self._on_edit(self.cluster, on_choose)
        self._on_edit(self.name, lambda name: self._restyle("names", name.strip()))
        self._on_edit(self.colour, lambda colour: self._restyle("colours", colour))
        self._on_edit(self.strip, lambda key: setattr(view, "strip", key))

    def reset(self, *, same_network: bool) -> None:
        """The clusters have changed. If only their number has, the levels found stay on offer."""
        self.offered, self.chosen = Offer(), None
        self._levels = self._levels if same_network else ()

    def offer(self, offer: Offer) -> None:
        self.offered, self._levels = offer, offer.levels or self._levels
        self.show()

    def show(self) -> None:
        view, offer = self._view, self.offered
        chosen = self.chosen if self.chosen in range(len(offer.names)) else None
        counts = {"Automatic": 0} | {f"{k} (found)": k for k in sorted(self._levels) if k <= USUAL_COUNTS[-1]}
        counts |= {str(k): k for k in sorted({*USUAL_COUNTS, view.clusters} - set(counts.values()))}
        clusters = {"All clusters": None} | {
            f"{number}: {name}": number for number, name in enumerate(offer.names)
        }
        strips = self._strips()
        self._showing = True
        try:
            self.count.param.update(options=counts, value=view.clusters)
            self.cluster.param.update(options=clusters, value=chosen)
            self.strip.param.update(options=strips, value=self.strip_key())
            if chosen is not None:
                colour = offer.colours[chosen]
                self.name.value = offer.names[chosen]
                shades = COLOURS if colour in CATEGORICAL else {"Its own": colour} | COLOURS
                self.colour.param.update(options=shades, value=colour)
        finally:
            self._showing = False
        self.name.visible = self.colour.visible = chosen is not None
        self.enter.disabled = chosen is None or len(offer.names) < 2
        self.leave.visible = bool(view.inside)

    def strip_key(self) -> str:
        """The user's choice, if this network has it."""
        return self._view.strip if self._view.strip in self._strips().values() else "none"

    def _strips(self) -> dict[str, str]:
        names = [name for name in self._view.state.study.network.attributes if name != "label"]
        return {name: f"attribute:{name}" for name in names} | {
            "Number of links": "degree",
            "Nothing": "none",
        }

    def _on_edit(self, control: Control, act: Callable[[Any], object]) -> None:
        control.param.watch(lambda event: self._showing or act(event.new), "value")

    def _restyle(self, option: str, value: str) -> None:
        """An empty value brings back the automatic one."""
        if self.chosen is not None and self.chosen < len(self.offered.keys):
            styles = getattr(self._view, option) | {self.offered.keys[self.chosen]: value}
            setattr(self._view, option, {key: text for key, text in styles.items() if text})

    def _go_inside(self) -> None:
        if self.chosen is not None:
            path = f"{self._view.inside},{self._view.clusters}:{self.chosen}".lstrip(",")
            self._view.state.select([])
            self._view.param.update(inside=path, clusters=0)

    def _back_out(self) -> None:
        path, _, last = self._view.inside.rpartition(",")
        k = last.partition(":")[0]
        self._view.param.update(inside=path, clusters=min(int(k), USUAL_COUNTS[-1]) if k.isdecimal() else 0)
