"""GML, with the liberties that real files take."""

import html
import re
from collections.abc import Iterator

from netloupe.errors import InputError
from netloupe.io.formats import GML_START
from netloupe.io.limits import check_limit
from netloupe.io.records import Records
from netloupe.progress import Progress

_GML_ENTRY = re.compile(r'\s*(?:#[^\n]*|(\])|([^\s\[\]"]+)\s*(\[|"[^"]*"|(?<=\s)[^\s\[\]"]+))')


def read_gml(text: str, progress: Progress) -> Records:
    """networkx's parser is slower, refuses repeated links, and reorders the ends of undirected ones."""
    start = GML_START.search(text)
    if start is None:
        raise InputError("The file is not GML: it has no 'graph [' section.")
    records = Records()
    for key, value in _gml_entries(text, start.end(), progress):
        if key == "node" and isinstance(value, dict):
            records.node_fields.update(records.add_node(value.pop("id", value.get("label"))), value)
        elif key == "edge" and isinstance(value, dict):
            link = records.add_link(value.pop("source", None), value.pop("target", None))
            records.link_fields.update(link, value)
        elif key == "directed":
            records.directed = value != "0"
    return records


def _gml_entries(text: str, position: int, progress: Progress) -> Iterator[tuple[str, str | dict[str, str]]]:
    """The graph's keys, each with its value or with the plain values of its list."""
    path: list[str] = []
    values: dict[str, str] = {}
    reported = position
    while entry := _GML_ENTRY.match(text, position):
        position = entry.end()
        close, key, value = entry.groups()
        if close and not path:
            return
        if close:
            key = path.pop()
            if not path:
                yield key, values
                values = {}
        elif value == "[":
            path.append(key)
            check_limit(len(path), "levels of nesting")
        elif key:
            value = html.unescape(value[1:-1]) if value[0] == '"' else value
            if len(path) == 1:
                values[key] = value
            elif not path:
                yield key, value
        if position - reported > 1 << 20:
            reported = position
            progress(position / len(text), "Reading nodes and links")
    line = text.count("\n", 0, position) + 1
    raise InputError(f"The GML is damaged or cut short after line {line:,}.")
