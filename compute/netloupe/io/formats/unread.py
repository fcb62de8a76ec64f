"""Formats that may hold a network but are not read. Each is refused by name, with the way to convert it."""

import re
from collections.abc import Iterable
from typing import NoReturn

from netloupe.core.errors import InputError
from netloupe.io.sources import Upload

_AS_TABLE = "Export its links as a CSV table of source and target."
_IN_CYTOSCAPE = "Open it in Cytoscape, and export the network as GraphML."
_NEVER_RUN = "Loading it could run code. Load it yourself if you trust it, and "

# For each format: how its content starts, its suffixes, its name, and the way out.
_BINARY = [
    (rb"\x80[\x02-\x05]", (), "a Python pickle", _NEVER_RUN + "save the network as GraphML."),
    (rb"MATLAB 7\.3", (), "in MATLAB 7.3 format (HDF5)", "Save it again with save(name, '-v7')."),
    (rb"\x89HDF", (), "in HDF5 format", "Read the matrix with h5py, and save it with numpy.save."),
    (
        rb"RD[ABX][23]\n|[ABX]\n\0\0\0[\x02\x03]",
        (),
        "R data",
        "In R, use igraph::write_graph(g, name, 'graphml').",
    ),
    (rb"\xe2\x9b\xbe gt", (), "in graph-tool's format", "In graph-tool, use g.save('network.graphml')."),
    (rb"nkbg00", (), "in NetworKit's binary format", "In NetworKit, write it as GraphML."),
    (rb"SQLite format 3", (), "an SQLite database", _AS_TABLE),
    (rb"\$FL[23]@", (), "SPSS data", _AS_TABLE),
    (rb"ORC[\0-\x1f]|Obj\x01", (), "in ORC or Avro format", "Save the table as Parquet or CSV."),
    (rb"\0\0\x27\x0a", (), "a shapefile", "Export the ids at each line's two ends as a CSV table."),
    (rb"7z\xbc\xaf|Rar!\x1a", (), "a 7-Zip or RAR archive", "Unpack it, or pack it as a zip."),
    (
        rb"(?s)\xd0\xcf\x11\xe0.*?" + "EncryptedPackage".encode("utf-16-le"),
        (),
        "a workbook with a password",
        "Save a copy without one.",
    ),
    (rb"%PDF-", (), "a PDF document", _AS_TABLE),
    (rb"(?!)", (".##h", ".##d"), "a UCINET data set", "In UCINET, export it as a DL file."),
]
_XML = r"(?s)(?:<[?!].*?>\s*)*+<"
_TEXT = [
    (_XML + "(?i:html)|(?i:<!doctype html)", (), "a web page", "Download the data file that it links to."),
    (_XML + "gxl", (), "in GXL format", "Convert it with Graphviz's gxl2gv."),
    (_XML + "pathway", (), "a KEGG pathway (KGML)", _IN_CYTOSCAPE),
    (_XML + "sbml", (), "an SBML model", _IN_CYTOSCAPE),
    (_XML + "entrySet", (), "in PSI-MI format", _IN_CYTOSCAPE),
    (
        _XML + "osm",
        (),
        "an OpenStreetMap extract",
        "Convert it with OSMnx's graph_from_xml and save_graphml.",
    ),
    (_XML + "Dynamic(Meta)?Network", (), "in DyNetML format", "In ORA, save it as GraphML."),
    (_XML + r"rdf:RDF|@prefix |@base ", (".ttl",), "RDF", "Export its subjects and objects as a CSV table."),
    (
        r"<\?xml|<!DOCTYPE|<!--|<svg",
        (),
        "XML other than GraphML, GEXF and XGMML",
        "Export it as one of those.",
    ),
    (r"#(TYPE|VERSION|LAYERS|ACTORS) *\n", (".mpx",), "in multinet's format", "Save its #EDGES as CSV."),
    (r"(Graph\[)?\{[^{}\n]+?(->|\\\[\w+Edge\])[^{}\n]+,", (), "a Wolfram list", "Export it as GraphML."),
    (r"(#.*\n)*(H\tVN:Z:|S\t\S+\t([ACGTN]{8}|\*\s))", (".gfa",), "an assembly graph (GFA)", _AS_TABLE),
    (r"ply\nformat |OFF\n\d+ \d+ \d", (".obj",), "a mesh (PLY, OFF or OBJ)", _AS_TABLE),
    (r"(#.*\n)*@nodes\s", (".lgf",), "in LEMON's format", "Save its @arcs or @edges as a table."),
    (r"NAME ?:.*\n(.*\n){0,5}DIMENSION ?:", (), "in TSPLIB format", "Convert it with tsplib95's get_graph."),
    (r"DGS00\d", (), "a GraphStream event stream (DGS)", "In GraphStream, write the graph as GEXF."),
    (r"\(tlp\b", (), "in Tulip's format", "In Tulip, export it as GML."),
    (r"(flowchart|graph) (TD|TB|BT|LR|RL);?\n", (), "a Mermaid diagram", _AS_TABLE),
    (r"format-version: ", (), "an OBO ontology", "Convert it with obonet and networkx's write_graphml."),
    (r">>digraph6<<", (".d6",), "in digraph6 format", "Convert it with nauty's showg -e."),
    (r"\(+[^\s,()]+,[^\n]*\)[^\s(),]*;\s*$|#NEXUS", (".nwk",), "a tree in Newick or NEXUS format", _AS_TABLE),
    (r'\{\s*"type":\s*"FeatureCollection"', (), "GeoJSON", "Export the ids at each line's two ends as CSV."),
    (r"(?!)", (".rb", ".hb", ".rua", ".rsa"), "in Harwell-Boeing format", "Use its Matrix Market version."),
]
_MEMBERS = [
    (r"(.*/)?data\.pkl", "a PyTorch file", _NEVER_RUN + "save edge_index with numpy.save."),
    (r"CytoscapeSession.*", "a Cytoscape session", _IN_CYTOSCAPE),
    (r"Project_xml", "a Gephi project", "In Gephi, export the graph as GEXF."),
]


def refuse_binary(file: Upload) -> None:
    for start, suffixes, name, way_out in _BINARY:
        if re.match(start, file.data) or file.suffix in suffixes:
            _refuse(name, way_out)


def refuse_text(text: str, suffix: str) -> None:
    for start, suffixes, name, way_out in _TEXT:
        if re.match(start, text) or suffix in suffixes:
            _refuse(name, way_out)


def refuse_members(members: Iterable[str]) -> None:
    """For formats that are zip archives."""
    for member in members:
        for pattern, name, way_out in _MEMBERS:
            if re.fullmatch(pattern, member):
                _refuse(name, way_out)


def _refuse(name: str, way_out: str) -> NoReturn:
    raise InputError(f"The file is {name}, which netloupe does not read. {way_out}")
