"""Rows that hold several links: adjacency lists, SIF, and surveys."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.account import Account
from netloupe.io.cells import is_among, matches, texts
from netloupe.io.links import Links
from netloupe.io.messages import Ambiguous, listed, shown
from netloupe.io.names import in_numeric_order, index_names, without_points
from netloupe.io.options import ReadOptions
from netloupe.io.tables.table import Table
from netloupe.io.values import MISSING, is_number

_ARROWS = {"->", "-->", "→", "=>"}
_NOBODY = MISSING + r"|0|-\d+|9{2,4}"
_FIRST_TWO = "two columns are the link, and the rest are something else"


class Survey(NamedTuple):
    """The column of those who name, the columns of those named, and whether that is beyond doubt."""

    respondent: int
    nominees: list[int]
    certain: bool


def read_lists(table: Table, account: Account, *, first_target: int) -> Links:
    """Rows of a node and then its neighbours. SIF has the kind of interaction in between."""
    rows = table.rows
    if first_target == 2 and (halves := ~rows.blank(0) & ~rows.blank(1) & rows.blank(2)).any():
        raise InputError(
            f"Line {rows.lines[halves.argmax()]:,} has an interaction but no target, so it is not SIF."
        )
    links = _listed_links(table, account, 0, range(first_target, int(rows.widths.max())))
    links.directed = (first_target == 2 and set(table.sample(1)) <= _ARROWS) or None
    return links


def read_survey(table: Table, options: ReadOptions, account: Account) -> Links:
    respondent, nominees, _ = find_survey(table) or Survey(0, list(range(table.width)), False)
    if options.source_column is not None:
        respondent = table.position(options.source_column, "source_column")
    nominees = [each for each in nominees if each != respondent]
    return _listed_links(
        table, account, respondent, _with_sparse_columns(table, respondent, nominees), gaps=True
    )


def _with_sparse_columns(table: Table, respondent: int, nominees: list[int]) -> list[int]:
    """Few people name many others, so the last columns hold too little to be judged on their own."""
    _, column, cells = table.rows.filled()
    cells = without_points(cells)
    known = cells.filter(np.isin(column, [respondent, *nominees]))
    strange = np.bincount(column, ~is_among(cells, known) & ~matches(cells, _NOBODY))
    filled = np.bincount(column, ~matches(cells, _NOBODY))
    for following in range(max(nominees, default=respondent) + 1, len(filled)):
        if 2 * strange[following] > filled[following] or filled[following] > filled[following - 1]:
            break
        nominees = [*nominees, following]
    return nominees


def _listed_links(
    table: Table, account: Account, source: int, targets: Sequence[int], gaps: bool = False
) -> Links:
    """With `gaps`, a mark such as NA, 0 or -9 means that nobody was named, unless it has a row."""
    table.skip(table.rows.blank(source), "no source or no target")
    rows, nodes = table.rows, table.rows.column(source)
    row, column, cells = rows.filled()
    kept = np.isin(column, targets)
    if gaps:
        blanks = kept & matches(cells, _NOBODY) & ~is_among(cells, nodes)
        kept &= ~blanks
        if blanks.any():
            table.notes.append(
                f"Cells that name nobody, such as {shown(cells[blanks.argmax()])}: {blanks.sum():,}."
            )
    row, cells = row[kept], cells.filter(kept)
    if gaps and matches(nodes, r"\d+").all():
        cells = without_points(cells)
    alternating = np.arange(2 * len(row)).reshape(2, -1).T.ravel()
    (ends, _), names = index_names(pa.concat_arrays([nodes.take(row), cells]).take(alternating), nodes)
    ends, names = in_numeric_order(ends, names)
    account.columns = tuple(table.names)
    account.roles = tuple(
        "source" if each == source else "target" if each in targets else "ignored"
        for each in range(table.width)
    )
    return Links(sources=ends[::2], targets=ends[1::2], names=names, lines=rows.lines[row], account=account)


def looks_like_lists(table: Table) -> bool:
    """Rows of several lengths, each for another node, whose neighbours mostly have rows of their own."""
    lengths = {len(row) for row in table.head}
    if len(lengths) < 2 or max(lengths) <= max(2, len(table.header or ())):
        return False
    nodes = table.rows.column(0)
    if len(pc.unique(nodes)) < len(nodes):
        return False
    neighbours = texts([cell for row in table.head for cell in row[1:]])
    if len(lengths) > 2 and is_among(neighbours, nodes).mean() > 0.6:
        return True
    further = [cell for row in table.head for cell in row[2:]]
    if is_among(texts(further), pa.concat_arrays([nodes, table.rows.column(1)])).mean() < 0.5:
        return False
    if not any(map(is_number, further)) and len(further) > 1:
        return True
    raise Ambiguous(
        "The rows differ in length, and the fields after the second are nodes' names too.",
        "layout",
        {"lists": "a node, then its neighbours", "links": _FIRST_TWO},
    )


def looks_like_sif(table: Table) -> bool:
    """Three columns, with an arrow or a few kinds of interaction in the middle one."""
    if table.header or table.width != 3:
        return False
    sources, kinds, targets = (set(table.sample(column)) for column in range(3))
    if kinds <= _ARROWS | {"-", "--", "<->", "–"}:
        return bool(kinds)
    few_kinds = 2 * len(kinds) <= len(targets) and not any(map(is_number, table.sample(2)[:5]))
    return few_kinds and kinds.isdisjoint(sources) and not sources.isdisjoint(targets)


def looks_like_survey(table: Table) -> bool:
    survey = find_survey(table)
    if survey is None or survey.certain:
        return survey is not None
    nominees = listed([shown(table.names[column]) for column in survey.nominees], limit=4)
    raise Ambiguous(
        f"Several columns hold nodes: {nominees}.",
        "layout",
        {"survey": f"link {table.names[survey.respondent]} to each of them", "links": _FIRST_TWO},
    )


def find_survey(table: Table) -> Survey | None:
    """Two or more columns that name the same nodes as an earlier one."""
    if table.width < 3 or vocabulary.named_ends(table.header or ()):
        return None
    series = vocabulary.numbered_series((table.header or [])[: len(table.evidence.columns)])
    numbered = len(series) > 1 and (series[0] > 0 or 2 < len(series) < len(table.evidence.columns))
    return (_numbered_survey(table, series) if numbered else _survey_in_words(table)) or _survey_of_ids(table)


def _numbered_survey(table: Table, series: list[int]) -> Survey | None:
    evidence = table.evidence
    named = set.union(*(evidence.values[column] for column in series))
    others = range(series[0]) or [column for column in evidence.columns if column not in series]
    respondent = max(others, key=lambda column: (len(evidence.found_in([column], named)), column))
    known = len(evidence.found_in([respondent], named)) / max(
        min(len(named), evidence.distinct(respondent)), 1
    )
    stated = vocabulary.names_nominee(table.names[series[0]])
    if evidence.in_words(series[0]):
        plausible = len(series) > 2 or stated
        if known > 0.3 and (plausible or evidence.is_unique(respondent)):
            return Survey(respondent, series, True)
        recurring = len(named) > 3 and evidence.containment(*series[:2]) > 0.2
        return Survey(others[0], series, False) if plausible and recurring else None
    if not evidence.in_whole_numbers(series[0]) or known < 0.7 or not evidence.is_unique(respondent):
        return None
    # Scores from 1 to 5 are ids too, but only a few of them.
    varied = len(named) > 0.4 * len(evidence.cells[0]) and evidence.loops(respondent, series[0]) == 0
    rows = [
        [cell for cell in row[series[0] : series[-1] + 1] if not re.fullmatch(_NOBODY, cell)]
        for row in table.head
    ]
    each_once = all(len(set(cells)) == len(cells) for cells in rows)
    if stated or (varied and len(series) > 2 and each_once):
        return Survey(respondent, series, stated and varied)
    return None


def _survey_in_words(table: Table) -> Survey | None:
    evidence = table.evidence
    words = list(filter(evidence.in_words, evidence.columns))
    # Between spaces, further words may be parts of names.
    for respondent in words[:2] if table.header or table.sheet.separator != " " else ():
        nominees: list[int] = []
        for column in words[words.index(respondent) + 1 :]:
            recurring = evidence.containment(respondent, column) >= 0.5 and evidence.distinct(column) > 1
            if recurring and not evidence.echoes(column, (respondent, *nominees)):
                nominees.append(column)
        if len(nominees) > 1 and evidence.distinct(respondent) > 3:
            return Survey(respondent, nominees, evidence.is_unique(respondent) and not table.header)
    return None


def _survey_of_ids(table: Table) -> Survey | None:
    """Rows that name other rows' ids. Either many columns do, or some rows name fewer than others."""
    evidence = table.evidence
    # A saved index may come before the ids.
    for respondent in filter(table.could_number_rows, reversed(evidence.columns[: min(3, table.width - 2)])):
        later = [
            column
            for column in evidence.columns[respondent + 1 :]
            if evidence.in_whole_numbers(column) and not vocabulary.names_measurement(table.names[column])
        ]
        if len(later) < 2 or not evidence.is_unique(respondent):
            continue
        named = {column: ids for column in later if (ids := _other_ids(table, respondent, column))}
        rows = list(zip(*named.values(), strict=True))
        uneven = len({row.count("") for row in rows}) > 1
        varied = sum(evidence.overlap(respondent, column) > 0.3 for column in named) > 2
        if len(named) > 1 and ((uneven and all(map(_is_list, rows))) or (varied and len(rows) > table.width)):
            return Survey(respondent, list(named), False)
    return None


def _other_ids(table: Table, respondent: int, column: int) -> list[str] | None:
    """The column's example cells, empty where they name nobody, if they are the ids of other rows."""
    evidence = table.evidence
    cells = [cell.removesuffix(".0") for cell in evidence.cells[column]]
    known = evidence.found_in([respondent], set(cells))
    cells = ["" if cell not in known and re.fullmatch(_NOBODY, cell) else cell for cell in cells]
    names_itself = any(map(str.__eq__, evidence.cells[respondent], cells))
    return cells if len(known) > 0.7 * len(set(cells) - {""}) and not names_itself else None


def _is_list(cells: Sequence[str]) -> bool:
    """Each name once, and the empty cells last."""
    names = [cell for cell in cells if cell]
    return len(set(names)) == len(names) and all(cells[: len(names)])
