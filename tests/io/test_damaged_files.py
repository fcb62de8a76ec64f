import contextlib
import gzip
import subprocess
import sys
import zipfile
from io import BytesIO

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import netloupe as nl
from tests.io.files import read, receipt, table, workbook, zipped
from tests.io.test_edge_lists import SAME_NETWORK
from tests.io.test_formats import MATRICES, WRITERS, graph
from tests.io.test_more_formats import FILES

INTACT = [
    *SAME_NETWORK.values(),
    # Each MATLAB file starts a process, so those have a test of their own.
    *(content for name, (content, _) in MATRICES.items() if not name.startswith("mat")),
    *(write(graph(nx.DiGraph)) for write in WRITERS.values()),
    *(content for content, _ in FILES.values()),
    zipped({"edges.csv": table(), "nodes.csv": "id,label\nAnn,A\n"}),
]


@st.composite
def damaged_files(draw):
    content = draw(st.sampled_from(INTACT))
    data = bytearray(content.encode() if isinstance(content, str) else content)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        insert = draw(st.binary(max_size=2) | st.text(',;"\n\t #%-0[]{}<>*', max_size=3).map(str.encode))
        data[start : start + draw(st.sampled_from([0, len(insert), 9, len(data)]))] = insert
    return bytes(data)


@settings(max_examples=250)
@given(damaged_files())
def test_damaged_input_raises_only_our_own_error(data):
    with contextlib.suppress(nl.InputError):
        found = receipt(data)
        assert found.network.node_count == found.to_dict()["nodes"] > 0
        assert len(found.preview()) <= 5 < len(found.facts())


def test_the_files_open_when_whole_and_most_survive_one_changed_digit():
    """Without this, the test above would pass for a reader that refused everything."""
    opened, changed = 0, 0
    for content in INTACT:
        assert receipt(content).network.link_count > 0
        if isinstance(content, str) and "3" in content:
            changed += 1
            with contextlib.suppress(nl.InputError):
                opened += receipt(content.replace("3", "2", 1)).network.link_count > 0
    assert opened > 0.9 * changed > 50


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            '<!DOCTYPE g [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><graphml><node id="&b;"/></graphml>',
            "entities",
        ),
        ('<!DOCTYPE graphml SYSTEM "g.dtd"><graphml><desc>&eacute;</desc></graphml>', "undefined entity"),
        ("<graphml>" + "<node id='a'><graph>" * 5000, "nesting"),
        ("graph [ node [ " + "a [ " * 5000, "nesting"),
        ("[" * 100_000, "nesting"),
        ('{"links": [], "graph": ' + "[" * 200 + "]" * 200 + "}", "nesting"),
        ("*Vertices 9000000000\n", "20,000,000 nodes"),
        ("*Vertices 19000000\n*Edges\n1 2\n", "nodes that no link mentions"),
        ("p edge 19000000 1\ne 1 2\n", "nodes that no link mentions"),
        ("p edge 4 9\ne 1 2\n", "cut short"),
        ("dl n=90000\ndata:\n0 1\n", "cut short"),
        ("digraph { a -> ", "cut short"),
        ("%%MatrixMarket matrix array complex general\n1 1\n1 2\n", "complex"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1,5\n", "not a number: '1 2 1,5'"),
        (
            "%%MatrixMarket matrix coordinate pattern general\n9000000000 9000000000 1\n1 2\n",
            "20,000,000 nodes",
        ),
        ("%%MatrixMarket matrix coordinate pattern general\n5 5 3\n1 2\n", "declares 3 entries"),
        (gzip.compress(table().encode())[:-9], "cut short"),
        ("graph [ node [ id 1 ] edge [ source 1", "cut short"),
        ("Source,Target,Weight,Type\na,,1,Directed\nb,,2,Directed\n", "the column 'Target' is empty"),
        ("# Directed graph\n# source\tweight\na\t0.5\nb\t1.5\n", "'weight' holds values"),
        ("*Vertices 2\n*Edges\n1 3\n", "Line 3 refers to vertex '3'"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(nl.InputError, match=cause):
        read(content)


def test_a_matlab_file_that_crashes_scipy_is_refused():
    content = bytearray(MATRICES["mat"][0])
    # The type of the first variable's numbers, which SciPy uses as an index without checking it.
    content[176:180] = (30_000).to_bytes(4, "little")
    with pytest.raises(nl.InputError, match="damaged"):
        read(bytes(content))


@pytest.mark.parametrize("unit", ["nodes", "links"])
def test_limits_on_nodes_and_links(unit, monkeypatch):
    monkeypatch.setitem(nl.io.LIMITS, unit, 4)
    for content in (table(), *(write(graph(nx.Graph)) for write in WRITERS.values())):
        with pytest.raises(nl.TooLarge, match=f"4 {unit}"):
            read(content)


UNDER_A_CAP = """
import resource, sys
import psutil
from netloupe import TooLarge, io
io.read(io.Upload("warm.csv", b"a,b"))
# Still more than the cap, and quicker to reach.
io.LIMITS["bytes after decompression"] = 450_000_000
cap = psutil.Process().memory_info().data + 400_000_000
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in sys.argv[1:]:
    try:
        io.read(path)
    except TooLarge as error:
        print(error)
"""


def one_text_in_many_cells():
    with zipfile.ZipFile(BytesIO(workbook(S=[["a", "b"]]))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    rows = "".join(f'<row r="{row}"><c r="A{row}" t="s"><v>0</v></c></row>' for row in range(1, 70_000))
    members["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    members["xl/sharedStrings.xml"] = f"<sst><si><t>{'x' * 32_000}</t></si></sst>"
    return zipped(members)


@pytest.mark.skipif(sys.platform != "linux", reason="sets Linux's limit on a process's data")
def test_oversized_files_are_refused_under_a_memory_cap(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(bytes(5_000_000)) * 91)
    with (tmp_path / "hollow.csv").open("wb") as file:
        file.truncate(3_000_000_000)
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w") as archive:
        archive.writestr("edges.csv", "a,b")
        archive.filelist[0].file_size = 3_000_000_000
    with zipfile.ZipFile(BytesIO(workbook(S=[["a", "b"], ["c", "d"]]))) as book:
        far = {name: book.read(name).replace(b'r="B2"', b'r="XFD1048576"') for name in book.namelist()}
    (tmp_path / "far.xlsx").write_bytes(zipped(far))
    (tmp_path / "shared.xlsx").write_bytes(one_text_in_many_cells())
    (tmp_path / "lists.json").write_bytes(gzip.compress(b'{"links": [' + b"[1,2]," * 4_000_000, 1))
    command = [sys.executable, "-c", UNDER_A_CAP, *tmp_path.iterdir()]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert (said.count("past the limit"), said.count("Reading JSON needs")) == (5, 1)
