"""Splitting delimited text into rows.

The text is cut into blocks of whole lines. Arrow's CSV reader takes each block whose rows have one length.
The csv module takes the others: those with titles, comments, ragged rows, or cells that span lines.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.core.progress import report
from netloupe.core.threads import map_threads
from netloupe.io.cells import TEXT, as_mask, is_empty, matches, texts
from netloupe.io.limits import check_limit
from netloupe.io.options import SEPARATORS
from netloupe.io.tables.rows import HEAD_ROWS, Rows, Sheet
from netloupe.io.values import is_number

# The first block is small, since titles and comments usually send it to the slower csv module.
_FIRST_BLOCK, _BLOCK = 1 << 12, 1 << 21
_BYTES_PER_CELL = 48
_UNIT_SEPARATOR = "\x1f"


def split_text(
    text: str, separator: str | None = None, *, comments: bool = True, first_line: int = 1
) -> Sheet:
    """Split at `separator`, or at the one that the first lines use. A space means any run of blanks."""
    markers = ("#", "%") if comments else ()
    separator = mark = separator or _find_separator(first_lines(text, markers))
    if len(separator) > 1:
        text, mark = text.replace(separator, _UNIT_SEPARATOR), _UNIT_SEPARATOR
    spans = list(_spans(text))
    counts = np.array([_count(_block(text, span), mark) for span in spans])
    lines, cells = counts.sum(axis=0).tolist()
    check_limit(lines, "lines")
    check_limit(cells, "cells")
    require_memory(_BYTES_PER_CELL * cells + 3 * len(text), task="Reading", size=lines, unit="lines")
    starts = np.cumsum([first_line, *counts[:-1, 0]]).tolist()
    numbered = zip(spans, map(range, starts, starts + counts[:, 0]), strict=True)
    parts, found = [], dict[int, str]()
    for rows, notes in map_threads(partial(_split_block, text, mark, markers), numbered):
        parts.append(rows)
        found |= notes
        report(len(parts) / len(spans), "Reading rows")
    return Sheet(Rows.joined(parts), found, separator)


def first_lines(text: str, markers: tuple[str, ...] = ("#", "%")) -> list[str]:
    """Those that are neither empty nor comments. Very long ones are cut short."""
    lines = (found[0][:5000] for found in re.finditer(r"[^\n]+", text))
    kept = (line for line in lines if line.strip() and not line.lstrip(" ").startswith(markers))
    return list(islice(kept, HEAD_ROWS))


def _spans(text: str) -> Iterator[slice]:
    """Whole lines, never cut inside quotes."""
    start = stop = quotes = 0
    while stop < len(text):
        last, stop = stop, text.find("\n", stop + (_BLOCK if stop else _FIRST_BLOCK)) + 1 or len(text)
        quotes += text.count('"', last, stop) if text.find('"', last, stop) >= 0 else 0
        if quotes % 2 == 0 and stop < len(text):
            yield slice(start, stop)
            start = stop
    yield slice(start, None)


def _block(text: str, span: slice) -> bytes:
    """Encoded when it is needed, so that the file is not held a third time."""
    block = text[span].encode()
    return block if block.endswith(b"\n") else block + b"\n"


def _count(block: bytes, mark: str) -> tuple[int, int]:
    """The block's lines, and the most cells that they can hold."""
    content = np.frombuffer(block, np.uint8)
    lines = int(np.count_nonzero(content == ord("\n")))
    return lines, lines + int(np.count_nonzero(content == mark.encode()[-1]))


def _split_block(
    text: str, mark: str, markers: tuple[str, ...], numbered: tuple[slice, range]
) -> tuple[Rows, dict[int, str]]:
    block, lines = _block(text, numbered[0]), numbered[1]
    columns = _regular_columns(block, mark) if mark.isascii() else None
    if columns is None and mark == " " and b'"' not in block:
        columns = _regular_columns(_with_single_spaces(block), mark)
    marked = [marker for marker in markers if marker.encode() in block]
    if columns is None or any(as_mask(pc.starts_with(columns[0], marker)).any() for marker in marked):
        return _ragged_rows(block.decode().split("\n")[:-1], lines.start, mark, markers)
    return Rows.of_columns(columns, np.arange(lines.start, lines.stop)), {}


def _regular_columns(block: bytes, mark: str) -> list[pa.Array] | None:
    """The trimmed columns, if each line is a row of the same length and quotes only wrap whole cells."""
    quoted, escaped = b'"' in block, rf"\x{{{ord(mark):x}}}"
    cell = rf'(?:"(?:[^"\n]|"")*"|[^"\n{escaped}]*)'
    if quoted and not matches(texts([block.decode()]), rf"(?:{cell}[{escaped}\n])*")[0]:
        return None
    # Arrow would drop a byte order mark, which here is part of a name.
    if (mark == " " and b"\t" in block) or block.startswith("\ufeff".encode()):
        return None
    first = split_line(block[: block.index(b"\n")].decode(), mark)
    names = [str(position) for position in range(len(first))]
    if not names:
        return None
    try:
        table = pa.csv.read_csv(
            pa.py_buffer(block),
            pa.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=min(len(block) + 1, 1 << 30)
            ),
            pa.csv.ParseOptions(delimiter=mark, ignore_empty_lines=False),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    columns = [column.combine_chunks() for column in table.columns]
    if mark == " " and any(is_empty(column).any() for column in columns):
        return None
    has_blanks = any(blank in block for blank in {b" ", b"\t"} - {mark.encode()})
    return (
        list(map(pc.utf8_trim_whitespace, columns))
        if quoted or has_blanks or not block.isascii()
        else columns
    )


def _with_single_spaces(block: bytes) -> bytes:
    block = block.replace(b"\t", b" ")
    while b"  " in block:
        block = block.replace(b"  ", b" ")
    return block.replace(b" \n", b"\n").replace(b"\n ", b"\n").lstrip(b" ")


def _ragged_rows(
    lines: list[str], first: int, mark: str, markers: tuple[str, ...]
) -> tuple[Rows, dict[int, str]]:
    rows, comments, position = {}, {}, 0
    while position < len(lines):
        line, used = lines[position], 1
        if line.lstrip(" \t" if mark == " " else " ").startswith(markers):
            comments[first + position] = line.strip() if mark == " " else line
        elif '"' in line:
            rows[first + position], used = _quoted_row(lines, position, first + position, mark)
        elif mark != " ":
            rows[first + position] = line.split(mark)
        else:
            rows[first + position] = line.split() if line.isascii() else split_line(line, mark)
        position += used
    return Rows.of(list(rows.values()), list(rows)), comments


def _quoted_row(lines: list[str], position: int, number: int, mark: str) -> tuple[list[str], int]:
    """The cells of the row that starts at this position, and how many lines it takes."""
    line = lines[position]
    if mark != " ":
        # Netzschleuder puts a backslash before a quote, where CSV doubles it.
        for escape in (None, "\\") if '\\"' in line else (None,):
            following = (lines[index] + "\n" for index in range(position, len(lines)))
            reader = csv.reader(
                following, delimiter=mark, escapechar=escape, skipinitialspace=True, strict=True
            )
            with suppress(csv.Error, ValueError):
                return next(reader), reader.line_num
    cells = split_line(line, mark)
    if line.count('"') % 2 and any(cell.startswith('"') and cell.count('"') % 2 for cell in cells):
        raise InputError(f"Line {number:,} opens a quote that is never closed.")
    return cells, 1


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells. A quote that does not wrap a whole cell is part of the name."""
    if separator == " ":
        found = re.findall(r'"((?:[^"]|"")*)"(?=\s|$)|(\S+)', line, re.ASCII)
    elif '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    else:
        mark = re.escape(separator)
        found = re.findall(rf'{mark}(?: *"((?:[^"]|"")*)" *(?={mark}|$)|([^{mark}]*))', separator + line)
    return [(quoted.replace('""', '"') or plain).strip() for quoted, plain in found]


def _find_separator(lines: list[str]) -> str:
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE)):
        return declared[1]
    if lines and all(re.fullmatch(r"[^:\s,;|]+(::[^:\s,;|]+)+", line.strip()) for line in lines):
        return "::"
    # What stands in quotes can't be a separator. A quoted cell may span lines.
    unquoted = re.sub(r'(?<![^,;|\s])"[^"]*"(?![^,;|\s])|"[^"\n]*"', "q", "\n".join(lines))
    lines = unquoted.split("\n") if lines else []
    agreeing, using = {}, {}
    for separator in SEPARATORS.values():
        trimmed = (line.strip(" ").rstrip(separator + "\t") for line in lines)
        widths = Counter(len(split_line(line, separator)) for line in trimmed)
        counts = [count for width, count in widths.items() if width > 1]
        agreeing[separator], using[separator] = max(counts, default=0), sum(counts)
    recent = lines[len(lines) // 2 :]
    if all(is_number(word) for line in recent for word in line.split()) and any(
        re.search(r"\d +[-\d]", line) for line in recent
    ):
        return " " if not any(re.search(r", ", line) for line in recent) else ","
    only_in_numbers = not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in recent)
    most_regular = all(agreeing[","] > agreeing[mark] for mark in "\t;|") and "," in lines[0]
    if only_in_numbers and not most_regular and 2 * max(using[mark] for mark in "\t;|") > using[","]:
        agreeing[","] = using[","] = 0
    if (
        only_in_numbers
        and using[","]
        and all(re.fullmatch(r"([^\s,]+ +){2,}-?[\d,]+", row) for row in recent)
    ):
        return " "
    best = max("\t;,|", key=lambda separator: using[separator] + agreeing[separator])
    if not using[best] and not using[" "]:
        return next((mark for mark in "\t;,|" if any(mark in line for line in lines)), " ")
    in_every_line = using[best] > 1 and all(best in line for line in lines)
    return best if in_every_line or 2 * using[best] >= using[" "] else " "
