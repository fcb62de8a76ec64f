"""The links of an edge list."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.arrays import Array, Indices
from netloupe.core.errors import InputError
from netloupe.core.progress import report
from netloupe.io.account import Account
from netloupe.io.cells import as_mask, is_among, is_empty, matches, texts
from netloupe.io.links import Links, set_weights
from netloupe.io.messages import Advice, Ambiguous, shown
from netloupe.io.modes import ROWS_AND_COLUMNS, end_names, separate_modes
from netloupe.io.names import (
    WHOLE_AS_FLOAT,
    distinct_cells,
    in_numeric_order,
    index_names,
    merge_spellings,
    number_ends,
    renumbered,
    without_points,
)
from netloupe.io.options import ReadOptions
from netloupe.io.tables import doubts
from netloupe.io.tables.ends import arrow_column
from netloupe.io.tables.roles import Roles, find_roles
from netloupe.io.tables.rows import HEAD_ROWS
from netloupe.io.tables.table import Table
from netloupe.io.tables.two_modes import has_two_modes
from netloupe.io.times import parse_times
from netloupe.io.values import BACKWARD, BOTH_WAYS, is_number, parse_numbers, unescaped

ISOLATED = "# Isolated node: "
_SAVED_BY_NUMPY = r"\d\.\d{18}e\+(0\d|1[0-4])"


@dataclass(frozen=True)
class Declarations:
    """What SNAP's and KONECT's opening comments say."""

    directed: bool | None
    two_mode: bool
    unweighted: bool


def declarations(table: Table) -> Declarations:
    opening = table.opening_comments
    if konect := re.search(r"^\s*% *(sym|asym|bip)\b[ \t]*(\w*)", opening, re.MULTILINE):
        return Declarations(konect[1] == "asym", konect[1] == "bip", konect[2] == "unweighted")
    snap = re.search(r"^\s*[#%]+ *(un)?directed\b", opening, re.MULTILINE)
    return Declarations(not snap[1] if snap else table.directed, False, False)


def read_edge_list(table: Table, options: ReadOptions, account: Account, *, timed: bool) -> Links:
    declared = declarations(table)
    _admit_trailing_numbers(table)
    roles = find_roles(table, options, unweighted=declared.unweighted)
    # Names rarely hold tabs, so further fields after a tab are tags, not the rest of a name.
    if table.header:
        table.refuse_long_rows(table.width)
    elif table.sheet.separator != "\t":
        table.refuse_long_rows(
            table.width, Advice("If each row is a node and its neighbours", ("layout",), "lists")
        )
    account.columns = tuple(table.names)
    role_of = {column: role for role, column in vars(roles).items()}
    account.roles = tuple(role_of.get(column, "ignored") for column in range(table.width))
    report(0, "Numbering nodes")
    # A file whose comments state its direction was written by a program, which spells each name one way.
    ends, names = _ends(table, roles, exact=declared.directed is not None)
    report(0.7, "Reading links")
    links = Links(
        sources=ends[:, 0],
        targets=ends[:, 1],
        names=names,
        directed=declared.directed,
        lines=table.rows.lines,
        account=account,
    )
    may_have_header = table.header is None and table.sheet.header is None and options.header is None
    has_arrows = roles.direction is not None and roles.direction == arrow_column(table)
    if may_have_header and declared.directed is None and options.layout != "transposed" and not has_arrows:
        doubts.check_first_link(table, links)
    if declared.two_mode and options.modes != "one":
        separate_modes(links, ROWS_AND_COLUMNS)
    elif (options.modes or not has_arrows) and has_two_modes(
        table, links, (roles.source, roles.target), options
    ):
        separate_modes(links, end_names(account))
    if timed:
        links.times = _times(table, roles, options)
    _weigh_and_direct(links, table, roles, options)
    return links


def _weigh_and_direct(links: Links, table: Table, roles: Roles, options: ReadOptions) -> None:
    rows = table.rows
    if roles.weight is not None:
        links.account.weight = table.names[roles.weight]
        cells = rows.column(roles.weight)
        set_weights(links, parse_numbers(cells, options.decimal, table.sheet.separator), cells, options)
    if roles.direction is None or not len(links.sources):
        return
    kind, kinds = distinct_cells(rows.column(roles.direction))
    kind = kind[np.isin(rows.lines, np.asarray(links.lines))]
    if (back := matches(kinds, BACKWARD)[kind]).any():
        ends = links.sources, links.targets
        links.sources, links.targets = np.where(back, ends[::-1], ends)
    if options.directed is None:
        undirected = matches(kinds, f"(?i)undirected|mutual|false|{BOTH_WAYS}|--?|–")
        # A row that leaves its type empty has that of the others.
        undirected |= is_empty(kinds) & undirected[~is_empty(kinds)].all()
        links.mirror(undirected[kind])


def _admit_trailing_numbers(table: Table) -> None:
    """Some rows may have a number that others lack. Further words are the rest of a name that was split."""
    if table.header and table.sheet.separator == " ":
        width = len(table.header)
        if not all(is_number(cell) for row in table.head for cell in row[width:]):
            table.refuse_long_rows(width)
    longer = table.rows[np.flatnonzero(table.rows.widths > table.width)]
    _, columns, cells = longer.filled(table.width)
    if table.header is None and table.width > 1 and len(cells) and columns.max() < 4:
        regular = all(is_number(cell) for row in longer.head() for cell in row[2:])
        if regular and not np.isnan(parse_numbers(cells, "point")).any():
            table.least_width = int(columns.max()) + 1
            table.replace_rows(table.rows)
            table.samples[2] = longer.column(2)[:HEAD_ROWS].to_pylist()


def _ends(table: Table, roles: Roles, *, exact: bool) -> tuple[Indices, pa.Array]:
    """A row of source and target for each link, and the names. Other rows leave the table."""
    comments, ends = table.sheet.comments.values(), (roles.source, roles.target)
    lone = [text.removeprefix(ISOLATED).strip() for text in comments if text.startswith(ISOLATED)]
    lone += table.nodes
    columns = [table.rows.column(end) for end in ends]
    count = len(table.rows)
    _skip_repeated_headers(table, columns[0], roles.source)
    if any(is_empty(column).any() for column in columns):
        lone += _take_half_rows(table, roles)
    codes, names = number_ends(*(columns if len(table.rows) == count else map(table.rows.column, ends)))
    if lone:
        names = index_names(names, texts(lone), exact=True)[1]
    if not exact:
        codes, names = doubts.with_names_restored(table, *merge_spellings(codes, names), ends)
        if _has_ids_as_floats(table, ends, names):
            whole = without_points(names)
            codes, names = renumbered(codes, whole, whole)
        codes, names = _without_gaps(table, codes, names)
    if (plain := unescaped(names)) is not names:
        codes, names = renumbered(codes, plain, plain)
    return in_numeric_order(codes, names)


def _skip_repeated_headers(table: Table, sources: pa.Array, column: int) -> None:
    """Files that were joined end to end have their header several times."""
    header = table.header or []
    if (
        column < len(header)
        and table.header_line not in (None, *table.sheet.comments)
        and not is_number(header[column])
    ):
        again = np.flatnonzero(as_mask(pc.equal(sources, header[column]))).tolist()
        table.skip([row for row in again if table.rows.row(row) == header], "repeated header")


def _has_ids_as_floats(table: Table, ends: tuple[int, int], names: pa.Array) -> bool:
    """One end has 12 where the other has 12.0, or both have NumPy's 1.200…e+01."""
    mixed = any(
        table.all_match(a, r"\d+") and table.all_match(b, WHOLE_AS_FLOAT) for a, b in (ends, ends[::-1])
    )
    by_numpy = table.all_match(ends[0], _SAVED_BY_NUMPY) and matches(names, _SAVED_BY_NUMPY).all()
    return bool((mixed and len(table.head) > 2) or by_numpy)


def _without_gaps(table: Table, codes: Indices, names: pa.Array) -> tuple[Indices, pa.Array]:
    """Among numbers, R's NA and NumPy's nan are missing ends. Among words, they may be names."""
    gaps = is_among(names, texts(["NA", "NaN", "nan"]))
    if not gaps.any():
        return codes, names
    half, others = gaps[codes[:, 0]] | gaps[codes[:, 1]], names.filter(~gaps)
    if len(others) < 4 or not matches(others, r"0|[1-9]\d*").all():
        mark = shown(names[gaps.argmax()].as_py())
        table.notes.append(
            f"{mark} is read as a node's name, not as a gap. Rows that have it: {half.sum():,}."
        )
        return codes, names
    table.skip(half, "no source or no target")
    return (np.cumsum(~gaps, dtype=np.int32) - 1)[codes[~half]], others


def _take_half_rows(table: Table, roles: Roles) -> list[str]:
    """Drop the rows without both ends, and return the nodes that they declare."""
    rows = table.rows
    no_source, no_target = rows.blank(roles.source), rows.blank(roles.target)
    weighed = np.zeros(len(rows), bool) if roles.weight is None else ~rows.blank(roles.weight)
    if no_source.all() or (no_target.all() and (roles.direction is None or weighed.any())):
        column = table.names[roles.source if no_source.all() else roles.target]
        raise InputError(f"The file has no links: the column {shown(column)} is empty.")
    if table.header is None and 2 * np.count_nonzero(rows.widths == 1) > len(rows):
        raise InputError("Most of the file's rows have one field, and a link needs two.")
    # A node is declared by a row without a weight that has the table's separators, or is a single word.
    sources = rows.column(roles.source)
    alone = no_target & ~no_source & ~weighed & ((rows.widths > 1) | matches(sources, r"[^\s,;|]+"))
    table.skipped["no source or no target"] = rows.lines[(no_source | no_target) & ~alone]
    if alone.any():
        table.notes.append(f"Rows that name a node without a link: {alone.sum():,}.")
    table.keep(~(no_source | no_target))
    return list(sources.filter(alone).to_pylist())


def _times(table: Table, roles: Roles, options: ReadOptions) -> Array:
    if roles.time is None:
        names = table.names
        others = [name for column, name in enumerate(names) if column not in (roles.source, roles.target)]
        if not others:
            raise InputError("The file has no time column: it has only a source and a target.")
        raise Ambiguous("Which column holds the time of each link?", "time", {name: name for name in others})
    return parse_times(table.rows.column(roles.time), table.rows.lines, options.dates, options.decimal)
