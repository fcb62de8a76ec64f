"""JSON in the layouts of networkx, d3, Cytoscape, graphology, Gephi Lite and the JSON Graph Format."""

import json
from collections.abc import Iterator
from typing import Any

from netloupe.errors import InputError
from netloupe.io.limits import check_limit, reading_as
from netloupe.io.records import Records
from netloupe.progress import Progress

_END_KEYS = (("source", "target"), ("from", "to"), ("src", "dst"), ("Source", "Target"))
_NOT_ATTRIBUTES = {"id", "key", "selected", "undirected", *(key for pair in _END_KEYS for key in pair)}


def read_json(text: str, progress: Progress) -> Records:
    with reading_as("JSON"):
        document = json.loads(text)
        _check_nesting(document)
        records = Records()
        nodes, links = _nodes_and_links(document, records)
        by_position = _add_nodes(records, nodes, links)
        for count, link in enumerate(links):
            _add_link(records, link, by_position)
            if count % 20_000 == 0:
                progress(count / len(links), "Reading links")
        # Half of a surrogate pair is valid JSON, but no text.
        if "\\ud" in text or "\\uD" in text:
            json.dumps(document, ensure_ascii=False).encode()
    return records


def _check_nesting(document: Any) -> None:
    level, depth = [document], 0
    while level := [child for parent in level for child in _children(parent) if type(child) in (dict, list)]:
        depth += 1
        check_limit(depth, "levels of nesting")


def _children(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _nodes_and_links(document: Any, records: Records) -> tuple[list[Any], list[Any]]:
    if isinstance(document, list):
        cytoscape = document and isinstance(document[0], dict) and "data" in document[0]
        document = {"elements": document} if cytoscape else {"links": document}
    if not isinstance(document, dict):
        raise _no_network()
    if "graphDataset" in document:
        return _gephi_lite(document["graphDataset"], records)
    if "elements" in document:
        return _cytoscape(document, records)
    if len(document.get("graphs") or ()) == 1:
        document = document["graphs"][0]
    elif "nodes" not in document and isinstance(document.get("graph"), dict):
        document = document["graph"]
    stated = document.get("directed", {"directed": True, "undirected": False}.get(_kind(document)))
    records.directed = stated if isinstance(stated, bool) else None
    nodes = document.get("nodes") or []
    if isinstance(nodes, dict):
        nodes = [{**fields, "id": name} for name, fields in nodes.items()]
    if "adjacency" in document:
        return nodes, list(_adjacent(nodes, document["adjacency"]))
    links = document.get("links", document.get("edges"))
    if not isinstance(links, list):
        raise _no_network()
    return nodes, links


def _no_network() -> InputError:
    return InputError("The JSON is not a network: it has no list of links, edges or elements.")


def _kind(graph: dict[str, Any]) -> str:
    return str((graph.get("options") or {}).get("type"))


def _adjacent(nodes: list[Any], adjacency: list[Any]) -> Iterator[dict[str, Any]]:
    for node, neighbours in zip(nodes, adjacency, strict=True):
        for neighbour in neighbours:
            yield {**neighbour, "source": node["id"], "target": neighbour["id"]}


def _gephi_lite(dataset: dict[str, Any], records: Records) -> tuple[list[Any], list[Any]]:
    graph = dataset["fullGraph"]
    records.directed = _kind(graph) != "undirected"
    node_data, link_data = dataset.get("nodeData", {}), dataset.get("edgeData", {})
    return (
        [{**node_data.get(node["key"], {}), **node} for node in graph["nodes"]],
        [{**link_data.get(link.get("key"), {}), **link} for link in graph["edges"]],
    )


def _cytoscape(document: dict[str, Any], records: Records) -> tuple[list[Any], list[Any]]:
    records.directed = bool(document.get("directed", True))
    elements = document["elements"]
    if isinstance(elements, dict):
        nodes, links = ([item["data"] for item in elements.get(kind, [])] for kind in ("nodes", "edges"))
        return nodes, links
    items = [element["data"] for element in elements]
    links = [item for item in items if "source" in item and "target" in item]
    return [item for item in items if not ("source" in item and "target" in item)], links


def _fields(item: dict[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in item.items() if name not in _NOT_ATTRIBUTES}
    for nested in ("attributes", "metadata", "data"):
        if isinstance(item.get(nested), dict):
            fields |= item[nested]
    return fields


def _ends(link: Any) -> tuple[Any, Any]:
    if isinstance(link, list) and len(link) in (2, 3):
        return link[0], link[1]
    if isinstance(link, dict):
        for source, target in _END_KEYS:
            if source in link:
                return _name(link[source]), _name(link.get(target))
    raise InputError("The JSON is not a network: its links have no source and target.")


def _name(node: Any) -> Any:
    """d3 replaces a link's ends by the nodes themselves once it has run."""
    return node.get("id", node.get("key", node.get("name"))) if isinstance(node, dict) else node


def _add_nodes(records: Records, nodes: list[Any], links: list[Any]) -> bool:
    """Returns whether links refer to nodes by their positions, as in d3's older layout."""
    for position, node in enumerate(nodes):
        name = _name(node)
        record = records.add_node(position if name is None else name)
        if isinstance(node, dict):
            records.node_fields.update(record, _fields(node))
    ends = [end for link in links for end in _ends(link)]
    positions = all(type(end) is int and 0 <= end < len(nodes) for end in ends)
    by_position = positions and not set(map(str, ends)) <= set(records.ids)
    if by_position and len(set(records.ids)) < len(nodes):
        records.ids = [str(position) for position in range(len(nodes))]
    return by_position


def _add_link(records: Records, link: Any, by_position: bool) -> None:
    source, target = _ends(link)
    if by_position:
        source, target = records.ids[source], records.ids[target]
    if isinstance(link, list):
        data = link[2] if len(link) == 3 else {}
        link = data if isinstance(data, dict) else {"weight": data}
    record = records.add_link(source, target, True if link.get("undirected") is True else None)
    records.link_fields.update(record, _fields(link))
