"""The Markov tab's options, and what they ask of a study."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import param

from netloupe.core.naming import leading_members
from netloupe.markov import Clusters
from netloupe.markov.modes.slow_modes import MOST_MODES
from netloupe.markov.renyi.drawing import order_name
from netloupe.study import Study
from netloupe_explorer.shell.view import View

TIMES = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500)
ORDERS = {f"q = {order_name(order)}": f"{order:g}" for order in (0.5, 1, 2, 3, 4, 5, 8, np.inf)}
GENERATORS = {"Balanced": True, "Literal": False}
SIDES = {"Outgoing": "outgoing", "Incoming": "incoming"}


@dataclass(frozen=True)
class Request:
    """The choices that decide the clusters, taken on the page's thread and used off it."""

    study: Study
    layer: int
    k: int | None
    options: dict[str, Any]
    # For each step into a cluster: the number of clusters chosen there, if any, and the cluster.
    inside: tuple[tuple[int | None, int], ...]
    names: tuple[tuple[str, str], ...]
    colours: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, study: Study, layer: int, chosen: Mapping[str, Any]) -> "Request":
        """From the tab's options, as in `state.options["markov"]`. Absent ones have their defaults.

        They may come from an address or a file, so those that their param refuses count as absent.
        """
        checked = MarkovOptions()
        for name in MarkovOptions.param.objects().keys() & chosen.keys() - {"name"}:
            with contextlib.suppress(ValueError, TypeError):
                setattr(checked, name, chosen[name])
        values = checked.param.values()
        options = {name: values[name] for name in ("side", "balanced", "direction", "weights")}
        options["count"] = min(max(values["count"], values["clusters"] + 1), MOST_MODES)
        steps = re.findall(r"(\d+):(\d+)", values["inside"])
        inside = tuple((int(k) or None, int(cluster)) for k, cluster in steps)
        styles = (
            tuple((key, text) for key, text in values[name].items() if isinstance(text, str))
            for name in ("names", "colours")
        )
        return cls(study, max(layer, 0), values["clusters"] or None, options, inside, *styles)

    def outermost(self, depth: int = 0) -> "Request":
        """The request as it was before all but the first `depth` steps inside."""
        k = self.inside[depth][0] if depth < len(self.inside) else self.k
        return replace(self, k=k, inside=self.inside[:depth])

    def shown_layer(self) -> int:
        """The slider may be past the last layer, until the layers have been counted."""
        return self.layer and min(self.layer, len(self.study.layers()) - 1)

    def arguments(self) -> dict[str, Any]:
        """For `Study.markov_clusters`. A coarse layer may have fewer nodes than the clusters asked for."""
        layer = self.shown_layer()
        k = self.k and min(self.k, self.study.markov_nodes(layer).whole.node_count)
        return (
            {"k": k, "layer": layer} | ({"inside": list(self.inside)} if self.inside else {}) | self.options
        )

    def clusters(self) -> Clusters:
        """With the user's names and colours."""
        clusters = self.study.markov_clusters(**self.arguments())
        keys = self.style_keys(clusters)
        colours = {
            at: text for at, text in _styled(self.colours, keys).items() if re.fullmatch("#[0-9a-f]{6}", text)
        }
        return clusters.renamed(self.own_names(clusters)).recoloured(colours)

    def own_names(self, clusters: Clusters) -> dict[int, str]:
        return _styled(self.names, self.style_keys(clusters))

    def style_keys(self, clusters: Clusters) -> list[str]:
        """A name or colour belongs to a cluster's leading node, so it outlasts a change in their number."""
        layer, leaders = clusters.nodes.layer, [some[0] for some in clusters.leaders(1)]
        if not layer:
            return [f"0.{len(self.inside)}.{node}" for node in clusters.nodes.members(leaders)]
        # A supernode's number changes with the scheme and the seed, so its best linked member stands for it.
        nodes = leading_members(self.study.layers(), layer, clusters.network.origin[leaders])[0][:, 0]
        return [f"{self.study.settings.scheme}{layer}.{len(self.inside)}.{node}" for node in nodes]


def keywords(values: Mapping[str, object]) -> str:
    """As arguments in a script."""
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _styled(entries: tuple[tuple[str, str], ...], keys: list[str]) -> dict[int, str]:
    values = dict(entries)
    return {cluster: values[key] for cluster, key in enumerate(keys) if values.get(key)}


class MarkovOptions(param.Parameterized):
    clusters = param.Integer(0, bounds=(0, MOST_MODES), doc="0 lets the network decide.")
    inside = param.String("", doc='Such as "0:2,4:1": cluster 2 of the automatic ones, then cluster 1 of 4.')
    names = param.Dict({}, doc="The user's names, by `Request.style_keys`.")
    colours = param.Dict({}, doc="The same for colours.")
    strip = param.String("none", doc="A key of `Study.colouring`, to draw beside the clusters.")
    balanced = param.Selector(default=True, objects=GENERATORS, label="Generator")
    side = param.Selector(default="outgoing", objects=SIDES, label="Follow links")
    count = param.Selector(default=20, objects=[10, 20, 40, 60], label="Modes")
    direction = param.Boolean(True)
    weights = param.Boolean(True)
    mode = param.Integer(1, bounds=(0, None))
    time = param.Selector(default=1, objects=list(TIMES), label="Time a")
    separation = param.Selector(
        default=0,
        objects={"All": 0} | {str(steps): steps for steps in range(1, 7)},
        label="Degrees of separation",
    )
    spread_balanced = param.Selector(default=False, objects=GENERATORS, label="Generator of M")
    orders = param.ListSelector(default=["1", "2", "3", "4"], objects=ORDERS, label="Rényi orders")
    spectra_time = param.Selector(default=1, objects=[0.1, 0.3, 1, 3, 10], label="Spectra at a")


class MarkovChoices(View, MarkovOptions):
    tab, key = "Markov", "markov"

    def _request(self) -> Request:
        return Request.of(self.state.study, self.state.layer, self.param.values())

    def _matrix_options(self) -> dict[str, Any]:
        switches = {"balanced": self.spread_balanced, "direction": self.direction, "weights": self.weights}
        return {"separation": self.separation or None} | switches

    def _spectra_options(self) -> dict[str, Any]:
        return {"time": self.spectra_time} | self._matrix_options()

    def _spread_options(self) -> dict[str, Any]:
        return {"time": self.time, "side": self.side} | self._matrix_options()
