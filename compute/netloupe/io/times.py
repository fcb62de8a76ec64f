"""The times of links, as people type them."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Array, Floats
from netloupe.core.errors import InputError
from netloupe.io.cells import as_mask
from netloupe.io.messages import Ambiguous, shown
from netloupe.io.names import distinct_cells
from netloupe.io.values import parse_numbers

_DAY_AND_MONTH = r"^(?P<first>\d{1,2})[./-](?P<second>\d{1,2})[./-]\d{2}"
# From 1989 to 2033. Steps of a simulation and seconds since a study began stay below these.
_UNIX_SECONDS = 6e8, 2e9


def parse_times(cells: pa.Array, lines: Array, dates: str | None, decimal: str | None) -> Array:
    """Dates and Unix times as datetime64, and other numbers as float64.

    Times with a zone are all put on the first one's clock, so that a day is the writer's day.
    """
    times = _in_utc(cells, lines, dates, decimal)
    if times.dtype.kind == "M" and len(times):
        with warnings.catch_warnings(action="ignore"):
            first = pd.to_datetime(cells[0].as_py(), errors="coerce")
        if first.tzinfo:
            times = times + np.timedelta64(first.utcoffset())
    return times


def _in_utc(cells: pa.Array, lines: Array, dates: str | None, decimal: str | None) -> Array:
    for zone in (None, "UTC") if len(cells) else ():
        with suppress(pa.ArrowInvalid):
            return np.array(cells.cast(pa.timestamp("us", zone)))
    times = parse_numbers(cells, decimal)
    bad = ~np.isfinite(times)
    if not bad.any():
        return _dated(times)
    if bad.mean() >= 0.5:
        codes, words = distinct_cells(cells)
        times = _dates(words, dates)[codes]
        bad = np.isnat(times)
    if bad.any():
        row = int(bad.argmax())
        raise InputError(f"The time on line {lines[row]:,}, {shown(cells[row].as_py())}, is not a time.")
    return times


def _dated(numbers: Floats) -> Array:
    """As dates, if all are like 20240301 or 2024030112, or are Unix times in seconds or a fraction of one."""
    for digits in (8, 10, 12, 14) if len(numbers) and (numbers % 1 == 0).all() else ():
        if 1900 <= numbers.min() // 10 ** (digits - 4) <= numbers.max() // 10 ** (digits - 4) < 2100:
            words = pa.array(numbers.astype(np.int64) * 10 ** (14 - digits)).cast(pa.string())
            if not np.isnat(dates := _parsed(words, "%Y%m%d%H%M%S")).any():
                return dates
    for per_second in (1, 1e3, 1e6, 1e9) if len(numbers) else ():
        if _UNIX_SECONDS[0] <= numbers.min() / per_second and numbers.max() / per_second < _UNIX_SECONDS[1]:
            return np.asarray(np.round(numbers * (1e6 / per_second)).astype("datetime64[us]"))
    return numbers


def _dates(words: pa.Array, order: str | None) -> Array:
    first, second, dotted = _opening_numbers(words).T
    if order is None and (first >= 0).any():
        if (first > 12).any() or dotted.any():
            order = "day-first"
        elif (second <= 12).all() and (first != second).any():
            example = words[int((first != second).argmax())].as_py()
            choices = {"day-first": "day, month, year", "month-first": "month, day, year"}
            raise Ambiguous(f"The date {example} may start with the day or the month.", "dates", choices)
    day_first = order == "day-first" and bool((first >= 0).any())
    times = _regular_dates(day_first, words)
    rest = np.flatnonzero(np.isnat(times) & as_mask(pc.match_substring_regex(words, r"\d")))
    times[rest] = _parsed(words.take(rest), "mixed", day_first)
    # pandas swaps a day and a month that don't fit the order asked for; such a date is an error here.
    times[(second if day_first else first) > 12] = np.datetime64("NaT", "us")
    return times


def _opening_numbers(words: pa.Array) -> Array:
    """For each date: the two numbers before its year, or −1, and whether it is written with dots."""
    numbers = [
        field.cast(pa.int8()).fill_null(-1) for field in pc.extract_regex(words, _DAY_AND_MONTH).flatten()
    ]
    return np.column_stack([*numbers, as_mask(pc.match_substring_regex(words, r"^\d+\.\d+\."))])


def _regular_dates(day_first: bool, words: pa.Array) -> Array:
    """Those in ISO 8601, or that are once their year is put first."""
    pattern = r"^(\d{1,2})[./-](\d{1,2})[./-]([12]\d{3})( \d\d?:\d\d(?::\d\d)?)?$"
    return _parsed(
        pc.replace_substring_regex(words, pattern, r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4"), "ISO8601"
    )


def _parsed(words: pa.Array, format: str, day_first: bool = False) -> Array:
    with warnings.catch_warnings(action="ignore"):
        times = pd.to_datetime(
            words.to_pylist(), format=format, dayfirst=day_first, utc=True, errors="coerce"
        )
    return np.array(times.tz_localize(None).as_unit("us"))
