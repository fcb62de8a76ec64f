"""Numbers and text, as people type them."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Array, Floats
from netloupe.io.cells import as_mask, is_empty, matches
from netloupe.io.messages import Ambiguous
from netloupe.io.names import distinct_cells

MISSING = r"(?i)|na|n/a|n\.a\.|nan|null|none|-+|–|—|\?|\.|#[a-z/0]+[!?]?|\\n"
TICK = r"[xX✓✔]|[Tt]rue|TRUE|[Yy]es"
NO_TICK = r"[Ff]alse|FALSE|[Nn]o"
DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T].*)?"
UNIX_TIME = r"[6-9]\d{8}(\.\d+)?|1\d{9}(\d{3}|\.\d+)?"
_YEAR, _MONTH, _DAY = r"(19|20)\d\d", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
# 2024, 202401, 20240112 and 202401120930; or 12012024, which may have lost a leading 0.
DATE_IN_DIGITS = rf"({_YEAR}({_MONTH}({_DAY}(\d\d){{0,3}})?)?|([1-9]|{_DAY}){_DAY}{_YEAR})(\.0)?"
FORWARD, BACKWARD, BOTH_WAYS = r"--?>|==?>|→|--?\||>", "<--?|<==?|←|<", "<--?>|<=>|↔"
ARROW = f"{BOTH_WAYS}|{FORWARD}|{BACKWARD}|--?|–"
# Spreadsheets run a cell that starts with = + - or @, so exports put an apostrophe before it.
FORMULA = r"'*[=+\-@\t\r]"

_GAPS = " '’\u00a0\u202f"
_LOOSE_NUMBER = re.compile(r"[+\-−]?(\d([\d.,．'’\u00a0\u202f]| (?=\d{3}\b))*|[.,]\d+)([eE][+-]?\d+)?")
_MARKS = {"point": (".", ","), "comma": (",", ".")}


def is_number(cell: str) -> bool:
    """Loosely, in any convention. This judges layouts; `parse_numbers` reads values."""
    return _LOOSE_NUMBER.fullmatch(cell.strip("$€£¥% \u00a0")) is not None


def is_fraction(cell: str) -> bool:
    """A number that is not whole."""
    if not re.fullmatch(r"-?\d*[.,]\d+([eE][+-]?\d{1,2})?", cell):
        return False
    return not float(cell.replace(",", ".")).is_integer()


def counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2 and so on, or 1, 2, 3."""
    return any(all(cell == str(number) for number, cell in enumerate(cells, first)) for first in (0, 1))


def _number_pattern(convention: str) -> str:
    decimal, thousands = _MARKS[convention]
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}{_GAPS}]\d{{3}})+|\d+)"
    return rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"


def parse_numbers(cells: pa.Array, decimal: str | None = None, separator: str | None = None) -> Floats:
    """Each cell's number, or NaN. One convention for decimals and thousands holds for all cells."""
    # Among semicolons, 1.200 beside 35 may well be twelve hundred.
    if decimal == "point" or (decimal is None and separator != ";"):
        with suppress(pa.ArrowInvalid):
            return np.array(cells.cast(pa.float64()))
    codes, words = distinct_cells(cells)
    words = _normalized(words)
    scale = np.where(as_mask(pc.ends_with(words, "%")), 100, 1)
    words = _without(r"^[$€£¥] ?| ?[$€£¥%]$", words)
    return np.asarray((_numbers(decimal or _convention(words, separator), words) / scale)[codes])


def _normalized(words: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(words)).as_py():
        return words
    return pc.replace_substring(pc.utf8_normalize(words, "NFKC"), "−", "-")


def _without(pattern: str, words: pa.Array) -> pa.Array:
    """Searching is several times as fast as replacing."""
    found = pc.any(pc.match_substring_regex(words, pattern)).as_py()
    return pc.replace_substring_regex(words, pattern, "") if found else words


def _numbers(convention: str, words: pa.Array) -> Floats:
    point, thousands = _MARKS[convention]
    numbers, valid = np.full(len(words), np.nan), matches(words, _number_pattern(convention))
    plain = pc.replace_substring(_without(f"[{thousands}{_GAPS}]", words.filter(valid)), point, ".")
    numbers[valid] = pc.cast(plain, pa.float64())
    return numbers


def _convention(words: pa.Array, separator: str | None) -> str:
    by_point, by_comma = (matches(words, _number_pattern(convention)) for convention in _MARKS)
    if (by_point != by_comma).any():
        return "point" if by_point.sum() >= by_comma.sum() else "comma"
    with_comma, with_point = (by_point & as_mask(pc.match_substring(words, mark)) for mark in ",.")
    if with_comma.any() and separator == ";":
        return "comma"
    doubtful = with_comma if separator != ";" or with_point[by_point].all() else with_point
    if not doubtful.any():
        return "point"
    example = words[int(doubtful.argmax())].as_py()
    readings = {
        name: f"{example} is {float(re.sub(f'[{thousands}{_GAPS}]', '', example).replace(point, '.')):g}"
        for name, (point, thousands) in _MARKS.items()
    }
    raise Ambiguous(f"The mark in {example} may stand for decimals or for thousands.", "decimal", readings)


def typed(cells: pa.Array, decimal: str | None = None, separator: str | None = None) -> Array:
    """A column as numbers if all its values are; otherwise as text, with None for empty cells.

    Codes such as 007 stay text, and so does NA in a column of text.
    """
    missing = matches(cells, MISSING)
    present = cells.filter(~missing)
    if len(present) and matches(present, r"(?i)[^a-df-z]*\p{Nd}[^a-df-z]*").all():
        numbers = parse_numbers(present, decimal, separator)
        if not np.isnan(numbers).any() and not matches(present, r"0\d+|\d{16,}").any():
            if not missing.any() and matches(present, r"[+-]?\d{1,15}").all():
                return numbers.astype(np.int64)
            column = np.full(len(cells), np.nan)
            column[~missing] = numbers
            return column
    return as_text(cells)


def as_text(cells: pa.Array) -> Array:
    text = as_objects(unescaped(cells))
    text[is_empty(cells)] = None
    return text


def as_objects(cells: pa.Array) -> Array:
    return np.array(cells.to_numpy(zero_copy_only=False), object)


def unescaped(cells: pa.Array) -> pa.Array:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, f"^'({FORMULA})", r"\1")
