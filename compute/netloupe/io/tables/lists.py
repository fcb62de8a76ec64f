"""Rows that hold several links: adjacency lists, SIF, and surveys."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netloupe.core.errors import InputError
from netloupe.io import vocabulary
from netloupe.io.account import Account
from netloupe.io.cells import is_among, matches, texts
from netloupe.io.links import Links, set_weights
from netloupe.io.messages import Ambiguous, listed, shown
from netloupe.io.names import in_numeric_order, index_names, without_points
from netloupe.io.options import ReadOptions
from netloupe.io.tables.table import Table
from netloupe.io.values import FORWARD, MISSING, is_fraction, is_number, parse_numbers

_NOBODY = MISSING + r"|0|-\d+|9{2,4}"
_FIRST_TWO = "two columns are the link, and the rest are something else"


class Survey(NamedTuple):
    """The column of those who name, the columns of those named, and whether that is beyond doubt."""

    respondent: int
    nominees: list[int]
    certain: bool


def read_sif(table: Table, account: Account) -> Links:
    """Rows of a node, a kind of interaction, and its neighbours."""
    rows = table.rows
    if (halves := ~rows.blank(0) & ~rows.blank(1) & rows.blank(2)).any():
        raise InputError(
            f"Line {rows.lines[halves.argmax()]:,} has an interaction but no target, so it is not SIF."
        )
    links = _listed_links(table, account, 0, range(2, int(rows.widths.max())))
    links.directed = table.all_match(1, FORWARD) or None
    return links


def read_lists(table: Table, options: ReadOptions, account: Account) -> Links:
    """Rows of a node, perhaps the number of its neighbours, and then those, perhaps each with a weight."""
    _drop_end_marks(table)
    if counted := _fields_per_neighbour(table.head[1:], 1):
        table.notes.append("The second field of each row counts its neighbours, so it is not one of them.")
        if _count(table.head[0], 1) * counted != len(table.head[0]) - 2:
            table.skip([0], "above the table")
    first, step = (2, counted) if counted else (1, 2 if _alternate_with_weights(table.head) else 1)
    links = _listed_links(table, account, 0, range(first, int(table.rows.widths.max()), step))
    if step == 2:
        row, column, cells = table.rows.filled(first)
        if (odd := np.bincount(row, 2 * ((column - first) % 2) - 1) != 0).any():
            raise InputError(f"Line {table.rows.lines[odd.argmax()]:,} lacks a weight after a neighbour.")
        cells, account.weight = cells.filter((column - first) % 2 == 1), "the number after each neighbour"
        set_weights(links, parse_numbers(cells, options.decimal), cells, options)
    return links


def _drop_end_marks(table: Table) -> None:
    """Some programs close every list with -1, or with 0 if no node has that number."""
    rows, marks = table.rows, {row[-1] for row in table.head}
    if marks in ({"-1"}, {"0"}) and not is_among(rows.column(0), texts(list(marks))).any():
        row, column, cells = rows.filled(1)
        closing, widths = is_among(cells, texts(list(marks))), np.array(rows.widths)
        widths[row[closing]] = column[closing]
        if closing.sum() == len(rows) > 3:
            table.notes.append(f"The {marks.pop()} that ends each row is no neighbour.")
            table.replace_rows(replace(rows, widths=widths))


def _count(row: list[str], column: int) -> int:
    found = re.fullmatch(r"\(?(\d{1,9})\)?:?", "".join(row[column : column + 1]))
    return int(found[1]) if found else -9


def _fields_per_neighbour(rows: list[list[str]], column: int) -> int | None:
    """If this column counts the neighbours after it: 1, or 2 if each has a weight."""
    counts, fields = [_count(row, column) for row in rows], [len(row) - column - 1 for row in rows]
    if len(rows) < 3 or max(counts) < 2 or (column and len({row[0] for row in rows}) < len(rows)):
        return None
    return next((step for step in (1, 2) if fields == [step * count for count in counts]), None)


def _alternate_with_weights(rows: list[list[str]]) -> bool:
    """Every other field is a number that is no neighbour: it has no row, or comes twice in one."""
    weights = [cell for row in rows for cell in row[2::2]]
    if len(set(map(len, rows))) < 3 or not (
        all(len(row) % 2 for row in rows) and all(map(is_number, weights))
    ):
        return False
    once_each = all(len(set(row[1::2])) == len(row) // 2 for row in rows)
    repeating = sum(len(set(row[2::2])) < len(row) // 2 for row in rows) > 1
    in_words = not any(is_number(row[0]) for row in rows)
    return once_each and (repeating or in_words or any(map(is_fraction, weights)))


def read_survey(table: Table, options: ReadOptions, account: Account) -> Links:
    respondent, nominees, _ = find_survey(table) or Survey(0, list(range(table.width)), False)
    if options.source_column is not None:
        respondent = table.position(options.source_column, "source_column")
    nominees = _with_sparse_columns(table, respondent, [each for each in nominees if each != respondent])
    if options.target_column is not None:
        chosen = table.position(options.target_column, "target_column")
        stem = vocabulary.stem(table.names[chosen])
        nominees = [
            each
            for each, name in enumerate(table.names)
            if each in nominees and stem in vocabulary.stem(name)
        ] or [chosen]
    return _listed_links(table, account, respondent, nominees, gaps=True)


def _with_sparse_columns(table: Table, respondent: int, nominees: list[int]) -> list[int]:
    """Few people name many others, so the last columns hold too little to be judged on their own."""
    _, column, cells = table.rows.filled()
    cells = without_points(cells)
    known = cells.filter(np.isin(column, [respondent, *nominees]))
    strange = np.bincount(column, ~is_among(cells, known) & ~matches(cells, _NOBODY))
    filled = np.bincount(column, ~matches(cells, _NOBODY))
    evidence = table.evidence
    for following in range(max(nominees, default=respondent) + 1, len(filled)):
        judged = table.header and following in evidence.columns and 2 * filled[following] > len(table.rows)
        if judged and respondent in evidence.columns and evidence.overlap(respondent, following) <= 0.3:
            break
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
    if len(lengths) > 2 and _fields_per_neighbour(table.head[1:], 0) and not table.could_number_rows(0):
        raise InputError(
            "Each row starts with the number of nodes that it lists, and doesn't say whose neighbours they "
            "are. Put each node's name before its row."
        )
    # The first row may count the nodes and links.
    if _fields_per_neighbour(table.head[1:], 1):
        return len(lengths) > 2 or bool(is_among(table.rows.column(2), table.rows.column(0)).mean() > 0.6)
    if len(lengths) < 2 or max(lengths) <= max(2, len(table.header or ())):
        return False
    nodes = table.rows.column(0)
    if len(pc.unique(nodes)) < len(nodes):
        return False
    if _alternate_with_weights(table.head) and is_among(table.rows.column(1), nodes).mean() > 0.3:
        return True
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
    """Three columns, with a few kinds of interaction in the middle one."""
    if table.header or table.width != 3:
        return False
    sources, kinds, targets = (set(table.sample(column)) for column in range(3))
    few_kinds = 0 < 2 * len(kinds) <= len(targets) and not any(map(is_number, table.sample(2)[:5]))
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
    outside = [column for column in evidence.columns if column not in series]
    # 'Best friend' goes with 'Second friend' and 'Third friend'.
    stem, in_words = vocabulary.stem(table.names[series[0]]), evidence.in_words(series[0])
    alike = [each for each in outside if len(stem) > 2 and stem in vocabulary.plain(table.names[each])]
    unlike = [column for column in outside if column not in alike] or outside
    others = [column for column in unlike if column < series[0]] or unlike
    found = {column: len(evidence.found_in([column], named)) for column in others}
    # Names come before those whom they name, and ids after a saved index.
    respondent = max(others, key=lambda column: (found[column], -column if in_words else column))
    if in_words:
        respondent = next(column for column in others if 2 * found[column] >= found[respondent])
    known = found[respondent] / max(min(len(named), evidence.distinct(respondent)), 1)
    stated = vocabulary.names_nominee(table.names[series[0]])
    further = [column for column in outside if _names_others(table, respondent, series, column)]
    nominees, one_kind = sorted([*series, *further]), set(further) <= set(alike)
    if in_words:
        plausible = len(series) > 2 or stated
        if known > 0.3 and (plausible or evidence.is_unique(respondent)):
            return Survey(respondent, nominees, one_kind)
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
        return Survey(respondent, nominees, stated and varied and one_kind)
    return None


def _names_others(table: Table, respondent: int, series: list[int], column: int) -> bool:
    """Whether a column outside the series names respondents too."""
    evidence = table.evidence
    if column == respondent or evidence.echoes(column, (respondent, *series)):
        return False
    if evidence.in_words(column):
        return evidence.distinct(column) > 1 and evidence.containment(respondent, column) >= 0.5
    name, ids = table.names[column], _other_ids(table, respondent, column)
    if not evidence.in_whole_numbers(column) or ids is None or vocabulary.names_measurement(name):
        return False
    # Ages and scores are ids too, but only a few of them, and now and then one that the row has already.
    repeats = any(
        one and one in row for one, *row in zip(ids, *(evidence.cells[each] for each in series), strict=True)
    )
    varied = evidence.overlap(respondent, column) > 0.3
    return (
        (varied or not repeats)
        if vocabulary.names_nominee(name)
        else varied and not repeats and column > respondent
    )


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
        stated = all(vocabulary.names_nominee(table.names[column]) for column in named)
        if len(named) > 1 and (
            ((uneven or stated) and all(map(_is_list, rows))) or (varied and len(rows) > table.width)
        ):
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
