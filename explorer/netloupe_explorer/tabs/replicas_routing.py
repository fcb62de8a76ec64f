"""The routing section of the Replicas tab."""

from functools import partial
from typing import Any

import panel as pn
import param

from netloupe.charts.chart import Chart
from netloupe.core.errors import InputError
from netloupe.core.naming import node_labels
from netloupe.core.network import Network
from netloupe.geometry.routing.greedy import Routing
from netloupe.geometry.routing.routes import Routes
from netloupe_explorer.shell.controls import Button, Control
from netloupe_explorer.shell.finder import find_nodes
from netloupe_explorer.shell.view import View, controls, grid, stack
from netloupe_explorer.tabs.script_lines import printed

_HINT = "Type two names, or click the start and then the target. Until then, the pair is an example."


class RoutingView(View):
    """Until an end is chosen here, the route joins the two selected nodes, or else an example pair."""

    tab, key = "Replicas", "routing"

    source = param.String("", doc="The name of the node at which the route starts.")
    target = param.String("", doc="The name of the node at which it ends.")

    def layout(self) -> pn.viewable.Viewable:
        self.routes = self.chart_card(Routes.chart, hint=_HINT, height=608, lazy=True, on_pick=self._picked)
        self.success = self.chart_card(Routing.success_chart, height=300, lazy=True)
        self.stretch = self.chart_card(Routing.stretch_chart, height=300, lazy=True)
        # The ends on show, as positions in the loaded network, and the routes once they are drawn.
        self._ends: list[int | None] = [None, None]
        self._drawn: Routes | None = None
        self._request: object = None
        self._next_click = 0
        self.boxes = [Control("text", label, value="", width=210) for label in ("From", "To")]
        for side, box in enumerate(self.boxes):
            box.param.watch(partial(self._typed, side), "value")
        return stack(
            controls(*self.boxes, Button("Swap", self._swap)),
            grid(self.routes, grid(self.success, self.stretch, columns=1), columns="3fr 2fr"),
        )

    def refresh(self) -> None:
        study, ends = self.state.study, self._chosen_ends()
        found: list[Routes] = []

        def work() -> Chart:
            names = (None if end is None else study.network.names[[end]].tolist()[0] for end in ends)
            found.append(study.routes(*names))
            return found[-1].chart(scene=study.picture(layers=study.geometric_layers()))

        def drawn() -> None:
            self._drawn = routes = found[-1]
            self._show_ends(routes.network.origin[[routes.source, routes.target]].tolist())

        if self._request != (study, ends):
            self._request, self._drawn = (study, ends), None
            self._show_ends(list(ends))
        self.routes.load(work, study, ends, then=drawn)
        self.success.load(lambda: study.routing().success_chart(), study)
        self.stretch.load(lambda: study.routing().stretch_chart(), study)

    def script(self) -> list[str]:
        names = self.state.study.network.names
        ends = ", ".join(
            "None" if end is None else repr(names[[end]].tolist()[0]) for end in self._chosen_ends()
        )
        return [
            "routing = study.routing()",
            *printed("routing", Routing.success_chart, Routing.stretch_chart),
            "print(routing.to_frame())",
            f"print(study.routes({ends}).to_frame())",
        ]

    def _chosen_ends(self) -> tuple[int | None, ...]:
        names = node_labels(self.state.study.network.bare)
        ends = tuple(
            int((names == name).argmax()) if name and name in names else None
            for name in (self.source, self.target)
        )
        return self.state.selection if ends == (None, None) and len(self.state.selection) == 2 else ends

    def _label(self, side: int) -> str:
        end = self._ends[side]
        return "" if end is None else str(node_labels(self.state.study.network)[end])

    def _show_ends(self, ends: list[int | None]) -> None:
        self._ends = ends
        for side, box in enumerate(self.boxes):
            box.value = self._label(side)

    def _choose(self, ends: list[int | None]) -> None:
        """Both ends become options, so that the one that wasn't touched stays as it is shown."""
        names = node_labels(self.state.study.network.bare)
        self._show_ends(ends)
        source, target = ("" if end is None else str(names[end]) for end in ends)
        self._request = None
        self.param.update(source=source, target=target)

    def _set_end(self, side: int, node: int | None) -> None:
        self._choose([node if each == side else end for each, end in enumerate(self._ends)])

    def _typed(self, side: int, event: Any) -> None:
        if event.new == self._label(side):
            return
        try:
            node = _node_called(self.state.study.network, event.new) if event.new.strip() else None
        except InputError as error:
            self.state.notify(str(error))
            self._show_ends(self._ends)
        else:
            self._set_end(side, node)

    def _picked(self, nodes: list[int]) -> None:
        """Clicks set the start and the target in turn."""
        if self._drawn and len(nodes) == 1 and nodes[0] < self._drawn.network.node_count:
            side, self._next_click = self._next_click, 1 - self._next_click
            node = int(self._drawn.network.origin[nodes[0]])
            if node == self._ends[1 - side]:
                self._swap()
            else:
                self._set_end(side, node)

    def _swap(self) -> None:
        self._choose(self._ends[::-1])


def _node_called(network: Network, text: str) -> int:
    """The one node with this whole name or label. Anything less sure is refused, with the candidates."""
    wanted, names, labels = text.strip(), node_labels(network.bare), node_labels(network)
    exact = names == wanted
    # A label may end in a code, as in "Oslo (OSL)".
    for column in names, labels, labels.str.replace(r" \([^()]*\)$", "", regex=True):
        if not exact.any():
            exact = column.str.lower() == wanted.lower()
    if exact.sum() == 1:
        return int(exact.argmax())
    candidates = "; ".join(
        labels[node] if names[node] in labels[node] else f"“{names[node]}” for {labels[node]}"
        for node, _ in find_nodes(network, wanted)
    )
    problem = f"{exact.sum():,} nodes are" if exact.any() else "No node is"
    raise InputError(f"{problem} called “{wanted}”." + (f" Type one of: {candidates}." if candidates else ""))
