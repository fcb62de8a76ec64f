"""A view is what the page shows of a network, in JSON's types: its tab, layer, colouring and so on."""

from collections.abc import Mapping
from typing import Any

from netloupe.core.network import Network

Options = Mapping[str, Mapping[str, Any]]

USUAL_VIEW: dict[str, Any] = {
    "tab": "Zoom",
    "layer": 0,
    "colour_by": "community",
    "selection": (),
    "options": {},
}
# These views show Compare's networks, so their options stay when another network is opened.
SHARED_VIEWS = ("compare", "collapse", "corpus", "distances", "change", "snapshots")
# No network has so many layers, above or below 0. The slider brings a layer that it lacks to the nearest.
HIGHEST_LAYER = 1000
# These options hold the user's own work, where the others only choose what to show. Each is a dict, so that
# what two browser tabs write can be merged.
WRITTEN = {"markov": ("names", "colours")}


def split_options(options: Options) -> tuple[Options, Options]:
    """The options that belong to the open network, and those that belong to the workspace."""
    own = {key: values for key, values in options.items() if key not in SHARED_VIEWS}
    return own, {key: values for key, values in options.items() if key in SHARED_VIEWS}


def written_options(options: Options) -> dict[str, dict[str, Any]]:
    written = {}
    for key, names in WRITTEN.items():
        own = options.get(key, {})
        written[key] = {name: own[name] for name in names if own.get(name) and isinstance(own[name], dict)}
    return written


def valid_options(view: Mapping[str, Any]) -> Options:
    options = view["options"] if isinstance(view.get("options"), Mapping) else {}
    return {key: own for key, own in options.items() if isinstance(own, dict)}


def upgraded(view: Mapping[str, Any], network: Network) -> Mapping[str, Any]:
    """In a project of version 1, a route joins the two selected nodes, and may run `backwards`."""
    options, ends = valid_options(view), fitting(view, network.node_count, {}).get("selection", ())
    if not (options.get("routing", {}).get("backwards") and len(ends) == 2):
        return view
    target, source = map(str, network.names[list(ends)])
    return {**view, "options": {**options, "routing": {"source": source, "target": target}}}


def fitting(view: Mapping[str, Any], node_count: int, present: Options) -> dict[str, Any]:
    """Those of a view's values that can be shown. Of the `present` options, the shared ones are defaults."""
    values: dict[str, Any] = {
        name: view[name] for name in ("tab", "colour_by") if type(view.get(name)) is str
    }
    if type(view.get("layer")) is int:
        values["layer"] = min(max(view["layer"], -HIGHEST_LAYER), HIGHEST_LAYER)
    if isinstance(view.get("selection"), list | tuple):
        nodes = {node for node in view["selection"] if type(node) is int and 0 <= node < node_count}
        values["selection"] = tuple(sorted(nodes))
    if isinstance(view.get("options"), Mapping):
        options = {**split_options(present)[1], **valid_options(view)}
        values["options"] = {key: own for key, own in options.items() if own}
    return values
