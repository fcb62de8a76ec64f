"""Writing a network as CSV, a plain edge list, GraphML or GEXF."""

import gzip
import os
import re
import tempfile
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
import pandas as pd

from netloupe.arrays import Array
from netloupe.errors import InputError
from netloupe.io.edge_lists import ISOLATED
from netloupe.io.frames import csv_fields, inert
from netloupe.io.options import listed, shown
from netloupe.io.xml_graphs import CREATOR
from netloupe.memory import require_memory
from netloupe.network import Network, NetworkLike, as_network
from netloupe.progress import Progress, silent

WRITE_FORMATS = ("csv", "edges", "graphml", "gexf")
_LINES_PER_PIECE = 50_000
_SUFFIXES = {
    **{f".{name}": name for name in WRITE_FORMATS},
    ".txt": "edges",
    ".tsv": "edges",
    ".edgelist": "edges",
}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(
    graph: NetworkLike,
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    progress: Progress = silent,
) -> None:
    """Write in the format of the path's suffix: .csv, .edges, .txt, .tsv, .graphml or .gexf, and .gz.

    GraphML and GEXF hold node attributes too; `node_table` gives them for the other formats.
    """
    target = Path(path)
    name = target.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if format is None and suffix not in _SUFFIXES:
        raise InputError(f"Can't tell the format of {target.name}. End it in {listed(_SUFFIXES, 'or')}.")
    if format is None and suffix == ".tsv":
        network = as_network(graph)
        data = _joined(_edge_list(network, "\t"), network, progress)
    else:
        data = network_bytes(graph, format or _SUFFIXES[suffix], progress=progress)
    write_file(target, gzip.compress(data, 6, mtime=0) if name.endswith(".gz") else data)


def write_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file in one step, so that a failed write leaves the old one whole."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)
            return
        target = target.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".netloupe-") as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from error


def network_bytes(graph: NetworkLike, format: str = "csv", *, progress: Progress = silent) -> bytes:
    """The content of the file that `write` makes. `format` is one of `WRITE_FORMATS`."""
    network = as_network(graph)
    if format == "csv":
        return _joined(_csv(network), network, progress)
    if format == "edges":
        return _joined(_edge_list(network, None), network, progress)
    if format not in WRITE_FORMATS:
        raise InputError(f"The format must be {listed(WRITE_FORMATS, 'or')}, not {format!r}.")
    return _joined(_graphml(network) if format == "graphml" else _gexf(network), network, progress, xml=True)


def node_table(graph: NetworkLike) -> pd.DataFrame:
    """The nodes and their attributes, as Gephi and the `node_table` option of `read` take them."""
    network = as_network(graph)
    columns = {
        f"file {name}" if name.lower() == "id" else name: values
        for name, values in network.attributes.items()
    }
    return pd.DataFrame({"Id": _names(network), **columns})


def _joined(lines: Iterator[str], network: Network, progress: Progress, *, xml: bool = False) -> bytes:
    """A piece at a time, so that only the finished bytes pile up, and the work can be cancelled."""
    total = network.link_count + network.node_count
    require_memory((120 if xml else 60) * total, task="Writing the file", size=network.link_count)
    content, done = BytesIO(), 0
    while piece := list(islice(lines, _LINES_PER_PIECE)):
        progress(min(done / total, 1), "Writing")
        text = "\n".join(piece) + "\n"
        if xml and (found := _NOT_IN_XML.search(text)):
            raise InputError(
                f"A name holds the control character {found[0]!r}, which XML can't. Write CSV instead."
            )
        content.write(text.encode())
        done += len(piece)
    return content.getvalue()


def _link_pieces(network: Network, names: list[str]) -> Iterator[tuple[list[str], list[str], list[float]]]:
    """The sources' and targets' entries in `names`, and the weights, for a run of links at a time."""
    (sources, targets, weights), table = network.links(), np.array(names, object)
    for first in range(0, len(sources), _LINES_PER_PIECE):
        run = slice(first, first + _LINES_PER_PIECE)
        yield table[sources[run]].tolist(), table[targets[run]].tolist(), weights[run].tolist()


def _names(network: Network) -> Array:
    names = pd.Index([str(name) for name in network.names.tolist()], dtype=object)
    trimmed = names.str.strip()
    if not trimmed.is_unique:
        raise InputError(f"Two nodes would both be written as {shown(trimmed[trimmed.duplicated()][0])}.")
    return np.asarray(names)


def _isolated(network: Network) -> Array:
    linked = network.degree > 0
    linked[network.indices] = True
    return np.flatnonzero(~linked)


def _names_for_rows(network: Network) -> Array:
    names = _names(network)
    if not all(name.strip() for name in names):
        raise InputError("A node has an empty name, which a list of links can't hold. Write GraphML instead.")
    return names


def _csv(network: Network) -> Iterator[str]:
    """Gephi's edge table. A node without links gets a row without a target."""
    fields = csv_fields(pd.Series(_names_for_rows(network), dtype="str"))
    kind = "Directed" if network.directed else "Undirected"
    yield "Source,Target,Weight,Type" if network.weighted else "Source,Target,Type"
    for sources, targets, weights in _link_pieces(network, fields):
        columns = [sources, targets, *([list(map(repr, weights))] if network.weighted else [])]
        yield from (f"{row},{kind}" for row in map(",".join, zip(*columns, strict=True)))
    blanks = ",,," if network.weighted else ",,"
    yield from (fields[node] + blanks + kind for node in _isolated(network))


def _edge_list(network: Network, separator: str | None) -> Iterator[str]:
    """As SNAP writes it. Spaces separate the fields unless a name holds one."""
    names = _names_for_rows(network)
    if broken := [name for name in names if "\n" in name or "\r" in name]:
        raise InputError(f"The name {shown(broken[0])} spans lines, which a plain edge list can't hold.")
    # Spreadsheets open .tsv files. Elsewhere, only names that look escaped already need the apostrophe.
    safe = inert(pd.Series(names, dtype="str")).tolist()
    escaped = [new if separator or old.startswith("'") else old for old, new in zip(names, safe, strict=True)]
    separator = separator or ("\t" if any(re.search(r"\s", name) for name in names) else " ")
    special = re.compile(r"""^[#%'"{<\[*(]|[",;|\t]|\}$""")
    fields = ['"' + name.replace('"', '""') + '"' if special.search(name) else name for name in escaped]
    yield f"# {'Directed' if network.directed else 'Undirected'} graph"
    yield "# " + separator.join(("source", "target", "weight")[: 2 + network.weighted])
    yield from (ISOLATED + escaped[node] for node in _isolated(network))
    for sources, targets, weights in _link_pieces(network, fields):
        texts = [[repr(weight).removesuffix(".0") for weight in weights]] if network.weighted else []
        yield from map(separator.join, zip(sources, targets, *texts, strict=True))


def _attribute_texts(network: Network) -> Iterator[tuple[str, str, list[str | None]]]:
    """Each attribute's name, its type as GraphML and GEXF call it, and its values; None where missing."""
    for name, values in network.attributes.items():
        kind = {"b": "boolean", "i": "long", "u": "long", "f": "double"}.get(values.dtype.kind, "string")
        words = [str(value).lower() if kind == "boolean" else str(value) for value in values.tolist()]
        yield name, kind, [None if gap else word for word, gap in zip(words, pd.isna(values), strict=True)]


def _xml_links(network: Network, ids: list[str]) -> Iterator[tuple[str, str]]:
    for piece in _link_pieces(network, ids):
        for source, target, weight in zip(*piece, strict=True):
            yield f"source={source} target={target}", repr(weight)


def _graphml(network: Network) -> Iterator[str]:
    ids, attributes = [quoteattr(name) for name in _names(network)], list(_attribute_texts(network))
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    yield f"<desc>{CREATOR}</desc>"
    for key, (name, kind, _) in enumerate(attributes):
        yield f'<key id="d{key}" for="node" attr.name={quoteattr(name)} attr.type="{kind}"/>'
    if network.weighted:
        yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>'
    yield f'<graph edgedefault="{"directed" if network.directed else "undirected"}">'
    for node, name in enumerate(ids):
        data = "".join(
            f'<data key="d{key}">{quoteattr(value)[1:-1]}</data>'
            for key, (_, _, values) in enumerate(attributes)
            if (value := values[node]) is not None
        )
        yield f"<node id={name}>{data}</node>"
    for ends, weight in _xml_links(network, ids):
        yield (
            f'<edge {ends}><data key="weight">{weight}</data></edge>'
            if network.weighted
            else f"<edge {ends}/>"
        )
    yield "</graph>\n</graphml>"


def _gexf(network: Network) -> Iterator[str]:
    ids, attributes = [quoteattr(name) for name in _names(network)], list(_attribute_texts(network))
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">'
    yield f"<meta><creator>{CREATOR}</creator></meta>"
    yield f'<graph mode="static" defaultedgetype="{"directed" if network.directed else "undirected"}">'
    if attributes:
        yield '<attributes class="node" mode="static">'
        for key, (name, kind, _) in enumerate(attributes):
            yield f'<attribute id="{key}" title={quoteattr(name)} type="{kind}"/>'
        yield "</attributes>"
    yield "<nodes>"
    for node, name in enumerate(ids):
        data = "".join(
            f'<attvalue for="{key}" value={quoteattr(value)}/>'
            for key, (_, _, values) in enumerate(attributes)
            if (value := values[node]) is not None
        )
        yield f"<node id={name} label={name}>" + (data and f"<attvalues>{data}</attvalues>") + "</node>"
    yield "</nodes>\n<edges>"
    for link, (ends, weight) in enumerate(_xml_links(network, ids)):
        yield f'<edge id="{link}" {ends}' + (f' weight="{weight}"/>' if network.weighted else "/>")
    yield "</edges>\n</graph>\n</gexf>"
