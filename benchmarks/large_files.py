"""One large network in every format that is read, as programs and people save it."""

import gzip
import zipfile
from collections.abc import Callable
from functools import cached_property
from io import BytesIO
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.io import savemat

import netloupe as nl


class Files:
    """A fifth as many nodes as links, with hubs, in random order."""

    def __init__(self, links: int) -> None:
        self.random, self.nodes, self.count = np.random.default_rng(0), links // 5, links
        self.ends = (
            (self.random.random(links) ** 2 * self.nodes).astype(int),
            self.random.integers(0, self.nodes, links),
        )
        self.weights = self.random.integers(1, 1000, links) / 1000

    def links(self, line: str, first: int = 1) -> str:
        """`line` for each link, with its ends' numbers for @s and @t, its weight for @w and a date for @d."""
        columns = {"s": self.ends[0] + first, "t": self.ends[1] + first, "w": self.weights}
        if "@d" in line:
            columns["d"] = self.random.integers(10**9, 11 * 10**8, self.count).astype("datetime64[s]")
        return _filled(line, columns)

    def each_node(self, line: str) -> str:
        """With the node's number for @n, a group for @g and a fraction for @x."""
        numbers = np.arange(1, self.nodes + 1)
        return _filled(line, {"n": numbers, "g": numbers % 7, "x": self.random.random(self.nodes)})

    @cached_property
    def network(self) -> nl.Network:
        names, groups = (self.each_node(line).split() for line in ("user@n\n", "group@g\n"))
        attributes = {"group": np.array(groups, object), "score": self.random.random(self.nodes)}
        return nl.Network.from_links(
            *self.ends, self.weights, names=names, directed=True, attributes=attributes
        )

    def table(self, line: str = "user@s,user@t,@w\n") -> str:
        return "source,target,weight\n" + self.links(line)

    def node_table(self) -> str:
        return "Id,Label,group,score\n" + self.each_node("user@n,Person @n,group@g,@x\n")

    def matrix(self) -> str:
        """With ten cells to a link."""
        side = int((10 * self.count) ** 0.5)
        rows = np.where(self.random.random((side, side)) < 0.1, "1", "0").tolist()
        header = "".join(f",n{node}" for node in range(side))
        return header + "".join(f"\nn{node},{','.join(row)}" for node, row in enumerate(rows))

    def workbook(self) -> bytes:
        import openpyxl

        text = '<c r="{}@r" t="inlineStr"><is><t>user@{}</t></is></c>'
        row = f'<row r="@r">{text.format("A", "s")}{text.format("B", "t")}<c r="C@r"><v>@w</v></c></row>'
        columns = {"r": np.arange(1, self.count + 1), "s": self.ends[0], "t": self.ends[1], "w": self.weights}
        sheet = f"<worksheet><sheetData>{_filled(row, columns)}</sheetData></worksheet>"
        empty = zipfile.ZipFile(BytesIO(_saved(openpyxl.Workbook().save)))
        return _zipped({name: empty.read(name) for name in empty.namelist()} | {_SHEET: sheet})


def _filled(line: str, columns: dict[str, Any]) -> str:
    start, *fields = line.split("@")
    parts = [part for field in fields for part in (pa.array(columns[field[0]]).cast(pa.string()), field[1:])]
    return "".join(pc.binary_join_element_wise(start, *parts, "").to_pylist())


def _saved(save: Callable[[BytesIO], object]) -> bytes:
    save(content := BytesIO())
    return content.getvalue()


def _zipped(members: dict[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


_SHEET = "xl/worksheets/sheet1.xml"
FILES: dict[str, Callable[[Files], str | bytes]] = {
    "plain.csv": Files.table,
    "one-quote.csv": lambda files: files.table() + '"Smith, J.",user1,1\n',
    "all-quoted.csv": lambda files: files.table('"Smith, @s","Smith, @t",@w\n'),
    "all-quoted.txt": lambda files: files.links('"Smith @s" "Smith @t" @w\n'),
    "accents.csv": lambda files: files.table("Zoë @s,Zoë @t,@w\n"),
    "windows.csv": lambda files: files.links("Zoë @s;Zoë @t;@w\r\n").replace(".", ",").encode("cp1252"),
    "utf-16.txt": lambda files: files.links("user@s\tuser@t\t@w\r\n").encode("utf-16"),
    "gephi.csv": lambda files: "Source,Target,Type,Weight\n" + files.links("@s,@t,Undirected,@w\n"),
    "networkx.txt": lambda files: files.links("@s @t {'weight': @w}\n"),
    "timed.csv": lambda files: "source,target,time\n" + files.links("user@s,user@t,@d\n"),
    "links.csv.gz": lambda files: gzip.compress(files.table().encode(), 1),
    "tables.zip": lambda files: _zipped({"edges.csv": files.table(), "nodes.csv": files.node_table()}),
    "links.sif": lambda files: files.links("user@s pp user@t\n"),
    "lists.adjlist": lambda files: files.each_node("@n 1 2@g 3@g 4@g 5@g\n"),
    "matrix.csv": Files.matrix,
    "links.xlsx": Files.workbook,
    "links.graphml": lambda files: nl.io.network_bytes(files.network, "graphml"),
    "links.gexf": lambda files: nl.io.network_bytes(files.network, "gexf"),
    "links.gml": lambda files: "graph [\n{}{}]".format(
        files.each_node('  node [\n    id @n\n    label "user@n"\n  ]\n'),
        files.links("  edge [\n    source @s\n    target @t\n    weight @w\n  ]\n"),
    ),
    "links.net": lambda files: "*Vertices {}\n{}*Arcs\n{}".format(
        files.nodes, files.each_node('@n "Person @n"\n'), files.links("@s @t @w\n")
    ),
    "links.mtx": lambda files: "%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n{2}".format(
        files.nodes, files.count, files.links("@s @t @w\n")
    ),
    "links.json": lambda files: '{{"directed": true, "nodes": [{}], "links": [{}]}}'.format(
        files.each_node('{"group": @g, "id": "user@n"}, ')[:-2],
        files.links('{"weight": @w, "source": "user@s", "target": "user@t"}, ')[:-2],
    ),
    "links.npz": lambda files: _saved(lambda out: sparse.save_npz(out, files.network.matrix())),
    "links.mat": lambda files: _saved(lambda out: savemat(out, {"A": files.network.matrix()})),
}
