"""What a workbook would take in memory, counted first, since calamine aborts the process if that runs out.

It allocates the whole rectangle up to the farthest cell, and copies a shared text into each cell.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from netloupe.core.memory import require_memory
from netloupe.io.limits import check_limit
from netloupe.io.sources import Upload, archive_members

_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?r=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""\st\s*=\s*["']s["'][^>]*>\s*<(?:\w+:)?v>\s*(\d{1,9})""")
_BYTES_PER_CELL = 100
# Kinds of record in .xlsb, as [MS-XLSB] numbers them.
_ROW, _FILLED_CELLS, _SHARED_CELL, _SHARED_ITEM = 0, range(2, 12), 7, 19


class Size(NamedTuple):
    """A worksheet's cells up to the farthest one, and the characters that it takes from shared texts."""

    cells: int
    characters: int


def check_sizes(sizes: list[Size]) -> None:
    cells, characters = max((size.cells for size in sizes), default=0), sum(size.characters for size in sizes)
    check_limit(cells, "cells in a worksheet")
    check_limit(characters, "characters in a workbook")
    require_memory(
        _BYTES_PER_CELL * cells + 4 * characters, task="Reading the workbook", size=cells, unit="cells"
    )


def zipped_sizes(data: bytes) -> list[Size]:
    """Of each worksheet in an .xlsx, .xlsb or .ods file."""
    members = {name.lower(): content for name, content in (archive_members(Upload("", data)) or {}).items()}
    in_xml, in_binary = (members.get(f"xl/sharedstrings.{kind}", bytes)() for kind in ("xml", "bin"))
    lengths = [len(entry) for entry in re.split(rb"<(?:\w+:)?si\b", in_xml)[1:]]
    lengths += [len(content) // 2 for kind, content in _records(in_binary) if kind == _SHARED_ITEM]
    sizes = []
    for name, content in members.items():
        if name == "content.xml":
            sizes.append(_open_document_size(content()))
        elif re.fullmatch(r"xl/worksheets/(?!binaryindex).*\.(xml|bin)", name):
            sizes.append((_xml_size if name.endswith(".xml") else _binary_size)(content(), lengths))
    return sizes


def _characters(uses: Counter[int], shared_lengths: list[int]) -> int:
    return sum(count * shared_lengths[entry] for entry, count in uses.items() if entry < len(shared_lengths))


def _xml_size(xml: bytes, shared_lengths: list[int]) -> Size:
    rows, letters = 0, set()
    for cell in _CELL.finditer(xml):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1])
    uses = Counter(int(found[1]) for found in _SHARED_TEXT.finditer(xml))
    return Size(rows * max(map(_column, letters), default=0), _characters(uses, shared_lengths))


def _open_document_size(xml: bytes) -> Size:
    """The filled cells and their characters. Each row and each cell may stand for many like it."""
    cells = characters = rows = 0
    for found in re.finditer(
        rb"(?s)<table:table-row\b([^>]*)>|<table:table-cell\b([^>]*)(?<!/)>(.*?)</table:table-cell>", xml
    ):
        repeated = re.search(rb"-repeated=.(\d+)", found[1] or found[2] or b"")
        count = int(repeated[1]) if repeated else 1
        if found[3] is None:
            rows = count
        else:
            cells, characters = cells + rows * count, characters + rows * count * len(found[3])
    return Size(cells, characters)


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:9])))


def _binary_size(data: bytes, shared_lengths: list[int]) -> Size:
    row = rows = columns = 0
    uses = Counter[int]()
    for kind, content in _records(data):
        if kind == _ROW:
            row = int.from_bytes(content[:4], "little")
        elif kind in _FILLED_CELLS:
            rows, columns = max(rows, row + 1), max(columns, int.from_bytes(content[:4], "little") + 1)
        if kind == _SHARED_CELL:
            uses[int.from_bytes(content[8:12], "little")] += 1
    return Size(rows * columns, _characters(uses, shared_lengths))


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each record of .xlsb is its kind, its length and its content."""
    position = 0
    while position < len(data):
        kind, position = _variable_number(data, position)
        length, position = _variable_number(data, position)
        yield kind, data[position : position + length]
        position += length


def _variable_number(data: bytes, position: int) -> tuple[int, int]:
    """The number and the position after it. Each byte has seven of its bits, and says if another follows."""
    number = 0
    for shift in (0, 7, 14, 21):
        number |= (data[position] & 127) << shift
        position += 1
        if data[position - 1] < 128:
            break
    return number, position
