"""The binary workbooks, and the sizes that are checked before they are spread out in memory."""

import struct
from pathlib import Path

import pytest

import netloupe as nl
from tests.io.files import read, receipt, undirected, upload, weights, workbook, zipped

# Written with xlwt: three links from B2 on, and a sheet of nodes.
XLS = Path(__file__).with_name("links.xls").read_bytes()


def test_an_xls_file_gives_its_links_dates_and_nodes():
    found = receipt(XLS)
    assert weights(found.network) == undirected([("Ann", "Zoë", 1.5), ("Zoë", "7", 2), ("7", "Ann", 3)])
    assert (found.account.header_line, found.network.attributes["age"][0]) == (2, 31)
    assert str(nl.io.read_timed_links(upload(XLS)).to_frame().time[0].date()) == "2024-03-02"


def test_an_xls_cell_beyond_the_last_column_is_refused():
    cell = struct.pack("<4H", 0xFD, 10, 2, 1)
    assert XLS.count(cell) == 1
    with pytest.raises(nl.InputError, match="damaged"):
        read(XLS.replace(cell, struct.pack("<4H", 0xFD, 10, 65_535, 65_535)))


@pytest.mark.parametrize("unit", ["cells in a worksheet", "characters in a workbook"])
def test_an_xls_file_is_held_to_the_limits(unit, monkeypatch):
    monkeypatch.setitem(nl.io.LIMITS, unit, 20)
    with pytest.raises(nl.TooLarge, match=unit):
        read(XLS)


def record(kind, content=b""):
    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

    return number(kind) + number(len(content)) + content


def wide(word):
    return struct.pack("<I", len(word)) + word.encode("utf-16-le")


def xlsb(words, cells):
    """Each cell is its row, its column and the position of its word."""
    rows = b"".join(
        record(0, struct.pack("<I13x", row)) + record(7, struct.pack("<3I", column, 0, word))
        for row, column, word in cells
    )
    shared = b"".join(record(19, b"\0" + wide(word)) for word in words)
    sheet = record(156, bytes(8) + wide("rId1") + wide("links"))
    return zipped(
        {
            "_rels/.rels": '<Relationships><Relationship Id="rId1" Target="xl/workbook.bin" Type="http://'
            'schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>',
            "xl/_rels/workbook.bin.rels": '<Relationships><Relationship Id="rId1" Type="http://schemas.open'
            'xmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.bin"/>'
            "</Relationships>",
            "xl/workbook.bin": sheet + record(144) + record(132),
            "xl/sharedStrings.bin": record(159, struct.pack("<2I", len(cells), len(words))) + shared,
            "xl/worksheets/sheet1.bin": record(148, bytes(16)) + record(145) + rows + record(146),
        }
    )


def test_an_xlsb_file_is_read():
    cells = [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 2)]
    assert weights(read(xlsb("abc", cells))) == undirected(["ab", "bc"])


def test_an_xlsb_file_is_measured_before_it_is_read(monkeypatch):
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(nl.TooLarge, match="cells in a worksheet"):
        read(xlsb("a", [(0, 0, 0), (1_000_000, 16_000, 0)]))
    with pytest.raises(nl.TooLarge, match="characters in a workbook"):
        read(xlsb(["x" * 1_000_000], [(row, 0, 0) for row in range(2001)]))


def test_a_node_table_may_follow_a_title_sheet():
    nodes = upload(workbook(About=[["Exported today"]], People=[["id", "age"], ["a", 31], ["b", 42]]))
    assert read("a,b\n", node_table=nodes).attributes["age"].tolist() == [31, 42]


def test_a_workbook_with_a_password_is_refused_by_name():
    with pytest.raises(nl.InputError, match="password"):
        read(
            XLS.replace(
                *(name.ljust(16, "\0").encode("utf-16-le") for name in ("Workbook", "EncryptedPackage"))
            )
        )
