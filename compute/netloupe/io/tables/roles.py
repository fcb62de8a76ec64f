"""What the columns of an edge list mean: its ends, weight, time and direction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netloupe.core.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.messages import Advice, Ambiguous, ReadingError, listed, shown
from netloupe.io.names import distinct_cells
from netloupe.io.options import ReadOptions
from netloupe.io.tables.ends import arrow_column, counts_seconds, find_ends, named_pair
from netloupe.io.tables.table import Table
from netloupe.io.values import ARROW, DATE, DATE_IN_DIGITS, UNIX_TIME, counts_up, parse_numbers

# The last are Unix times in microseconds and nanoseconds.
_TIMES = rf"{DATE}|{UNIX_TIME}|{DATE_IN_DIGITS}|1\d{{15}}|1\d{{18}}"
_ROWS_JUDGED = 20_000


@dataclass
class Roles:
    """Column positions. `direction` is Gephi's Type column, or one of arrows."""

    source: int
    target: int
    weight: int | None = None
    time: int | None = None
    direction: int | None = None


def find_roles(table: Table, options: ReadOptions, *, unweighted: bool) -> Roles:
    if table.width < 2:
        raise ReadingError(
            "The file's rows have one field, and a link needs a source and a target.",
            Advice("If an unusual character separates them", ("separator",)),
        )
    roles = Roles(*find_ends(table, options))
    ends = roles.source, roles.target
    others = [column for column in range(table.width) if column not in ends]
    chosen = options.source_column is not None or options.target_column is not None
    if not (chosen or named_pair(table) or arrow_column(table) or ends == (0, 1)):
        names = listed(shown(table.names[end]) for end in ends)
        table.notes.append(f"No header names the ends. Of all pairs of columns, {names} fit best.")
    roles.time = _time_column(table, options, others)
    if options.weight is not None and not options.unweighted:
        roles.weight = table.position(options.weight, "weight")
        if roles.weight not in others:
            raise InputError("The weight can't be in the same column as the source or the target.")
        roles.time = None if roles.time == roles.weight and options.time is None else roles.time
    elif not options.unweighted and not unweighted:
        weight = _weight_column(table, ends, [column for column in others if column != roles.time])
        if weight is not None and roles.time is None and _holds_times(table, ends, weight):
            roles.time = weight
            weight = _weight_column(table, ends, [column for column in others if column != weight])
        if weight is not None:
            _ask_about_zeros(table, ends, weight, options)
        roles.weight = weight
    roles.direction = next((column for column in others if _states_direction(table, column)), None)
    return roles


def _among(columns: list[int], position: int | None) -> int | None:
    return None if position is None else columns[position]


def _time_column(table: Table, options: ReadOptions, others: list[int]) -> int | None:
    if options.time is not None:
        return table.position(options.time, "time")
    if (named := vocabulary.time_column([table.names[column] for column in others])) is not None:
        return others[named]
    if not table.header and 0 in others and counts_seconds(table):
        return 0
    unnamed = [column for column in others[:50] if not vocabulary.names_measurement(table.names[column])]
    return next((column for column in unnamed if table.all_match(column, _TIMES)), None)


def _is_stated_weight(table: Table, column: int) -> bool:
    return "weighted" in table.opening_comments or vocabulary.weight_column([table.names[column]]) == 0


def _ask_about_zeros(table: Table, ends: tuple[int, int], column: int, options: ReadOptions) -> None:
    """A weight of 0 deletes its link. Only a table of all pairs has reason to list many of those."""
    if _is_stated_weight(table, column):
        return
    convention = options.decimal, table.sheet.separator
    examples = parse_numbers(table.rows[:: len(table.rows) // _ROWS_JUDGED + 1].column(column), *convention)
    zeros, is_flag = examples == 0, np.isin(np.nan_to_num(examples), (0, 1)).all()
    if not (is_flag or (zeros.mean() > 1 / 3 and zeros.sum() >= 5)):
        return
    count, evidence = int((parse_numbers(table.rows.column(column), *convention) == 0).sum()), table.evidence
    if count in (0, len(table.rows)):
        return
    if max(ends) in evidence.columns and not evidence.repeats(*ends):
        nodes, (fewer, more) = evidence.nodes(*ends), sorted(map(evidence.distinct, ends))
        if fewer > 1 and len(table.rows) >= 0.9 * min(nodes * (nodes - 1) / 2, fewer * more):
            return
    name = shown(table.names[column])
    raise Ambiguous(
        f"{name} is 0 in {count:,} of {len(table.rows):,} rows{', and otherwise 1' * bool(is_flag)}. "
        "As a weight, it would leave those links out.",
        "weight",
        {"none": "every row is a link", table.answer_for(column): "a row with 0 is no link"},
    )


def _holds_times(table: Table, ends: tuple[int, int], column: int) -> bool:
    """Whether numbers that nothing names as weights are times. Links recur at later ones."""
    rows = table.rows[:_ROWS_JUDGED]
    if _is_stated_weight(table, column) or len(rows) < 5 or any(rows.blank(end).all() for end in ends):
        return False
    values = pd.Series(parse_numbers(rows.column(column), "point"))
    if values.isna().any() or values.nunique() < 3:
        return False
    # From each link's listing to its next.
    steps = values.groupby([distinct_cells(rows.column(end))[0] for end in ends], sort=False).diff().dropna()
    rising, recurring = values.is_monotonic_increasing, len(steps) / len(rows)
    name = shown(table.names[column])
    if rising and recurring >= 0.2 and len(rows) >= 10:
        table.notes.append(f"The numbers in {name} only rise while links recur, so they are read as times.")
        return True
    ticking = (
        (values % 1 == 0).all() and values.max() / 5 > len(rows) >= 10 and values.nunique() > 0.7 * len(rows)
    )
    if (steps > 0).sum() >= 5 and (steps >= 0).all() and not rising:
        sign = "only rise for each link"
    elif rising and (recurring > 0 or values[0] == 0 or ticking):
        sign = "only rise"
    elif values.max() == len(table.rows) - 1 and np.array_equal(np.sort(values), np.arange(len(rows))):
        sign = "count the links from 0"
    elif len(rows) >= 10 and (values % 1 == 0).all() and values.min() > max(10_000, 0.8 * values.max()):
        sign = "lie close together and far from 0"
    elif _spread_like_times(values) and _recurring_share(table, ends, steps) >= 0.2:
        sign = "are spread evenly and differ when a link recurs"
    else:
        if steps.any():
            table.notes.append(
                f"Nothing names the numbers in {name}. They are read as weights, and added when a link "
                "recurs; if they are times, set weight to none."
            )
        return False
    raise Ambiguous(
        f"The numbers in {name} {sign}, as times do.",
        "weight",
        {"none": "they are times, and links have no weight", table.answer_for(column): "they are weights"},
    )


def _spread_like_times(values: pd.Series) -> bool:
    """Counts and amounts crowd at their low end. Ratings and shares have few values or small ones."""
    low, high = values.min(), values.max()
    from_zero = low == 0 and (values % 1 == 0).all() and values.nunique() > 5
    varied = from_zero or (low >= 0 and high > 10 and values.nunique() > 10)
    return bool(len(values) >= 10 and varied and values.median() - low >= (high - low) / 4)


def _recurring_share(table: Table, ends: tuple[int, int], steps: pd.Series) -> float:
    """Of the rows, those that list a link again with another number."""
    if len(table.rows) <= _ROWS_JUDGED or max(ends) not in table.evidence.columns:
        return np.count_nonzero(steps) / min(len(table.rows), _ROWS_JUDGED)
    # Among a tenth of the rows, a tenth of the share shows.
    drawn = table.evidence.repeats(*ends) * len(table.rows) / table.evidence.count
    return max(np.count_nonzero(steps) / _ROWS_JUDGED, drawn)


def _weight_column(table: Table, ends: tuple[int, int], others: list[int]) -> int | None:
    names = table.names
    numeric = [column for column in others if table.holds_numbers(column)]
    numeric = [
        each for each in numeric if _is_stated_weight(table, each) or not table.all_match(each, _TIMES)
    ]
    if not table.header or counts_up(table.header):
        return _unnamed_weight_column(table, ends, numeric)
    for column in others:
        if vocabulary.plain(names[column]) == "weight" and not table.rows.blank(column).all():
            return column
    named = _among(numeric, vocabulary.weight_column([names[column] for column in numeric]))
    if named is not None:
        return named
    header = table.header
    possible = [
        column for column in numeric if column >= len(header) or vocabulary.could_be_weight(header[column])
    ]
    if len(possible) > 1:
        choices = listed([names[column] for column in possible], "or")
        table.notes.append(f"No column is named as the weight. The weight option can choose {choices}.")
    return possible[0] if len(possible) == 1 else None


def _unnamed_weight_column(table: Table, ends: tuple[int, int], numeric: list[int]) -> int | None:
    """The column that follows the ends, or else the only one of numbers."""
    first, last = sorted(ends)
    # Each end may have a column of its own after it, such as its layer or its id.
    following = last + 1 + (last - first == 2 and all(table.holds_numbers(end + 1) for end in ends))
    if following in numeric:
        return following
    before_ends = numeric and numeric[0] < last and table.evidence.in_whole_numbers(min(numeric[0], 2))
    return numeric[0] if len(numeric) == 1 and not before_ends else None


def _states_direction(table: Table, column: int) -> bool:
    words = {cell.lower() for cell in table.sample(column)}
    if column == arrow_column(table) or (table.all_match(column, ARROW) and not words <= {*"-–<>", "--"}):
        return True
    if vocabulary.plain(table.names[column]) == "directed" and words <= {"true", "false"}:
        return bool(words)
    return bool(words) and words <= {"directed", "undirected", "mutual"}
