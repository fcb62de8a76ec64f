"""Numbers and dates, as people type them."""

import re
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.arrays import Array, Floats
from netloupe.errors import InputError
from netloupe.io.messages import Ambiguous, shown
from netloupe.io.rows import is_empty, matches

MISSING = r"(?i)|na|n/a|n\.a\.|nan|null|none|-+|–|—|\?|\.|#[a-z/0]+[!?]?"
TICK = r"[xX✓✔]|[Tt]rue|TRUE|[Yy]es"
NO_TICK = r"[Ff]alse|FALSE|[Nn]o"
# Spreadsheets run a cell that starts with = + - or @, so exports put an apostrophe before it.
FORMULA = r"'*[=+\-@\t\r]"

_GAPS = " '’\u00a0\u202f"
_MARKS = {"point": (".", ","), "comma": (",", ".")}


def is_number(cell: str) -> bool:
    """Loosely, in any convention. This judges layouts; `parse_numbers` reads values."""
    pattern = r"[+\-−]?(\d([\d.,．'’\u00a0\u202f]| (?=\d{3}\b))*|[.,]\d+)([eE][+-]?\d+)?"
    return re.fullmatch(pattern, cell.strip("$€£¥% \u00a0")) is not None


def is_fraction(cell: str) -> bool:
    """A number that is not whole."""
    if not re.fullmatch(r"-?\d*[.,]\d+([eE][+-]?\d{1,2})?", cell):
        return False
    return not float(cell.replace(",", ".")).is_integer()


def _number_pattern(convention: str) -> str:
    decimal, thousands = _MARKS[convention]
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}{_GAPS}]\d{{3}})+|\d+)"
    return rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"


def parse_numbers(cells: pa.Array, decimal: str | None = None, separator: str | None = None) -> Floats:
    """Each cell's number, or NaN. One convention for decimals and thousands holds for all cells."""
    # Among semicolons, 1.200 beside 35 may well be twelve hundred.
    if decimal == "point" or (decimal is None and separator != ";"):
        with suppress(pa.ArrowInvalid):
            return np.array(pc.cast(cells, pa.float64()))
    encoded = pc.dictionary_encode(cells)
    words = pc.replace_substring(pc.utf8_normalize(encoded.dictionary, "NFKC"), "−", "-")
    scale = np.where(matches(words, ".*%"), 100, 1)
    words = pc.replace_substring_regex(words, r"^[$€£¥] ?| ?[$€£¥%]$", "")
    decimal = decimal or _convention(words, separator)
    point, thousands = _MARKS[decimal]
    plain = pc.replace_substring(pc.replace_substring_regex(words, f"[{thousands}{_GAPS}]", ""), point, ".")
    numbers = np.full(len(words), np.nan)
    valid = matches(words, _number_pattern(decimal))
    numbers[valid] = pc.cast(plain.filter(valid), pa.float64())
    return np.asarray((numbers / scale)[encoded.indices.to_numpy()])


def _convention(words: pa.Array, separator: str | None) -> str:
    by_point, by_comma = (matches(words, _number_pattern(convention)) for convention in _MARKS)
    if (by_point != by_comma).any():
        return "point" if by_point.sum() >= by_comma.sum() else "comma"
    with_comma, with_point = (by_point & matches(words, f".*[{mark}].*") for mark in ",.")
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
    text = np.array(unescaped(cells).to_numpy(zero_copy_only=False), object)
    text[is_empty(cells)] = None
    return text


def unescaped(cells: pa.Array) -> pa.Array:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, f"^'({FORMULA})", r"\1")


def parse_times(cells: pa.Array, lines: Array, dates: str | None, decimal: str | None) -> Array:
    """Numbers as float64, or dates as datetime64 in UTC."""
    numbers = parse_numbers(cells, decimal)
    if np.isfinite(numbers).all():
        return numbers
    encoded = pc.dictionary_encode(cells)
    words = pd.Series(encoded.dictionary.to_pylist())
    if np.isfinite(numbers).mean() > 0.5:
        times, bad = numbers, ~np.isfinite(numbers)
    else:
        times = _dates(words, dates).to_numpy()[encoded.indices.to_numpy()]
        bad = np.isnat(times)
    if bad.any():
        row = int(bad.argmax())
        raise InputError(f"The time on line {lines[row]:,}, {shown(cells[row].as_py())}, is not a time.")
    return times


def _dates(words: pd.Series, order: str | None) -> pd.Series:
    parts = words.str.extract(r"^(\d{1,2})[./-](\d{1,2})[./-]\d{2}").dropna().astype(int)
    if order is None and len(parts):
        if (parts[0] > 12).any() or words.str.match(r"\d+\.\d+\.").any():
            order = "day-first"
        elif (parts[1] <= 12).all() and (parts[0] != parts[1]).any():
            example = words[(parts[0] != parts[1]).idxmax()]
            choices = {"day-first": "day, month, year", "month-first": "month, day, year"}
            raise Ambiguous(f"The date {example} may start with the day or the month.", "dates", choices)
    day_first = order == "day-first" and len(parts) > 0
    with warnings.catch_warnings(action="ignore"):
        times = pd.to_datetime(words, format="ISO8601", utc=True, errors="coerce")
        rest = times.isna() & words.str.contains(r"\d")
        times = times.astype("datetime64[us, UTC]")
        times[rest] = pd.to_datetime(
            words[rest], format="mixed", dayfirst=day_first, utc=True, errors="coerce"
        )
    # pandas swaps a day and a month that don't fit the order asked for; such a date is an error here.
    times[parts.index[parts[int(day_first)] > 12]] = pd.NaT
    return times.dt.tz_localize(None)
