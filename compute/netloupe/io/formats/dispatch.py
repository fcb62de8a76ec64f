"""From a file's bytes to its links, through the reader for its format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from netloupe.core.errors import InputError
from netloupe.core.progress import stage
from netloupe.io import archives
from netloupe.io.arrays import frame_links
from netloupe.io.formats.columnar import COLUMNAR, read_columnar
from netloupe.io.formats.detection import binary_format, declared_encoding, text_format
from netloupe.io.formats.dimacs import read_dimacs
from netloupe.io.formats.dot import read_dot
from netloupe.io.formats.gdf import read_gdf
from netloupe.io.formats.gexf import read_gexf
from netloupe.io.formats.gml import read_gml
from netloupe.io.formats.graph6 import read_graph6
from netloupe.io.formats.graphml import read_graphml
from netloupe.io.formats.json_graphs import read_json
from netloupe.io.formats.leda import read_leda
from netloupe.io.formats.lgl import read_lgl
from netloupe.io.formats.matrix_market import read_matrix_market
from netloupe.io.formats.metis import read_metis
from netloupe.io.formats.multiline import read_multiline
from netloupe.io.formats.numpy_files import read_arrays
from netloupe.io.formats.pajek import read_pajek
from netloupe.io.formats.tgf import read_tgf
from netloupe.io.formats.ucinet import read_ucinet
from netloupe.io.formats.vna import read_vna
from netloupe.io.formats.workbooks import read_workbook, table_sheets
from netloupe.io.formats.xgmml import read_xgmml
from netloupe.io.frames import load_table
from netloupe.io.links import Links
from netloupe.io.messages import naming
from netloupe.io.node_tables import add_node_table
from netloupe.io.options import FORMATS, ReadOptions, choose_part
from netloupe.io.sources import Source, Upload, archive_members, load
from netloupe.io.tables.layout import read_sheet
from netloupe.io.tables.margins import find_table
from netloupe.io.tables.notations import as_delimited
from netloupe.io.tables.splitting import split_text
from netloupe.io.text import decode

_TEXT_READERS: dict[str, Callable[[str, ReadOptions], Links]] = {
    "dimacs": read_dimacs,
    "dl": read_ucinet,
    "dot": read_dot,
    "gdf": read_gdf,
    "gexf": read_gexf,
    "gml": read_gml,
    "graph6": read_graph6,
    "graphml": read_graphml,
    "leda": read_leda,
    "lgl": read_lgl,
    "metis": read_metis,
    "mtx": read_matrix_market,
    "multiline": read_multiline,
    "pajek": read_pajek,
    "tgf": read_tgf,
    "vna": read_vna,
    "xgmml": read_xgmml,
}
_LAYOUT_OF_SUFFIX = {".sif": "sif", ".adjlist": "lists"}


def file_links(file: Upload, options: ReadOptions, timed: bool) -> Links:
    found = binary_format(file)
    if found == "archive":
        return _archived_links(file, options, timed)
    format = options.file_format or found
    if format == "excel":
        links = _workbook_links(file, options, timed)
    elif format in ("mat", "npz"):
        links = read_arrays(file, format, options, timed)
    elif format in COLUMNAR:
        links = frame_links(read_columnar(file.data, format), options, timed)
    else:
        stated = options.encoding or declared_encoding(file.data)
        text = decode(file.data, stated)
        format = format or text_format(text.content, file.suffix)
        links = _text_links(text.content, format, file.suffix, options, timed)
        links.account.encoding = text.encoding
        links.account.guesses += [] if stated else text.guesses("encoding", file.name)
    links.account.format = FORMATS[format]
    return links


def _text_links(text: str, format: str, suffix: str, options: ReadOptions, timed: bool) -> Links:
    if format == "json":
        return read_json(text, options, timed)
    if format != "table":
        return _TEXT_READERS[format](text, options)
    text, layout = as_delimited(text) if options.separator is None else (text, None)
    layout, separator = options.layout or layout or _LAYOUT_OF_SUFFIX.get(suffix), options.separator
    if layout == "sif" and separator is None:
        separator = "\t" if "\t" in text else " "
    with stage(0, 0.5):
        sheet = split_text(text, separator, comments=options.comments)
    with stage(0.5, 1):
        return read_sheet(sheet, replace(options, layout=layout), timed=timed)


def _workbook_links(file: Upload, options: ReadOptions, timed: bool) -> Links:
    with stage(0, 0.8):
        sheets = read_workbook(file.data, comments=options.comments)
    wide = archives.data_files(table_sheets(sheets))
    part = choose_part(
        {name: name for name in sheets}, options.part, "sheets", archives.likely_networks(wide)
    )
    with stage(0.8, 1):
        links = read_sheet(sheets[part], options, timed=timed)
    links.account.part, links.account.parts = part, tuple(sheets)
    if nodes := archives.node_table_for(part, wide):
        with stage(1, 1):
            add_node_table(links, find_table(sheets[nodes], ReadOptions(), expect_header=True), options)
    return links


def _archived_links(file: Upload, options: ReadOptions, timed: bool) -> Links:
    members = archive_members(file) or {}
    names = archives.data_files(members)
    if not names:
        raise InputError("The archive holds no data file.")
    # In an archive of one file, a part can only mean a sheet or a variable of that file.
    inner = options if len(names) == 1 and options.part not in names else replace(options, part=None)
    wanted = None if inner is options else options.part
    part = choose_part({name: name for name in names}, wanted, "files", archives.likely_networks(names))
    with naming(Upload(part, b"")):
        with stage(0, 0):
            member = load(Upload(PurePosixPath(part).name, members[part]()))
        if binary_format(member) == "archive":
            raise InputError("The archive holds another archive. Unpack it first.")
        links = file_links(member, inner, timed)
    if len(names) > 1 or links.account.part is None:
        links.account.part, links.account.parts = part, tuple(names)
    if nodes := archives.node_table_for(part, names):
        with stage(1, 1):
            add_node_file(links, Upload(nodes, members[nodes]()), options)
    return links


def add_node_file(links: Links, source: Source | pd.DataFrame, options: ReadOptions) -> None:
    """Join a node table to the links. It has its own separator and header, and may have its own code page."""
    with naming(source), stage(0, 0):
        table, guesses = load_table(source, ReadOptions(node_encoding=options.node_encoding), nodes=True)
        add_node_table(links, table, options)
    links.account.guesses += guesses
