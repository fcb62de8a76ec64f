"""Pajek networks: arcs, edges, lists and matrices, with one mode or two."""

import re
from io import StringIO
from itertools import pairwise

import numpy as np
import pyarrow as pa

from netloupe.arrays import Indices
from netloupe.errors import InputError
from netloupe.io.account import Account
from netloupe.io.links import Links, numbered, without_links
from netloupe.io.messages import shown
from netloupe.io.options import ReadOptions
from netloupe.io.rows import Rows
from netloupe.io.splitting import split_text
from netloupe.io.text import in_blocks
from netloupe.io.values import as_text, parse_numbers
from netloupe.progress import Progress


def read_pajek(text: str, options: ReadOptions, progress: Progress) -> Links:
    """networkx's parser is far slower, and reads neither two modes nor arcs together with edges."""
    marks = list(re.finditer(r"(?m)^[ \t]*\*(\w+)([^\n]*)", text))
    sections = [
        (mark[1].lower(), mark[2].split(), mark.end(), following.start() if following else len(text))
        for mark, following in pairwise([*marks, None])
        if mark
    ]
    kinds = [section[0] for section in sections]
    if "vertices" not in kinds:
        raise InputError("The file is not a Pajek network: it has no *Vertices line.")
    if kinds.count("network") > 1:
        raise InputError("The Pajek file holds several networks. Save the one you want in a file of its own.")
    first = kinds.index("vertices")
    sizes = [int(word) for word in sections[first][1][:2] if word.isdecimal()]
    sizes = sizes or [len(re.findall(r"(?m)^[ \t]*\d", text[slice(*sections[first][2:])]))]
    links = without_links(numbered(sizes[0]), Account())
    links.labelled = True
    rows_of_modes = sizes[1] if len(sizes) > 1 and sizes[1] < sizes[0] else 0
    if rows_of_modes:
        modes = np.array(["row", "column"], object)
        links.attributes["mode"] = np.repeat(modes, [rows_of_modes, sizes[0] - rows_of_modes])
    parts = []
    for position, (kind, _, start, stop) in enumerate(sections[first:]):
        if position and kind in ("vertices", "partition", "vector", "permutation", "cluster"):
            break
        if kind in ("vertices", "arcs", "edges", "arcslist", "edgeslist", "matrix"):
            rows = split_text(list(in_blocks(StringIO(text[start:stop] + "\n"))), " ", progress=progress).rows
            rows = Rows(rows.cells, rows.starts, rows.widths, rows.lines + text.count("\n", 0, start))
            if kind == "vertices":
                _label_vertices(links, rows)
            elif len(rows):
                parts.append(_pajek_links(kind, rows, sizes[0], rows_of_modes, options))
    return _joined(links, parts, options)


def _positions(cells: pa.Array, lines: Indices, count: int) -> Indices:
    numbers = parse_numbers(cells, "point")
    bad = ~((numbers >= 1) & (numbers <= count) & (numbers == np.floor(numbers)))
    if bad.any():
        row = int(bad.argmax())
        raise InputError(
            f"Line {lines[row]:,} refers to vertex {shown(cells[row].as_py())}, and the vertices are "
            f"numbered 1 to {count:,}."
        )
    return numbers.astype(np.int32) - 1


def _label_vertices(links: Links, rows: Rows) -> None:
    if len(rows):
        labels = np.full(len(links.names), None, object)
        labels[_positions(rows.column(0), rows.lines, len(labels))] = as_text(rows.column(1))
        links.attributes["label"] = labels


def _pajek_links(kind: str, rows: Rows, count: int, rows_of_modes: int, options: ReadOptions) -> Links:
    if kind == "matrix":
        sources, targets, cells = rows.filled()
        lines, targets = rows.lines[sources], targets + rows_of_modes
        if len(rows) != (rows_of_modes or count) or (rows.widths != count - rows_of_modes).any():
            raise InputError(f"The *Matrix from line {lines[0]:,} doesn't fit {count:,} vertices.")
        weights = parse_numbers(cells, options.decimal)
    elif kind.endswith("list"):
        row, _, cells = rows.filled(1)
        lines, weights = rows.lines[row], np.ones(len(row))
        sources, targets = _positions(rows.column(0), rows.lines, count)[row], _positions(cells, lines, count)
    else:
        lines = rows.lines
        sources, targets = (_positions(rows.column(end), lines, count) for end in (0, 1))
        # Drawing instructions, such as 'c Blue', may stand where the weight would.
        weights = np.nan_to_num(parse_numbers(rows.column(2), options.decimal), nan=1, posinf=np.inf)
    if not np.isfinite(weights).all():
        raise InputError(f"A weight on line {lines[np.isfinite(weights).argmin()]:,} is not a finite number.")
    directed = None if kind == "matrix" else kind.startswith("arcs")
    part = Links(
        sources=sources, targets=targets, weights=weights, lines=lines, names=None, directed=directed
    )
    if kind == "matrix":
        part.keep(weights != 0)
    return part


def _joined(links: Links, parts: list[Links], options: ReadOptions) -> Links:
    if parts:
        for name in ("sources", "targets", "weights", "lines"):
            setattr(links, name, np.concatenate([getattr(part, name) for part in parts]))
    links.account.rows, links.account.weight = len(links.sources), "the links' values"
    if options.directed is None and any(part.directed is not None for part in parts):
        links.mirror(np.concatenate([np.full(len(part.sources), part.directed is False) for part in parts]))
    return links
