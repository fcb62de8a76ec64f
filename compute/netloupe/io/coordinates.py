"""Coordinates files: Mercator's .inf_coord, and tables of name, angle, and κ or radius."""

import math
import os
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Floats, Indices, Mask
from netloupe.core.errors import InputError
from netloupe.core.network import Network, NetworkLike, as_network
from netloupe.core.progress import Progress, reporting, stage
from netloupe.geometry.model import Embedding, checked_beta, on_circle
from netloupe.geometry.placement import refuse_mismatch, with_beta
from netloupe.io.cells import first_repeat, index_texts, spelling_keys, texts
from netloupe.io.csv_output import csv_bytes
from netloupe.io.formats.edge_list import bare_links_bytes
from netloupe.io.frames import load_table
from netloupe.io.messages import listed, naming, shown
from netloupe.io.names import spelt_as
from netloupe.io.options import ReadOptions
from netloupe.io.saving import write_file
from netloupe.io.sources import Source, Upload
from netloupe.io.tables.table import Table
from netloupe.io.values import parse_numbers, unescaped
from netloupe.structure.thinning import weighted_core

_COLUMNS = {
    "name": r"name|vertex|node|id|label",
    "κ": r"kappa|κ|hidden.?degree",
    "θ": r"theta|θ|angle|angular|phi|φ",
    "radius": r"radius|radial|rad|r|rho|ρ",
}
_PARAMETERS = {"β": "beta|β", "μ": "mu|μ|µ", "R": "radius_S1|R"}
_UNFIT = re.compile(r"""\s|^(?=[#%"']|$)""")
# Six digits round the largest angles to just over 2π.
_WIDEST_ANGLE = math.tau + 5e-3


@reporting
def read_coordinates(
    source: Source | bytes, graph: NetworkLike, *, beta: float | None = None, progress: Progress | None = None
) -> Embedding:
    """Read coordinates for a network's largest component.

    The file is an .inf_coord, or a table of name, angle θ in radians, and κ or the radius r in the
    hyperbolic disc. Without a header, the degrees tell the last two apart: hubs have a large κ and a small
    radius. A radius gives κ, scaled to the mean degree, by::

        κ ∝ exp(−r/2)

    Parameters
    ----------
    source : path, Upload or bytes
    graph : Network, or anything that `as_network` takes
    beta : float, optional
        Overrides the file's β. If neither gives one, it is inferred from the clustering.
    progress : callable, optional
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    Embedding
        With the nodes in the file's order. Unless the file gives μ for that β, μ is solved so that the
        model expects the network's number of links.

    Examples
    --------
    >>> triangle = Network.from_links([0, 1, 2], [1, 2, 0], names="abc")
    >>> read_coordinates(b"name kappa theta\\na 2 0\\nb 2 2\\nc 3 4", triangle, beta=2).kappa.tolist()
    [2.0, 2.0, 3.0]
    """
    network = as_network(graph)
    source = Upload("coordinates", source) if isinstance(source, bytes) else source
    with naming(source), stage(0, 0.3):
        table = load_table(source, ReadOptions())[0]
        columns = _named_columns(table)
        node = _nodes(table, columns["name"], network)
        inside = node >= 0
        core = weighted_core(network).subnetwork(node[inside])
        if "θ" not in columns:
            columns |= _columns_by_degree(table, inside, core.degree)
        theta = _numbers(table, columns["θ"], "θ")
        _require(table, np.abs(theta) <= _WIDEST_ANGLE, columns["θ"], "θ must be in radians, up to 2π")
        kappa = _kappa(table, columns, inside, core.mean_degree)
        stated = _stated(table.sheet.comments.values())
        beta = stated.get("β") if beta is None else beta
        beta = None if beta is None else checked_beta(beta)
    embedding = Embedding(
        network=core,
        kappa=kappa,
        theta=on_circle(np.minimum(theta[inside], np.nextafter(math.tau, 0))),
        beta=beta or 1.0,
        mu=stated.get("μ", 1.0),
        # Beside radii, R is that of the disc.
        circle_radius=stated["R"] if "R" in stated and "κ" in columns else len(node) / math.tau,
    )
    if {"μ", "β"} <= set(stated) and beta == stated["β"] and "κ" in columns:
        return embedding
    with stage(0.3, 1):
        return with_beta(embedding, beta)


@reporting
def write_coordinates(
    embedding: Embedding, path: str | os.PathLike[str], *, progress: Progress | None = None
) -> None:
    """Write coordinates in a form that `read_coordinates` reads back exactly.

    Parameters
    ----------
    embedding : Embedding
    path : path
        A table if it ends in .csv, and otherwise Mercator's .inf_coord.
    progress : callable, optional
        Called as the work goes on; raising from it stops the work.

    Examples
    --------
    >>> import netloupe as nl
    >>> write_coordinates(nl.generate_s1(50), os.devnull)
    """
    content = coordinates_table_bytes if Path(path).suffix.lower() == ".csv" else coordinates_bytes
    write_file(path, content(embedding))


@reporting
def coordinates_bytes(embedding: Embedding, *, progress: Progress | None = None) -> bytes:
    """The content of an .inf_coord file. Mercator's refine mode takes β from line 9 and μ from line 10.

    Parameters
    ----------
    embedding : Embedding
    progress : callable, optional
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    bytes

    Examples
    --------
    >>> import netloupe as nl
    >>> coordinates_bytes(nl.generate_s1(50, beta=2.5)).splitlines()[8].split()[-1]
    b'2.5'
    """
    radius = embedding.disc_radius
    rule = "# " + "=~" * 48 + "="
    header = [
        rule,
        "# Coordinates in the S1 model, written by netloupe",
        "# In names, each blank is written as _, and _ goes before a leading # % \" or '.",
        "# Where that makes two names equal, the changed one ends in ~2, ~3 and so on.",
        "# Angles are in radians.",
        "#",
        "# Parameters",
        f"#   - nb. vertices:      {embedding.network.node_count}",
        f"#   - beta:              {float(embedding.beta)!r}",
        f"#   - mu:                {float(embedding.mu)!r}",
        f"#   - radius_S1:         {float(embedding.circle_radius)!r}",
        f"#   - radius_H2:         {radius.max():.6g}",
        f"#   - kappa_min:         {embedding.kappa.min():.6g}",
        rule,
        "# Vertex Inf.Kappa Inf.Theta Inf.Hyp.Rad.",
    ]
    columns = _single_words(embedding.network.names), embedding.kappa, embedding.theta, radius
    rows = zip(*(values.tolist() for values in columns), strict=True)
    return "\n".join(
        [*header, *(f"{name} {kappa!r} {theta!r} {r:.8g}" for name, kappa, theta, r in rows), ""]
    ).encode()


@reporting
def coordinates_table_bytes(embedding: Embedding, *, progress: Progress | None = None) -> bytes:
    """Coordinates as CSV, with β, μ and the circle's radius in comments above.

    Parameters
    ----------
    embedding : Embedding
    progress : callable, optional
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    bytes

    Examples
    --------
    >>> import netloupe as nl
    >>> coordinates_table_bytes(nl.generate_s1(50, beta=2.5)).splitlines()[0]
    b'# beta: 2.5'
    """
    parameters = {"beta": embedding.beta, "mu": embedding.mu, "radius_S1": embedding.circle_radius}
    comments = "".join(f"# {name}: {float(value)!r}\n" for name, value in parameters.items())
    return csv_bytes(embedding.to_frame(), comments=comments)


@reporting
def mercator_edges_bytes(embedding: Embedding, *, progress: Progress | None = None) -> bytes:
    """The edge list that Mercator needs beside the .inf_coord file: the same nodes, by the same names.

    Parameters
    ----------
    embedding : Embedding
    progress : callable, optional
        Called as the work goes on; raising from it stops the work.

    Returns
    -------
    bytes

    Examples
    --------
    >>> import netloupe as nl
    >>> model = nl.generate_s1(50)
    >>> len(mercator_edges_bytes(model).splitlines()) == model.network.link_count
    True
    """
    return bare_links_bytes(embedding.network, _single_words(embedding.network.names))


def _single_words(names: pd.Index) -> pa.Array:
    """The names as an .inf_coord file holds them. Those that can stay as they are do."""
    typed = index_texts(names)
    words = texts([_UNFIT.sub("_", name) for name in typed.to_pylist()])
    if first_repeat(words) is None:
        return words
    spelled, changed = words.to_pylist(), np.flatnonzero(pc.not_equal(typed, words))
    taken = set(words.filter(pc.equal(typed, words)).to_pylist())
    # Sorted, so that the suffixes don't depend on the order of the nodes.
    for node in changed[pc.sort_indices(typed.take(changed))].tolist():
        word, number = spelled[node], 1
        while spelled[node] in taken:
            number += 1
            spelled[node] = f"{word}~{number}"
        taken.add(spelled[node])
    if (twice := first_repeat(words := texts(spelled))) is not None:
        raise InputError(f"Two nodes would both be written as {shown(twice)}.")
    return words


def _named_columns(table: Table) -> dict[str, int]:
    """Where the names are, and if the header says so, where θ is, and κ or the radius."""
    if table.width < 3:
        raise InputError(f"Coordinates need three columns (name, κ and θ), and this file has {table.width}.")
    table.refuse_long_rows(table.width)
    found: dict[str, int] = {}
    for role, pattern in _COLUMNS.items():
        for column, title in enumerate(table.header or ()):
            if re.search(rf"(?i)(?<![a-z])({pattern})(?![a-z])", title) and column not in found.values():
                found.setdefault(role, column)
    missing = ["θ"] * ("θ" not in found) + ["κ or a radius"] * found.keys().isdisjoint(["κ", "radius"])
    if len(missing) == 1:
        raise InputError(f"No column holds {missing[0]}. The file has {listed(map(shown, table.names))}.")
    return {"name": min({0, 1, 2} - set(found.values()), default=0)} | found


def _columns_by_degree(table: Table, inside: Mask, degree: Indices) -> dict[str, int]:
    """κ rises with the degree, a radius falls with it, and an angle does neither."""
    others = [column for column in range(table.width) if table.holds_numbers(column) and column > 0][:3]
    values = pd.DataFrame(
        {
            column: parse_numbers(table.rows.column(column), None, table.sheet.separator)[inside]
            for column in others
        }
    )
    trend = values.assign(degree=degree).corr("spearman")["degree"].drop("degree").fillna(0)
    angles = [column for column in others if values[column].abs().max() <= _WIDEST_ANGLE] or others
    if len(others) > 1 and degree.min() == degree.max():
        # Equal degrees show no trend, but κ is near the degree.
        if 0.5 <= values[others[0]].mean() / max(degree[0], 1) < 1.5:
            return {"κ": others[0], "θ": others[1]}
    elif len(others) > 1:
        angle = trend[angles].abs().idxmin()
        rest = trend.drop(angle)
        if rest.max() > 0.3 or rest.min() < -0.3:
            return {"θ": angle} | ({"κ": rest.idxmax()} if rest.max() > 0.3 else {"radius": rest.idxmin()})
    raise InputError(
        "The columns have no names, and none rises or falls with the degrees, as κ or a radius would. "
        "Say what they are in a first line: 'name kappa theta' or 'name radius theta'."
    )


def _kappa(table: Table, columns: dict[str, int], inside: Mask, mean_degree: float) -> Floats:
    if "κ" in columns:
        kappa = _numbers(table, columns["κ"], "κ")
        _require(table, (kappa > 1e-9) & (kappa < 1e12), columns["κ"], "κ must be a positive number")
        return kappa[inside]
    radius = _numbers(table, columns["radius"], "A radius")
    _require(table, (radius >= 0) & (radius < 100), columns["radius"], "A radius must be from 0 to 100")
    kappa = np.exp(-radius[inside] / 2)
    return np.asarray(kappa * mean_degree / kappa.mean())


def _numbers(table: Table, column: int, symbol: str) -> Floats:
    values = parse_numbers(table.rows.column(column), None, table.sheet.separator)
    _require(table, np.isfinite(values), column, f"{symbol} must be a number")
    return values


def _require(table: Table, holds: Mask, column: int, rule: str) -> None:
    if not holds.all():
        row = int(holds.argmin())
        cell = table.rows.column(column)[row].as_py()
        raise InputError(f"{rule}, and line {table.rows.lines[row]:,} has {shown(cell)}.")


def _nodes(table: Table, column: int, network: Network) -> Indices:
    """Each row's position in the largest component, or −1 for a node of the network outside it."""
    names = spelt_as(index_texts(network.names[:100]), unescaped(table.rows.column(column)))
    if (repeated := first_repeat(names)) is not None:
        lines = table.rows.lines[np.flatnonzero(pc.equal(names, repeated))]
        raise InputError(f"Lines {lines[0]:,} and {lines[1]:,} both place {shown(repeated)}.")
    core = network.core
    node = _positions(names, core.names)
    outside, placed = names.filter(node < 0), np.zeros(core.node_count, bool)
    placed[node[node >= 0]] = True
    strangers = outside.filter(_positions(outside, network.names) < 0)
    refuse_mismatch(core.names[~placed], pd.Index(strangers.to_pandas()))
    if (np.bincount(node[node >= 0]) > 1).any():
        twice = core.names[np.bincount(node[node >= 0]).argmax()]
        raise InputError(f"Two lines place {shown(twice)}, in different spellings.")
    return node


def _positions(names: pa.Array, known: pd.Index) -> Indices:
    """Where each name is among the known ones: as typed, as it looks, or as an .inf_coord file spells it."""
    position = np.full(len(names), -1, np.int32)
    for spell, by_looks in ((index_texts, False), (index_texts, True), (_single_words, True)):
        if len(lost := np.flatnonzero(position < 0)):
            sought, among = names.take(lost), spell(known)
            if by_looks:
                sought, among = spelling_keys(sought), spelling_keys(among)
            position[lost] = pc.index_in(sought, among).fill_null(-1)
    return position


def _stated(comments: Iterable[str]) -> dict[str, float]:
    """The parameters that the comments give, as in '#   - beta: 1.9' or '# beta=1.9 mu=0.03'."""
    text, stated = "\n".join(comments), {}
    for symbol, pattern in _PARAMETERS.items():
        if found := re.search(rf"(?<![\w.])(?i:{pattern}) *[:=][ \t,;\"]*([^\s;\"]*[^\s,;\"])", text):
            value = float(parse_numbers(texts([found[1]]), "comma" if "," in found[1] else "point")[0])
            if not 0 < value < math.inf:
                raise InputError(f"{symbol} must be a positive number, and the file gives {shown(found[1])}.")
            stated[symbol] = value
    return stated
